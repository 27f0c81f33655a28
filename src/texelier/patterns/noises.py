"""Noise that tiles, and fades out where it is finer than a texel.

A frequency is lattice cells across the classic tile: one number, or a pair for u and v. It is rounded so
that the tile holds a whole number. Signed noise has mean 0 and standard deviation ⅓, so it is nearly always
within ±1.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    floor,
    fract,
    log,
    loop,
    maximum,
    mix,
    scramble,
    select,
    sin,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns.grids import Pair, across_tile, fitted, pair

# These bring slopes from the whole int32 range to a standard deviation of ⅓.
_PLANE_SCALE, _TORUS_SCALE = 1.89 * 2.0**-31, 1.75 * 2.0**-31


def visibility(cells_per_texel: Value) -> Field:
    """1 for a pattern that texels resolve, falling to 0 before its cells are as small as they are."""
    return clamp(2 - 2.5 * to_float(cells_per_texel))


def ease(t: Field) -> Field:
    return t * t * t * (t * (t * 6 - 15) + 10)


class _Axis(NamedTuple):
    keys: tuple[Field, Field]
    offsets: tuple[Field, Field]


def _axis(position: Field, frequency: Field, multiplier: int) -> _Axis:
    # The bounds let the compiler convert to an int with no guard.
    scaled = fract(position) * clamp(frequency, 1.0, 2.0**24)
    cell = floor(scaled)
    key = to_int(cell) * multiplier
    following = select(cell == frequency - 1, 0, key + multiplier)
    return _Axis((key, following), (scaled - cell, scaled - cell - 1))


def _gradient(uv: UV, along_u: Field, along_v: Field, key: Field, channel: int = 0) -> Field:
    # Each key moves the lattice, so that octaves do not all pass through zero at the same points.
    u = _axis(uv.u + to_float(key & 1023) * 2.0**-10, along_u, GOLDEN)
    v = _axis(uv.v + to_float(key >> 10 & 1023) * 2.0**-10, along_v, ROOT_2)
    salt = key + channel * ROOT_3

    def along_row(j: int) -> Field:
        # Blending along u comes first, so that it holds all the way down a cell.
        left, right = ((key ^ (v.keys[j] + salt)) * ROOT_5 for key in u.keys)
        level = mix(to_float(left) * u.offsets[0], to_float(right) * u.offsets[1], ease(u.offsets[0]))
        return level + mix(to_float(left << 6), to_float(right << 6), ease(u.offsets[0])) * v.offsets[j]

    return mix(along_row(0), along_row(1), ease(v.offsets[0]))


def _visible(uv: UV, along_u: Value, along_v: Value) -> Field:
    return visibility(maximum(along_u * uv.du, along_v * uv.dv))


def noise(uv: UV, frequency: Pair, seed: Value) -> Field:
    """One octave of signed gradient noise."""
    along_u, along_v = map(fitted, pair(frequency), uv.period)
    tile = across_tile(uv)
    return _gradient(tile, along_u, along_v, scramble(seed)) * (
        _visible(tile, along_u, along_v) * _PLANE_SCALE
    )


def _sum_octaves(
    uv: UV,
    frequency: Pair,
    octaves: Value,
    seed: Value,
    gain: Value,
    shape: Callable[[Field], Field] | None = None,
    channels: int = 1,
) -> tuple[Field, ...]:
    """Sums of signed octaves, scaled to the spread of one."""
    State = tuple[Value, Value, Value, tuple[Value, ...]]
    tile = across_tile(uv)

    def add_octave(index: Field, state: State) -> State:
        along_u, along_v, amplitude, totals = state
        weight = amplitude * _visible(tile, along_u, along_v)
        key = (scramble(seed) + index) * GOLDEN
        layers = [
            _gradient(tile, to_float(along_u), to_float(along_v), key, channel) for channel in range(channels)
        ]
        terms = [shape(n * _PLANE_SCALE) * weight if shape else n * (weight * _PLANE_SCALE) for n in layers]
        added: tuple[Value, ...] = tuple(total + term for total, term in zip(totals, terms, strict=True))
        return along_u * 2, along_v * 2, amplitude * gain, when(weight > 0, added, totals)

    along_u, along_v = map(fitted, pair(frequency), uv.period)
    energy = loop(octaves, lambda _, total: total * gain * gain + 1, 0.0)
    start: State = (along_u, along_v, 1 / sqrt(maximum(energy, 1.0)), (0.0,) * channels)
    return tuple(map(to_float, loop(octaves, add_octave, start)[3]))


def fractal(uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value = 0.5) -> Field:
    """Signed noise at several scales. Each octave is twice as fine as the last and `gain` times as strong."""
    return _sum_octaves(uv, frequency, octaves, seed, gain)[0]


def ridged(uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value = 0.5) -> Field:
    """As `fractal`, with a sharp crest wherever an octave crosses zero. Negate it for billows."""
    # |noise| has mean 0.265 and deviation 0.2. Centring it keeps the level steady as octaves fade.
    return _sum_octaves(uv, frequency, octaves, seed, gain, lambda n: 0.44 - 1.66 * abs(n))[0]


def warp(uv: UV, amount: Pair, seed: Value, frequency: Pair = 4, octaves: Value = 2, gain: Value = 0.5) -> UV:
    """`uv` pushed about by fractal noise, up to about `amount` (or a pair of amounts for u and v)."""
    pushes = _sum_octaves(uv, frequency, octaves, seed, gain, channels=2)
    return uv.shifted(*(push * reach for push, reach in zip(pushes, pair(amount), strict=True)))


def torus_noise(uv: UV, frequency: Pair, seed: Value) -> Field:
    """Signed 4-D noise read on a torus. It tiles at any real frequency, at about five times the cost."""
    along_u, along_v = (to_float(rate) * side for rate, side in zip(pair(frequency), uv.period, strict=True))
    tile = across_tile(uv)
    point = [
        turn(fract(position) * TAU) * (rate / TAU) + 0.37
        for position, rate in ((tile.u, along_u), (tile.v, along_v))
        for turn in (cos, sin)
    ]
    multipliers = (GOLDEN, ROOT_2, ROOT_3, ROOT_5)
    offsets = [axis - floor(axis) for axis in point]
    base = sum((to_int(floor(axis)) * m for axis, m in zip(point, multipliers, strict=True)), scramble(seed))

    def corner(steps: tuple[int, ...]) -> Field:
        bits = base + sum(step * m for step, m in zip(steps, multipliers, strict=True))
        bits = (bits ^ bits >> 15) * ROOT_5
        bits = (bits ^ bits >> 13) * ROOT_2
        slopes = [to_float(bits << 8 * axis) * (offsets[axis] - steps[axis]) for axis in range(4)]
        return sum(slopes[1:], slopes[0])

    values = [corner(steps) for steps in product((0, 1), repeat=4)]
    for offset in reversed(offsets):
        values = [mix(a, b, ease(offset)) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0] * (_visible(tile, along_u, along_v) * _TORUS_SCALE)


def patches(signed_noise: Field, share: Value, softness: Value = 0.1) -> Field:
    """A mask over the highest `share` of signed noise: none at 0, all at 1. `softness` widens its edge."""
    part = clamp(share, 1e-6, 1 - 1e-6)
    # The logistic curve stands in for the normal distribution's.
    threshold = log((1 - part) / part) * (1 / 3 / 1.65)
    return smoothstep(threshold - softness, threshold + softness, signed_noise)


def wave(phase: Field, cycles_per_texel: Value) -> Field:
    """cos(2π · phase), fading to 0 where texels cannot resolve it."""
    return cos(fract(phase) * TAU) * visibility(2 * cycles_per_texel)
