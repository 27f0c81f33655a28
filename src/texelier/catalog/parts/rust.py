"""Rust that spreads over a metal, and ages where it has been longest.

Raising `level` only ever adds rust around what is already there, so it can be animated.
"""

from dataclasses import replace

from texelier.field import RGB, UV, Field, Value, mix, smoothstep, sqrt, when
from texelier.patterns import fractal, noise, ramp, saturate
from texelier.recipes import Surface


def _rank(signed_noise: Field) -> Field:
    """About the share of the noise that is higher than this value, so always between 0 and 1."""
    return 0.5 - 0.5 * signed_noise / sqrt(signed_noise * signed_noise + 0.14)


def rusted(
    metal: Surface,
    level: Field,
    color: RGB,
    *,
    prone: Field,
    wet: Field,
    mottle: Field,
    grit: Field,
    depth: Value,
) -> Surface:
    """`metal` with about `level` of it rusty, from signed noises that the caller already has.

    Rust starts where `prone` is highest, and its stain where `wet` is. `mottle` and the finer `grit` vary
    the crust. `depth` is the metal's whole range of height, in tile widths.
    """
    fresh = saturate(color, 1.3)
    stain = smoothstep(0, 0.85, 1.75 * sqrt(level) - 0.3 * level - _rank(0.7 * wet + 0.3 * prone))
    etched = smoothstep(-0.3, -0.7, grit) * stain
    stained = replace(
        metal,
        height=metal.height - etched * (0.0006 / depth),
        albedo=mix(
            metal.albedo * mix(RGB(1, 1, 1), RGB(0.6, 0.48, 0.33), stain),
            fresh * RGB(0.4, 0.32, 0.28) * (1 + 0.7 * grit),
            0.85 * stain * (0.4 + 0.6 * stain),
        )
        * (1 - 0.75 * etched),
        roughness=mix(metal.roughness, 0.7, 0.55 * stain),
        metallic=metal.metallic * (1 - 0.45 * stain),
    )

    # Old rust darkens and swells into scale, which flakes off and bares fresh orange again.
    age = 1.06 * level + 0.1 * sqrt(level) - _rank(prone)
    thick = smoothstep(0.02, 0.16 + 0.4 * level, age)
    layers = mottle + 0.3 * grit
    shed = smoothstep(0.2, 0.27, layers) * thick
    scale = smoothstep(0, -0.07, layers + 0.15) * thick
    pit = smoothstep(-0.2, -0.6, grit - 0.3 * shed)
    ripeness = 0.15 + (0.55 - 0.15 * level) * thick + 0.25 * wet * level + 0.3 * scale - 0.4 * (grit + shed)
    ages = (
        (0.0, fresh * RGB(0.5, 0.39, 0.38)),
        (0.45, fresh * RGB(0.27, 0.19, 0.22)),
        (1.0, color * RGB(0.1, 0.09, 0.14)),
    )
    crust = 0.0009 * (grit - pit) + 0.0011 * (thick + scale - 1.4 * shed)
    rust = replace(
        metal,
        height=metal.height + crust * (1 / depth),
        albedo=ramp(ripeness, *ages) * (1 + 0.3 * grit - 0.45 * pit),
        roughness=0.93 - 0.16 * ripeness + 0.08 * grit,
        metallic=0.0,
    )
    both = when(age > 0, mix(stained, rust, smoothstep(0, 0.07 + 0.15 * level, age)), stained)
    return replace(both, height_scale=metal.height_scale, emissive_intensity=1.0, alpha=metal.alpha)


def rained_on(
    sheet: Surface, uv: UV, seed: Value, level: Field, color: RGB, *, damp: Value, depth: Value
) -> Surface:
    """An upright sheet with freckled patches of rust, which start where `damp` (about ±0.5) is high."""
    # Many small patches hide the repeat, where a few large ones would mark it.
    weather = fractal(uv, (5, 6), 2, seed, gain=0.8)
    blotch = fractal(uv, (21, 28), 3, seed + 1, gain=0.8)
    grit = fractal(uv, 130, 3, seed + 2, gain=0.8)
    freckle = smoothstep(0.25, 0.9, noise(uv, 95, seed + 3) + 0.4 * grit)
    # Rain carries the stain down from each patch, farther in some runs than in others.
    runs = fractal(uv, (44, 3), 3, seed + 4, gain=0.7)
    above = fractal(uv.shifted(0, -0.03 - 0.04 * runs), (5, 6), 2, seed, gain=0.8)
    return rusted(
        sheet,
        level,
        color,
        prone=0.95 * weather + 0.35 * blotch + 0.2 * grit + 0.2 * freckle + 0.8 * damp + 0.02,
        wet=0.5 * (weather + above) + 0.3 * runs + 0.2 * blotch + 0.15 * grit + 0.7 * damp + 0.05,
        mottle=fractal(uv, 24, 3, seed + 5, gain=0.7),
        grit=grit,
        depth=depth,
    )
