import pytest

import texelier as tx
from tests.support.recipes import WEATHERED, randomized, seeded
from texelier.catalog import Brick, Metal


def loaded(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tx.load_recipe(folder / name)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_every_generator_round_trips(tmp_path, suffix):
    for name in tx.generators():
        recipe = randomized(tx.recipe(name), seeded(name))
        recipe = recipe.replace(**WEATHERED) if recipe.family == "surface" else recipe
        tx.save_recipe(recipe, tmp_path / f"saved{suffix}")
        assert tx.load_recipe(tmp_path / f"saved{suffix}") == recipe


def test_missing_values_take_defaults_however_the_file_was_saved(tmp_path):
    text = '\ufeffgenerator = "Brick"\r\nseed = 3\r\n[weathering.streaks]\r\namount = 0.5\r\n'
    assert loaded(tmp_path, "WALL.TOML", text) == Brick(seed=3, weathering={"streaks": {"amount": 0.5}})


def test_symbios_texture_settings_load(tmp_path):
    text = '{"$type": "Metal", "style": "StandingSeam", "seam_count": 4.0, "color_metal": [0.5, 0.25, 1]}'
    expected = Metal(style="standing_seam", seam_count=4, color_metal=(0.5, 0.25, 1))
    assert loaded(tmp_path, "roof.json", text) == expected
    assert loaded(tmp_path, "fence.json", '{"$type": "ChainLink"}') == tx.recipe("chain_link")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.toml", "generator = ", "not valid TOML"),
        ("a.toml", "seed = 1", "names no generator"),
        ("a.toml", 'generator = "brick"\nversion = 3', "version 3"),
        ("a.toml", 'generator = "brick"'.encode("utf-16"), "UTF-8"),
        ("a.json", "[]", "must be a table"),
        ("a.json", '{"generator": "brick", "bevel": NaN}', "bevel"),
        ("a.json", '{"generator": "brick", "seed": 1, "seed": 2}', "twice"),
        ("a.json", '{"generator": "script.py:Wall"}', "unknown generator"),
        ("a.toml", 'generator = "brick"\nneeds-script = "no"', "true or false"),
        ("a.yaml", "", ".toml or .json"),
        pytest.param("a.json", "[" * 100_000, "too deeply", id="deep"),
        pytest.param("a.json", " " * 2**21, "limit", id="huge"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(tx.TexelierError, match=f"{name}.*{cause}"):
        loaded(tmp_path, name, content)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize("name", ["Brick", "Chainlink", "Terrazzo"])
def test_a_recipe_of_a_users_class_never_loads_as_a_built_in(tmp_path, name, suffix):
    own, path = type(Brick)(name, (Brick,), {"__module__": "mine"}), tmp_path / f"wall{suffix}"
    tx.save_recipe(own(seed=3), path)
    for lent in None, Metal:
        with pytest.raises(tx.TexelierError, match=r"needs its script: file\.py:.*wall"):
            tx.load_recipe(path, lent)
    assert type(tx.load_recipe(path, own)) is own
    assert tx.load_recipe(path, own) == own(seed=3)


@pytest.mark.parametrize("spelling", ["brick", "Brick", "brick.old"])
def test_a_lent_class_hides_the_built_in_however_the_file_spells_it(tmp_path, spelling):
    own = type(Brick)("Brick", (Brick,), {"__module__": "mine"})
    assert type(loaded(tmp_path, "wall.toml", f'generator = "{spelling}"')) is Brick
    assert type(tx.load_recipe(tmp_path / "wall.toml", own)) is own
