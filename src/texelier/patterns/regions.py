"""Flood fill: tell the separate regions of a mask apart, by each one's farthest texel toward each side.

A pass can only read, so this follows chains by pointer doubling, which takes the same few passes for any
shape. First each outline, a ring of texel edges, finds its own farthest texels. Then each texel heads for a
side: straight on within the region, and from an outline to that outline's farthest texel, which takes it
round holes. It ends at the region's farthest. All ways are relative, so they cross the tile's border.
"""

from dataclasses import dataclass

from texelier.field import (
    UV,
    Field,
    Image,
    Value,
    floor,
    maximum,
    minimum,
    scramble,
    select,
    to_float,
    to_int,
    when,
)
from texelier.field.coordinates import TEXEL_X, TEXEL_Y, Size
from texelier.field.image import Border, materialize, materialize_together
from texelier.patterns.canvas import Canvas
from texelier.patterns.grids import wrapped

_DENSITY = 512
_OUTLINE_DOUBLINGS, _REGION_QUADRUPLINGS = 18, 6
_SIDES = (-1, 0), (0, -1), (1, 0), (0, 1)
_TOP = _SIDES[1]
_BITS = 15
_MIDDLE = 1 << _BITS - 1
_HERE = (_MIDDLE << _BITS) + _MIDDLE
"""A way is this plus a `_move`: ahead in the high bits and aside in the low, so the farthest is the least."""

Side = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Region:
    """The region of a mask that a texel lies in, in the units of `uv`. Outside the mask all members are 0."""

    id: Field
    """A seed of its own, the same on both sides of the tile's border."""
    local: UV
    """The texel's position from the centre of the region's bounding box."""
    width: Field
    height: Field
    """Of that box. Along an axis on which the region never ends, the tile's side, and `local` is 0."""


def _move(side: Side, right: Value, down: Value) -> Field:
    ahead, aside = (right, down) if side[0] else (down, right)
    return to_int(ahead) * (-sum(side) << _BITS) + to_int(aside)


def _offset(side: Side, way: Field) -> tuple[Field, Field]:
    ahead, aside = _MIDDLE - (way >> _BITS), (way & (1 << _BITS) - 1) - _MIDDLE
    return (ahead * side[0], aside) if side[0] else (aside, ahead * side[1])


def _is_endless(texels: Field, side: Value) -> Field:
    return abs(texels) >= 2 * side


def _bounded(side: Side, way: Field, size: Size) -> Field:
    """Where a region never ends, a way would grow for ever. It loses whole tiles, and stays endless."""
    right, down = (
        select(_is_endless(n, tile), to_int(wrapped(n, tile)) + select(n > 0, 2, -3) * tile, n)
        for n, tile in zip(_offset(side, way), size, strict=True)
    )
    return _HERE + _move(side, right, down)


def _store(ways: list[Field], size: Size) -> list[Image]:
    return materialize_together([(way, "int32") for way in ways], size)


def _edge_toward(right: Value, down: Value) -> tuple[Field, Field]:
    """A texel's edge, counted from its top one. Column 2x holds top edges, and 2x + 1 left ones."""
    return 2 * maximum(right, 0) + abs(to_int(right)), maximum(down, 0)


def _outline_ways(inside: Image) -> list[Image]:
    """For each edge on an outline: the way to a far edge along it, and to its farthest texel on each side."""
    size = inside.size[0] * 2, inside.size[1]
    x, upright = TEXEL_X >> 1, TEXEL_X & 1

    def is_in(right: Value, down: Value) -> Field:
        return inside.load(x + right, TEXEL_Y + down) > 0

    # An edge is followed with its inner texel on the right hand, and turns so as not to cross a corner.
    own, other = is_in(0, 0), is_in(-upright, upright - 1)
    inner_x, inner_y = select(own, (to_int(0), to_int(0)), (-upright, upright - 1))
    out_x, out_y = select(own, (-upright, upright - 1), (upright, 1 - upright))
    ahead_x, ahead_y = inner_x - out_y, inner_y + out_x
    straight, inward = (ahead_x, ahead_y, out_x, out_y), (ahead_x + out_x, ahead_y + out_y, out_y, -out_x)
    onward = select(is_in(*inward[:2]), inward, straight)
    onward = select(is_in(ahead_x, ahead_y), onward, (inner_x, inner_y, -out_y, out_x))
    edge_x, edge_y = _edge_toward(*onward[2:])
    link = select(own != other, _HERE + _move(_TOP, 2 * onward[0] + edge_x - upright, onward[1] + edge_y), 0)
    links, *ways = _store([link, *(_HERE + _move(side, inner_x, inner_y) for side in _SIDES)], size)

    for _ in range(_OUTLINE_DOUBLINGS):
        right, down = _offset(_TOP, links.near())
        further = [_bounded(_TOP, links.near() + links.near(right, down) - _HERE, size)]
        for side, way in zip(_SIDES, ways, strict=True):
            beyond = way.near(right, down) + _move(side, floor((right + upright) * 0.5), down)
            further.append(minimum(way.near(), _bounded(side, beyond, inside.size)))
        links, *ways = _store(list(when(links.near() != 0, tuple(further), (to_int(0),) * 5)), size)
    return [links, *ways]


def _region_ways(inside: Image) -> list[Image]:
    """For each texel of the mask, the way to its region's farthest texel on each side."""
    size, (links, *outlines) = inside.size, _outline_ways(inside)
    firsts = []
    for side, outline in zip(_SIDES, outlines, strict=True):
        edge_x, edge_y = _edge_toward(*side)
        edge = 2 * TEXEL_X + edge_x, TEXEL_Y + edge_y
        way = outline.load(*edge) + _move(side, edge_x >> 1, edge_y)
        # An outline is followed one way only, so one that never ends may be heading away from this side.
        axis = abs(side[1])
        endless = _is_endless(_offset(_TOP, links.load(*edge))[axis], links.size[axis])
        way = select(endless, _HERE + _move(side, 2 * side[0] * size[0], 2 * side[1] * size[1]), way)
        firsts.append(select(inside.near(*side) > 0, _HERE + _move(side, *side), _bounded(side, way, size)))
    ways = _store([select(inside.near() > 0, first, _HERE) for first in firsts], size)

    for _ in range(_REGION_QUADRUPLINGS):
        further = []
        for side, image in zip(_SIDES, ways, strict=True):
            way = image.near()
            for _ in range(3):
                way += image.near(*_offset(side, way)) - _HERE
            further.append(_bounded(side, way, size))
        ways = _store(list(when(inside.near() > 0, tuple(further), (to_int(_HERE),) * 4)), size)
    return ways


def flood_fill(mask: Value, uv: UV, wrap: Border = "repeat") -> Region:
    """The regions where `mask` is over ½. Gaps narrower than 1 / 512 of a unit may not part them."""
    canvas = Canvas(uv, [mask], wrap, _DENSITY, _DENSITY)
    drawn = inside = materialize(canvas.drawn([mask])[0] > 0.5, canvas.size, "uint8")
    width, height = canvas.size
    if wrap == "clamp":
        # An empty row and column keep opposite sides apart.
        kept = select((width > TEXEL_X) & (height > TEXEL_Y), drawn.near(), 0)
        inside = materialize(kept, (width + 1, height + 1), "uint8")
    ways = _region_ways(inside)

    # The image may be finer than the canvas, so a texel on the outline looks among its four nearest.
    x, y = (to_int(floor(at)) for at in canvas.position)
    next_x, next_y = (n + select(at - n < 0.5, -1, 1) for at, n in zip(canvas.position, (x, y), strict=True))
    texel = next_x, next_y
    for nearer in ((x, next_y), (next_x, y), (x, y)):
        texel = select(inside.load(*nearer) > 0, nearer, texel)
    left, top, right, bottom = (
        _offset(side, way.load(*texel)) for side, way in zip(_SIDES, ways, strict=True)
    )

    def extent(axis: int, first: Field, last: Field) -> tuple[Field, Field, Field]:
        """Where the box starts in the tile, how far the texel is from its middle, and its length."""
        density, tile = canvas.density[axis], inside.size[axis]
        from_middle = canvas.position[axis] - texel[axis] - 0.5 * (first + last + 1)
        ending = wrapped(texel[axis] + first, tile), from_middle / density, (last - first + 1) / density
        return select(
            _is_endless(first, tile), (to_float(-1), to_float(0), to_float(canvas.period[axis])), ending
        )

    (column, u, wide), (row, v, high) = extent(0, left[0], right[0]), extent(1, top[1], bottom[1])
    # Two boxes may start alike, but not their top texels.
    peak = select((column < 0) | (row < 0), 0.0, wrapped(texel[0] + top[0], inside.size[0]))
    region = scramble(column, row, peak) | 1, u, v, wide, high
    id_, u, v, wide, high = select((to_float(mask) > 0) & (inside.load(*texel) > 0), region, (to_int(0),) * 5)
    return Region(id_, UV(u, v, uv.du, uv.dv), wide, high)
