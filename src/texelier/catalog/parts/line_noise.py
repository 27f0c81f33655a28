"""Noise of one number, for rings, ripples and stripes. It costs far less than noise of a position."""

from texelier.field import Field, Value, floor, mix, scramble, smoothstep, to_float, to_int
from texelier.field.hashing import GOLDEN, ROOT_2


def wander(position: Field, seed: Value) -> Field:
    """Smooth noise along a line, from −1 to 1, with a new value at each whole number. It does not tile."""
    step = floor(position)
    key = scramble(seed) + to_int(step) * GOLDEN

    def value(bits: Field) -> Field:
        return to_float((bits ^ bits >> 15) * ROOT_2) * 2.0**-31

    return mix(value(key), value(key + GOLDEN), smoothstep(0, 1, position - step))
