"""The patterns of tiles and cloth, against the rules that they are made by."""

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays
from texelier.catalog.lookup import generator
from texelier.catalog.search import search

pytestmark = pytest.mark.filterwarnings("ignore:.*rounding to whole pieces")

WHITE, BLACK = "#ffffff", "#000000"
PLAIN_TILES = {"color_tile": WHITE, "color_accent": BLACK, "joint": 0.005, "grime": 0, "variance": 0}
EVEN_YARN = {"slubs": 0, "fading": 0, "gloss": 1, "threads": 32, "color_warp": WHITE}


def dark(name, size=256, **settings):
    return arrays(generator(name)(**settings), size)["albedo"][..., 1] < 128


def test_an_odd_number_of_rows_still_gives_a_checker_that_closes():
    centres = dark("tiles", rows=7, checker=1, **PLAIN_TILES)[16::32, 16::32]
    np.testing.assert_array_equal(centres, np.indices((8, 8)).sum(axis=0) % 2)


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({"layout": "hexagon", "checker": 1}, 1 / 3),
        ({"layout": "herringbone", "aspect": 3, "checker": 1}, 1 / 2),
        ({"inset": 1}, 1 / 2),
        ({"inset": 0.5}, 1 / 8),
    ],
)
def test_accent_tiles_cover_their_share(settings, share):
    assert dark("tiles", 512, **PLAIN_TILES, **settings).mean() == pytest.approx(share, abs=0.025)


@pytest.mark.parametrize(("over", "under"), [(1, 1), (2, 2), (3, 1)])
def test_a_twill_steps_one_thread_a_pick(over, under):
    weft = dark("cloth", over=over, under=under, color_weft=BLACK, **EVEN_YARN)[4::8, 4::8]
    np.testing.assert_array_equal(weft, np.indices((32, 32)).sum(axis=0) % (over + under) >= over)


def test_four_dark_and_four_light_threads_each_way_weave_a_houndstooth():
    woven = dark("cloth", sett=8, band=0.5, color_weft=WHITE, color_band=BLACK, **EVEN_YARN)[4::8, 4::8]
    pick, end = np.indices((32, 32))
    np.testing.assert_array_equal(woven, np.where((pick + end) % 4 < 2, end, pick) % 8 < 4)


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("wooden", "wood"),
        ("plaster", "plaster"),
        ("bathroom tile", "tiles"),
        ("plaid", "cloth.tartan"),
        ("osb", "chipboard"),
        ("cardboard", "paper.cardboard"),
        ("onyx", "travertine.onyx"),
    ],
)
def test_they_are_found_by_their_common_names(words, first):
    assert search(words, map(generator, tx.generators()))[0] == first
