"""Rust that spreads over a metal, and ages where it has been longest."""

from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import fractal, noise, patches, pores, ramp, saturate
from texelier.recipes import Surface

_RUST = RGB(0.42, 0.24, 0.12)


class _Weather(NamedTuple):
    """Signed noises that say where rust starts, where its stain runs, and how its crust varies."""

    prone: Field
    broad: Field
    """As `prone`, without its finest detail."""
    uphill: Field
    """As `broad`, at the place that water runs down from."""
    runs: Field
    mottle: Field
    grit: Field
    blur: Field
    """How much `prone` varies within a texel."""


def _weather(uv: UV, count: Value, seed: Value, damp: Value, trails: bool) -> _Weather:
    def key(index: int) -> Field:
        return scramble(seed, -index)

    def blotches(at: UV, octaves: int) -> Field:
        return fractal(at, count * 3.7, octaves, key(2), gain=0.9)

    # Rust breaks out in a great many small spots, which crowd and merge where the metal stays wet.
    region = 0.33 * noise(uv, count / 4, key(7)) + 0.55 * fractal(uv, count, 2, key(1), 0.75) + 0.8 * damp
    grit = fractal(uv, count * 24, 3, key(3), gain=0.95)
    broad = region + 0.64 * blotches(uv, 3)
    # Each thread of water carries the stain down by its own distance.
    runs = fractal(uv, (count * 14, count * 0.7), 3, key(5), gain=1.0)
    carried = clamp(0.35 + 0.8 * runs)
    uphill = region + 0.6 * blotches(uv.shifted(0, -0.4 / count * carried**2), 2) - 0.16 * carried
    mottle = fractal(uv, count * 5.3, 3, key(6), 0.7)
    return _Weather(
        broad + 0.42 * grit,
        broad,
        uphill if trails else broad - 0.06,
        runs if trails else to_float(0),
        mottle,
        grit,
        minimum(9 * count * uv.footprint, 0.4 + count * uv.footprint, 0.7),
    )


def _stained(metal: Surface, weather: _Weather, level: Value, color: RGB) -> Surface:
    """A thin film bleeds out round each spot, trails below it, and clouds the metal between."""
    halo = patches(0.5 * (weather.broad + weather.prone) + 0.1, level, 0.26)
    trail = patches(weather.uphill + 0.12, level, 0.33)
    haze = patches(
        0.5 * (weather.broad + weather.uphill) + 0.3 * weather.mottle + 0.15 * weather.runs + 0.3, level, 0.5
    )
    stain = (1 - (1 - 0.6 * halo) * (1 - 0.55 * trail) * (1 - 0.4 * haze)) * clamp(9 * level)
    tinted = metal.albedo * mix(RGB(1, 1, 1), RGB(0.85, 0.55, 0.3), stain)
    film = saturate(color, 1.3) * RGB(0.5, 0.42, 0.42) * (1 + 0.4 * weather.grit)
    return replace(
        metal,
        albedo=mix(tinted, film, 0.8 * stain * stain),
        roughness=mix(metal.roughness, 0.75, 0.7 * stain),
        metallic=metal.metallic * (1 - 0.6 * stain),
    )


def _crust(metal: Surface, weather: _Weather, level: Value, color: RGB, relief: Value) -> Surface:
    """Old rust darkens and swells into scale, which flakes off and bares fresh orange again."""
    mottle, grit = weather.mottle, weather.grit
    thick = patches(0.5 * (weather.prone + weather.broad) - 0.16, 0.8 * level, 0.25)
    layers, step = mottle + 0.3 * grit, 0.02 + 0.6 * weather.blur
    shed = smoothstep(-step, step, layers - 0.3) * thick
    scale = smoothstep(step, -step, layers + 0.1) * thick
    ripeness = 0.3 + 0.3 * (thick + scale) - 0.35 * (grit + shed) - 0.3 * mottle + 0.12 * weather.runs
    fresh = saturate(color, 1.3)
    ages = (
        (0.0, fresh * RGB(0.56, 0.42, 0.42)),
        (0.4, fresh * RGB(0.31, 0.215, 0.27)),
        (1.0, color * RGB(0.13, 0.105, 0.15)),
    )
    return replace(
        metal,
        height=metal.height + (0.12 + 0.2 * grit + 0.9 * thick + 0.4 * scale - 0.5 * shed) * relief,
        albedo=ramp(ripeness, *ages) * exp2(0.55 * grit),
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
    trails: bool = True,
) -> Surface:
    """`metal` with about `level` of it rusty, in patches of which `count` span a unit of `uv`.

    Rust starts where `damp` (about ±0.5) is high, as in seams. Its stain runs down in `trails`, which a wire
    has no face for. Raising `level` only adds rust round what is there, so it can be animated. The crust's
    depth is true to `metal.height_scale`.
    """
    weather = _weather(uv, count, seed, damp, trails)
    relief = 0.004 / (count * maximum(metal.height_scale, 1e-4))
    stained = _stained(metal, weather, level, color)
    # Pinholes rust ahead of the front.
    pinholes = pores(
        uv.shifted(0.008 / count * weather.grit, 0),
        count * 19,
        scramble(seed, -8),
        patches(weather.uphill + 0.25, level, 0.6),
    )
    cover = patches(weather.prone, level, 0.015 + weather.blur)
    cover = maximum(cover, pinholes) * clamp(100 * level)
    return when(cover > 0, mix(stained, _crust(metal, weather, level, color, relief), cover), stained)
