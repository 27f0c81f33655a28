"""Declare a recipe's parameters. Validation, help, schemas, widgets and mutation all derive from these."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from texelier.texture.pixels import srgb_to_linear

__all__ = ["choice", "color", "group", "integer", "normal_strength", "number", "seed", "switch"]

Color = tuple[float, float, float]
"""Linear RGB from 0 to 1. A recipe also takes `"#rrggbb"`, which is sRGB."""

Kind = Literal["number", "integer", "seed", "color", "choice", "switch", "group"]

LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Parameter:
    """One declaration, as `Recipe.parameters()` gives it."""

    kind: Kind
    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()

    def allowed(self) -> str:
        """The values that it takes, in words."""
        fixed = {
            "color": "linear r,g,b or #rrggbb",
            "switch": "true, false",
            "choice": ", ".join(self.choices),
        }
        return fixed.get(self.kind, f"{self.low} to {self.high}")

    def format(self, value: Any) -> str:
        """A value as it is typed after `--set NAME=`."""
        if self.kind == "color":
            return ",".join(f"{channel:g}" for channel in value)
        return str(value).lower() if self.kind == "switch" else str(value)


def _declare(kind: Kind, default: Any, help: str, **limits: Any) -> Any:
    return Field(default, description=help, json_schema_extra={"kind": kind}, validate_default=True, **limits)


def number(default: float, low: float, high: float, help: str) -> Any:
    return _declare("number", default, help, ge=low, le=high, allow_inf_nan=False)


def integer(default: int, low: int, high: int, help: str) -> Any:
    return _declare("integer", default, help, ge=low, le=high)


def seed(default: int = 0) -> Any:
    return _declare("seed", default, "Picks one of the endless variations.", ge=0, le=LARGEST_SEED)


def normal_strength(default: float) -> Any:
    return number(default, 0, 8, "Depth of the relief. 0 is flat.")


def color(red: float, green: float, blue: float, help: str) -> Any:
    return _declare("color", (red, green, blue), help)


def choice(default: str, help: str) -> Any:
    """One of the names in the parameter's `Literal[...]` annotation. Each gets its own kernel."""
    return _declare("choice", default, help)


def switch(default: bool, help: str) -> Any:
    return _declare("switch", default, help)


def group(help: str, **defaults: Any) -> Any:
    """The parameters of the annotated class, nested under one name, with some `defaults` changed."""
    return _declare("group", defaults, help)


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
