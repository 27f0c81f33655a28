"""Checks for the fields of values that users build: materials, cameras and lights."""

import math
from types import UnionType

from texelier.errors import InputError


def coerce_numbers(
    value: object, name: str, count: int, low: float = -math.inf, high: float = math.inf
) -> None:
    """Check that a field holds `count` finite numbers in a range, and store them as plain floats."""
    given = getattr(value, name)
    try:
        numbers = tuple(map(float, [given] if count == 1 else given))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) != count or not all(math.isfinite(x) and low <= x <= high for x in numbers):
        amount = "a finite number" if count == 1 else f"{count} finite numbers"
        span = f" from {low} to {high}" if high < math.inf else f" of at least {low}" * (low > -math.inf)
        raise InputError(f"{name} must be {amount}{span}, not {given!r}")
    object.__setattr__(value, name, numbers[0] if count == 1 else numbers)


def check_type(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {type(value).__name__}")
