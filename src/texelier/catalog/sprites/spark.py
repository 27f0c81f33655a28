from texelier.field import (
    PI,
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    floor,
    maximum,
    mix,
    random,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import noise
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
        radius = at.radius
        turn = at.angle * (1 / TAU) + random(p.seed, 1)

        def rays(phase: float, stream: int, reach: float, thickness: float) -> Field:
            around = turn * p.points + phase
            index = floor(around)
            aside = around - index - 0.5
            own = random(p.seed + stream, index - floor((index + 0.5) / p.points) * p.points)
            left = clamp(1 - radius / (reach * (1 - p.length_jitter * own)))
            width = thickness / p.arm_sharpness * (0.12 + left * left)
            # A ray thinner than a texel is drawn wider and fainter.
            drawn = sqrt(width * width + 0.3 * at.footprint**2)
            across = aside * radius * (2 * PI / p.points) / drawn
            profile = (1 - (2 * aside) ** 4) / (1 + across * across) ** 2
            ray: Field = when(left > 0, profile * (width / drawn) * left**p.falloff, 0.0)
            return ray

        core = 1 / (1 + (radius / p.core_radius) ** 2)
        glare = maximum(
            noise(UV(turn, radius, at.du * 0.16 / (radius + 0.01), at.dv), (60, 1), p.seed) + 0.3, 0
        )
        bloom = clamp(1 - radius) ** (2.4 + p.falloff) * (0.7 + 0.7 * glare * smoothstep(0, 0.2, radius))
        light = 7 * rays(0, 2, 0.97, 0.075) + 1.6 * rays(0.5, 3, 0.55, 0.04) + 7 * core**3 + bloom
        light = when(radius < 0.98, light * smoothstep(0.98, 0.75, radius), 0.0)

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
