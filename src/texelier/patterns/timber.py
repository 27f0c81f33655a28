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
    sign,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns.colors import warm
from texelier.patterns.grids import fitted, wrapped
from texelier.patterns.noises import fractal, noise, visibility
from texelier.patterns.pieces import own_place
from texelier.patterns.profiles import line_noise
from texelier.patterns.shapes import dot, fill, stroke
from texelier.patterns.voronoi import spots

_MEAN_LATE = 0.22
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
    """Over 0.5 on the end grain of a branch, and under 0.5 in the resin that soaks the wood round it."""
    crack: Field
    """1 in a knot's drying cracks and, more faintly, its rim and the pin knots of small shoots."""
    flow: UV
    """The board's coordinates, parted round the knots. Draw on these whatever follows the fibres."""

    def color(self, light: RGB, dark: RGB, contrast: Value = 1.0) -> RGB:
        shade = 0.36 + contrast * (0.65 * (self.late - _MEAN_LATE) + 0.4 * self.tone + 0.24 * self.fibre)
        # Past the dark colour it deepens by multiplying, so that no channel falls below zero.
        warmth = 0.05 * self.tone + 0.13 * clamp(shade - 0.36, -1, 1.5) + 0.15 * self.knot
        wood = warm(mix(light, dark, clamp(shade + self.knot)), warmth)
        return wood * exp2(0.06 - 0.6 * shade - 0.7 * contrast * self.pore - 1.5 * self.knot - 3 * self.crack)


def growth_rings(age: Field, seed: Value, footprint: Value = 0.0, sharpness: Value = 3) -> Field:
    """Latewood, from 0 to about 1: each ring darkens through its year of `age`, then stops short.

    `footprint` is how much `age` changes over a texel. A higher `sharpness` makes the dark part thinner.
    """
    span = clamp(footprint, 0.05, 1)
    power = sharpness + 1

    def grown(moment: Field) -> tuple[Field, Field]:
        """How much of its late wood the year has made by then, and how dark that year is."""
        year = floor(moment)
        return (moment - year) ** power, random(scramble(seed, year), 0, 0.45, 1.25)

    # The mean over the texel, which lies in two years at most.
    start, end = age - 0.5 * span, age + 0.5 * span
    (before, first), (after, second) = grown(start), grown(end)
    late = (first * ((floor(end) > floor(start)) - before) + second * after) / span
    return mix(0.85, late, visibility(0.8 * footprint)) / power


class _Branch(NamedTuple):
    flow: UV
    swell: Value
    """How much it thickens the trunk, from 0 far away to 1."""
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
    size = 0.07 + 0.08 * random(own, 1) ** 2
    u = (stretch - random(own, 3, -0.14, 0.14)) * spacing
    v = board.v - random(own, 4, -0.42, 0.42)
    # The pull fades before the stretch ends, so that the grain has no step there.
    reach = smoothstep(0.5, 0.12, abs(stretch))
    pull = reach / (1 + (0.4 * u * u + v * v) / (4 * size * size))
    # A branch leaves the trunk at a slant, so it drags the fibres into a crease right across the board.
    lean = random(own, 8, -1, 1)
    beside = u - 0.3 * lean * v
    drag = sign(lean) * 1.7 * size * reach / (1 + beside * beside / (0.025 + 0.3 * v * v) + 2 * v * v)
    slanted = u * random(own, 9, 0.85, 1.5) + v * random(own, 10, -0.45, 0.45)
    local = board.at(slanted, v).scaled(1 / size)
    parted = _Branch(board.shifted(0, drag - 0.9 * v * pull), pull, local, own)
    return when(random(own, 2) < share, parted, _Branch(board, 0.0, board.shifted(0, 99), own))


def _with_knot(wood: Grain, branch: _Branch) -> Grain:
    """End grain with a hard outline, trapped bark on one side, and drying cracks that start at the pith."""
    at = branch.local.rotated(random(branch.id, 5, 0, PI))
    radius = at.radius * (1 + 0.2 * wood.tone + 0.18 * wood.fibre + 0.3 * clamp(at.u * at.v, -1, 1))
    # On one side the branch is grown into the trunk, and its outline is lost among the fibres.
    core = fill(radius - 1, at, 0.3 * clamp(at.u - 0.3))
    pith = at.shifted(-0.25, 0.1)
    rings = growth_rings(pith.radius * 4.5 + 0.6 * wood.fibre, branch.id, at.footprint * 4.5, 2)
    bark = clamp(random(branch.id, 6, 0.02, 0.12) - 0.07 * at.u + 0.12 * wood.fibre, 0, 0.14)
    rim = 0.8 * stroke(radius - 0.95, bark, at)
    gape = random(branch.id, 7, 0.08, 0.15) - 0.1 * pith.radius + 0.04 * wood.fibre
    fault = stroke(pith.v + 0.12 * wood.fibre + 0.35 * abs(pith.u), maximum(gape, 0.0), at)
    fork = stroke(pith.u + 0.3 * pith.v + 0.1 * wood.fibre, maximum(gape - 0.06 * abs(pith.v - 0.3), 0.0), at)
    heart = core * random(branch.id, 11, 0, 0.6) * clamp(rings + 0.3 + wood.fibre)
    knotted = replace(
        wood,
        late=mix(wood.late, rings, core),
        knot=maximum(wood.knot, core * clamp(0.95 - 0.3 * pith.radius + 0.5 * rings)),
        crack=maximum(rim, fault, fork, heart),
    )
    return when(radius < 1.4 + at.footprint, knotted, wood)


def _pin_knots(board: UV, seed: Value, share: Value) -> tuple[Field, Field]:
    """The dark dots that small shoots leave, and how near the texel is to one."""
    pin = spots(own_place(board, seed), (1.3, 2.5), seed, 0.6)
    size = 0.03 * clamp(1 - random(pin.id) / maximum(0.35 * share, 1e-4)) ** 1.5
    at = pin.local.scaled(1 / 1.3, 1 / 2.5)
    near = clamp(1 - pin.local.radius * 5) ** 2 * size * 30
    dark = dot(at.shifted(at.v * random(pin.id, 1, -0.6, 0.6), 0), size)
    return when((size > 0) & (at.radius < 0.16 + at.footprint), (dark, near), (to_float(0), to_float(0)))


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
    pin, near_pin = (to_float(0), to_float(0)) if clear else _pin_knots(board, seed, knots)
    own = own_place(branch.flow, seed)

    # The tree neither grew straight nor round, and its fibres wander with it.
    drift, ripple = noise(own, (0.3, 0.7), 1), fractal(own, (0.7, 3), 2, 2, 0.4)
    fibres = own.shifted(0, (drift * 0.14 + ripple * 0.02) * bend)
    streaks = fractal(fibres, (0.6, 12), 2, 3, 0.9)
    finenesses = [(along * detail, across * detail) for along, across in ((5, 70), (16, 125))]
    vessels, hairs = (noise(fibres, fineness, 4 + index) for index, fineness in enumerate(finenesses))

    # A cut near the pith shows nested arches, and a cut to one side of it shows straight lines.
    side = random(seed, -41, -1, 1)
    run_out = board.u * (taper * random(seed, -45, -0.04, 0.04))
    across = branch.flow.v - spread * 1.5 * side * abs(side) + drift * bend * 0.5 + run_out
    depth = random(seed, -42, 0.3, 0.7) + board.u * (taper * random(seed, -43, -0.07, 0.07))
    from_pith = hypot(across, depth + (0.06 + bend * 0.25) * drift)
    radius = from_pith + 0.07 * branch.swell + 0.03 * near_pin + ripple * (0.008 + 0.035 * bend)
    steepness = minimum(abs(across) / (from_pith + 0.01) + 0.15 + branch.swell, 1.0)
    per_texel = board.footprint * steepness
    # Good and lean years come in runs, which is noise along the radius alone.
    runs = line_noise(radius, 6, seed, per_texel)
    years = rings * random(seed, -44, 1.3, 2.3)
    # Where the face grazes a ring, the least roughness would tear its edge into long teeth.
    rough = 0.004 * streaks + 0.004 * vessels * steepness**2 + 0.0015 * hairs
    age = (radius + 0.048 * runs + rough) * years

    # Vessels crowd into the dark part of a ring. Those that are too fine to show still darken it.
    coarse, fine = (visibility(maximum(u * board.du, v * board.dv)) for u, v in finenesses)
    late = growth_rings(age, seed, (per_texel + 0.004 * (1 - coarse)) * years, 4)
    opened = smoothstep(0.08, 0.5, 0.55 * vessels + 1.2 * hairs) + 0.26 - 0.08 * coarse**2 - 0.18 * fine
    # Figure comes and goes along a board, and fibres that dip below the face show as bands across it.
    figure = noise(own, (0.6, 1.4), 6)
    curl = noise(own.shifted(0.3 * ripple + 0.08 * streaks, 0), (5, 1.2), 7) * clamp(
        0.2 - figure + branch.swell
    )
    wood = Grain(
        late=late * maximum(1.25 + 1.3 * figure + 0.7 * vessels + 0.5 * streaks, 0.1),
        tone=0.6 * runs + 0.6 * drift + 0.45 * ripple + 0.5 * curl,
        fibre=0.85 * streaks + 0.5 * vessels + 0.7 * hairs,
        pore=opened * clamp(0.3 + 1.4 * late + 0.4 * runs, 0, 1.2),
        knot=0.45 * clamp(branch.swell**2 * (0.55 + streaks + 2.2 * late) + near_pin * (0.3 + late)),
        crack=0.8 * pin,
        flow=branch.flow,
    )
    return wood if clear else _with_knot(wood, branch)
