from texelier.field import TAU, UV, clamp, maximum, minimum, mix, random, sin, smoothstep, when
from texelier.patterns import fractal
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Ring(SpriteRecipe):
    """A soft shock ring: a bright front, with streaks of haze trailing inward."""

    translucent = True

    color: Color = param.color(0.85, 0.93, 1.0, "Colour of the front. The haze is a deeper shade of it.")
    radius: float = param.number(0.6, 0.1, 0.9, "The centre line, as a share of the cell's radius.")
    thickness: float = param.number(0.12, 0.01, 0.5, "Half the width of the band.")
    falloff: float = param.number(2.0, 0.5, 6, "Higher draws the light in toward the centre line.")
    waviness: float = param.number(0.0, 0, 0.3, "Height of the waves, as a share of the radius.")
    wave_count: int = param.integer(6, 2, 16, "Waves around the ring.")
    radius_jitter: float = param.number(0.1, 0, 0.4, "How much the radius differs from cell to cell.")
    streaks: float = param.number(0.7, 0, 1, "Strength of the trailing haze. 0 is a clean ring.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "clean": {"streaks": 0.0, "radius": 0.8},
        "blast": {
            "color": (1, 0.72, 0.36),
            "radius": 0.75,
            "thickness": 0.2,
            "streaks": 1.0,
            "waviness": 0.02,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        radius = p.radius * (1 + p.radius_jitter * random(p.seed, 1, -1, 1))
        # A ring that would leave its cell is shrunk whole.
        fit = maximum((radius * (1 + p.waviness) + 1.1 * p.thickness) / 0.97, 1)
        at = uv.centered().scaled(fit)
        turn = at.angle * (1 / TAU) + random(p.seed, 2)
        line = radius * (1 + p.waviness * sin(turn * p.wave_count * TAU) * smoothstep(0, radius, at.radius))
        width = maximum(p.thickness, 1.5 * at.footprint)
        out = (at.radius - line) / width

        polar = UV(turn, at.radius, at.du / (TAU * maximum(at.radius, 0.01)), at.dv)
        billow = fractal(polar, (9, 5), 3, p.seed, gain=0.6) * p.streaks
        rays = fractal(polar, (44, 2), 3, p.seed + 1, gain=0.7)
        band = clamp(1 - out * out / (1 + 0.2 * billow) ** 2) ** (1.5 * p.falloff)
        front = clamp(1 - abs(out)) ** (2.5 * p.falloff)
        trail = minimum(3.4 * width, 0.7 * radius) * (1 + 0.45 * rays + 0.5 * billow)
        haze = clamp(1 + (at.radius - line) / maximum(trail, 1e-3)) ** 2 * smoothstep(0.4, -0.3, out)
        haze *= p.streaks * (0.5 + 0.4 * rays) * smoothstep(0, 0.3 * radius, at.radius)
        light = (0.5 * band + 0.6 * front) * (1 + 0.7 * billow + 0.15 * p.streaks * rays) + haze * (1 - front)

        band, light = when((out < 1.2) & (out > -6), (band, light), (0.0, 0.0))

        deep = p.color * p.color
        return Surface(
            height=0.1 + 0.7 * band,
            albedo=mix(deep * deep * p.color, p.color, smoothstep(0.05, 0.95, light)),
            roughness=1.0,
            alpha=light * (p.thickness / width),
            height_scale=p.normal_strength * 0.05 * p.thickness,
        )
