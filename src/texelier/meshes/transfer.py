"""The normals of a detailed mesh, as the texels of a simple one see them."""

import numpy as np

from texelier.meshes.rays import in_batches
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, dot, unit

_MOST_CROSSINGS = 4


def _cast(
    detail: Scene, origins: Array, directions: Array, reach: float, outward: bool
) -> tuple[Array, Array]:
    """The distance to the first surface that faces the way of the simple mesh, or inf, and its normal."""
    tracer, corner_normals = detail.tracer, detail.all_triangles.normals
    distances, normals = np.full(len(origins), np.inf), np.zeros_like(origins)
    # A ray starts a little early, to find a surface that lies just on the simple one.
    going, travelled = np.arange(len(origins)), np.full(len(origins), -2 * tracer.clearance)
    for _ in range(_MOST_CROSSINGS):
        hits = tracer.hits(
            origins[going] + directions[going] * travelled[going, None], directions[going], reach
        )
        travelled[going] += hits.distance + tracer.clearance
        found = (hits.triangle >= 0) & (travelled[going] <= reach)
        fits = found & (hits.from_behind == outward)
        distances[going[fits]] = travelled[going[fits]]
        normals[going[fits]] = dot(
            corner_normals[hits.triangle[fits]].swapaxes(1, 2), hits.weights[fits, None]
        )
        if not len(going := going[found & ~fits]):
            break
    return distances, unit(normals)


def transferred_normals(detail: Scene, texels: Texels, reach: float, threads: int | None = None) -> Array:
    """In the scene's space, of the nearest surface within `reach` along each texel's normal, out or in.

    Where there is none it is (0, 0, 0).
    """
    tracer = detail.tracer

    def trace(some: Texels) -> Array:
        origins = tracer.start_points(some, side=0)
        above, over = _cast(detail, origins, some.normal, reach, outward=True)
        below, under = _cast(detail, origins, -some.normal, reach, outward=False)
        return np.where((above <= below)[:, None], over, under)

    return in_batches(trace, texels, 2, threads)
