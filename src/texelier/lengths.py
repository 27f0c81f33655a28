"""Real lengths, kept in metres and typed with a unit: `2m`, `12mm`, `9cm`, `4ft`, `3in`."""

import math
import re
from collections.abc import Sequence
from typing import Any

Tile = tuple[float, float]
"""Width and height in metres. A recipe also takes `"3m"` and `"6x1.5m"`."""

SHORTEST_TILE, LONGEST_TILE = 0.001, 1000.0

_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
_LENGTH = re.compile(rf"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*({'|'.join(_METRES)})?\s*", re.I)


def parse_length(value: Any, unit: str = "m") -> float:
    """A length in metres. A bare number counts in `unit`."""
    match = _LENGTH.fullmatch(str(value)[:60])
    if not match or not math.isfinite(float(match[1])):
        raise ValueError(f"must be a length such as 2m, 9cm, 12mm, 4ft or 3in, not {value!r:.60}")
    scale = _METRES[(match[2] or unit).lower()]
    # Rounded, so that 75mm and 7.5cm are the same number.
    return float(match[1]) if scale == 1 else float(f"{float(match[1]) * scale:.12g}")


def format_length(metres: float) -> str:
    return f"{metres * 1000:.12g}mm" if 0 < abs(metres) < 1 else f"{metres:.12g}m"


def parse_tile(value: Any) -> Tile | None:
    """One length or two. In `6x1.5m` the unit holds for both. Nothing, or `none`, is the classic tile."""
    if value is None or str(value).strip().lower() in ("", "none"):
        return None
    sides = re.split("[xX×]", value) if isinstance(value, str) else value
    sides = list(sides) if isinstance(sides, Sequence) else [sides]
    try:
        last = _LENGTH.fullmatch(sides[-1]) if isinstance(value, str) else None
        lengths = [parse_length(side, (last and last[2]) or "m") for side in sides]
        width, height = lengths * 2 if len(lengths) == 1 else lengths
    except ValueError:
        raise ValueError(f"must be a size such as 2m, 6x1.5m or 4ft, not {value!r:.60}") from None
    if not all(SHORTEST_TILE <= side <= LONGEST_TILE for side in (width, height)):
        limits = f"{format_length(SHORTEST_TILE)} to {format_length(LONGEST_TILE)}"
        raise ValueError(f"must be from {limits} a side, not {value!r:.60}")
    return width, height


def format_tile(tile: Tile | None) -> str:
    if tile is None:
        return "none"
    return f"{tile[0]:.12g}m" if tile[0] == tile[1] else f"{tile[0]:.12g}x{tile[1]:.12g}m"
