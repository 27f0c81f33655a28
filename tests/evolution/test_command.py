import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from texelier import evolution
from texelier.catalog import Brick

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["wgpu", "PIL", "scipy", "pymoo", "ribs"]))
from texelier.cli import main
sys.exit(main())
"""
QUICK_MATCH = (
    "evolve",
    "brick",
    "--like",
    "wall.jpg",
    "--effort",
    "0.1",
    "--set",
    "bevel=0.25",
    "--keep",
    "bevel",
)


@pytest.fixture(autouse=True)
def folder_with_a_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wall = tx.bake(Brick(seed=3, scale=3, color_brick="#3050a0"), 48).albedo
    Image.fromarray(np.asarray(wall)[..., :3]).save("wall.jpg")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_sheet_shows_the_numbered_files_and_a_seed_repeats_them(cli):
    words = ("evolve", "brick.old", "--count", 3, "--size", 48)
    report = json.loads(cli(*words, "-o", "a", "--json")[1])
    assert sorted(contents("a")) == [*(f"brick_old_0{n}.toml" for n in (1, 2, 3)), "brick_old_sheet.png"]
    recipes = [tx.load_recipe(row["file"]) for row in report["variations"]]
    assert [row["fingerprint"] for row in report["variations"]] == [r.fingerprint() for r in recipes]
    np.testing.assert_array_equal(Image.open(report["sheet"]), evolution.sheet(recipes, 48))
    cli(*words, "-o", "b")
    cli(*words, "-o", "c", "--seed", 1)
    assert contents("a") == contents("b") != contents("c")


def test_a_parent_is_never_overwritten(cli):
    tx.save_recipe(Brick(scale=9), "brick_02.toml")
    before = contents(".")
    status, _, error = cli("evolve", "brick", "brick_02.toml")
    assert status == 2 and "brick_02.toml is an input" in error
    assert contents(".") == before


def test_a_match_shows_progress_and_repeats_in_a_process_with_no_gpu_or_extras(cli, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    status, output, shown = cli(*QUICK_MATCH, "-o", "a", "--json")
    assert status == 0 and "Matching brick" in shown and "100%" in shown
    (report,) = json.loads(output)
    found = tx.load_recipe(report["file"])
    assert report["distance"] < report["start_distance"] / 2
    assert (found.scale, found.bevel, found.seed) == (3, 0.25, Brick().seed)
    assert np.argmax(found.color_brick) == 2

    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRAS, *QUICK_MATCH, "-o", "b"], capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert contents("a") == contents("b")


def test_match_writes_numbered_recipes_and_a_sheet_that_shows_them(cli):
    wall = tx.bake(Brick.preset("flemish", seed=3, color_brick="#3050a0"), 256).albedo
    Image.fromarray(np.asarray(wall)[..., :3]).resize((64, 64)).save("My wall.PNG")
    status, output, error = cli("match", "My wall.PNG", "--count", 2, "--effort", 0.1, "-o", "a", "--json")
    assert (status, error) == (0, "")
    assert sorted(contents("a")) == ["My wall_01.toml", "My wall_02.toml", "My wall_sheet.png"]
    report = json.loads(output)
    first, second = report["matches"]
    assert first["distance"] <= second["distance"] and first["preset"] != second["preset"]
    assert tx.load_recipe(first["file"]).fingerprint() == first["fingerprint"]
    cells = np.asarray(Image.open(report["sheet"]))[8:264, 8:].reshape(256, 3, 264, 3)[:, :, :256]
    np.testing.assert_allclose(cells.mean(axis=(0, 2)), [np.mean(wall, axis=(0, 1))[:3]] * 3, atol=10)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.jpg", "missing.jpg"),
        ("wall.jpg --count 0", "count must be"),
        ("wall.jpg --count 1000000000", "count must be"),
        ("wall.jpg --effort 0", "effort must be"),
        ("wall.jpg --tiles 2", "wall.jpg is 48×48"),
        ("wall.jpg -o wall.jpg", "a file has that name"),
    ],
)
def test_match_refuses_bad_input_in_one_line_and_writes_nothing(cli, words, message):
    status, output, error = cli("match", *words.split())
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert list(contents(".")) == ["wall.jpg"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("brik", "did you mean 'brick'"),
        ("brick --count 0", "count must be"),
        ("brick --rate 2", "rate must be"),
        ("brick --size 8", "size must be"),
        ("brick --size 1024 --count 65", "1 to 64 pictures"),
        ("brick --keep nothing", "keep: unknown"),
        ("brick --tiles 2", "--tiles needs --like"),
        ("brick --like wall.jpg --count 4", "--count does not go with --like"),
        ("brick --like missing.jpg", "missing.jpg"),
        ("brick --like wall.jpg --tiles 2", "wall.jpg is 48×48"),
        ("brick --like wall.jpg -o wall.jpg", "a file has that name"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, words, message):
    status, output, error = cli("evolve", *words.split())
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert list(contents(".")) == ["wall.jpg"]
