"""Images in generators, scans as recipes, and one recipe inside another."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.recipes import WEATHERED, arrays
from tests.support.stacks import Dunes, Flat, Wall, metres, red
from texelier.recipes import Picture, Surface, SurfaceRecipe, blend, param, surface_of

SETS = Path(__file__).parents[3] / "shared/corpus/sets"
NOISE = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)


class Poster(SurfaceRecipe):
    art: Picture = param.image("The print.")
    emboss: Picture = param.image("Its relief.", "data")

    @staticmethod
    def surface(p, uv):
        return Surface(
            height=p.emboss.value(uv), albedo=p.art.color(uv), roughness=0.5, alpha=p.art.alpha(uv)
        )


@pytest.mark.filterwarnings("ignore:.*has a seam")
def test_an_image_comes_back_texel_for_texel(tmp_path):
    Image.fromarray(NOISE).save(tmp_path / "art.png")
    steps = np.arange(48 * 64, dtype=np.uint16).reshape(48, 64) * 21
    maps = arrays(Poster(art=tmp_path / "art.png", emboss=tx.Texture(steps, "data")), (64, 48))
    np.testing.assert_array_equal(maps["albedo"][..., :3], NOISE)
    assert np.abs(maps["height"][..., 0].astype(int) - steps).max() <= 1


def test_a_small_bake_reads_the_mips_in_linear_light():
    checker = tx.Texture((np.indices((256, 256)).sum(axis=0) % 2 * 255).astype(np.uint8))
    assert np.abs(arrays(Poster(art=checker), 37)["albedo"][..., 0].astype(int) - 188).max() <= 1


def test_colour_under_clear_alpha_does_not_bleed_in():
    cutout = np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)
    albedo = arrays(Poster(art=tx.Texture(cutout)), 32)["albedo"]
    assert albedo[albedo[..., 3] > 16][:, 1].max() < 8


@pytest.mark.parametrize("mode", ["L", "RGB", "P", "I;16", "black on clear"])
def test_a_mask_reads_the_same_however_it_was_saved(tmp_path, mode):
    grey = NOISE[..., 0]
    image = {
        "I;16": lambda: Image.fromarray(grey.astype(np.uint16) * 257),
        "black on clear": lambda: Image.fromarray(np.dstack([grey * 0, grey])),
    }.get(mode, lambda: Image.fromarray(grey).convert(mode))()
    image.save(tmp_path / "MASK.PNG")
    height = arrays(Poster(emboss=tmp_path / "MASK.PNG"), (64, 48))["height"][..., 0]
    assert np.abs(height / 257 - grey).max() < 0.05


def test_a_recipe_file_names_its_image_from_its_own_folder(tmp_path, monkeypatch):
    tx.save(tx.Texture(NOISE), tmp_path / "art/print.png")
    monkeypatch.chdir(tmp_path)
    tx.save_recipe(Poster(art="art/print.png"), "recipes/poster.toml")
    assert 'art = "../art/print.png"' in Path("recipes/poster.toml").read_text()
    assert tx.load_recipe("recipes/poster.toml", Poster) == Poster(art="art/print.png") != Poster()
    with pytest.raises(tx.TexelierError, match="cannot hold a Texture"):
        tx.save_recipe(Poster(art=tx.Texture(NOISE)), "lost.toml")


def test_maps_as_a_layer_bake_back_to_themselves():
    original = tx.bake(Dunes(**WEATHERED), 128, tile="2x1m")
    again = tx.bake(tx.stack(original), 128)
    assert again.tile == (2, 1)
    assert again.height_scale == pytest.approx(original.height_scale)
    for name, texture in original.textures().items():
        error = np.abs(np.asarray(texture).astype(int) - np.asarray(again.textures()[name]))
        assert error.mean() < 1, name


@pytest.mark.skipif(not SETS.exists(), reason="the scanned sets are not beside the checkout")
def test_a_scanned_set_takes_weathering_and_our_moss():
    for folder in sorted(path for path in SETS.iterdir() if path.is_dir()):
        scan = tx.load_maps(folder)
        size = scan.albedo.width, scan.albedo.height
        moss = {"source": "moss", "mask": {"cavity": 0.3}}
        maps = tx.bake(tx.stack(folder, moss), size, masks=True)
        cover = np.asarray(maps.masks["moss"])[..., 0] / 255
        assert cover.mean() == pytest.approx(0.3, abs=0.04)
        for name in ("albedo", "normal"):
            error = np.abs(np.asarray(getattr(scan, name)).astype(int) - np.asarray(getattr(maps, name)))
            assert np.median(error[cover == 0][:, :2]) <= 1, name
        clean, aged = (tx.stack({"source": folder, "set": values}) for values in ({}, WEATHERED))
        assert np.any(arrays(clean, 64)["albedo"] != arrays(aged, 64)["albedo"])


class Nested(SurfaceRecipe):
    wall: Wall = param.group("The wall.")

    @staticmethod
    def surface(p, uv):
        return surface_of(p.wall, uv)


def test_a_nested_recipe_brings_its_weathering():
    alone, nested = arrays(Wall(**WEATHERED), 128), arrays(Nested(wall=WEATHERED), 128)
    assert np.abs(alone["albedo"].astype(int) - nested["albedo"]).mean() < 0.5
    assert np.abs(alone["albedo"].astype(int) - arrays(Nested(), 128)["albedo"]).mean() > 5


def test_weathering_that_a_generator_drops_is_reported():
    class Forgetful(Nested):
        @staticmethod
        def surface(p, uv):
            return Wall.surface(p.wall, uv)

    with pytest.warns(UserWarning, match=r"wall.weathering.streaks.amount has no effect.*surface_of\(p.wall"):
        tx.bake(Forgetful(wall={"weathering.streaks.amount": 0.5}), 16)


def test_a_fixed_recipe_shrinks_with_its_relief():
    class Small(SurfaceRecipe):
        @staticmethod
        def surface(p, uv):
            return surface_of(Dunes(), uv, 2)

    np.testing.assert_allclose(
        metres(tx.bake(Small(), 128))[:64, :64], metres(tx.bake(Dunes(), 64)) / 2, atol=1e-6
    )


def test_blend_shows_the_higher_surface_under_a_grey_mask():
    class Sunk(SurfaceRecipe):
        mask: float = param.number(0.5, 0, 1, "How much of the top shows.")

        @staticmethod
        def surface(p, uv):
            top = Surface(height=1.0, albedo=surface_of(Flat(), uv).albedo, roughness=0.5, height_scale=0.01)
            return blend(surface_of(Dunes(), uv), top, p.mask, softness=0.01)

    ground = metres(tx.bake(Dunes(), 128))
    np.testing.assert_allclose(metres(tx.bake(Sunk(), 128)), np.maximum(ground, 0.01), atol=1e-4)
    assert [red(tx.bake(Sunk(mask=mask), 128)).mean() for mask in (0, 0.5, 1)] == pytest.approx(
        [0, 0.5, 1], abs=0.01
    )
