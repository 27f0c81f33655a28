"""What rays from each texel find: how much sky it sees, and how much solid lies behind it."""

from math import inf, radians, sin

import numpy as np

from texelier.meshes.rays import cosine_spiral, frames, in_batches, off_surface
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array

_THICKNESS_RAYS, _THICKNESS_CONE = 7, radians(10)
_MOST_CROSSINGS = 8
_PLASTIC = 1.324717957244746


def _dither(texels: Texels) -> Array:
    """From 0 to 1, and far from its neighbours' values, so that the error of few rays is fine grain."""
    rows, columns = np.divmod(texels.index, texels.size)
    return np.asarray((columns / _PLASTIC + rows / _PLASTIC**2) % 1)


def occlusion(
    scene: Scene, texels: Texels, samples: int = 64, reach: float = inf, threads: int | None = None
) -> Array:
    """The share of even light from all sides that arrives: 1 in the open, 0.5 at the foot of a tall wall."""
    tracer, spiral = scene.tracer, cosine_spiral(samples)

    def trace(some: Texels) -> Array:
        directions = off_surface(spiral @ frames(some.normal, 2 * np.pi * _dither(some)), some.face_normal)
        blocked = tracer.blocked(tracer.start_points(some), directions, reach)
        return np.asarray(1 - blocked.mean(axis=1, dtype=np.float32))

    return in_batches(trace, texels, samples, threads)


def thickness(scene: Scene, texels: Texels, threads: int | None = None) -> Array:
    """In metres, from each texel straight in to the far side. It is 0 for a sheet, which has none.

    The median over a narrow cone ignores a ray that slips through a crack or grazes a side.
    """
    tracer, cone = scene.tracer, cosine_spiral(_THICKNESS_RAYS, sin(_THICKNESS_CONE))

    def trace(some: Texels) -> Array:
        directions = off_surface(cone @ frames(-some.normal), -some.face_normal).reshape(-1, 3)
        origins = tracer.start_points(some, side=-1).repeat(len(cone), axis=0)
        going, solids = np.arange(len(origins)), np.ones(len(origins), int)
        travelled, exits = np.zeros((2, len(origins)), np.float32)
        # A ray may enter another part on its way, and is out only when it has left each one.
        for _ in range(_MOST_CROSSINGS):
            along = directions[going]
            hits = tracer.hits(origins[going] + along * travelled[going, None], along, inf)
            found = hits.triangle >= 0
            going, leaves = going[found], hits.from_behind[found]
            travelled[going] += hits.distance[found] + tracer.clearance
            exits[going[leaves]] = travelled[going[leaves]]
            solids[going] += np.where(leaves, -1, 1)
            if not len(going := going[solids[going] > 0]):
                break
        return np.asarray(np.median(exits.reshape(-1, len(cone)) * cone[:, 2], axis=1))

    return in_batches(trace, texels, len(cone), threads)
