"""Regular layouts that close over the tile. Distances are in the units of `uv`."""

from dataclasses import dataclass
from typing import NamedTuple

from texelier.field import UV, Field, Value, floor, fract, hypot, minimum, random, rounded, scramble, select
from texelier.patterns.grids import fitted, grid, wrapped


@dataclass(frozen=True, eq=False)
class Piece:
    """The brick or slab that a texel lies on."""

    id: Field
    """A seed of its own, the same on both sides of the tile's border."""
    local: UV
    """The texel's position from the piece's centre, with u along its length."""
    half_width: Field
    half_height: Field
    edge: Field
    """The distance to the piece's border."""
    column: Field
    row: Field
    angle: Value = 0.0
    """Where `local`'s u axis points in the tile, in radians from +u toward +v."""


def rectangle(
    own: Field, local: UV, half_width: Field, half_height: Field, column: Field, row: Field
) -> Piece:
    edge = minimum(half_width - abs(local.u), half_height - abs(local.v))
    return Piece(own, local, half_width, half_height, edge, column, row)


class Span(NamedTuple):
    """The stretch between two joints of a line, in cells."""

    place: Field
    """Which one it is, counted inside the tile."""
    offset: Field
    """The texel's position from its middle."""
    length: Field


def between_joints(along: Field, count: Field, seed: Field, unevenness: Value, pairing: float = 0.0) -> Span:
    """A line with `count` joints, one a cell. `pairing` cells pass from each odd span to the even one."""

    def joint(index: Field) -> Field:
        regular = index + (2 * fract(index * 0.5) - 0.5) * pairing if pairing else index
        if not isinstance(unevenness, Field) and unevenness == 0:
            return regular
        return regular + (random(seed, wrapped(index, count) + 1) - 0.5) * (0.8 * unevenness)

    nearest = rounded(along)
    index = select(along < joint(nearest), nearest - 1, nearest)
    start, end = joint(index), joint(index + 1)
    return Span(wrapped(index, count), along - (start + end) * 0.5, end - start)


def bricks(
    uv: UV,
    columns: Value,
    rows: Value,
    seed: Value,
    offset: Value = 0.5,
    *,
    stagger: Value = 0.0,
    unevenness: Value = 0.0,
) -> Piece:
    """Rows of rectangles, each row moved `offset` of a piece from the last, snapped so that the rows close.

    `stagger` moves each row by up to that much more, at random. `unevenness` (0 to 1) moves each joint along
    its row. `columns` may differ from row to row.
    """
    cells = grid(uv, (columns, rows))
    columns, rows, down = cells.columns, cells.rows, cells.at.v
    row = floor(down)
    row_seed = scramble(seed, row)
    shift = fract(row * rounded(offset * rows) / rows) + random(row_seed) * stagger
    span = between_joints(cells.at.u + shift, columns, row_seed, unevenness)
    local = UV(span.offset * cells.cell_width, (down - row - 0.5) * cells.cell_height, uv.du, uv.dv)
    half_width, half_height = span.length * (0.5 * cells.cell_width), 0.5 * cells.cell_height
    return rectangle(scramble(row_seed, span.place), local, half_width, half_height, span.place, row)


def hexagons(uv: UV, rows: Value, seed: Value) -> Piece:
    """Flat-topped hexagons, `rows` down the tile, stretched a little so that an even number fit across."""
    regular = fitted(rows, uv.period[1]) / uv.period[1] / 3**0.5 * 2
    cells = grid(uv, (regular, rows), multiple=(2, 1))
    across, down = cells.at.u, cells.at.v

    def candidate(column: Field) -> tuple[Field, Field, Field, Field]:
        drop = fract(column * 0.5)
        row = rounded(down - drop)
        return across - column, down - drop - row, column, row

    first, second = candidate(floor(across)), candidate(floor(across) + 1)
    # In these units a regular hexagon's columns are √3/2 apart.
    closer = 0.75 * first[0] ** 2 + first[1] ** 2 < 0.75 * second[0] ** 2 + second[1] ** 2
    x, y, column, row = select(closer, first, second)
    column, row = cells.wrap(column, row)
    columns, rows = cells.columns / uv.period[0], cells.rows / uv.period[1]
    slanted = (0.5 - 0.75 * abs(x) - 0.5 * abs(y)) / hypot(0.75 * columns, 0.5 * rows)
    edge = minimum((0.5 - abs(y)) / rows, slanted)
    local = UV(x / columns, y / rows, uv.du, uv.dv)
    return Piece(scramble(seed, row, column), local, 2 / 3 / columns, 0.5 / rows, edge, column, row)
