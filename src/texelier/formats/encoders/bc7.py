"""BC7 for opaque images: the best of a flat colour, mode 6, and modes 1 and 3 on the likeliest partition.

A block holds one or two lines through colour space, and for each texel an index of a point on its line.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.field import (
    RGB,
    Field,
    Value,
    clamp,
    floor,
    loop,
    maximum,
    minimum,
    rounded,
    select,
    to_float,
    to_int,
    variable,
    when,
)
from texelier.field.program import Program
from texelier.formats.encoders import blocks
from texelier.formats.encoders.blocks import (
    ALL_TEXELS,
    TEXELS,
    WORST,
    best_of,
    better,
    color,
    dot,
    each,
    look_up,
    squared,
)
from texelier.formats.encoders.lines import Moments, endpoints, is_member, moments, spread

Line = tuple[RGB, RGB]
Words = tuple[Field, ...]
Fits = tuple[tuple[Field, Line], ...]
"""The error and the line in each of several modes."""


class Mode(NamedTuple):
    number: int
    color_bits: int
    """Of an endpoint's channel. Below them comes a P-bit, which its channels share."""
    index_bits: int
    shares_p_bit: bool = False
    """Whether both ends of a line have one."""

    @property
    def last_index(self) -> int:
        return (1 << self.index_bits) - 1


_ONE_LINE, _TWO_LINES = Mode(6, 7, 4), (Mode(1, 6, 3, shares_p_bit=True), Mode(3, 7, 2))

# The format's two-subset partitions: a bit for each texel of the second subset, and that subset's anchor.
PARTITIONS = np.array(
    [
        [
            0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
            0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
            0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
            0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
            0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
            0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22,
        ],
        [int(anchor, 16) for anchor in "FFFFFFFFFFFFFFFFF282288F28228822FF6828FF28222FF66268FF22FFFFF22F"],
    ],
    np.int32,
)  # fmt: skip
_REFINEMENTS = 2
# About this share of the variance along a line remains as index quantisation error.
_INDEX_LOSS = 0.008


def _quantized_endpoint(end: RGB, p_bit: int, mode: Mode) -> RGB:
    """The nearest endpoint with this P-bit, as it decodes."""
    top = (2 << mode.color_bits) - 1

    def nearest(value: Field) -> Field:
        code = 2 * clamp(rounded(value * (top / 510) - p_bit / 2), 0, top // 2) + p_bit
        return code if top == 255 else 2 * code + (code > top // 2)

    return each(nearest, end)


def _quantized_line(line: Line, mode: Mode) -> Line:
    def candidate(end: RGB, p_bit: int) -> tuple[Field, RGB]:
        stored = _quantized_endpoint(end, p_bit, mode)
        # In mode 6 alpha shares the P-bit, and is 254 if that is 0.
        penalty = variable("alpha_penalty") if mode is _ONE_LINE and p_bit == 0 else 0
        return squared(stored - end) + penalty, stored

    low, high = ([candidate(end, p_bit) for p_bit in (0, 1)] for end in line)
    if mode.shares_p_bit:
        return better(*((a[0] + b[0], (a[1], b[1])) for a, b in zip(low, high, strict=True)))[1]
    return better(*low)[1], better(*high)[1]


def _weight(index: Field, mode: Mode) -> Field:
    return rounded(index * (64 / mode.last_index)) * (1 / 64)


def _nearest_index(texel: RGB, line: Line, mode: Mode) -> tuple[Field, Field]:
    """The error and the index. Decoding rounds each channel, so both neighbours are tried."""
    start, step = line[0], line[1] - line[0]
    along = dot(texel - start, step) * (mode.last_index / maximum(squared(step), 1))
    below = clamp(floor(along), 0, mode.last_index - 1)

    def candidate(index: Field) -> tuple[Field, Field]:
        return squared(each(floor, start + 0.5 + step * _weight(index, mode)) - texel), index

    return better(candidate(below), candidate(below + 1))


def _fitted(members: Field, sums: Moments, guess: Line, mode: Mode) -> tuple[Field, Line]:
    """The error and the stored line. Each round picks indices, then the least-squares line for them."""

    def refine(_: Field, state: tuple[Line, tuple[Field, Line]]) -> tuple[Line, tuple[Field, Line]]:
        line = _quantized_line(state[0], mode)

        def add(texel: Field, totals: tuple[Field, Field, Field, RGB]) -> tuple[Field, Field, Field, RGB]:
            miss, index = _nearest_index(color(texel), line, mode)
            miss, weight = (
                select(is_member(members, texel), value, 0.0) for value in (miss, _weight(index, mode))
            )
            error, weights, squares, products = totals
            return error + miss, weights + weight, squares + weight * weight, products + color(texel) * weight

        zero = to_float(0)
        error, weights, squares, products = loop(TEXELS, add, (zero, zero, zero, RGB(0, 0, 0)))
        mean_weight = weights / sums.size
        variance = squares - weights * mean_weight
        step = (products - sums.total * mean_weight) * select(variance > 1e-3, 1 / variance, 0)
        start = sums.mean - step * mean_weight
        return (start, start + step), better(state[1], (error, line))

    return loop(_REFINEMENTS, refine, (guess, (to_float(WORST), guess)))[1]


def _likeliest_partition(whole: Moments) -> Field:
    def estimate(partition: Field) -> tuple[Field, Field]:
        second = moments(look_up("partitions", 0, partition))
        spreads = [spread(sums, 1) for sums in (whole.without(second), second)]
        errors = [part.overall - part.along_axis * (1 - _INDEX_LOSS) for part in spreads]
        return errors[0] + errors[1], partition

    return best_of(PARTITIONS.shape[1], estimate, 0)[1]


def _anchored(line: Line, anchor: Field, mode: Mode) -> Line:
    """An anchor's index is stored without its top bit, so the endpoints are swapped to make that 0."""
    index = _nearest_index(color(anchor), line, mode)[1]
    return select(index > mode.last_index / 2, (line[1], line[0]), line)


def _indices(lines: list[Line], partition: Field | None, mode: Mode) -> tuple[Field, Field]:
    """All 16 as the low and high words of one number."""

    def prepend(count: Field, words: tuple[Field, Field]) -> tuple[Field, Field]:
        texel = TEXELS - 1 - count
        line, is_anchor = lines[0], texel == 0
        if partition is not None:
            line = select(is_member(look_up("partitions", 0, partition), texel), lines[1], line)
            is_anchor |= texel == look_up("partitions", 1, partition)
        bits = mode.index_bits - is_anchor
        index = minimum(to_int(_nearest_index(color(texel), line, mode)[1]), (to_int(1) << bits) - 1)
        return words[0] << bits | index, words[1] << bits | words[0] >> 32 - bits

    return loop(TEXELS, prepend, (to_int(0), to_int(0)))


def _packed(fields: list[tuple[Value, int]]) -> Words:
    """Four words from values and their widths, lowest first."""
    words, position = [to_int(0)] * 4, 0
    for value, width in fields:
        word, shift = divmod(position, 32)
        words[word] |= to_int(value) << shift
        if shift + width > 32:
            words[word + 1] |= to_int(value) >> 32 - shift
        position += width
    return tuple(words)


def _block(lines: list[Line], partition: Field | None, mode: Mode) -> Words:
    anchors = [to_int(0)] if partition is None else [to_int(0), look_up("partitions", 1, partition)]
    lines = [_anchored(line, anchor, mode) for line, anchor in zip(lines, anchors, strict=True)]
    ends = [[to_int(channel) for channel in end] for line in lines for end in line]
    dropped = 8 - mode.color_bits

    fields: list[tuple[Value, int]] = [(1 << mode.number, mode.number + 1)]
    fields += [] if partition is None else [(partition, 6)]
    fields += [(end[channel] >> dropped, mode.color_bits) for channel in range(3) for end in ends]
    fields += [(127, 7), (127, 7)] if mode is _ONE_LINE else []
    fields += [(end[0] >> dropped - 1 & 1, 1) for end in ends[:: 2 if mode.shares_p_bit else 1]]
    low, high = _indices(lines, partition, mode)
    bits = TEXELS * mode.index_bits - len(lines)
    return _packed([*fields, (low, 32), (high, bits - 32)] if bits > 32 else [*fields, (low, bits)])


def _two_line_fits(whole: Moments, partition: Field) -> list[tuple[Field, list[Line]]]:
    """The error and the lines in each of `_TWO_LINES`."""

    def fit_subset(subset: Field, found: tuple[Fits, Fits]) -> tuple[Fits, Fits]:
        members = look_up("partitions", 0, partition) ^ select(subset == 0, ALL_TEXELS, 0)
        sums = moments(members)
        guess = endpoints(members, sums)
        return found[1], tuple(_fitted(members, sums, guess, mode) for mode in _TWO_LINES)

    nothing = ((to_float(0), (RGB(0, 0, 0), RGB(0, 0, 0))),) * len(_TWO_LINES)
    subsets = loop(2, fit_subset, (nothing, nothing))
    return [(first[0] + second[0], [first[1], second[1]]) for first, second in zip(*subsets, strict=True)]


def _flat(whole: Moments) -> tuple[Field, Words]:
    """One colour, which mode 5 can hold exactly: index 1 lies a third of the way between two 7-bit codes."""
    mean = each(rounded, whole.mean)
    fields: list[tuple[Value, int]] = [(1 << 5, 8)]
    for value in map(to_int, mean):
        # A code decodes to an even byte below 128, and to an odd one from there up.
        fields += [(value >> 1, 7), ((value >> 1) + (value & 1) - (value >> 7), 7)]
    fields += [(0xFFFF, 16), (0x2AAAAAAB, 31)]  # Full alpha, and index 1 in every texel.
    return whole.scatter + TEXELS * squared(mean - whole.mean), _packed(fields)


@cache
def _program() -> Program:
    everything = to_int(ALL_TEXELS)
    whole = moments(everything)
    error, line = _fitted(everything, whole, endpoints(everything, whole), _ONE_LINE)
    error, words = better(_flat(whole), (error, _block([line], None, _ONE_LINE)))
    partition = _likeliest_partition(whole)
    for mode, (rival, lines) in zip(_TWO_LINES, _two_line_fits(whole, partition), strict=True):
        words, error = when(rival < error, _block(lines, partition, mode), words), minimum(rival, error)
    return blocks.program_of(words)


def bc7_encoder(exact_alpha: bool) -> Callable[[NDArray[np.uint8]], bytes]:
    """Alpha is not read. It decodes as 255, or in some blocks as 254 unless `exact_alpha`."""
    penalty = {"alpha_penalty": WORST if exact_alpha else 0}
    words = blocks.encoder(_program(), {"partitions": PARTITIONS}, penalty)
    return lambda rgba: words(rgba).astype("<i4", copy=False).tobytes()
