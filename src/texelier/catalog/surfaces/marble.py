from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp,
    exp2,
    floor,
    fract,
    maximum,
    mix,
    random,
    sign,
    smoothstep,
    sqrt,
)
from texelier.patterns import cells, fractal, noise, ridged, stroke, warm, warp, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Marble(SurfaceRecipe):
    """Polished stone, clouded and crossed by a few long branching veins and many fainter ones."""

    seed: int = param.seed(55)
    scale: float = param.number(3.0, 0.5, 10, "Frequency of the clouds, and of the bends in the veins.")
    octaves: int = param.integer(5, 2, 10, "Levels of detail in the clouds.")
    warp_octaves: int = param.integer(3, 1, 6, "Levels of detail in the course of the veins.")
    warp_strength: float = param.number(0.6, 0, 2, "How far the veins wander.")
    vein_frequency: float = param.number(3.0, 0.5, 10, "Main veins across the tile.")
    vein_sharpness: float = param.number(2.0, 0.3, 8, "Higher makes the veins narrower.")
    roughness: float = param.number(0.08, 0, 0.4, "Roughness of the polish.")
    color_base: Color = param.color(0.92, 0.9, 0.87, "Colour of the stone.")
    color_vein: Color = param.color(0.42, 0.38, 0.34, "Colour of the veins.")
    normal_strength: float = param.normal_strength(1.5)

    presets = {
        "black": {
            "seed": 8,
            "vein_sharpness": 5,
            "warp_strength": 0.35,
            "color_base": (0.009, 0.009, 0.011),
            "color_vein": (0.85, 0.82, 0.76),
        },
        "gold": {"seed": 3, "vein_frequency": 2, "vein_sharpness": 1.3, "color_vein": (0.85, 0.56, 0.22)},
        "green": {
            "seed": 21,
            "scale": 5,
            "vein_frequency": 4,
            "vein_sharpness": 2.5,
            "warp_strength": 1.5,
            "color_base": (0.012, 0.05, 0.033),
            "color_vein": (0.4, 0.58, 0.48),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, veins = p.seed, whole(p.vein_frequency)
        bent = warp(uv, 0.25 * p.warp_strength / (p.scale + 1), seed, p.scale, p.warp_octaves, gain=0.42)
        torn = warp(bent, 0.005, seed + 1, 18, 4, gain=0.6)
        # The rock was sheared as it formed. A whole-number shear keeps the tile closed.
        sheared = torn.at(torn.u, torn.u + torn.v)
        cloud = fractal(sheared, (p.scale * 1.3, p.scale * 1.6), p.octaves, seed + 2, gain=0.7)
        swell = fractal(sheared, (3, veins + 1), 4, seed + 3, gain=0.55)
        mottle = fractal(uv, 40, 4, seed + 4, gain=0.8)

        # A main vein runs right across the tile, in straight lengths with kinks between them.
        width = 0.008 / p.vein_sharpness
        spacing = noise(sheared, (2, maximum(veins * 0.6, 2)), seed + 9)
        phase = (
            sheared.v * veins + 0.45 * spacing + 0.16 * ridged(sheared, (3, veins * 0.7), 2, seed + 5, 0.35)
        )
        gap = abs(fract(phase) - 0.5) / (1.4 * veins)
        bold = smoothstep(
            -0.6, 0.6, swell + random(seed + 10, floor(fract(phase / veins) * veins), -0.4, 0.4)
        )
        half = width * (0.2 + 1.5 * bold**3) * exp2(1.0 * cloud + 0.3 * mottle)
        core = stroke(gap, half, uv, 0.0006)
        walls = stroke(gap - half, 0.0006, uv, 0.0006)
        soaked = 4.5 * width * exp2(2.5 * cloud * sign(fract(phase) - 0.5) + mottle)
        bleed = exp(-gap / soaked) * bold * clamp(4 - 11.2 * veins * gap)
        # Strands peel away from it, and rejoin it or die out.
        parting = noise(sheared, (5, veins * 0.6), seed + 6)
        strand_gap = abs(fract(phase + 0.42 * parting + 0.02 * cloud) - 0.5) / (1.6 * veins)
        near = exp(-gap * veins * 6)
        strands = _hairline(strand_gap, width * 0.22, 0.6 * near + 0.3 - 0.6 * cloud, uv)
        branch = cells(sheared, (veins * 1.5, veins * 1.6), seed + 7)
        branches = _hairline(
            branch.edge / (veins * 2), width * 0.14, 0.8 * near + 0.4 * swell - 0.5 * cloud, uv
        )
        crackle = cells(torn.shifted(0.02 * cloud, 0.02 * swell), (veins * 5, veins * 4), seed + 8)
        faint = _hairline(crackle.edge / (veins * 4.5), width * 0.06, 0.7 * bleed + 0.8 * cloud + 0.05, uv)

        smoke = smoothstep(-0.2, 1.2, cloud + 0.35 * mottle + 0.3 * swell)
        veined = maximum(
            core * (0.62 + 0.35 * mottle + 0.4 * cloud) + 0.3 * walls, 0.55 * strands, 0.6 * branches
        )
        stain = (
            veined
            + 0.33 * bleed * (1 + 0.7 * mottle + 0.8 * cloud)
            + 0.32 * faint
            + smoke * (0.1 + 0.16 * p.color_base.luminance)
        )
        # Mixing square roots keeps a pale haze from swamping a dark stone.
        base, vein = (RGB(*map(sqrt, color)) for color in (p.color_base * 0.88, p.color_vein))
        tone = mix(
            base,
            warm(vein, 0.05 * swell) * mix(0.55, 1, clamp(vein.luminance * 4 - base.luminance * 4 + 0.5)),
            1 - exp(-1.6 * maximum(stain, 0.0)),
        )
        return Surface(
            height=0.6 - 0.15 * veined - 0.04 * faint + 0.2 * swell + 0.015 * mottle,
            albedo=tone * tone * (1 + 0.05 * mottle),
            roughness=p.roughness + 0.02 + 0.12 * stain + 0.03 * mottle,
            height_scale=p.normal_strength * 0.0012,
        )


def _hairline(distance: Field, half_width: Value, strength: Field, uv: UV) -> Field:
    """A thin vein with a soft stain beside it, which dies out where `strength` is below 0."""
    present = smoothstep(-0.15, 0.6, strength)
    return present * (
        stroke(distance, half_width * present + 0.0002, uv, 0.0004 + 0.3 * uv.footprint)
        + 0.2 * exp(-distance / (half_width * 6))
    )
