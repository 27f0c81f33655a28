"""Mip chains of 3-D textures, which halve in depth too. The rules for each role are those of `mips`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture.channels import full_scale, to_dtype, to_rgba
from texelier.texture.coverage import keep_coverage, mask_coverage
from texelier.texture.mips import CLEAR_WEIGHT, SHORTEST_NORMAL
from texelier.texture.pixels import finite_for_filtering
from texelier.texture.roles import Alpha, Role

Floats = NDArray[np.float32]


def _halved(values: Floats) -> Floats:
    """Each of the first three axes at half its length, rounded down. An odd one is weighted by volume."""
    for _ in range(3):
        side = len(values) // 2
        if len(values) % 2 == 0:
            values = (values[::2] + values[1::2]) / 2
        elif side:
            index = np.arange(side, dtype=np.float32).reshape(-1, 1, 1, 1)
            ends = values[:-1:2] * (side - index) + values[2::2] * (index + 1)
            values = np.asarray((ends + values[1::2] * side) / len(values), np.float32)
        values = np.moveaxis(values, 0, 2)
    return values


def _unit_normals(means: Floats) -> Floats:
    vectors = means[..., :3] * 2 - 1
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    unit = np.where(length < SHORTEST_NORMAL, (0, 0, 1), vectors / np.maximum(length, SHORTEST_NORMAL))
    return np.concatenate([unit / 2 + 0.5, means[..., 3:]], axis=-1, dtype=np.float32)


def volume_chain(volume: NDArray[Any], role: Role, alpha: Alpha, cutoff: float) -> list[NDArray[Any]]:
    """Every level of a (depth, height, width, channels) array, largest first."""
    width, channels = volume.shape[2:]
    opacity = alpha if role == "color" and channels in (2, 4) else None
    if opacity == "opaque":
        volume = volume.copy()
        volume[..., -1] = full_scale(volume.dtype)
    # The 2-D helpers take the slices stacked as one tall image.
    tall = to_dtype(finite_for_filtering(volume.reshape(-1, width, channels)), role, np.float32)
    tall = to_rgba(tall, role) if role == "normal" and channels == 2 else tall
    means = tall.reshape(*volume.shape[:3], -1)
    coverage = mask_coverage(volume[..., -1], cutoff) if opacity == "mask" else 0.0

    levels = [volume]
    while max(means.shape[:3]) > 1:
        above, means = means, _halved(means)
        if opacity in ("straight", "mask"):
            weight = above[..., -1:] + CLEAR_WEIGHT
            means[..., :-1] = _halved(above[..., :-1] * weight) / _halved(weight)
        values = _unit_normals(means)[..., :channels] if role == "normal" else means
        level = to_dtype(values.reshape(-1, *values.shape[2:]).copy(), role, volume.dtype).reshape(
            values.shape
        )
        if opacity == "mask":
            level[..., -1] = keep_coverage(means[..., -1], coverage, cutoff, volume.dtype)
        levels.append(level)
    return levels
