"""A smoke test of Windows's own Python and wheels, under Wine. The tool's first call installs them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import files_in

ROOT = Path(__file__).parents[1]
PYTHON_ON = ROOT.parent / "shared" / "tools" / "python-on"
TESTS = [
    "tests/test_files.py",
    "tests/field/backends/llvm/test_linking.py",
    "tests/studio/test_snippets.py",
    "tests/project/test_building.py::test_content_decides_and_not_times_or_places",
    "tests/project/test_building.py::test_an_input_on_another_drive_is_built_and_followed",
]

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not PYTHON_ON.exists() or not shutil.which("micromamba"),
    reason="needs Linux, micromamba and ../shared/tools/python-on",
)


def on_windows(*words):
    # A fresh Windows has no judges and none of pytest's settings. The kernel cache is shared on purpose.
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "TEXELIER_REQUIRE"))}
    command = [PYTHON_ON, "windows", *map(str, words)]
    run = subprocess.run(command, cwd=ROOT, env=kept, capture_output=True, errors="replace", timeout=600)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


# One test, as two at once would both install.
def test_windows_bakes_the_same_files_with_machine_code_and_passes_its_own_tests(cli, tmp_path):
    bake = ["bake", "brick", "leaf", "spark", "--size", 256, "-o"]
    assert cli(*bake, tmp_path / "here")[0] == 0
    said = on_windows("-m", "texelier", *bake, tmp_path / "壁")
    assert "machine code" not in said
    assert files_in(tmp_path / "壁") == files_in(tmp_path / "here") != {}
    on_windows("-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'tests'}", *TESTS)
