from typing import NamedTuple

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    mix,
    random,
    scramble,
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

_TUFTS, _SHEETS = 16, 18


class Grass(SurfaceRecipe):
    """A lawn seen from above: tufts of blades over thatch, worn through to the soil in places."""

    seed: int = param.seed(0)
    color_grass: Color = param.color("#587034", "Colour of the living blades.")
    color_straw: Color = param.color("#a0945c", "Colour of the dead ones.")
    color_soil: Color = param.color("#6b5842", "Colour of the ground under them.")
    dryness: float = param.number(0.1, 0, 1, "Share of the blades that are dead.")
    bare: float = param.number(0.0, 0, 1, "Share of the ground where little grows.")
    patchiness: float = param.number(0.25, 0, 1, "How much the colour changes from place to place.")
    clover: float = param.number(0.1, 0, 1, "How much clover grows among it.")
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
        sward = _sward(p, uv, growth, dead, p.clover * patches(thirst, 0.5, 0.5))

        green = warm(p.color_grass, 0.5 * p.patchiness * thirst + 0.12 * sward.tone)
        blades = mix(green, p.color_straw, sward.dead) * exp2(0.9 * sward.tone - 0.7 * p.patchiness * vigour)
        blades *= exp2(0.35 * clouds(uv, 30, 2, p.seed + 9, gain=0.9))
        ground = _ground(p, uv, growth, mix(green, p.color_straw, 0.1 + 0.7 * dead))
        return Surface(
            height=ground.height + 0.65 * sward.height,
            albedo=mix(ground.albedo, blades * _mown(p, uv), sward.cover),
            roughness=mix(0.95, 0.62 + 0.25 * sward.dead, sward.cover),
            occlusion=1 - 0.6 * growth * (1 - sward.cover),
            height_scale=p.normal_strength * 0.012,
        )


class _Sward(NamedTuple):
    cover: Value
    height: Value
    tone: Value
    dead: Value


def _sward(p: Inputs, uv: UV, growth: Field, dead: Field, clover: Field) -> _Sward:
    """Tufts lie on one another. From far off only their mean is left."""

    bends = noise(uv, 2, p.seed + 7), noise(uv, 2, p.seed + 8)

    def draw(sheet: Field, tuft: Strewn) -> Drawn[_Sward]:
        level = 1 - sheet / _SHEETS
        leaves = when(random(tuft.id, 1) < 0.5 * clover, _trefoil(tuft), _fan(tuft, dead))
        shown = _Sward(1.0, level * leaves.height, leaves.tone + 0.7 * (level - 0.65), leaves.dead)
        return Drawn(shown, leaves.cover)

    def place(sheet: Field) -> Strewn:
        # Each sheet has its own count and bends its own way, or their rows would add up to bands.
        own = scramble(p.seed, sheet)
        bent = uv.shifted(*(bend * random(own, stream, -0.1, 0.1) for stream, bend in enumerate(bends)))
        return strew(bent, _TUFTS * random(own, 2, 0.6, 1.3), own, 0.04 + growth, smallest=0.6)

    seen = visibility(uv.footprint * _TUFTS * 2.5)
    near, _ = heap(_SHEETS * (seen > 0), place, draw, _Sward(0.0, 0.0, 0.0, dead))
    cover = 1 - exp2(-1.9 * (0.04 + growth))
    return mix(_Sward(cover, 0.5 * cover, 0.1, dead), near, seen)


def _fan(tuft: Strewn, dead: Field) -> _Sward:
    """Blades spread from one root and bend the same way. Each is pale at its tip."""
    at = tuft.local
    spacing = (at.u + 1.4) / 4.4
    across = (at.v - random(tuft.id, 2, -0.25, 0.25) * at.u**2) / spacing
    blade = scramble(tuft.id, floor(across))
    reach = 1 - (at.u**2 + at.v**2) * random(blade, 1, 1, 1.9)
    width = 0.062 * clamp(2.2 * reach)
    from_rib = (across - floor(across) - 0.5) * spacing + random(blade, 2, -0.11, 0.11) * at.u
    seen = visibility(at.footprint * 2.2)
    cover = mix(2 * width / spacing, stroke(from_rib, width, at), seen)
    tone = random(tuft.id, 3, -0.3, 0.3) + 0.25 * at.u + seen * (random(blade, 3, -0.4, 0.4) + 2 * from_rib)
    return _Sward(
        cover,
        0.8 + 0.2 * at.u,
        tone,
        mix(dead, clamp(0.5 + 2.5 * (1.4 * dead - 0.2 - random(blade, 4))), seen),
    )


def _trefoil(tuft: Strewn) -> _Sward:
    """Three round leaflets, each with a pale band."""
    at = tuft.local
    rim = at.radius - 0.62 * (0.5 + 0.5 * wave(at.angle * (3 / TAU), 0.0)) ** 0.25
    band = smoothstep(0.1, 0, abs(at.radius - 0.3))
    return _Sward(fill(rim, at), 0.9 + 0.2 * at.radius, random(tuft.id, 3, -0.6, 0.2) + 0.4 * band, 0.0)


def _ground(p: Inputs, uv: UV, growth: Field, litter: RGB) -> Surface:
    """Crumbs of soil and grit, hidden by a mat of old blades wherever the grass is thick."""
    crumbs = clouds(uv, 24, 5, p.seed + 4, gain=0.9)
    grit = specks(uv, 14, p.seed + 5, share=0.05)
    soil = mix(p.color_soil * exp2(0.7 * crumbs), saturate(p.color_soil, 0.5) * 1.8, grit.mask)
    return Surface(
        height=0.14 + 0.1 * growth + 0.08 * crumbs + 0.15 * grit.depth,
        albedo=mix(soil, litter * exp2(1.7 * crumbs - 1.2), growth**2 * 0.9),
        roughness=0.95,
    )


def _mown(p: Inputs, uv: UV) -> Field:
    """The roller lays the blades away on one pass and back on the next, so they show their two sides."""
    passes = grid(uv, 0.55).at
    sway = 0.012 * clouds(uv, 5, 4, p.seed + 6, gain=0.8)
    return exp2(0.35 * p.stripes * clamp(5 * wave(passes.u + sway, passes.du), -1, 1))
