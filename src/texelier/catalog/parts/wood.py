"""Wood grain, found by cutting a board through a trunk's growth rings."""

from dataclasses import dataclass

from texelier.catalog.parts.quick_noise import wander
from texelier.field import (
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
)
from texelier.patterns import noise, visibility, warm


@dataclass(frozen=True, eq=False)
class Grain:
    late: Field
    """1 in the dark, hard wood that ends each year's ring."""
    tone: Field
    """Signed, broad bands of colour that follow the rings."""
    fibre: Field
    """Signed, fine streaks."""
    pore: Field
    """1 in the short dashes where the saw opened a vessel."""

    def color(self, light: RGB, dark: RGB, contrast: Value = 1.0) -> RGB:
        shade = 0.38 + contrast * (0.8 * (self.late - _MEAN_LATE) + 0.45 * self.tone + 0.28 * self.fibre)
        # Past the dark colour it deepens by multiplying, so that no channel falls below zero.
        wood = warm(mix(light, dark, clamp(shade)), 0.07 * self.tone)
        return wood * exp2(0.06 - 0.55 * shade - 0.7 * contrast * self.pore)


_MEAN_LATE = 0.24


def latewood(age: Field, years_per_texel: Value, seed: Value, sharpness: Value = 3) -> Field:
    """Each ring darkens slowly through its year, then stops short. Some years leave a stronger mark."""
    year = floor(age)
    season = age - year
    winter = minimum(0.04 + 1.2 * years_per_texel, 0.5)
    ring = minimum((season / (1 - winter)) ** sharpness, (1 - season) / winter)
    mean = 0.86 / (sharpness + 1) + 0.025
    return mix(mean, ring * random(scramble(seed, year), 0, 0.45, 1.25), visibility(1.5 * years_per_texel))


def grain(
    board: UV,
    seed: Field,
    rings: Value,
    bend: Value,
    *,
    swell: Value = 0.0,
    detail: Value = 1.0,
    taper: Value = 1.0,
    spread: Value = 1.0,
    repeat: Value = 32.0,
) -> Grain:
    """The face of one board. `board` is in board widths from its centre, with u along the fibres.

    About `rings` lines cross it. `swell` thickens the trunk, as round a knot, and `detail` makes the fibres
    finer. With `taper` 0 the cut is parallel to the trunk, and the grain closes every `repeat` widths.
    With `spread` 0 every board is cut through the middle of its tree.
    """
    own = board.scaled(1 / to_float(repeat), 0.25).shifted(random(seed, 11), random(seed, 12))

    def streaks(along: Value, across: Value, stream: int) -> Field:
        return noise(own, (along * repeat, across * 4), stream)

    drift, ripple = streaks(0.33, 1, 1), streaks(0.8, 5.5, 2)
    fibres = own.shifted(0, drift * bend * 0.02)
    fibre = noise(fibres, (1.0 * repeat * detail, 150 * detail), 3)
    vessels = noise(fibres, (6 * repeat * detail, 300 * detail), 4)
    hairs = noise(fibres, (17 * repeat * detail, 480 * detail), 6)

    # A cut near the pith shows nested arches, and a cut to one side of it shows straight lines.
    across = board.v - spread * random(seed, 13, -0.95, 0.95) ** 3 + drift * bend * 0.3
    depth = random(seed, 14, 0.35, 0.7) + board.u * (taper * random(seed, 15, -0.11, 0.11))
    radius = hypot(across, depth + bend * 0.25 * drift) + swell + ripple * (0.005 + 0.018 * bend)
    # Good and lean years come in runs, which is noise along the radius alone.
    runs = 0.55 * wander(radius * 9, seed)
    age = (radius + 0.045 * runs + 0.003 * fibre + 0.004 * vessels + 0.004 * hairs) * rings * 1.7
    steepness = minimum(abs(across) * 1.6 + 0.25 + 3 * swell, 1.1)
    late = latewood(age, board.footprint * rings * 1.7 * steepness, seed)
    # Vessels crowd into the dark part of a ring, so close up its line is a row of dashes.
    pore = smoothstep(0.08, 0.5, 0.55 * vessels + 1.2 * hairs) * clamp(0.33 + 1.4 * late + 0.4 * runs, 0, 1.2)
    return Grain(
        late * (1 + 0.6 * vessels - 0.6 * ripple),
        0.7 * runs + 0.6 * drift + 0.55 * ripple,
        0.7 * fibre + 0.5 * vessels + 0.9 * hairs,
        pore,
    )


@dataclass(frozen=True, eq=False)
class Knot:
    around: UV
    """The board's coordinates, parted so that fibres flow round the branch."""
    swell: Field
    local: UV
    """The position from the branch's centre, in its radii."""
    id: Field


def knots(board: UV, seed: Field, share: Value, spacing: float = 1.7) -> Knot:
    """Branches through a board: one in `share` of its stretches, which are `spacing` widths long."""
    along = board.u * (1 / spacing) + random(seed, 21)
    branch = scramble(seed, floor(along))
    stretch = along - floor(along) - 0.5
    size = 0.045 + 0.1 * random(branch, 1) ** 2
    present = to_float(random(branch, 2) < share)
    u = (stretch - random(branch, 3, -0.12, 0.12)) * spacing
    v = board.v - random(branch, 4, -0.33, 0.33)
    # The pull fades before the stretch ends, so that the grain has no step there.
    pull = present * smoothstep(0.5, 0.15, abs(stretch)) / (1 + (0.2 * u * u + v * v) / (3 * size * size))
    local = board.at(u * 0.78 + (1 - present) * 9, v).scaled(1 / maximum(size, 1e-3))
    return Knot(board.shifted(0, -0.9 * v * pull), pull * size * 1.5, local, branch)
