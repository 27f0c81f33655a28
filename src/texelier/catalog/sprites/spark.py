from texelier.field import (
    PI,
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    floor,
    fract,
    hypot,
    loop,
    maximum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import line_noise
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _rays(p: Inputs, radius: Field, turn: Field, texel: Field) -> Field:
    """The main rays, with short ones between them. Each has its own length, strength and slant."""
    around = turn * (2 * p.points)
    own, is_main, place = scramble(p.seed, around), floor(around) % 2 == 0, fract(around) - 0.5
    reach = select(is_main, 0.97, 0.6) * (1 - p.length_jitter * random(own, 0) * select(is_main, 1.0, 1.2))
    left = clamp(1 - radius / reach)
    width = select(is_main, 0.075, 0.035) / p.arm_sharpness * (0.1 + left * left) * random(own, 1, 0.5, 1.1)
    # A ray thinner than a texel is drawn wider and fainter.
    drawn = width + 0.3 * texel
    across = (place - random(own, 2, -0.45, 0.45) * p.length_jitter) * radius * (PI / p.points) / drawn
    profile = maximum((1 - (2 * place) ** 4) / (1 + across * across) ** 2 - 0.002, 0.0)
    ray: Field = profile * (width / drawn) * left**p.falloff * select(is_main, 8.0, 1.8)
    return when((profile > 0) & (left > 0), ray, 0.0)


def _embers(p: Inputs, radius: Field, turn: Field, texel: Field) -> Field:
    """Specks flung out from the core, each with a trail that fades behind it."""

    def add_ring(index: Field, light: Field) -> Field:
        count = 13 + 6 * index
        own = scramble(p.seed, index, turn * count)
        head, trail = random(own, 0, 0.25, 0.85), random(own, 1, 0.04, 0.25)
        lane = random(own, 2, 0.3, 0.7) + random(own, 3, -0.2, 0.2) * radius
        across = (fract(turn * count) - lane) * radius * (TAU / count)
        flown, drawn = clamp(1 - (head - radius) / trail), 0.004 + 0.6 * texel
        streak = flown**2 * clamp(1 - hypot(across, maximum(radius - head, 0.0)) / drawn) * (0.004 / drawn)
        return light + streak * 14 * maximum(random(own, 4) - 0.95 + p.length_jitter, 0.0)

    return loop(2, add_ring, to_float(0))


def _bloom(p: Inputs, radius: Field, turn: Field, texel: Field) -> Field:
    """The glow round the core, combed into fine glare that is stronger on some sides."""
    glare = maximum(line_noise(turn, 90, p.seed, texel * 0.16 / (radius + 0.01), period=1) + 0.3, 0)
    lopsided = line_noise(turn, 4, p.seed + 1, period=1)
    fading = clamp(1 - radius * (0.9 + 0.12 * p.falloff - 0.2 * lopsided))
    return fading**4 * (0.6 + (0.7 + lopsided) * glare * smoothstep(0, 0.2, radius))


class Spark(SpriteRecipe):
    """A white-hot core with fading rays, flying embers and a soft bloom."""

    revision = 2
    tags = param.tags("star glint particle")
    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    points: int = param.integer(4, 2, 12, "Number of main rays.", limit=48)
    color_core: Color = param.color(1.0, 0.95, 0.8, "Colour where it is brightest.")
    color_tip: Color = param.color(1.0, 0.45, 0.1, "Colour of the rays' tips and the bloom.")
    core_radius: float = param.number(0.12, 0.02, 0.5, "Size of the core, as a share of the cell's radius.")
    arm_sharpness: float = param.number(3.0, 0.5, 10, "Higher makes the rays thinner.")
    falloff: float = param.number(1.8, 0.5, 6, "Higher fades the rays sooner.")
    length_jitter: float = param.number(0.3, 0, 0.8, "How much the rays differ, and how many embers fly.")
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
        at = uv.centered().scaled(1 + 0.3 * random(p.seed, 2) ** 2)
        polar = at.radius, fract(at.angle / TAU + random(p.seed, 1)), at.footprint
        core = 1 / (1 + (at.radius / (p.core_radius * random(p.seed, 3, 0.75, 1.2))) ** 2)
        light = _rays(p, *polar) + _embers(p, *polar) + _bloom(p, *polar) + 7 * core**3
        light = when(at.radius < 0.96, light * smoothstep(0.96, 0.75, at.radius), 0.0)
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
