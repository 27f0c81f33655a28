"""Everyday functions, written on the primitives so that every back end gives the same bits.

The polynomials are minimax fits. Each docstring states the error bound that the tests hold it to.
"""

import math
from typing import Any, TypeVar, overload

from texelier.field.bundles import map_bundles
from texelier.field.expression import (
    SMALLEST_NORMAL,
    Field,
    Value,
    as_field,
    choose,
    floor,
    log2,
    maximum,
    minimum,
    polynomial,
    scaled_power_of_two,
    sqrt,
    to_float,
)

B = TypeVar("B")

PI, TAU = math.pi, math.tau
_BELOW_ONE = 1 - 2.0**-24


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


def exp(value: Value) -> Field:
    """Within a relative 4e-7. Arguments are held to ±69."""
    value = clamp(to_float(value), -69.0, 69.0)
    whole = rounded(value * (1 / math.log(2)))
    rest = value - whole * 0.693359375 - whole * (math.log(2) - 0.693359375)
    return scaled_power_of_two(whole, rest * (1 / math.log(2)))


def log(value: Value) -> Field:
    """The natural logarithm, with the bound of `log2`."""
    return log2(value) * math.log(2)


_ARCTANGENT = (
    *(0.999999336, -0.333298606, 0.199465641, -0.139086222),
    *(0.0964217934, -0.0559120921, 0.0218628023, -0.00405452607),
)


def atan2(y: Value, x: Value) -> Field:
    """The angle of (x, y) from −π to π, within 6e-7. It is 0 at the origin."""
    y, x = to_float(y), to_float(x)
    slope = minimum(abs(x), abs(y)) / maximum(abs(x), abs(y), SMALLEST_NORMAL)
    angle = slope * polynomial(slope * slope, _ARCTANGENT)
    angle = choose(abs(y) > abs(x), PI / 2 - angle, angle)
    angle = choose(x < 0, PI - angle, angle)
    return choose(y < 0, -angle, angle)
