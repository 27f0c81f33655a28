from dataclasses import replace

from texelier.catalog.parts import NOTHING
from texelier.field import TAU, UV, Field, clamp, maximum, minimum, mix, random, sin, smoothstep, when
from texelier.patterns import line_noise, noise
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _centre_line(p: Inputs, radius: Field, turn: Field, out: Field) -> Field:
    """The front's distance from the middle. Its waves die away toward the middle."""
    waves = sin(turn * p.wave_count * TAU) * smoothstep(0, radius, out)
    line: Field = radius * (1 + p.waviness * when(p.waviness > 0, waves, 0.0))
    return line


def _streaks(p: Inputs, polar: UV, billow: Field) -> Field:
    """Broad and fine rays, which the billows bend."""
    bent = polar.u + 0.004 * billow
    broad, fine = (line_noise(bent, count, p.seed + count, polar.du, period=1) for count in (41, 137))
    return 0.85 * broad + 0.6 * fine


def _shock(p: Inputs, at: UV, radius: Field, width: Field) -> Surface:
    """A band that is brightest along its middle, and the haze that it leaves behind as it spreads."""
    polar = UV(at.angle / TAU + random(p.seed, 2), at.radius, at.du / (TAU * maximum(at.radius, 0.01)), at.dv)
    ahead = at.radius - _centre_line(p, radius, polar.u, at.radius)
    billow = noise(polar, (17, 7), p.seed) * p.streaks
    streaks, out = _streaks(p, polar, billow), ahead / width
    band = clamp(1 - out * out * (1 - 0.35 * billow)) ** (1.5 * p.falloff)
    front = band * band * clamp(1 - abs(out)) ** 2
    trail = minimum(3.4 * width, 0.7 * radius) * (1 + 0.45 * streaks + 0.5 * billow)
    haze = clamp(1 + ahead / maximum(trail, 1e-3)) ** 2 * smoothstep(0.4, -0.3, out)
    haze *= p.streaks * (0.5 + 0.4 * streaks) * smoothstep(0, 0.3 * radius, at.radius)
    light = (0.42 * band + 0.62 * front) * (1 + 0.7 * billow + 0.2 * p.streaks * streaks) + haze * (1 - front)
    deep = p.color * p.color
    return Surface(
        height=0.1 + 0.7 * band,
        albedo=mix(deep * deep * p.color, p.color, smoothstep(0.05, 0.95, light)),
        roughness=1.0,
        alpha=light * (p.thickness / width),
    )


class Ring(SpriteRecipe):
    """A soft shock ring: a bright front, with streaks of haze trailing inward."""

    revision = 2
    tags = param.tags("shockwave ripple particle")
    translucent = True

    color: Color = param.color(0.85, 0.93, 1.0, "Colour of the front. The haze is a deeper shade of it.")
    radius: float = param.number(0.6, 0.1, 0.9, "The centre line, as a share of the cell's radius.")
    thickness: float = param.number(0.12, 0.01, 0.5, "Half the width of the band.")
    falloff: float = param.number(2.0, 0.5, 6, "Higher draws the light in toward the centre line.")
    waviness: float = param.number(0.0, 0, 0.3, "Height of the waves, as a share of the radius.")
    wave_count: int = param.integer(6, 2, 16, "Waves around the ring.", limit=64, needs="waviness")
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
        crest = radius * (1 + p.waviness)
        # A ring that would leave its cell is shrunk whole. One thinner than a texel is wider and fainter.
        at = uv.centered().scaled(maximum((crest + 1.1 * p.thickness) / 0.97, 1))
        width = maximum(p.thickness, 1.5 * at.footprint)
        ring = when(at.radius < crest + 1.25 * width, _shock(p, at, radius, width), NOTHING)
        return replace(ring, height_scale=p.normal_strength * 0.05 * p.thickness)
