import hashlib
import json
import pickle
from typing import Literal

import numpy as np
import pytest

import texelier as tx
from texelier.catalog import Brick, Leaf, Metal, Twig
from texelier.recipes import Recipe, param


class Tiny(Recipe):
    gain: float = param.number(0.0, -1, 1, "Gain.")
    style: Literal["a", "b"] = param.choice("a", "Style.")


def test_recipes_are_frozen_values():
    recipe = Brick(seed=7)
    with pytest.raises(ValueError, match="frozen"):
        recipe.seed = 8
    assert recipe.replace(mortar_size=0.08) == tx.recipe("Brick", seed=7, mortar_size=0.08) != recipe
    assert len({recipe, Brick(seed=7.0), pickle.loads(pickle.dumps(recipe))}) == 1


def test_the_fingerprint_is_a_digest_of_the_name_and_values_alone():
    written = b'["tiny", {"gain": 0.0, "style": "b"}]'
    assert Tiny(style="B", gain=-0.0).fingerprint() == hashlib.sha256(written).hexdigest()
    assert Tiny(gain=1).fingerprint() == Tiny(gain=1.0).fingerprint() != Tiny().fingerprint()


def test_part_of_a_group_can_change():
    twig = Twig(leaf={"seed": 3}).replace(**{"leaf.lobe_count": 0})
    assert twig.leaf == Twig().leaf.replace(seed=3, lobe_count=0)
    assert Twig().with_seed(5).leaf.seed == 5


def test_hex_colours_are_srgb():
    assert Brick(color_brick="#FF8000").color_brick == pytest.approx((1, 0.215861, 0), abs=1e-6)


def test_the_json_schema_carries_the_declaration():
    schema = json.loads(json.dumps(Tiny.model_json_schema()))["properties"]
    assert {"minimum": -1, "maximum": 1, "default": 0, "description": "Gain."}.items() <= schema[
        "gain"
    ].items()
    assert schema["style"]["enum"] == ["a", "b"]


def test_a_recipe_gives_its_fields_at_any_point():
    rows, columns = np.array([20, 32, 45]), np.array([30, 32, 35])
    surface = Leaf().evaluate((columns + 0.5) / 64, (rows + 0.5) / 64, 64)
    baked = np.asarray(tx.bake(Leaf(), 64).height)[rows, columns, 0]
    np.testing.assert_allclose(surface.height * 65535, baked, atol=0.51)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tx.recipe("brik"), "unknown generator 'brik'; did you mean 'brick'"),
        (lambda: tx.recipe("brick.olde"), "did you mean 'old'"),
        (lambda: Brick(mortar=1), "mortar: unknown parameter; did you mean 'mortar_size'"),
        (lambda: Brick(scale=999), "scale: must be a whole number from 1 to 256, not 999"),
        (lambda: Brick(scale=2.5), "whole number"),
        (lambda: Brick(scale=True), "must be a number"),
        (lambda: Brick(bevel=float("nan")), "bevel: must be a number from 0 to 1, not nan"),
        (lambda: Brick(color_brick=(255, 0, 0)), "color_brick: must be linear numbers from 0 to 1"),
        (lambda: Brick(color_brick="red"), "#rrggbb"),
        (lambda: Metal(style="shiny"), "style: must be one of brushed"),
        (lambda: Twig(leaf={"seed": -1}), "leaf.seed: must be"),
        (lambda: Brick(weathering={"streaks": {"amont": 1}}), "weathering.streaks.amont.*'amount'"),
    ],
)
def test_bad_values_name_the_parameter_and_the_cause(make, message):
    with pytest.raises(tx.TexelierError, match=message):
        make()
