"""Small generators and maps for the tests of the cache and of live materials."""

import numpy as np

import texelier as tx
from texelier.field import RGB
from texelier.recipes import Color, Surface, SurfaceRecipe, param

PATIENCE = 60
"""Seconds after which a test that waits for an event has hung."""


class Ramp(SurfaceRecipe):
    """One colour on a slope. It compiles in no time."""

    color: Color = param.color(0.5, 0.5, 0.5, "Colour.")
    level: float = param.number(0.5, 0, 1, "Roughness.")
    count: int = param.integer(1, 1, 9, "Steepness.")
    glow: float = param.number(0, 0, 8, "Strength of a red glow.")

    @staticmethod
    def surface(p, uv):
        return Surface(
            height=uv.u,
            albedo=p.color,
            roughness=p.level,
            emissive=RGB(1, 0, 0),
            emissive_intensity=p.glow,
            height_scale=0.01 * p.count,
        )


def noise_maps(seed, size=(8, 8)):
    rng = np.random.default_rng(seed)

    def texture(role, channels=4, dtype=np.uint8):
        return tx.Texture(rng.integers(0, np.iinfo(dtype).max, (*size, channels), dtype), role)

    return tx.Maps(texture("color"), texture("normal"), texture("data"), texture("data", 1, np.uint16))


def contents(maps):
    """All that maps hold, in a form that compares."""
    textures = {
        name: (t.role, t.wrap, t.alpha, t.cutoff, [(v.shape, v.dtype, v.tobytes()) for v in t.levels])
        for name, t in maps.textures().items()
    }
    return textures, maps.height_scale, maps.emissive_strength
