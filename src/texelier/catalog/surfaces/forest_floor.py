from typing import NamedTuple

from texelier.catalog.parts.scattered import Coat, Drawn, Strewn, heap, strew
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
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import fractal, noise, saturate, visibility, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS_PER_LAYER = 7


class _Blade(NamedTuple):
    inside: Field
    """About the distance in from the outline, in half lengths."""
    stalk: Field
    veins: Field
    relief: Field


def _blade(piece: Strewn, width: Value, crumple: Field) -> _Blade:
    """A fallen leaf, plain as a beech's or lobed as an oak's, cheap enough to draw in dozens of sheets."""
    x, texel = piece.local.u, piece.local.du
    y = piece.local.v - piece.trait(0, 0.22) * (x * x - 0.8) + 0.03 * crumple
    aside, lobed = abs(y), piece.trait(1) > 0.1
    along = (x - 0.08) * (1 / 0.86)
    # Side veins sweep toward the tip, and each ends in a lobe or a tooth.
    rib = (x - 0.85 * aside) * select(lobed, 2.6, 4.4) + select(y < 0, 0.4, 0.0)
    between = abs(2 * fract(rib) - 1)
    span = (1 - along * along) * (1 + along * select(lobed, 0.3, -0.3))
    half_width = width * (0.82 + piece.trait(2, 0.2))
    bays = select(lobed, 0.42, 0.06) * between * between
    inside = half_width * minimum(span * (1.35 - 0.35 * span) * (1 - bays), 2.5 * span) - aside

    def line(distance: Field, half: Value) -> Field:
        return clamp(0.5 + (half - distance) / texel) * clamp(2 * half / texel)

    stalk = line(aside, 0.016 - 0.009 * x) * (abs(x + 0.03) < 0.9)
    veins = maximum(stalk, 0.7 * line(between * select(lobed, 0.15, 0.09), 0.007))
    pleats = between * (2 - between) * visibility(7 * texel) * clamp(8 * aside)
    cup = piece.trait(3) * (0.9 * y * y + 0.3 * aside) + 0.25 * aside
    lean = 0.16 * (piece.trait(4) * x + piece.trait(5, 2) * y + piece.trait(6) * x * x)
    return _Blade(inside, stalk, veins, cup + lean + 0.022 * pleats + 0.075 * crumple)


class ForestFloor(SurfaceRecipe):
    """Fallen leaves and twigs, fresh on top and rotting into humus below."""

    seed: int = param.seed(31)
    litter_scale: float = param.number(7.0, 2, 24, "Cells across the tile, each about one leaf long.")
    layers: int = param.integer(3, 1, 4, "Layers of leaves. The upper ones are finer.")
    coverage: float = param.number(0.85, 0, 1, "How thickly each layer is strewn.")
    leaf_length: float = param.number(1.15, 0.3, 2.5, "A leaf's length, in cells.")
    leaf_width: float = param.number(0.5, 0.1, 1, "A leaf's width, as a share of its length.")
    leaf_thickness: float = param.number(0.35, 0, 1, "How far the leaves curl and stand up.")
    midrib: float = param.number(0.22, 0, 1, "How strongly the veins show.")
    humus_scale: float = param.number(14.0, 2, 48, "Frequency of the humus's lumps.")
    color_humus: Color = param.color(0.09, 0.07, 0.05, "Colour of the soil.")
    color_leaf: Color = param.color(0.46, 0.31, 0.12, "Colour of freshly fallen leaves.")
    color_leaf_old: Color = param.color(0.22, 0.16, 0.09, "Colour of rotting leaves.")
    normal_strength: float = param.normal_strength(2.2)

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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, sheets = p.seed, p.layers * _SHEETS_PER_LAYER
        count = p.litter_scale / p.leaf_length
        crumple = fractal(uv, count * 3, 2, seed + 1)
        blotch = fractal(uv, count * 7, 3, seed + 2, gain=0.75)
        grain = noise(uv, count * 42, seed + 3)
        lumps = fractal(uv, p.humus_scale * 2, 4, seed + 4, gain=0.8)

        def place(sheet: Field) -> Strewn:
            share = p.coverage * minimum(0.55 + 0.08 * sheet, 1)
            return strew(uv, count * (1.2 - 0.35 * sheet / sheets), seed * 31 + sheet, share, 0.6)

        def draw(sheet: Field, piece: Strewn) -> Drawn[Coat]:
            depth = sheet * (1 / sheets)
            # Each leaf takes its own blend of the shared noises, so that no mark runs on to the next.
            marks = blotch * piece.trait(7) + crumple * piece.trait(8)
            blade = _blade(
                piece, p.leaf_width * (1.2 - 0.45 * p.leaf_width), crumple * piece.trait(9) + 0.15 * blotch
            )
            age = clamp(
                0.3 + 0.6 * depth + piece.trait(10, 0.55) + 0.5 * marks + 0.25 * clamp(1 - 8 * blade.inside)
            )
            holes = 0.25 * (0.95 - 0.55 * age - marks)
            inside = minimum(blade.inside, holes)
            leaf = warm(mix(p.color_leaf, p.color_leaf_old, age), 0.15 + piece.trait(11, 0.11))
            leaf = saturate(leaf, 1.02 + piece.trait(12, 0.13))
            leaf *= exp2(
                piece.trait(13, 0.5) - 0.3 + 0.3 * grain + 0.3 * blotch - 1.1 * smoothstep(0.13, 0.02, holes)
            )
            veins = blade.veins * sqrt(p.midrib)
            leaf *= 1 + veins * select(piece.trait(3) < 0, 1.1, -0.85)
            relief = (blade.relief + 0.012 * veins) * (0.45 + 0.75 * p.leaf_thickness)
            cover = maximum(clamp(0.5 + inside / (1.3 * piece.local.du)), blade.stalk)

            # A few pieces are twigs.
            x, y = piece.local.u, piece.local.v
            bough = y - piece.trait(0, 0.14) * abs(x - piece.trait(1, 0.5)) + 0.025 * crumple
            girth = 0.03 + piece.trait(2, 0.012) - 0.008 * x + 0.008 * blotch
            wood = minimum(girth - abs(bough), 0.94 - abs(x))
            bark = saturate(p.color_leaf_old, 0.85) * exp2(piece.trait(13, 0.6) + 0.6 * grain + blotch)
            twig = (0.06 * clamp(1 - (bough / girth) ** 2) * (0.8 + 0.8 * p.leaf_thickness), bark)
            is_twig = piece.trait(14) > 0.78
            outline, cover = when(is_twig, (wood, clamp(0.5 + wood / piece.local.du)), (blade.inside, cover))
            relief, color = when(is_twig, twig, (relief, leaf))

            shade = clamp(1 + outline * select(is_twig, 8, 2.6)) ** 2 * clamp(5 - 5 * (x * x + y * y))
            coat = Coat(0.55 - 0.22 * depth + relief + 0.004 * grain, color, 0.68 + 0.22 * age + 0.15 * marks)
            return Drawn(coat, cover, 0.72 * shade)

        humus = warm(p.color_humus, 0.15) * exp2(1.3 * lumps + 0.9 * grain - 0.3)
        crumbs = smoothstep(0.3, 0.45, 0.6 * lumps + 0.5 * blotch + 0.3 * grain)
        humus = mix(humus, p.color_leaf_old * RGB(0.8, 0.7, 0.6), 0.7 * crumbs)
        # A noise that the soil shares is worked out once, and not again for every leaf.
        soil = Coat(0.25 + 0.06 * lumps + 0.02 * (crumbs + grain) + 0.01 * crumple, humus, 0.95)
        coat, sky = heap(
            sheets,
            place,
            draw,
            soil,
            broad=True,
        )
        return Surface(
            height=coat.height,
            albedo=coat.albedo * (0.25 + 0.75 * sky),
            roughness=coat.roughness,
            occlusion=sky,
            height_scale=p.normal_strength * 0.17 / maximum(count, 2),
        )
