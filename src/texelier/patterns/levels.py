"""Levels by histogram: thresholds and ranks for a field whose range and distribution are unknown.

The histogram is taken from a fixed number of texels, so it costs the same at any size. Some of those serve as
pivots, each is ranked among all, and any other rank is read between the two nearest pivots.
"""

from typing import NamedTuple

from texelier.field import Field, Image, Value, clamp, loop, maximum, minimum, mix, random, scramble, select
from texelier.field.coordinates import FULL_SIZE, PASS_SIZE, TEXEL_X, TEXEL_Y
from texelier.field.expression import FieldError, as_field, to_float, to_int
from texelier.field.image import materialize
from texelier.field.node import substitute
from texelier.patterns.resampling import store

_SIDE, _PIVOTS, _KNOTS = 128, 256, 128
_HUGE = 1e37


def _samples(field: Field) -> Image:
    """One texel from each cell of a grid, picked at random so that no layout falls in step with them."""
    key = scramble(TEXEL_X, TEXEL_Y)
    swaps = {own.node: full.node for own, full in zip(PASS_SIZE, FULL_SIZE, strict=True)}
    for stream, (axis, side) in enumerate(zip((TEXEL_X, TEXEL_Y), FULL_SIZE, strict=True)):
        swaps[axis.node] = minimum(to_int((axis + random(key, stream)) * (side / _SIDE)), side - 1).node
    return materialize(Field(substitute([field.node], swaps)[0]), (_SIDE, _SIDE))


class _Mark(NamedTuple):
    share: Value
    value: Value


def _value_at(field: Field, share: Field) -> Field:
    samples = _samples(field)
    pivot = samples.load((TEXEL_X & 15) * 8 + (TEXEL_X >> 4 & 7), (TEXEL_X >> 4) * 8 + (TEXEL_X & 7), "clamp")

    Tally = tuple[Value, Value, Value, Value]

    def tally(column: Field, sums: Tally) -> Tally:
        value = samples.load(column, TEXEL_Y, "clamp")
        below, up_to, least, most = sums
        return below + (value < pivot), up_to + (value <= pivot), minimum(least, value), maximum(most, value)

    def add_row(row: Field, sums: Tally) -> Tally:
        below, up_to, least, most = (image.load(TEXEL_X, row, "clamp") for image in rows)
        return sums[0] + below, sums[1] + up_to, minimum(sums[2], least), maximum(sums[3], most)

    nothing: Tally = (0, 0, _HUGE, -_HUGE)
    rows = store([to_float(sum_) for sum_ in loop(_SIDE, tally, nothing)], (_PIVOTS, _SIDE))
    below, up_to, least, most = map(to_float, loop(_SIDE, add_row, nothing))
    *ranked, lowest, highest = store([pivot, below / _SIDE**2, up_to / _SIDE**2, least, most], (_PIVOTS, 1))

    def close_in(index: Field, marks: tuple[_Mark, _Mark]) -> tuple[_Mark, _Mark]:
        value, first, last = (image.load(index, 0, "clamp") for image in ranked)
        under, over = marks
        return (
            select((first <= share) & (value >= under.value), _Mark(minimum(last, share), value), under),
            select((last >= share) & (value <= over.value), _Mark(maximum(first, share), value), over),
        )

    under, over = loop(_PIVOTS, close_in, (_Mark(0.0, lowest.load(0, 0)), _Mark(1.0, highest.load(0, 0))))
    return mix(under.value, over.value, (share - under.share) / maximum(over.share - under.share, 1e-9))


def quantile(field: Value, share: Value) -> Field:
    """The level that `share` of the image lies below, within about 1% of the area. It is one number."""
    if as_field(share).node.varies_with & {"x", "y"}:
        raise FieldError("a quantile's share must be the same for every texel: use equalize() for a field")
    return materialize(_value_at(to_float(field), clamp(share)), (1, 1)).load(0, 0)


def equalize(field: Value) -> Field:
    """The share of the image that is lower than each texel: the field's rank, spread evenly from 0 to 1."""
    value = to_float(field)
    knots = materialize(_value_at(value, TEXEL_X / _KNOTS), (_KNOTS + 1, 1))

    def halve(round_: Field, index: Field) -> Field:
        further = index + (to_int(_KNOTS // 2) >> round_)
        return select(knots.load(further, 0, "clamp") < value, further, index)

    index = loop(_KNOTS.bit_length() - 1, halve, 0)
    under, over = (knots.load(index + step, 0, "clamp") for step in (0, 1))
    return (index + clamp((value - under) / maximum(over - under, 1e-30))) * (1 / _KNOTS)
