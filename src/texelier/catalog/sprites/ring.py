from dataclasses import replace

from texelier.catalog.parts import NOTHING
from texelier.field import TAU, UV, Field, clamp, exp2, maximum, minimum, mix, random, sin, smoothstep, when
from texelier.patterns import noise, ridged
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _centre_line(p: Inputs, radius: Field, turn: Field, out: Field) -> Field:
    """The front's distance from the middle. Its waves die away toward the middle."""
    waves = sin(turn * p.wave_count * TAU) * smoothstep(0, radius, out)
    line: Field = radius * (1 + p.waviness * when(p.waviness > 0, waves, 0.0))
    return line


def _shock(p: Inputs, at: UV, radius: Field, width: Field) -> Surface:
    """A thin, sharp front, and the dust that it rolls up and leaves behind in billows."""
    ahead = at.radius - _centre_line(p, radius, at.angle / TAU + random(p.seed, 2), at.radius)
    place = at.scaled(0.5)
    gusts = noise(place, 7, p.seed) * p.streaks
    billows = -ridged(place.shifted(0.03 * gusts, -0.03 * gusts), 13, 4, p.seed + 1, 0.62) * p.streaks
    behind = 0.6 / p.falloff - ahead / width + 0.05 * gusts + 0.04 * billows
    edge = smoothstep(0, 0.04 + 1.5 * at.footprint / width, behind)
    front = edge * exp2(-6 * p.falloff * maximum(behind, 0)) * clamp(1.1 + 1.2 * gusts + billows, 0.45, 1.6)
    band = clamp(1 - (ahead / width) ** 2) ** (1.5 * p.falloff)
    left = 1 - behind * width / _wake(radius, width)
    dust = smoothstep(0.1, 1.1, left * (1 + 1.3 * billows + 0.9 * gusts)) * edge * clamp(left) * p.streaks
    light = 1.1 * front + 0.55 * dust * (1 + 0.8 * billows) + band * (1 - p.streaks) ** 2 * 0.7
    return Surface(
        height=0.1 + 0.3 * band + 0.5 * dust,
        albedo=mix(p.color * p.color * (0.8 + 0.4 * billows), p.color, clamp(front + 1 - 1.3 * p.streaks)),
        roughness=1.0,
        alpha=light * (p.thickness / width),
    )


def _wake(radius: Field, width: Field) -> Field:
    """How far behind the front the dust hangs."""
    return minimum(3.4 * width, 0.8 * radius)


class Ring(SpriteRecipe):
    """A shock ring: a thin, bright front, with billows of haze trailing inward."""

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
        trough = radius * (1 - p.waviness) - maximum(_wake(radius, width), width)
        ring = when(
            (at.radius < crest + 1.4 * width) & (at.radius > trough), _shock(p, at, radius, width), NOTHING
        )
        return replace(ring, height_scale=p.normal_strength * 0.05 * p.thickness)
