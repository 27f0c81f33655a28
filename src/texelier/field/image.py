"""Stored fields, whose neighbours later fields can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from texelier.errors import check_choice
from texelier.field.coordinates import FULL_SIZE, TEXEL_X, TEXEL_Y, UV, Size
from texelier.field.expression import Field, FieldError, Value, floor, to_float, to_int, variable
from texelier.field.maths import mix
from texelier.field.node import Node, make

Storage = Literal["float32", "int32", "uint16", "uint8"]
"""A NumPy type name. The narrow ones keep an int's low bits."""
Border = Literal["repeat", "clamp"]


@dataclass(frozen=True, eq=False)
class Image:
    """A field stored at some size. Reads past its sides repeat or clamp."""

    node: Node

    @property
    def size(self) -> tuple[Field, Field]:
        width, height = self.node.args[:2]
        return Field(width), Field(height)

    def load(self, x: Value, y: Value, wrap: Border = "repeat") -> Field:
        """The texel in column `x` and row `y`."""
        check_choice("wrap mode", wrap, get_args(Border))
        kind: Literal["float", "int"] = "float" if storage_of(self.node) == "float32" else "int"
        return Field(make("load", kind, (to_int(floor(x)).node, to_int(floor(y)).node), (self.node, wrap)))

    def near(self, right: Value = 0, down: Value = 0, wrap: Border = "repeat") -> Field:
        """The texel at an offset from the one being computed, in a pass of this image's size."""
        x, y = (
            axis if isinstance(step, int) and step == 0 else axis + step
            for axis, step in ((TEXEL_X, right), (TEXEL_Y, down))
        )
        return self.load(x, y, wrap)

    def sample(self, uv: UV, wrap: Border = "repeat") -> Field:
        """The value at any position, between the four nearest texels. The image spans the period."""
        width, height = self.size
        x, y = uv.u * (width / uv.period[0]) - 0.5, uv.v * (height / uv.period[1]) - 0.5
        left, top = to_int(floor(x)), to_int(floor(y))
        upper, lower = (
            mix(self.load(left, row, wrap), self.load(left + 1, row, wrap), x - floor(x))
            for row in (top, top + 1)
        )
        return mix(upper, lower, y - floor(y))


def storage_of(image: Node) -> Storage:
    storage: Storage = image.detail[0]
    return storage


def materialize_together(fields: Sequence[tuple[Value, Storage]], size: Size = FULL_SIZE) -> list[Image]:
    """Store several fields in one pass, so that they share their common work."""
    sides = tuple(to_int(side).node for side in size)
    if any(side.varies_with for side in sides):
        raise FieldError("an image's size must be the same for every texel")
    values = tuple((to_float if kind == "float32" else to_int)(field).node for field, kind in fields)
    if any(value.varies_in_loop() for value in values):
        raise FieldError("cannot store a field that changes in a loop: materialize it outside the loop")
    return [
        Image(make("image", "none", (*sides, value), (storage, values)))
        for value, (_, storage) in zip(values, fields, strict=True)
    ]


def materialize(field: Value, size: Size = FULL_SIZE, storage: Storage = "float32") -> Image:
    """Store a field in a pass of its own, at the full size unless `size` says otherwise."""
    return materialize_together([(field, storage)], size)[0]


def source_image(name: str, storage: Storage = "float32") -> Image:
    """An image that is given each time the program runs."""
    sides = tuple(variable(f"{name}.{side}", "int").node for side in ("width", "height"))
    return Image(make("source", "none", sides, (storage, name)))
