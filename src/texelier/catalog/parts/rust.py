"""Rust that spreads over a metal, and ages where it has been longest.

Raising `level` only ever adds rust around what is already there, so it can be animated.
"""

from dataclasses import replace

from texelier.field import RGB, UV, Field, Value, clamp, mix, smoothstep, sqrt, when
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
    stain = smoothstep(0, 0.7, 0.15 * level + 1.25 * sqrt(level) - _rank(0.7 * wet + 0.35 * prone))
    stained = replace(
        metal,
        albedo=mix(
            metal.albedo * mix(RGB(1, 1, 1), RGB(0.7, 0.55, 0.35), stain),
            fresh * RGB(0.5, 0.45, 0.42),
            0.8 * stain,
        ),
        roughness=mix(metal.roughness, 0.7, 0.55 * stain),
        metallic=metal.metallic * (1 - 0.45 * stain),
    )

    # Old rust darkens and swells into scale, which flakes off and bares fresh orange again.
    age = 1.06 * level + 0.1 * sqrt(level) - _rank(prone)
    thick = smoothstep(0.1, 0.6, age)
    shed = smoothstep(0.42, 0.54, mottle + 0.25 * grit + 0.3 * prone) * thick
    elapsed = sqrt(clamp(age)) * (1 - 0.55 * level) + 0.25 * wet * level
    ripeness = 0.18 + elapsed + 0.4 * mottle - 0.35 * grit - 0.55 * shed
    ages = (
        (0.0, fresh * RGB(0.72, 0.56, 0.52)),
        (0.45, fresh * RGB(0.3, 0.21, 0.27)),
        (1.0, color * RGB(0.11, 0.1, 0.16)),
    )
    crust = 0.0001 + 0.0005 * grit + 0.0008 * (thick * (1 + mottle) - 1.2 * shed)
    rust = replace(
        metal,
        height=metal.height + crust * (1 / depth),
        albedo=ramp(ripeness, *ages) * (1 + 0.25 * grit),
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
    weather = fractal(uv, (7, 8), 2, seed, gain=0.9)
    blotch = fractal(uv, (21, 28), 3, seed + 1, gain=0.8)
    grit = fractal(uv, 130, 3, seed + 2, gain=0.8)
    freckle = smoothstep(0.25, 0.9, noise(uv, 95, seed + 3) + 0.4 * grit)
    # Rain carries the stain down from each patch, farther in some runs than in others.
    runs = fractal(uv, (44, 3), 3, seed + 4, gain=0.7)
    above = fractal(uv.shifted(0, -0.03 - 0.04 * runs), (7, 8), 2, seed, gain=0.9)
    return rusted(
        sheet,
        level,
        color,
        prone=0.55 * weather + 0.48 * blotch + 0.36 * grit + 0.5 * freckle + damp - 0.06,
        wet=0.36 * (weather + above) + 0.32 * runs + 0.3 * blotch + 0.25 * grit + damp + 0.1,
        mottle=fractal(uv, 13, 4, seed + 5, gain=0.7) + 0.25 * freckle,
        grit=grit,
        depth=depth,
    )
