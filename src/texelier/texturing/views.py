"""The directions from which a tile is projected on a model, chosen from the way that its faces lie.

A view's u axis is level and its v axis runs downhill, so courses are level and no view is mirrored. A large
flat face gets a view that is square to it, and shows the tile unstretched. Curves share views 45° apart.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_UPRIGHT, _LEVEL = np.sin(np.radians(20)), np.cos(np.radians(20))
_LEAST_SHARE, _WIDEST_GAP = 0.015, np.radians(46)
_UP = np.array([0.0, 1.0, 0.0])


def _unit(vector: Array) -> Array:
    unit: Array = vector / np.linalg.norm(vector)
    return unit


def _large_faces(normals: Array, areas: Array) -> list[Array]:
    """The directions, but for up and down, that much of the area faces: largest first, and 20° apart."""
    cells = (np.rint(normals * 20).astype(np.int64) + 20) @ [41 * 41, 41, 1]
    totals, found = np.bincount(cells, areas), list[Array]()
    for cell in np.argsort(-totals, kind="stable")[: int(1 / _LEAST_SHARE)]:
        if totals[cell] <= _LEAST_SHARE * areas.sum():
            break
        facing = _unit(areas[cells == cell] @ normals[cells == cell])
        facing = _unit(facing * (1, 0, 1)) if abs(facing[1]) < _UPRIGHT else facing
        if abs(facing[1]) < _LEVEL and all(facing @ other < _LEVEL for other in found):
            found.append(facing)
    return found


def _headings(walls: list[Array]) -> Array:
    """Round the model to the right from its front: those of the walls, and enough between them."""
    given = np.sort([np.arctan2(wall[0], wall[2]) for wall in walls] or [0.0])
    given = np.roll(given, -np.abs(given).argmin())
    given = given[0] + np.append((given - given[0]) % (2 * np.pi), 2 * np.pi)
    gaps = zip(given[:-1], given[1:], np.ceil(np.diff(given) / _WIDEST_GAP).astype(int), strict=True)
    return np.concatenate([np.linspace(start, end, count, endpoint=False) for start, end, count in gaps])


def _view(direction: Array, right: Array, points: Array) -> Array:
    """With the tile's bottom left corner at that of the model, as this view sees it."""
    down = np.cross(right, direction)
    return np.array([*direction, *right, *down, -(points @ right).min(), -(points @ down).max()])


def choose_views(points: Array, normals: Array, areas: Array) -> NDArray[np.float32]:
    """A row for each view: its direction, its u axis and its v axis, then u and v at the origin, in metres.

    `points` are the model's vertices, and the others describe its triangles.
    """
    faces = _large_faces(normals, areas)
    headings = _headings([face for face in faces if face[1] == 0])
    directions = np.stack([np.sin(headings), 0 * headings, np.cos(headings)], axis=1)
    sides = [_view(direction, np.cross(_UP, direction), points) for direction in directions]
    # The tile is wrapped round the model as paper would be: each side takes over at the corner that it shares
    # with the last. It starts at the front and goes both ways, so its two ends meet at the back.
    back = len(sides) // 2
    for own, last in [
        *((i, i - 1) for i in range(1, back + 1)),
        *((-i, 1 - i) for i in range(1, len(sides) - back)),
    ]:
        corner = points[(points @ (sides[own][:3] + sides[last][:3])).argmax()]
        sides[own][9] = sides[last][9] + corner @ (sides[last][3:6] - sides[own][3:6])
    poles = [_view(pole, sides[0][3:6], points) for pole in (_UP, -_UP)]
    slopes = [_view(face, _unit(np.cross(_UP, face)), points) for face in faces if face[1] != 0]
    return np.array([*sides, *poles, *slopes], np.float32)
