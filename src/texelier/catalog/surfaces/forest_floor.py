from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    fract,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import (
    Drawn,
    Strewn,
    clouds,
    facets,
    fill,
    fractal,
    heap,
    noise,
    saturate,
    strew,
    stroke,
    tilt,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS_PER_LAYER = 8


class ForestFloor(SurfaceRecipe):
    """Fallen leaves and twigs, fresh on top and rotting into humus below."""

    revision = 2
    tags = param.tags("leaves litter ground autumn")

    seed: int = param.seed(31)
    litter_scale: float = param.number(
        7.0, 2, 24, "Cells across the tile, each about one leaf long.", limit=200, label="Leaves"
    )
    layers: int = param.integer(3, 1, 4, "Layers of leaves. The upper ones are finer.", limit=8)
    coverage: float = param.number(0.85, 0, 1, "How thickly each layer is strewn.")
    leaf_length: float = param.number(1.15, 0.3, 2.5, "A leaf's length, in cells.")
    leaf_width: float = param.number(0.5, 0.1, 1, "A leaf's width, as a share of its length.")
    leaf_thickness: float = param.number(0.35, 0, 1, "How far the leaves curl and stand up.", label="Curl")
    midrib: float = param.number(0.22, 0, 1, "How strongly the veins show.", label="Veins")
    humus_scale: float = param.number(
        14.0, 2, 48, "Frequency of the humus's lumps.", limit=400, label="Humus lumps"
    )
    color_humus: Color = param.color(0.09, 0.07, 0.05, "Colour of the soil.")
    color_leaf: Color = param.color(0.46, 0.31, 0.12, "Colour of freshly fallen leaves.")
    color_leaf_old: Color = param.color(0.22, 0.16, 0.09, "Colour of rotting leaves.")
    normal_strength: float = param.normal_strength(2.2)
    feature_size: float = param.feature_size(
        "80mm", "Width of a cell, which is about one leaf long.", count=lambda p: p.litter_scale
    )

    presets = {
        "autumn": {
            "layers": 4,
            "coverage": 1.0,
            "leaf_width": 0.62,
            "color_leaf": (0.68, 0.3, 0.04),
            "color_leaf_old": (0.34, 0.09, 0.035),
        },
        "winter": {
            "litter_scale": 9.0,
            "layers": 2,
            "coverage": 0.6,
            "color_humus": (0.06, 0.048, 0.036),
            "color_leaf": (0.25, 0.18, 0.115),
            "color_leaf_old": (0.11, 0.085, 0.06),
        },
        "willow": {"layers": 4, "coverage": 1.0, "leaf_width": 0.2, "color_leaf": (0.42, 0.36, 0.13)},
        "pine": {
            "tile": "1m",
            "layers": 8,
            "coverage": 1,
            "leaf_width": 0.1,
            "midrib": 0,
            "color_leaf": "#b88450",
            "color_leaf_old": "#805838",
        },
        "sparse": {
            "tile": "2m",
            "layers": 1,
            "coverage": 0.5,
            "color_humus": "#66584a",
            "color_leaf": "#cc9c40",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        decay = _decay(p, uv)
        sheets = p.layers * _SHEETS_PER_LAYER
        soil = _humus(p, uv, decay)

        def place(sheet: Field) -> Strewn:
            count = _leaves(p) * (1.2 - 0.4 * sheet / sheets) * random(sheet, 0, 0.85, 1.15)
            share = p.coverage * minimum(0.5 + 0.08 * sheet, 1)
            return strew(uv, count, scramble(p.seed, sheet), share, smallest=0.5)

        def draw(sheet: Field, piece: Strewn) -> Drawn[Surface]:
            bed = replace(soil, height=0.46 - 0.12 * sheet / sheets)
            is_twig = random(piece.id, 0) < 0.13
            return when(is_twig, _twig(p, piece, decay, bed), _leaf(p, piece, decay, bed, sheet / sheets))

        return _settled(p, uv, decay, *heap(sheets, place, draw, soil))


class _Decay(NamedTuple):
    """Signed noises. Each leaf takes its own blend of them, so that no mark runs on to the next."""

    damp: Field
    crumple: Field
    blotch: Field
    grain: Field


def _leaves(p: Inputs) -> Field:
    return to_float(p.litter_scale / p.leaf_length)


def _decay(p: Inputs, uv: UV) -> _Decay:
    count = _leaves(p)
    return _Decay(
        damp=clouds(uv, count * 0.15, 2, p.seed, gain=0.8),
        crumple=facets(uv, count * 4, 2, p.seed + 1),
        blotch=fractal(uv, count * 8, 3, p.seed + 2, gain=0.8),
        grain=noise(uv, count * 55, p.seed + 3),
    )


def _humus(p: Inputs, uv: UV, decay: _Decay) -> Surface:
    """Black crumbs, with scraps of the leaves of earlier years."""
    lumps = fractal(uv, p.humus_scale * 2.5, 3, p.seed + 4, gain=0.9)
    scraps = smoothstep(0.15, 0.22, 0.7 * lumps + 0.5 * decay.crumple + 0.2 * decay.blotch)
    color = mix(
        warm(p.color_humus, 0.15) * exp2(1.3 * lumps + decay.grain - 0.3),
        p.color_leaf_old * 0.7,
        0.7 * scraps,
    )
    return Surface(
        height=0.28 + 0.05 * lumps + 0.025 * scraps + 0.01 * decay.grain,
        albedo=color,
        roughness=0.95,
        height_scale=p.normal_strength * 0.16 / maximum(_leaves(p), 2),
    )


def _blade(piece: Strewn, width: Value, crumple: Field) -> tuple[Field, Field, Field]:
    """A beech's or an oak's leaf: the depth inside its outline, its veins and its relief."""
    x, own = piece.local.u, random(piece.id, 1, -1, 1)
    y = piece.local.v - random(piece.id, 2, -0.25, 0.25) * (x * x - 0.8) + 0.06 * crumple
    aside, lobed, along = abs(y), random(piece.id, 3) < 0.4, (x - 0.08) * (1 / 0.86)
    # Side veins sweep toward the tip, and each ends in a lobe or a tooth.
    between = abs(2 * fract((x - 0.85 * aside) * (select(lobed, 2.6, 4.4) + 0.5 * own) + (y < 0) * 0.4) - 1)
    span = (1 - along * along) * (1 + along * select(lobed, 0.3, -0.3))
    outline = width * minimum(
        span * (1.35 - 0.35 * span) * (1 - select(lobed, 0.42, 0.06) * between**2), 2.5 * span
    )
    # Some have rolled up along one side.
    rolled = minimum(width * random(piece.id, 4, 0.2, 2.2) + 0.15 * own * x - y, 1.0)
    stalk = stroke(y, 0.015 - 0.009 * x, piece.local) * (abs(x + 0.03) < 0.9)
    veins = maximum(stalk, 0.6 * stroke(between * select(lobed, 0.15, 0.09), 0.006, piece.local))
    pleats = between * (2 - between) * visibility(7 * piece.local.du) * clamp(8 * aside)
    cup = own * (0.9 * y * y + 0.3 * aside) + 0.25 * aside + 0.1 * clamp(1 - 8 * rolled)
    inside = maximum(minimum(outline - aside, rolled), minimum(0.014 - aside, 0.9 - abs(x + 0.03)))
    return inside, veins, cup + tilt(piece.local, piece.id, 0.2) + 0.018 * pleats + 0.14 * crumple


def _leaf(p: Inputs, piece: Strewn, decay: _Decay, bed: Surface, depth: Field) -> Drawn[Surface]:
    """It browns from the margin and in blotches, then rots into holes. Its underside is greyer."""
    side, hue = random(piece.id, 5, -1, 1), random(piece.id, 6, -1, 1)
    marks = decay.blotch * random(piece.id, 7, -1, 1) + decay.crumple * hue
    width = p.leaf_width * (1.2 - 0.45 * p.leaf_width) * random(piece.id, 8, 0.65, 1.05)
    inside, veins, relief = _blade(piece, width, decay.crumple * sign(side) + 0.2 * decay.blotch)
    age = 0.4 + 0.5 * depth + random(piece.id, 9, -0.55, 0.55) + 0.4 * decay.damp
    sound = 0.25 * (0.95 - 0.6 * age - marks)
    age = clamp(age + 0.55 * marks + 0.3 * clamp(1 - 8 * inside))
    color = warm(mix(p.color_leaf, p.color_leaf_old, age), 0.13 + 0.1 * hue) * RGB(1, 0.95 - 0.05 * hue, 1)
    color = (
        saturate(color, 0.98 + 0.16 * side)
        * (0.9 - 0.22 * side + 0.3 * marks)
        * (1 - 0.55 * smoothstep(0.12, 0.03, sound))
    )
    coat = replace(
        bed,
        height=bed.height + (relief + 0.01 * veins) * (0.45 + 0.75 * p.leaf_thickness),
        albedo=color * (1 + veins * sqrt(p.midrib) * select(side < 0, 0.9, -0.85)),
        roughness=0.66 + 0.22 * age - 0.1 * side,
    )
    shade = clamp(1 + 2.6 * inside) ** 2 * clamp(5 - 5 * (piece.local.u**2 + piece.local.v**2))
    return Drawn(coat, fill(-minimum(inside, sound), piece.local), 0.72 * shade)


def _twig(p: Inputs, piece: Strewn, decay: _Decay, bed: Surface) -> Drawn[Surface]:
    x, kink = piece.local.u, random(piece.id, 1, -1, 1)
    aside = piece.local.v - 0.14 * kink * abs(x - 0.4 * kink) + 0.03 * decay.crumple
    girth = random(piece.id, 2, 0.014, 0.04) - 0.006 * x + 0.008 * decay.blotch
    coat = replace(
        bed,
        height=bed.height + 0.06 * clamp(1 - (aside / girth) ** 2) * (0.8 + 0.8 * p.leaf_thickness),
        albedo=saturate(p.color_leaf_old, 0.7) * (random(piece.id, 3, 0.4, 1.5) * (1 + 0.8 * decay.blotch)),
        roughness=0.85,
    )
    within = clamp(19 - 20 * abs(x))
    return Drawn(
        coat, stroke(aside, girth, piece.local) * within, 0.6 * clamp(1.2 - 8 * abs(aside)) ** 2 * within
    )


def _settled(p: Inputs, uv: UV, decay: _Decay, litter: Surface, sky: Field) -> Surface:
    """Covered leaves stay wet and dark. Those too small for the texels merge into their average."""
    color = litter.albedo * (0.22 + 0.78 * sky) * (1 + 0.2 * decay.grain)
    covered = 1 - exp2(-0.95 * p.layers * p.coverage * sqrt(2 * p.leaf_width))
    average = mix(
        p.color_humus * 0.7,
        warm(mix(p.color_leaf, p.color_leaf_old, 0.55 + 0.3 * decay.damp), 0.1) * 0.64,
        covered,
    )
    seen = clamp(1.05 - 2.6 * _leaves(p) * uv.footprint)
    return replace(
        litter,
        height=mix(0.42, litter.height, seen) + 0.002 * decay.grain - 0.1 * decay.damp,
        albedo=mix(average, color, seen) * exp2(-0.2 * decay.damp),
        occlusion=mix(0.6, sky, seen),
    )
