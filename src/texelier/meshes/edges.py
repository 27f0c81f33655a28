"""`Edges`: where a surface's triangles meet, across hard edges and UV seams too."""

import numpy as np

from texelier.formats.gltf.tangents import following, shared_edges, welded
from texelier.meshes.triangles import Array, Triangles, dot, length, pieces, unit

# The weld distance, as a share of the model's size.
_WELDING_STEP = 2.0**-19


class Edges:
    """Each edge that two triangles share. Corner `3 * t + i` also names the edge from there to the next."""

    def __init__(self, triangles: Triangles) -> None:
        points = triangles.positions.reshape(-1, 3)
        offsets = points - points[0]
        vertices = welded(np.rint(offsets / (np.abs(offsets).max() * _WELDING_STEP))).reshape(-1, 3)
        whole = (vertices != np.roll(vertices, 1, axis=1)).all(axis=1) & (triangles.areas > 0)
        self.first, self.second = shared_edges(vertices.ravel(), np.flatnonzero(whole.repeat(3)))
        self.starts: Array = points[self.first]
        self.spans: Array = points[following(self.first)] - self.starts
        self.lengths = length(self.spans)
        before, after = triangles.face_normals[self.first // 3], triangles.face_normals[self.second // 3]
        self.angles: Array = np.arctan2(dot(np.cross(before, after), unit(self.spans)), dot(before, after))
        """How far the surface turns across each, in radians. Convex is positive."""
        self.vertices = vertices
        """For each corner, a number that all the corners at its place share."""
        self.piece_of = pieces(vertices)
        """For each triangle, the connected piece that it belongs to."""
