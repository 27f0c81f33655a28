"""`Placement`: a mesh with a material, somewhere in the world."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError
from texelier.texture.checks import check_type
from texelier.texture.material import Material
from texelier.texture.mesh import Mesh

Points = NDArray[np.float64]


class Placement:
    """One thing to draw. It is immutable. `transform` is a 4×4 matrix for column vectors, and may mirror.

    A mesh that lacks what the material needs is refused here, by name.
    """

    mesh: Mesh
    material: Material
    transform: Points
    casts_shadow: bool
    _mirrored: bool
    _corners: Points
    """Of the mesh's box, in the world."""

    def __init__(
        self, mesh: Mesh, material: Material, transform: ArrayLike | None = None, *, casts_shadow: bool = True
    ) -> None:
        check_type("mesh", mesh, Mesh, "a Mesh")
        check_type("material", material, Material, "a Material, such as a live material's current()")
        mesh.check_for(material)
        matrix = np.eye(4) if transform is None else np.array(transform, np.float64)
        if (
            matrix.shape != (4, 4)
            or not np.isfinite(matrix).all()
            or not np.allclose(matrix[3], [0, 0, 0, 1])
        ):
            raise InputError("a transform must be a finite 4×4 matrix whose last row is 0, 0, 0, 1")
        matrix.flags.writeable = False
        vars(self).update(mesh=mesh, material=material, transform=matrix, casts_shadow=casts_shadow)
        corners = self._to_world(list(product(*np.transpose(mesh._bounds))))
        vars(self).update(_mirrored=bool(np.linalg.det(matrix[:3, :3]) < 0), _corners=corners)

    def _to_world(self, points: ArrayLike) -> Points:
        return np.asarray(np.asarray(points, np.float64) @ self.transform[:3, :3].T + self.transform[:3, 3])

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Placement never changes; make a new one to set {name!r}")

    def __repr__(self) -> str:
        return f"<Placement of {self.mesh.name!r} with {self.material.name!r}>"


def bounds(placements: Iterable[Placement]) -> tuple[Points, Points]:
    """The minimum and maximum corners of the bounding box of `placements`."""
    corners = [placement._corners for placement in placements]
    return np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))
