"""The tutorial's files and commands work in order, and give what its text says."""

import json
import re

import pytest

from scripts import tutorial
from tests.support.needs import need_meshes
from texelier.assets.model import import_model

TEXT = tutorial.PAGE.read_text("utf-8")


def test_the_commands_hold_nothing_that_shells_read_differently(tmp_path):
    words = [word for command in tutorial.follow(tmp_path) for word in command]
    assert words and [word for word in words if not re.fullmatch(r"[\w.:/-]+", word)] == []


@pytest.mark.filterwarnings("always")
def test_the_steps_give_the_files_and_numbers_that_the_last_one_uses(cli, tmp_path, monkeypatch):
    need_meshes()
    monkeypatch.chdir(tmp_path)
    warned = ""
    for words in tutorial.follow(tmp_path):
        status, _, error = cli(*words, *["--size", 64] * (words[0] in ("bake", "model")))
        assert status == 0, (words, error)
        warned += error
    assert warned.count("warning") == 1 and "unwrapped" in warned

    in_godot = TEXT.rpartition("\n## ")[2]
    files = re.findall(r"`([\w/]+\.(?:tres|glb))`", in_godot)
    assert len(files) == 3 and all((tmp_path / file).is_file() for file in files)
    sheet = json.loads((tmp_path / "trim/trim.strips.json").read_bytes())
    for strip in sheet["strips"]:
        _, top, _, bottom = strip["uv"]
        assert f"({6 / strip['size'][0]:g}, {bottom - top:.3f})" in in_godot
        assert f"(0, {top:.3f})" in in_godot
    ((barrier, _),) = import_model("barrier.glb").parts()
    assert len(barrier.mesh.indices) == 28 and barrier.material.normal_texture
