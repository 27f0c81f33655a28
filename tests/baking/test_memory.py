import subprocess
import sys
import tracemalloc

import pytest

import texelier as tx
from texelier.baking.memory import peak_bytes
from texelier.field.backends import planes


@pytest.mark.parametrize("name", ["brick", "leaf"])
def test_the_stated_need_is_what_a_large_bake_allocates(name, monkeypatch):
    # As in a large bake, no image is kept for reuse and no pass waits for the next.
    monkeypatch.setattr(planes, "_LARGEST", 0)
    monkeypatch.setattr("texelier.field.backends.cpu._MOST_WAITING_TEXELS", 0)
    tx.bake(name, 8)
    tracemalloc.start()
    tx.bake(name, 1024)
    measured = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes(tx.recipe(name), (1024, 1024)) == pytest.approx(measured, rel=0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_a_bake_that_does_not_fit_gives_one_line(tmp_path):
    script = """
import resource, sys, psutil, texelier, texelier.cli
texelier.bake("brick", 8)
room = psutil.Process().memory_info().vms + (200 << 20)
resource.setrlimit(resource.RLIMIT_AS, (room, room))
sys.exit(texelier.cli.main(["bake", "brick", "--size", "8192"]))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"needs {-(-peak_bytes(tx.recipe('brick'), (8192, 8192)) // 2**20):,} MiB" in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("words", ["bake brick --size 8", "convert a.png b.png"])
def test_running_out_while_encoding_gives_one_line(cli, tmp_path, monkeypatch, words):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.chdir(tmp_path)
    tx.save(tx.bake("brick", 8).albedo, "a.png")
    monkeypatch.setattr("texelier.formats.png.write_png", exhausted)
    status, _, error = cli(*words.split())
    assert (status, error.count("\n")) == (2, 1)
    assert "out of memory" in error
