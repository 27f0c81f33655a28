import re
import sys
import time

import numpy as np
import pytest

import texelier as tx
from tests.support.processes import press_ctrl_c, start_command
from tests.support.projects import BLUE, GREEN, RED, write_paint, write_palette
from tests.support.studio import Studio, running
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


PART = """\
from texelier.recipes import param
from texelier.recipes.parameters import Parameters
class Grain(Parameters):
    size: float = param.number(0, 0, 1, "Its size.")
def rough():
    return 0.5
"""


@pytest.fixture
def parted(script):
    """A script that takes a group and a function from `part.py`."""
    text = script.read_text().replace("import Literal\n\n", "import Literal\nimport part\n")
    text = text.replace('fails.")\n\n', 'fails.")\n    grain: part.Grain = param.group("Grain.")\n')
    script.write_text(text.replace('{"gloss": 0.1}[p.finish]', "part.rough()"))
    script.with_name("part.py").write_text(PART)
    return script


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        ("paint.py", "import part", "while True: pass", "line 2: stopped after"),
        ("part.py", "return 0.5", "while True: [sum(range(9))]", "line 6: stopped after"),
        ("part.py", "return 0.5", "return 1 / 0", "line 6: ZeroDivisionError"),
        ("part.py", "return 0.5", "raise SystemExit(2)", "line 6: SystemExit: 2"),
        ("part.py", "(0, 0, 1,", "(0, 0, float('inf'),", "line 4: size: a slider needs finite bounds"),
        ("part.py", "(0, 0, 1,", "(2, 0, 1,", "line 4: size: must be a number from 0 to 1"),
        ("part.py", 'param.number(0, 0, 1, "Its size.")', "0.5", "line 4: Grain.size must be declared"),
        ("paint.py", "(0, 0, 1,", "(0, -1e999, 1,", "line 10: metallic: a slider needs finite bounds"),
        ("paint.py", '"gloss", "<i>broken</i>"', "1, 2", "line 11: finish: its choices must be text"),
    ],
)
def test_a_mistake_is_told_with_its_own_file_and_line(parted, name, old, new, problem):
    workspace, file = Workspace(str(parted)), parted.with_name(name)
    workspace._patience, good = 0 if "stopped" in problem else 60, file.read_text()
    file.write_text(good.replace(old, new))
    workspace.refresh()
    assert workspace.problem.startswith(f"{file}, {problem}")
    workspace._patience = 60
    file.write_text(good)
    workspace.refresh()
    assert workspace.problem is None


def looping_when_broken(script):
    """The default choice does not loop, so the script loads. The loop leaves a mark."""
    mark = script.with_name("looping")
    loop = f"while p.finish != 'gloss': open({str(mark)!r}, 'w').close(), sleep(0.01)\n        roughness ="
    script.write_text("from time import sleep\n" + script.read_text().replace("roughness =", loop))
    return mark, {"recipe": {"generator": "paint", "finish": "<i>broken</i>"}, "size": 4}


def wait_for(mark):
    assert any(mark.exists() or time.sleep(0.02) for _ in range(3000))


def test_saving_a_fix_ends_an_endless_bake(script):
    good, (mark, order) = script.read_text(), looping_when_broken(script)
    with running(script) as studio:
        waiting = studio.send("/api/bake", order)
        wait_for(mark)
        script.write_text(good.replace("{", "{p.finish: 0.2, "))
        assert studio.ask("/api/script").json()["problem"] is None
        assert "paint.py, line 16: stopped after" in waiting.getresponse().read().decode()
        waiting.close()
        assert studio.ask("/api/bake", order).status == 200


@pytest.mark.parametrize("pause", ["0.01", "1e6"])
def test_ctrl_c_ends_an_endless_bake(script, pause):
    mark, order = looping_when_broken(script)
    script.write_text(script.read_text().replace("0.01", pause))
    with start_command("studio", script, "--port", 0, "--no-browser") as process:
        try:
            port = int(re.search(r":(\d+)/", process.stdout.readline())[1])
            waiting = Studio("", port).send("/api/bake", order)
            wait_for(mark)
            press_ctrl_c(process)
            assert (process.wait(60), process.stderr.read()) == (0, "")
            waiting.close()
        finally:
            process.kill()
