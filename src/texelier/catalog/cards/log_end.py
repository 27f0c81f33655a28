from dataclasses import replace

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import rays, speckle, streaks
from texelier.catalog.parts.wood import latewood
from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    to_int,
    when,
)
from texelier.patterns import dome, fill, noise, ridged, saturate, stroke, warm
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class LogEnd(CardRecipe):
    """The sawn end of a trunk: uneven rings, drying cracks and a rim of bark."""

    seed: int = param.seed(7)
    ring_count: int = param.integer(14, 4, 30, "Strong growth rings. Fainter ones lie between them.")
    ring_warp: float = param.number(0.35, 0, 1, "How far the trunk and its rings are out of round.")
    ring_contrast: float = param.number(1.8, 0.5, 4, "How sharp the dark latewood is.")
    crack_count: int = param.integer(5, 0, 12, "Radial drying cracks.")
    bark_width: float = param.number(0.07, 0.02, 0.2, "Thickness of the bark, as a share of the card.")
    color_early: Color = param.color(0.78, 0.62, 0.42, "Colour of the spring wood.")
    color_late: Color = param.color(0.48, 0.33, 0.18, "Colour of the rings and the heartwood.")
    color_bark: Color = param.color(0.3, 0.2, 0.12, "Colour of the bark.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "pine": {
            "ring_count": 9,
            "ring_warp": 0.2,
            "crack_count": 0,
            "bark_width": 0.04,
            "color_early": (0.9, 0.72, 0.44),
            "color_late": (0.62, 0.34, 0.12),
        },
        "old": {
            "ring_count": 22,
            "ring_warp": 0.7,
            "crack_count": 11,
            "color_early": (0.46, 0.41, 0.34),
            "color_late": (0.24, 0.2, 0.15),
            "color_bark": (0.17, 0.14, 0.1),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at, seed = uv.centered(), p.seed
        # The pith lies off centre, and the rings creep back toward the middle as they grow.
        lean = 0.45 * p.ring_warp * (1 - minimum(at.radius, 1))
        at = at.shifted(lean * random(seed, 1, -1, 1), lean * random(seed, 2, -1, 1))
        turn = at.angle * (1 / TAU)
        polar = UV(turn, at.radius * 0.5, at.footprint / (TAU * maximum(at.radius, 0.02)), at.footprint * 0.5)
        # The outer rings take on more of the trunk's small flutes.
        lobes = rays(turn + 0.12 * at.radius, 0, 8, seed) + 0.4 * at.radius * rays(turn, 0, 19, seed + 1)
        radius = at.radius * (1.03 + p.ring_warp * (0.1 + 0.12 * clamp(lobes, -1, 1)))
        grit = speckle(uv, 300, seed + 1)
        blotch = noise(uv, 10, seed + 2)
        girth = 1 - 2 * p.bark_width * 0.85

        outside = Surface(height=0.3, albedo=p.color_bark * 0.3, roughness=0.95, alpha=0.0)
        rim = when(
            (radius > girth - 0.012 - at.footprint) & (radius < 1.005 + at.footprint),
            _bark(p, polar, at, (radius - girth) / (1 - girth), grit),
            outside,
        )
        wood = _wood(p, uv, polar, radius / girth, grit, blotch)
        log = when(
            radius < girth + 0.012 + at.footprint,
            mix(rim, wood, fill(radius - girth + 0.006 * blotch, at)),
            rim,
        )
        within = uv.centered().u ** 2 + uv.centered().v ** 2 < 1.06
        return replace(when(within, log, outside), height_scale=p.normal_strength * 0.012)


def _wood(p: Inputs, uv: UV, polar: UV, radius: Field, grit: Field, blotch: Field) -> Surface:
    seed, rings = p.seed, p.ring_count * 2
    runs = streaks(radius * 17, 0, seed + 3)
    pith_rays = rays(polar.u + 0.0006 * grit, polar.du, 310, seed + 4) * clamp(0.7 + blotch)
    # A young tree grows fastest, so the inner rings are the widest.
    age = (radius * (0.62 + 0.38 * radius) + 0.034 * runs + 0.007 * blotch + 0.0012 * grit) * rings
    late = latewood(age, uv.footprint * 2.6 * rings, seed, 1.5 * p.ring_contrast)
    cut = uv.rotated(random(seed, 3, 0, TAU))
    saw = streaks((cut.u + 0.16 * cut.v * cut.v) * 90 + 0.3 * grit, cut.du * 90, seed + 5) * (0.7 - blotch)

    # Cracks jog sideways as they cross each hard ring.
    steps = 1.5 * streaks(age, 0, seed)
    jagged = polar.u + (0.004 * blotch + 0.0003 * grit + 0.0012 * steps) / (radius + 0.1)
    wide = _cracks(jagged, radius, uv, p.crack_count, seed + 6, 0.011, 0.0)
    fine = _cracks(jagged, radius, uv, p.crack_count * 7, seed + 7, 0.0019, 0.75)
    crack = maximum(wide, 0.8 * fine, smoothstep(0.022, 0.008, radius) * 0.7)

    heart = smoothstep(0.72, 0.6, radius + 0.05 * blotch + 0.06 * runs)
    color = mix(p.color_early * 0.8, warm(p.color_late, 0.14) * 0.85, 0.7 * heart + 0.35 * runs + 0.12)
    color = mix(color, warm(p.color_late, 0.16) * 0.36, clamp(late * 1.2))
    stain = smoothstep(0.88, 1.02, radius + 0.08 * blotch + 0.04 * pith_rays)
    return Surface(
        height=0.72
        + 0.03 * late
        + 0.024 * saw
        + 0.016 * grit
        + 0.008 * pith_rays
        + 0.04 * blotch
        - 0.45 * crack,
        albedo=color
        * exp2(0.2 * grit + 0.16 * pith_rays + 0.22 * saw + 0.24 * blotch - 0.8 * stain - 3.6 * crack),
        roughness=0.82 - 0.14 * late + 0.07 * saw + 0.15 * crack,
    )


def _cracks(
    turn: Field, radius: Field, uv: UV, count: Field, seed: Field, width: float, short: Value
) -> Field:
    """One crack to a sector, widest in its middle. Some reach the bark and some the pith."""
    sectors = maximum(count, 1)
    around = fract(turn + random(seed)) * sectors
    crack = scramble(scramble(seed) + to_int(floor(around)))
    off = (fract(around) - dice(crack, 1, 0.2, 0.8)) * radius * (0.5 * TAU / sectors)
    middle = dice(crack, 2, 0.25, 1.1)
    length = mix(middle * dice(crack, 3, 0.75, 1.1), 0.0, short)
    half = maximum(1 - abs(radius - middle) / length, 0) * width * dice(crack, 4, 0.25, 1) * (count > 0)
    return when(abs(off) < width + uv.footprint, stroke(off, half * minimum(radius * 2, 1), uv), 0.0)


def _bark(p: Inputs, polar: UV, at: UV, depth: Field, grit: Field) -> Surface:
    """`depth` runs from 0 at the wood to 1 at the tops of the ridges."""
    ridges = ridged(polar, (22, 4), 3, p.seed + 8, gain=0.6)
    cork = noise(polar.shifted(0, 0.006 * ridges + 0.002 * grit), (70, 120), p.seed + 9)
    inside = minimum(0.8 - 0.3 * ridges + 0.05 * cork, 1) - depth
    fissure = smoothstep(0.25, 0.6, ridges + 0.5 * depth - 0.3)
    bast = smoothstep(0.32, 0.2, depth + 0.1 * cork)
    gap = smoothstep(0.1, 0.0, depth + 0.06 * ridges)
    color = mix(saturate(p.color_bark, 0.85) * 0.48, warm(p.color_bark, 0.16) * 0.65, bast)
    return Surface(
        height=0.3 + dome(inside * 3) * (0.36 + 0.1 * cork + 0.03 * grit - 0.22 * fissure - 0.2 * gap),
        albedo=color * exp2(1.1 * cork + 0.8 * grit - 1.2 * fissure - 1.8 * gap),
        roughness=0.93 + 0.05 * cork,
        alpha=fill(-inside * p.bark_width * 1.7, at),
    )
