"""Put copies of a baked piece on the tile: one decal, or many that are scattered. Lengths are in metres."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from math import ceil, gcd, sqrt
from typing import Any

from texelier.baking.stacking.planes import Members, Step, plane, read, read_factors, without_factors, written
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
    scramble,
    texel_uv,
    to_int,
    variable,
    when,
)
from texelier.field.bundles import map_bundles
from texelier.field.image import source_image
from texelier.lengths import Tile
from texelier.patterns.grids import wrapped
from texelier.recipes import Surface
from texelier.recipes.laying import Scatter

_LARGEST_STOPS = 0.8
"""At `variation` 1, the largest piece is this many doublings over `size`, and the smallest as far under."""


def _piece_at(members: Members, at: UV, cell: tuple[Value, Value]) -> Surface:
    """The piece at a position from its centre, in its widths. Every member is weighted by its alpha."""
    width, height = plane("piece", "height").size
    columns, rows = variable("variant_cols"), variable("variant_rows")
    u, v = at.u + 0.5, at.v * variable("aspect") + 0.5
    edge = minimum(0.5 - abs(at.u), 0.5 / variable("aspect") - abs(at.v))
    inside = clamp(0.5 + edge / at.footprint)
    x, y = (cell[0] + u) * (width / columns) - 0.5, (cell[1] + v) * (height / rows) - 0.5

    def tap(right: int, down: int) -> Surface:
        column, row = to_int(floor(x)) + right, to_int(floor(y)) + down
        texel = read(
            "piece",
            without_factors(members) - {"piece", "bump"},
            lambda image: image.load(column, row, "clamp"),
        )
        weight = (fract(x) if right else 1 - fract(x)) * (fract(y) if down else 1 - fract(y))
        return _times(replace(texel, alpha=1.0), weight * inside * texel.alpha)

    total: Surface = map_bundles(lambda a, b, c, d: a + b + c + d, tap(0, 0), tap(1, 0), tap(0, 1), tap(1, 1))
    return replace(total, height_scale=0.0, emissive_intensity=0.0)


def _times(surface: Surface, factor: Value) -> Surface:
    scaled: Surface = map_bundles(lambda member: member * factor, surface)
    return scaled


def _stored(weighted: Surface, depth: Value, members: Members) -> Step:
    plain = _times(weighted, 1 / maximum(weighted.alpha, 1e-6))
    scales: dict[str, Any] = {"height_scale": depth, "emissive_intensity": variable("piece.glow")}
    return written(replace(plain, alpha=weighted.alpha, **scales, **read_factors("piece", members)))


@lru_cache(maxsize=32)
def decal_step(members: Members) -> Step:
    """Its period is the tile in metres. A decal that passes a border comes back on the other side."""
    uv, size = texel_uv(), variable("decal.size")
    u, v = (
        (fract(axis / side - variable(f"decal.at.{name}") + 0.5) - 0.5) * side
        for axis, side, name in zip((uv.u, uv.v), uv.period, "uv", strict=True)
    )
    at = uv.at(u, v).rotated(variable("decal.angle") * (PI / 180)).scaled(1 / size)
    piece = _piece_at(members, at, (0.0, 0.0))
    return _stored(when(_within(at), piece, _nothing(piece)), variable("piece.depth"), members)


def _within(at: UV) -> Field:
    return (abs(at.u) < 0.5 + at.footprint) & (abs(at.v) < 0.5 / variable("aspect") + at.footprint)


def _nothing(like: Surface) -> Surface:
    blank: Surface = map_bundles(lambda _: 0.0, like)
    return blank


def scatter_variables(scatter: Scatter, count: int, tile: Tile, aspect: float) -> Mapping[str, float]:
    """A grid with a cell for each piece and a few to spare, and how many cells a piece can reach across."""
    columns = max(1, min(count, round(sqrt(count * tile[0] / tile[1]))))
    rows = max(1, ceil(count / columns))
    cells = columns * rows
    radius = 0.5 * scatter.size * sqrt(1 + aspect**-2) * 2 ** (_LARGEST_STOPS * scatter.variation)
    # Stepping through the cells by this much visits each once, which spreads out the empty ones.
    stride = next(step for step in range(round(0.618 * cells) % 20011, 2**31) if gcd(step, cells) == 1)
    reach = {"u": radius * columns / tile[0] + _STRAY, "v": radius * rows / tile[1] + _STRAY}
    return {
        "pieces": count,
        "columns": columns,
        "rows": rows,
        "stride": stride,
        **{f"reach.{axis}": cells for axis, cells in reach.items()},
        **{f"span.{axis}": ceil(2 * cells) for axis, cells in reach.items()},
    }


_STRAY = 0.9
"""How far a piece may lie from its cell's middle, in cells. Past ½, pieces bunch and leave gaps."""


@lru_cache(maxsize=32)
def scatter_step(members: Members, masked: bool) -> Step:
    """Its period is the tile in metres. The mask keeps or drops each piece whole."""
    uv, variation = texel_uv(), variable("scatter.variation")
    columns, rows = variable("columns"), variable("rows")
    cell_width, cell_height = uv.period[0] / columns, uv.period[1] / rows
    left = floor(uv.u / cell_width - 0.5 - variable("reach.u")) + 1
    top = floor(uv.v / cell_height - 0.5 - variable("reach.v")) + 1
    depth = variable("piece.depth") * exp2(_LARGEST_STOPS * variation)

    def drop(column: Field, row: Field, below: Surface) -> Surface:
        index = to_int(wrapped(row, rows) * columns + wrapped(column, columns))
        own = scramble(variable("scatter.seed", "int"), index)
        u = (column + 0.5 + random(own, 0, -_STRAY, _STRAY)) * cell_width
        v = (row + 0.5 + random(own, 1, -_STRAY, _STRAY)) * cell_height
        exists = index * variable("stride", "int") % to_int(columns * rows) < variable("pieces", "int")
        if masked:
            exists &= source_image("wanted", "uint16").sample(uv.at(u, v)) > random(own, 2, 1, 65534)
        scale = exp2(random(own, 3, -_LARGEST_STOPS, _LARGEST_STOPS) * variation)
        turn = random(own, 4, -PI, PI) * variable("scatter.spin")
        at = uv.shifted(-u, -v).rotated(turn).scaled(1 / (scale * variable("scatter.size")))
        cell = (
            floor(random(own, 5) * variable("variant_cols")),
            floor(random(own, 6) * variable("variant_rows")),
        )
        piece = _piece_at(members, at, cell)
        shade = exp2(random(own, 7, -1.2, 0.6) * variation)
        piece = replace(piece, albedo=piece.albedo * shade, height=piece.height * scale)
        laid: Surface = map_bundles(lambda lower, upper: lower * (1 - piece.alpha) + upper, below, piece)
        near = when(abs(uv.u - u) < variable("reach.u") * cell_width, exists & _within(at), False)
        return when(near, laid, below)

    def drop_row(row: Field, heap: Surface) -> Surface:
        return loop(
            variable("span.u", "int"), lambda column, below: drop(left + column, top + row, below), heap
        )

    heap = loop(variable("span.v", "int"), drop_row, _nothing(_piece_at(members, uv, (0, 0))))
    return _stored(heap, depth, members)
