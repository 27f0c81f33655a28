"""`Camera`: where a picture is taken from. It needs no clip planes, as depth is reversed-Z float."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from texelier.errors import InputError
from texelier.gpu.placement import Placement, Points
from texelier.texture.checks import coerce_numbers

Vector = tuple[float, float, float]


def heading(azimuth: float, elevation: float) -> Vector:
    """The unit vector that is `azimuth` degrees from +Z toward +X, and `elevation` degrees up."""
    around, up = math.radians(azimuth), math.radians(elevation)
    return math.sin(around) * math.cos(up), math.sin(up), math.cos(around) * math.cos(up)


def axes(back: ArrayLike, up: ArrayLike = (0, 1, 0)) -> Points:
    """An orthonormal basis as the rows right, up and back, for a view along −`back`."""
    back = np.asarray(back, np.float64) / np.linalg.norm(back)
    right = np.cross(np.asarray(up, np.float64), back)
    if np.linalg.norm(right) < 1e-9:
        right = np.cross([0.0, 0.0, -back[1]] if abs(back[1]) > 0.5 else [0.0, 1.0, 0.0], back)
    right /= np.linalg.norm(right)
    return np.stack([right, np.cross(back, right), back])


def heading_axes(azimuth: float, elevation: float) -> Points:
    """The `axes` of a camera at that heading. Straight above or below, the azimuth still turns it."""
    up = heading(azimuth, elevation + 90) if abs(elevation) == 90 else (0, 1, 0)
    return axes(heading(azimuth, elevation), up)


@dataclass(frozen=True)
class Camera:
    """Looks from `position` at `target`. `fov` is the vertical angle in degrees.

    With `ortho_height`, the view is orthographic and that many units high.
    """

    position: Vector = (0.0, 0.0, 4.0)
    target: Vector = (0.0, 0.0, 0.0)
    _: KW_ONLY
    up: Vector = (0.0, 1.0, 0.0)
    fov: float = 30.0
    ortho_height: float | None = None

    def __post_init__(self) -> None:
        for name in ("position", "target", "up"):
            coerce_numbers(self, name, 3)
        coerce_numbers(self, "fov", 1)
        if not 0 < math.dist(self.position, self.target) < math.inf:
            raise InputError("a camera's position and target must be finite, and differ")
        if not 0 < self.fov < 180:
            raise InputError(f"fov must be between 0 and 180 degrees, not {self.fov}")
        if self.ortho_height is not None and not 0 < self.ortho_height < math.inf:
            raise InputError(f"ortho_height must be above 0, not {self.ortho_height}")

    @classmethod
    def framing(
        cls,
        placements: Iterable[Placement],
        aspect: float = 1.0,
        *,
        azimuth: float = 25.0,
        elevation: float = 18.0,
        fov: float = 30.0,
        fill: float = 0.9,
    ) -> Self:
        """The camera at that heading for which `placements` take `fill` of the width or the height."""
        for name, value in {"aspect": aspect, "fov": fov, "fill": fill}.items():
            if not 0 < value < math.inf:
                raise InputError(f"{name} must be above 0, not {value}")
        frame = heading_axes(azimuth, elevation)
        clouds = [placement._to_world(placement.mesh.positions) @ frame.T for placement in placements]
        if not clouds:
            raise InputError("nothing is placed, so there is nothing to frame")
        points = np.concatenate(clouds)
        slopes = math.tan(math.radians(fov) / 2) * fill * np.array([aspect, 1])
        # Slide each plane of the frustum in until it touches a vertex; opposite sides meet at the eye.
        high = (points[:, :2] + points[:, 2:] * slopes).max(axis=0)
        low = (points[:, :2] - points[:, 2:] * slopes).min(axis=0)
        size = float(np.ptp(points, axis=0).max()) or 1.0
        depth = max(((high - low) / (2 * slopes)).max(), points[:, 2].max() + 0.01 * size)
        middle = (points[:, 2].min() + points[:, 2].max()) / 2
        position, target = (np.array([*(high + low) / 2, z]) @ frame for z in (depth, middle))
        return cls(tuple(position), tuple(target), up=tuple(frame[1]), fov=fov)

    @property
    def _frame(self) -> Points:
        return axes(np.subtract(self.position, self.target), self.up)

    def _matrix(self, aspect: float, farthest: float) -> Points:
        """World to clip space, with depth 1 at the eye. Only an orthographic view needs `farthest`."""
        view = np.eye(4)
        view[:3, :3] = self._frame
        view[:3, 3] = -view[:3, :3] @ self.position
        if self.ortho_height is None:
            zoom, near = (
                1 / math.tan(math.radians(self.fov) / 2),
                math.dist(self.position, self.target) / 1000,
            )
            depth_rows = [[0, 0, 0, near], [0, 0, -1, 0]]
        else:
            zoom, depth_rows = 2 / self.ortho_height, [[0, 0, 0.5 / farthest, 1], [0, 0, 0, 1]]
        return np.asarray(np.array([[zoom / aspect, 0, 0, 0], [0, zoom, 0, 0], *depth_rows]) @ view)
