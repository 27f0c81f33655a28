"""A photo of any size and shape, cut into the squares that a bake is compared with."""

import math
import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.baking.maps import bake
from texelier.errors import InputError
from texelier.evolution.shading import Picture
from texelier.formats import decompress, load
from texelier.formats.reading import Source
from texelier.recipes import Recipe
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.resizing import resize

Pixels = NDArray[Any]

SMALLEST_SIDE, LARGEST_SIDE = 32, 256
_MOST_SQUARES_ACROSS = 4
_NEUTRAL, _SHADE_BEHIND_HOLES = 0.18, 0.1


class Photo(NamedTuple):
    squares: list[Picture]
    """Each shows about one tile. Their side is a power of two."""
    backdrop: Picture
    """The one colour that shows through a cutout."""


def _pixels(source: Source | Texture, least: int) -> Pixels:
    texture = source if isinstance(source, Texture) else load(source, role="color")
    name = source if isinstance(source, str | os.PathLike) else "the photo"
    if min(texture.width, texture.height) < least:
        raise InputError(
            f"{name} is {texture.width}×{texture.height}, and matching needs {least} pixels a side or more"
        )
    pixels = to_rgba(np.asarray(decompress(texture)), "color", opaque=texture.alpha == "opaque")
    if not pixels[..., 3].any():
        raise InputError(f"{name} is wholly transparent")
    return pixels


def _shrunk(pixels: Pixels, size: tuple[int, int], exposure: float) -> Picture:
    """Linear red, green, blue and alpha."""
    if pixels.dtype.kind == "f":
        pixels = np.nan_to_num(pixels).clip(0, 1 / min(exposure, 1))
    planes = to_dtype(np.asarray(resize(Texture(pixels, wrap="mirror"), size)), "color", np.float32)
    exposed = np.minimum(planes * [exposure, exposure, exposure, 1], 1)
    return np.asarray(exposed, np.float32).transpose(2, 0, 1)


def _over(planes: Picture, backdrop: Picture) -> Picture:
    return np.asarray(backdrop + (planes[:3] - backdrop) * planes[3], np.float32)


def _starts(length: int, side: int) -> list[int]:
    count = min(math.ceil(length / side - 0.1), _MOST_SQUARES_ACROSS)
    return [round(start) for start in np.linspace(0, length - side, count)]


def _side_for(pixels: int) -> int:
    return min(1 << pixels.bit_length() - 1, LARGEST_SIDE)


def _surface(pixels: Pixels, tiles: float, exposure: float) -> Photo:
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
    # The photo's transparent pixels take its mean colour, which disturbs the statistics least.
    mean = np.mean([(square[:3] * square[3]).mean(axis=(1, 2), keepdims=True) for square in squares], axis=0)
    backdrop = mean / max(fullest, 1e-6)
    return Photo([_over(square, backdrop) for square in squares], backdrop * np.float32(_SHADE_BEHIND_HOLES))


def _subject(planes: Picture, backdrop: Picture) -> tuple[int, int, int, int]:
    """The top, bottom, left and right of what stands out from the backdrop, or of everything."""
    seen = abs(np.sqrt(_over(planes, backdrop)) - np.sqrt(backdrop)).max(axis=0) > 0.08
    rows, columns = (np.flatnonzero(seen.mean(axis) > 0.005) for axis in (1, 0))
    if not (rows.size and columns.size):
        return 0, seen.shape[0], 0, seen.shape[1]
    return int(rows[0]), int(rows[-1]) + 1, int(columns[0]), int(columns[-1]) + 1


def _fitted(pixels: Pixels, longest: int, exposure: float) -> Picture:
    height, width = (max(round(length * longest / max(pixels.shape[:2])), 1) for length in pixels.shape[:2])
    return _shrunk(pixels, (width, height), exposure)


def _cutout(pixels: Pixels, recipe: Recipe, exposure: float) -> Photo:
    """The photo's subject, framed as `recipe` frames its own, on the colour of the photo's edges."""
    longest = max(pixels.shape[:2])
    side = _side_for(longest)
    planes = _fitted(pixels, side, exposure)
    edges = np.concatenate([planes[:, 0], planes[:, -1], planes[:, :, 0], planes[:, :, -1]], axis=1)
    backdrop = _over(np.median(edges, axis=1)[:, None, None], np.full((3, 1, 1), _NEUTRAL, np.float32))
    top, bottom, left, right = (edge * longest / side for edge in _subject(planes, backdrop))
    subject = pixels[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]

    top, bottom, left, right = _subject(
        _shrunk(np.asarray(bake(recipe, side).albedo), (side, side), 1), backdrop
    )
    planes = _fitted(subject, max(bottom - top, right - left), exposure)
    height, width = planes.shape[1:]
    row, column = (
        min(max((ends - length) // 2, 0), side - length)
        for ends, length in ((top + bottom, height), (left + right, width))
    )
    square = np.tile(backdrop, (1, side, side))
    square[:, row : row + height, column : column + width] = _over(planes, backdrop)
    return Photo([square], backdrop)


def read_photo(source: Source | Texture, cutout: Recipe | None, tiles: float, exposure: float) -> Photo:
    """The photo, ready to be compared with pictures of a card or sprite, or else of any surface."""
    if not 1 <= tiles <= 64:
        raise InputError(f"tiles must be from 1 to 64, not {tiles}")
    if tiles != 1 and cutout:
        raise InputError("tiles is for surfaces; a card or sprite is matched to the photo's one subject")
    if not 0.01 <= exposure <= 100:
        raise InputError(f"exposure must be from 0.01 to 100, not {exposure}")
    pixels = _pixels(source, math.ceil(SMALLEST_SIDE * tiles))
    return _cutout(pixels, cutout, exposure) if cutout else _surface(pixels, tiles, exposure)
