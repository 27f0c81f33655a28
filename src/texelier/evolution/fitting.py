"""Least squares over the unit cube, for a function that is slow, noisy and has many local minima."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.evolution.space import Point

Residuals = Callable[[Point], NDArray[Any]]

_DAMPINGS = (0.001, 0.004, 0.015, 0.06, 0.25)


class Trial(NamedTuple):
    point: Point
    residuals: NDArray[Any]
    cost: float


def attempt(residuals: Residuals, point: Point) -> Trial:
    point = point.clip(0, 1)
    misses = residuals(point)
    return Trial(point, misses, float(misses @ misses))


def ranked(trials: Iterable[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: trial.cost)


def _moved(point: Point, axis: Any, value: Any) -> Point:
    point = point.copy()
    point[axis] = value
    return point


def descend(residuals: Residuals, start: Trial, reach: Point) -> Trial:
    """One Levenberg–Marquardt step. Finite differences span `reach` each way, to step over noise."""
    axes = np.flatnonzero(reach)
    tried, slopes = [start], []
    for axis in axes:
        low, high = (
            attempt(residuals, _moved(start.point, axis, start.point[axis] + side * reach[axis]))
            for side in (-1, 1)
        )
        slopes.append((high.residuals - low.residuals) * reach[axis] / (high.point[axis] - low.point[axis]))
        tried += low, high
    jacobian = np.array(slopes).reshape(len(axes), len(start.residuals))
    # An axis that is pressed against its limit would spoil the others' steps.
    at, downhill = start.point[axes], -jacobian @ start.residuals
    pressed = ((at == 0) & (downhill < 0)) | ((at == 1) & (downhill > 0))
    jacobian[pressed] = 0
    curvature, downhill = np.einsum("ik,jk->ij", jacobian, jacobian), np.where(pressed, 0, downhill)
    for damping in _DAMPINGS:
        step = (
            np.linalg.solve(curvature + damping * (start.cost + 1e-9) * np.eye(len(axes)), downhill)
            * reach[axes]
        )
        tried.append(attempt(residuals, _moved(start.point, axes, at + step)))
    return ranked(tried)[0]


def sweep(residuals: Residuals, best: Trial, places: Mapping[int, Iterable[float]]) -> Trial:
    """Coordinate search: the best of each axis's sample points in turn, over its whole range."""
    for axis, values in places.items():
        best = ranked([best, *(attempt(residuals, _moved(best.point, axis, value)) for value in values)])[0]
    return best
