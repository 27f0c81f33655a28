"""ETC2's colour blocks: the best of ETC1's sub-blocks, one flat colour, planar mode and T mode.

The H mode is not tried: it gains about 0.1 dB.
"""

from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from texelier.field import (
    RGB,
    Field,
    Value,
    clamp,
    floor,
    loop,
    minimum,
    rounded,
    select,
    to_float,
    to_int,
    when,
)
from texelier.field.program import Program
from texelier.formats.encoders import blocks
from texelier.formats.encoders.blocks import (
    ALL_TEXELS,
    TEXELS,
    best_of,
    better,
    color,
    dot,
    down_columns,
    each,
    look_up,
    squared,
)
from texelier.formats.encoders.lines import Moments, is_member, moments, spread

Words = tuple[Field, Field]
"""A block's high and low word."""
Candidate = tuple[Field, Words]
"""With its squared error."""

_STEPS = np.array([(2, 8), (5, 17), (9, 29), (13, 42), (18, 60), (24, 80), (33, 106), (47, 183)], np.int32)
_TABLES = {
    # By table and index, the modifier that is added to each channel of a sub-block's base colour.
    "offsets": np.hstack([_STEPS, -_STEPS]),
    # How far the T mode's colours lie from their base.
    "distances": np.array([[3, 6, 11, 16, 23, 32, 41, 64]], np.int32),
}
_LEFT_HALF, _TOP_HALF = 0x3333, 0x00FF
_DIFFERENTIAL = 2
# The share of a base colour's squared error in brightness that its modifiers make up for.
_MADE_UP = 0.75
# Colours of 4 bits seldom beat a block with less error than this.
_POOR_ERROR = 40 * TEXELS


def _decoded(code: Field, bits: Value) -> Field:
    """A channel of 4 to 7 bits as a byte: its top bits are repeated below it."""
    return to_float(to_int(code) << 8 - to_int(bits) | to_int(code) >> 2 * to_int(bits) - 8)


def _coded(value: Field, bits: int) -> Field:
    top = (1 << bits) - 1
    return clamp(rounded(value * (top / 255)), 0, top)


def _shade(base: RGB, offset: Field) -> RGB:
    return each(lambda channel: clamp(channel + offset, 0, 255), base)


def _word(*fields: tuple[Value, int]) -> Field:
    """From values and the places of their lowest bits."""
    return reduce(Field.__or__, (to_int(value) << place for value, place in fields))


def _nearest(texel: RGB, palette: Sequence[RGB]) -> tuple[Field, Field]:
    """The error and the index."""
    # |texel − shade|², less the part that all shades share.
    scores = [(squared(shade) + dot(texel, shade * -2), to_int(i)) for i, shade in enumerate(palette)]
    score, index = reduce(better, scores)
    return score + squared(texel), index


def _least_error(texel: RGB, palette: Sequence[RGB]) -> Field:
    return minimum(*(squared(shade) + dot(texel, shade * -2) for shade in palette)) + squared(texel)


def _indices(first: Sequence[RGB], second: Sequence[RGB], in_first: Field) -> Field:
    """The low word: the indices' high bits above their low bits, each down the columns."""

    def add(count: Field, word: Field) -> Field:
        texel = down_columns(count)
        palette = select(is_member(in_first, texel), tuple(first), tuple(second))
        index = _nearest(color(texel), palette)[1]
        return word | (index >> 1 << 16 | index & 1) << count

    return loop(TEXELS, add, 0)


def _shades(base: RGB, table: Field) -> list[RGB]:
    return [_shade(base, look_up("offsets", table, index)) for index in range(4)]


def _best_table(base: RGB, flip: Field, half: int) -> tuple[Field, Field]:
    def candidate(table: Field) -> tuple[Field, Field]:
        def add(count: Field, error: Field) -> Field:
            texel = select(flip == 1, count + 8 * half, down_columns(count + 8 * half))
            return error + _least_error(color(texel), _shades(base, table))

        return loop(TEXELS // 2, add, 0.0), table

    return best_of(len(_STEPS), candidate, 0)


def _base_code(mean: RGB, bits: int) -> RGB:
    """The nearest code, with hue counting for more than brightness."""
    top = (1 << bits) - 1

    def candidate(nudge: float) -> tuple[Field, RGB]:
        code = each(lambda value: clamp(rounded(value * (top / 255) + nudge), 0, top), mean)
        miss = each(lambda value: _decoded(value, bits), code) - mean
        return squared(miss) - _MADE_UP / 3 * (miss.r + miss.g + miss.b) ** 2, code

    return reduce(better, map(candidate, (0, -1 / 3, 1 / 3)))[1]


def _sub_blocks(whole: Moments, flip: Field) -> Candidate:
    """ETC1's modes: side by side, or one above the other if `flip` is 1."""
    in_first = select(flip == 1, _TOP_HALF, _LEFT_HALF)
    first_mean = moments(in_first).total * (2 / TEXELS)
    means = first_mean, whole.mean * 2 - first_mean
    fine, coarse = ([_base_code(mean, bits) for mean in means] for bits in (5, 4))
    # Close colours get 5 bits and a difference of 3. Others get 4 bits each.
    change = fine[1] - fine[0]
    is_close = reduce(Field.__and__, ((step >= -4) & (step <= 3) for step in change))
    codes, bits = select(is_close, tuple(fine), tuple(coarse)), select(is_close, 5, 4)
    bases = [each(lambda value: _decoded(value, bits), code) for code in codes]
    errors, tables = zip(*(_best_table(base, flip, half) for half, base in enumerate(bases)), strict=True)

    color_bytes = [
        select(is_close, to_int(a) << 3 | to_int(b - a) & 7, to_int(a * 16 + b))
        for a, b in zip(*codes, strict=True)
    ]
    high = _word(
        *zip(color_bytes, (24, 16, 8), strict=True), (tables[0], 5), (tables[1], 2), (is_close, 1), (flip, 0)
    )
    low = _indices(_shades(bases[0], tables[0]), _shades(bases[1], tables[1]), in_first)
    return errors[0] + errors[1], (high, low)


def _flat(whole: Moments) -> Candidate:
    """One offset in every texel, which reaches colours between those of 5 bits, and every grey."""

    def candidate(choice: Field) -> tuple[Field, tuple[Field, RGB]]:
        offset = look_up("offsets", choice >> 2, choice & 3)

        def nearest(value: Field) -> tuple[Field, Field]:
            below = clamp(floor((value - offset) * (31 / 255)), 0, 30)
            misses = [
                (clamp(_decoded(code, 5) + offset, 0, 255) - value, code) for code in (below, below + 1)
            ]
            return better(*((miss * miss, code) for miss, code in misses))

        errors, codes = zip(*map(nearest, whole.mean), strict=True)
        return sum(errors, to_float(0)), (choice, RGB(*codes))

    error, (choice, code) = best_of(_TABLES["offsets"].size, candidate, (0, RGB(0, 0, 0)))
    high = _word(*zip(code, (27, 19, 11), strict=True), (choice >> 2, 5), (choice >> 2, 2)) | _DIFFERENTIAL
    low = (choice >> 1 & 1) * 0xFFFF << 16 | (choice & 1) * 0xFFFF
    return error * TEXELS + whole.scatter, (high, low)


def _overflowing(high: Field, low: Field) -> Field:
    """Two values of 2 bits in a byte. Read as base and difference it overflows, which marks a mode."""
    high, low = to_int(high), to_int(low)
    return high << 3 | low | select(high + low < 4, 0b00000100, 0b11100000)


def _in_range(bits: Field) -> Field:
    """A byte that holds 7 bits, and does not overflow when read as base and difference."""
    return bits | (~bits >> 6 & 1) << 7


def _plane(whole: Moments) -> Candidate:
    """A least-squares gradient, stored as its colours at the origin and four texels right and down."""

    def add(texel: Field, slopes: tuple[RGB, RGB]) -> tuple[RGB, RGB]:
        x, y = (texel & 3) - 1.5, (texel >> 2) - 1.5
        return slopes[0] + color(texel) * (x / 20), slopes[1] + color(texel) * (y / 20)

    across, down = loop(TEXELS, add, (RGB(0, 0, 0), RGB(0, 0, 0)))
    corner, bits = whole.mean - (across + down) * 1.5, (6, 7, 6)
    codes = [RGB(*map(_coded, end, bits)) for end in (corner, corner + across * 4, corner + down * 4)]
    origin, right, bottom = (RGB(*map(_decoded, code, bits)) for code in codes)

    def add_error(texel: Field, error: Field) -> Field:
        exact = origin + 0.5 + (right - origin) * ((texel & 3) / 4) + (bottom - origin) * ((texel >> 2) / 4)
        return error + squared(each(lambda value: clamp(floor(value), 0, 255), exact) - color(texel))

    (red, green, blue), (right_red, *right_rest), bottom_codes = ([*map(to_int, code)] for code in codes)
    high = _word(
        (_in_range(red << 1 | green >> 6), 24),
        (_in_range((green & 63) << 1 | blue >> 5), 16),
        (_overflowing(blue >> 3 & 3, blue >> 1 & 3), 8),
        (blue & 1, 7),
        (right_red >> 1, 2),
        (right_red & 1, 0),
    )
    low = _word(*zip((*right_rest, *bottom_codes), (25, 19, 13, 6, 0), strict=True))
    return loop(TEXELS, add_error, 0.0), (high | _DIFFERENTIAL, low)


def _clusters(whole: Moments) -> tuple[RGB, RGB]:
    """The 4-bit codes of the mean colours on the two sides of the principal axis's middle."""
    axis = spread(whole, 2).axis

    def add(texel: Field, members: Field) -> Field:
        return members | to_int(dot(color(texel) - whole.mean, axis) > 0) << texel

    upper = moments(loop(TEXELS, add, 0))
    first, second = (
        each(lambda value: _coded(value, 4), sums.mean) for sums in (upper, whole.without(upper))
    )
    return first, second


def _two_colors(whole: Moments) -> Candidate:
    """The T mode: one cluster as a single colour, and the other as three shades."""
    clusters = _clusters(whole)

    def roles(choice: Field) -> tuple[RGB, RGB]:
        return select(choice < 8, clusters, (clusters[1], clusters[0]))

    def palette(choice: Field) -> list[RGB]:
        single, shaded = (code * 17 for code in roles(choice))
        distance = look_up("distances", 0, choice & 7)
        return [single, _shade(shaded, distance), shaded, _shade(shaded, -distance)]

    def candidate(choice: Field) -> tuple[Field, Field]:
        shades = palette(choice)
        return loop(TEXELS, lambda texel, error: error + _least_error(color(texel), shades), 0.0), choice

    error, choice = best_of(16, candidate, 0)
    single, shaded = roles(choice)
    high = _word(
        (_overflowing(to_int(single.r) >> 2, to_int(single.r) & 3), 24),
        *zip((single.g, single.b, *shaded), (20, 16, 12, 8, 4), strict=True),
        (choice >> 1 & 3, 2),
        (choice & 1, 0),
    )
    return error, (high | _DIFFERENTIAL, _indices(palette(choice), palette(choice), to_int(0)))


@cache
def _program() -> Program:
    whole = moments(to_int(ALL_TEXELS))
    best = better(best_of(2, lambda flip: _sub_blocks(whole, flip), (0, 0)), _plane(whole))
    best = when(whole.scatter < best[0], better(best, _flat(whole)), best)
    best = when(best[0] > _POOR_ERROR, better(best, _two_colors(whole)), best)
    return blocks.program_of(best[1])


def color_encoder() -> blocks.WordEncoder:
    return blocks.encoder(_program(), _TABLES)
