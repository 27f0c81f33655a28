"""Pixel operations on plain arrays. Each returns a new array.

Integer arrays (uint8, uint16) stand for 0 to 1 over their whole range. Channels are on the last axis.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from texelier.errors import InputError

MAX_SIDE = 16384

__all__ = [
    "invert_green",
    "linear_to_srgb",
    "mip_count",
    "premultiply_alpha",
    "srgb_to_linear",
    "swap_red_blue",
]


def _samples(values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "uf" or (array.dtype.kind == "u" and array.itemsize > 2):
        raise InputError(f"pixels must be uint8, uint16 or floats, not {array.dtype}")
    return array


def _with_channels(values: ArrayLike, counts: tuple[int, ...], purpose: str) -> NDArray[Any]:
    array = _samples(values)
    if array.ndim == 0 or array.shape[-1] not in counts:
        wanted = " or ".join(map(str, counts))
        raise InputError(f"{purpose} needs {wanted} channels on the last axis, not shape {array.shape}")
    return array


def check_pixels(array: NDArray[Any]) -> NDArray[Any]:
    """`array` as (height, width, channels) in a type that a texture can hold."""
    array = _samples(array)
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or array.size == 0:
        raise InputError(f"pixels must be (height, width, 1 to 4 channels), not {array.shape}")
    return array.astype(np.float32 if array.itemsize > 4 else array.dtype.newbyteorder("="), copy=False)


def to_unit(values: ArrayLike) -> NDArray[np.float32]:
    """Samples as float32, with the whole range of an integer type mapped to 0 to 1."""
    array = _samples(values)
    top = np.iinfo(array.dtype).max if array.dtype.kind == "u" else 1
    return np.asarray(array.astype(np.float32) / np.float32(top))


def from_unit(values: NDArray[np.floating[Any]], dtype: DTypeLike) -> NDArray[Any]:
    """The reverse of `to_unit`: clamped and rounded for an integer type."""
    kind = np.dtype(dtype)
    if kind.kind == "f":
        return np.asarray(values, kind)
    return np.asarray(np.clip(np.nan_to_num(values), 0, 1) * (256**kind.itemsize - 1) + 0.5).astype(kind)


def _fill_gaps(plane: NDArray[Any]) -> NDArray[Any]:
    """Give each gap the mean of the numbers in the smallest aligned square of 2, 4, 8… that holds any."""
    known = np.isfinite(plane)
    if known.all() or not known.any():
        return np.where(known, plane, 0)
    sums, counts = np.where(known, plane, 0), known
    for axis, side in enumerate(plane.shape):
        sums = np.add.reduceat(sums, range(0, side, 2), axis, np.float64)
        counts = np.add.reduceat(counts, range(0, side, 2), axis, np.uint8)
    with np.errstate(invalid="ignore"):
        means = _fill_gaps(sums / counts)
    rows, columns = np.nonzero(~known)
    filled = plane.copy()
    filled[rows, columns] = means[rows // 2, columns // 2]
    return filled


def finite_for_filtering(pixels: NDArray[Any]) -> NDArray[Any]:
    """`pixels`, or with a warning a copy in which NaN and infinity have their neighbours' values.

    One such sample would otherwise spoil everything that a filter makes from it.
    """
    if pixels.dtype.kind != "f" or (known := np.isfinite(pixels)).all():
        return pixels
    count = np.count_nonzero(~known.all(axis=2))
    texels = "1 texel holds" if count == 1 else f"{count:,} texels hold"
    warnings.warn(f"{texels} NaN or infinity, which the filter left out", stacklevel=3)
    return np.stack([_fill_gaps(pixels[..., channel]) for channel in range(pixels.shape[2])], axis=-1)


def _decode(encoded: NDArray[Any]) -> NDArray[np.float32]:
    encoded = np.clip(np.nan_to_num(encoded), 0, 1)
    curve = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.asarray(curve, np.float32)


def srgb_to_linear(values: ArrayLike) -> NDArray[np.float32]:
    """Decode every sample from sRGB to linear light, as floats clamped to 0 to 1."""
    array = _samples(values)
    if array.dtype.kind == "u":
        return np.asarray(_decode(np.linspace(0, 1, np.iinfo(array.dtype).max + 1))[array])
    return _decode(to_unit(array))


def linear_to_srgb(values: ArrayLike, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Encode every sample from linear light to sRGB, clamped to 0 to 1. `dtype=np.uint8` gives bytes."""
    linear = np.clip(np.nan_to_num(to_unit(values)), 0, 1)
    return from_unit(
        np.where(linear <= 0.0031308, linear * 12.92, linear ** (1 / 2.4) * 1.055 - 0.055), dtype
    )


def premultiply_alpha(pixels: ArrayLike) -> NDArray[Any]:
    """Multiply colour by alpha in linear light. Integers are taken as sRGB, and floats as linear."""
    array = _with_channels(pixels, (2, 4), "premultiplying")
    color, alpha = array[..., :-1], to_unit(array[..., -1:])
    result = array.copy()
    if array.dtype.kind == "f":
        result[..., :-1] = color * alpha
    else:
        result[..., :-1] = linear_to_srgb(srgb_to_linear(color) * alpha, array.dtype)
    return result


def invert_green(pixels: ArrayLike) -> NDArray[Any]:
    """Turn a +Y (OpenGL, glTF) normal map into a −Y (DirectX) one, or back."""
    result = _with_channels(pixels, (2, 3, 4), "inverting green").copy()
    result[..., 1] = (np.iinfo(result.dtype).max if result.dtype.kind == "u" else 1) - result[..., 1]
    return result


def swap_red_blue(pixels: ArrayLike) -> NDArray[Any]:
    """Turn RGB(A) into BGR(A), or back."""
    array = _with_channels(pixels, (3, 4), "swapping red and blue")
    return np.take(array, [2, 1, 0, 3][: array.shape[-1]], axis=-1)


def mip_count(width: int, height: int) -> int:
    """How many levels a full mip chain has, down to 1×1."""
    if min(width, height) < 1:
        raise InputError(f"a size must be at least 1×1, not {width}×{height}")
    return int(max(width, height)).bit_length()


def mip_size(width: int, height: int, level: int) -> tuple[int, int]:
    return max(1, width >> level), max(1, height >> level)
