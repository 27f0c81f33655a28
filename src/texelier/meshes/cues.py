"""Maps of the shape for masks of wear, dirt and snow: smooth, free of noise, and quick at any size."""

from math import inf

import numpy as np

from texelier.meshes.creases import edge_samples, nearest_edge, separated
from texelier.meshes.edges import Edges
from texelier.meshes.rays import cosine_spiral, frames, in_batches, off_surface
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, unit

# The angles at which a ridge starts to count and counts in full: at one edge, and summed over many.
_SHARP, _ROUNDED = np.radians([31, 60]), np.radians([42, 70])
_STRENGTHS = (0.25, 0.5, 0.75, 1.0)
_POINTED, _CORNER_WIDTHS = np.radians([30, 70]), 3
_RAYS = 32
# Snow falls within about 15° of the vertical. A roof is what faces down by at least this much.
_FALLS, _FALL_SPREAD, _OVERHANG = 12, 0.27, 0.2


def _sums_around(points: Array, piece: Array, amounts: Array, weights: Array, width: float) -> Array:
    """At each point, the amounts of its own piece within `width` of it, the nearer ones counting more."""
    from scipy.spatial import KDTree

    # Points are pooled in cells, so that a dense mesh costs no more than a coarse one.
    places = separated(points - points.min(axis=0), piece, width) * (3 / width)
    cell = np.unique(places.astype(np.int32).view("V16")[:, 0], return_inverse=True)[1]
    centres = np.column_stack(
        [np.bincount(cell, axis * weights) / np.bincount(cell, weights) for axis in places.T]
    )
    own = np.bincount(cell, amounts * weights)
    first, second = KDTree(centres).query_pairs(3, output_type="ndarray").T
    nearness = 1 - np.linalg.norm(centres[first] - centres[second], axis=1) / 3
    around = own + sum(
        np.bincount(taker, own[giver] * nearness, len(own))
        for taker, giver in ((first, second), (second, first))
    )
    return np.asarray(around[cell])


def _turning(edges: Edges, width: float) -> Array:
    """For each edge, how far the surface turns within `width` of it, were it a ridge.

    The edges of a bevel add up, and the bumps of a scan cancel.
    """
    bent = np.flatnonzero(np.abs(edges.angles) > 1e-3)
    if not len(bent):
        return np.zeros(len(edges.angles))
    points, edge, lengths = edge_samples(edges, bent, width / 2)
    around = _sums_around(points, edges.piece_of[edges.first[edge] // 3], edges.angles[edge], lengths, width)
    return np.asarray(np.bincount(edge, around * lengths, len(edges.angles)) / edges.lengths / width)


def _corners(scene: Scene, width: float) -> tuple[Array, Array, Array]:
    """The place, piece and strength of each vertex where the surface comes to a point.

    There its triangles' angles fall short of a full turn: by a right angle on a box, bevelled or not.
    """
    edges, points = scene.edges, scene.triangles.positions
    whole, vertices = (scene.triangles.areas > 0).repeat(3), edges.vertices.ravel()
    shortfall = 2 * np.pi - np.bincount(vertices, scene.triangles.angles.ravel() * whole)
    # On an open border the angles fall short too, and there is no corner.
    joined = np.bincount(vertices[np.append(edges.first, edges.second)], minlength=len(shortfall))
    inner = (joined > 0) & (joined == np.bincount(vertices, whole))
    corner_of = np.zeros(len(shortfall), np.intp)
    corner_of[vertices] = np.arange(len(vertices))
    bent = np.flatnonzero(inner & (np.abs(shortfall) > 1e-4))
    places, piece = points.reshape(-1, 3)[corner_of[bent]], edges.piece_of[corner_of[bent] // 3]
    if not len(bent):
        return places, piece, np.zeros(0)
    around = _sums_around(places, piece, np.sign(shortfall[bent]), np.abs(shortfall[bent]), width)
    strength = np.interp(around, _POINTED, (0, 1))
    return places[strength > 0], piece[strength > 0], strength[strength > 0]


def _edge_nearness(edges: Edges, picks: Texels, width: float) -> Array:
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
    return nearness.astype(np.float32)


def edge_nearness(scene: Scene, texels: Texels, width: float, corners: bool = False) -> Array:
    """1 on a convex edge, whether sharp or rounded, falling evenly to 0 at `width` metres from it.

    With `corners`, it holds up for longer where edges meet in a point.
    """
    from scipy.spatial import KDTree

    picks = texels.subset(texels.sparse.picks)
    nearness = _edge_nearness(scene.edges, picks, width)
    if corners and len(near := np.flatnonzero(nearness)):
        places, piece, strength = _corners(scene, width)
        reach, own = (
            _CORNER_WIDTHS * width,
            scene.edges.piece_of[picks.triangles.numbers[picks.triangle[near]]],
        )
        distance, corner = KDTree(separated(places, piece, reach)).query(
            separated(picks.position[near], own, reach), distance_upper_bound=reach
        )
        pointed = np.append(strength, 0)[corner] * np.maximum(1 - (distance / reach) ** 2, 0)
        nearness[near] = 1 - (1 - nearness[near]) ** (1 + 4 * pointed**2)
    return texels.sparse.spread(nearness)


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


def shelter(scene: Scene, texels: Texels, threads: int | None = None) -> Array:
    """1 under a roof and 0 under the sky, for what faces up. A wall is no shelter: snow slides down it."""
    tracer, rises = scene.tracer, scene.all_triangles.face_normals[:, 1]
    x, z, _ = cosine_spiral(_FALLS).T * _FALL_SPREAD
    falls = unit(np.column_stack([x, np.ones_like(x), z]))

    def trace(some: Texels) -> Array:
        directions = off_surface(np.tile(falls, (len(some), 1, 1)), some.face_normal).reshape(-1, 3)
        hits = tracer.hits(tracer.start_points(some), directions, inf)
        facing = rises[hits.triangle] * np.where(hits.from_behind, -1, 1)
        sky, roof = (
            found.reshape(len(some), -1).sum(axis=1)
            for found in (hits.triangle < 0, (hits.triangle >= 0) & (facing < -_OVERHANG))
        )
        return np.asarray(roof / np.maximum(sky + roof, 1))

    picks = texels.subset(texels.sparse.picks)
    sheltered, up = np.zeros(len(picks), np.float32), np.flatnonzero(picks.normal[:, 1] > 0.01)
    if len(up):
        sheltered[up] = in_batches(trace, picks.subset(up), len(falls), threads)
    return texels.sparse.spread(sheltered)
