"""Repeatable randomness from whole numbers."""

from texelier.field.expression import Field, Value, floor, to_float, to_int
from texelier.field.maths import mix
from texelier.field.node import VOLATILE, make

# Odd multipliers: the leading bits of the golden ratio, √2, √3 and √5.
GOLDEN, ROOT_2, ROOT_3, ROOT_5 = 0x9E3779B1, 0xB504F335, 0xDDB3D743, 0x8F1BBCDD


def volatile_floor(value: Field) -> Field:
    """`floor`, for a lattice whose corners cost less to hash again than to look up."""
    return Field(make("floor", "float", (to_float(value).node,), VOLATILE))


def scramble(first: Value, *more: Value) -> Field:
    """An int that looks unrelated to its keys. Use it to derive seeds and ids. Floats are rounded down."""
    state = to_int(floor(first))
    for key in more:
        state = state * GOLDEN
        state = (state ^ (state >> 15)) + to_int(floor(key))
    state = (state + ROOT_5) * ROOT_2
    state = (state ^ (state >> 15)) * ROOT_3
    return state ^ (state >> 16)


def random(seed: Value, stream: Value = 0, low: Value = 0.0, high: Value = 1.0) -> Field:
    """A number from `low` up to `high`. Each `stream` of a seed or id is independent of the others."""
    unit = to_float(scramble(seed, stream) >> 8) * 2.0**-24
    is_unit = not isinstance(low, Field) and not isinstance(high, Field) and (low, high) == (0, 1)
    return unit if is_unit else mix(low, high, unit)
