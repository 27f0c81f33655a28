"""A photo of any size and shape, cut into the squares that a bake is compared with."""

import math
from typing import NamedTuple

import numpy as np

from texelier.errors import InputError
from texelier.formats import decompress, load
from texelier.formats.reading import Source
from texelier.live.evolution.shading import Picture
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.resizing import resize

SMALLEST_SIDE, LARGEST_SIDE = 32, 256
_MOST_SQUARES_ACROSS = 4
_NEUTRAL = 0.18


class Photo(NamedTuple):
    squares: list[Picture]
    """Each shows about one tile. Their side is a power of two."""
    backdrop: Picture
    """The one colour that shows through a cut-out."""


def _pixels(source: Source | Texture, least: int) -> np.ndarray:
    texture = source if isinstance(source, Texture) else load(source, role="color")
    if min(texture.width, texture.height) < least:
        name = "the photo" if isinstance(source, Texture | bytes | bytearray | memoryview) else source
        raise InputError(
            f"{name} is {texture.width}×{texture.height}, and matching needs {least} pixels a side or more"
        )
    return to_rgba(np.asarray(decompress(texture)), "color", opaque=texture.alpha == "opaque")


def _shrunk(pixels: np.ndarray, size: tuple[int, int], exposure: float) -> Picture:
    """Linear red, green, blue and alpha."""
    if pixels.dtype.kind == "f":
        pixels = np.nan_to_num(pixels.astype(np.float32)).clip(0, 1e4)
    planes = to_dtype(np.asarray(resize(Texture(pixels, wrap="mirror"), size)), "color", np.float32)
    return np.minimum(planes.transpose(2, 0, 1) * np.float32([[[exposure]]] * 3 + [[[1]]]), 1)


def _over(planes: Picture, backdrop: Picture) -> Picture:
    return np.asarray(backdrop + (planes[:3] - backdrop) * planes[3], np.float32)


def _starts(length: int, side: int) -> list[int]:
    count = min(math.ceil(length / side - 0.1), _MOST_SQUARES_ACROSS)
    return np.linspace(0, length - side, count).round().astype(int).tolist()  # type: ignore[no-any-return]


def _side_for(pixels: int) -> int:
    return min(1 << pixels.bit_length() - 1, LARGEST_SIDE)


def _surface(pixels: np.ndarray, tiles: float, exposure: float) -> Photo:
    height, width = pixels.shape[:2]
    span = int(min(height, width) / tiles)
    size = (_side_for(span),) * 2
    squares = [
        _shrunk(pixels[top : top + span, left : left + span], size, exposure)
        for top in _starts(height, span)
        for left in _starts(width, span)
    ]
    fullest = max(square[3].mean() for square in squares)
    squares = [square for square in squares if square[3].mean() >= 0.9 * fullest]
    # Holes take the mean colour, which disturbs the statistics least.
    mean = np.mean([(square[:3] * square[3]).mean(axis=(1, 2), keepdims=True) for square in squares], axis=0)
    backdrop = mean / max(fullest, 1e-6)
    return Photo([_over(square, backdrop) for square in squares], backdrop * np.float32(0.1))


def _cutout(pixels: np.ndarray, exposure: float) -> Photo:
    """The whole photo in one square, padded with the colour of its edges."""
    longest = max(pixels.shape[:2])
    side = _side_for(longest)
    height, width = (max(round(length * side / longest), 1) for length in pixels.shape[:2])
    planes = _shrunk(pixels, (width, height), exposure)
    edges = np.concatenate([planes[:, 0], planes[:, -1], planes[:, :, 0], planes[:, :, -1]], axis=1)
    backdrop = _over(np.median(edges, axis=1)[:, None, None], np.full((3, 1, 1), _NEUTRAL, np.float32))
    square = np.tile(backdrop, (1, side, side))
    top, left = (side - height) // 2, (side - width) // 2
    square[:, top : top + height, left : left + width] = _over(planes, backdrop)
    return Photo([square], backdrop)


def read_photo(source: Source | Texture, *, tiling: bool, tiles: float = 1.0, exposure: float = 1.0) -> Photo:
    if not 1 <= tiles <= 64:
        raise InputError(f"tiles must be from 1 to 64, not {tiles}")
    if tiles != 1 and not tiling:
        raise InputError("tiles is for surfaces; a card or sprite is matched to the whole photo")
    if not 0.01 <= exposure <= 100:
        raise InputError(f"exposure must be from 0.01 to 100, not {exposure}")
    pixels = _pixels(source, math.ceil(SMALLEST_SIDE * tiles))
    if not (pixels[..., 3] > 0).any():
        raise InputError("the photo is wholly transparent")
    return _surface(pixels, tiles, exposure) if tiling else _cutout(pixels, exposure)
