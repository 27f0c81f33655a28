"""Mean curvature: half the divergence of the normals, and a band along each hard edge."""

from math import cos, radians

import numpy as np

from texelier.formats.gltf.tangents import following
from texelier.meshes.creases import nearest_edge
from texelier.meshes.edges import Edges
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, Triangles, components, dot, unit

# Normals that differ by less across an edge are the facets of a curve.
_CREASE = radians(31)
_BAND_TEXELS = 3


def _facing_pairs(edges: Edges, chosen: Array | slice) -> tuple[Array, Array]:
    """The corners that touch across the chosen edges: (2 ends, edges) on either side."""
    first, second = edges.first[chosen], edges.second[chosen]
    return np.stack([first, following(first)]), np.stack([following(second), second])


def _sums(groups: Array, values: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in values.T])[groups]


def _soft(triangles: Triangles, edges: Edges) -> Array:
    before, after = (triangles.normals.reshape(-1, 3)[side] for side in _facing_pairs(edges, slice(None)))
    return np.asarray(dot(before, after).min(axis=0) > cos(_CREASE))


def _fans(triangles: Triangles, edges: Edges, soft: Array) -> Array:
    """A number for each corner, shared around a vertex as far as soft edges join its triangles."""
    return components(3 * len(triangles), *(side.ravel() for side in _facing_pairs(edges, soft)))


def _mean_normals(triangles: Triangles, fans: Array) -> Array:
    # Weighted by area, so that a bevel bends and the wide face beside it stays flat.
    weights = triangles.angles * triangles.areas[:, None]
    return unit(_sums(fans, (triangles.normals * weights[..., None]).reshape(-1, 3))).reshape(-1, 3, 3)


def smoothed_normals(scene: Scene) -> Array:
    """At each corner, those of the curve that flat-shaded facets stand for. Creases stay hard."""
    triangles, edges = scene.triangles, scene.edges
    return _mean_normals(triangles, _fans(triangles, edges, _soft(triangles, edges)))


def _at_corners(triangles: Triangles, fans: Array) -> Array:
    """Smoothed over each fan."""
    points, areas = triangles.positions.astype(np.float64), triangles.areas.repeat(3)[:, None]
    ahead, normals = np.roll(points, -1, axis=1) - points, _mean_normals(triangles, fans)
    # The divergence over a triangle is the flux of the normals through its sides.
    outward = np.cross(ahead, triangles.face_normals[:, None])
    flux = dot(normals + np.roll(normals, -1, axis=1), outward).sum(axis=1) / 2
    fluxes, area = _sums(fans, np.column_stack([flux.repeat(3), areas])).T
    return np.asarray(fluxes / np.maximum(2 * area, 1e-300)).reshape(-1, 3, 1)


def curvature(scene: Scene, texels: Texels) -> Array:
    """In 1/m, positive where convex: 1/r on a sphere. A hard edge's angle is spread over a few texels."""
    triangles, edges = scene.triangles, scene.edges
    soft = _soft(triangles, edges)
    corners = _at_corners(triangles, _fans(triangles, edges, soft))[texels.triangles.numbers]
    smooth = texels.interpolate(corners.astype(np.float32))[:, 0]
    if soft.all():
        return smooth
    width = _BAND_TEXELS * float(np.median(texels.spacing))
    edge, distance = nearest_edge(edges, np.flatnonzero(~soft), texels, width)
    return np.asarray(smooth + edges.angles[edge] / (2 * width) * np.maximum(1 - distance / width, 0), "f4")
