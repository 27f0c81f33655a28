"""Each script has its own local modules, and edits to them are noticed."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.projects import (
    BLUE,
    GREEN,
    RED,
    build,
    color_of,
    sources_with,
    write_paint,
    write_palette,
    write_project,
)
from texelier.sources.resolving import resolve

LIB = "sys.path.insert(0, os.path.join(os.path.dirname(__file__), 'lib'))"
# Where the palette lies, and the lines that import it at the top and inside `surface`.
WAYS = {
    "beside": ("palette.py", "from palette import COLOR", "pass"),
    "late": ("palette.py", "", "from palette import COLOR"),
    "by name": ("palette.py", "", "COLOR = importlib.import_module('palette').COLOR"),
    "subfolder": ("parts/palette.py", "from parts.palette import COLOR", "pass"),
    "late in a subfolder": ("parts/palette.py", "import parts", "from parts.palette import COLOR"),
    "own path": ("lib/palette.py", LIB, "from palette import COLOR"),
}


@pytest.fixture(params=WAYS)
def palette(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, top, inside = WAYS[request.param]
    for name, color in ("red", RED), ("blue", BLUE):
        write_paint(Path(name, f"{name}.py"), top, inside)
        write_palette(Path(name, file), color)
    return file


def colors(folder):
    return [color_of(f"{folder}/{name}_albedo.png") for name in ("red", "blue")]


@pytest.mark.parametrize("working_folder_is_first", [False, True])
def test_two_scripts_keep_their_modules_apart(cli, palette, monkeypatch, working_folder_is_first):
    monkeypatch.chdir("red")
    if working_folder_is_first:
        monkeypatch.syspath_prepend(Path.cwd())
    before = list(sys.path), list(sys.meta_path)
    assert cli("bake", "red.py", "../blue/blue.py", "--size", 4, "-o", "out")[0] == 0
    assert colors("out") == [RED, BLUE]
    assert (sys.path, sys.meta_path) == before
    assert not {"palette", "parts", "parts.palette"} & sys.modules.keys()


def test_the_cache_follows_an_edit(palette):
    for color in RED, GREEN:
        write_palette(Path("red", palette), color)
        maps = tx.bake(resolve("red/red.py").recipe, 4, cache="cache")
        assert tuple(np.asarray(maps.albedo)[0, 0, :3]) == color


@pytest.mark.parametrize("palette", ["beside", "late in a subfolder"], indirect=True)
def test_a_build_follows_an_edit(cli, palette):
    project = write_project(Path(), '[[recipes]]\nsource = ["red/red.py", "blue/blue.py"]\nsize = 4')
    inputs = build(cli, project)["items"][1]["inputs"]
    assert [file["file"] for file in inputs] == ["blue/blue.py", f"blue/{palette}"]
    assert colors("out") == [RED, BLUE]
    write_palette(Path("blue", palette), GREEN)
    assert sources_with(build(cli, project), "built") == ["blue/blue.py"]
    assert colors("out") == [RED, GREEN]


def test_a_package_and_a_copy_of_its_script_are_apart_too(tmp_path):
    write_paint(tmp_path / "a/paint.py", "from parts import COLOR")
    write_palette(tmp_path / "a/parts/palette.py", RED)
    (tmp_path / "a/parts/__init__.py").write_text("from .palette import COLOR")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    write_palette(tmp_path / "b/parts/palette.py", BLUE)
    recipes = [resolve(str(tmp_path / folder / "paint.py")).recipe for folder in "ab"]
    assert [tuple(np.asarray(tx.bake(recipe, 1).albedo)[0, 0, :3]) for recipe in recipes] == [RED, BLUE]


def test_a_file_beside_a_script_hides_no_installed_module(cli, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    write_paint(tmp_path / "paint.py", "import colorsys; COLOR = colorsys.hsv_to_rgb(0, 1, 1)")
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    assert cli("bake", tmp_path / "paint.py", "--size", 4, "-o", tmp_path)[0] == 0
    assert color_of(tmp_path / "paint_albedo.png") == RED


@pytest.mark.parametrize(("text", "cause"), [("COLOR = (", "'(' was never"), ("1 / 0", "ZeroDivisionError")])
def test_a_mistake_in_a_module_gives_its_file_and_line(cli, tmp_path, text, cause):
    write_paint(tmp_path / "paint.py")
    (tmp_path / "palette.py").write_text(f"\n\n{text}")
    assert f"palette.py, line 3: {cause}" in cli("show", tmp_path / "paint.py")[2]
