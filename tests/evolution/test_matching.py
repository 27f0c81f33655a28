import io
import zlib
from functools import cache

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.gpu import gpu_device
from tests.support.photographs import color_distance, hidden_recipe, photograph, size_distance
from texelier.catalog import Brick, Flower
from texelier.evolution import match
from texelier.evolution.appearance import describe_cutout
from texelier.evolution.fitting import attempt, descend
from texelier.evolution.objective import Objective
from texelier.evolution.photos import Photo, read_photo
from texelier.evolution.shading import Lamp, shade
from texelier.evolution.signature import signature
from texelier.evolution.space import Space

NOISE = np.random.default_rng(0).integers(0, 256, (40, 56, 3), np.uint8)


def squares(photo, recipe=None, tiles=1, exposure=1):
    photo = tx.Texture(photo) if isinstance(photo, np.ndarray) else photo
    return np.array(read_photo(photo, recipe, tiles, exposure).squares)


CLOSE_UP = Brick(
    seed=1757725683,
    scale=2,
    row_offset=0.960246,
    aspect_ratio=2.4519,
    mortar_size=0.115538,
    bevel=0.675574,
    cell_variance=0.075176,
    roughness=0.271036,
    color_brick=[0.769955, 0.429596, 0.246897],
    color_mortar=[0.990494, 0.931611, 0.99657],
    normal_strength=4.31191,
)


@cache
def search(view):
    gpu_device()
    rng = np.random.default_rng([2, zlib.crc32(b"brick")])
    hidden = CLOSE_UP if view == "close-up" else hidden_recipe(Brick(), rng)
    return hidden, match(Brick(), photograph(hidden, rng, 96), effort=0.3)


@pytest.mark.parametrize("distance", [size_distance, color_distance])
@pytest.mark.parametrize("view", ["wall", "close-up"])
def test_a_quick_search_halves_the_distance_to_a_hidden_recipe(view, distance):
    hidden, found = search(view)
    assert distance(found.recipe, hidden) <= distance(Brick(), hidden) / 2
    assert found.distance < found.start_distance


def test_a_sprite_takes_the_colour_of_a_subject_that_is_small_and_off_centre():
    hidden = Flower(
        seed=9, variant_rows=1, variant_cols=1, petal={"color_base": "#2040e0", "color_edge": "#2040e0"}
    )
    photo = Image.new("RGB", (63, 48), "white")
    flower = Image.fromarray(np.asarray(tx.bake(hidden, 36).albedo))
    photo.paste(flower, (25, 2), flower)
    found = match(Flower(), tx.Texture(np.asarray(photo)), effort=0.1).recipe
    texels = np.asarray(tx.bake(found, 64).albedo)
    red, _, blue, _ = np.median(texels[texels[..., 3] > 200], axis=0)
    assert blue > 170 and red < 90
    assert (found.variant_rows, found.variant_cols, found.seed) == (2, 2, Flower().seed)


def test_progress_can_stop_a_search():
    def stop(share):
        raise KeyboardInterrupt(share)

    with pytest.raises(KeyboardInterrupt, match=r"^0\.0"):
        match("brick", tx.Texture(NOISE), progress=stop)


def test_light_that_fades_across_a_photo_hardly_counts():
    picture = shade(tx.bake(Brick(scale=8), 128), Lamp(), 0)
    faded = picture * np.exp(np.linspace(-0.5, 0.5, 128, dtype=np.float32))
    assert np.linalg.norm(np.concatenate(signature(faded)) - np.concatenate(signature(picture))) < 0.1


def test_allowing_for_chance_discounts_another_seed_but_still_sees_another_colour():
    flower = Flower(variant_rows=1, variant_cols=1)
    space = Space(flower, ())

    def costs(recipe):
        photo = shade(tx.bake(recipe, 128), space.lamp(space.start), 0)
        objective = Objective(space, Photo([photo], 0), 64)
        before = attempt(objective, space.start).cost
        objective.discount_seed_variance(space.start, np.random.default_rng(0))
        return before, attempt(objective, space.start).cost

    before, after = costs(flower.with_seed(5))
    assert after < before / 2
    assert after < costs(flower.replace(petal={"color_base": "#2040e0", "color_edge": "#2040e0"}))[1] / 2


def test_descent_finds_a_known_minimum_that_lies_against_a_limit():
    def residuals(point):
        return np.array([point[0] - 0.8, point[0] + point[1] - 1.1, point[2] + 1])

    best = attempt(residuals, np.full(3, 0.5))
    for _ in range(5):
        best = descend(residuals, best, np.full(3, 0.1))
    np.testing.assert_allclose(best.point, [0.8, 0.3, 0], atol=0.01)


@pytest.mark.parametrize(
    ("shape", "tiles", "expected"),
    [((32, 32), 1, (1, 32)), ((100, 3000), 1, (4, 64)), ((900, 600), 1, (2, 256)), ((600, 600), 3, (9, 128))],
)
def test_photos_of_any_shape_are_cut_into_squares(shape, tiles, expected):
    cut = squares(np.full(shape, 128, np.uint8), tiles=tiles, exposure=2)
    assert cut.shape == (expected[0], 3, expected[1], expected[1])
    np.testing.assert_allclose(cut, 2 * 0.2159, atol=0.002)


def test_every_way_to_store_a_photo_reads_the_same():
    plain, opaque = squares(NOISE), np.dstack([NOISE, np.full(NOISE.shape[:2], 255, np.uint8)])
    file, turn = io.BytesIO(), Image.Exif()
    turn[0x0112] = 6
    Image.fromarray(np.rot90(NOISE)).save(file, "WEBP", lossless=True, exif=turn)
    for form in (opaque, NOISE.astype(np.uint16) * 257, tx.pixels.srgb_to_linear(NOISE), file.getvalue()):
        np.testing.assert_allclose(squares(form), plain, atol=0.006)
    blocks = tx.compress(tx.Texture(opaque), "bc7")
    np.testing.assert_array_equal(squares(blocks), squares(tx.decompress(blocks)))


def test_hidden_and_impossible_pixels_do_not_count():
    pixels = np.full((64, 64, 4), [0.2, 0.4, 0.1, 1], np.float32)
    pixels[:20] = 1, 0, 1, 0
    np.testing.assert_allclose(squares(pixels).mean(axis=(0, 2, 3)), [0.2, 0.4, 0.1], atol=1e-3)
    pixels[30, :3, 0] = np.nan, np.inf, -5
    for photo in (pixels, np.zeros((32, 32), np.uint8), np.full((32, 32), 255, np.uint8)):
        assert np.isfinite(np.concatenate(signature(squares(photo)[0]))).all()
        assert np.isfinite(describe_cutout(squares(photo, Flower())[0])).all()


@pytest.mark.parametrize(
    ("name", "pixels", "options", "message"),
    [
        ("brick", NOISE[:31], {}, "56×31, and matching needs 32"),
        ("brick", NOISE, {"tiles": 2}, "needs 64"),
        ("brick", np.zeros((40, 40, 4), np.uint8), {}, "wholly transparent"),
        ("brick", NOISE, {"tiles": np.nan}, "tiles must be"),
        ("leaf", NOISE, {"tiles": 2}, "tiles is for surfaces"),
        ("brick", NOISE, {"exposure": 0}, "exposure must be"),
        ("brick", NOISE, {"effort": np.inf}, "effort must be"),
    ],
)
def test_bad_photos_and_options(name, pixels, options, message):
    with pytest.raises(tx.TexelierError, match=message):
        match(name, tx.Texture(pixels), **options)
