"""The frames of an animation as one atlas for each map, in rows from the top left."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture import Maps
from texelier.texture.pixels import linear_to_srgb, srgb_to_linear

_EMPTY_CELLS = {"normal": (128, 128, 255, 255), "orm": (255, 255, 0, 255), "emissive": (0, 0, 0, 255)}


def _with_common_scales(maps: Maps, height_scale: float, emissive_strength: float) -> dict[str, NDArray[Any]]:
    """The pixels that mean what `maps` do under scales that are at least their own."""
    pixels = {name: np.asarray(texture) for name, texture in maps.textures().items()}
    if maps.height_scale < height_scale:
        pixels["height"] = np.rint(pixels["height"] * (maps.height_scale / height_scale)).astype(np.uint16)
    if maps.emissive is not None and maps.emissive_strength < emissive_strength:
        share = maps.emissive_strength / emissive_strength
        dimmed = linear_to_srgb(srgb_to_linear(np.arange(256, dtype=np.uint8)) * share, np.uint8)
        pixels["emissive"] = np.dstack([dimmed[pixels["emissive"][..., :3]], pixels["emissive"][..., 3]])
    return pixels


def flipbook(frames: Sequence[Maps], columns: int) -> Maps:
    """One set of maps for all `frames`. Its `height_scale` is in widths of the whole atlas."""
    rows, width, height = -(-len(frames) // columns), frames[0].albedo.width, frames[0].albedo.height
    height_scale = max(frame.height_scale for frame in frames)
    strength = max(frame.emissive_strength for frame in frames)
    kinds = {name: texture for frame in frames for name, texture in frame.textures().items()}
    sheets = {
        name: np.full(
            (rows * height, columns * width, kind.channels), _EMPTY_CELLS.get(name, 0), kind.levels[0].dtype
        )
        for name, kind in kinds.items()
    }
    if kinds["albedo"].alpha == "opaque":
        sheets["albedo"][..., 3] = 255
    for index, frame in enumerate(frames):
        top, left = index // columns * height, index % columns * width
        for name, pixels in _with_common_scales(frame, height_scale, strength).items():
            sheets[name][top : top + height, left : left + width] = pixels
    textures: dict[str, Any] = {
        name: kinds[name]._with_levels([sheet], wrap="clamp") for name, sheet in sheets.items()
    }
    tile = frames[0].tile[0] * columns, frames[0].tile[1] * rows
    return Maps(**textures, height_scale=height_scale / columns, emissive_strength=strength, tile=tile)
