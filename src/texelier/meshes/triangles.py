"""`Triangles`: a surface as three corners a triangle, and the vector arithmetic that goes with it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from texelier.forking import cached_property

Array = NDArray[Any]


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...i,...i", first, second))


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array) -> Array:
    """A vector with no length stays as it is."""
    return np.asarray(vectors / np.maximum(length(vectors), np.finfo(vectors.dtype).tiny)[..., None])


def area_vectors(corners: Array) -> Array:
    """Each triangle's normal times its area."""
    first, second, third = corners.astype(np.float64).swapaxes(0, 1)
    return np.cross(second - first, third - first) / 2


def uv_areas(uvs: Array) -> Array:
    (du1, dv1), (du2, dv2) = ((uvs[:, corner].astype(np.float64) - uvs[:, 0]).T for corner in (1, 2))
    return np.asarray(np.abs(du1 * dv2 - dv1 * du2) / 2)


def runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each element's run, and its place in that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


def components(count: int, first: Array, second: Array) -> Array:
    """The connected component of each of `count` nodes, in a graph with these edges."""
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return np.asarray(csgraph.connected_components(links, directed=False)[1])


def pieces(vertices: Array) -> Array:
    """The connected component of each triangle, where shared vertices connect."""
    joined = components(vertices.max() + 1, vertices[:, :2].ravel(), vertices[:, 1:].ravel())
    return np.asarray(joined[vertices[:, 0]])


@dataclass(frozen=True, eq=False)
class Triangles:
    """In the scene's space. Arrays are (triangles, 3 corners, components). Fronts wind counter-clockwise."""

    positions: Array
    normals: Array

    @classmethod
    def joined(cls, many: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(one, field.name) for one in many]) for field in fields(cls)))

    @cached_property
    def face_normals(self) -> Array:
        return unit(area_vectors(self.positions)).astype(np.float32)

    @cached_property
    def areas(self) -> Array:
        return length(area_vectors(self.positions))

    @property
    def angles(self) -> Array:
        """At each corner, in radians."""
        points = self.positions.astype(np.float64)
        ahead, behind = (unit(np.roll(points, step, axis=1) - points) for step in (-1, 1))
        return np.asarray(np.arccos(dot(ahead, behind).clip(-1, 1)))

    def __len__(self) -> int:
        return len(self.positions)


@dataclass(frozen=True, eq=False)
class MappedTriangles(Triangles):
    tangents: Array
    uvs: Array
    source_uvs: Array
    """Those that the file had, if an unwrap has replaced them."""
    numbers: Array
    """Each one's place among the scene's `triangles`."""
