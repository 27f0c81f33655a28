"""The small marks that air, tools and handling leave on a face."""

from texelier.field import (
    PI,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    when,
)
from texelier.patterns.grids import Pair
from texelier.patterns.noises import visibility
from texelier.patterns.pieces import own_place, tilt
from texelier.patterns.shapes import circle, fill, stroke
from texelier.patterns.voronoi import Site, scatter, spots

_LARGEST_PORE = 0.19
_MEAN_PORE_AREA = PI * _LARGEST_PORE**2 * (0.16 / 3 + 0.48 / 4 + 0.36 / 5)
_MEAN_SCALLOP = 0.205


def pores(uv: UV, count: Pair, seed: Value, share: Value = 0.5) -> Field:
    """A mask of holes, most of them small, in `share` of a grid's cells."""
    pore = spots(uv, count, seed, 0.6)
    size = clamp(1 - random(pore.id) / maximum(share, 1e-4))
    radius, texel = _LARGEST_PORE * size * (0.4 + 0.6 * size), pore.local.footprint
    # A smoothed edge adds to a small disc's area, so the disc is dimmed by as much.
    drawn = maximum(radius, 0.5 * texel)
    hole = fill(circle(pore.local, drawn), pore.local) * (radius**2 / (drawn**2 + texel**2 / 12))
    return mix(_MEAN_PORE_AREA * clamp(share), hole, visibility(texel))


def scallops(uv: UV, count: Pair, seed: Value, slant: Value = 0.6) -> Field:
    """Shallow scars, as a hammer leaves them: about 0 in a scar, and 0.5 on the sharp crests between."""

    def strike(site: Site, state: tuple[Value, Value]) -> tuple[Value, Value]:
        spread = site.local.u**2 + site.local.v**2
        # Every scar has risen past the cap of 1 before the search loses sight of it.
        bowl = spread + tilt(site.local, site.id, slant) * maximum(1 - spread, 0.0)
        return minimum(state[0], bowl), site.local.footprint

    start: tuple[Value, Value] = (1.0, 0.0)
    lowest, footprint = scatter(uv, count, seed, strike, start)
    return mix(_MEAN_SCALLOP, lowest, visibility(footprint))


def scratches(uv: UV, count: Value, seed: Value, layers: Value = 4, half_width: Value = 0.0005) -> Field:
    """A mask of thin, slightly bowed cuts in all directions. The longest are about 0.7 / `count` long.

    Each of the `layers` holds more and shorter cuts than the last. `half_width` is in the units of `uv`.
    """

    def add_layer(layer: Field, mask: Field) -> Field:
        own, cells = scramble(seed, layer), count * exp2(0.4 * layer)
        site = spots(own_place(uv, own), cells, own, 0.3)
        cut = site.local.rotated(random(site.id, 0, 0, PI))
        taper = clamp(1 - (cut.u / random(site.id, 1, 0.1, 0.34)) ** 2)
        bow = random(site.id, 2, -0.25, 0.25) * cut.u**2
        width = half_width * cells * random(site.id, 3, 0.6, 1.3)
        force = 0.15 + 0.85 * random(site.id, 4) ** 2
        marked = maximum(mask, stroke(cut.v - bow, width * taper, cut) * force)
        return when((abs(cut.u) < 0.34) & (abs(cut.v) < 0.03 + width + cut.footprint), marked, mask)

    return loop(layers, add_layer, 0.0)
