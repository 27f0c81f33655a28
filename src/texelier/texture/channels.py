"""Changing a level's channels and sample type without changing what it means."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from texelier.texture.pixels import from_unit, linear_to_srgb, srgb_to_linear, to_unit
from texelier.texture.roles import Role


def full_scale(dtype: DTypeLike) -> int:
    """The sample that stands for 1."""
    kind = np.dtype(dtype)
    return (1 << 8 * kind.itemsize) - 1 if kind.kind == "u" else 1


def to_rgba(level: NDArray[Any], role: Role, *, opaque: bool = False) -> NDArray[Any]:
    """Four channels: grey is repeated, a two-channel normal gains its Z, and missing alpha is full."""
    channels = level.shape[2]
    if channels == 4 and (not opaque or (level.dtype == np.uint8 and not has_transparency(level, role))):
        return level
    rgba = np.full((*level.shape[:2], 4), full_scale(level.dtype), level.dtype)
    if channels == 2 and role == "color":
        rgba[..., :3] = level[..., :1]
        if not opaque:
            rgba[..., 3] = level[..., 1]
    elif channels == 2:
        rgba[..., :2] = level
        rgba[..., 2] = _normal_z(level) if role == "normal" else 0
    else:
        rgba[..., :3] = level[..., :3]
    return rgba


def gpu_channels(channels: int, role: Role) -> int:
    """How many channels a GPU format needs: there are none with three, and sRGB ones have four."""
    return 4 if channels == 3 or role == "color" else channels


def _normal_z(level: NDArray[Any]) -> NDArray[Any]:
    x, y = (to_unit(level[..., axis]) * 2 - 1 for axis in (0, 1))
    return from_unit(np.sqrt(np.maximum(1 - x * x - y * y, 0)) / 2 + 0.5, level.dtype)


def to_dtype(level: NDArray[Any], role: Role, dtype: DTypeLike) -> NDArray[Any]:
    """Another sample type. Colour crosses between sRGB integers and linear floats; alpha never does."""
    kind = np.dtype(dtype)
    if level.dtype == kind:
        return level
    result = from_unit(to_unit(level), kind)
    if role == "color" and level.dtype.kind != kind.kind:
        color = np.s_[..., : 3 if level.shape[2] > 2 else 1]
        result[color] = (
            srgb_to_linear(level[color]) if kind.kind == "f" else linear_to_srgb(level[color], kind)
        )
    return result


def has_transparency(level: NDArray[Any], role: Role) -> bool:
    """Whether there is an alpha channel with anything in it but 1."""
    if level.shape[2] == 4 and level.dtype == np.uint8 and level.flags.c_contiguous:
        return bool(level.view("<u4").min() < 0xFF000000)  # Several times quicker than every fourth byte.
    has_alpha = level.shape[2] == 4 or (level.shape[2] == 2 and role == "color")
    return has_alpha and bool(level[..., -1].min() < full_scale(level.dtype))
