from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp,
    exp2,
    maximum,
    mix,
    random,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import cells, fractal, stroke, warm, warp, whole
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
        bent = warp(uv, 0.3 * p.warp_strength / (p.scale + 1), seed, p.scale, p.warp_octaves, gain=0.45)
        torn = warp(bent, 0.006, seed + 1, 16, 4, gain=0.62)
        # The rock was sheared as it formed. A whole-number shear keeps the tile closed.
        sheared = torn.at(torn.u, torn.u + torn.v)
        cloud = fractal(sheared, (p.scale * 1.3, p.scale * 2), p.octaves, seed + 2, gain=0.72)
        swell = fractal(sheared, (2, veins + 1), 2, seed + 3, gain=0.6)
        mottle = fractal(uv, 36, 4, seed + 4, gain=0.85)

        # It broke into long slabs, and the main veins are what filled the breaks: wide here, closed there.
        width = 0.011 / p.vein_sharpness
        slab = cells(sheared, (maximum(veins * 0.6, 2), maximum(veins * 1.1, 2)), seed + 5)
        gap = slab.edge / (1.5 * veins)
        bold = smoothstep(-0.8, 0.55, swell)
        half = width * (0.08 + 0.95 * bold**3) * exp2(0.9 * cloud + 0.2 * mottle)
        core = stroke(gap, half, uv, 0.001 + 0.5 * half) * clamp(0.25 + 2 * bold)
        walls = stroke(gap - half, 0.0005, uv, 0.0008) * bold * clamp(0.6 + 2 * mottle)
        # Each slab soaked up the stain to its own depth.
        soaked = width * random(slab.id, 1, 1.5, 6) * exp2(2.2 * cloud + 0.8 * mottle)
        bleed = exp(-gap / soaked) * bold
        # Beside a wide vein the slabs are shattered, and some of those cracks run on across them.
        near = exp(-gap * veins * 7) * bold
        shard = cells(sheared.shifted(0.012 * cloud, 0), (veins * 1.7, veins * 3.4), seed + 7)
        branches = _hairline(
            shard.edge / (veins * 3.6), width * 0.16, 0.9 * near - 0.35 * swell - 0.7 * cloud + 0.08, uv
        )
        crumb = cells(torn.shifted(0.02 * cloud, 0.02 * swell), (veins * 6, veins * 5), seed + 8)
        crushed = 0.9 * near + 0.7 * cloud - 0.08
        faint = when(crushed > -0.15, _hairline(crumb.edge / (veins * 5.5), width * 0.06, crushed, uv), 0.0)

        smoke = smoothstep(-0.3, 1.3, cloud + 0.3 * mottle + random(shard.id, 1, -0.3, 0.5) * near)
        veined = maximum(core * (0.45 + 0.3 * mottle + 0.35 * cloud) + 0.3 * walls, 0.42 * branches)
        stain = (
            veined
            + 0.27 * bleed * (1 + 0.6 * mottle + 0.6 * cloud)
            + 0.25 * faint
            + smoke * (0.07 + 0.13 * p.color_base.luminance)
        )
        # Mixing square roots keeps a pale haze from swamping a dark stone.
        base, vein = (RGB(*map(sqrt, color)) for color in (p.color_base * 0.92, p.color_vein))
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
