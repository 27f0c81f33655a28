"""How far each point of a model lies below the last place that sheds water on it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.field import Field, clamp, floor, mix
from texelier.field.image import source_image
from texelier.texturing.vectors import Vector

CELLS = 48
"""Along each side of the model's box."""
_SHEDDING = 0.35
"""The least that a normal must point up."""


def drops(points: NDArray[Any], normals: NDArray[Any]) -> NDArray[np.float32]:
    """A row of cells for each height and depth, with the share of the box's height that water has fallen.

    `points` are spread over the surface, and run from 0 to 1 across the box.
    """
    x, y, z = np.clip(points[normals[:, 1] > _SHEDDING] * CELLS, 0, CELLS - 1).astype(int).T
    sheds = np.zeros((CELLS,) * 3, bool)
    # Water also wets the cells beside it, where the wall under a ledge may stand.
    for right, forward in np.ndindex(3, 3):
        sheds[y, np.clip(z + forward - 1, 0, CELLS - 1), np.clip(x + right - 1, 0, CELLS - 1)] = True
    heights = np.arange(CELLS)[:, None, None]
    sources = np.minimum.accumulate(np.where(sheds, heights, CELLS - 1)[::-1])[::-1]
    return ((sources - heights) / CELLS).astype(np.float32).reshape(-1, CELLS)


def drop_at(point: Vector) -> Field:
    """Reads the image `mesh.drops` at a point that runs from 0 to 1 across the box."""
    x, y, z = (clamp(axis * CELLS - 0.5, 0.0, CELLS - 1.001) for axis in (point.x, point.y, point.z))
    cells = source_image("mesh.drops")

    def line(up: int, forward: int) -> Field:
        row = (floor(y) + up) * CELLS + floor(z) + forward
        return mix(cells.load(x, row, "clamp"), cells.load(x + 1, row, "clamp"), x - floor(x))

    lower, upper = (mix(line(up, 0), line(up, 1), z - floor(z)) for up in (0, 1))
    return mix(lower, upper, y - floor(y))
