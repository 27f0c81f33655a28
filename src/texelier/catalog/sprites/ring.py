from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING
from texelier.catalog.parts.quick_noise import rays
from texelier.field import TAU, UV, clamp, maximum, minimum, mix, random, sin, smoothstep, when
from texelier.patterns import noise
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
        turn, width = at.angle * (1 / TAU) + random(p.seed, 2), maximum(p.thickness, 1.5 * at.footprint)
        waves = sin(turn * p.wave_count * TAU) * smoothstep(0, radius, at.radius)
        line = radius * (1 + p.waviness * when(p.waviness > 0, waves, 0.0))
        out = (at.radius - line) * (1 / width)

        polar = UV(turn, at.radius, at.du / (TAU * maximum(at.radius, 0.01)), at.dv)
        billow = noise(polar, (17, 7), p.seed) * p.streaks
        bent = turn + 0.004 * billow
        streaked = 0.85 * rays(bent, polar.du, 53, p.seed) + 0.6 * rays(bent, polar.du, 171, p.seed + 1)
        band = clamp(1 - out * out * (1 - 0.35 * billow)) ** (1.5 * p.falloff)
        front = band * band * clamp(1 - abs(out)) ** 2
        trail = minimum(3.4 * width, 0.7 * radius) * (1 + 0.45 * streaked + 0.5 * billow)
        haze = clamp(1 + (at.radius - line) / maximum(trail, 1e-3)) ** 2 * smoothstep(0.4, -0.3, out)
        haze *= p.streaks * (0.5 + 0.4 * streaked) * smoothstep(0, 0.3 * radius, at.radius)
        light = (0.42 * band + 0.62 * front) * (1 + 0.7 * billow + 0.2 * p.streaks * streaked)
        light += haze * (1 - front)

        deep = p.color * p.color
        ring = Surface(
            height=0.1 + 0.7 * band,
            albedo=mix(deep * deep * p.color, p.color, smoothstep(0.05, 0.95, light)),
            roughness=1.0,
            alpha=light * (p.thickness / width),
        )
        outermost = radius * (1 + p.waviness) + 1.25 * width
        within = at.u * at.u + at.v * at.v < outermost * outermost
        return replace(when(within, ring, NOTHING), height_scale=p.normal_strength * 0.05 * p.thickness)
