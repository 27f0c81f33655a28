"""Meshes to show a material on. Each spans −1 to 1, and has normals, tangents and UVs."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.gpu.camera import axes
from texelier.texture import Mesh

__all__ = ["cube", "plane", "sphere"]

Grid = NDArray[Any]
Patch = tuple[Grid, Grid, Grid, Grid]
"""Positions, normals, tangents and UVs, each (rows, columns, n) with row 0 on top."""


def _steps(detail: int) -> Grid:
    if not (isinstance(detail, Integral) and 1 <= detail <= 2048):
        raise InputError(f"detail must be a whole number from 1 to 2048, not {detail!r}")
    return np.linspace(0, 1, detail + 1)


def _uvs(across: Grid, down: Grid) -> Grid:
    return np.stack(np.meshgrid(across, down), axis=-1)


def _joined(name: str, patches: Sequence[Patch]) -> Mesh:
    """A mesh from patches that all have the same number of rows and columns."""
    shape = (len(patches), *patches[0][0].shape[:2])
    vertex = np.arange(np.prod(shape)).reshape(shape)
    top_left, top_right = vertex[:, :-1, :-1], vertex[:, :-1, 1:]
    low_left, low_right = vertex[:, 1:, :-1], vertex[:, 1:, 1:]
    indices = np.stack([top_left, low_left, top_right, top_right, low_left, low_right], axis=-1)
    positions, normals, tangents, uvs = (
        np.reshape(part, (vertex.size, -1)) for part in zip(*patches, strict=True)
    )
    tangents = np.pad(tangents, [(0, 0), (0, 1)], constant_values=1)
    return Mesh(positions, indices, normals=normals, tangents=tangents, uvs=uvs, name=name)


def plane(detail: int = 1) -> Mesh:
    """A square that faces +Z, with UV (0,0) at its top left and `detail` quads a side."""
    uvs = _uvs(_steps(detail), _steps(detail))
    positions = (2 * uvs - 1) @ np.array([[1, 0, 0], [0, -1, 0]])
    normals, tangents = (np.broadcast_to(axis, positions.shape) for axis in ([0, 0, 1], [1, 0, 0]))
    return _joined("plane", [(positions, normals, tangents, uvs)])


def sphere(detail: int = 48) -> Mesh:
    """A globe with `detail` quads from pole to pole. U runs 0 to 2, so texels are square at the equator."""
    uvs = _uvs(2 * _steps(2 * detail), _steps(detail))
    around, polar = np.pi * (uvs[..., 0] - 1), np.pi * uvs[..., 1]
    positions = np.stack(
        [np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)], axis=-1
    )
    tangents = np.stack([np.cos(around), np.zeros_like(around), -np.sin(around)], axis=-1)
    return _joined("sphere", [(positions, positions, tangents, uvs)])


def cube(detail: int = 1, bevel: float = 0.0) -> Mesh:
    """A cube with one whole tile on each face, and edges rounded to the radius `bevel`."""
    if not 0 <= bevel < 1:
        raise InputError(f"bevel must be at least 0 and below 1, not {bevel}")
    rim = np.linspace(0, bevel / 2, 6)[:-1] if bevel else np.empty(0)
    steps = np.concatenate([rim, bevel / 2 + _steps(detail) * (1 - bevel), 1 - rim[::-1]])
    uvs = _uvs(steps, steps)
    flat = (2 * uvs - 1) @ np.array([[1, 0, 0], [0, -1, 0]]) + [0, 0, 1]
    core = np.clip(flat, bevel - 1, 1 - bevel)
    normals = flat - core if bevel else np.broadcast_to([0.0, 0.0, 1.0], flat.shape)
    normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
    tangents = np.cross([0, 1, 0], normals)
    tangents /= np.linalg.norm(tangents, axis=-1, keepdims=True)
    frames = [axes(outward) for outward in (*np.eye(3), *-np.eye(3))]
    return _joined("cube", [((core + bevel * normals) @ f, normals @ f, tangents @ f, uvs) for f in frames])
