"""Everyday functions, written on the primitives so that every back end gives the same bits.

The polynomials are minimax fits. Each docstring states the error bound that the tests hold it to.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeVar, overload

from texelier.field.bundles import map_bundles
from texelier.field.expression import (
    Field,
    Value,
    as_field,
    choose,
    floor,
    from_bits,
    maximum,
    minimum,
    sqrt,
    to_bits,
    to_float,
    to_int,
)

B = TypeVar("B")

PI, TAU = math.pi, math.tau
_BELOW_ONE = 1 - 2.0**-24
_SMALLEST_NORMAL = 2.0**-126


def clamp(value: Value, low: Value = 0.0, high: Value = 1.0) -> Field:
    """`value` held between `low` and `high`. NaN gives `low`."""
    return minimum(maximum(value, low), high)


def fract(value: Value) -> Field:
    """The part above the whole number below, always under 1."""
    return minimum(to_float(value) - floor(value), _BELOW_ONE)


def rounded(value: Value) -> Field:
    """The nearest whole number, halves going up."""
    field = as_field(value)
    return floor(field + 0.5) if field.node.kind == "float" else field


def sign(value: Value) -> Field:
    """−1 below zero, else 1."""
    return choose(as_field(value) < 0, -1.0, 1.0)


def hypot(a: Value, b: Value) -> Field:
    return sqrt(a * a + b * b)


@overload
def mix(start: Value, end: Value, amount: Value) -> Field: ...
@overload
def mix(start: B, end: B, amount: Value) -> B: ...
def mix(start: Any, end: Any, amount: Value) -> Any:
    """From `start` at 0 to `end` at 1, for numbers, colours or any bundle."""

    def blend(a: Value, b: Value) -> Field:
        # What both ends share, such as two surfaces' height scale, must not come to vary with `amount`.
        return to_float(a) if to_float(a).node is to_float(b).node else to_float(amount) * (b - a) + a

    return map_bundles(blend, start, end, discrete=lambda a, b: choose(as_field(amount) < 0.5, a, b))


def linearstep(start: Value, end: Value, value: Value) -> Field:
    """0 at `start` and 1 at `end`, in either order, and level beyond them."""
    return clamp((to_float(value) - start) * (1 / (to_float(end) - start)))


def smoothstep(start: Value, end: Value, value: Value) -> Field:
    """As `linearstep`, eased at both ends."""
    t = linearstep(start, end, value)
    return t * t * (3 - 2 * t)


def polynomial(value: Field, coefficients: Sequence[float]) -> Field:
    """Coefficients run from the constant term up."""
    total = as_field(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total = total * value + coefficient
    return total


def _sine(angle: Field, half_turns: Field, odd: Field) -> Field:
    # π in three parts, the first two short enough to multiply exactly.
    rest = (
        angle - half_turns * 3.140625 - half_turns * 9.67502593994140625e-4 - half_turns * 1.509957990978e-7
    )
    rest = clamp(rest, -1.58, 1.58)
    square = rest * rest
    curve = rest + rest * square * polynomial(
        square, (-0.166666566, 8.3330052e-3, -1.98057406e-4, 2.59812041e-6)
    )
    return choose(odd * 0.5 == floor(odd * 0.5), curve, -curve)


def sin(angle: Value) -> Field:
    """Within 3e-7 for angles up to ±10,000 radians."""
    nearest = rounded(to_float(angle) * (1 / PI))
    return _sine(to_float(angle), nearest, nearest)


def cos(angle: Value) -> Field:
    """Within 3e-7 for angles up to ±10,000 radians."""
    nearest = floor(to_float(angle) * (1 / PI)) + 1
    return _sine(to_float(angle), nearest - 0.5, nearest)


def _scaled_power_of_two(whole: Field, rest: Field) -> Field:
    curve = polynomial(rest, (1.0, 0.693146978, 0.240222419, 0.0555073283, 0.00967152607, 0.00132651679))
    return curve * from_bits((to_int(whole) + 127) << 23)


def exp2(value: Value) -> Field:
    """Within a relative 3e-7. Arguments are held to ±100, which keeps results out of slow subnormals."""
    value = clamp(to_float(value), -100.0, 100.0)
    return _scaled_power_of_two(rounded(value), value - rounded(value))


def exp(value: Value) -> Field:
    """Within a relative 4e-7. Arguments are held to ±69."""
    value = clamp(to_float(value), -69.0, 69.0)
    whole = rounded(value * (1 / math.log(2)))
    rest = value - whole * 0.693359375 - whole * (math.log(2) - 0.693359375)
    return _scaled_power_of_two(whole, rest * (1 / math.log(2)))


def log2(value: Value) -> Field:
    """Within 3e-7, relative where the result is beyond ±1. Zero and below give −126."""
    # Split into a power of two and a mantissa from √½ to √2.
    bits = to_bits(maximum(value, _SMALLEST_NORMAL)) + (0x3F800000 - 0x3F3504F3)
    mantissa = from_bits((bits & 0x7FFFFF) + 0x3F3504F3)
    ratio = (mantissa - 1) / (mantissa + 1)
    return (
        (bits >> 23)
        - 127
        + ratio * polynomial(ratio * ratio, (2.88539008, 0.961798856, 0.576713597, 0.431754735))
    )


def log(value: Value) -> Field:
    """The natural logarithm, with the bound of `log2`."""
    return log2(value) * math.log(2)


def power(base: Value, exponent: Value) -> Field:
    """Also written `base ** exponent`. Within a relative 3e-6 for results from 1e-6 to 1e6.

    A base of zero or less gives 0, or 1 if the exponent is 0.
    """
    return choose(as_field(base) > 0, exp2(log2(base) * exponent), to_float(as_field(exponent) == 0))


_ARCTANGENT = (
    *(0.999999336, -0.333298606, 0.199465641, -0.139086222),
    *(0.0964217934, -0.0559120921, 0.0218628023, -0.00405452607),
)


def atan2(y: Value, x: Value) -> Field:
    """The angle of (x, y) from −π to π, within 6e-7. It is 0 at the origin."""
    y, x = to_float(y), to_float(x)
    slope = minimum(abs(x), abs(y)) / maximum(abs(x), abs(y), _SMALLEST_NORMAL)
    angle = slope * polynomial(slope * slope, _ARCTANGENT)
    angle = choose(abs(y) > abs(x), PI / 2 - angle, angle)
    angle = choose(x < 0, PI - angle, angle)
    return choose(y < 0, -angle, angle)
