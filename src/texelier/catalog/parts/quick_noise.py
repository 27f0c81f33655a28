"""Noise that costs far less than `noise`, but shows its lattice when magnified.

Like `noise`, all but `wander` have a deviation of about ⅓ and fade out where they are finer than a texel.
"""

from texelier.field import UV, Field, Value, floor, fract, maximum, mix, select, to_float, to_int
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns import visibility, whole


def _eased(position: Field) -> Field:
    rest = position - floor(position)
    return rest * rest * (3 - 2 * rest)


def wander(position: Field, seed: Value, period: int | None = None, reach: Value = 1.0) -> Field:
    """A curve within ±`reach`, with a new value at each whole `position`. It repeats after any `period`."""
    key = to_int(floor(position)) * GOLDEN
    following = key + GOLDEN if period is None else select(floor(position) == period - 1, 0, key + GOLDEN)
    salted = (corner + seed * ROOT_2 for corner in (key, following))
    before, after = (to_float((bits ^ bits >> 15) * ROOT_5) for bits in salted)
    return mix(before, after, _eased(position)) * (reach * 2.0**-31)


def streaks(position: Field, per_texel: Value, seed: Value, period: int | None = None) -> Field:
    """Noise along one axis."""
    return wander(position, seed, period, 0.68 * visibility(per_texel))


def rays(turn: Field, per_texel: Value, count: int, seed: Value) -> Field:
    """`count` streaks round a circle. `turn` and `per_texel` are in whole turns."""
    return streaks(fract(turn) * count, per_texel * count, seed, count)


def speckle(at: UV, frequency: float | tuple[float, float], seed: Value) -> Field:
    """Noise in the plane, for grain a few texels across. It does not tile."""
    grid = at.scaled(*frequency) if isinstance(frequency, tuple) else at.scaled(frequency)
    left, top = to_int(floor(grid.u)) * GOLDEN, to_int(floor(grid.v)) * ROOT_2 + seed * ROOT_3
    upper, lower = (
        mix(to_float((left ^ row) * ROOT_5), to_float((left + GOLDEN ^ row) * ROOT_5), _eased(grid.u))
        for row in (top, top + ROOT_2)
    )
    return mix(upper, lower, _eased(grid.v)) * (visibility(maximum(grid.du, grid.dv)) * (0.78 * 2.0**-31))


def along_v(uv: UV, frequency: Value, line_id: Field, stream: int) -> Field:
    """What `noise` gives along one upright line, such as a thread. It tiles, and fades in the same way."""
    count = whole(frequency)
    position = fract(uv.v + to_float(line_id >> 2 * stream & 1023) * 2.0**-10) * count
    step = floor(position)
    past = position - step

    def ramp(index: Field, offset: Field) -> Field:
        bits = (to_int(index) * GOLDEN ^ line_id + stream * ROOT_3) * ROOT_2
        return to_float(bits) * offset + to_float(bits << 6) * 0.3

    before, after = ramp(step, past), ramp(select(step == count - 1, 0.0, step + 1), past - 1)
    return mix(before, after, past * past * (3 - 2 * past)) * (visibility(count * uv.dv) * (1.6 * 2.0**-31))
