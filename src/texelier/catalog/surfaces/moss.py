from typing import NamedTuple

from texelier.catalog.parts.scattered import Coat, Drawn, Strewn, heap, jostled, strew
from texelier.field import UV, Field, Value, clamp, exp2, fract, maximum, minimum, mix, select
from texelier.field.expression import polynomial
from texelier.patterns import cells, fractal, noise, patches, ridged, visibility, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 11


class _Shoot(NamedTuple):
    """Blended over the sheets, so that the colour is worked out only once."""

    cover: Value
    rise: Value
    light: Value
    thirst: Value


class Moss(SurfaceRecipe):
    """Soft cushions of tiny feathery shoots, some of them dried."""

    seed: int = param.seed(21)
    cushion_scale: float = param.number(5.0, 0.5, 16, "Frequency of the cushions.")
    cushion_octaves: int = param.integer(4, 1, 10, "Levels of smaller tufts on the cushions.")
    filament_scale: float = param.number(34.0, 4, 64, "Frequency of the shoots.")
    filament_octaves: int = param.integer(3, 1, 10, "Levels of detail in the undergrowth.")
    filament_weight: float = param.number(0.45, 0, 1, "From a close velvet at 0 to shaggy shoots at 1.")
    color_deep: Color = param.color(0.03, 0.09, 0.03, "Colour down between the shoots.")
    color_tip: Color = param.color(0.26, 0.44, 0.1, "Colour of the growing tips.")
    color_dry: Color = param.color(0.38, 0.34, 0.14, "Colour of dried shoots.")
    dry_patches: float = param.number(0.25, 0, 1, "Share of the moss that has dried.")
    dry_scale: float = param.number(2.5, 0.5, 12, "Frequency of the dry patches.")
    cushion_depth: float = param.number(0.6, 0, 1, "The cushions' share of the height.")
    normal_strength: float = param.normal_strength(2.4)

    presets = {
        "cushion": {
            "cushion_octaves": 2,
            "cushion_depth": 0.7,
            "filament_scale": 52.0,
            "filament_weight": 0.4,
            "dry_patches": 0.05,
            "color_tip": (0.27, 0.46, 0.08),
        },
        "feather": {
            "filament_scale": 14.0,
            "filament_weight": 0.8,
            "cushion_depth": 0.35,
            "color_tip": (0.33, 0.44, 0.07),
        },
        "bog": {"dry_patches": 0.55, "color_dry": (0.4, 0.11, 0.07), "color_deep": (0.05, 0.05, 0.02)},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, count = p.seed, p.filament_scale
        bent = jostled(uv, count, seed)
        tufts = -ridged(bent, p.cushion_scale * 2.8, p.cushion_octaves, seed + 1, gain=0.42)
        drought = fractal(uv, p.dry_scale * 1.6, 2, seed + 3, gain=0.7)
        colony = noise(bent, p.cushion_scale * 0.9, seed + 4)
        drifted = warp(bent, 0.2 / (p.cushion_scale + 1), seed + 5, p.cushion_scale * 1.6, 1)
        mound = minimum(cells(drifted, p.cushion_scale * 1.6, seed + 7).nearest, 0.8)
        cushions = 0.52 - 2.2 * mound * mound + 0.55 * tufts
        fuzz = fractal(uv, count * 1.5, p.filament_octaves, seed + 2, gain=0.95)
        vigour = clamp(0.72 + 1.0 * cushions * (0.3 + p.cushion_depth), 0, 1.2)
        tip = warm(p.color_tip, 0.3 + 0.1 * cushions + 0.2 * drought - 0.18 * colony) * (0.9 - 0.35 * colony)
        deep = warm(p.color_deep, 0.4) * 0.55

        # Two mosses share the ground: one creeps in fronds, and one stands in stars on the cushions' crowns.
        upright = clamp(0.5 + 2.5 * (colony + 0.35 * cushions + 0.45 - p.filament_weight))
        grown = clamp(1.35 + 1.5 * cushions + 1.2 * colony * colony - 0.8 * drought, 0.12, 1)

        def place(sheet: Field) -> Strewn:
            return strew(bent, count * (0.6 + 0.11 * sheet), seed * 31 + sheet, 0.2 + 0.11 * sheet, 0.45)

        def draw(sheet: Field, piece: Strewn) -> Drawn[_Shoot]:
            x, texel = piece.local.u, piece.local.du
            aside = abs(piece.local.v - piece.trait(0, 0.45) * (x * x - 0.5))
            # Leaflets sweep forward from the stem, and merge into a plain spindle when too fine to draw.
            leaflets = (abs(2 * fract((x - 1.2 * aside) * 3 + piece.trait(1)) - 1) - 0.5) * visibility(
                3.6 * texel
            )
            span = 0.88 - x * x
            inside = span * (0.3 - 0.09 * x) * (1 + 1.3 * leaflets) - aside
            rise = 0.17 * x - 0.35 * aside + 0.06 * leaflets
            # The cosine of seven times the angle, as a polynomial in the cosine, gives a star's leaves.
            out = piece.local.radius
            c = x / (out + 1e-6)
            leaves = c * polynomial(c * c, (-7, 56, -112, 64)) * visibility(2 * texel)
            star = (
                0.35 * (0.52 + 0.36 * leaves - out),
                0.2 - 0.3 * out + 0.05 * leaves,
                0.5 * (1 - out) ** 2,
            )
            inside, rise, pale = select(
                piece.trait(4, 0.5) + 0.5 < upright, star, (inside, rise, 0.5 * aside)
            )
            thriving = clamp(6 * (grown - 0.45 - piece.trait(5, 0.45))) * piece.sharpness
            cover = clamp(0.5 + inside / texel) * thriving
            rise += 0.8 - sheet * (0.6 / _SHEETS)
            shoot = _Shoot(1.0, rise, 0.7 * rise + piece.trait(2, 0.15) + pale, piece.trait(3) ** 3)
            shade = clamp(1 + 2.5 * inside) * clamp(3 - 3 * out) * thriving
            return Drawn(shoot, cover, shade * (0.15 + 0.45 * p.filament_weight))

        seen, sky = heap(_SHEETS, place, draw, _Shoot(0.0, 0.0, 0.0, 0.0))
        _, rise, light, thirst = (total / maximum(seen.cover, 1e-6) for total in seen)
        light = clamp((0.2 + light) * (0.25 + vigour))
        dry = patches(drought + 0.4 * thirst - 0.1 * cushions, p.dry_patches * 0.7, 0.45)
        green = mix(deep, tip, light * (0.45 + 0.6 * light))
        color = mix(green, warm(p.color_dry, 0.2 * (1 - light)) * (0.1 + 0.8 * light), 0.9 * dry)

        below = mix(deep, warm(p.color_dry, 0.15) * 0.13, 1 - 0.65 * grown) * exp2(1.8 * fuzz)
        # Shoots too small to draw leave their average behind.
        below = mix(mix(deep, tip, 0.3 * vigour), below, visibility(1.8 * count * uv.footprint))
        coat = mix(Coat(0.1 + 0.15 * fuzz, below, 0.95), Coat(rise, color, 0.72 + 0.22 * dry), seen.cover)
        shoots = (0.015 + 0.08 * p.filament_weight) * minimum(6.5 * p.cushion_scale / count, 3)
        return Surface(
            height=0.6 + 0.36 * p.cushion_depth * cushions + shoots * (coat.height - 0.5 + 0.1 * fuzz),
            albedo=coat.albedo * ((0.6 + 0.4 * sky) * exp2(0.4 * fuzz + 0.5 * minimum(cushions, 0))),
            roughness=coat.roughness,
            occlusion=sky,
            height_scale=p.normal_strength * 0.2 / (p.cushion_scale + 0.5) ** 0.9,
        )
