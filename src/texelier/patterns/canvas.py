"""Where a filter works: an image of its input's own tile, which is then sampled at `uv`.

The input is a graph that reads `uv`, so putting the canvas's coordinates in their place draws the tile
afresh, however `uv` was scaled, shifted or warped. An input that also varies in another way, as a sprite does
from cell to cell, has no tile of its own. Its canvas is the whole image, measured in the units of `uv`.
"""

from collections.abc import Sequence
from typing import get_args

from texelier.errors import check_choice
from texelier.field import (
    UV,
    Field,
    Image,
    Value,
    clamp,
    floor,
    minimum,
    mix,
    rounded,
    texel_uv,
    to_float,
    to_int,
    variable,
)
from texelier.field.coordinates import FULL_SIZE, PASS_SIZE, TEXEL_X, TEXEL_Y, Size
from texelier.field.expression import FieldError
from texelier.field.image import Border
from texelier.field.node import Node, substitute
from texelier.patterns.resampling import enlarge, shrink, store

_FULL = {own.node: full.node for own, full in zip(PASS_SIZE, FULL_SIZE, strict=True)}


def _swapped(fields: Sequence[Value], swaps: dict[Node, Node]) -> list[Field]:
    return [Field(node) for node in substitute([to_float(field).node for field in fields], swaps)]


def _moved(old: UV, new: UV) -> dict[Node, Node]:
    pairs = (old.du, new.du), (old.dv, new.dv), (old.u, new.u), (old.v, new.v)
    return {before.node: after.node for before, after in pairs if before.node.varies_with}


def _spanning(period: Size) -> UV:
    """The centre of each texel, in an image that spans `period`."""
    du, dv = period[0] / PASS_SIZE[0], period[1] / PASS_SIZE[1]
    return UV((TEXEL_X + 0.5) * du, (TEXEL_Y + 0.5) * dv, du, dv, period)


def is_uniform(value: Value) -> bool:
    return to_float(value).node.varies_with <= {"pass"}


class Canvas:
    """Has the image's own detail, held from `least` to `most` texels a unit, and to twice `most` a side."""

    def __init__(self, uv: UV, inputs: Sequence[Value], wrap: Border, most: int, least: int = 0) -> None:
        check_choice("wrap mode", wrap, get_args(Border))
        self.wrap = wrap
        anywhere = variable("anywhere")
        rest = _swapped(inputs, _moved(uv, UV(anywhere, anywhere, anywhere, anywhere)))
        du, dv, *sides = _swapped([uv.du, uv.dv, *uv.period], _FULL)
        even = not (du.node.varies_with or dv.node.varies_with)
        if all(map(is_uniform, rest)) and not any(side.node.varies_with for side in sides):
            self.period: Size = sides[0], sides[1]
            self._at, swaps = uv, _moved(uv, _spanning(self.period))
            natural = (sides[0] / du, sides[1] / dv) if even else FULL_SIZE
        elif even:
            self.period = du * FULL_SIZE[0], dv * FULL_SIZE[1]
            self._at, swaps = _spanning(self.period), _moved(texel_uv(), texel_uv())
            natural, least = FULL_SIZE, 0
        else:
            raise FieldError("a filter's input must follow from its uv alone, where that uv's scale varies")
        # Whatever reads a stored image by its texel reads the nearest one.
        for axis, own, full in zip((TEXEL_X, TEXEL_Y), PASS_SIZE, FULL_SIZE, strict=True):
            swaps[axis.node] = to_int((axis + 0.5) * (full / own)).node
        self._swaps = _FULL | swaps
        densest = minimum(most, *(2 * most / to_float(side) for side in self.period))
        width, height = (
            to_int(clamp(rounded(clamp(texels, side * least, side * densest)), 1, 2 * most))
            for texels, side in zip(natural, self.period, strict=True)
        )
        self.size = width, height
        self._shown = natural
        self.density = width / self.period[0], height / self.period[1]
        """Texels a unit, along u and v."""

    def drawn(self, fields: Sequence[Value]) -> list[Field]:
        """Some of the inputs, for a pass of the canvas."""
        return _swapped(fields, self._swaps)

    def store(self, fields: Sequence[Field]) -> list[Image]:
        return store(fields, self.size)

    def draw(self, *fields: Value) -> list[Image]:
        return self.store(self.drawn(fields))

    def beside(self, image: Image, right: Value, down: Value) -> Field:
        """The value some texels away from the one being filled, between the four nearest."""
        left, top = to_int(floor(right)), to_int(floor(down))
        upper, lower = (
            mix(image.near(left, row, self.wrap), image.near(left + 1, row, self.wrap), right - floor(right))
            for row in (top, top + 1)
        )
        return mix(upper, lower, down - floor(down))

    @property
    def position(self) -> tuple[Field, Field]:
        """Where `uv` lies on the canvas, in texels."""
        return self._at.u * self.density[0], self._at.v * self.density[1]

    def sample(self, image: Image) -> Field:
        """An image of any size that spans the canvas, at `uv`."""
        return image.sample(self._at, self.wrap)

    def sample_averaged(self, images: Sequence[Image]) -> list[Field]:
        """As `sample`, for detail that may be finer than the texels that show it."""
        sides = zip(self._shown, images[0].size, strict=True)
        width, height = (clamp(to_int(rounded(shown)), 1, own) for shown, own in sides)
        size, texel = (width, height), minimum(self.period[0] / width, self.period[1] / height)
        return [self.sample(image) for image in shrink(images, size, texel, self.wrap, self.period)]

    def slope(self, height: Value) -> tuple[Field, Field]:
        """An input's rise for each unit toward +u and +v, at `uv`."""
        (image,) = self.draw(height)
        rises = [
            (image.near(right, down, self.wrap) - image.near(-right, -down, self.wrap)) * (0.5 * density)
            for (right, down), density in zip(((1, 0), (0, 1)), self.density, strict=True)
        ]
        along_u, along_v = map(self.sample, self.store(rises))
        return along_u, along_v

    def enlarged(self, images: Sequence[Image], size: Size) -> list[Image]:
        """Coarse images made smooth, so that a normal map does not show their texels."""
        return store(enlarge(images, self.wrap, size), size)
