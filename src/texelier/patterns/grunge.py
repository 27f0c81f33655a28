"""Dirt and decay, as masks from 0 to 1. A `share` is about that much of the area, and may be a field."""

from dataclasses import dataclass

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp2,
    loop,
    maximum,
    minimum,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
)
from texelier.field.hashing import GOLDEN
from texelier.patterns.fracture import signed_byte
from texelier.patterns.grids import Pair, pair
from texelier.patterns.noises import fractal, noise, visibility, warp
from texelier.patterns.shapes import dot
from texelier.patterns.triangle_noises import Rough, clouds, level_under, rough
from texelier.patterns.voronoi import spots


def _times(frequency: Pair, along_u: Value, along_v: Value | None = None) -> tuple[Value, Value]:
    u, v = pair(frequency)
    return u * along_u, v * (along_u if along_v is None else along_v)


def _per_cell(amount: Value, frequency: Pair) -> tuple[Value, Value]:
    u, v = pair(frequency)
    return amount / u, amount / v


@dataclass(frozen=True, eq=False)
class Specks:
    mask: Field
    """How much of the texel they cover. One that is smaller than a texel fades."""
    depth: Field
    """A bowl under each, 1 deep for the largest and less for smaller ones."""
    halo: Field
    """A soft stain that bleeds out around them, from 0 to 1."""
    id: Field
    """The seed of the one that covers most of the texel."""


def specks(uv: UV, count: Pair, seed: Value, share: Value = 0.05, clustering: Value = 0.7) -> Specks:
    """Ragged spots in clusters: a few large ones and a great many small, as of rust, mould or bubbles.

    The largest is under half of 1 / `count` across. `clustering` runs from an even spread at 0 to 1, which
    leaves wide areas empty. `share` may be up to about 0.2.
    """
    crowd = fractal(uv, _times(count, 0.25), 3, scramble(seed, 1), 0.7)
    # Lowered as clustering rises, so that the share stays about the same.
    wanted = share * exp2(crowd * clustering * 6 - clustering * clustering * 1.0) * 4.0
    # A layer that was full would show its grid, so a dense cluster grows its spots as well.
    density, growth = minimum(wanted, 0.62), 0.13 + 0.05 * clamp(wanted - 0.3)
    place = warp(uv, _per_cell(0.055, count), scramble(seed, 2), _times(count, 4), 2, 0.7)
    State = tuple[Value, Value, Value, Value, Value, Value]

    def add_layer(index: Field, state: State) -> State:
        rate, clear, depth, halo, strongest, owner = state
        key = scramble(seed, 4, index)
        site = spots(place.shifted(signed_byte(key, 0), signed_byte(key, 1)), _times(count, rate), key, 0.4)
        bits = site.id * GOLDEN * GOLDEN
        # Spots shrink away toward a cluster's rim, where they would otherwise be cut off.
        size = clamp((density - abs(signed_byte(bits, 0))) * (2 / maximum(density, 1e-9)))
        radius = sqrt(size) * (growth + 0.05 * signed_byte(bits, 1))
        seen = clamp(2 - site.local.footprint * 4)
        mean = density * growth * growth * 2.45
        cover = dot(site.local, radius) * seen + mean * (1 - seen)
        square = site.local.u**2 + site.local.v**2
        bowl = sqrt(maximum(radius * radius - square, 0.0)) * (4.35 * seen / rate)
        bleed = maximum(1 - square * (1 / 0.09), 0.0) ** 2 * size * seen + mean * 1.3 * (1 - seen)
        return (
            rate * 1.45,
            clear * (1 - cover),
            maximum(depth, bowl),
            halo + (1 - halo) * bleed,
            maximum(strongest, cover),
            select(cover > strongest, site.id, owner),
        )

    start: State = (1.0, 1.0, 0.0, 0.0, 0.0, 0)
    _, clear, depth, halo, _, owner = loop(6, add_layer, start)
    return Specks(1 - to_float(clear), to_float(depth), to_float(halo), to_int(owner))


def stains(uv: UV, frequency: Pair, seed: Value, share: Value = 0.5) -> Field:
    """Where water has dried several times over: each stain darkens toward a sharp tide mark at its rim."""
    wet = rough(uv, frequency, 7, seed, 0.56, angular=False)
    drift = fractal(uv, _times(frequency, 2), 2, scramble(seed, 1), 0.6)
    load = fractal(uv, _times(frequency, 5), 4, scramble(seed, 2), 0.8)
    total: Value = 0.0
    for rise, lean, strength in ((0.0, 0.0, 1.0), (0.13, 0.3, -1.0), (0.24, -0.35, 0.6), (0.4, 0.15, -0.6)):
        level = level_under(share) + maximum(rise + lean * drift, 0.0)
        rim = clamp(0.45 + strength * (1.1 * drift + 0.7 * load))
        inside = maximum(wet.value - level, 0.0)
        # A texel that is wider than the mark holds only a part of it.
        reach = 0.035 + wet.spread
        mark = (0.035 / reach) / (1 + inside / reach) ** 2
        total += wet.above(level, 0.08 * (1 - rim) ** 3) * (0.11 + 0.07 * load + 0.75 * rim * mark)
    return clamp(total)


def flaking(uv: UV, frequency: Pair, seed: Value, share: Value = 0.3) -> Field:
    """Where a coat has come away: crisp, angular holes that crowd together and leave islands behind."""
    loose = rough(uv, frequency, 3, seed, 0.6, angular=False)
    chips = rough(uv, _times(frequency, 8), 4, scramble(seed, 1), 0.75, angular=True)
    both = Rough(0.7 * loose.value + 0.71 * chips.value, 0.7 * sqrt(loose.spread**2 + chips.spread**2))
    return both.above(level_under(share))


def drips(uv: UV, count: Value, seed: Value, length: Value = 0.3, share: Value = 0.5) -> Field:
    """Runs of dirt down a wall, which start sharply, wander, thin and fade within `length`.

    The widest are about `count` across, and finer ones run among them. `share` is how many of them run.
    """
    wander = fractal(uv, (count * 0.7, 3 / length), 3, scramble(seed, 1), 0.55)
    fibres = fractal(uv, (count * 5, 2 / length), 2, scramble(seed, 2), 0.8)
    source = noise(uv, (count * 0.5, 0.8 / length), scramble(seed, 3))
    ragged = noise(uv, (count * 7, count * 4), scramble(seed, 5))
    place = uv.shifted(wander * (0.07 / count), (0.035 * fibres + 0.012 * ragged) * length)
    wet = share * (1 + source * 1.8)
    State = tuple[Value, Value]

    def add_layer(index: Field, state: State) -> State:
        rate, clear = state
        key = scramble(seed, 4, index)
        counts = count * rate, sqrt(sqrt(rate)) / length
        at = place.shifted(signed_byte(key, 0), 0.0)
        # Each column starts at its own height.
        lane = spots(at.at(at.u, to_float(0.0)), counts, key, 0.0)
        site = spots(at.shifted(0.0, signed_byte(lane.id, 0) * uv.period[1]), counts, key, 0.0)
        run = (site.local.v + 0.5) / (0.7 + 0.3 * signed_byte(site.id, 0))
        left = clamp(1 - run)
        half = (0.2 + 0.12 * signed_byte(site.id, 1)) * (0.35 + 0.65 * left) * sqrt(clamp(run * 30))
        away = abs(site.local.u - 0.14 * signed_byte(site.id, 2))
        edge = site.local.du + half * 0.8
        body = clamp(0.5 + (half - away) / edge) - clamp(0.5 - (half + away) / edge)
        strength = clamp((wet - abs(signed_byte(site.id, 3))) * 2)
        seen = visibility(site.local.du * 1.5)
        mean = clamp(wet) ** 2 * 0.07
        return rate * 1.55, clear * (1 - 0.75 * (body * left * strength * seen + mean * (1 - seen)))

    start: State = (1.0, 1.0)
    return clamp((1 - loop(5, add_layer, start)[1]) * (1 + 0.8 * fibres + 0.25 * ragged))


def smudges(uv: UV, frequency: Pair, seed: Value, share: Value = 0.5) -> Field:
    """Grime that has been wiped: smears that lie in several directions and break up into grain."""
    place = warp(uv, _per_cell(0.3, frequency), scramble(seed, 1), frequency, 1)
    grain = clouds(uv, _times(frequency, 24), 2, scramble(seed, 3), 1.0)
    clear: Value = 1.0
    for stream, stretch in ((4, (2.0, 7.0)), (5, (9.0, 2.5))):
        patch = fractal(uv, _times(frequency, 1.5), 3, scramble(seed, stream), 0.6)
        smear = fractal(place, _times(frequency, *stretch), 3, scramble(seed, stream, 1), 0.8)
        dirt = 0.92 * patch + 0.3 * smear + 0.2 * grain - level_under(1 - sqrt(clamp(1 - share)))
        clear *= 1 - 0.8 * smoothstep(-0.25, 0.7, dirt)
    return 1 - to_float(clear)
