"""Value noise, for cards and sprites. It costs far less than `noise`, but shows its lattice when magnified.

Like `noise`, it is signed, has a deviation of about ⅓, and fades out where it is finer than a texel.
"""

from texelier.field import UV, Field, Value, floor, fract, maximum, mix, select, to_float, to_int
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns import visibility


def _eased(position: Field) -> Field:
    rest = position - floor(position)
    return rest * rest * (3 - 2 * rest)


def streaks(position: Field, per_texel: Value, seed: Value, period: int | None = None) -> Field:
    """Noise along one axis, with a new value at each whole `position`, which repeats after any `period`."""
    key = to_int(floor(position)) * GOLDEN
    following = key + GOLDEN if period is None else select(floor(position) == period - 1, 0, key + GOLDEN)
    salted = (corner + seed * ROOT_2 for corner in (key, following))
    before, after = (to_float((bits ^ bits >> 15) * ROOT_5) for bits in salted)
    return mix(before, after, _eased(position)) * (visibility(per_texel) * (0.68 * 2.0**-31))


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
