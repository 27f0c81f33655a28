"""Points scattered one to a grid cell, and the patterns made from them. Distances are in cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar, get_args

from texelier.errors import check_choice
from texelier.field import (
    UV,
    Field,
    Value,
    floor,
    loop,
    maximum,
    minimum,
    scramble,
    select,
    sqrt,
    to_float,
    to_int,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns.grids import Pair, grid
from texelier.patterns.shapes import smooth_min

B = TypeVar("B")
Metric = Literal["euclidean", "manhattan", "chebyshev"]

_FAR = 1e3


@dataclass(frozen=True, eq=False)
class Site:
    """One scattered point, seen from a texel."""

    id: Field
    """A seed of its own, the same on both sides of the tile's border."""
    local: UV
    """The texel's position from the point."""


@dataclass(frozen=True, eq=False)
class Cell(Site):
    """The region around the nearest point. Only the members that are used get computed."""

    nearest: Field
    second: Field
    edge: Field
    """The distance to the region's border: true for `euclidean`, and (second − nearest) / 2 otherwise."""
    neighbor: Field
    """The id across the nearest border."""


class _Sites:
    def __init__(self, uv: UV, count: Pair, seed: Value, jitter: Value) -> None:
        self.grid = grid(uv, count)
        self.at = self.grid.at
        self.key, self.jitter = scramble(seed), jitter

    def site(self, column: Field, row: Field) -> Site:
        inside = [to_int(index) for index in self.grid.wrap(column, row)]
        bits = (inside[0] * GOLDEN ^ (inside[1] * ROOT_2 + self.key)) * ROOT_5
        bits = (bits ^ bits >> 15) * ROOT_3
        reach = self.jitter * 2.0**-32
        u = self.at.u - (column + 0.5) - to_float(bits) * reach
        v = self.at.v - (row + 0.5) - to_float(bits * GOLDEN) * reach
        return Site(bits, self.local(u, v))

    def local(self, u: Value, v: Value) -> UV:
        return UV(to_float(u), to_float(v), self.at.du, self.at.dv)

    def fold(self, span: int, visit: Callable[[Site, B], B], start: B, unroll: bool = True) -> B:
        """Visit the `span` × `span` sites nearest to the texel, in the same order from anywhere."""
        left, top = (floor(axis - (span - 1) / 2) for axis in (self.at.u, self.at.v))

        def visit_row(row: Field, state: B) -> B:
            if not unroll:
                return loop(
                    span, lambda column, inner: visit(self.site(left + column, top + row), inner), state
                )
            for column in range(span):
                state = visit(self.site(left + column, top + row), state)
            return state

        return loop(span, visit_row, start)


class _Best(NamedTuple):
    measure: Value
    id: Value
    u: Value
    v: Value


def cells(
    uv: UV,
    count: Pair,
    seed: Value,
    jitter: Value = 1.0,
    *,
    metric: Metric = "euclidean",
    size_variance: Value = 0.0,
    rounding: Value = 0.0,
) -> Cell:
    """Voronoi cells, `count` across the classic tile. `jitter` 0 is a square grid.

    `size_variance` (0 to 1) lets some cells grow at their neighbours' cost. `rounding` is the reach, in
    cells, over which `edge` rounds off corners; it is then a little below 0 where three cells meet.
    """
    check_choice("metric", metric, get_args(Metric))
    sites, straight = _Sites(uv, count, seed, jitter), metric == "euclidean"
    equal_sizes = not isinstance(size_variance, Field) and size_variance == 0

    def distance(u: Value, v: Value) -> Field:
        """Squared, for `euclidean`."""
        u, v = to_float(u), to_float(v)
        if straight:
            return u * u + v * v
        return abs(u) + abs(v) if metric == "manhattan" else maximum(abs(u), abs(v))

    def measure(site: Site) -> Field:
        plain = distance(site.local.u, site.local.v)
        return plain if equal_sizes else plain + to_float(site.id & 255) * (size_variance * 0.35 / 255)

    def keep_nearest(site: Site, best: _Best) -> _Best:
        return select(
            measure(site) < best.measure, _Best(measure(site), site.id, site.local.u, site.local.v), best
        )

    # Three cells each way can miss the nearest site only by the other metrics, or when sizes differ.
    own = sites.fold(3 if straight and equal_sizes else 4, keep_nearest, _Best(_FAR, 0, 0.0, 0.0))

    Borders = tuple[Value, Value, Value, Value]

    def keep_borders(site: Site, state: Borders) -> Borders:
        second, closest, neighbor, edge = state
        apart = (site.local.u - own.u) ** 2 + (site.local.v - own.v) ** 2
        gap = (measure(site) - own.measure) / (2 * sqrt(apart) if straight else 2)
        gap = select(apart > 0, gap, _FAR)
        sharp = not isinstance(rounding, Field) and rounding == 0
        return (
            minimum(second, select(apart > 0, distance(site.local.u, site.local.v), _FAR)),
            minimum(closest, gap),
            select(gap < closest, site.id, neighbor),
            minimum(edge, gap) if sharp else smooth_min(edge, gap, rounding),
        )

    start: Borders = (_FAR, _FAR, 0, _FAR)
    second, _, neighbor, edge = sites.fold(4, keep_borders, start)
    finish = sqrt if straight else to_float
    return Cell(
        id=to_int(own.id),
        local=sites.local(own.u, own.v),
        nearest=finish(distance(own.u, own.v)),
        second=finish(second),
        edge=to_float(edge),
        neighbor=to_int(neighbor),
    )


def spots(uv: UV, count: Pair, seed: Value, jitter: Value = 0.5) -> Site:
    """The point of the texel's own grid cell: the cheapest way to place pits, dots and sparkles.

    Whatever is drawn around it must stay within (1 − `jitter`) / 2.
    """
    sites = _Sites(uv, count, seed, jitter)
    return sites.site(floor(sites.at.u), floor(sites.at.v))


def scatter(
    uv: UV,
    count: Pair,
    seed: Value,
    draw: Callable[[Site, B], B],
    start: B,
    jitter: Value = 1.0,
    span: int = 3,
) -> B:
    """Run `state = draw(site, state)` for each point nearby, to lay down pieces that overlap.

    A piece may reach (`span` − `jitter`) / 2 from its point. The cost grows with the square of `span`.
    """
    return _Sites(uv, count, seed, jitter).fold(span, draw, start, unroll=False)
