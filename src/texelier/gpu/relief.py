"""Vertex displacement by a height map, so that a still shows true silhouettes and shadows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.texture import Mesh, Texture
from texelier.texture.pixels import to_unit


def _bilinear(image: NDArray[np.float32], uvs: NDArray[np.float32]) -> NDArray[np.float64]:
    size = np.array(image.shape[::-1])
    low, share = np.divmod(uvs * size - 0.5, 1)
    (left, top), (right, bottom) = (((low.astype(np.intp) + step) % size).T for step in (0, 1))
    upper, lower = (
        image[row, left] + (image[row, right] - image[row, left]) * share[:, 0] for row in (top, bottom)
    )
    return np.asarray(upper + (lower - upper) * share[:, 1])


def displaced(
    mesh: Mesh, height: Texture, tiles: tuple[float, float], vertices_per_tile: float, depth: ArrayLike
) -> Mesh:
    """`mesh` with white lying `depth` farther out than black, and the mean height where the surface was.

    The normals stay as they are: the normal map already holds the slopes of this height.
    """
    assert mesh.uvs is not None and mesh.normals is not None
    # A level much finer than the mesh would turn straight edges into saw teeth.
    level = next(
        (level for level in height.levels if max(level.shape) <= 1.4 * vertices_per_tile), height.levels[-1]
    )
    image = to_unit(level[..., 0])
    offsets = (_bilinear(image, mesh.uvs * np.array(tiles, np.float32)) - image.mean()) * depth
    # Vertices that meet at a seam must move together, or the surface cracks open.
    cells = np.round(mesh.positions.astype(np.float64) * 2**15).astype(np.int64) @ [1, 2**20, 2**40]
    group = np.unique(cells, return_inverse=True)[1]
    offsets = (np.bincount(group, offsets) / np.bincount(group))[group]
    positions = mesh.positions + mesh.normals * offsets[:, None]
    return Mesh(
        positions, mesh.indices, normals=mesh.normals, tangents=mesh.tangents, uvs=mesh.uvs, name=mesh.name
    )
