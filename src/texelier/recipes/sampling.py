"""Read an image inside a generator, through its mips.

All levels lie in one plane: the first at the left, and the others down a column beside it.
"""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from texelier.errors import check_choice
from texelier.field import RGB, UV, Field, Value, clamp, floor, log2, loop, maximum, select, sqrt, when
from texelier.field.color import decode_srgb, unpack_bytes
from texelier.field.expression import to_float, to_int, variable
from texelier.field.image import Border, source_image
from texelier.patterns.grids import grid, wrapped

Form = Literal["blank", "opaque", "cutout"]
"""What decides the code that reads an image."""

_Sums = tuple[Value, ...]


def mip_atlas(levels: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """RGBA8 levels as one plane of int32, or 16-bit grey ones as one of uint16."""
    planes = [(level.view(np.int32) if level.shape[2] == 4 else level)[..., 0] for level in levels]
    height, width = planes[0].shape
    atlas = np.zeros((height + len(planes), width + max(1, width >> 1)), planes[0].dtype)
    atlas[:height, :width] = planes[0]
    for index, plane in enumerate(planes[1:]):
        top = height - (height >> index) + index
        atlas[top : top + plane.shape[0], width : width + plane.shape[1]] = plane
    return atlas


class Sampler:
    """An image parameter, as a generator sees it. `given` is False while it has no image, and reads white."""

    def __init__(self, name: str, is_color: bool, form: Form) -> None:
        self.given, self._is_cutout = form != "blank", form == "cutout"
        self._atlas = source_image(name, "int32" if is_color else "uint16")
        self._width, self._height = variable(f"{name}.columns", "int"), variable(f"{name}.rows", "int")
        self._is_color = is_color

    @property
    def aspect(self) -> Field:
        """Width over height."""
        return self._width / self._height

    def _texel(self, x: Field, y: Field) -> _Sums:
        stored = self._atlas.load(x, y, "clamp")
        if not self._is_color:
            return (stored * (1 / 65535),)
        # Squares stand in for linear light between neighbours, and give each texel back exactly.
        *color, alpha = unpack_bytes(stored)
        return (*(channel * channel * (alpha + 1e-6) for channel in color), alpha + 1e-6)

    def _bilinear(self, uv: UV, level: Field, wrap: Border) -> _Sums:
        width, height = (to_float(maximum(side >> level, 1)) for side in (self._width, self._height))
        below_first = self._height - (self._height >> level - 1) + level - 1
        left, top = select(level > 0, (self._width, below_first), (to_int(0), to_int(0)))

        def taps(position: Field, side: Field, start: Field) -> list[tuple[Field, Field]]:
            at = position * side - 0.5
            indices = (floor(at), floor(at) + 1)
            inside = [wrapped(i, side) if wrap == "repeat" else clamp(i, 0.0, side - 1) for i in indices]
            return [
                (to_int(inside[0]) + start, 1 - (at - floor(at))),
                (to_int(inside[1]) + start, at - floor(at)),
            ]

        terms = [
            [value * (across * down) for value in self._texel(x, y)]
            for y, down in taps(uv.v, height, top)
            for x, across in taps(uv.u, width, left)
        ]
        return tuple(sum(column[1:], column[0]) for column in zip(*terms, strict=True))

    def _trilinear(self, uv: UV, wrap: Border) -> _Sums:
        check_choice("wrap mode", wrap, get_args(Border))
        if not self.given:
            return (1.0,) * (4 if self._is_color else 1)
        at = grid(uv, 1).at if wrap == "repeat" else uv
        last = floor(log2(to_float(maximum(self._width, self._height))) + 1e-5)
        # The bias keeps a texel-for-texel read from touching the second level.
        detail = clamp(log2(maximum(at.du * self._width, at.dv * self._height)) - 1e-3, 0.0, last)

        def add_level(step: Field, sums: _Sums) -> _Sums:
            level = floor(detail) + step
            weight = 1 - abs(detail - level)
            values = self._bilinear(at, to_int(level), wrap)
            added: _Sums = tuple(total + value * weight for total, value in zip(sums, values, strict=True))
            return when(weight > 0, added, sums)

        return loop(2, add_level, (0.0,) * (4 if self._is_color else 1))

    def color(self, uv: UV, wrap: Border = "repeat") -> RGB:
        """The linear colour. The image spans 0 to 1 of `uv`, and repeats a whole number of times a tile."""
        *channels, alpha = map(to_float, self._trilinear(uv, wrap))
        if not self._is_color:
            return RGB(alpha, alpha, alpha)
        return RGB(*(decode_srgb(clamp(sqrt(channel / alpha))) for channel in channels))

    def alpha(self, uv: UV, wrap: Border = "repeat") -> Field:
        return clamp(self._trilinear(uv, wrap)[-1] - 1e-6) if self._is_cutout else to_float(1)

    def value(self, uv: UV, wrap: Border = "repeat") -> Field:
        """The grey level of a data image as it is stored, or a colour image's luminance."""
        return self.color(uv, wrap).luminance if self._is_color else to_float(self._trilinear(uv, wrap)[0])
