"""A normal map from a height map."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.field import sqrt, variable
from texelier.field.color import pack_bytes
from texelier.field.evaluation import array_backend
from texelier.field.image import Border, materialize, source_image
from texelier.field.program import Program
from texelier.patterns.filters import normals
from texelier.texture.pixels import finite_for_filtering, to_unit
from texelier.texture.texture import Texture


@cache
def _program(border: Border) -> Program:
    height = source_image("height")
    x, y, z = normals(height, variable("height_scale"), border)
    # A bake is one square tile at any size, but an image has square texels.
    y = y * (height.size[0] / height.size[1])
    half = 0.5 / sqrt(x * x + y * y + z * z)
    packed = pack_bytes(x * half + 0.5, y * half + 0.5, z * half + 0.5, 1.0)
    return Program({"normal": materialize(packed, storage="int32")})


def _heights(texture: Texture) -> NDArray[np.float32]:
    samples = texture.levels[0][..., : 3 if texture.channels > 2 else 1]
    finite = finite_for_filtering(samples)
    plane: NDArray[np.float32] = to_unit(finite).mean(axis=2)
    if finite is not samples:
        # That fill leans to one side, and would dent a slope. The mean of both sides lies on it.
        padded = np.pad(plane, 1, "wrap" if texture.wrap == "repeat" else "edge")
        around = (padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 4
        plane = np.where(np.isfinite(samples).all(axis=2), plane, around)
    return plane


def normal_from_height(height: Texture, height_scale: float = 0.02) -> Texture:
    """The normals of a height map whose white lies `height_scale` image widths above its black.

    Samples are taken as stored, whatever the role, and red, green and blue are averaged.
    """
    height._need_pixels("make the normal map")
    if not math.isfinite(height_scale):
        raise InputError(f"the height scale must be a number, not {height_scale}")
    if height.kind != "2-D":
        return height.without_mips()._each(lambda image: normal_from_height(image, height_scale))
    plane = _heights(height)
    program = _program("repeat" if height.wrap == "repeat" else "clamp")
    size = height.width, height.height
    packed = program.run(array_backend("cpu"), size, {"height_scale": height_scale}, {"height": plane})[
        "normal"
    ]
    return Texture.from_levels([packed[..., None].view(np.uint8)], "normal", height.wrap, copy=False)
