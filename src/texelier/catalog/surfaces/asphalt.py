from texelier.catalog.parts.scattered import Coat, Drawn, Strewn, heap, jostled, stone, strew
from texelier.field import RGB, UV, Field, Value, clamp, exp2, maximum, mix, smoothstep, when
from texelier.patterns import cells, fractal, noise, patches, stroke, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 6


class Asphalt(SurfaceRecipe):
    """Angular stone chips rolled into dark binder, with voids and oil stains."""

    seed: int = param.seed(88)
    scale: float = param.number(4.0, 1, 14, "Frequency of the worn patches, stains and cracks.")
    aggregate_density: float = param.number(0.22, 0.02, 0.5, "Share of the chips that are worn bare.")
    aggregate_scale: float = param.number(16.0, 4, 40, "Frequency of the chips.")
    roughness: float = param.number(0.9, 0.5, 1, "Roughness of the binder.")
    stain_level: float = param.number(0.25, 0, 1, "How much oil has been spilt.")
    cracks: float = param.number(0.0, 0, 1, "How far cracks have spread.")
    color_base: Color = param.color(0.06, 0.06, 0.07, "Colour of the binder.")
    color_aggregate: Color = param.color(0.35, 0.33, 0.3, "Colour of the chips.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "fresh": {
            "aggregate_density": 0.03,
            "roughness": 0.6,
            "stain_level": 0.0,
            "color_base": (0.028, 0.028, 0.031),
            "color_aggregate": (0.16, 0.16, 0.16),
        },
        "cracked": {
            "aggregate_density": 0.42,
            "aggregate_scale": 26.0,
            "cracks": 0.65,
            "stain_level": 0.15,
            "color_base": (0.125, 0.122, 0.118),
        },
        "cycle_lane": {"aggregate_scale": 22.0, "stain_level": 0.1, "color_base": (0.22, 0.06, 0.045)},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, chips = p.seed, p.aggregate_scale * 2.4
        wear = fractal(uv, p.scale, 4, seed, gain=0.65)
        rolled = jostled(uv, chips, seed + 6)
        lumps = noise(rolled, chips * 1.3, seed + 1)
        grain = fractal(rolled, chips * 4.5, 2, seed + 2, gain=0.9)
        void = smoothstep(-0.3, -0.75, lumps + 0.35 * grain + 0.2 * wear)
        binder = p.color_base * RGB(0.88, 0.88, 0.78) * exp2(0.9 * grain + 0.25 * wear - 1.3 * void - 0.15)
        binder = mix(binder, p.color_aggregate, smoothstep(0.4, 0.9, grain) * p.aggregate_density * 1.3)

        def place(sheet: Field) -> Strewn:
            return strew(rolled, chips * exp2(0.3 * sheet), seed * 31 + sheet, 0.42 + 0.11 * sheet, 0.45)

        def draw(sheet: Field, piece: Strewn) -> Drawn[Coat]:
            shape = stone(piece, 1.0, 0.1 * grain)
            # Tyres rub the binder off the proudest chips first, and off their tops before their sides.
            rubbed = piece.trait(16, 0.5) + 1.5 * p.aggregate_density - 0.44 + 0.12 * wear
            bare = clamp(0.3 + 2 * rubbed, 0.04 + 0.3 * p.aggregate_density) * clamp(0.4 + 3 * shape.inside)
            chip = warm(p.color_aggregate, piece.trait(17, 0.12))
            chip *= exp2(piece.trait(18, 0.7) - 0.6 + 0.6 * grain)
            height = 0.62 - 0.025 * sheet + 0.3 * shape.crown * (1 - 0.4 * shape.crown) + 0.04 * grain
            coat = Coat(height, mix(binder, chip, bare), p.roughness - 0.12 - 0.12 * bare)
            return Drawn(coat, shape.cover, 0.4 * shape.shade)

        bed = Coat(0.48 + 0.1 * grain + 0.08 * lumps - 0.22 * void, binder, p.roughness + 0.1 * grain)
        coat, sky = heap(_SHEETS, place, draw, bed)

        drips = noise(uv, p.scale * 3.5, seed + 3)
        oil = patches(0.8 * drips - 0.45 * wear + 0.3 * lumps, 0.55 * p.stain_level, 0.18)
        oil *= 0.42 + 0.53 * p.stain_level

        ragged = uv.shifted(0.16 * wear + 0.012 * lumps, 0.05 * drips - 0.1 * wear + 0.012 * grain)
        slab = cells(mix(uv, ragged, 1 / p.scale), p.scale, seed + 4)
        opening = clamp(2 * p.cracks - 0.9 + 1.3 * noise(uv, p.scale * 0.7, seed + 5)) * clamp(8 * p.cracks)
        width = opening * maximum(0.012 + 0.01 * drips + 0.012 * lumps, 0.002)
        closed: tuple[Value, Value] = (0.0, 0.0)
        crack, sag = when(
            opening > 0,
            (stroke(slab.edge, width, slab.local, 0.006), opening * smoothstep(0.07, 0, slab.edge)),
            closed,
        )
        return Surface(
            height=(coat.height + 0.07 * wear - 0.12 * sag) * (1 - 0.9 * crack),
            albedo=coat.albedo
            * ((0.6 + 0.4 * sky) * (1 - 0.75 * oil) * (1 - 0.85 * crack) * (1 - 0.3 * sag)),
            roughness=coat.roughness - 0.25 * oil,
            occlusion=sky * (1 - 0.7 * crack),
            height_scale=p.normal_strength * 0.14 / chips,
        )
