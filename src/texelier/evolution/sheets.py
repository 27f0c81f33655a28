"""Lit pictures of several recipes on one sheet."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import OpenImageIO as oiio

from texelier.baking.maps import check_recipe
from texelier.errors import InputError
from texelier.evolution.photos import LARGEST_SIDE, Photo
from texelier.evolution.shading import Lamp, Picture, bake_square, bake_trial, halved, shade
from texelier.formats.image_threads import delaying_forks
from texelier.recipes import Recipe
from texelier.texture import Texture
from texelier.texture.pixels import linear_to_srgb, srgb_to_linear

_PAPER, _INK, _BEHIND_CUTOUTS = 0.014, 0.8, 0.07
_GAP, _CHOICES_ACROSS = 8, 5
_LARGEST_SHEET = 8192


@delaying_forks()
def _label(text: str, width: int, height: int) -> Picture:
    """A strip with text in its middle, in the font that OpenImageIO carries."""
    strip = oiio.ImageBuf(oiio.ImageSpec(width, height, 1, "float"))
    oiio.ImageBufAlgo.render_text(
        strip, width // 2, height * 5 // 6, text, fontsize=height * 5 // 6, alignx="center"
    )
    ink = np.asarray(strip.get_pixels(), np.float32)[..., 0]
    return np.broadcast_to(_PAPER + (_INK - _PAPER) * ink**2, (3, height, width))


def _labelled(picture: Picture, text: str) -> Picture:
    size = picture.shape[-1]
    return np.concatenate([picture, _label(text, size, max(size // 10, 16))], axis=1)


def _arrange(cells: Iterable[Picture], columns: int) -> Texture:
    encoded = [linear_to_srgb(cell, np.uint8).transpose(1, 2, 0) for cell in cells]
    height, width = (length + _GAP for length in encoded[0].shape[:2])
    shape = (math.ceil(len(encoded) / columns) * height + _GAP, columns * width + _GAP, 3)
    canvas = np.full(shape, linear_to_srgb(np.float32(_PAPER), np.uint8))
    for index, cell in enumerate(encoded):
        top, left = index // columns * height + _GAP, index % columns * width + _GAP
        canvas[top : top + height - _GAP, left : left + width - _GAP] = cell
    return Texture(canvas, wrap="clamp")


def columns_for(count: int, size: int) -> int:
    """How many columns make a sheet about square. It refuses a sheet that is too large."""
    if not 32 <= size <= 1024:
        raise InputError(f"size must be from 32 to 1024 pixels a picture, not {size}")
    columns = math.ceil(math.sqrt(count))
    if not 0 < columns * size <= _LARGEST_SHEET:
        most = (_LARGEST_SHEET // size) ** 2
        raise InputError(f"a sheet holds 1 to {most} pictures of size {size}, not {count}")
    return columns


def _cell(recipe: Recipe | str, number: int, size: int) -> Picture:
    lit = halved(shade(bake_square(check_recipe(recipe), 2 * size), Lamp(), _BEHIND_CUTOUTS, close=True))
    return _labelled(lit, str(number))


def sheet(
    recipes: Sequence[Recipe | str], size: int = 256, *, progress: Callable[[float], object] | None = None
) -> Texture:
    """A lit picture of each recipe, `size` pixels a side and numbered from 1. It needs no GPU."""
    columns = columns_for(len(recipes), size)

    def cells() -> Iterable[Picture]:
        for number, recipe in enumerate(recipes, 1):
            yield _cell(recipe, number, size)
            if progress:
                progress(number / len(recipes))

    return _arrange(cells(), columns)


def _photo_cell(photo: Photo) -> Picture:
    square = photo.squares[len(photo.squares) // 2]
    zoom = LARGEST_SIDE // square.shape[-1]
    return square.repeat(zoom, 1).repeat(zoom, 2)


def side_by_side(photo: Photo, recipes: Sequence[Recipe], lamp: Lamp | None) -> Texture:
    lit = [halved(shade(bake_trial(recipe, 2 * LARGEST_SIDE), lamp, photo.backdrop)) for recipe in recipes]
    return _arrange([_photo_cell(photo), *lit], 1 + len(lit))


def choice_sheet(pictures: Sequence[Texture]) -> Texture:
    """From pictures by `side_by_side`: their photo, and then the last recipe of each, numbered from 1."""
    rows = [
        srgb_to_linear(np.asarray(picture))[_GAP:-_GAP, _GAP:-_GAP].transpose(2, 0, 1) for picture in pictures
    ]
    cells = [("photo", rows[0][..., :LARGEST_SIDE])]
    cells += [(str(number), row[..., -LARGEST_SIDE:]) for number, row in enumerate(rows, 1)]
    return _arrange((_labelled(cell, text) for text, cell in cells), min(len(cells), _CHOICES_ACROSS))
