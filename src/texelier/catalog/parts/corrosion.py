"""Rust that spreads over a metal, and ages where it has been longest."""

from dataclasses import replace
from typing import NamedTuple

from texelier.field import RGB, UV, Field, Value, maximum, mix, scramble, smoothstep, sqrt, when
from texelier.patterns import fractal, noise, ramp, saturate
from texelier.recipes import Surface

_RUST = RGB(0.42, 0.24, 0.12)


class _Weather(NamedTuple):
    """Signed noises that say where rust starts, where its stain runs, and how its crust varies."""

    prone: Field
    wet: Field
    mottle: Field
    grit: Field


def _weather(uv: UV, count: Value, seed: Value, damp: Value) -> _Weather:
    def field(index: int, at: UV, across: float, down: float, octaves: int) -> Field:
        return fractal(at, (count * across, count * down), octaves, scramble(seed, -index), gain=0.78)

    patch, blotch, grit = field(1, uv, 1, 1.2, 2), field(2, uv, 4.2, 5.6, 3), field(3, uv, 26, 26, 3)
    freckle = smoothstep(0.25, 0.9, noise(uv, count * 19, scramble(seed, -4)) + 0.4 * grit)
    # Rain carries the stain down from each patch, farther in some runs than in others.
    runs = field(5, uv, 9, 0.6, 3)
    above = field(1, uv.shifted(0, (-0.15 - 0.2 * runs) / count), 1, 1.2, 2)
    return _Weather(
        prone=0.95 * patch + 0.35 * blotch + 0.2 * grit + 0.2 * freckle + 0.8 * damp,
        wet=0.5 * (patch + above) + 0.3 * runs + 0.2 * blotch + 0.15 * grit + 0.7 * damp + 0.05,
        mottle=field(6, uv, 4.8, 4.8, 3),
        grit=grit,
    )


def _rank(signed_noise: Field) -> Field:
    """About the share of the noise that is higher than this value, so always between 0 and 1."""
    return 0.5 - 0.5 * signed_noise / sqrt(signed_noise * signed_noise + 0.14)


def _stained(metal: Surface, weather: _Weather, level: Value, color: RGB, relief: Value) -> Surface:
    stain = smoothstep(
        0, 0.85, 1.75 * sqrt(level) - 0.3 * level - _rank(0.7 * weather.wet + 0.3 * weather.prone)
    )
    etched = smoothstep(-0.3, -0.7, weather.grit) * stain
    dulled = metal.albedo * mix(RGB(1, 1, 1), RGB(0.6, 0.48, 0.33), stain)
    film = saturate(color, 1.3) * RGB(0.4, 0.32, 0.28) * (1 + 0.7 * weather.grit)
    return replace(
        metal,
        height=metal.height - 0.6 * etched * relief,
        albedo=mix(dulled, film, 0.85 * stain * (0.4 + 0.6 * stain)) * (1 - 0.75 * etched),
        roughness=mix(metal.roughness, 0.7, 0.55 * stain),
        metallic=metal.metallic * (1 - 0.45 * stain),
    )


def _crust(metal: Surface, weather: _Weather, level: Value, age: Field, color: RGB, relief: Value) -> Surface:
    """Old rust darkens and swells into scale, which flakes off and bares fresh orange again."""
    _, wet, mottle, grit = weather
    thick = smoothstep(0.02, 0.16 + 0.4 * level, age)
    layers = mottle + 0.3 * grit
    shed = smoothstep(0.2, 0.27, layers) * thick
    scale = smoothstep(0, -0.07, layers + 0.15) * thick
    pit = smoothstep(-0.2, -0.6, grit - 0.3 * shed)
    ripeness = 0.15 + (0.55 - 0.15 * level) * thick + 0.25 * wet * level + 0.3 * scale - 0.4 * (grit + shed)
    fresh = saturate(color, 1.3)
    ages = (
        (0.0, fresh * RGB(0.5, 0.39, 0.38)),
        (0.45, fresh * RGB(0.27, 0.19, 0.22)),
        (1.0, color * RGB(0.1, 0.09, 0.14)),
    )
    return replace(
        metal,
        height=metal.height + (0.9 * (grit - pit) + 1.1 * (thick + scale - 1.4 * shed)) * relief,
        albedo=ramp(ripeness, *ages) * (1 + 0.3 * grit - 0.45 * pit),
        roughness=0.93 - 0.16 * ripeness + 0.08 * grit,
        metallic=0.0,
    )


def rusted(
    metal: Surface,
    uv: UV,
    level: Value,
    seed: Value,
    *,
    color: RGB = _RUST,
    count: Value = 5,
    damp: Value = 0.0,
) -> Surface:
    """`metal` with about `level` of it rusty, in patches of which `count` span a unit of `uv`.

    Rust starts where `damp` (about ±0.5) is high, as in seams, and its stain runs down. Raising `level` only
    adds rust round what is there, so it can be animated. The crust's depth is true to `metal.height_scale`.
    """
    weather = _weather(uv, count, seed, damp)
    relief = 0.005 / (count * maximum(metal.height_scale, 1e-4))
    stained = _stained(metal, weather, level, color, relief)
    age = 1.06 * level + 0.1 * sqrt(level) - _rank(weather.prone)
    crust = _crust(metal, weather, level, age, color, relief)
    return when(age > 0, mix(stained, crust, smoothstep(0, 0.07 + 0.15 * level, age)), stained)
