"""The blend modes of paint programs, as W3C's Compositing and Blending defines those that it has."""

from collections.abc import Callable
from typing import Any, Literal, overload

from texelier.errors import check_choice
from texelier.field import RGB, Field, Value, maximum, minimum, mix, select, sqrt, to_float
from texelier.field.bundles import map_bundles

Mode = Literal[
    "normal", "add", "subtract", "multiply", "screen", "overlay", "soft_light", "hard_light", "darken",
    "lighten", "difference", "dodge", "burn",
]  # fmt: skip


def _screen(base: Field, top: Field) -> Field:
    return base + top - base * top


def _hard_light(base: Field, top: Field) -> Field:
    return select(top <= 0.5, 2 * base * top, _screen(base, 2 * top - 1))


def _soft_light(base: Field, top: Field) -> Field:
    lifted = select(base <= 0.25, ((16 * base - 12) * base + 4) * base, sqrt(maximum(base, 0.0)))
    return base + (2 * top - 1) * select(top <= 0.5, base * (1 - base), lifted - base)


def _dodge(base: Field, top: Field) -> Field:
    return minimum(base / maximum(1 - top, 1e-9), 1.0)


_MODES: dict[Mode, Callable[[Field, Field], Field]] = {
    "normal": lambda _, top: top,
    "add": lambda base, top: base + top,
    "subtract": lambda base, top: base - top,
    "multiply": lambda base, top: base * top,
    "screen": _screen,
    "overlay": lambda base, top: _hard_light(top, base),
    "soft_light": _soft_light,
    "hard_light": _hard_light,
    "darken": minimum,
    "lighten": maximum,
    "difference": lambda base, top: abs(base - top),
    "dodge": _dodge,
    "burn": lambda base, top: 1 - _dodge(1 - base, 1 - top),
}


@overload
def composite(base: Value, top: Value, mode: Mode, opacity: Value = 1.0) -> Field: ...
@overload
def composite(base: RGB, top: RGB | Value, mode: Mode, opacity: Value = 1.0) -> RGB: ...
@overload
def composite(base: Value, top: RGB, mode: Mode, opacity: Value = 1.0) -> RGB: ...
def composite(base: Any, top: Any, mode: Mode, opacity: Value = 1.0) -> Any:
    """Lay `top` on `base` by a blend mode. Each is a field or a colour, from 0 to 1."""
    check_choice("blend mode", mode, tuple(_MODES))
    return mix(base, map_bundles(lambda a, b: _MODES[mode](to_float(a), to_float(b)), base, top), opacity)
