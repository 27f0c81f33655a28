"""Programs that users copied from the manual of 0.1.0 still run, with their own assertions.

`samples/manual` has the Python, as released, of the pages whose code has since been rewritten. The files are
text so that no tool reformats them.
"""

import runpy
from pathlib import Path

import pytest

from tests.support.gpu import gpu_device

PROGRAMS = sorted(Path(__file__).with_name("samples").glob("manual/*.py.txt"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name.partition(".")[0])
def test_a_program_of_the_released_manual_runs(program, tmp_path, monkeypatch):
    if "gpu" in program.read_text("utf-8"):
        gpu_device()
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(program), run_name="__main__")
    if baker := names.get("baker"):
        baker.close()
