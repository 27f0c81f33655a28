"""Noise that fills space, so that it crosses every edge and seam of a model and never repeats.

As in `patterns`, it has mean 0 and standard deviation ⅓, and fades out where it is finer than a texel.
"""

from collections.abc import Callable
from itertools import product

from texelier.field import (
    Field,
    Value,
    floor,
    loop,
    maximum,
    minimum,
    mix,
    scramble,
    select,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns.noises import ease, visibility
from texelier.texturing.vectors import Vector

Octave = Callable[[Vector, Field], Field]

# A rotation that leaves no axis, and no diagonal, in the plane of a wall or a floor.
_TILT = (0.7803, -0.4829, 0.3974), (0.5527, 0.8298, -0.0769), (-0.2926, 0.2796, 0.9144)
_STEPS = GOLDEN, ROOT_2, ROOT_3
_SMOOTH_SCALE, _FLAT_SCALE = 1.73 * 2.0**-31, 0.91 * 2.0**-31


def _cell(point: Vector, seed: Field) -> tuple[Field, list[Field]]:
    """The key of the lattice cell's first corner, and the place within the cell."""
    axes = point.x, point.y, point.z
    key = sum((to_int(floor(axis)) * step for axis, step in zip(axes, _STEPS, strict=True)), seed)
    return key, [axis - floor(axis) for axis in axes]


def _bits(key: Field) -> Field:
    bits = (key ^ key >> 15) * ROOT_5
    return (bits ^ bits >> 13) * ROOT_2


def smooth_octave(point: Vector, seed: Field) -> Field:
    key, inside = _cell(point, seed)

    def corner(sides: tuple[int, ...]) -> Field:
        bits = _bits(key + sum(side * step for side, step in zip(sides, _STEPS, strict=True)) % 2**32)
        x, y, z = (to_float(bits << 9 * axis) * (inside[axis] - sides[axis]) for axis in range(3))
        return x + y + z

    values = [corner(sides) for sides in product((0, 1), repeat=3)]
    for t in reversed(inside):
        eased = ease(t)
        values = [mix(a, b, eased) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0] * _SMOOTH_SCALE


def flat_octave(point: Vector, seed: Field) -> Field:
    """Linear within each of a cell's six tetrahedra, so its contours are angular."""
    key, (x, y, z) = _cell(point, seed)
    most, least = maximum(x, y, z), minimum(x, y, z)
    middle = x + y + z - most - least
    along_x, along_y, along_z = map(to_int, _STEPS)
    far = key + along_x + along_y + along_z
    second = key + select(x == most, along_x, select(y == most, along_y, along_z))
    third = far - select(z == least, along_z, select(y == least, along_y, along_x))
    a, b, c, d = (to_float(_bits(corner)) for corner in (key, second, third, far))
    return (a * (1 - most) + b * (most - middle) + c * (middle - least) + d * least) * _FLAT_SCALE


def solid_fractal(
    point: Vector, footprint: Field, octaves: int, seed: Value, gain: float, octave: Octave = smooth_octave
) -> Field:
    """`point` and a texel's `footprint` are in cells of the first octave. Each next one is twice as fine."""
    tilted = Vector(*(point.dot(Vector.of(*row)) for row in _TILT))

    def add_octave(index: Field, state: tuple[Value, Value, Value]) -> tuple[Value, Value, Value]:
        frequency, amplitude, total = state
        weight = amplitude * visibility(footprint * frequency)
        # Shifted, so that the octaves do not all pass through zero at the model's centre.
        at = tilted * frequency + Vector.of(0.37, 0.61, 0.83) * to_float(index + 1)
        added = total + octave(at, scramble(seed, index)) * weight
        return frequency * 2, amplitude * gain, when(weight > 0, added, total)

    energy = sum(gain ** (2 * index) for index in range(octaves))
    start: tuple[Value, Value, Value] = (1.0, energy**-0.5, 0.0)
    return to_float(loop(octaves, add_octave, start)[2])
