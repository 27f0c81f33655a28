from texelier.catalog.parts.scattered import Coat, Drawn, Strewn, heap, jostled, stone, strew
from texelier.field import UV, Field, clamp, exp2, mix, select, smoothstep
from texelier.patterns import fractal, ridged, saturate, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 8


class Ground(SurfaceRecipe):
    """Bare soil in damp and dry patches, with clods, crumbs and small pebbles."""

    seed: int = param.seed(13)
    macro_scale: float = param.number(2.0, 0.5, 8, "Frequency of the swells and the damp patches.")
    macro_octaves: int = param.integer(5, 1, 10, "Levels of detail in the patches.")
    micro_scale: float = param.number(8.0, 1, 20, "Frequency of the clods and pebbles.")
    micro_octaves: int = param.integer(4, 1, 10, "Levels of detail in the clods.")
    micro_weight: float = param.number(0.35, 0, 1, "From trodden swells at 0 to broken clods at 1.")
    pebbles: float = param.number(0.22, 0, 1, "Share of the loose pieces that are stone.")
    color_dry: Color = param.color(0.52, 0.4, 0.26, "Colour of dry soil.")
    color_moist: Color = param.color(0.28, 0.2, 0.12, "Colour of damp soil.")
    normal_strength: float = param.normal_strength(2.0)

    presets = {
        "loam": {
            "micro_weight": 0.95,
            "pebbles": 0.03,
            "color_dry": (0.2, 0.135, 0.085),
            "color_moist": (0.085, 0.055, 0.036),
            "normal_strength": 2.8,
        },
        "red_clay": {
            "micro_weight": 0.12,
            "pebbles": 0.1,
            "color_dry": (0.56, 0.27, 0.14),
            "color_moist": (0.36, 0.14, 0.07),
        },
        "stony": {
            "micro_weight": 0.6,
            "pebbles": 0.8,
            "color_dry": (0.5, 0.43, 0.33),
            "color_moist": (0.3, 0.245, 0.18),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, scale = p.seed, p.micro_scale
        swell = fractal(uv, p.macro_scale * 2, p.macro_octaves, seed, gain=0.62)
        loose = jostled(uv, scale * 5, seed + 3)
        lumps = -ridged(loose, scale * 2, p.micro_octaves, seed + 1, gain=0.66)
        grain = fractal(uv, scale * 22, 2, seed + 2, gain=0.9)
        # Traffic packs the hollows smooth, and pushes loose soil to the rises.
        broken = clamp(0.15 + p.micro_weight + 0.7 * swell)
        level = 0.36 + 0.22 * (1 - 0.6 * p.micro_weight) * swell
        rough = lumps * (0.035 + 0.1 * broken) + 0.016 * grain

        damp = smoothstep(0.85, -0.75, swell + 0.45 * lumps + 0.2 * grain)
        speckle = exp2(0.5 * grain - 0.55)
        soil = mix(p.color_dry, p.color_moist, damp) * (speckle * exp2(0.25 * lumps - 0.05))

        def place(sheet: Field) -> Strewn:
            share = (0.1 + 0.06 * sheet) * (0.45 + 1.3 * p.micro_weight)
            return strew(loose, scale * 1.3 * exp2(0.46 * sheet), seed * 31 + sheet, share, 0.4)

        def draw(sheet: Field, piece: Strewn) -> Drawn[Coat]:
            is_stone = piece.trait(16) < 2 * p.pebbles - 1
            shape = stone(piece, 0.62, select(is_stone, 0.06, -0.3) * (lumps + 0.3 * grain))
            proud = shape.crown - 0.35 + piece.trait(17, 0.2) + 0.3 * broken
            showing = smoothstep(0, 0.15, proud) * piece.sharpness
            height = level + piece.radius * scale * 1.1 * proud + rough * select(is_stone, 0.3, 0.9) + 0.03
            clod = mix(soil, p.color_dry * speckle, 0.5 * shape.crown)
            rock = warm(saturate(p.color_dry, 0.6), piece.trait(18, 0.1))
            rock *= exp2(piece.trait(19, 0.8) - 0.85 + 0.6 * grain + 0.4 * lumps)
            bare = is_stone * smoothstep(0, 0.45, proud + 0.3 * lumps)
            coat = Coat(height, mix(clod, rock, bare), 0.95 - 0.25 * bare)
            return Drawn(coat, shape.cover * showing, 0.5 * shape.shade * broken * piece.sharpness)

        coat, sky = heap(_SHEETS, place, draw, Coat(level + rough, soil, 0.96 - 0.22 * damp))
        return Surface(
            height=coat.height,
            albedo=coat.albedo * (0.5 + 0.5 * sky),
            roughness=coat.roughness,
            occlusion=sky,
            height_scale=p.normal_strength * 0.25 / (scale + 1),
        )
