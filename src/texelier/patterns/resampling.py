"""Move fields between sizes. Each step works along one axis, so rows load as whole vectors."""

from collections.abc import Callable, Sequence

from texelier.field import Field, Image, Value, floor, loop, maximum, minimum, to_int
from texelier.field.coordinates import FULL_SIZE, PASS_SIZE, PERIOD, TEXEL_X, TEXEL_Y, Size
from texelier.field.image import Border, materialize_together

Reader = Callable[[Field, Field], Sequence[Field]]
"""The values at a column and row of some larger image."""


def store(fields: Sequence[Field], size: Size = FULL_SIZE) -> list[Image]:
    return materialize_together([(field, "float32") for field in fields], size)


def at_most(texels: Value, size: Size = FULL_SIZE, period: Size = PERIOD) -> tuple[Field, Field]:
    """`size`, with each side held to `texels` a classic tile."""
    width, height = (maximum(to_int(side * texels), 1) for side in period)
    return minimum(size[0], width), minimum(size[1], height)


def _position(side: Field, axis: int) -> Field:
    """Where this texel's centre lies along an axis of `side` texels."""
    return ((TEXEL_X, TEXEL_Y)[axis] + 0.5) * (side / PASS_SIZE[axis]) - 0.5


def _moved(axis: int, index: Field) -> tuple[Field, Field]:
    return (TEXEL_X, index) if axis else (index, TEXEL_Y)


def _reader(images: Sequence[Image], wrap: Border) -> Reader:
    return lambda x, y: [image.load(x, y, wrap) for image in images]


def _filter(read: Reader, side: Field, axis: int, radius: Value, period: Size) -> list[Field]:
    reach = maximum(radius * side / period[axis], 1.0)
    centre = _position(side, axis)
    first = floor(centre - reach) + 1

    def add_tap(tap: Field, sums: tuple[Value, ...]) -> tuple[Value, ...]:
        # (1 − t²)² is close to a Gaussian whose deviation is its reach over √7.
        weight = maximum(1 - ((first + tap - centre) * (1 / reach)) ** 2, 0.0) ** 2
        terms = [weight, *(weight * value for value in read(*_moved(axis, to_int(first) + tap)))]
        return tuple(total + term for total, term in zip(sums, terms, strict=True))

    start: tuple[Value, ...] = (0.0,) * (1 + len(read(TEXEL_X, TEXEL_Y)))
    weights, *totals = loop(-floor(-2 * reach), add_tap, start)
    return [total * (1 / maximum(weights, 1e-9)) for total in totals]


def shrink_rows(read: Reader, width: Field, size: Size, radius: Value, period: Size = PERIOD) -> list[Image]:
    """Average rows of `width` texels, which are as many as `size` has, over `radius` classic tiles."""
    return store(_filter(read, width, 0, radius, period), size)


def shrink(
    images: Sequence[Image], size: Size, radius: Value, wrap: Border, period: Size = PERIOD
) -> list[Image]:
    """Average `images` over `radius` classic tiles into a smaller size."""
    width, height = images[0].size
    short = store(_filter(_reader(images, wrap), height, 1, radius, period), (width, size[1]))
    return shrink_rows(_reader(short, wrap), width, size, radius, period)


def _spline(image: Image, axis: int, wrap: Border) -> Field:
    # A quadratic B-spline, whose slope has no steps for a normal map to show. Its variance is ¼ texel².
    position = _position(image.size[axis], axis)
    nearest = floor(position + 0.5)
    t = position - nearest
    before, middle, after = (image.load(*_moved(axis, to_int(nearest) + step), wrap) for step in (-1, 0, 1))
    return middle + (before - middle) * (0.5 * (0.5 - t) ** 2) + (after - middle) * (0.5 * (0.5 + t) ** 2)


def enlarge(images: Sequence[Image], wrap: Border, size: Size = FULL_SIZE) -> list[Field]:
    """Small images as smooth fields, for a pass of `size`."""
    wide = store([_spline(image, 0, wrap) for image in images], (size[0], images[0].size[1]))
    return [_spline(image, 1, wrap) for image in wide]
