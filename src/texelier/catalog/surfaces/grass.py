from typing import NamedTuple

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    floor,
    maximum,
    mix,
    random,
    scramble,
    select,
    sin,
    smoothstep,
    when,
)
from texelier.patterns import (
    Drawn,
    Strewn,
    clouds,
    fill,
    fractal,
    grid,
    heap,
    noise,
    patches,
    saturate,
    specks,
    strew,
    stroke,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_TUFTS, _SHEETS, _BLADES = 16, 12, 4


class Grass(SurfaceRecipe):
    """A lawn seen from above: tufts of blades over thatch, worn through to the soil in places."""

    seed: int = param.seed(0)
    color_grass: Color = param.color("#61703c", "Colour of the living blades.")
    color_straw: Color = param.color("#a89870", "Colour of the dead ones.")
    color_soil: Color = param.color("#6b5842", "Colour of the ground under them.")
    dryness: float = param.number(0.2, 0, 1, "Share of the blades that are dead.")
    bare: float = param.number(0.0, 0, 1, "Share of the ground where little grows.")
    patchiness: float = param.number(0.35, 0, 1, "How much the colour changes from place to place.")
    clover: float = param.number(0.1, 0, 1, "How much clover and dandelion grows among it.")
    stripes: float = param.number(0.0, 0, 1, "Strength of the bands that a mower's roller leaves.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("65mm", "Length of a blade.", count=_TUFTS)

    revision = 2
    tags = param.tags(
        "grass lawn turf field ground green",
        pitch="mown striped football sports",
        dry="dead straw savanna",
        patchy="worn dirt",
    )
    presets = {
        "pitch": {"tile": "2.6m", "feature_size": "45mm", "stripes": 0.7, "clover": 0, "dryness": 0.02,
                  "patchiness": 0.1, "color_grass": "#4c7a30"},
        "dry": {"tile": "2m", "dryness": 0.85, "bare": 0.25, "clover": 0, "color_grass": "#88883c",
                "color_straw": "#b8a468", "color_soil": "#8c7650"},
        "patchy": {"tile": "3m", "bare": 0.45, "patchiness": 0.7, "color_grass": "#646c24",
                   "color_soil": "#806440"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        vigour = 0.9 * clouds(uv, 2.6, 5, p.seed + 1, gain=0.72) + 0.4 * fractal(uv, 0.6, 2, p.seed + 2)
        growth = patches(vigour, 1 - p.bare, 0.55)
        thirst = clouds(uv, 1.7, 4, p.seed + 3, gain=0.7) - 0.5 * vigour
        dead = clamp(p.dryness * (1 + 3 * p.patchiness * thirst) + 0.15 * (1 - growth))
        clumps = clouds(uv, 9, 2, p.seed + 10, gain=0.8)
        sward = _sward(p, uv, growth, dead, clumps, p.clover * patches(thirst + 0.6 * clumps, 0.2, 0.3))

        green = warm(p.color_grass, 0.5 * p.patchiness * thirst + 0.08 * sward.tone + 0.14 * sward.hue)
        blades = mix(green, p.color_straw, sward.dead) * exp2(sward.tone - 0.6 * p.patchiness * vigour)
        ground = _ground(p, uv, growth, mix(green, p.color_straw, 0.25 + 0.7 * dead))
        return Surface(
            height=ground.height + 0.65 * sward.height,
            albedo=mix(ground.albedo, blades * _mown(p, uv), sward.cover),
            roughness=mix(0.95, 0.58 + 0.25 * sward.dead, sward.cover),
            occlusion=1 - 0.6 * growth * (1 - sward.cover),
            height_scale=p.normal_strength * 0.012,
        )


class _Sward(NamedTuple):
    cover: Value
    height: Value
    tone: Value
    hue: Value
    dead: Value


def _sward(p: Inputs, uv: UV, growth: Field, dead: Field, clumps: Field, clover: Field) -> _Sward:
    """Long blades stand in clumps over short ones and dead ones. From far off only their mean is left."""

    bends = noise(uv, 3, p.seed + 7), noise(uv, 3, p.seed + 8)

    def draw(sheet: Field, tuft: Strewn) -> Drawn[_Sward]:
        level = 1 - sheet / _SHEETS
        withered = dead * (1 + (1 - dead) * (1.6 - 2.6 * level))
        weed = (random(tuft.id, 1) < 1.6 * clover) & (level < 0.9)
        leaves = when(weed, _trefoil(tuft), _blades(tuft, withered))
        light = leaves.tone + 1.0 * (level - 0.55) + 0.4 * clumps
        return Drawn(leaves._replace(cover=1.0, height=level * leaves.height, tone=light), leaves.cover)

    def place(sheet: Field) -> Strewn:
        # Each sheet has its own count and bends its own way, or their rows would add up to bands.
        own, x, y = scramble(p.seed, sheet), 0.11 * cos(2.4 * sheet), 0.11 * sin(2.4 * sheet)
        bent = uv.shifted(x * bends[0] - y * bends[1], y * bends[0] + x * bends[1])
        return strew(bent, _TUFTS * 0.75 * exp2(sheet * (1.5 / _SHEETS)), own, 0.04 + growth, smallest=0.7)

    seen = visibility(uv.footprint * _TUFTS * 2.5)
    near, _ = heap(_SHEETS * (seen > 0), place, draw, _Sward(0.0, 0.0, 0.0, 0.0, dead))
    cover = 1 - exp2(-1.9 * (0.04 + growth))
    sward = mix(_Sward(cover, 0.5 * cover, -0.22, 0.0, dead), near, seen)
    weeds = strew(uv, 6, p.seed + 11, 1.6 * p.clover, smallest=0.3)
    rosette = when(weeds.within, _rosette(weeds), _Sward(0.0, 0.0, 0.0, 0.0, 0.0))
    return mix(sward, rosette._replace(cover=1.0), seen * rosette.cover * clamp(5.5 - 8 * near.height))


def _blades(tuft: Strewn, dead: Field) -> _Sward:
    """Each blade leans its own way from a dark sheath to a pale point, and is folded along its rib."""
    shown = _Sward(0.0, 0.0, 0.0, 0.0, 0.0)
    for index in range(_BLADES):
        blade = scramble(tuft.id, index)
        at = tuft.local.rotated(0.7 * index * index)
        side, length = random(blade, 1, -0.8, 0.8), random(blade, 2, 0.55, 1)
        along = at.u / (length * (0.97 - 0.62 * side * side))
        from_rib = at.v - side * (1 - random(blade, 3, -0.05, 0.45) * along * along)
        width = random(blade, 4, 0.036, 0.088) * clamp(1.2 - 1.2 * along) * clamp(4 + 4 * along)
        cover = stroke(from_rib, width, at)
        tone = (
            random(blade, 5, -0.45, 0.45) + 0.4 * along + from_rib * random(blade, 6, -6, 6) * tuft.sharpness
        )
        own = _Sward(
            maximum(cover, shown.cover),
            0.8 + 0.2 * along,
            tone,
            random(blade, 7, -1, 1),
            clamp(0.5 + 5 * (1.2 * dead - 0.12 + 0.05 * along - random(blade, 8))),
        )
        shown = select(cover > shown.cover, own, shown)
    return shown


def _trefoil(tuft: Strewn) -> _Sward:
    """Three round leaflets, each with a pale band."""
    at = tuft.local
    rim = at.radius - 0.5 * (0.5 + 0.5 * wave(at.angle * (3 / TAU), 0.0)) ** 0.25
    band = smoothstep(0.08, 0, abs(at.radius - 0.25))
    tone = random(tuft.id, 3, -0.3, 0.4) + 0.3 * band + 0.6 * at.u
    return _Sward(fill(rim, at), 0.9 + 0.2 * at.radius, tone, -0.7, 0.0)


def _rosette(weed: Strewn) -> _Sward:
    """A dandelion's toothed leaves lie flat round its crown, under the longest blades."""
    at = weed.local
    turn = (at.angle / TAU + 0.5) * 7
    leaf = scramble(weed.id, floor(turn))
    along = at.radius / random(leaf, 1, 0.45, 0.95)
    from_rib = (turn - floor(turn) - 0.5 - along * random(leaf, 2, -0.2, 0.2)) * at.radius * (TAU / 7)
    teeth = 1 - 0.4 * (along * 5 - floor(along * 5))
    width = 0.2 * along * clamp(3 - 3 * along) * teeth
    rib = stroke(from_rib, 0.012, at)
    tone = random(leaf, 3, -0.3, 0.3) + 0.7 * along - 0.3 + 0.7 * rib + 2 * from_rib
    return _Sward(stroke(from_rib, width, at), 0.45 + 0.2 * along + abs(from_rib), tone, -0.3, 0.0)


def _ground(p: Inputs, uv: UV, growth: Field, litter: RGB) -> Surface:
    """Crumbs of soil and grit, hidden by a mat of old blades wherever the grass is thick."""
    crumbs = clouds(uv, 24, 5, p.seed + 4, gain=0.9)
    grit = specks(uv, 14, p.seed + 5, share=0.05)
    showing = 1 - growth**2
    stone, relief = when(showing > 0, (grit.mask * showing, grit.depth * showing), (showing, showing))
    soil = mix(p.color_soil * exp2(0.7 * crumbs), saturate(p.color_soil, 0.5) * 1.8, stone)
    return Surface(
        height=0.14 + 0.1 * growth + 0.08 * crumbs + 0.15 * relief,
        albedo=mix(soil, litter * exp2(3 * crumbs - 1.8), growth**2 * 0.9),
        roughness=0.95,
    )


def _mown(p: Inputs, uv: UV) -> Field:
    """The roller lays the blades away on one pass and back on the next, so they show their two sides."""
    passes = grid(uv, 0.55).at
    sway = 0.012 * clouds(uv, 5, 4, p.seed + 6, gain=0.8)
    return exp2(0.35 * p.stripes * clamp(5 * wave(passes.u + sway, passes.du), -1, 1))
