"""Cheap random numbers for loops, where a hash for each would cost more than the drawing."""

from texelier.field import Field, to_float


def dice(key: Field) -> list[Field]:
    """Four independent numbers from 0 to 1, in 256 steps: the bytes of an id that is already scrambled."""
    return [to_float(key >> shift & 255) * (1 / 255) for shift in (24, 16, 8, 0)]
