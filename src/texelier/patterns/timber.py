"""Wood grain, found by cutting a board through a trunk's growth rings."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns.colors import warm
from texelier.patterns.grids import fitted, wrapped
from texelier.patterns.noises import noise, visibility
from texelier.patterns.pieces import own_place
from texelier.patterns.profiles import line_noise
from texelier.patterns.shapes import fill, stroke

_MEAN_LATE = 0.24
_KNOT_SPACING = 1.7
_TRUNK_WIDTHS = 16.0


@dataclass(frozen=True, eq=False)
class Grain:
    """The face of a board. Make its colour with `color`, and its relief and sheen from the parts."""

    late: Field
    """1 in the dark, hard wood that ends each year's ring."""
    tone: Field
    """Signed, broad bands of colour that follow the rings."""
    fibre: Field
    """Signed, fine streaks."""
    pore: Field
    """1 in the short dashes where the saw opened a vessel."""
    knot: Field
    """1 on the end grain of a branch."""
    crack: Field
    """1 in a knot's drying cracks and, more faintly, its rim."""
    flow: UV
    """The board's coordinates, parted round the knots. Draw on these whatever follows the fibres."""

    def color(self, light: RGB, dark: RGB, contrast: Value = 1.0) -> RGB:
        shade = 0.38 + contrast * (0.8 * (self.late - _MEAN_LATE) + 0.45 * self.tone + 0.28 * self.fibre)
        # Past the dark colour it deepens by multiplying, so that no channel falls below zero.
        wood = warm(mix(light, dark, clamp(shade + self.knot)), 0.07 * self.tone + 0.15 * self.knot)
        return wood * exp2(0.06 - 0.55 * shade - 0.7 * contrast * self.pore - self.knot - 2.5 * self.crack)


def growth_rings(age: Field, seed: Value, footprint: Value = 0.0, sharpness: Value = 3) -> Field:
    """Latewood, from 0 to about 1: each ring darkens through its year of `age`, then stops short.

    `footprint` is how much `age` changes over a texel. A higher `sharpness` makes the dark part thinner.
    """
    year = floor(age)
    season = age - year
    winter = minimum(0.04 + 1.2 * footprint, 0.5)
    ring = minimum((season / (1 - winter)) ** sharpness, (1 - season) / winter)
    # A wider fall only smooths the ring, so it must not add to it.
    mean = 0.96 / (sharpness + 1) + 0.02
    ring *= mean / ((1 - winter) / (sharpness + 1) + 0.5 * winter)
    strength = random(scramble(seed, year), 0, 0.45, 1.25)
    return mix(0.85 * mean, ring * strength, visibility(1.5 * footprint))


class _Branch(NamedTuple):
    flow: UV
    swell: Value
    """How much it thickens the trunk."""
    local: UV
    """The position from its centre, in its radii."""
    id: Value


def _branch(board: UV, seed: Value, share: Value) -> _Branch:
    """One branch in `share` of the board's stretches."""
    count = fitted(1 / _KNOT_SPACING, board.period[0])
    spacing = board.period[0] / count
    along = board.u / spacing + random(seed, -40)
    own = scramble(seed, wrapped(floor(along), count), -1)
    stretch = along - floor(along) - 0.5
    size = 0.045 + 0.1 * random(own, 1) ** 2
    present = to_float(random(own, 2) < share)
    u = (stretch - random(own, 3, -0.12, 0.12)) * spacing
    v = board.v - random(own, 4, -0.33, 0.33)
    # The pull fades before the stretch ends, so that the grain has no step there.
    pull = present * smoothstep(0.5, 0.15, abs(stretch)) / (1 + (0.2 * u * u + v * v) / (3 * size * size))
    local = board.at(u * 0.78 + (1 - present) * 9, v).scaled(1 / size)
    return _Branch(board.shifted(0, -0.9 * v * pull), pull * size * 1.5, local, own)


def _with_knot(wood: Grain, branch: _Branch) -> Grain:
    """End grain with rings of its own, a dark rim and a star of drying cracks."""
    at = branch.local.rotated(random(branch.id, 5, 0, PI))
    radius = at.radius * (1 + 0.15 * wood.tone + 0.05 * wood.fibre)
    core = fill(radius - 1, at, 0.12)
    rings = growth_rings(radius * 4.5, branch.id, at.footprint * 4.5)
    rim = stroke(radius - 1, 0.07, at, 0.16) * random(branch.id, 6, 0.3, 0.8)
    star = minimum(abs(at.u + 0.08 * wood.fibre + 0.3 * abs(at.v)), abs(at.v) + maximum(-at.u, 0.015))
    crack = stroke(star, maximum(random(branch.id, 7, 0.01, 0.07) - 0.06 * radius, 0.0), at)
    knotted = replace(wood, late=mix(wood.late, rings, core), knot=core, crack=maximum(rim, crack))
    return when(radius < 1.4 + at.footprint, knotted, wood)


def wood_grain(
    board: UV,
    seed: Value,
    rings: Value = 8,
    bend: Value = 0.3,
    *,
    knots: Value = 0.0,
    detail: Value = 1.0,
    taper: Value = 1.0,
    spread: Value = 1.0,
    repeat: Value = 64.0,
) -> Grain:
    """The face of one board. `board` is in board widths from its centre, with u along the fibres.

    About `rings` lines cross it, and `bend` (0 to 1) makes them wander. `knots` (0 to 1) is how many there
    are, and `detail` makes the fibres finer. With `taper` 0 the cut is parallel to the trunk, and the grain
    closes every `repeat` widths. With `spread` 0 every board is cut through the middle of its tree.
    """
    board = replace(board, period=(repeat, _TRUNK_WIDTHS))
    clear = not isinstance(knots, Field) and knots == 0
    branch = _Branch(board, 0.0, board, 0) if clear else _branch(board, seed, knots)
    own = own_place(branch.flow, seed)

    drift, ripple = noise(own, (0.33, 1), 1), noise(own, (0.8, 5.5), 2)
    fibres = own.shifted(0, drift * bend * 0.08)
    finenesses = [(along * detail, across * detail) for along, across in ((1, 37), (6, 75), (17, 120))]
    fibre, vessels, hairs = (noise(fibres, fineness, 3 + index) for index, fineness in enumerate(finenesses))

    # A cut near the pith shows nested arches, and a cut to one side of it shows straight lines.
    across = branch.flow.v - spread * random(seed, -41, -0.95, 0.95) ** 3 + drift * bend * 0.3
    depth = random(seed, -42, 0.35, 0.7) + board.u * (taper * random(seed, -43, -0.11, 0.11))
    radius = hypot(across, depth + bend * 0.25 * drift) + branch.swell + ripple * (0.005 + 0.018 * bend)
    per_texel = board.footprint * minimum(abs(across) * 1.6 + 0.25 + 3 * branch.swell, 1.1)
    # Good and lean years come in runs, which is noise along the radius alone.
    runs = 0.8 * line_noise(radius, 7, seed, per_texel)
    age = (radius + 0.045 * runs + 0.003 * fibre + 0.004 * vessels + 0.004 * hairs) * rings * 1.7
    late = growth_rings(age, seed, per_texel * rings * 1.7)

    # Vessels crowd into the dark part of a ring. Those that are too fine to show still darken it.
    coarse, fine = (visibility(maximum(u * board.du, v * board.dv)) for u, v in finenesses[1:])
    opened = smoothstep(0.08, 0.5, 0.55 * vessels + 1.2 * hairs) + 0.26 - 0.08 * coarse**2 - 0.18 * fine
    wood = Grain(
        late=late * (1 + 0.6 * vessels - 0.6 * ripple),
        tone=0.7 * runs + 0.6 * drift + 0.55 * ripple,
        fibre=0.7 * fibre + 0.5 * vessels + 0.9 * hairs,
        pore=opened * clamp(0.33 + 1.4 * late + 0.4 * runs, 0, 1.2),
        knot=to_float(0),
        crack=to_float(0),
        flow=branch.flow,
    )
    return wood if clear else _with_knot(wood, branch)
