from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import rays
from texelier.field import (
    PI,
    RGB,
    TAU,
    UV,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    to_int,
    when,
)
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class Spark(VariedSpriteRecipe):
    """A white-hot core with fading rays, fine glare and a soft bloom."""

    translucent = True

    points: int = param.integer(4, 2, 12, "Number of main rays.")
    color_core: Color = param.color(1.0, 0.95, 0.8, "Colour where it is brightest.")
    color_tip: Color = param.color(1.0, 0.45, 0.1, "Colour of the rays' tips and the bloom.")
    core_radius: float = param.number(0.12, 0.02, 0.5, "Size of the core, as a share of the cell's radius.")
    arm_sharpness: float = param.number(3.0, 0.5, 10, "Higher makes the rays thinner.")
    falloff: float = param.number(1.8, 0.5, 6, "Higher fades the rays sooner.")
    length_jitter: float = param.number(0.3, 0, 0.8, "How much the rays differ in length.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "star": {
            "points": 6,
            "arm_sharpness": 6.0,
            "color_core": (0.95, 0.98, 1),
            "color_tip": (0.2, 0.45, 1),
        },
        "impact": {"points": 11, "length_jitter": 0.7, "core_radius": 0.18, "color_tip": (1, 0.22, 0.03)},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.centered()
        radius, turn = at.radius, fract(at.angle * (1 / TAU) + random(p.seed, 1))

        # Short rays lie between the main ones.
        around = turn * (2 * p.points)
        index = to_int(floor(around))
        aside, is_main = abs(around - floor(around) - 0.5), index & 1 == 0
        shortened = 1 - p.length_jitter * dice(scramble(p.seed + index), 0)
        left = clamp(1 - radius / (select(is_main, 0.97, 0.55) * shortened))
        width = select(is_main, 0.075, 0.04) * (1 / p.arm_sharpness) * (0.12 + left * left)
        # A ray thinner than a texel is drawn wider and fainter.
        per_width = 1 / (width + 0.3 * at.footprint)
        across = aside * radius * (PI / p.points) * per_width
        profile = (1 - (2 * aside) ** 4) / (1 + across * across) ** 2 - 0.002
        ray = profile * width * per_width * left**p.falloff * select(is_main, 8.0, 1.8)
        ray = when((profile > 0) & (left > 0), ray, 0.0)

        core = 1 / (1 + (radius * (1 / p.core_radius)) ** 2)
        glare = maximum(rays(turn, at.du * 0.16 / (radius + 0.01), 110, p.seed) + 0.3, 0)
        fading = clamp(1 - radius * (0.85 + 0.12 * p.falloff))
        bloom = fading**4 * (0.7 + 0.7 * glare * smoothstep(0, 0.2, radius))
        light = (ray + 7 * core**3 + bloom) * smoothstep(0.96, 0.75, radius)
        light, core = when(at.u * at.u + at.v * at.v < 0.96**2, (light, core), (0.0, 0.0))

        # As on film, the tip's colour burns out toward the core's where the light is strong.
        unlit = exp2(-1.6 * light)
        ember = p.color_tip * mix(RGB(1, 1, 1), p.color_tip, 0.45 * unlit**4)
        return Surface(
            height=0.1 + 0.8 * core * core,
            albedo=mix(ember, p.color_core, smoothstep(0.3, 3, light)),
            roughness=1.0,
            alpha=1 - unlit,
            height_scale=p.normal_strength * 0.01,
        )
