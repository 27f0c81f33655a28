import json

import pytest

from texelier.catalog.lookup import generator, generators
from texelier.catalog.search import search
from texelier.recipes import SurfaceRecipe, param


class Sheet(SurfaceRecipe):
    """Rolled metal."""

    tags = param.tags("steel iron", rusty="corroded old")
    presets = {"rusty": {}, "plain": {}}


class Lava(SurfaceRecipe):
    """Molten rock under a crust."""


class Stone(SurfaceRecipe):
    """Dressed rock."""

    tags = param.tags("rock wall")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("rust", ["sheet.rusty"]),
        ("Corroded STEEL", ["sheet.rusty"]),
        ("sheets", ["sheet", "sheet.rusty", "sheet.plain"]),
        ("rocky", ["stone", "lava"]),
        ("a stony wall texture", ["stone"]),
        ("ste", []),
        ("", []),
    ],
)
def test_whole_words_and_their_plain_forms_are_found(words, found):
    assert search(words, [Lava, Sheet, Stone]) == found


def test_list_searches_and_a_failed_name_offers_what_it_finds(cli):
    assert json.loads(cli("list", "brick", "wall", "--json")[1])[0]["name"] == "brick"
    status, _, error = cli("bake", "bricks")
    assert status == 2
    assert "did you mean 'brick'" in error
    assert cli("list", "xyzzy")[0] == 2


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("rusty metal", "metal.rusty"),
        ("wooden", "wood"),
        ("plaster", "plaster"),
        ("dirt", "ground"),
        ("steel", "metal"),
        ("brick wall", "brick"),
        ("tiles", "tiles"),
        ("lawn", "grass"),
    ],
)
def test_the_catalogue_gives_the_right_thing_first(words, first):
    assert search(words, map(generator, generators()))[0].startswith(first)
