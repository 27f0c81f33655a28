"""The ways to lay bricks, slabs, boards and tiles, as one family.

Each bond rounds its counts so that it closes over the tile. Where it can, it changes the pieces' length
sooner than their width, and it never skews a corner.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from texelier.errors import check_choice
from texelier.field import (
    PI,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    random,
    rounded,
    scramble,
    select,
    sqrt,
    to_float,
    to_int,
)
from texelier.patterns.grids import Grid, fitted, grid, grid_of, note_rounding, whole, wrapped
from texelier.patterns.lattices import Piece, between_joints, bricks, hexagons, rectangle

Bond = Literal[
    "running", "stack", "flemish", "english", "coursed", "ashlar", "split",
    "herringbone", "diagonal_herringbone", "chevron", "basket", "hexagons",
]  # fmt: skip

_DIAGONAL = 2**0.5


@dataclass(frozen=True, eq=False)
class _Order:
    """What `lay` was asked for."""

    uv: UV
    rows: Field
    seed: Value
    aspect: Field
    offset: Value
    stagger: Value
    irregularity: Value

    def cells(self, wide: Value, high: Value, multiple: tuple[Value, Value] = (1, 1)) -> Grid:
        """A grid of cells that are about `wide` by `high` piece widths."""
        counts = map(fitted, (self.rows / wide, self.rows / high), self.uv.period, multiple)
        return grid_of(self.uv, *counts)

    def note(self, length: Value, width: Value) -> None:
        """Report the size that a typical piece came out at."""
        note_rounding((self.rows / self.aspect, self.rows), (1 / to_float(length), 1 / to_float(width)))

    def local(self, u: Value, v: Value) -> UV:
        return UV(to_float(u), to_float(v), self.uv.du, self.uv.dv)

    def rectangle(
        self, cells: Grid, at: tuple[Value, Value], size: tuple[Value, Value], *place: Field
    ) -> Piece:
        """The piece of `size` cells that the cell at `place` names. The texel is `at` from its centre."""
        local = self.local(at[0] * cells.cell_width, at[1] * cells.cell_height)
        half_width, half_height = 0.5 * size[0] * cells.cell_width, 0.5 * size[1] * cells.cell_height
        column, row = place
        return rectangle(
            cells.id(column, row, self.seed), local, half_width, half_height, *cells.wrap(column, row)
        )


def _is_odd(index: Field) -> Field:
    return fract(index * 0.5) > 0.25


def _stood(piece: Piece, upright: Field) -> Piece:
    """`piece` with its frame turned a quarter where it is `upright`."""
    at = piece.local
    turned = replace(
        piece,
        local=UV(at.v, -at.u, at.dv, at.du),
        half_width=piece.half_height,
        half_height=piece.half_width,
        angle=piece.angle + PI / 2,
    )
    return select(upright, turned, piece)


def _lengthwise(piece: Piece) -> Piece:
    return _stood(piece, piece.half_height > piece.half_width)


def _running(order: _Order) -> Piece:
    columns = order.rows / order.aspect
    return bricks(
        order.uv,
        columns,
        order.rows,
        order.seed,
        order.offset,
        stagger=order.stagger,
        unevenness=order.irregularity,
    )


def _stack(order: _Order) -> Piece:
    return _running(replace(order, offset=0.0))


def _flemish(order: _Order) -> Piece:
    """Stretchers and headers take turns in each course, and a header sits on the middle of a stretcher."""
    cells = order.cells(0.75 * order.aspect, 1, (2, 2))
    order.note(cells.cell_width / 0.75, cells.cell_height)
    row = floor(cells.at.v)
    course = scramble(order.seed, row)
    along = cells.at.u + _is_odd(row) + random(course) * order.stagger
    span = between_joints(along, cells.columns, course, 0.6 * order.irregularity, pairing=1 / 3)
    return order.rectangle(cells, (span.offset, cells.at.v - row - 0.5), (span.length, 1), span.place, row)


def _english(order: _Order) -> Piece:
    """Courses of stretchers and courses of headers take turns, with a quarter lap."""
    stretchers = order.cells(order.aspect, 1, (1, 2))
    order.note(stretchers.cell_width, stretchers.cell_height)
    row = floor(stretchers.at.v)
    course = scramble(order.seed, row)
    cells = grid_of(order.uv, stretchers.columns * (1 + _is_odd(row)), stretchers.rows)
    along = cells.at.u + 0.5 * _is_odd(row) + random(course) * order.stagger
    span = between_joints(along, cells.columns, course, order.irregularity)
    return order.rectangle(cells, (span.offset, cells.at.v - row - 0.5), (span.length, 1), span.place, row)


def _coursed(order: _Order) -> Piece:
    """Courses of unequal height, each with blocks of unequal length that start where they like."""
    typical = grid(order.uv, (order.rows / order.aspect, order.rows))
    course = between_joints(typical.at.v, typical.rows, scramble(order.seed, -1), 0.65 * order.irregularity)
    own = scramble(order.seed, course.place)
    columns = whole(typical.columns * (1 + 0.4 * order.irregularity * random(own, -1, -1, 1)))
    cells = grid_of(order.uv, columns, typical.rows)
    block = between_joints(cells.at.u + random(own), columns, own, order.irregularity)
    at, size = (block.offset, course.offset), (block.length, course.length)
    return order.rectangle(cells, at, size, block.place, course.place)


def _ashlar(order: _Order) -> Piece:
    """Blocks of mixed sizes with no courses.

    One joint, two cells long, runs through each corner of a grid: level and upright by turns, like a checker.
    Each ends against two others, so it can slide sideways on its own and leave every block a rectangle.
    """
    cells = order.cells(order.aspect, 1, (2, 2))
    order.note(cells.cell_width, cells.cell_height)
    x, y = cells.at.u, cells.at.v

    def slide(column: Field, row: Field) -> Field:
        return random(cells.id(column, row, order.seed), -1, -0.45, 0.45) * order.irregularity

    # The joint through the nearest corner settles one index, and the joint that ends there the other.
    i, j = rounded(x), rounded(y)
    is_level = _is_odd(i + j)
    before = select(is_level, y - j, x - i) < slide(i, j)
    step = select(before, -1.0, 1.0)
    beside = select(is_level, x - i, y - j) < slide(*select(is_level, (i, j + step), (i + step, j)))
    column, row = select(is_level, (i - beside, j - before), (i - before, j - beside))

    is_level = _is_odd(column + row)
    first, second = slide(column, row), slide(column + 1, row)
    third, fourth = slide(column + 1, row + 1), slide(column, row + 1)
    left, top, right, bottom = select(
        is_level, (fourth, first, second, third), (first, second, third, fourth)
    )
    at = x - column - 0.5 * (1 + left + right), y - row - 0.5 * (1 + top + bottom)
    return _lengthwise(order.rectangle(cells, at, (1 + right - left, 1 + bottom - top), column, row))


class _Panel(NamedTuple):
    """Lengths are in typical pieces, and the position is from the panel's centre."""

    id: Field
    u: Field
    v: Field
    wide: Field
    high: Field


def _split(order: _Order) -> Piece:
    """Large sheets, each cut across its longer side again and again until the panels are small enough."""
    length, width = order.aspect / order.rows, 1 / order.rows
    order.note(length, width)
    sheet = bricks(order.uv, 0.25 / length, 0.25 / width, order.seed, order.offset, stagger=order.stagger)

    def cut(_: Field, panel: _Panel) -> _Panel:
        across = panel.wide > panel.high * 1.01
        position, extent = select(across, (panel.u, panel.wide), (panel.v, panel.high))
        line = random(panel.id, 1, -0.3, 0.3) * order.irregularity * extent
        side = select(position < line, -1.0, 1.0)
        position, extent = position - 0.5 * line - 0.25 * side * extent, 0.5 * extent - side * line
        own = scramble(panel.id, side + 8)
        part = select(
            across,
            _Panel(own, position, panel.v, extent, panel.high),
            _Panel(own, panel.u, position, panel.wide, extent),
        )
        largest = 1.45 * exp2(random(panel.id, 2, -1.8, 2.2) * order.irregularity)
        return select(panel.wide * panel.high > largest, part, panel)

    size = 2 * sheet.half_width / length, 2 * sheet.half_height / width
    panel = loop(7, cut, _Panel(to_int(sheet.id), sheet.local.u / length, sheet.local.v / width, *size))
    local = order.local(panel.u * length, panel.v * width)
    halves = 0.5 * panel.wide * length, 0.5 * panel.high * width
    # The cuts have drawn on the panel's seed, so the caller gets a fresh one.
    return _lengthwise(rectangle(scramble(panel.id, -1), local, *halves, sheet.column, sheet.row))


def _herringbone(order: _Order) -> Piece:
    """Pieces lie and stand in staircases. It closes only if they are a whole number of widths long."""
    length = whole(order.aspect)
    cells = order.cells(1, 1, (2 * length, 2 * length))
    note_rounding((order.rows, order.rows), (1 / cells.cell_width, 1 / cells.cell_height))
    x, y = cells.at.u, cells.at.v
    step = wrapped(floor(x) - floor(y), 2 * length)
    upright = step >= length
    column, row = select(upright, (floor(x), floor(y) + step + 1 - 2 * length), (floor(x) - step, floor(y)))
    size = select(upright, 1.0, length), select(upright, length, 1.0)
    at = x - column - 0.5 * size[0], y - row - 0.5 * size[1]
    return _stood(order.rectangle(cells, at, size, column, row), upright)


def _diagonal_herringbone(order: _Order) -> Piece:
    """Zigzags that run down the tile. A cell holds two pieces, which lie and stand in a 45° frame."""
    wide, high = order.uv.period
    rows = fitted(order.rows / _DIAGONAL, high)
    # A piece is never shorter than it is wide, even in a very narrow tile.
    columns = clamp(floor(rows * wide / high), 1, fitted(order.rows / (_DIAGONAL * order.aspect), wide))
    cells = grid_of(order.uv, columns, maximum(rows, -floor(1e-3 - high / to_float(wide))))
    width, length = cells.cell_height / _DIAGONAL, cells.cell_width / cells.cell_height
    order.note(length * width, width)

    x, y = cells.at.v + cells.at.u * length, cells.at.v - cells.at.u * length
    column = rounded(cells.at.u - 0.25 + 0.25 / length)
    row = floor(y + column * length)
    along = x - column * length - row
    lying = along - 0.5 * length, y + column * length - row - 0.5, 2 * column, row

    column = select(along < 0, column - 1, column)
    across = x - (column + 1) * length
    row = floor(across)
    standing = y + (column + 0.5) * length - row - 1, row + 0.5 - across, 2 * column + 1, row

    upright = (along < 0) | (along >= length)
    u, v, column, row = select(upright, standing, lying)
    column, row = wrapped(column, 2 * cells.columns), wrapped(row, cells.rows)
    local = UV(u * width, v * width, order.uv.footprint, order.uv.footprint)
    piece = rectangle(
        scramble(order.seed, column, row), local, 0.5 * length * width, 0.5 * width, column, row
    )
    return replace(piece, angle=select(upright, 0.75 * PI, 0.25 * PI))


def _chevron(order: _Order) -> Piece:
    """Zigzags of pieces with mitred ends. `half_width` is measured along the middle of a piece."""
    cells = order.cells(order.aspect / _DIAGONAL, _DIAGONAL, (2, 1))
    half_width, half_height = cells.cell_width / _DIAGONAL, cells.cell_height * (0.5 / _DIAGONAL)
    order.note(2 * half_width, 2 * half_height)
    column = floor(cells.at.u)
    x = (cells.at.u - column - 0.5) * cells.cell_width
    fall = select(_is_odd(column), -1.0, 1.0)
    row = floor(cells.at.v - fall * x / cells.cell_height)
    y = (cells.at.v - row - 0.5) * cells.cell_height
    u, v = (x + fall * y) / _DIAGONAL, (y - fall * x) / _DIAGONAL
    local = UV(u, v, order.uv.footprint, order.uv.footprint)
    edge = minimum(0.5 * cells.cell_width - abs(x), half_height - abs(v))
    own = cells.id(column, row, order.seed)
    return Piece(own, local, half_width, half_height, edge, *cells.wrap(column, row), fall * (PI / 4))


def _basket(order: _Order) -> Piece:
    """Squares of pieces side by side, each square turned from its neighbours."""
    squares = order.cells(order.aspect, order.aspect, (2, 2))
    count = whole(sqrt(squares.cell_width * squares.cell_height) * order.rows)
    note_rounding((order.rows, order.rows), (count / squares.cell_width, count / squares.cell_height))
    x, y = squares.at.u, squares.at.v
    upright = _is_odd(floor(x) + floor(y))
    size = select(upright, 1.0, count), select(upright, count, 1.0)
    # Each piece is named by the first of the small cells that it covers.
    cells = grid_of(order.uv, squares.columns * count, squares.rows * count)
    column = floor(x) * count + select(upright, floor(fract(x) * count), 0.0)
    row = floor(y) * count + select(upright, 0.0, floor(fract(y) * count))
    at = x * count - column - 0.5 * size[0], y * count - row - 0.5 * size[1]
    return _stood(order.rectangle(cells, at, size, column, row), upright)


def _hexagons(order: _Order) -> Piece:
    return hexagons(order.uv, order.rows, order.seed)


class _Kind(NamedTuple):
    layout: Callable[[_Order], Piece]
    aspect: float
    irregularity: float = 0.0


_BONDS = {
    "running": _Kind(_running, 3),
    "stack": _Kind(_stack, 1),
    "flemish": _Kind(_flemish, 3),
    "english": _Kind(_english, 3),
    "coursed": _Kind(_coursed, 2, 0.6),
    "ashlar": _Kind(_ashlar, 1.6, 0.7),
    "split": _Kind(_split, 1, 0.7),
    "herringbone": _Kind(_herringbone, 2),
    "diagonal_herringbone": _Kind(_diagonal_herringbone, 4),
    "chevron": _Kind(_chevron, 4),
    "basket": _Kind(_basket, 2),
    "hexagons": _Kind(_hexagons, 1),
}


def lay(
    uv: UV,
    bond: Bond,
    rows: Value,
    seed: Value,
    *,
    aspect: Value | None = None,
    offset: Value = 0.5,
    stagger: Value = 0.0,
    irregularity: Value | None = None,
) -> Piece:
    """The piece that each texel lies on. Pieces are about 1 / `rows` wide, and `aspect` times as long.

    `offset` is the lap from one course to the next, in `running` and `split`. `stagger` moves each course by
    up to that many pieces more, there and in `stack`, `flemish` and `english`. `irregularity` (0 to 1) moves
    the joints of all those, and mixes the sizes of `coursed`, `ashlar` and `split`. `aspect` and
    `irregularity` default to what is usual for the bond. Lengths are in the units of `uv`.
    """
    check_choice("bond", bond, tuple(_BONDS))
    kind = _BONDS[bond]
    aspect = to_float(kind.aspect if aspect is None else aspect)
    irregularity = kind.irregularity if irregularity is None else irregularity
    return kind.layout(_Order(uv, to_float(rows), seed, aspect, offset, stagger, irregularity))
