"""`Tracer`: rays against a scene's triangles, through Embree."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from texelier.formats.parallel import thread_count
from texelier.meshes.libraries import library
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, dot, length

_BATCH_RAYS = 1 << 16
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Hits(NamedTuple):
    triangle: Array
    """−1 for a ray that hits nothing."""
    distance: Array
    weights: Array
    from_behind: Array


class Tracer:
    """Directions must be unit vectors. Embree works in a unit box about the origin, for its precision."""

    def __init__(self, corners: Array, bounds: tuple[Array, Array]) -> None:
        scenes, meshes = (
            library(f"embreex.{name}", "tracing rays against a mesh")
            for name in ("rtcore_scene", "mesh_construction")
        )
        self._centre, self._scale = (bounds[0] + bounds[1]) / 2, float((bounds[1] - bounds[0]).max()) or 1.0
        self.clearance = 2e-6 * self._scale + 4e-7 * float(np.abs(bounds).max())
        """How far from a surface a ray must start, not to hit it through rounding."""
        self._scene = scenes.EmbreeScene(robust=True)
        meshes.TriangleMesh(self._scene, self._inside(corners))
        # The first ray builds the BVH, which threads must not do at once.
        self.blocked(corners[0, :1], np.eye(1, 3), 1.0)

    def _inside(self, points: Array) -> Array:
        return np.asarray((points - self._centre) / self._scale, np.float32)

    def _run(self, origins: Array, directions: Array, reach: float, **query: object) -> Array:
        """`directions` may have several for each origin."""
        directions = np.ascontiguousarray(directions, np.float32).reshape(-1, 3)
        origins = self._inside(origins).repeat(len(directions) // len(origins), axis=0)
        reaches = np.full(len(origins), min(reach / self._scale, 1e30), np.float32)
        return self._scene.run(origins, directions, reaches, **query)  # type: ignore[no-any-return]

    def blocked(self, origins: Array, directions: Array, reach: float) -> Array:
        return (self._run(origins, directions, reach, query="OCCLUDED") >= 0).reshape(directions.shape[:-1])

    def distances(self, origins: Array, directions: Array, reach: float) -> Array:
        """To the first hit, or `reach` where there is none."""
        return (self._run(origins, directions, reach, query="DISTANCE") * self._scale).reshape(
            directions.shape[:-1]
        )

    def hits(self, origins: Array, directions: Array, reach: float) -> Hits:
        """Of one ray for each origin."""
        found = self._run(origins, directions, reach, output=1)
        hit = found["primID"] >= 0
        u, v = np.where(hit, found["u"], 0), np.where(hit, found["v"], 0)
        from_behind = dot(np.where(hit[:, None], found["Ng"], 0), directions) > 0
        return Hits(
            found["primID"], found["tfar"] * self._scale, np.column_stack([1 - u - v, u, v]), from_behind
        )

    def start_points(self, texels: Texels, side: float = 1.0) -> Array:
        """Ray origins, biased off the surface and into each triangle, away from any adjoining wall."""
        inward = texels.triangles.positions[texels.triangle].mean(axis=1) - texels.position
        inward /= np.maximum(length(inward) / (4 * self.clearance), 1)[:, None]
        return np.asarray(texels.position + inward + texels.face_normal * (side * self.clearance))


def cosine_spiral(count: int) -> Array:
    """Cosine-weighted directions over the +Z hemisphere, on a spiral."""
    sines, turns = np.sqrt((np.arange(count) + 0.5) / count), np.arange(count) * _GOLDEN_ANGLE
    return np.column_stack([sines * np.cos(turns), sines * np.sin(turns), np.sqrt(1 - sines**2)]).astype("f4")


def frames(normals: Array, turns: Array | float = 0.0) -> Array:
    """An orthonormal basis with each normal as Z (Duff and others, 2017), turned about it in radians."""
    x, y, z = normals.T
    sign = np.where(z < 0, np.float32(-1), np.float32(1))
    a = -1 / (sign + z)
    first = np.column_stack([1 + sign * x * x * a, sign * x * y * a, -sign * x])
    second = np.column_stack([x * y * a, sign + y * y * a, -y])
    cos, sin = (np.reshape(wave(turns), (-1, 1)).astype(np.float32) for wave in (np.cos, np.sin))
    return np.stack([first * cos + second * sin, second * cos - first * sin, normals], axis=1)


def off_surface(directions: Array, face_normals: Array) -> Array:
    """Smooth normals send some rays into their own triangle. Those are mirrored out of it."""
    below = np.minimum(directions @ face_normals[..., None], 0)
    return directions - 2 * below * face_normals[:, None] if below.any() else directions


def in_batches(
    trace: Callable[[Texels], Array], texels: Texels, rays_each: int, threads: int | None
) -> Array:
    """Embree frees the GIL, so batches of texels run side by side."""
    step = max(_BATCH_RAYS // rays_each, 1)
    batches = (slice(start, start + step) for start in range(0, len(texels), step))
    with ThreadPoolExecutor(thread_count(threads)) as pool:
        return np.concatenate(list(pool.map(lambda batch: trace(texels.subset(batch)), batches)))
