"""Declare a recipe's parameters. Validation, help, schemas, widgets and mutation all derive from these."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict, Unpack, overload

import numpy as np
from pydantic import Field

from texelier.errors import check_choice
from texelier.lengths import format_length, format_tile, parse_length
from texelier.texture.pixels import srgb_to_linear

__all__ = [
    "choice", "color", "feature_size", "group", "image", "integer", "normal_strength", "number", "seed",
    "switch", "tags",
]  # fmt: skip

Color = tuple[float, float, float]
"""Linear RGB from 0 to 1. A recipe also takes `"#rrggbb"`, which is sRGB."""

Kind = Literal["number", "integer", "seed", "color", "choice", "switch", "group", "tile", "image"]

Limit = float | tuple[float, float] | None
"""The highest value that may be typed, or the lowest and the highest."""

LARGEST_SEED = 2**32 - 1


class Notes(TypedDict, total=False):
    """What any declaration may add."""

    label: str
    """Its name for people, where the parameter's own does not say it."""
    needs: str | Mapping[str, str | bool | tuple[str, ...]]
    """When it has an effect: while a parameter is on or above 0, or while choices have these values."""
    added: bool
    """Whether it is newer than the generator. At its default it then stays out of the fingerprint."""


@dataclass(frozen=True)
class Parameter:
    """One declaration, as `Recipe.parameters()` gives it."""

    kind: Kind
    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    """With `low`, the range of sliders and mutation."""
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    """The range that a typed value must lie in."""
    label: str = ""
    unit: str = ""
    """`m` for a length."""
    needs: Mapping[str, tuple[str | bool, ...]] = field(default_factory=dict, hash=False)
    """By the name of another parameter, the values under which this has an effect. Empty is any but 0."""
    added: bool = False
    role: str = ""
    """`color` or `data`, for an image."""

    def span(self, low: float | None, high: float | None) -> str:
        return f"{self.format(low)} to {self.format(high)}"

    def allowed(self) -> str:
        """The values that it takes, in words."""
        fixed = {
            "color": "linear r,g,b or #rrggbb",
            "switch": "true, false",
            "choice": ", ".join(map(str, self.choices)),
            "tile": "a size such as 2m or 6x1.5m",
            "image": "the path of an image",
        }
        if self.kind in fixed or self.limits is None:
            return fixed.get(self.kind, "")
        usual, typed = self.span(self.low, self.high), self.span(*self.limits)
        return usual if usual == typed else f"{usual}; typed, {typed}"

    def format(self, value: Any) -> str:
        """A value as it is typed after `--set NAME=`."""
        if self.kind == "color":
            return ",".join(f"{channel:g}" for channel in value)
        if value is None or self.kind == "tile":
            return format_tile(value)
        if self.unit == "m":
            return format_length(value)
        return str(value).lower() if self.kind == "switch" else str(value)


@dataclass(frozen=True)
class FeatureCount:
    count: float | Callable[[Any], float]


class Tags(NamedTuple):
    words: str
    presets: Mapping[str, str]


def tags(words: str, /, **presets: str) -> Any:
    """For a class attribute `tags`: the words that find a generator, the best first, and more for presets."""
    return Tags(words, presets)


def declare(kind: Kind, default: Any, help: str, notes: Mapping[str, Any], **rules: Any) -> Any:
    for name in notes.keys() - {*Notes.__annotations__, "low", "high", "unit", "role"}:
        raise TypeError(f"a parameter takes label, needs and added, not {name}")
    extra = {"kind": kind, **notes}
    return Field(default, description=help, json_schema_extra=extra, validate_default=True, **rules)


def _ranged(
    kind: Kind, default: float, low: float, high: float, help: str, limit: Limit, notes: Mapping[str, Any]
) -> Any:
    least, most = limit if isinstance(limit, tuple) else (low, high if limit is None else limit)
    rules: dict[str, Any] = {"ge": min(low, least), "le": max(high, most)}
    if kind == "number":
        rules["allow_inf_nan"] = False
    return declare(kind, default, help, {"low": low, "high": high, **notes}, **rules)


def number(
    default: float, low: float, high: float, help: str, *, limit: Limit = None, **notes: Unpack[Notes]
) -> Any:
    """Sliders and mutation keep from `low` to `high`. A typed value may go on to `limit`."""
    return _ranged("number", default, low, high, help, limit, notes)


def integer(
    default: int, low: int, high: int, help: str, *, limit: Limit = None, **notes: Unpack[Notes]
) -> Any:
    return _ranged("integer", default, low, high, help, limit, notes)


def length(default: float, low: float, high: float, help: str, limit: Limit, **notes: Unpack[Notes]) -> Any:
    """Metres, which may be typed with any unit."""
    return _ranged("number", default, low, high, help, limit, {"unit": "m", **notes})


def feature_size(default: str | float, help: str, *, count: float | Callable[[Any], float] = 1) -> Any:
    """The real size of a surface's main feature, of which `count` span the classic tile.

    `count` may be a function of the recipe, as in `lambda p: p.rows`.
    """
    metres = parse_length(default)
    declared = length(metres, metres / 4, metres * 4, help, (1e-5, 1000), added=True)
    declared.metadata.append(FeatureCount(count))
    return declared


def tile(help: str) -> Any:
    return declare("tile", None, help, {"added": True})


def seed(default: int = 0) -> Any:
    return _ranged("seed", default, 0, LARGEST_SEED, "Picks one of the endless variations.", None, {})


def normal_strength(default: float) -> Any:
    return number(default, 0, 8, "Depth of the relief. 0 is flat.", limit=50, label="Relief")


@overload
def color(red: float, green: float, blue: float, help: str, **notes: Unpack[Notes]) -> Any: ...
@overload
def color(red: str, help: str, /, **notes: Unpack[Notes]) -> Any: ...
@overload
def color(red: str, /, *, help: str, **notes: Unpack[Notes]) -> Any: ...
def color(red: Any, green: Any = None, blue: Any = None, help: Any = None, **notes: Unpack[Notes]) -> Any:
    """Linear red, green and blue, or one `#rrggbb` in sRGB, and then the help."""
    if isinstance(red, str):
        return declare("color", parse_color(red), help or green, notes)
    return declare("color", (red, green, blue), help, notes)


def choice(default: str, help: str, **notes: Unpack[Notes]) -> Any:
    """One of the names in the parameter's `Literal[...]` annotation. Each gets its own kernel."""
    return declare("choice", default, help, notes)


def switch(default: bool, help: str, **notes: Unpack[Notes]) -> Any:
    return declare("switch", default, help, notes)


def image(help: str, role: Literal["color", "data"] = "color", **notes: Unpack[Notes]) -> Any:
    """A `Picture`, plain white until it is given. A `data` image is read as grey, as it is stored."""
    check_choice("image role", role, ("color", "data"))
    return declare("image", None, help, {"role": role, **notes})


def group(help: str, **defaults: Any) -> Any:
    """The parameters of the annotated class, nested under one name, with some `defaults` changed."""
    return declare("group", defaults, help, {})


def parse_color(value: Any) -> Color:
    """Read `#rrggbb` or `#rgb` as sRGB, and three numbers (or the text `r,g,b`) as linear."""
    given = value
    if isinstance(value, str):
        if match := re.fullmatch(r"#([0-9a-f]{6}|[0-9a-f]{3})", value.strip(), re.IGNORECASE):
            digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
            value = [
                round(float(c), 6) for c in srgb_to_linear(np.frombuffer(bytes.fromhex(digits), np.uint8))
            ]
        else:
            value = value.strip("[]() ").split(",")
    try:
        red, green, blue = (float(channel) + 0.0 for channel in value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"must be '#rrggbb' or three numbers from 0 to 1, not {given!r:.60}") from None
    if not all(0 <= channel <= 1 for channel in (red, green, blue)):
        raise ValueError(f"must be linear numbers from 0 to 1, or '#rrggbb' for sRGB, not {given!r:.60}")
    return red, green, blue


def snake_case(name: str) -> str:
    """`StandingSeam`, `standing-seam` and `STANDING_SEAM` all give `standing_seam`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-\s]+", "_", name.strip()).lower()
