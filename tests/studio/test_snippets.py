import json
import subprocess
import sys

import pytest

import texelier as tx
from texelier.studio import snippets

RECIPE = tx.recipe("brick", color_brick=(0.5, 0.25, 0.0))


@pytest.mark.parametrize("script", ["wall.py", "my art/Jo's (new) wall & roof;1.py", "art\\wall^2.py"])
def test_this_systems_shell_reads_the_command_as_it_is_meant(tmp_path, script):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    words = snippets.snippets(RECIPE, 8, script)["command"].removeprefix("texelier")
    heard = subprocess.check_output(f'"{sys.executable}" echo.py{words}', shell=True, cwd=tmp_path)
    assert json.loads(heard) == [
        "bake",
        f"{script}:Brick",
        "--size",
        "8",
        "--set",
        "color_brick=0.5,0.25,0.0",
    ]


def test_powershell_finds_no_code_in_a_name():
    assert snippets._quoted_for_windows("$(a) `b”.py") == '"`$(a) ``b`”.py"'
