"""One strip's bake.

Courses, planks and other rows of pieces are fitted, so that the strip begins and ends in a joint. Any other
material is baked at its own height and cropped, since a tile as thin as a strip would squash it.
"""

import math
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.baking.maps import bake_and_advise, bake_on, with_tile
from texelier.baking.sizes import LARGEST_SIDE, size_for
from texelier.baking.trims.strips import Strip
from texelier.field.evaluation import array_backend
from texelier.lengths import Tile, format_length
from texelier.recipes import Recipe
from texelier.recipes.scan import Scan
from texelier.recipes.sizing import tile_of
from texelier.recipes.stack import Stack, generators_in
from texelier.texture import Maps, Texture

_PROBE_SIDE = 512
_THINNEST_COURSE = 0.6
"""A strip that is a smaller share of one course than this shows a part of it."""
_MOST_STRETCH = 0.12
"""How far a material with no courses is stretched to show whole tiles."""
_MOST_SILENT_SCALING = 0.05
_MOST_SILENT_FITTING = 0.15
"""Any strip of three and a half courses or more fits whole ones within this."""


class BakedStrip(NamedTuple):
    maps: Maps
    """A whole tile, as wide as the sheet."""
    top: int
    """The row at which the strip begins."""


def joints(height: NDArray[Any]) -> list[float]:
    """The middle of each groove that runs most of the way across a height map, in rows from its top edge."""
    samples = height[:, :: max(1, height.shape[1] // 256)]
    profile, (low, usual) = np.median(samples, axis=1), np.percentile(samples, (25, 50))
    if profile.min() >= low:
        return []
    # From the highest row on, so that no groove is cut in two.
    rows = np.arange(len(profile)) + profile.argmax()
    depths = (usual - profile[rows % len(rows)]) / (usual - profile.min())
    dips = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(depths > 0.2)) + 1)[1::2]
    middles = (np.average(rows[at] + 0.5, weights=depths[at] ** 6) for at in dips if depths[at].max() > 0.33)
    found = sorted(float(middle) % len(rows) for middle in middles)
    # Noise has low rows too, but they are neither unbroken nor evenly spaced.
    gaps = np.diff([*found, found[0] + len(rows)])
    is_unbroken = np.percentile(samples, 85, axis=1).min() < low
    return found if is_unbroken or (len(found) > 2 and gaps.max() < 1.2 * gaps.min()) else []


def _first_joint(maps: Maps) -> int:
    """The one nearest the top edge, above it or below."""
    rows = maps.height.height
    signed = ((row + rows / 2) % rows - rows / 2 for row in joints(maps.height.levels[0][..., 0]))
    return round(min(signed, key=abs, default=0))


def _turned(maps: Maps) -> Maps:
    """The maps rotated 90° anticlockwise, with their normals and anisotropy directions."""
    planes = {name: np.rot90(texture.levels[0]).copy() for name, texture in maps.textures().items()}
    normal = planes["normal"]
    normal[..., 0], normal[..., 1] = 255 - normal[..., 1], normal[..., 0].copy()
    members: dict[str, Any] = {}
    if isinstance(maps.anisotropy_rotation, Texture):
        planes["anisotropy_rotation"] += 64  # A byte is a whole turn, and wraps.
    elif maps.anisotropy is not None:
        members["anisotropy_rotation"] = ((maps.anisotropy_rotation or 0) + 0.25) % 1
    members |= {name: getattr(maps, name)._with_levels([plane]) for name, plane in planes.items()}
    width, height = maps.tile
    return replace(maps, **members, tile=(height, width), height_scale=maps.height_scale * width / height)


def _is_composed(recipe: Recipe) -> bool:
    """Whether it places something by its position in the tile. The strip must then be the whole tile."""
    layers = recipe.layers if isinstance(recipe, Stack) else ()
    return any(layer.decal or "band" in layer.mask.entries or _is_composed(layer.source) for layer in layers)


def _course_height(strip: Strip, threads: int | None) -> float | None:
    """In metres, if its material lies in courses along the strip."""
    recipe = strip.recipe
    probe = bake_on(array_backend("cpu", threads), recipe, size_for(recipe, _PROBE_SIDE))
    height = probe.height.levels[0][..., 0]
    count = len(joints(height.T if strip.turned else height))
    return probe.tile[not strip.turned] / count if count else None


def _warn_of_scaling(name: str, picture: float, scale: float) -> None:
    if abs(scale - 1) > _MOST_SILENT_SCALING:
        before, after = (format_length(float(f"{picture * factor:.3g}")) for factor in (1, scale))
        warnings.warn(
            f"{name}: a whole number of repeats along the sheet changes its size from {before} to {after}",
            stacklevel=2,
        )


def _whole(height: float, unit: float) -> float:
    return max(1, round(height / unit)) * unit


def _whole_tiles(length: float, own_height: float, height: float, rows: int) -> tuple[Tile, int]:
    """Enough of a material's own tiles to crop `height` from, as `rows`."""
    tall = min(math.ceil(height / own_height - 1e-9) * own_height, LARGEST_SIDE * height / rows)
    return (length, tall), round(tall * rows / height)


def _tile_for(strip: Strip, width: int, density: float, course: float | None) -> tuple[Tile, int]:
    """The tile to bake, as it will lie on the sheet, and its rows."""
    own_length, own_height = tile_of(strip.recipe)[:: -1 if strip.turned else 1]
    is_scan = [isinstance(generator, Scan) for generator in generators_in(strip.recipe)]
    length = _whole(width / density, own_length) if is_scan[0] else width / density
    _warn_of_scaling(strip.name, own_length, width / density / length)
    height = strip.height * length / width
    if course and height >= _THINNEST_COURSE * course:
        fitted = _whole(height, course)
    elif abs(height / (fitted := _whole(height, own_height)) - 1) > _MOST_STRETCH:
        return _whole_tiles(length, own_height, height, strip.height)
    # A generator fits its pieces to any tile. A picture repeats only whole, so its texels are stretched.
    if any(is_scan):
        return _whole_tiles(length, own_height, fitted, strip.height)
    return (length, float(f"{height:.4g}")), strip.height


def bake_strip(strip: Strip, width: int, density: float, threads: int | None) -> BakedStrip:
    if _is_composed(strip.recipe):
        course, tile, rows = None, (width / density, strip.height / density), strip.height
    else:
        course = _course_height(strip, threads)
        tile, rows = _tile_for(strip, width, density, course)
    way = -1 if strip.turned else 1
    recipe, backend = with_tile(strip.recipe, tile[::way]), array_backend("cpu", threads)
    size = size_for(recipe, (rows, width) if strip.turned else (width, rows))
    maps = bake_and_advise(backend, recipe, size, most_rounding=_MOST_SILENT_FITTING)
    maps = _turned(maps) if strip.turned else maps
    return BakedStrip(maps, _first_joint(maps) if course else 0)
