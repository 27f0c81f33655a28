"""`Shape`: what all the texture sets of one model share, so that its materials line up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.forking import cached_property
from texelier.meshes.curvature import smoothed_normals
from texelier.meshes.scene import Scene
from texelier.texturing.runoff import drops
from texelier.texturing.views import choose_views

_RAINDROPS = 1 << 17


def spread_over(areas: NDArray[Any], count: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Points that lie evenly over some triangles: the triangle of each, and its corners' weights."""
    rng, running = np.random.default_rng(0), np.cumsum(areas, dtype=np.float64)
    chosen = np.searchsorted(running, (np.arange(count) + 0.5) * (running[-1] / count))
    return rng.permutation(chosen), rng.dirichlet((1, 1, 1), count)


class Shape:
    """Its points are in metres from the middle of its box. `unit` is the metres of one unit of the scene."""

    def __init__(self, scene: Scene, unit: float) -> None:
        self.scene, self.unit = scene, unit
        shown = scene.triangles.areas > 0
        corners, self._normals = scene.triangles.positions[shown], scene.triangles.face_normals[shown]
        self._areas = scene.triangles.areas[shown]
        low, high = corners.min(axis=(0, 1)).astype(np.float64), corners.max(axis=(0, 1))
        self._middle, self.diagonal = (low + high) / 2, float(np.linalg.norm(high - low)) * unit
        self.sides = np.maximum((high - low) * unit, 1e-4 * self.diagonal)
        self._corners = self.in_metres(corners)

    def in_metres(self, points: NDArray[Any]) -> NDArray[np.float32]:
        local: NDArray[np.float32] = ((points - self._middle) * self.unit).astype(np.float32)
        return local

    @cached_property
    def smoothed_normals(self) -> NDArray[Any]:
        return smoothed_normals(self.scene)

    @cached_property
    def views(self) -> NDArray[np.float32]:
        return choose_views(self._corners.reshape(-1, 3), self._normals, self._areas)

    @cached_property
    def drops(self) -> NDArray[np.float32]:
        chosen, weights = spread_over(self._areas, _RAINDROPS)
        points = np.einsum("pc,pcx->px", weights, self._corners[chosen])
        return drops(points / self.sides + 0.5, self._normals[chosen])
