import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays, output
from texelier.baking import plan
from texelier.catalog import Brick
from texelier.field import RGB, loop, maximum, mix, select, sqrt, when
from texelier.field.backends import cpu
from texelier.patterns import circle, fill
from texelier.recipes import CardRecipe, Surface, SurfaceRecipe, param

GREY = RGB(0.5, 0.5, 0.5)


class Dome(SurfaceRecipe):
    glow: float = param.number(0.0, 0, 8, "Glow.")

    @staticmethod
    def surface(p, uv):
        height = sqrt(maximum(1 - uv.centered().radius ** 2, 0.0))
        return Surface(
            height=height,
            albedo=RGB(1, 0.216, 0),
            roughness=0.2,
            metallic=0.6,
            emissive=GREY,
            emissive_intensity=p.glow,
            height_scale=0.5,
        )


def slope(p, uv, scale=1.0):
    return Surface(height=uv.u, albedo=GREY, roughness=1.0, height_scale=scale)


class SlopeTile(SurfaceRecipe):
    surface = staticmethod(slope)


class SlopeCard(CardRecipe):
    surface = staticmethod(slope)


class Disc(CardRecipe):
    @staticmethod
    def surface(p, uv):
        inside = fill(circle(uv.centered(), 0.5), uv.centered())
        seen = inside > 0
        color = RGB(uv.u < 0.5, 0.216, uv.u >= 0.5) * seen
        return Surface(height=0.8 * seen, albedo=color, roughness=0.4 * seen, metallic=seen, alpha=inside)


def test_maps_hold_their_channels_in_their_encodings():
    maps = tx.bake(Dome(), 201)
    assert np.asarray(maps.albedo)[100, 100].tolist() == [255, 128, 0, 255]
    assert np.asarray(maps.orm)[100, 100].tolist() == [255, 51, 153, 255]
    assert np.asarray(maps.height)[100, 100].tolist() == [65535]
    assert [texture.role for texture in maps.textures().values()] == ["color", "normal", "data", "data"]


@pytest.mark.parametrize("size", [(401, 401), (801, 301)])
def test_a_domes_flank_toward_row_0_is_green_at_any_size(size):
    normal, (width, height) = arrays(Dome(), size)["normal"], size
    flank = (1 - 0.5**0.5) / 2
    np.testing.assert_allclose(normal[int(flank * height), width // 2], (128, 218, 218, 255), atol=1)
    np.testing.assert_allclose(normal[height // 2, int(flank * width)], (37, 128, 218, 255), atol=1)


def test_the_normal_is_that_of_the_returned_height():
    maps = tx.bake(Brick(), (256, 128))
    height = np.asarray(maps.height)[..., 0] / 65535 * maps.height_scale
    down, right = ((np.roll(height, -1, a) - np.roll(height, 1, a)) * height.shape[a] / 2 for a in (0, 1))
    vectors = np.dstack([-right, down, np.ones_like(height)])
    expected = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True) * 127.5 + 127.5
    np.testing.assert_allclose(np.asarray(maps.normal)[..., :3], expected, atol=0.52)


def test_normal_strength_scales_the_height_and_0_is_flat():
    flat, single, double = (tx.bake(Brick(normal_strength=strength), 64) for strength in (0, 2, 4))
    assert (np.asarray(flat.normal) == (128, 128, 255, 255)).all()
    assert double.height_scale == pytest.approx(2 * single.height_scale)


def test_normals_wrap_on_surfaces_and_clamp_on_cards():
    assert arrays(SlopeTile(), 32)["normal"][0, 0, 0] > 250
    assert arrays(SlopeCard(), 32)["normal"][0, 0, 0] < 128
    assert (tx.bake(SlopeTile(), 4).normal.wrap, tx.bake(SlopeCard(), 4).normal.wrap) == ("repeat", "clamp")


@pytest.mark.parametrize(("glow", "byte", "strength"), [(0.432, 128, 1), (1, 188, 1), (5, 188, 5)])
def test_glow_dims_the_map_below_1_and_is_a_strength_above(glow, byte, strength):
    maps = tx.bake(Dome(glow=glow), 4)
    assert (np.asarray(maps.emissive)[0, 0, 0], maps.emissive_strength) == (byte, strength)


@pytest.mark.parametrize("size", [40, 333])
def test_a_cards_maps_carry_on_under_alpha_0(size):
    maps = arrays(Disc(), size)
    clear = maps["albedo"][..., 3] == 0
    assert 0.7 < clear.mean() < 0.81
    np.testing.assert_allclose(maps["albedo"][..., 1], 128, atol=1)
    np.testing.assert_allclose(maps["orm"], np.full((size, size, 4), (255, 102, 255, 255)), atol=1)
    np.testing.assert_allclose(maps["normal"][..., :2], 128, atol=1)
    beside = maps["albedo"][size // 2, [size // 4 - 2, -size // 4 + 2]]
    np.testing.assert_allclose(beside, [[255, 128, 0, 0], [0, 128, 255, 0]], atol=1)


@pytest.mark.parametrize("name", ["brick.old", "spark"])
@pytest.mark.parametrize("size", [(1, 1), (2, 3), (17, 1), (8192, 2), (1, 8192)])
def test_extreme_sizes_agree_with_the_reference(name, size):
    compiled = arrays(tx.recipe(name), size)
    assert compiled["albedo"].shape == (size[1], size[0], 4)
    np.testing.assert_equal(compiled, arrays(tx.recipe(name), size, backend="reference"))


@pytest.mark.parametrize("name", ["brick.old", "spark"])
def test_bytes_do_not_depend_on_the_thread_count(name):
    np.testing.assert_equal(*(arrays(tx.recipe(name), (515, 400), threads=threads) for threads in (1, 5)))


def test_concurrent_bakes_are_safe():
    recipes = [tx.recipe(name, seed=seed) for seed in range(6) for name in ("brick", "spark", "lava")]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda recipe: output(recipe, 160), recipes))
    assert together == [output(recipe, 160) for recipe in recipes]


def test_changing_numbers_or_the_size_neither_traces_nor_compiles(monkeypatch):
    first = output(Brick(), 32)
    monkeypatch.delattr(plan, "make_plan")
    monkeypatch.delattr(cpu, "translate")
    changed = Brick(seed=1, scale=9, mortar_size=0.2, color_brick="#336699")
    assert output(changed, 32) != first
    assert tx.bake(changed, (70, 9)).albedo.width == 70


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": 0}, "from 1 to 8192"),
        ({"size": (16, 9000)}, "16×9000"),
        ({"size": 64.0}, "whole number"),
        ({"threads": 0}, "threads"),
        ({"backend": "cpus"}, "did you mean 'cpu'"),
        ({"recipe": Brick}, "expected a recipe"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(tx.TexelierError, match=cause):
        tx.bake(**{"recipe": "brick", "size": 8} | arguments)


def test_importing_loads_no_heavy_library():
    script = "import sys, texelier, texelier.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"llvmlite", "wgpu", "OpenImageIO", "pydantic", "numpy", "starlette"} & set(loaded)


@pytest.mark.parametrize(
    "combine",
    [
        when,
        select,
        lambda condition, a, b: mix(b, a, condition),
        lambda condition, a, b: loop(
            2, lambda _, state: select(condition, replace(state, roughness=0), state), b
        ),
    ],
)
def test_whole_surfaces_combine(combine):
    class Halves(SurfaceRecipe):
        @staticmethod
        def surface(p, uv):
            return combine(uv.u < 0.5, Surface(height=1, albedo=GREY, roughness=0), slope(p, uv, 0.02))

    assert arrays(Halves(), 2)["orm"][0, :, 1].tolist() == [0, 255]
