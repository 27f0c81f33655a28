"""Loose pieces that lie on the ground and on one another: stones, chips, leaves and straw."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    floor,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sqrt,
    to_float,
    when,
)
from texelier.field.bundles import map_bundles
from texelier.patterns.grids import fitted, grid_of, wrapped
from texelier.patterns.noises import visibility
from texelier.patterns.pieces import own_place

C = TypeVar("C")


@dataclass(frozen=True, eq=False)
class Strewn:
    """The loose piece whose cell a texel lies in."""

    id: Field
    """A seed of its own, the same on both sides of the tile's border."""
    local: UV
    """The texel's position in the piece's own turned frame. Draw only within radius 1."""
    radius: Field
    """That radius, in the units of `uv`."""
    within: Field
    """Whether the piece exists and the texel is inside its radius."""
    sharpness: Field
    """1, falling to 0 where pieces are too small for the texels."""


def strew(
    uv: UV, count: Value, seed: Value, share: Value = 1.0, *, smallest: Value = 0.6, jitter: Value = 1.0
) -> Strewn:
    """One sheet of pieces that never touch, in `share` of a grid's cells. `heap` piles sheets up.

    Pieces run from `smallest` of a cell to all of it, and each wanders as far as its size leaves room for.
    """
    # Sheets start at their own place, run either way and slide each row, so that no grid shows.
    sheet = scramble(seed)
    placed = own_place(select(random(sheet) < 0.5, uv, uv.swapped()), sheet)
    cells = grid_of(placed, *(fitted(count, side) for side in placed.period))
    row = floor(cells.at.v)
    row_seed = scramble(sheet, row)
    along = cells.at.u + random(row_seed, -1) * jitter
    own = scramble(row_seed, wrapped(floor(along), cells.columns))

    cell = minimum(cells.cell_width, cells.cell_height)
    radius = 0.5 * cell * random(own, -10, smallest, 1.0)

    def from_centre(offset: Field, side: Field, stream: int) -> Field:
        return (offset - 0.5) * side + random(own, stream, -1, 1) * (0.5 * side - radius) * jitter

    x = from_centre(along - floor(along), cells.cell_width, -11)
    y = from_centre(cells.at.v - row, cells.cell_height, -12)
    local = UV(x, y, uv.footprint, uv.footprint).rotated(random(own, -13, 0, TAU)).scaled(1 / radius)
    within = (x * x + y * y < radius * radius) & (random(own, -14) < share)
    return Strewn(own, local, radius, within, visibility(1.2 * uv.footprint / cell))


@dataclass(frozen=True, eq=False)
class Drawn(Generic[C]):
    """What one piece of a heap shows at a texel."""

    coat: C
    """A `Surface`, or any other values that are worth blending."""
    cover: Value
    """How much of the texel the piece hides."""
    shade: Value = 0.0
    """How much of the sky it takes from what lies below. Let it fade out by the piece's radius."""


_Pile = tuple[Value, Value, C, Value]
"""How much of the texel is still clear, the sky above it, the blended coat and the blended sky."""


def heap(
    sheets: Value, place: Callable[[Field], Strewn], draw: Callable[[Field, Strewn], Drawn[C]], ground: C
) -> tuple[C, Field]:
    """Sheets of pieces over `ground`, and the share of the sky that the texel sees.

    `place(sheet)` strews a sheet and `draw(sheet, piece)` draws its piece. Sheet 0 is on top, and it works
    from the top down, so that hidden pieces cost next to nothing. Surfaces must share one `height_scale`.
    """
    nothing: C = map_bundles(lambda _: 0.0, ground, discrete=lambda _: 0)
    coats: list[C] = []

    def add(pile: _Pile[C], coat: C, cover: Value, shade: Value) -> _Pile[C]:
        clear, sky, total, seen = pile
        part = clear * cover
        total = map_bundles(
            lambda before, value: before + value * part,
            total,
            coat,
            discrete=lambda before, value: select(part >= 0.5, value, before),
        )
        return clear - part, sky * (1 - shade), total, seen + sky * part

    def add_sheet(sheet: Field, pile: _Pile[C]) -> _Pile[C]:
        piece, clear = place(sheet), pile[0]
        drawn = draw(sheet, piece)
        coats.append(drawn.coat)
        coat = when(clear * drawn.cover > 0, drawn.coat, nothing)
        laid = when(piece.within & (clear > 0), add(pile, coat, drawn.cover, drawn.shade), pile)
        return when(clear > 0, laid, pile)

    def unless_shared(blended: Value, below: Value, above: Value) -> Value:
        # What pieces and ground have in common, such as a height scale, must not come to vary.
        return below if to_float(below).node is to_float(above).node else blended

    start: _Pile[C] = (1.0, 1.0, nothing, 0.0)
    _, _, coat, seen = add(loop(sheets, add_sheet, start), ground, 1.0, 0.0)
    return map_bundles(unless_shared, coat, ground, coats[-1]), to_float(seen)


@dataclass(frozen=True, eq=False)
class Pebble:
    cover: Field
    shade: Field
    """These two are as `Drawn` takes them."""
    crown: Field
    """Height above its own waist: 0 at the outline and up to about 1."""
    inside: Field
    """0 at the outline, 1 in the middle and below 0 outside."""


def pebble(piece: Strewn, angularity: Value = 0.0, *, roughen: Value = 0.0, plumpness: Value = 1.0) -> Pebble:
    """A worn stone at `angularity` 0, and a broken chip at 1. `roughen` is noise that eats its outline."""

    def own(index: int, reach: float = 1.0) -> Field:
        return random(piece.id, -20 - index, -reach, reach)

    x, y = piece.local.u, piece.local.v * (1.22 + own(0, 0.22))
    # Five leaning sides. The nearest gives a chip's outline, and a blend of them all a pebble's.
    nearest: Value = 0.0
    blend: Value = 0.0
    for side in range(5):
        toward_x = 1.42 * math.cos(side * TAU / 5) + own(1 + side, 0.42)
        toward_y = 1.42 * math.sin(side * TAU / 5) + own(6 + side, 0.42)
        reach = maximum(x * toward_x + y * toward_y, 0.0)
        nearest, blend = maximum(nearest, reach), blend + reach * reach
    outward = mix(sqrt(blend * 0.72), nearest, angularity)
    inside = 1 - maximum(outward + roughen, piece.local.radius * 1.08)

    # Its top leans one way, and falls off to both sides of a ridge.
    ridge, lean = abs(x * own(11) + y * own(12) + own(13, 0.2)), x * own(14) + y * own(15)
    depth = clamp(inside)
    broken = clamp(0.85 - 0.75 * ridge + 0.45 * lean, 0.0, depth * (2.2 + lean) * plumpness)
    curve = depth * (2 - depth)
    worn = mix(curve, sqrt(curve), 0.6 * plumpness) * (0.85 + 0.3 * lean - 0.15 * ridge)
    cover = clamp(0.5 + inside / (1.5 * piece.local.footprint))
    shade = clamp(1 + 2 * inside) * clamp(3.5 - 3.5 * piece.local.radius**2)
    return Pebble(cover, shade, mix(worn, broken, angularity), inside)
