"""Signed noise on a lattice of triangles, in which no grid shows: soft clouds, and angular facets.

As in `noises`, it tiles, has mean 0 and deviation ⅓, and fades out where it is finer than a texel.
"""

from collections.abc import Sequence
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    log,
    loop,
    maximum,
    minimum,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_5, volatile_floor
from texelier.patterns.grids import Pair, across_tile, fitted, pair
from texelier.patterns.noises import noise, visibility

_ROW_HEIGHT = 0.75**0.5
# These bring sums over the whole int32 range to a standard deviation of ⅓.
_SOFT_SCALE, _FLAT_SCALE = 2.69 * 2.0**-31, 0.816 * 2.0**-31
_DRIFT = 0.8
"""How far the coarser octaves push each octave's lattice, in its cells. This bends the lattice's lines."""


class _Corner(NamedTuple):
    bits: Field
    u: Field
    v: Field
    """The texel's position from the corner, in cells."""
    weight: Field
    """Barycentric."""


def _corners(u: Field, v: Field, columns: Field, rows: Field, key: Field, angular: bool) -> list[_Corner]:
    """The triangle around a position in the tile. Odd rows are shifted by half a cell."""
    # The bounds let the compiler convert to an int with no guard.
    rows, columns = clamp(rows, 1.0, 2.0**24), clamp(columns, 1.0, 2.0**24)
    y, pairs = fract(v) * rows, fract(v) * (0.5 * rows)
    x = fract(u) * columns - (pairs - floor(pairs))
    # Slanted borders cross most rows, and a flat face takes too little from its corners to be worth a memo.
    whole_x, whole_y = map(volatile_floor if angular else floor, (x, y))
    right, down = x - whole_x, y - whole_y
    row, column = to_int(whole_y), to_int(whole_x)
    upper = row * ROOT_2 + key
    lower = select(row == to_int(rows) - 1, key, upper + ROOT_2)
    # The slant takes `column` down to −1, which is the last.
    last, own = (to_int(columns) - 1) * GOLDEN, column * GOLDEN
    left, middle = select(column < 0, last, own), select(own == last, 0, own + GOLDEN)
    beyond = select(middle == last, 0, middle + GOLDEN)
    lower_left, lower_right = select((row & 1) == 1, (middle, beyond), (left, middle))
    far, level = right + down > 1, right + 0.5 * down
    rise = down * _ROW_HEIGHT
    third = select(far, (lower_right ^ lower, level - 1.5, rise - _ROW_HEIGHT), (left ^ upper, level, rise))
    return [
        _Corner((middle ^ upper) * ROOT_5, level - 1, rise, minimum(right, 1 - down)),
        _Corner((lower_left ^ lower) * ROOT_5, level - 0.5, rise - _ROW_HEIGHT, minimum(down, 1 - right)),
        _Corner(third[0] * ROOT_5, third[1], third[2], abs(1 - right - down)),
    ]


def _soft(corners: Sequence[_Corner]) -> Field:
    # A level and a slope at each corner, in the ratio that makes the spread the same on and between corners.
    first, second, third = (
        (to_float(bits) * (1 / 2.6) + to_float(bits << 10) * v + to_float(bits << 5) * u)
        * maximum(0.75 - v * v - u * u, 0.0) ** 2
        for bits, u, v, _ in corners
    )
    return first + second + third


def _flat(corners: Sequence[_Corner], shift: int) -> Field:
    first, second, third = (to_float(corner.bits << shift) * corner.weight for corner in corners)
    return first + second + third


class Rough(NamedTuple):
    """Noise, with what a crisp edge cut from it needs in order to hold at any size."""

    value: Field
    spread: Field
    """The deviation of the full noise within one texel."""

    def above(self, level: Value, softness: Value = 0.0) -> Field:
        """How much of the texel is higher than `level`."""
        return smoothstep(-1, 1, (self.value - level) * (1 / (2.1 * self.spread + softness)))


def level_under(share: Value) -> Field:
    """The level that `share` of signed noise is higher than. It is out of the noise's reach at 0 and 1."""
    part = clamp(share, 1e-6, 1 - 1e-6)
    return log((1 - part) / part) * (1 / 3 / 1.62)


def first_amplitude(octaves: Value, gain: Value) -> Field:
    """What to start from, for a sum of octaves to have the spread of one."""
    return 1 / sqrt(maximum(loop(octaves, lambda _, total: total * gain * gain + 1, 0.0), 1.0))


def _sum_octaves(
    uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value, angular: bool
) -> tuple[Rough, Field]:
    """The noise, and a second angular one on the same lattice."""
    tile = across_tile(uv)
    State = tuple[Value, Value, Value, tuple[Value, Value, Value]]

    def add_octave(index: Field, state: State) -> State:
        rate, amplitude, variance, (total, second, last) = state
        key = scramble(seed, index)
        # Every other octave lies on its side, so that no direction is favoured.
        turned = (index & 1) == 1
        u_cells, v_cells = (
            select(has_rows, fitted(rate * n / _ROW_HEIGHT, side, 2), fitted(rate * n, side))
            for has_rows, n, side in zip((turned, ~turned), pair(frequency), uv.period, strict=True)
        )
        u = tile.u + to_float(key & 1023) * 2.0**-10 + last * (_DRIFT / u_cells)
        v = (
            tile.v
            + to_float(key >> 10 & 1023) * 2.0**-10
            + last * (select(turned, _DRIFT, -_DRIFT) / v_cells)
        )
        corners = _corners(*select(turned, (v, u, v_cells, u_cells), (u, v, u_cells, v_cells)), key, angular)
        value, scale = (_flat(corners, 0), _FLAT_SCALE) if angular else (_soft(corners), _SOFT_SCALE)
        fineness = maximum(u_cells * tile.du, v_cells * tile.dv)
        seen = visibility(fineness)
        unseen = 1 - seen * seen * maximum(1 - (0.2 if angular else 0.5) * fineness * fineness, 0.0)
        weight = amplitude * seen
        sums: tuple[Value, Value, Value] = (
            total + value * (weight * scale),
            second + _flat(corners, 6) * (weight * _FLAT_SCALE),
            value * (seen * scale),
        )
        sums = when(seen > 0, sums, (total, second, last))
        return rate * 2, amplitude * gain, variance + amplitude * amplitude * unseen, sums

    # Flat faces show their borders, so the first octave is bent too.
    bend = noise(uv, frequency, seed) * 0.7 if angular else 0.0
    start: State = (1.0, first_amplitude(octaves, gain), 1e-9, (0.0, 0.0, bend))
    _, _, variance, (total, second, _) = loop(octaves, add_octave, start)
    return Rough(to_float(total), sqrt(variance) * (1 / 3)), to_float(second)


def rough(uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value, *, angular: bool) -> Rough:
    return _sum_octaves(uv, frequency, octaves, seed, gain, angular)[0]


def jagged(uv: UV, amount: Value, frequency: Pair, octaves: Value, seed: Value, gain: Value) -> UV:
    """`uv` pushed by up to about `amount` of the noise's cells, so that straight lines become zigzags."""
    first, second = _sum_octaves(uv, frequency, octaves, seed, gain, True)
    along_u, along_v = pair(frequency)
    return uv.shifted(first.value * (amount / along_u), second * (amount / along_v))


def clouds(uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value = 0.5) -> Field:
    """As `fractal`, with no lattice to be seen even in one octave or at a high `gain`."""
    return rough(uv, frequency, octaves, seed, gain, angular=False).value


def facets(uv: UV, frequency: Pair, octaves: Value, seed: Value, gain: Value = 0.5) -> Field:
    """Noise made of flat faces, like broken stone. Its contours are angular, so it chips an edge."""
    return rough(uv, frequency, octaves, seed, gain, angular=True).value
