"""How hard things break: cracks, and flakes that leave a step."""

from dataclasses import dataclass
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    hypot,
    loop,
    maximum,
    minimum,
    random,
    scramble,
    sign,
    sqrt,
    to_float,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2
from texelier.patterns.grids import Pair, pair
from texelier.patterns.noises import fractal, noise, visibility
from texelier.patterns.triangle_noises import first_amplitude, jagged
from texelier.patterns.voronoi import cells, spots

_SPLITS = 4
"""Each first plate is split this often, so it is 4 plates across."""


def signed_byte(bits: Field, index: int) -> Field:
    """One of four numbers from −1 to 1 in an id. It costs a fraction of `random`."""
    return to_float(bits << 8 * index) * 2.0**-31


@dataclass(frozen=True, eq=False)
class Cracks:
    """A network of cracks and the plates between them. Lengths are in the units of `uv`."""

    mask: Field
    """How much of the texel is open crack. A crack thinner than a texel fades."""
    distance: Field
    """To the nearest open crack's side, and negative inside it."""
    edge: Field
    """To the plate's border, whether it has opened or not."""
    id: Field
    """The plate's seed."""


class _Plate(NamedTuple):
    id: Value
    u: Value
    v: Value
    """The texel's position from the plate's middle."""
    across_u: Value
    across_v: Value
    """The direction across the last crack."""
    size: Value
    edge: Value
    distance: Value
    mask: Value


def cracks(
    uv: UV, count: Pair, seed: Value, width: Value = 0.03, extent: Value = 0.6, jaggedness: Value = 1.0
) -> Cracks:
    """Cracks around about `count` plates across. A later crack ends on an older one, in a T.

    `width` is that of the widest, as a share of a plate. `extent` runs from no crack at 0, through a few that
    taper and die out, to a closed network at 1. Both may be fields.
    """
    along_u, along_v = map(to_float, pair(count))
    plate_size = 1 / sqrt(along_u * along_v)
    place = jagged(uv, 0.24 * jaggedness, (along_u * 0.9, along_v * 0.9), 5, scramble(seed, 1), 0.54)
    first = cells(place, (along_u / 4, along_v / 4), seed)
    # Lengths below are in first plates.
    unit, texel = sqrt(uv.du * uv.dv / (first.local.du * first.local.dv)), first.local.footprint
    stress = noise(uv, (along_u / 2.5, along_v / 2.5), scramble(seed, 3))
    gape = fractal(uv, (along_u * 3, along_v * 3), 3, scramble(seed, 4), 0.8)
    half_width = width * (0.5 * plate_size / unit) * maximum(0.8 + 0.9 * gape, 0.15)
    drive = extent * 3.4 - 1.0 + stress * (4.4 * extent * (1 - extent))

    def crack(plate: _Plate, away: Field, opening: Field, thinning: Value) -> _Plate:
        half = half_width * thinning * clamp(opening * 1.6)
        covered = clamp(0.5 + (half - away) / texel) - clamp(0.5 - (half + away) / texel)
        # Past a crack's tip, the distance grows along its line too.
        distance = hypot(away, minimum(opening, 0.0) * 0.4) - half
        return plate._replace(
            edge=minimum(plate.edge, away),
            distance=minimum(plate.distance, distance),
            mask=maximum(plate.mask, covered),
        )

    def split(level: Field, plate: _Plate) -> _Plate:
        key = scramble(plate.id)
        lean = signed_byte(key, 0) * 0.55
        scale = 1 / sqrt(1 + lean * lean)
        across_u = (lean * plate.across_u - plate.across_v) * scale
        across_v = (lean * plate.across_v + plate.across_u) * scale
        along = (plate.v * across_u - plate.u * across_v) / plate.size
        cut = signed_byte(key, 1) * plate.size * 0.22
        away = (
            plate.u * across_u
            + plate.v * across_v
            - cut
            + along * along * plate.size * signed_byte(key, 2) * 0.2
        )
        # A crack starts wide at the older one beside it, and may die out on its way across.
        opening = (
            drive
            - 0.55
            - 0.17 * level
            + 0.25 * signed_byte(key, 3)
            - minimum(plate.edge / plate.size, 1.0) * 0.6
        )
        plate = crack(plate, abs(away), opening, 0.75 / (1 + 0.3 * level))
        move = cut * 0.5 + sign(away) * plate.size * 0.3
        return plate._replace(
            id=key + (away > 0),
            u=plate.u - across_u * move,
            v=plate.v - across_v * move,
            across_u=across_u,
            across_v=across_v,
            size=plate.size * 0.72,
        )

    heading = random(first.id, 1, -1, 1), random(first.id, 2, -1, 1)
    length = maximum(hypot(*heading), 1e-6)
    whole = _Plate(
        first.id, first.local.u, first.local.v, heading[0] / length, heading[1] / length, 0.85, 9.0, 9.0, 0.0
    )
    opening = drive - 0.25 + random(first.id ^ first.neighbor, 1, -0.2, 0.2)
    plate = loop(_SPLITS, split, crack(whole, first.edge, opening, 1.0))
    return Cracks(to_float(plate.mask), plate.distance * unit, plate.edge * unit, scramble(plate.id))


def flakes(uv: UV, count: Pair, layers: Value, seed: Value, gain: Value = 0.85) -> Field:
    """Signed relief of angular flakes, each with a sharp broken side and a side that fades into the surface.

    The largest are `count` across. Each layer is a fifth smaller than the last and `gain` times as deep.
    A count such as (3, 20) gives the laminae of slate.
    """
    along_u, along_v = map(to_float, pair(count))
    place = jagged(uv, 0.36, (along_u * 2.5, along_v * 2.5), 4, scramble(seed, -1), 0.55)
    State = tuple[Value, Value, Value]

    def add_layer(index: Field, state: State) -> State:
        rate, depth, total = state
        key = scramble(seed, index)
        at = place.shifted(signed_byte(key, 0), signed_byte(key, 1))
        site = spots(at, (along_u * rate, along_v * rate), key, jitter=0.0)
        u, v, bits = site.local.u, site.local.v, site.id * GOLDEN
        to_u, to_v = signed_byte(site.id, 0), signed_byte(site.id, 1)
        scale = 1 / sqrt(to_u * to_u + to_v * to_v + 1e-6)
        ahead, aside = (u * to_u + v * to_v) * scale, (v * to_u - u * to_v) * scale
        # The broken side is three straight cuts, and the rest fades out within the cell.
        broken = minimum(
            0.14 + 0.08 * signed_byte(bits, 0) - ahead + aside * 0.35 * signed_byte(bits, 1),
            0.2 + 0.08 * signed_byte(bits, 2) - 0.6 * ahead - 0.8 * aside,
            0.2 + 0.08 * signed_byte(bits, 3) - 0.6 * ahead + 0.8 * aside,
        )
        fade = maximum(1 - 4 * (u * u + v * v), 0.0) * clamp(0.7 + 1.5 * ahead)
        seen = visibility(site.local.footprint * 2)
        flake = clamp(0.5 + broken / site.local.footprint) * fade * signed_byte(site.id * ROOT_2, 0)
        return rate * 1.25, depth * gain, when(seen > 0, total + flake * (depth * seen), total)

    start: State = (1.0, 2.3 * first_amplitude(layers, gain), 0.0)
    return to_float(loop(layers, add_layer, start)[2])
