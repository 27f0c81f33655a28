"""Grids of whole cells that close over the tile. Every pattern that counts cells gets them from here.

A count is cells per unit of `uv`, which is the classic tile. A larger tile holds more of them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from texelier.field import UV, Field, Value, floor, fract, maximum, rounded, scramble, to_float

Pair = Value | tuple[Value, Value]


def pair(value: Pair) -> tuple[Value, Value]:
    return value if isinstance(value, tuple) else (value, value)


def whole(count: Value) -> Field:
    """The nearest whole number that is at least 1, as a float."""
    return maximum(rounded(to_float(count)), 1.0)


def fitted(count: Value, period: Value, multiple: Value = 1) -> Field:
    """How many cells a period holds, at about `count` a unit: the nearest multiple of `multiple`."""
    if not isinstance(multiple, Field) and multiple == 1:
        return whole(to_float(count) * period)
    return whole(to_float(count) * period / multiple) * multiple


def across_tile(uv: UV) -> UV:
    """`uv` in units of its own period, so that the tile runs from 0 to 1."""
    scaled = uv.scaled(*(1 / to_float(side) for side in uv.period))
    return UV(scaled.u, scaled.v, scaled.du, scaled.dv)


def wrapped(index: Value, count: Value) -> Field:
    """A whole `index` brought into the range from 0 to `count` − 1."""
    return index - floor((to_float(index) + 0.5) * (1 / to_float(count))) * count


class Rounding(NamedTuple):
    """A layout's cells per unit along u and v: as they were asked for, and as they fit the tile."""

    wanted: tuple[Value, Value]
    got: tuple[Value, Value]


_roundings: ContextVar[list[Rounding] | None] = ContextVar("roundings", default=None)


@contextmanager
def recording_roundings() -> Iterator[list[Rounding]]:
    """Collect the rounding of the layouts that are traced in the block, so that a bake can report it."""
    found: list[Rounding] = []
    token = _roundings.set(found)
    try:
        yield found
    finally:
        _roundings.reset(token)


def note_rounding(wanted: tuple[Value, Value], got: tuple[Value, Value]) -> None:
    if (found := _roundings.get()) is not None:
        found.append(Rounding(wanted, got))


@dataclass(frozen=True, eq=False)
class Grid:
    """Whole cells over the tile, for a layout of your own such as a weave or a roof."""

    at: UV
    """The texel's position in cells, from (0, 0) to (`columns`, `rows`). Patterns of it tile too."""
    columns: Field
    rows: Field
    cell_width: Field
    """In the units of the `uv` that the grid was laid on."""
    cell_height: Field

    def wrap(self, column: Value, row: Value) -> tuple[Field, Field]:
        """The column and row inside the tile of any cell, such as a neighbour past the border."""
        return wrapped(column, self.columns), wrapped(row, self.rows)

    def id(self, column: Value, row: Value, seed: Value) -> Field:
        """A seed for any cell, the same on both sides of the tile's border."""
        return scramble(seed, *self.wrap(column, row))


def grid_of(uv: UV, columns: Field, rows: Field) -> Grid:
    """Exactly `columns` by `rows` cells over the whole tile."""
    tile = across_tile(uv)
    at = UV(fract(tile.u) * columns, fract(tile.v) * rows, tile.du * columns, tile.dv * rows, (columns, rows))
    return Grid(at, columns, rows, uv.period[0] / columns, uv.period[1] / rows)


def grid(uv: UV, count: Pair, multiple: Pair = 1) -> Grid:
    """About `count` cells a unit. The tile holds a whole `multiple` of them, such as 2 for a checker."""
    columns, rows = map(fitted, pair(count), uv.period, pair(multiple))
    note_rounding(pair(count), (columns / uv.period[0], rows / uv.period[1]))
    return grid_of(uv, columns, rows)
