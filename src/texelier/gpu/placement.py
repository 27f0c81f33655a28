"""`Placement`: a mesh with a material, somewhere in the world."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError
from texelier.texture.material import Material
from texelier.texture.mesh import Mesh

Points = NDArray[np.float64]


class Placement:
    """One thing to draw. `transform` is a 4×4 matrix for column vectors, and may mirror.

    A mesh that lacks what the material needs is refused here, by name.
    """

    def __init__(
        self, mesh: Mesh, material: Material, transform: ArrayLike | None = None, *, casts_shadow: bool = True
    ) -> None:
        mesh.check_for(material)
        matrix = np.eye(4) if transform is None else np.array(transform, np.float64)
        if (
            matrix.shape != (4, 4)
            or not np.isfinite(matrix).all()
            or not np.allclose(matrix[3], [0, 0, 0, 1])
        ):
            raise InputError("a transform must be a finite 4×4 matrix whose last row is 0, 0, 0, 1")
        matrix.flags.writeable = False
        self.mesh, self.material, self.transform, self.casts_shadow = mesh, material, matrix, casts_shadow
        self.mirrored = bool(np.linalg.det(matrix[:3, :3]) < 0)
        self.corners = self.to_world(np.array(list(product(*np.transpose(mesh.bounds)))))
        """The corners of the mesh's box, in the world."""

    def to_world(self, points: ArrayLike) -> Points:
        return np.asarray(np.asarray(points, np.float64) @ self.transform[:3, :3].T + self.transform[:3, 3])

    def __repr__(self) -> str:
        return f"<Placement of {self.mesh.name!r} with {self.material.name!r}>"


def bounds(placements: Iterable[Placement]) -> tuple[Points, Points]:
    """The lowest and highest corner of a box around `placements`."""
    corners = [placement.corners for placement in placements]
    if not corners:
        raise InputError("nothing is placed, so there are no bounds")
    return np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))
