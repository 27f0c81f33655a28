import numpy as np
import pytest

import texelier as tx
from texelier.catalog import Brick
from texelier.evolution import match
from texelier.evolution.candidates import Candidate, Fitter
from texelier.evolution.counting import count_pieces, count_zigzags, resized
from texelier.evolution.index import Index, load_index, measured, surface_presets
from texelier.evolution.photos import read_photo
from texelier.evolution.shading import Lamp, bake_trial, halved, shade
from texelier.evolution.shortlist import around, from_catalog
from texelier.evolution.signature import signature
from texelier.evolution.space import Space
from texelier.field import sin
from texelier.recipes import Color, Surface, SurfaceRecipe, param
from texelier.recipes.sizing import tile_of


def picture(recipe, side=128, lamp=None):
    return halved(shade(bake_trial(recipe, 2 * side), lamp, 0))


def fitter_for(planes, keep=()):
    photo = tx.Texture(np.ascontiguousarray(planes.transpose(1, 2, 0), np.float32))
    return Fitter(read_photo(photo, None, 1, 1), keep)


def drawn_wall(courses, side=256):
    """A running bond that no generator made."""
    v, u = (np.mgrid[:side, :side] + 0.5) / side * courses
    along = u / 3 + np.floor(v) / 2
    shades = np.random.default_rng(0).uniform(0.7, 1.3, (99, 99))[v.astype(int), along.astype(int)]
    is_joint = (v % 1 < 0.17) | (along % 1 < 0.055)
    return np.where(is_joint, 0.45, shades * np.array([0.3, 0.1, 0.05])[:, None, None]).astype(np.float32)


def test_the_index_is_up_to_date():
    names = surface_presets()
    assert not load_index().stale(names), "run python -m scripts.match_index"
    assert set(load_index().stamps) == set(names), "run python -m scripts.match_index"


def test_the_index_holds_what_the_measure_gives_today():
    difference = load_index().row(measured("brick.red")) - load_index().rows["brick.red"]
    assert abs(difference).max() <= 1, "run python -m scripts.match_index --all"


def test_a_preset_that_the_index_lacks_is_baked_and_an_update_drops_what_has_gone(tmp_path):
    whole = load_index()
    old = Index(
        whole.centre,
        whole.axes,
        {"gone": "0", "rock": "0"},
        dict.fromkeys(["gone", "rock"], whole.rows["rock"]),
    )
    assert old.stale(["brick", "rock"]) == ["brick", "rock"]
    nearest = min(old.neighbours(signature(picture(Brick(seed=1))), ["rock", "brick"]))
    assert (nearest.name, nearest.scale, nearest.lamp) == ("brick", 1, None)

    old.stamps["rock"] = whole.stamps["rock"]
    old.updated(["rock"]).save(tmp_path / "index.npz")
    saved = load_index(tmp_path / "index.npz")
    assert saved.stamps == {"rock": whole.stamps["rock"]}
    np.testing.assert_array_equal(saved.rows["rock"], whole.rows["rock"])


@pytest.mark.parametrize("courses", [5, 11.5, 18, 30])
def test_courses_are_counted(courses):
    wall = halved(drawn_wall(courses))
    assert count_pieces(wall)[0] == pytest.approx(courses, rel=0.015)
    assert count_pieces(wall.swapaxes(1, 2))[1] == pytest.approx(courses, rel=0.015)


def test_a_herringbone_is_told_from_other_layouts_and_counted():
    v, u = np.mgrid[:128, :128]
    level, upright = v % 4 == 0, u % 4 == 0

    def paving(is_level):
        return np.stack([np.where(np.where(is_level, level, upright), 0.05, 0.3)] * 3).astype(np.float32)

    herringbone = paving((u // 4 - v // 4) % 8 < 4)
    for planes in (herringbone, herringbone[:, ::-1]):
        assert count_zigzags(planes) == pytest.approx(4, abs=0.2)
    for planes in (paving((u // 16 + v // 16) % 2 == 0), halved(drawn_wall(12)), np.zeros((3, 32, 32))):
        assert count_zigzags(planes) is None


def test_noise_and_plain_colour_have_no_count():
    assert count_pieces(np.random.default_rng(0).random((3, 128, 128), np.float32)) == (None, None)
    assert count_pieces(np.zeros((3, 32, 32), np.float32)) == (None, None)


def test_a_wall_of_thirty_courses_comes_back_with_thirty():
    fitter = fitter_for(drawn_wall(30))
    found = [fitter.counted(fitter.tinted(each)).recipe for each in from_catalog(fitter, 2, 0.1)]
    assert isinstance(found[0], Brick) and found[0].bond == "running"
    # The second may be wall tiles, which are laid the same way.
    assert [tile_of(each)[1] / each.feature_size for each in found] == pytest.approx([30, 30])


@pytest.mark.parametrize("courses", [2, 3, 4])
def test_a_close_up_is_counted_wherever_it_is_cut(courses):
    for shift in (10, 50, 90):
        assert count_pieces(np.roll(drawn_wall(courses), shift, 1))[0] == pytest.approx(courses, rel=0.05)


def test_the_layout_the_turn_and_the_light_are_told_apart():
    paving = picture(resized(Brick.preset("herringbone", seed=7, color_brick="#909498"), 0.8))
    assert around(fitter_for(paving), Brick(), (), 0.1)[2].recipe.bond == "herringbone"

    wall = Brick.preset("flemish", seed=7)
    assert around(fitter_for(picture(wall).swapaxes(1, 2)), Brick(), (), 0.1)[2].turned
    for lamp in (None, Lamp(0.6, 0.8, 0.7)):
        own = around(fitter_for(picture(wall, lamp=lamp)), wall, (), 0.1)[0]
        assert (own.lamp is None) == (lamp is None)


def test_rock_is_nearer_to_other_rock_than_a_dark_slab_of_brick_is():
    fitter = fitter_for(picture(tx.recipe("rock", seed=3)) * np.float32(0.2))
    slab, rock = (
        fitter.tinted(Candidate("", recipe, recipe, None)).distance
        for recipe in (Brick(scale=1, mortar_size=0), tx.recipe("rock"))
    )
    assert rock < slab


@pytest.mark.parametrize(
    ("start", "keep"),
    [(Brick(tile="1.05m", seed=9), ()), (Brick(scale=6, seed=9), ["scale"]), (Brick(seed=9), ["tile"])],
)
def test_a_count_that_the_user_settled_is_left_alone(start, keep):
    for candidate in around(fitter_for(drawn_wall(10, 32), keep), start, keep, 1):
        assert (tile_of(candidate.recipe) == tile_of(start)) or keep == ["tile"]
        assert (candidate.recipe.tile, candidate.recipe.seed, candidate.resizable) == (start.tile, 9, False)


def test_a_generator_of_ones_own_stays_on_its_classic_tile():
    class Stripes(SurfaceRecipe):
        count: int = param.integer(2, 1, 8, "Stripes.")
        color: Color = param.color(0.5, 0.5, 0.5, "Colour.")

        @staticmethod
        def surface(p, uv):
            wave = 0.6 + 0.4 * sin(uv.v * p.count * 2 * np.pi)
            return Surface(height=0.5, albedo=p.color * wave, roughness=0.8)

    found = match(Stripes(), tx.bake(Stripes(count=5, color=(0.6, 0.2, 0.1)), 32).albedo, effort=0.1).recipe
    assert (found.count, found.tile) == (5, None)
    np.testing.assert_allclose(found.color, (0.6, 0.2, 0.1), atol=0.04)


def test_a_value_beyond_its_slider_stays_until_the_search_moves_it():
    roman = Brick(aspect_ratio=6.4)
    space = Space(roman, ())
    assert space.recipe(space.start) == roman
