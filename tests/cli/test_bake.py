import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.recipes import arrays

EXAMPLE = Path(__file__).parents[2] / "examples/terrazzo.py"


def assert_holds(folder, name, recipe, size):
    expected = arrays(recipe, size)
    files = {f"{name}.material.json", *(f"{name}_{kind}.png" for kind in expected)}
    assert {path.name for path in folder.iterdir()} == files
    for kind, texels in expected.items():
        image = Image.open(folder / f"{name}_{kind}.png")
        found = np.asarray(image)[..., None] if kind == "height" else np.asarray(image.convert("RGBA"))
        np.testing.assert_array_equal(found, texels)


def test_bake_writes_the_maps_that_python_gives(cli, tmp_path):
    words = ["--size", "48x20", "--seed", 3, "--set", "color_glow=#ff8000", "--json"]
    status, out, _ = cli("bake", "lava", "-o", tmp_path, *words)
    recipe = tx.recipe("lava", seed=3, color_glow="#ff8000")
    assert status == 0
    assert json.loads(out)[0]["fingerprint"] == recipe.fingerprint()
    assert_holds(tmp_path, "lava", recipe, (48, 20))


def test_a_shown_recipe_bakes_as_its_preset_does(cli, tmp_path):
    (tmp_path / "my wall.toml").write_text(cli("show", "brick.old", "--recipe")[1])
    cli("bake", tmp_path / "my wall.toml", "--size", 32, "-o", tmp_path / "out")
    assert_holds(tmp_path / "out", "my wall", tx.recipe("brick.old"), 32)


def test_a_users_generator_works_from_python_and_the_command_line(tmp_path):
    words = ["bake", f"{EXAMPLE}:Terrazzo", "--set", "chips=5", "--size", "64", "-o", tmp_path]
    subprocess.run([sys.executable, "-m", "texelier", *words], check=True)
    assert_holds(tmp_path, "terrazzo", runpy.run_path(str(EXAMPLE))["Terrazzo"](chips=5), 64)


def test_a_recipe_file_for_a_users_generator_goes_with_its_script(cli, tmp_path):
    (tmp_path / "fine.toml").write_text(cli("show", EXAMPLE, "--set", "chips=20", "--recipe")[1])
    assert "needs its script" in cli("bake", tmp_path / "fine.toml")[2]
    cli("bake", f"{EXAMPLE}:{tmp_path / 'fine.toml'}", "--size", 64, "-o", tmp_path / "out")
    assert_holds(tmp_path / "out", "fine", runpy.run_path(str(EXAMPLE))["Terrazzo"](chips=20), 64)


def test_a_mistake_in_a_users_generator_gives_its_line(cli, tmp_path):
    lines = EXAMPLE.read_text().splitlines()
    place = next(index for index, line in enumerate(lines) if "sand =" in line)
    lines.insert(place, "        if p.chips > 4: pass")
    (tmp_path / "mine.py").write_text("\n".join(lines))
    status, _, error = cli("bake", tmp_path / "mine.py")
    assert status == 2
    assert f"mine.py, line {place + 1}: a field has no single truth value: write select(" in error


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("@staticmethod\n    def surface(", "def surface(self, ", "must be a @staticmethod"),
        ("albedo=color", "albedo=sand", "albedo must be a colour"),
        ("height_scale=0.001", "metallic=color", "metallic must be a field or a number, not RGB"),
    ],
)
def test_usual_mistakes_in_a_generator_say_what_to_write(cli, tmp_path, right, wrong, cause):
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace(right, wrong))
    status, _, error = cli("bake", tmp_path / "mine.py", "-o", tmp_path)
    assert status == 2
    assert cause in error


def test_a_generator_can_import_the_file_beside_it(cli, tmp_path):
    (tmp_path / "terrazzo_settings.py").write_text("CHIPS = 17")
    script = "from terrazzo_settings import CHIPS\n" + EXAMPLE.read_text().replace(
        "integer(9,", "integer(CHIPS,"
    )
    (tmp_path / "mine.py").write_text(script)
    assert "chips=17" in cli("show", tmp_path / "mine.py")[1]


def test_list_and_show(cli):
    assert [row["name"] for row in json.loads(cli("list", "--json")[1])] == tx.generators()
    assert "brick.old" in cli("list")[1]
    assert "leaf.lobe_count=" in cli("show", "twig")[1]
    assert (
        json.loads(cli("show", "brick", "--set", "scale=7", "--json")[1])["parameters"]["scale"]["value"] == 7
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bkae", "did you mean 'bake'"),
        ("bake", "name what to bake"),
        ("bake brick brik", "did you mean 'brick'"),
        ("bake brick --set mortar=1", "did you mean 'mortar_size'"),
        ("bake brick --set bevel=2", "bevel: must be a number from 0 to 1"),
        ("bake brick --set bevel=nan", "bevel: must be a number from 0 to 1"),
        ("bake brick --set bevel", "KEY=VALUE"),
        ("bake brick --size 0", "from 1 to 8192"),
        ("bake brick --size 9000", "from 1 to 8192"),
        ("bake brick --size big", "not a size"),
        ("bake brick --shape cube", "see 'texelier bake --help'"),
        ("bake brick -o wall.png", "takes a folder"),
        ("bake brick Brick", "same files"),
        ("bake missing.toml", "cannot read missing.toml"),
        ("bake broken.toml", "broken.toml: not valid TOML"),
        ("bake brick -o broken.toml/out", "cannot make the folder"),
        ("show missing.py:Wall", "cannot read missing.py"),
    ],
)
def test_bad_input_gives_one_line_and_writes_nothing(cli, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    Path("broken.toml").write_text("[")
    status, out, error = cli(*words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert [path.name for path in tmp_path.iterdir()] == ["broken.toml"]


def test_name_renames_the_files_of_one_recipe(cli, tmp_path):
    assert cli("bake", "lava", "--size", 16, "--name", "hot rock", "-o", tmp_path)[0] == 0
    assert_holds(tmp_path, "hot rock", tx.recipe("lava"), 16)
    for words, cause in [(["brick", "--name", "a"], "one recipe"), (["--name", "../a"], "name")]:
        status, _, error = cli("bake", "lava", *words, "-o", tmp_path)
        assert status == 2 and cause in error
