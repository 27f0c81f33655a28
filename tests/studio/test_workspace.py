import sys

import numpy as np
import pytest

import texelier as tx
from tests.support.projects import BLUE, GREEN, RED, write_paint, write_palette
from texelier.studio.snippets import snippets
from texelier.studio.workspace import Workspace


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("def surface(p, uv):", "def surface(p, uv)", "paint.py, line 14: expected ':'"),
        ("p.tint", "p.tnt", "paint.py, line 16: AttributeError: unknown parameter 'tnt'"),
        ("class Paint", "class Other", "unknown generator 'Paint'"),
        ("from typing import Literal", "raise SystemExit(3)", "SystemExit: 3"),
        (
            "    @staticmethod",
            "    presets = {'bad': {'metallic': 9}}\n    @staticmethod",
            "metallic: must be",
        ),
    ],
)
def test_a_mistake_keeps_the_last_good_generator(script, old, new, problem):
    workspace, good = Workspace(f"{script}:Paint"), script.read_text()
    before = workspace.customs, workspace.revision
    script.write_text(good.replace(old, new))
    workspace.refresh()
    assert problem in workspace.problem and (workspace.customs, workspace.revision) == before

    script.write_text(good.replace("1, 0, 0", "0, 0.5, 0"))
    workspace.refresh()
    assert workspace.problem is None and workspace.revision != before[1]
    assert workspace.recipe({"generator": "paint"}).tint == (0, 0.5, 0)


def test_a_script_may_vanish_while_its_editor_saves(script):
    workspace = Workspace(str(script))
    moved = script.rename(script.with_suffix(".swap"))
    workspace.refresh()
    assert "cannot read" in workspace.problem
    moved.rename(script)
    workspace.refresh()
    assert workspace.problem is None


def test_python_for_a_script_runs_from_another_folder(script, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    workspace = Workspace(str(script))
    recipe, names = workspace.start.replace(metallic=0.5), {}
    exec(snippets(workspace, recipe, 4)["python"], names)
    assert names["recipe"].fingerprint() == recipe.fingerprint()


@pytest.mark.parametrize("where", [{}, {"top": "", "inside": "from palette import COLOR"}])
def test_a_scripts_modules_are_watched(tmp_path, where):
    def look():
        workspace.refresh()
        return tuple(np.asarray(tx.bake(workspace.start, 1).albedo)[0, 0, :3]), workspace.revision

    write_paint(tmp_path / "paint.py", **where), write_palette(palette := tmp_path / "palette.py", RED)
    workspace = Workspace(str(tmp_path / "paint.py"))
    first = look()
    assert first == (RED, workspace.revision) == look()
    for text, problem in ("\nCOLOR = (", "palette.py, line 2"), ("from dyes import COLOR", "'dyes'"):
        palette.write_text(text)
        assert look() == first
        assert problem in workspace.problem
    revisions = {first[1]}
    for color in BLUE, GREEN:
        write_palette(tmp_path / "dyes.py", color)
        assert (look()[0], workspace.problem) == (color, None)
        assert workspace.revision not in revisions
        revisions.add(workspace.revision)
