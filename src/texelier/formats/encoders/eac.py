"""EAC: one channel as a base, plus for each texel one of a table's eight offsets times a multiplier.

It is all of R11 and RG11, and the alpha of ETC2.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from texelier.field import (
    Field,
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
from texelier.formats.encoders.blocks import TEXELS, best_of, better, byte, down_columns, look_up

# The format's tables. Indices 0 to 3 subtract an entry, and 4 to 7 add one less than it.
_TABLES = np.array(
    [
        (3, 6, 9, 15), (3, 7, 10, 13), (2, 5, 8, 13), (2, 4, 6, 13), (3, 6, 8, 12), (3, 7, 9, 11),
        (4, 7, 8, 11), (3, 5, 8, 11), (2, 6, 8, 10), (2, 5, 8, 10), (2, 4, 8, 10), (2, 5, 7, 10),
        (3, 4, 7, 10), (1, 2, 3, 10), (4, 6, 8, 9), (3, 5, 7, 9),
    ],
    np.int32,
)  # fmt: skip
_TABLE_WITH_ZERO = 13
_MULTIPLIERS_TRIED = 2


class Scale(NamedTuple):
    base: Field
    multiplier: Field
    table: Field


def _value(texel: Field) -> Field:
    return to_float(byte(texel, variable("channel", "int")))


def _nearest(value: Field, scale: Scale) -> tuple[Field, tuple[Field, Field]]:
    """The squared error, then the index and the signed error."""
    is_above = value > scale.base - scale.multiplier / 2

    def candidate(column: int) -> tuple[Field, tuple[Field, Field]]:
        entry = to_float(look_up("tables", scale.table, column))
        above, below = (clamp(scale.base + step * scale.multiplier, 0, 255) for step in (entry - 1, -entry))
        miss = value - select(is_above, above, below)
        return miss * miss, (select(is_above, column + 4, column), miss)

    return better(better(candidate(0), candidate(1)), better(candidate(2), candidate(3)))


def _error_and_bias(scale: Scale) -> tuple[Field, Field]:
    def add(texel: Field, totals: tuple[Field, Field]) -> tuple[Field, Field]:
        error, (_, miss) = _nearest(_value(texel), scale)
        return totals[0] + error, totals[1] + miss * (1 / TEXELS)

    return loop(TEXELS, add, (to_float(0), to_float(0)))


def _best_scale() -> Scale:
    def widen(texel: Field, span: tuple[Field, Field]) -> tuple[Field, Field]:
        return minimum(span[0], _value(texel)), maximum(span[1], _value(texel))

    low, high = loop(TEXELS, widen, (to_float(255), to_float(0)))

    def candidate(index: Field) -> tuple[Field, Scale]:
        table, larger = index & 15, index >> 4
        reach = 2 * look_up("tables", table, 3) - 1
        multiplier = clamp(floor((high - low) / reach) + larger, 1, 15)
        centred = Scale(clamp(rounded((low + high + multiplier) / 2 - 0.25), 0, 255), multiplier, table)
        error, bias = _error_and_bias(centred)
        shifted = centred._replace(base=clamp(centred.base + rounded(bias), 0, 255))
        return better((error, centred), (_error_and_bias(shifted)[0], shifted))

    # Most blocks of alpha are flat, and need no search.
    flat = Scale(low, to_float(1), to_int(_TABLE_WITH_ZERO))
    return when(high > low, best_of(len(_TABLES) * _MULTIPLIERS_TRIED, candidate, flat)[1], flat)


@cache
def _program() -> Program:
    scale = _best_scale()

    def append(count: Field, words: tuple[Field, Field]) -> tuple[Field, Field]:
        index = _nearest(_value(down_columns(count)), scale)[1][0]
        return words[0] << 3 | words[1] >> 29, words[1] << 3 | index

    header = to_int(scale.base) << 8 | to_int(scale.multiplier) << 4 | scale.table
    return blocks.program_of(loop(TEXELS, append, (to_int(0), header)))


def eac_encoder(channel: int) -> blocks.WordEncoder:
    return blocks.encoder(_program(), {"tables": _TABLES}, {"channel": channel})
