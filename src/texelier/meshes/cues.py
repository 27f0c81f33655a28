"""Edge and cavity maps for wear and dirt masks: smooth, free of noise, and quick at any size."""

import numpy as np

from texelier.meshes.creases import edge_samples, nearest_edge, separated
from texelier.meshes.edges import Edges
from texelier.meshes.rays import cosine_spiral, frames, in_batches, off_surface
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array

# The angles at which a ridge starts to count and counts in full: at one edge, and summed over many.
_SHARP, _ROUNDED = np.radians([31, 60]), np.radians([42, 70])
_STRENGTHS = (0.25, 0.5, 0.75, 1.0)
_RAYS = 32


def _turning(edges: Edges, width: float) -> Array:
    """For each edge, how far the surface turns within `width` of it, were it a ridge.

    The edges of a bevel add up, and the bumps of a scan cancel.
    """
    from scipy.spatial import KDTree

    bent = np.flatnonzero(np.abs(edges.angles) > 1e-3)
    if not len(bent):
        return np.zeros(len(edges.angles))
    points, edge, lengths = edge_samples(edges, bent, width / 2)
    # Samples are pooled in cells, so that a dense mesh costs no more than a coarse one.
    places = separated(points - points.min(axis=0), edges.piece_of[edges.first[edge] // 3], width) * (
        3 / width
    )
    cells = places.astype(np.int32)
    cell = np.unique(cells.view("V16")[:, 0], return_inverse=True)[1]
    centres = np.column_stack(
        [np.bincount(cell, axis * lengths) / np.bincount(cell, lengths) for axis in places.T]
    )
    turns = np.bincount(cell, edges.angles[edge] * lengths)
    first, second = KDTree(centres).query_pairs(3, output_type="ndarray").T
    nearness = 1 - np.linalg.norm(centres[first] - centres[second], axis=1) / 3
    around = turns + sum(
        np.bincount(taker, turns[giver] * nearness, len(turns))
        for taker, giver in ((first, second), (second, first))
    )
    total = np.bincount(edge, around[cell] * lengths, len(edges.angles))
    return np.asarray(total / edges.lengths / width)


def edge_nearness(scene: Scene, texels: Texels, width: float) -> Array:
    """1 on a convex edge, whether sharp or rounded, falling evenly to 0 at `width` metres from it."""
    edges, picks = scene.edges, texels.subset(texels.sparse.picks)
    rounded = np.interp(_turning(edges, width), _ROUNDED, (0, 1)) * (edges.angles > 0)
    strength = np.maximum(np.interp(edges.angles, _SHARP, (0, 1)), rounded)
    nearness = np.zeros(len(picks), np.float32)
    # A faint edge must not hide a strong one just behind it, so each rank is searched separately.
    rank = np.searchsorted(_STRENGTHS, strength)
    for number in range(len(_STRENGTHS)):
        chosen = np.flatnonzero((rank == number) & (strength > 0))
        edge, distance = nearest_edge(edges, chosen, picks, width)
        if len(chosen):
            nearness = np.maximum(nearness, strength[edge] * np.maximum(1 - distance / width, 0))
    return texels.sparse.spread(nearness.astype(np.float32))


def soft_occlusion(scene: Scene, texels: Texels, reach: float, threads: int | None = None) -> Array:
    """As `occlusion`, but a blocker counts less with distance, and nothing past `reach` metres."""
    tracer, spiral = scene.tracer, cosine_spiral(_RAYS)

    def trace(some: Texels) -> Array:
        # Every texel sends the same rays, and a hit fades with distance, so there is no grain.
        directions = off_surface(spiral @ frames(some.normal), some.face_normal)
        return np.asarray(tracer.distances(tracer.start_points(some), directions, reach).mean(axis=1) / reach)

    picks = texels.subset(texels.sparse.picks)
    return texels.sparse.spread(in_batches(trace, picks, len(spiral), threads))


def cavity(scene: Scene, texels: Texels, reach: float, threads: int | None = None) -> Array:
    """1 in a right-angled crease, as where parts meet, falling to 0 at `reach` metres from it."""
    return np.asarray((2 - 2 * soft_occlusion(scene, texels, reach, threads)).clip(0, 1))
