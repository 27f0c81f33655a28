"""A cube map from an equirectangular panorama whose middle looks along −Z, with +Y up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture.channels import to_dtype
from texelier.texture.checks import check_type
from texelier.texture.pixels import finite_for_filtering
from texelier.texture.resizing import resize, sides_of
from texelier.texture.texture import Texture

# For each face, as every GPU samples it: the direction of its middle, along its rows, and down its columns.
_FACES = np.array(
    [
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(-1, 0, 0), (0, 0, 1), (0, -1, 0)],
        [(0, 1, 0), (1, 0, 0), (0, 0, 1)],
        [(0, -1, 0), (1, 0, 0), (0, 0, -1)],
        [(0, 0, 1), (1, 0, 0), (0, -1, 0)],
        [(0, 0, -1), (-1, 0, 0), (0, -1, 0)],
    ]
)
_BAND_ROWS = 128

Floats = NDArray[np.float32]


def _look_up(light: Floats, directions: NDArray[Any]) -> Floats:
    """Bilinear samples, which wrap around the horizon and stop at the poles."""
    height, width = light.shape[:2]
    x, y, z = np.moveaxis(directions, -1, 0)
    left, across = np.divmod((np.arctan2(x, -z) / (2 * np.pi) + 0.5) * width - 0.5, 1)
    top, down = np.divmod(np.arctan2(np.hypot(x, z), y) / np.pi * height - 0.5, 1)
    total = np.zeros((*x.shape, light.shape[2]), np.float32)
    for row, row_share in (top, 1 - down), (top + 1, down):
        for column, share in (left, 1 - across), (left + 1, across):
            texels = light[row.clip(0, height - 1).astype(int), column.astype(int) % width]
            total += texels * (row_share * share).astype(np.float32)[..., None]
    return total


def _face(panorama: Texture, light: Floats, axes: NDArray[Any], side: int) -> Texture:
    middle, right, down = axes
    steps = ((np.arange(side) + 0.5) * (2 / side) - 1)[:, None]
    bands = [
        _look_up(light, middle + steps * right + steps[top : top + _BAND_ROWS, None] * down)
        for top in range(0, side, _BAND_ROWS)
    ]
    pixels = to_dtype(np.concatenate(bands), panorama.role, panorama.levels[0].dtype)
    return panorama._with_levels([pixels], wrap="clamp")


def cube_from_panorama(panorama: Texture, size: int | None = None) -> Texture:
    """The cube map of a picture that is twice as wide as it is high, and whose middle looks along −Z.

    Its faces are `size` texels a side. The default, a quarter of the picture's width, keeps its detail.
    """
    check_type("a panorama", panorama, Texture, "a Texture")
    panorama._need_flat("a panorama")
    panorama._need_pixels("make the cube")
    if abs(panorama.width - 2 * panorama.height) > 1:
        raise InputError(f"a panorama is twice as wide as it is high, not {panorama.width}×{panorama.height}")
    natural = max(1, panorama.width // 4)
    side = natural if size is None else sides_of((size, size))[0]
    light = to_dtype(finite_for_filtering(panorama._dilated().levels[0]), panorama.role, np.float32)
    # Sampling a small face directly would skip texels, and with them perhaps the sun.
    faces = [resize(_face(panorama, light, axes, max(side, natural)), side) for axes in _FACES]
    return Texture.from_images(faces, "cube")
