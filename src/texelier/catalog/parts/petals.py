"""The blade of a flower's petal."""

from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, cover
from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import noise, saturate, stroke
from texelier.recipes import Inputs, Surface


def petal_blade(petal: Inputs, uv: UV) -> Surface:
    """A petal that stands on (0.5, 1) and stays within 0 to 1, with its silhouette in `alpha`.

    `petal` holds the parameters of the `petal` generator: declare `petal: Petal = param.group(...)`, and pass
    `p.petal`, or `p.petal.replace(seed=...)` for one of its own. Move, turn and scale `uv` to place it.
    """
    return petal_and_outline(petal, uv)[0]


def petal_and_outline(petal: Inputs, uv: UV) -> tuple[Surface, Field]:
    """The petal, and roughly the distance to its margin, negative inside."""
    seed = petal.seed
    length = petal.length * random(seed, 1, 0.92, 0.98)
    widest = 0.5 * petal.width * random(seed, 2, 0.84, 1.0)
    lean = minimum(0.3 * petal.curl, 0.5 - 1.04 * widest) * random(seed, 3, -1, 1)
    skew = petal.asymmetry * random(seed, 4, -1, 1)
    up = (1 - uv.v) / length
    at = UV(uv.u - 0.5 - lean * up * up, up, uv.du, uv.dv / length)
    peak = petal.peak + random(seed, 5, -0.07, 0.05)
    peak = clamp(peak + 0.5 * skew * clamp(at.u / widest, -1, 1), 0.2, 0.92)
    notch_depth = petal.tip_notch * random(seed, 6, 0.5, 1.3)

    # Veins fan out from the throat. `fan` is the same all along each of them.
    spread = 0.1 + at.v * (1.7 - 0.55 * at.v)
    fan = UV(at.u / (widest * maximum(spread, 0.1)), at.v, at.du / (widest * maximum(spread, 0.1)), at.dv)
    swell = noise(at, (5, 4), seed)
    flow = fan.shifted(0.035 * swell, 0).scaled(0.25, 0.25)
    pleats = noise(flow, (13, 9), seed + 1)

    def outline(at: UV) -> Field:
        rise, cap = clamp(at.v / peak), maximum(at.v - peak, 0.0) / (1 - peak)
        claw = 0.09 + 0.91 * rise * (0.55 + rise * (1.9 - 1.45 * rise))
        out = at.u / widest
        notch = notch_depth * clamp(1 - abs(out - skew) * (2.4 - 3 * petal.tip_notch)) ** 2
        crown = cap + cap * notch / (1 - peak)
        inside = select(
            at.v < peak, abs(out) - claw * sqrt(clamp(25 * at.v)), sqrt(out * out + crown * crown) - 1
        )
        return maximum(widest * (inside + (0.055 * pleats + 0.03) * rise * rise), -at.v)

    out, from_margin = at.u / widest, -outline(at) / widest
    along = clamp(at.v)
    streaks = noise(flow.shifted(0.004 * pleats, 0), (90, 30), seed + 2)
    forks = noise(flow.shifted(0.002 * streaks, 0), (46, 9), seed + 3)
    grain = noise(at, 150, seed + 4)
    veins = stroke(forks * (1 / 60), 0.0013, flow, 0.002) * (1.1 - 0.8 * along)
    veins += stroke(at.u, 0.002, at, 0.012) * (1 - along)

    blush = smoothstep(random(seed, 7, 0.5, 1.2), -0.1, from_margin)
    blush *= smoothstep(0.2, 0.85, along + 0.25 * pleats + 0.12 * streaks)
    color = mix(petal.color_base, petal.color_edge, blush)
    color = mix(petal.color_throat, color, smoothstep(0.05, 0.36, along + 0.05 * forks + 0.05 * streaks))
    # Light that passes through a fold or a vein twice comes out deeper in colour.
    deep = color * color / maximum(*color, 0.01)
    color = mix(color, deep * 0.9, clamp(0.25 + 0.6 * veins - 0.16 * pleats - 0.07 * streaks + 0.15 * swell))
    color = mix(color, saturate(color, 0.6), 0.6 * smoothstep(0.05, 0, from_margin))
    cup = 0.26 * out * out * smoothstep(1.5, 0.5, along) + 0.9 * (along - 0.45) ** 2 * (1.3 - along)
    creases = along * (0.1 * pleats * along + 0.08 * swell + 0.007 * streaks) - 0.003 * veins
    rolled_rim = smoothstep(0.14, 0, from_margin) ** 2
    body = Surface(
        height=0.2 + (0.4 + petal.curl) * cup + creases + 0.001 * grain - 0.02 * rolled_rim,
        albedo=color * (0.89 * exp2(0.03 * grain)),
        roughness=0.6 + 0.08 * streaks + 0.06 * grain,
        alpha=cover(outline, at),
    )
    near = (abs(at.u) < widest * minimum(0.2 + 1.6 * at.v / peak, 1.1) + at.du) & (at.v < 1.03)
    blade = when(near, when(body.alpha > 0, body, NOTHING), NOTHING)
    return replace(blade, height_scale=0.1 * petal.normal_strength), outline(at)
