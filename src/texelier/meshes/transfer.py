"""High-poly to low-poly normal baking."""

import numpy as np

from texelier.meshes.rays import in_batches
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array, dot, unit

_MOST_CROSSINGS = 4


def transferred_normals(
    scene: Scene, texels: Texels, detail: Scene, reach: float, threads: int | None = None
) -> Array:
    """In the scene's space, of the outermost detail within `reach` of each texel, along its normal.

    Where there is none, the result is (0, 0, 0).
    """
    own, tracer, corner_normals = scene.tracer, detail.tracer, detail.all_triangles.normals

    def trace(some: Texels) -> Array:
        points, outward = own.start_points(some), some.normal
        # A ray starts at most halfway to a part that it faces, so as not to pick up that one's detail.
        heights = own.distances(points, outward, 2 * reach) / 2
        going, normals = np.arange(len(some)), np.zeros_like(outward)
        for _ in range(_MOST_CROSSINGS):
            hits = tracer.hits(
                points[going] + outward[going] * heights[going, None], -outward[going], 2 * reach
            )
            heights[going] -= hits.distance + tracer.clearance
            found = (hits.triangle >= 0) & (heights[going] >= -reach)
            front = found & ~hits.from_behind
            corners = corner_normals[hits.triangle[front]]
            normals[going[front]] = dot(corners.swapaxes(1, 2), hits.weights[front, None])
            if not len(going := going[found & ~front]):
                break
        return unit(normals)

    return in_batches(trace, texels, 2, threads)
