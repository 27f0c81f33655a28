"""Patterns of one number, such as a distance, an angle or a height."""

from texelier.field import Field, Value, floor, minimum, mix, random, scramble, smoothstep, to_float
from texelier.patterns.grids import fitted, wrapped
from texelier.patterns.noises import visibility


def line_noise(
    position: Value, frequency: Value, seed: Value, footprint: Value = 0.0, period: Value | None = None
) -> Field:
    """Signed noise along one axis, with mean 0 and deviation ⅓: streaks, rays, or a wandering line.

    `footprint` is how much `position` changes over a texel. With a `period` it repeats after that far: give
    `uv.period[0]` for a position along u, or 1 for whole turns round a circle.
    """
    count = None if period is None else fitted(frequency, period)
    if count is not None and period is not None:
        frequency = count / period
    along = to_float(position) * frequency + random(seed, -6)
    cell = floor(along)
    past = along - cell

    def line(index: Field, offset: Field) -> Field:
        # With slopes twice the size of the values, the spread is the same all through a cell.
        knot = scramble(seed, index if count is None else wrapped(index, count))
        return random(knot, 0, -0.58, 0.58) + random(knot, 1, -1.16, 1.16) * offset

    curve = mix(line(cell, past), line(cell + 1, past - 1), smoothstep(0, 1, past))
    return curve * visibility(frequency * footprint)


def terraces(level: Value, riser: Value = 0.15, footprint: Value = 0.0) -> Field:
    """`level` as flat steps one apart, like stone that has flaked. `floor(level)` numbers the steps.

    `riser` is the share of a step spent climbing. `footprint` is how much `level` changes over a texel:
    steps too fine to show turn back into the slope.
    """
    step, riser = floor(level), minimum(riser + footprint + 1e-6, 1.0)
    stepped = step + smoothstep(0, riser, level - step) - 0.5 * (1 - riser)
    return mix(level, stepped, visibility(footprint))
