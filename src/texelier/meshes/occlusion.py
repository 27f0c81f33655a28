"""Ray-traced ambient occlusion and thickness for each texel."""

from math import inf

import numpy as np

from texelier.meshes.rays import cosine_spiral, frames, in_batches, off_surface
from texelier.meshes.scene import Scene
from texelier.meshes.texels import Texels
from texelier.meshes.triangles import Array

_MOST_CROSSINGS = 16
_PLASTIC = 1.324717957244746


def _dither(texels: Texels) -> Array:
    """From 0 to 1, and far from its neighbours' values, so that the error of few rays is fine grain."""
    rows, columns = np.divmod(texels.index, texels.size)
    return np.asarray((columns / _PLASTIC + rows / _PLASTIC**2) % 1)


def occlusion(
    scene: Scene, texels: Texels, samples: int = 64, reach: float = inf, threads: int | None = None
) -> Array:
    """Cosine-weighted ambient occlusion: 1 in the open, 0.5 at the foot of a tall wall."""
    tracer, spiral = scene.tracer, cosine_spiral(samples)

    def trace(some: Texels) -> Array:
        directions = off_surface(spiral @ frames(some.normal, 2 * np.pi * _dither(some)), some.face_normal)
        blocked = tracer.blocked(tracer.start_points(some), directions, reach)
        return np.asarray(1 - blocked.mean(axis=1, dtype=np.float32))

    return in_batches(trace, texels, samples, threads)


def thickness(scene: Scene, texels: Texels, threads: int | None = None) -> Array:
    """In metres, from each texel against its normal to the far side. It is 0 for a sheet, which has none."""
    tracer = scene.tracer

    def trace(some: Texels) -> Array:
        inward = off_surface(-some.normal[:, None], -some.face_normal)[:, 0]
        origins = tracer.start_points(some, side=-1)
        going, solids = np.arange(len(some)), np.ones(len(some), int)
        travelled, exits = np.zeros((2, len(some)), np.float32)
        # A ray is out when it has left each part that it entered. Where two parts touch it sees only one of
        # their faces, so it goes on until the next face shows that it was indeed outside.
        for _ in range(_MOST_CROSSINGS):
            hits = tracer.hits(origins[going] + inward[going] * travelled[going, None], inward[going], inf)
            found = (hits.triangle >= 0) & (hits.from_behind | (solids[going] > 0))
            going, leaves = going[found], hits.from_behind[found]
            travelled[going] += hits.distance[found] + tracer.clearance
            exits[going[leaves]] = travelled[going[leaves]]
            solids[going] += np.where(leaves, -1, 1)
            if not len(going):
                break
        return np.asarray(exits)

    return in_batches(trace, texels, 1, threads)
