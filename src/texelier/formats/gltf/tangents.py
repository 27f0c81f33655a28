"""Tangents by the MikkTSpace method, the frame that normal maps are baked in.

Around each vertex, the triangles that share an edge and are not mirror images in UV space form a group.
The group's tangent is the mean of its triangles' own, weighted by their angles at that vertex.
Corner `3 * t + i` is vertex `i` of triangle `t`, and also names the edge from there to the next corner.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_TINY = float(np.finfo(np.float32).tiny)
# How many triangles deep a patch with no UV area takes its frame from the triangles around it.
_BORROWING_DEPTH = 16


def normalized(vectors: Array, fallback: Any = 0.0) -> Array:
    """Unit vectors, with `fallback` for those that have no length."""
    length = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return np.asarray(np.where(length > _TINY, vectors / np.maximum(length, _TINY), fallback))


def _along_surface(vectors: Array, normals: Array) -> Array:
    return normalized(vectors - normals * np.einsum("...i,...i", normals, vectors)[..., None])


def following(corners: Array) -> Array:
    return np.asarray(corners + np.where(corners % 3 == 2, -2, 1))


def welded(*attributes: Array) -> Array:
    """A number for each vertex, the same for those that are equal."""
    rows = np.hstack(attributes, dtype=np.float32) + np.float32(0)  # Adding turns −0 into 0.
    return np.unique(rows.view(f"V{rows[0].nbytes}")[:, 0], return_inverse=True)[1]


def shared_edges(vertices: Array, edges: Array) -> tuple[Array, Array]:
    """Pairs of edges that join the same vertices in opposite directions. Each edge is in one pair at most."""
    start, end = vertices[edges], vertices[following(edges)]
    keys = (np.minimum(start, end) * (vertices.max() + 1) + np.maximum(start, end)) * 2 + (start < end)
    order = np.argsort(keys, kind="stable")
    keys, edges = keys[order], edges[order]
    # Where more than two triangles meet, the n-th edge one way pairs with the n-th the other way.
    back = np.flatnonzero(keys % 2 == 0)
    forth = np.searchsorted(keys, keys[back] + 1) + back - np.searchsorted(keys, keys[back])
    found = np.append(keys, -1)[np.minimum(forth, len(keys))] == keys[back] + 1
    return edges[back[found]], edges[forth[found]]


def _groups(count: int, first: Array, second: Array) -> Array:
    """For each corner, the lowest one that a chain of these pairs of edges joins it to."""
    first, second = np.append(first, following(first)), np.append(following(second), second)
    labels = np.arange(count)
    while (apart := labels[first] != labels[second]).any():
        first, second = first[apart], second[apart]
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(labels, shorter := labels[labels]):
            labels = shorter
    return labels


def _lend_signs(signs: Array, first: Array, second: Array) -> None:
    """Give each triangle whose sign is 0 that of a neighbour."""
    takers, givers = np.append(first, second) // 3, np.append(second, first) // 3
    for _ in range(_BORROWING_DEPTH):
        waiting = signs[takers] == 0
        takers, givers = takers[waiting], givers[waiting]
        ready = np.flatnonzero(signs[givers])
        ready = ready[np.argsort(givers[ready], kind="stable")]
        served, earliest = np.unique(takers[ready], return_index=True)
        signs[served] = signs[givers[ready[earliest]]]


def corner_tangents(positions: Array, normals: Array, uvs: Array, triangles: Array) -> NDArray[np.float32]:
    """(triangles × 3, 4): a tangent for each corner, with glTF's sign for the bitangent."""
    vertices = welded(positions, normals, uvs)[triangles].ravel()
    points, texels = (values[triangles].astype(np.float64) for values in (positions, uvs))
    normals = normalized(normals.astype(np.float64))[triangles]
    ahead, behind = np.roll(points, -1, axis=1) - points, np.roll(points, 1, axis=1) - points
    collapsed = np.any(np.all(ahead == 0, axis=2), axis=1)

    # The direction in which u grows. As v points down, an unmirrored triangle has a negative UV area.
    (du1, dv1), (du2, dv2) = ((texels[:, corner] - texels[:, 0]).T for corner in (1, 2))
    area = du1 * dv2 - dv1 * du2
    along_u = (dv2[:, None] * ahead[:, 0] - dv1[:, None] * behind[:, 0]) * np.sign(area)[:, None]
    along_v = du1[:, None] * behind[:, 0] - du2[:, None] * ahead[:, 0]
    usable = (np.abs(area) > _TINY) & along_u.any(axis=1) & along_v.any(axis=1) & ~collapsed
    signs = np.where(usable, -np.sign(area), 0)

    first, second = shared_edges(vertices, np.flatnonzero(np.repeat(~collapsed, 3)))
    _lend_signs(signs, first, second)
    alike = signs[first // 3] == signs[second // 3]
    groups = _groups(len(vertices), first[alike], second[alike])

    cosines = (_along_surface(ahead, normals) * _along_surface(behind, normals)).sum(axis=2, keepdims=True)
    weights = np.arccos(cosines.clip(-1, 1)) * usable[:, None, None]
    shares = (_along_surface(normalized(along_u)[:, None], normals) * weights).reshape(-1, 3)
    sums = np.stack([np.bincount(groups, share, len(groups)) for share in shares.T], axis=1)
    tangents = np.column_stack([normalized(sums)[groups], np.repeat(np.where(signs < 0, -1, 1), 3)])

    # A corner that is left without a direction copies one from its vertex, or else takes any that fits.
    lost = ~tangents[:, :3].any(axis=1)
    if lost.any():
        known, earliest = np.unique(vertices[~lost], return_index=True)
        spare = np.zeros((vertices.max() + 1, 4))
        spare[known] = tangents[~lost][earliest]
        copied, facing = spare[vertices[lost]], normals.reshape(-1, 3)[lost]
        fitting = _along_surface(np.eye(3)[np.abs(facing).argmin(axis=1)], facing)
        tangents[lost] = np.where(copied[:, 3:] != 0, copied, np.column_stack([fitting, tangents[lost, 3]]))
    return tangents.astype(np.float32)


def split_vertices(triangles: Array, *values: Array) -> tuple[Array, Array]:
    """A corner for each distinct pair of vertex and values, and the triangles as indices into those."""
    keys = triangles.ravel().astype(np.int64) * triangles.size + welded(*values)
    _, corners, indices = np.unique(keys, return_index=True, return_inverse=True)
    return corners, indices.reshape(-1, 3)
