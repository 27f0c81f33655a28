"""Regular layouts that close over the tile. Distances are in tile widths."""

from dataclasses import dataclass

from texelier.field import UV, Field, Value, floor, fract, hypot, minimum, random, rounded, scramble, select
from texelier.patterns.noises import whole


@dataclass(frozen=True, eq=False)
class Piece:
    """The brick or slab that a texel lies on."""

    id: Field
    """A seed of its own, the same on both sides of the tile's border."""
    local: UV
    """The texel's position from the piece's centre."""
    half_width: Field
    half_height: Field
    edge: Field
    """The distance to the piece's border."""
    column: Field
    row: Field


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
    columns, rows = whole(columns), whole(rows)
    down = fract(uv.v) * rows
    row = floor(down)
    row_seed = scramble(seed, row)
    shift = fract(row * rounded(offset * rows) / rows) + random(row_seed) * stagger
    along = fract(uv.u) * columns + shift

    def wrapped(index: Field) -> Field:
        return index - floor((index + 0.5) * (1 / columns)) * columns

    def joint(index: Field) -> Field:
        if not isinstance(unevenness, Field) and unevenness == 0:
            return index
        return index + (random(row_seed, wrapped(index) + 1) - 0.5) * (0.8 * unevenness)

    nearest = rounded(along)
    column = select(along < joint(nearest), nearest - 1, nearest)
    left, right = joint(column), joint(column + 1)
    local = uv.at((along - (left + right) * 0.5) * (1 / columns), (down - row - 0.5) * (1 / rows))
    half_width, half_height = (right - left) * (0.5 / columns), 0.5 / rows
    edge = minimum(half_width - abs(local.u), half_height - abs(local.v))
    return Piece(
        scramble(row_seed, wrapped(column)), local, half_width, half_height, edge, wrapped(column), row
    )


def hexagons(uv: UV, rows: Value, seed: Value) -> Piece:
    """Flat-topped hexagons, `rows` down the tile, stretched a little so that an even number fit across."""
    rows = whole(rows)
    columns = 2 * whole(rows / 3**0.5)
    across, down = fract(uv.u) * columns, fract(uv.v) * rows

    def candidate(column: Field) -> tuple[Field, Field, Field, Field]:
        drop = fract(column * 0.5)
        row = rounded(down - drop)
        return across - column, down - drop - row, column, row

    first, second = candidate(floor(across)), candidate(floor(across) + 1)
    # In these units a regular hexagon's columns are √3/2 apart.
    closer = 0.75 * first[0] ** 2 + first[1] ** 2 < 0.75 * second[0] ** 2 + second[1] ** 2
    x, y, column, row = select(closer, first, second)
    column, row = select(column == columns, 0.0, column), select(row == rows, 0.0, row)
    slanted = (0.5 - 0.75 * abs(x) - 0.5 * abs(y)) / hypot(0.75 * columns, 0.5 * rows)
    edge = minimum((0.5 - abs(y)) / rows, slanted)
    local = uv.at(x / columns, y / rows)
    return Piece(scramble(seed, row, column), local, 2 / 3 / columns, 0.5 / rows, edge, column, row)
