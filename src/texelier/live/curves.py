"""Curves: functions from a time in seconds to a number or a colour, clamped outside their duration."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from texelier.baking.cache.stores import check_count
from texelier.baking.maps import check_recipe
from texelier.errors import InputError, check_choice
from texelier.recipes import Recipe
from texelier.recipes.param import parse_color

Value = float | str | Sequence[float]
"""A number, or a colour as `#rrggbb` or linear RGB. Colours blend in linear light."""
Curve = Callable[[float], Any]


def _end(value: Value) -> Any:
    try:
        end = np.array(parse_color(value) if isinstance(value, str) or np.ndim(value) else value, float)
    except (TypeError, ValueError):
        end = np.array(math.nan)
    if not np.isfinite(end).all():
        raise InputError(f"a curve's ends must be finite numbers or colours, not {value!r:.60}")
    return end


def _curve(start: Value, end: Value, duration: float, shape: Callable[[float], float]) -> Curve:
    first, last = _end(start), _end(end)
    if first.shape != last.shape:
        raise InputError(f"a curve cannot go from {start!r} to {end!r}: give two numbers or two colours")
    if not 0 < duration < math.inf:
        raise InputError(f"a curve's duration must be above 0 seconds, not {duration}")

    def at(time: float) -> Any:
        share = shape(min(max(time / duration, 0.0), 1.0))
        # Clipped, as rounding could step past an end that is also the parameter's limit.
        value = np.clip(first * (1 - share) + last * share, np.minimum(first, last), np.maximum(first, last))
        return tuple(value.tolist()) if value.ndim else float(value)

    return at


def linear(start: Value, end: Value, duration: float = 1.0) -> Curve:
    """At an even pace."""
    return _curve(start, end, duration, lambda x: x)


def ease_in(start: Value, end: Value, duration: float = 1.0) -> Curve:
    """A slow start: x²."""
    return _curve(start, end, duration, lambda x: x * x)


def ease_out(start: Value, end: Value, duration: float = 1.0) -> Curve:
    """A slow end: 1 − (1 − x)²."""
    return _curve(start, end, duration, lambda x: x * (2 - x))


def ease_in_out(start: Value, end: Value, duration: float = 1.0) -> Curve:
    """Slowly at both ends: 3x² − 2x³."""
    return _curve(start, end, duration, lambda x: x * x * (3 - 2 * x))


def stepped(start: Value, end: Value, duration: float = 1.0, steps: int = 4) -> Curve:
    """`steps` evenly spaced values, `start` and `end` among them, each held for an equal time."""
    jumps = check_count("steps", steps, 2) - 1
    return _curve(start, end, duration, lambda x: min(math.floor(x * steps), jumps) / jumps)


def animate(recipe: Recipe | str, /, **curves: Curve) -> Callable[[float], Recipe]:
    """The function from time to `recipe` with each named parameter on its curve, or on any function of time.

    Whole-number parameters are rounded. Name a nested one as `**{"weathering.streaks.amount": curve}`.
    """
    base = check_recipe(recipe)
    kinds = {path: parameter.kind for path, parameter, _ in base.flat()}
    for path, curve in curves.items():
        check_choice("parameter", path, kinds)
        if not callable(curve):
            raise InputError(f"{path} needs a function of time, such as linear(0, 1), not {curve!r:.60}")

    def value_at(path: str, time: float) -> Any:
        value = curves[path](time)
        is_whole = kinds[path] in ("integer", "seed")
        return round(value) if is_whole and isinstance(value, float) and math.isfinite(value) else value

    return lambda time: base.replace(**{path: value_at(path, time) for path in curves})
