"""Bakes at real sizes."""

import warnings

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import WEATHERED, arrays
from texelier.catalog import Brick
from texelier.errors import InputError
from texelier.field import RGB, TAU, cos, random
from texelier.patterns import bricks, cells, fractal, grid, hexagons, torus_noise, warp
from texelier.recipes import Surface, SurfaceRecipe, param


def grey(value, **more):
    return Surface(height=value, albedo=RGB(value, value, value), roughness=0.5, **more)


@pytest.mark.parametrize(
    ("changes", "courses"), [({}, 40), ({"feature_size": "100mm"}, 30), ({"scale": 9}, 40)]
)
def test_a_wall_has_as_many_courses_as_fit(changes, courses):
    maps = tx.bake(Brick(**changes), 512, tile="3m")
    joints = np.asarray(maps.height).mean(axis=1).ravel()
    low = joints < (joints.max() + joints.min()) / 2
    assert np.sum(low & ~np.roll(low, 1)) == courses
    assert maps.tile == (3, 3)


def test_one_number_is_the_longer_side():
    maps = tx.bake("brick", 300, tile="3x1.2m")
    assert (maps.albedo.width, maps.albedo.height, maps.tile) == (300, 120, (3, 1.2))
    assert tx.bake("brick", 32).tile == (0.3, 0.3)


def test_the_classic_size_gives_the_classic_tile():
    np.testing.assert_array_equal(*(arrays(Brick(tile=tile), 64)["albedo"] for tile in (None, "30cm")))


def test_relief_keeps_its_depth():
    depths = [
        (m := tx.bake("brick", 32, tile=tile)).height_scale * m.tile[0] for tile in (None, "3m", "6x1.5m")
    ]
    assert depths == pytest.approx([depths[0]] * 3)


class Eggcrate(SurfaceRecipe):
    feature_size: float = param.feature_size("10cm", "A bump.", count=2)

    @staticmethod
    def surface(p, uv):
        at = grid(uv, 2).at
        return grey(0.5 + 0.25 * (cos(at.u * TAU) + cos(at.v * TAU)), height_scale=0.1)


def test_normals_are_true_on_both_axes_of_an_oblong_tile():
    # Texels twice as wide as they are high.
    normal = np.asarray(tx.bake(Eggcrate(), (512, 256), tile="80x20cm").normal)[..., :3] / 127.5 - 1
    steepest = 0.25 * 0.02 * TAU / 0.1
    for axis in (0, 1):
        assert np.abs(normal[..., axis] / normal[..., 2]).max() == pytest.approx(steepest, rel=0.04)


def test_occlusion_is_that_of_the_classic_tile_repeated():
    one = arrays(Eggcrate(), 128)["orm"][..., 0]
    many = arrays(Eggcrate(tile="60x40cm"), 384)["orm"][..., 0]
    assert np.ptp(one) > 10
    assert np.abs(np.tile(one, (2, 3)).astype(int) - many).max() <= 1


class Patterned(SurfaceRecipe):
    @staticmethod
    def surface(p, uv):
        pieces = [cells(warp(uv, 0.02, 1), 3, 2), bricks(uv.swapped(), 2, 5, 3), hexagons(uv, 3, 4)]
        noises = fractal(uv, 3, 3, 5) + torus_noise(uv, 2.5, 6) + fractal(uv.rescaled(0.37), 9, 2, 7)
        return grey(0.35 + 0.15 * noises + 0.1 * sum(random(piece.id) for piece in pieces))


@pytest.mark.parametrize("tile", [(3, 2), (2.37, 0.61)])
def test_a_generator_on_patterns_is_seamless_and_does_not_repeat(tile):
    recipe, along = Patterned(tile=tile), np.linspace(0.003, 0.6, 200)

    def height(u, v):
        return recipe.evaluate(u, v).height

    assert np.median(np.abs(height(along, 0.3) - height(along + tile[0], 0.3 - tile[1]))) < 1e-4
    assert np.median(np.abs(height(along, 0.3) - height(along + 1, 0.3))) > 0.02
    with warnings.catch_warnings(action="error"):
        tx.bake(recipe.replace(**WEATHERED), 256)


class Cloud(SurfaceRecipe):
    turn: float = param.number(0, 0, 7, "Radians.")

    @staticmethod
    def surface(p, uv):
        return grey(0.5 + 0.5 * fractal(uv.rotated(p.turn), 6, 2, 1))


def test_an_oblong_tile_is_not_stretched():
    height = arrays(Cloud(tile="8x2m"), 512)["height"].astype(float)
    across, down = (np.diff(height, axis=axis).std() for axis in (1, 0))
    assert across / down == pytest.approx(1, abs=0.1)


def test_a_seam_is_reported():
    with pytest.warns(UserWarning, match=r"cloud has a seam: its \w+ steps by \d\d levels"):
        tx.bake(Cloud(turn=0.5), 256)
    with warnings.catch_warnings(action="error"):
        tx.bake(Cloud(turn=TAU / 4, tile="3.3x1.2m"), 256)


def test_rounding_to_whole_pieces_is_reported_above_five_percent():
    with pytest.warns(UserWarning, match="by 15%, from 100mm to 115mm"):
        tx.bake(Eggcrate(), 32, tile="100x23cm")
    with warnings.catch_warnings(action="error"):
        tx.bake(Eggcrate(), 32, tile="104x20cm")
        tx.bake("brick", 32, tile="2m")


def test_tiles_that_cannot_be_baked_are_refused():
    with pytest.raises(InputError, match="only a surface takes a tile"):
        tx.bake("leaf", 8, tile="2m")
    with pytest.raises(InputError, match="out of scale"):
        tx.bake(Brick(feature_size="0.1mm"), 8, tile="900m")
