"""No command replaces a file that it reads, and a killed one's half-written files are cleared away."""

import json
import shutil
import threading
from pathlib import Path

import pytest

import texelier as tx
from tests.support.projects import files_in, write_image
from texelier import outputs
from texelier.assets import save_variants
from texelier.files import replacing

CRATE = Path(__file__).parents[1] / "examples/project/models/crate.glb"
EXAMPLE = Path(__file__).parents[1] / "examples/terrazzo.py"


@pytest.fixture
def inputs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "skin.png", "m_preview.png", "odd.glb", "brick_match.png", "set/a_albedo.png":
        write_image(Path(name))
    images = [{"uri": name} for name in ("skin.png", "m_preview.png", "odd.glb")]
    Path("m.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "images": images}))
    save_variants(tx.load("skin.png"), "t.png")
    for name in "x.json", "x_atlas.json":
        Path(name).write_text('{"generator": "spark"}')
    shutil.copy(EXAMPLE, "mine.py")
    for name in "y.toml", "y_01.toml":
        Path(name).write_text('generator = "terrazzo"')


@pytest.mark.parametrize(
    "words",
    [
        "preview m.gltf -o skin.png",
        "preview m.gltf",
        "preview set -o set/../set/a_albedo.png",
        "preview m.gltf --environment t.png -o t.png",
        "convert skin.png skin.png",
        "convert t.astc4x4.ktx2 t.png --variants",
        "convert t.bc7.ktx2 t.variants.json --variants",
        "convert t.png . --variants",
        "bake x.json x_atlas.json --target godot --size 8",
        "bake x.json mine.py:x_atlas.json --pack a=1 --size 8",
        "evolve mine.py:y.toml mine.py:y_01.toml --count 1 --size 32",
        "evolve brick --like brick_match.png",
        "model optimize m.gltf odd.glb",
    ],
)
def test_an_output_never_replaces_an_input(cli, inputs, words):
    before = files_in(Path())
    status, _, error = cli(*words.split())
    assert (status, error.count("\n")) == (2, 1)
    assert "is an input" in error
    assert files_in(Path()) == before


@pytest.mark.parametrize(
    ("words", "folder"),
    [
        (("model", "import", CRATE), "blobs"),
        (("model", "import", CRATE), ""),
        (("bake", "brick", "--size", 8), ""),
    ],
)
def test_the_next_run_clears_what_a_killed_one_left(cli, tmp_path, monkeypatch, words, folder):
    monkeypatch.setattr(outputs, "_WATCH_SECONDS", 0.05)
    with replacing(tmp_path / folder / "whole") as abandoned:
        abandoned.touch()
    for path in abandoned, (own := abandoned.with_name(".notes.partial")):
        path.write_bytes(b"half")
    assert cli(*words, "-o", tmp_path)[0] == 0
    assert (abandoned.exists(), own.exists()) == (False, True)


def test_a_file_that_is_still_being_written_is_left_alone(tmp_path):
    with replacing(tmp_path / "slow") as partial, partial.open("wb", buffering=0) as file:
        sweeper = threading.Thread(target=outputs.sweep, args=([tmp_path],))
        sweeper.start()
        while sweeper.is_alive():
            file.write(b"more")
            sweeper.join(0.01)
    assert (tmp_path / "slow").exists()
