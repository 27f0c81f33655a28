"""`Field`, one value per texel, the primitive operations on it, and the powers that `**` needs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NoReturn, TypeAlias

import numpy as np

from texelier.errors import TexelierError
from texelier.field.node import STEADY, Kind, Node, make

SMALLEST_NORMAL = 2.0**-126


class FieldError(TexelierError, TypeError):
    """A field was used in a way that cannot be traced."""


class Field:
    """A float32, int32 or truth value at every texel. Operators record a graph and compute nothing.

    Ints wrap at 32 bits, and turn into floats beside a float. Truth values count as 0 and 1 in arithmetic,
    and combine with `&`, `|` and `~`. `>>` shifts in zeros.
    """

    __slots__ = ("node",)
    __array_ufunc__ = None

    def __init__(self, node: Node) -> None:
        self.node = node

    def __add__(self, other: Value) -> Field:
        return _operator("add", self, other)

    def __radd__(self, other: Value) -> Field:
        return _operator("add", other, self)

    def __sub__(self, other: Value) -> Field:
        return _operator("sub", self, other)

    def __rsub__(self, other: Value) -> Field:
        return _operator("sub", other, self)

    def __mul__(self, other: Value) -> Field:
        return _operator("mul", self, other)

    def __rmul__(self, other: Value) -> Field:
        return _operator("mul", other, self)

    def __truediv__(self, other: Value) -> Field:
        return _operator("div", to_float(self), other)

    def __rtruediv__(self, other: Value) -> Field:
        return _operator("div", other, to_float(self))

    def __floordiv__(self, other: Value) -> Field:
        return floor(_numeric("div", self, other))

    def __rfloordiv__(self, other: Value) -> Field:
        return as_field(other) // self

    def __mod__(self, other: Value) -> Field:
        return self - self // other * other

    def __rmod__(self, other: Value) -> Field:
        return as_field(other) % self

    def __pow__(self, exponent: Value) -> Field:
        if isinstance(exponent, int) and 1 <= exponent <= 16:
            if exponent == 1:
                return self
            half = self ** (exponent // 2)
            return half * half * self if exponent % 2 else half * half
        return power(self, exponent)

    def __rpow__(self, base: Value) -> Field:
        return as_field(base) ** self

    def __neg__(self) -> Field:
        return self * -1

    def __abs__(self) -> Field:
        return _apply("abs", "float", self) if self.node.kind == "float" else maximum(self, -self)

    def __lt__(self, other: Value) -> Field:
        return _numeric("lt", self, other, "bool")

    def __le__(self, other: Value) -> Field:
        return _numeric("le", self, other, "bool")

    def __gt__(self, other: Value) -> Field:
        return _numeric("lt", other, self, "bool")

    def __ge__(self, other: Value) -> Field:
        return _numeric("le", other, self, "bool")

    def __eq__(self, other: Value) -> Field:  # type: ignore[override]
        return _numeric("eq", self, other, "bool")

    def __ne__(self, other: Value) -> Field:  # type: ignore[override]
        return _numeric("ne", self, other, "bool")

    def __and__(self, other: Field | int) -> Field:
        return _bitwise("and", self, other)

    def __or__(self, other: Field | int) -> Field:
        return _bitwise("or", self, other)

    def __xor__(self, other: Field | int) -> Field:
        return _bitwise("xor", self, other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Field:
        return self ^ (True if self.node.kind == "bool" else -1)

    def __lshift__(self, count: Field | int) -> Field:
        return _bitwise("shl", self, count)

    def __rshift__(self, count: Field | int) -> Field:
        return _bitwise("shr", self, count)

    def __bool__(self) -> NoReturn:
        raise FieldError(
            "a field has no single truth value: write select(condition, a, b) for `if`, & | ~ for "
            "`and` `or` `not`, and minimum() or maximum() for min() and max()"
        )

    def __float__(self) -> NoReturn:
        raise FieldError(
            "a field is not one number: write to_float(x) for float(x), and take sin, sqrt and the like "
            "from texelier.field, not from math"
        )

    def __index__(self) -> NoReturn:
        raise FieldError(
            "a field is not one whole number: write loop(count, body, start) for range(count), "
            "and to_int(x) for int(x)"
        )

    def __round__(self) -> NoReturn:
        raise FieldError("a field is not one number: write rounded(x) for round(x)")

    def __repr__(self) -> str:
        return f"<{self.node.kind} field: {self.node.op}>"


Value: TypeAlias = Field | float
"""A field, or a plain number that is the same everywhere."""

_PLAIN = (int, float, np.integer, np.floating, np.bool_)
_OPERANDS = (Field, *_PLAIN)


def _constant(value: float) -> Node:
    if isinstance(value, bool | np.bool_):
        return make("const", "bool", detail=int(value))
    if isinstance(value, int | np.integer):
        return make("const", "int", detail=(int(value) + 2**31) % 2**32 - 2**31)
    # Constants are kept as bits, so that 0.0 and -0.0 stay apart.
    return make("const", "float", detail=int(np.float32(value).view(np.int32)))


_cached_constant = lru_cache(maxsize=1024, typed=True)(_constant)


def as_field(value: Value) -> Field:
    if isinstance(value, Field):
        return value
    if not isinstance(value, _PLAIN):
        raise FieldError(f"expected a field or a number, not {type(value).__name__}")
    # As keys of a cache, 0.0 and -0.0 would be one.
    return Field(_cached_constant(value) if value else _constant(value))


def variable(name: str, kind: Kind = "float") -> Field:
    """A number that is given each time the program runs."""
    return Field(make("input", kind, detail=name))


def late_constant(value: float) -> Field:
    """A number that a pass is given when it runs, so that passes that differ only in it share their code."""
    return Field(make("input", as_field(value).node.kind, detail=value))


def _apply(op: str, kind: Kind, *args: Field) -> Field:
    return Field(make(op, kind, tuple([arg.node for arg in args])))


def to_float(value: Value) -> Field:
    if isinstance(value, _PLAIN):
        return as_field(float(value))
    field = as_field(value)
    if field.node.kind == "bool":
        return choose(field, 1.0, 0.0)
    return field if field.node.kind == "float" else _apply("to_float", "float", field)


def to_int(value: Value) -> Field:
    """Cut toward zero. Values beyond int32 saturate, and NaN gives the lowest."""
    field = as_field(value)
    if field.node.kind == "bool":
        return choose(field, 1, 0)
    return field if field.node.kind == "int" else _apply("to_int", "int", field)


def promote(a: Value, b: Value) -> tuple[Field, Field]:
    """Both as floats if either is one, else both as ints."""
    first, second = as_field(a), as_field(b)
    kinds = first.node.kind, second.node.kind
    if kinds[0] == kinds[1] != "bool":
        return first, second
    convert = to_float if "float" in kinds else to_int
    return convert(a), convert(b)


def _numeric(op: str, a: Value, b: Value, kind: Kind | None = None) -> Field:
    a, b = promote(a, b)
    return Field(make(op, kind or a.node.kind, (a.node, b.node)))


def _operator(op: str, a: Value, b: Value) -> Field:
    if not (isinstance(a, _OPERANDS) and isinstance(b, _OPERANDS)):
        return NotImplemented
    return _numeric(op, a, b)


def _bitwise(op: str, a: Field, b: Value) -> Field:
    b = as_field(b)
    if "float" in (a.node.kind, b.node.kind):
        raise FieldError("& | ^ ~ << >> need ints or truth values: put each comparison in brackets")
    if a.node.kind == b.node.kind == "bool" and op not in ("shl", "shr"):
        return _apply(op, "bool", a, b)
    return _apply(op, "int", to_int(a), to_int(b))


def as_condition(value: Value) -> Field:
    field = as_field(value)
    if field.node.kind != "bool":
        raise FieldError(f"a condition must be a comparison such as x > 0, not a {field.node.kind} field")
    return field


def same_kind(a: Value, b: Value) -> tuple[Field, Field]:
    first, second = as_field(a), as_field(b)
    return (first, second) if first.node.kind == second.node.kind else promote(a, b)


def choose(condition: Value, a: Value, b: Value) -> Field:
    a, b = same_kind(a, b)
    return a if a.node is b.node else _apply("select", a.node.kind, as_condition(condition), a, b)


def minimum(first: Value, second: Value, *more: Value) -> Field:
    """The smallest. Where a pair holds a NaN, the second of the pair is taken."""
    smaller = _numeric("min", first, second)
    return minimum(smaller, *more) if more else smaller


def maximum(first: Value, second: Value, *more: Value) -> Field:
    """The largest. Where a pair holds a NaN, the second of the pair is taken."""
    larger = _numeric("max", first, second)
    return maximum(larger, *more) if more else larger


def floor(value: Value) -> Field:
    field = as_field(value)
    return _apply("floor", "float", field) if field.node.kind == "float" else to_int(field)


def steady_floor(value: Field) -> Field:
    """`floor`, for a value such as an atlas's column that keeps it over long stretches of a row."""
    return Field(make("floor", "float", (to_float(value).node,), STEADY))


def sqrt(value: Value) -> Field:
    return _apply("sqrt", "float", to_float(value))


def to_bits(value: Value) -> Field:
    """The bits of a float, as an int."""
    return _apply("to_bits", "int", to_float(value))


def from_bits(bits: Value) -> Field:
    return _apply("from_bits", "float", to_int(bits))


def polynomial(value: Field, coefficients: Sequence[float]) -> Field:
    """Coefficients run from the constant term up."""
    total = as_field(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total = total * value + coefficient
    return total


def scaled_power_of_two(whole: Field, rest: Field) -> Field:
    curve = polynomial(rest, (1.0, 0.693146978, 0.240222419, 0.0555073283, 0.00967152607, 0.00132651679))
    return curve * from_bits((to_int(whole) + 127) << 23)


def exp2(value: Value) -> Field:
    """Within a relative 3e-7. Arguments are held to ±100, which keeps results out of slow subnormals."""
    value = minimum(maximum(to_float(value), -100.0), 100.0)
    whole = floor(value + 0.5)
    return scaled_power_of_two(whole, value - whole)


def log2(value: Value) -> Field:
    """Within 3e-7, relative where the result is beyond ±1. Zero and below give −126."""
    # Split into a power of two and a mantissa from √½ to √2.
    bits = to_bits(maximum(value, SMALLEST_NORMAL)) + (0x3F800000 - 0x3F3504F3)
    mantissa = from_bits((bits & 0x7FFFFF) + 0x3F3504F3)
    ratio = (mantissa - 1) / (mantissa + 1)
    return (
        (bits >> 23)
        - 127
        + ratio * polynomial(ratio * ratio, (2.88539008, 0.961798856, 0.576713597, 0.431754735))
    )


def power(base: Value, exponent: Value) -> Field:
    """Also written `base ** exponent`. Within a relative 3e-6 for results from 1e-6 to 1e6.

    A base of zero or less gives 0, or 1 if the exponent is 0.
    """
    return choose(as_field(base) > 0, exp2(log2(base) * exponent), to_float(as_field(exponent) == 0))
