from typing import Literal

import numpy as np
import pytest

import texelier as tx
from texelier.catalog import Brick
from texelier.errors import InputError
from texelier.lengths import parse_length, parse_tile
from texelier.recipes import Color, SurfaceRecipe, param
from texelier.recipes.parameters import without_effect


@pytest.mark.parametrize(
    ("typed", "metres"),
    [("2m", 2), ("12mm", 0.012), ("9 CM", 0.09), ("4ft", 1.2192), ("3in", 0.0762), (".5", 0.5), (3, 3)],
)
def test_lengths_are_read_in_metres(typed, metres):
    assert parse_length(typed) == metres


@pytest.mark.parametrize(
    ("typed", "tile"),
    [
        ("3m", (3, 3)),
        ("6x1.5m", (6, 1.5)),
        ("60X30cm", (0.6, 0.3)),
        ("2m × 50cm", (2, 0.5)),
        (2, (2, 2)),
        ([3, "130cm"], (3, 1.3)),
    ],
)
def test_tiles_are_read_as_width_and_height(typed, tile):
    assert parse_tile(typed) == tile


@pytest.mark.parametrize(
    "typed", ["3 furlongs", "1x2x3m", "0", "-2m", "nan", "1e999", "2km", "1,5m", True, [], {}]
)
def test_a_bad_tile_is_refused_by_name(typed):
    with pytest.raises(InputError, match="tile: must be"):
        Brick(tile=typed)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_sizes_survive_a_file(tmp_path, suffix):
    recipe = Brick(tile="4x1.3m", feature_size="3in")
    tx.save_recipe(recipe, tmp_path / f"wall{suffix}")
    assert tx.load_recipe(tmp_path / f"wall{suffix}") == recipe
    assert (
        len({r.fingerprint() for r in (recipe, Brick(tile="4x1.3m"), Brick(feature_size="3in"), Brick())})
        == 4
    )


def test_a_typed_value_may_pass_the_slider_but_not_the_limit():
    tall = Brick(scale=31)
    assert Brick.parameters()["scale"].high == 12
    assert tall.mutate(np.random.default_rng(0), 1).scale <= 12
    with pytest.raises(InputError, match="scale: must be a whole number from 1 to 256"):
        Brick(scale=257)


def test_mutation_keeps_the_real_size():
    child = Brick(tile="2m", feature_size="80mm").mutate(np.random.default_rng(0), 1)
    assert (child.tile, child.feature_size) == ((2, 2), 0.08)


class Plate(SurfaceRecipe):
    style: Literal["plain", "riveted"] = param.choice("plain", "Finish.")
    rivet_size: float = param.number(0.5, 0, 1, "Size.", needs={"style": "riveted"})
    rust: float = param.number(0, 0, 1, "Rust.")
    rust_color: Color = param.color("#ff8000", "Its colour.", needs="rust", label="Rust")


def test_a_parameter_says_when_it_has_no_effect():
    idle = without_effect(Plate())
    assert idle["rivet_size"] == "no effect unless style is riveted"
    assert idle["rust_color"] == "no effect unless rust is above 0"
    assert not {"rivet_size", "rust_color"} & without_effect(Plate(style="riveted", rust=0.1)).keys()


def test_a_hex_default_is_srgb():
    assert Plate().rust_color == pytest.approx((1, ((128 / 255 + 0.055) / 1.055) ** 2.4, 0), abs=1e-5)


def test_a_users_own_tile_and_feature_size_keep_their_meaning(tmp_path):
    class Floor(SurfaceRecipe):
        tile: int = param.integer(3, 1, 9, "Which tile.")
        feature_size: float = param.number(0.5, 0, 1, "Size of the spots.")

    (tmp_path / "floor.toml").write_text('generator = "floor"\ntile = 7\nfeature_size = 0')
    floor = tx.load_recipe(tmp_path / "floor.toml", Floor)
    assert (floor.tile, floor.feature_size, len(floor.to_vector())) == (7, 0, 2)
    with pytest.raises(InputError, match="parameter of its own called tile"):
        tx.bake(floor, 8, tile="2m")
