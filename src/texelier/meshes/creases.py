"""How far each texel is from the nearest of some edges of the mesh."""

import numpy as np

from texelier.meshes.edges import Edges
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, dot, length, runs

_MOST_SAMPLES = 2_000_000


def edge_samples(edges: Edges, chosen: Array, spacing: float) -> tuple[Array, Array, Array]:
    """Points along the chosen edges, with each one's edge and the length that it stands for."""
    lengths = edges.lengths[chosen]
    counts = np.ceil(lengths / max(spacing, lengths.sum() / _MOST_SAMPLES)).astype(np.intp)
    run, place = runs(counts)
    edge, along = chosen[run], (place + 0.5) / counts[run]
    return edges.starts[edge] + edges.spans[edge] * along[:, None], edge, (lengths / counts)[run]


def separated(points: Array, piece: Array, reach: float) -> Array:
    """`points` with a fourth coordinate that puts the mesh's separate pieces out of each other's reach."""
    return np.column_stack([points, piece * 2.0 * reach])


def nearest_edge(edges: Edges, chosen: Array, texels: Texels, reach: float) -> tuple[Array, Array]:
    """For each texel, the nearest chosen edge of its own piece, and the distance: inf past `reach`."""
    from scipy.spatial import KDTree

    nearest, distances = np.zeros(len(texels), np.intp), np.full(len(texels), np.inf, np.float32)
    if len(chosen):
        points, edge, _ = edge_samples(edges, chosen, reach / 4)
        tree = KDTree(separated(points, edges.piece_of[edges.first[edge] // 3], reach), balanced_tree=False)
        piece = edges.piece_of[texels.triangles.numbers[texels.triangle]]
        sample = tree.query(separated(texels.position, piece, reach), distance_upper_bound=1.1 * reach)[1]
        near = np.flatnonzero(sample < len(edge))
        nearest[near] = found = edge[sample[near]]
        offsets, spans = texels.position[near] - edges.starts[found], edges.spans[found]
        along = (dot(offsets, spans) / dot(spans, spans)).clip(0, 1)
        distances[near] = length(offsets - spans * along[:, None])
    return nearest, np.where(distances < reach, distances, np.inf)
