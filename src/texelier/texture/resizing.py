"""Resizing by role: colour in linear light and weighted by its opacity, normals as vectors."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture.channels import to_rgba
from texelier.texture.coverage import keep_coverage, mask_coverage
from texelier.texture.pixels import (
    MAX_SIDE,
    finite_for_filtering,
    from_unit,
    linear_to_srgb,
    srgb_to_linear,
    to_unit,
)
from texelier.texture.roles import Wrap
from texelier.texture.texture import Texture

# Below this opacity, dividing by it would magnify the filter's ringing into false colour.
_FAINTEST_WEIGHT = 1e-3
_SHORTEST_NORMAL = 0.02
_LARGEST_HALF = float(np.finfo(np.float16).max)

Plane = NDArray[np.float32]


def _taps(old: int, new: int, wrap: Wrap) -> tuple[NDArray[Any], Plane]:
    """For each new texel, the old ones that it reads and their Catmull-Rom weights."""
    stretch = max(old / new, 1.0)
    centres = (np.arange(new)[:, None] + 0.5) * (old / new) - 0.5
    indices = np.floor(centres - 2 * stretch).astype(int) + 1 + np.arange(math.ceil(4 * stretch))
    t = np.minimum(np.abs(indices - centres) / stretch, 2)
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, ((2.5 - 0.5 * t) * t - 4) * t + 2)
    if wrap == "mirror":
        indices = np.minimum(indices % (2 * old), (-1 - indices) % (2 * old))
    indices = indices % old if wrap == "repeat" else indices.clip(0, old - 1)
    return indices, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _resample(plane: Plane, size: tuple[int, int], wrap: Wrap) -> Plane:
    # Each pass filters down the rows, which reads whole rows at once, and then transposes the plane.
    for new in reversed(size):
        if new != len(plane):
            indices, weights = _taps(len(plane), new, wrap)
            total = np.zeros((new, plane.shape[1]), np.float32)
            for rows, shares in zip(indices.T, weights.T, strict=True):
                total += plane[rows] * shares[:, None]
            plane = total
        plane = np.ascontiguousarray(plane.T)
    return plane


def _resize_color(texture: Texture, size: tuple[int, int]) -> list[NDArray[Any]]:
    pixels, wrap = texture.levels[0], texture.wrap
    floats, has_alpha = pixels.dtype.kind == "f", texture.channels in (2, 4)
    opacity = to_unit(pixels[..., -1])
    weighted = has_alpha and texture.alpha in ("straight", "mask") and opacity.min() < 1
    new_opacity = _resample(opacity, size, wrap) if has_alpha else opacity

    planes = []
    for channel in range(texture.channels - has_alpha):
        light = to_unit(pixels[..., channel]) if floats else srgb_to_linear(pixels[..., channel])
        mean = _resample(light, size, wrap)
        if weighted:
            seen = _resample(light * opacity, size, wrap) / np.maximum(new_opacity, _FAINTEST_WEIGHT)
            mean = np.where(new_opacity < _FAINTEST_WEIGHT, mean, seen)
        mean = mean.clip(light.min(), light.max())
        planes.append(mean.astype(pixels.dtype) if floats else linear_to_srgb(mean, pixels.dtype))
    if has_alpha and texture.alpha == "mask":
        coverage = mask_coverage(pixels[..., -1], texture.cutoff)
        planes.append(keep_coverage(new_opacity.clip(0, 1), coverage, texture.cutoff, pixels.dtype))
    elif has_alpha:
        planes.append(from_unit(new_opacity.clip(0, 1), pixels.dtype))
    return planes


def _resize_numbers(texture: Texture, size: tuple[int, int]) -> list[NDArray[Any]]:
    pixels = texture.levels[0]
    if texture.role == "normal" and texture.channels == 2:
        pixels = to_rgba(pixels, "normal")[..., :3]
    planes = [
        _resample(to_unit(pixels[..., channel]), size, texture.wrap) for channel in range(pixels.shape[2])
    ]
    if texture.role == "normal":
        vector = [plane * 2 - 1 for plane in planes[:3]]
        length = np.sqrt(sum(part * part for part in vector))
        for axis, flat in enumerate((0.5, 0.5, 1.0)):
            unit = vector[axis] / np.maximum(length, _SHORTEST_NORMAL) / 2 + 0.5
            planes[axis] = np.where(length < _SHORTEST_NORMAL, flat, unit)
    if pixels.dtype == np.float16:  # The filter overshoots, which past the largest half would be infinity.
        planes = [plane.clip(-_LARGEST_HALF, _LARGEST_HALF) for plane in planes]
    return [from_unit(plane, pixels.dtype) for plane in planes[: texture.channels]]


def sides_of(size: int | tuple[int, int]) -> tuple[int, int]:
    width, height = size if isinstance(size, tuple | list) else (size, size)
    if not all(isinstance(side, int | np.integer) and 1 <= side <= MAX_SIDE for side in (width, height)):
        raise InputError(f"a size must be from 1 to {MAX_SIDE} a side, not {width}×{height}")
    return width, height


def _resize_image(image: Texture, size: tuple[int, int], wrap: Wrap) -> Texture:
    source = image._with_levels([finite_for_filtering(image.levels[0])], wrap=wrap)._dilated()
    planes = (_resize_color if image.role == "color" else _resize_numbers)(source, size)
    return image._with_levels([np.stack(planes, axis=-1)])


def resize(texture: Texture, size: int | tuple[int, int]) -> Texture:
    """Level 0 at another size, by a Catmull-Rom filter that reads past the sides as the texture wraps.

    Each layer, face or slice is resized separately.
    """
    texture._need_pixels("resize")
    sides = sides_of(size)
    if sides == (texture.width, texture.height):
        return texture.without_mips()
    texture._arrangement.check(*sides)
    # A cube's face never wraps around to its own opposite edge.
    wrap = "clamp" if texture._arrangement.faces == 6 else texture.wrap
    return texture.without_mips()._each(lambda image: _resize_image(image, sides, wrap))
