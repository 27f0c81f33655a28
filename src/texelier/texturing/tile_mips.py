"""Mip chains of a tile's planes, whose sides are powers of two."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.recipes.sampling import mip_atlas

Array = NDArray[Any]


def _halved(level: Array, axis: int) -> Array:
    """By the tent 1, 3, 3, 1. A box would fold fine stripes, such as courses of bricks, into broad ones."""
    if level.shape[axis] == 1:
        return level
    rows = level.swapaxes(0, axis)
    even, odd = rows[::2], rows[1::2]
    halved: Array = np.add(even, odd, dtype=np.float32)
    halved *= 3
    halved[1:] += odd[:-1]
    halved[:-1] += even[1:]
    halved[0] += odd[-1]
    halved[-1] += even[0]
    halved *= 0.125
    return halved.swapaxes(0, axis)


def _chain(first: Array) -> list[Array]:
    levels = [first]
    while levels[-1].size > 1:
        levels.append(_halved(_halved(levels[-1], 0), 1))
    return levels


def with_mips(planes: Mapping[str, Array], alpha: str, labels: Collection[str]) -> dict[str, Array]:
    """Each plane as a `mip_atlas`, but for `labels`. What lies under clear `alpha` does not bleed out."""
    weights = _chain(planes[alpha] + np.float32(1)) if alpha in planes else None

    def mipped(key: str, first: Array) -> Array:
        if weights and key != alpha:
            levels = [level / each for level, each in zip(_chain(first * weights[0]), weights, strict=True)]
        else:
            levels = _chain(first)
        smaller = levels[1:] if first.dtype.kind == "f" else map(np.rint, levels[1:])
        return mip_atlas([level[..., None] for level in (first, *smaller)])

    return {key: first if key in labels else mipped(key, first) for key, first in planes.items()}
