import json
import subprocess
import sys

import pytest

from texelier.studio import snippets


@pytest.mark.parametrize("script", ["wall.py", "my art/Jo's (new) wall & roof;1.py", "art\\wall^2.py"])
def test_this_systems_shell_reads_the_command_as_it_is_meant(tmp_path, script):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    words = ["bake", f"{script}:Brick", "--size", "8", "--set", "color_brick=0.5,0.25,0.0"]
    line = f'"{sys.executable}" echo.py {snippets.command_line(words)}'
    assert json.loads(subprocess.check_output(line, shell=True, cwd=tmp_path)) == words


def test_powershell_finds_no_code_in_a_name():
    assert snippets._quoted_for_windows("$(a) `b”.py") == '"`$(a) ``b`”.py"'
