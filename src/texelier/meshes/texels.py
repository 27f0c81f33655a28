"""`Texels`: the point of the surface that each texel of a texture shows."""

import numpy as np

from texelier.errors import InputError
from texelier.forking import cached_property
from texelier.meshes.scanlines import in_texels, texels_in
from texelier.meshes.sparse import SparseTexels
from texelier.meshes.triangles import Array, MappedTriangles, dot, length, unit, uv_areas

# Bilinear filtering reads centres up to one texel away. One at just that distance has no weight.
_FILTER_REACH = 0.999
_BATCH = 1 << 15


class Texels:
    """The texels that show a surface, in reading order. Each array has a row for each of them.

    They include those just outside a UV island that filtering reads, which show the island's nearest point.
    """

    def __init__(self, triangles: MappedTriangles, size: int, index: Array, triangle: Array, weights: Array):
        self.triangles, self.size = triangles, size
        self.index = index
        """Row × size + column."""
        self.triangle, self.weights = triangle, weights

    def __len__(self) -> int:
        return len(self.index)

    def subset(self, chosen: Array | slice) -> "Texels":
        return Texels(
            self.triangles, self.size, self.index[chosen], self.triangle[chosen], self.weights[chosen]
        )

    def interpolate(self, corners: Array) -> Array:
        """From (triangles, 3, components) to (texels, components)."""
        values = np.empty((len(self), 1, corners.shape[2]), np.float32)
        for start in range(0, len(self), _BATCH):
            some = slice(start, start + _BATCH)
            np.matmul(self.weights[some, None], corners.take(self.triangle[some], axis=0), out=values[some])
        return values[:, 0]

    @cached_property
    def position(self) -> Array:
        return self.interpolate(self.triangles.positions)

    @cached_property
    def face_normal(self) -> Array:
        return self.triangles.face_normals.take(self.triangle, axis=0)

    @cached_property
    def normal(self) -> Array:
        normal = unit(self.interpolate(self.triangles.normals))
        lost = np.flatnonzero(dot(normal, normal) < 0.5)
        normal[lost] = self.triangles.face_normals[self.triangle[lost]]
        return normal

    @cached_property
    def tangent(self) -> Array:
        """The bitangent is `cross(normal, tangent.xyz) * tangent.w`, and points up the image."""
        tangent = self.interpolate(self.triangles.tangents)
        tangent[:, :3], tangent[:, 3] = unit(tangent[:, :3]), np.where(tangent[:, 3] < 0, -1, 1)
        return tangent

    @cached_property
    def spacing(self) -> Array:
        """In metres, from one texel to the next."""
        stretch = self.triangles.areas / np.maximum(uv_areas(self.triangles.uvs), 1e-20)
        return np.asarray((np.sqrt(stretch) / self.size).astype(np.float32)[self.triangle])

    @cached_property
    def sparse(self) -> SparseTexels:
        return SparseTexels(self.triangles, self.size, self.index, self.triangle)

    def to_tangent_space(self, normals: Array) -> Array:
        """What a normal map must hold for a shader to get these normals back.

        A shader sums the interpolated axes, which are not quite at right angles, so this is a true inverse.
        """
        encoded = np.empty_like(normals, np.float32)
        for start in range(0, len(self), _BATCH):
            some = slice(start, start + _BATCH)
            wanted, normal, tangent = normals[some], self.normal[some], self.tangent[some]
            along, across = tangent[:, :3], np.cross(normal, tangent[:, :3]) * tangent[:, 3:]
            lean, on_tangent, on_normal = dot(along, normal), dot(wanted, along), dot(wanted, normal)
            parts = on_tangent - lean * on_normal, dot(wanted, across), on_normal - lean * on_tangent
            encoded[some] = unit(np.stack(parts, axis=1))
        return encoded

    @cached_property
    def nearest(self) -> Array:
        """For each texel of the whole texture, the nearest of these."""
        from scipy.ndimage import distance_transform_edt

        numbers = np.full((self.size, self.size), -1, np.int32)
        numbers.reshape(-1)[self.index] = np.arange(len(self))
        rows, columns = distance_transform_edt(numbers < 0, return_distances=False, return_indices=True)
        return np.asarray(numbers.reshape(-1)[rows * self.size + columns])

    def image(self, values: Array) -> Array:
        """The whole texture. UV islands are dilated until they meet, so no background bleeds into mips."""
        return values.take(self.nearest, axis=0)


def _weight_planes(corners: Array) -> Array:
    """For each triangle, the matrix from (column, row, 1) to its barycentric weights."""
    (x1, y1), (x2, y2) = (np.roll(corners, -step, axis=1).transpose(2, 0, 1) for step in (1, 2))
    planes = np.stack([y1 - y2, x2 - x1, x1 * y2 - x2 * y1])
    return np.asarray(planes / planes[2].sum(axis=1)[:, None])


def _nearest_on_outline(corners: Array, points: Array) -> tuple[Array, Array]:
    """The distance from each point to its triangle's outline, and the barycentric weights there."""
    sides, offsets = np.roll(corners, -1, axis=1) - corners, points[:, None] - corners
    along = (dot(offsets, sides) / dot(sides, sides)).clip(0, 1)
    distances = length(offsets - along[..., None] * sides)
    each, side, weights = np.arange(len(points)), distances.argmin(axis=1), np.zeros((len(points), 3))
    weights[each, side], weights[each, (side + 1) % 3] = 1 - along[each, side], along[each, side]
    return distances[each, side], weights


def rasterize(triangles: MappedTriangles, size: int) -> Texels:
    """Where triangles overlap, the last one shows. Those with no area, in space or in UVs, show nowhere."""
    shown = np.flatnonzero((uv_areas(triangles.uvs) * size**2 > 1e-7) & (triangles.areas > 0))
    corners = in_texels(triangles.uvs[shown], size)
    owners, weights = np.full(size * size, -1, np.int32), np.empty((size * size, 3), np.float32)

    planes = _weight_planes(corners)
    for triangle, x, y in texels_in(corners):
        index, (per_x, per_y, base) = y % size * size + x % size, planes.take(triangle, axis=1)
        owners[index], weights[index] = triangle, per_x * x[:, None] + per_y * y[:, None] + base

    distances = np.where(owners < 0, np.float32(np.inf), np.float32(0))
    for triangle, x, y in texels_in(corners, _FILTER_REACH):
        index = y % size * size + x % size
        outside = np.flatnonzero(distances[index])
        triangle, index, points = triangle[outside], index[outside], np.column_stack([x[outside], y[outside]])
        distance, on_outline = _nearest_on_outline(corners[triangle], points)
        np.minimum.at(distances, index, distance := distance.astype(np.float32))
        best = distance == distances[index]
        owners[index[best]], weights[index[best]] = triangle[best], on_outline[best]

    if not len(index := np.flatnonzero(owners >= 0)):
        raise InputError("none of its triangles has any area")
    return Texels(triangles, size, index, shown.astype(np.int32)[owners[index]], weights.take(index, axis=0))
