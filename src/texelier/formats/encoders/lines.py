"""The line through colour space that best fits some of a block's texels."""

import operator
from typing import NamedTuple

from texelier.field import RGB, Field, loop, maximum, minimum, select, sqrt, to_float
from texelier.field.bundles import map_bundles
from texelier.formats.encoders.blocks import TEXELS, WORST, color, dot, squared

_TINY = 1e-6
# Texels that differ at all spread twice this far. Less is rounding error.
_LEAST_SPREAD = 0.25


def is_member(members: Field, texel: Field | int) -> Field:
    return members >> texel & 1 == 1


def _turned(vector: RGB) -> RGB:
    return RGB(vector.g, vector.b, vector.r)


class Moments(NamedTuple):
    """Sums over some texels. They are whole numbers that floats hold exactly."""

    size: Field
    total: RGB
    squares: RGB
    products: RGB
    """Red by green, green by blue, and blue by red."""

    @property
    def mean(self) -> RGB:
        return self.total * (1 / self.size)

    @property
    def scatter(self) -> Field:
        """The sum of squared distances from the mean."""
        red, green, blue = self.squares - self.mean * self.total
        return red + green + blue

    def without(self, part: "Moments") -> "Moments":
        rest: Moments = map_bundles(operator.sub, self, part)
        return rest


def moments(members: Field) -> Moments:
    def add(texel: Field, sums: Moments) -> Moments:
        weight = to_float(members >> texel & 1)
        own, counted = color(texel), color(texel) * weight
        size, total, squares, products = sums
        return Moments(
            size + weight, total + counted, squares + counted * own, products + counted * _turned(own)
        )

    black = RGB(0, 0, 0)
    return loop(TEXELS, add, Moments(to_float(0), black, black, black))


class Spread(NamedTuple):
    """Sums of squared distances from the mean."""

    axis: RGB
    along_axis: Field
    overall: Field


def spread(sums: Moments, rounds: int) -> Spread:
    """The principal axis, by `rounds` of power iteration on the covariance."""
    variances = sums.squares - sums.mean * sums.total
    overall = maximum(sums.scatter, _LEAST_SPREAD)
    # Scaled to a trace of 1, so that its powers neither overflow nor vanish.
    diagonal = variances * (1 / overall)
    others = (sums.products - sums.mean * _turned(sums.total)) * (1 / overall)
    # The widest channel's column is never orthogonal to the axis, as a fixed guess may be.
    red, green = RGB(diagonal.r, others.r, others.b), RGB(others.r, diagonal.g, others.g)
    axis = select(diagonal.r > diagonal.g, red, green)
    axis = select(diagonal.b > maximum(diagonal.r, diagonal.g), RGB(others.b, others.g, diagonal.b), axis)
    before = axis
    for _ in range(rounds):
        before, axis = axis, diagonal * axis + others * _turned(axis) + _turned(_turned(others * axis))
    share = dot(axis, before) / (squared(before) + _TINY)
    return Spread(axis * (1 / sqrt(squared(axis) + _TINY**2)), overall * minimum(share, 1), overall)


def endpoints(members: Field, sums: Moments) -> tuple[RGB, RGB]:
    """Where the members' extremes lie on their principal axis."""
    axis = spread(sums, 3).axis

    def widen(texel: Field, span: tuple[Field, Field]) -> tuple[Field, Field]:
        along = dot(color(texel) - sums.mean, axis)
        return select(is_member(members, texel), (minimum(span[0], along), maximum(span[1], along)), span)

    low, high = loop(TEXELS, widen, (to_float(WORST), to_float(-WORST)))
    return sums.mean + axis * low, sums.mean + axis * high
