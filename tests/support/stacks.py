"""Plain materials whose stacks have known answers."""

import numpy as np

import texelier as tx
from tests.support.recipes import WEATHERED
from texelier.field import RGB, TAU, cos, select
from texelier.patterns import bricks, dot, grid
from texelier.recipes import CardRecipe, Color, Surface, SurfaceRecipe, param

RED, BLUE = "#ff0000", "#0000ff"


class Flat(SurfaceRecipe):
    color: Color = param.color(RED, "Its colour.")
    roughness: float = param.number(0.2, 0, 1, "Its roughness.")

    @staticmethod
    def surface(p, uv):
        return Surface(height=0.5, albedo=p.color, roughness=p.roughness, height_scale=0.0)


class Wall(SurfaceRecipe):
    """Blue bricks, 16 courses a metre, with joints 5 mm deep."""

    named: bool = param.switch(True, "Whether it names its pieces.")

    @staticmethod
    def surface(p, uv):
        brick = bricks(uv, 8, 16, 0)
        on = brick.edge > 0.005
        piece = select(on, brick.id, 0) if p.named else None
        return Surface(height=on, albedo=RGB(0, 0, 1), roughness=0.8, height_scale=0.005, piece=piece)


class Dunes(SurfaceRecipe):
    """Blue, level ridges, 2 cm from trough to crest."""

    @staticmethod
    def surface(p, uv):
        wave = 0.5 - 0.5 * cos(grid(uv, 8).at.v * TAU)
        return Surface(height=wave, albedo=RGB(0, 0, 1), roughness=0.8, height_scale=0.02)


class Disc(CardRecipe):
    @staticmethod
    def surface(p, uv):
        return Surface(height=1.0, albedo=RGB(1, 0, 0), roughness=0.2, alpha=dot(uv.centered(), 0.9))


def red(maps):
    """How much of each texel a red layer covers on a blue one."""
    return tx.pixels.srgb_to_linear(np.asarray(maps.albedo)[..., 0])


def metres(maps):
    return np.asarray(maps.height)[..., 0] / 65535 * maps.height_scale * maps.tile[0]


def laid(base, size=256, backend="cpu", **layer):
    return tx.bake(tx.stack(base, {"source": Flat(), **layer}), size, backend=backend)


def everything():
    inner = tx.stack(Flat(), {"source": Dunes(**WEATHERED), "mask": {"patches": 0.5}})
    return tx.stack(
        Wall(),
        {"name": "coat", "source": inner, "thickness": "4mm", "mask": {"patches": 0.5}},
        {"source": "water", "fill": 0.2},
        {"source": Disc(), "scatter": {"count": 9, "size": "20cm"}},
        {"source": Disc(), "decal": {"at": [0.02, 0.98]}},
        tile="1.5x1m",
    )
