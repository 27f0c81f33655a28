"""A temporary folder without room is one error, never a cut-off file, a hang or a dead process."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import texelier as tx
from tests.support.images import noise
from tests.support.projects import build, files_in, sources_with, write_project

# Each format is written under limits from far too small to one byte too small, and then with room.
WRITE_UNDER_LIMITS = """
import resource
import numpy as np
import texelier as tx
from texelier.errors import FileError
from texelier.formats.animated import write_gif

pixels = np.random.default_rng(0).integers(0, 256, (96, 96, 4), np.uint8)
texture, (_, most) = tx.Texture(pixels[..., :3]), resource.getrlimit(resource.RLIMIT_FSIZE)
for format in ("tga", "exr", "gif", "jpeg", "webp"):
    write = lambda: write_gif([pixels, pixels[::-1]], 10) if format == "gif" else tx.encode(texture, format)
    whole = write()
    for limit in (10, len(whole) // 2, len(whole) - 30, len(whole) - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, most))
        try:
            write()
        except FileError as error:
            print(error)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    assert write() == whole
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to set")
def test_every_writer_notices_a_failed_write():
    done = subprocess.run(
        [sys.executable, "-c", WRITE_UNDER_LIMITS], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    lines = done.stdout.splitlines()
    assert len(lines) == 20 and all("cannot write a temporary file in" in line for line in lines)


@pytest.mark.parametrize("suffix", ["jpg", "webp"])
def test_a_full_folder_leaves_the_old_output(cli, tmp_path, monkeypatch, suffix):
    tx.save(tx.Texture(noise((128, 128, 3))), tmp_path / "in.png")
    (output := tmp_path / f"out.{suffix}").write_bytes(b"old")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=40_000))
    status, _, error = cli("convert", tmp_path / "in.png", output)
    assert (status, error.count("\n"), output.read_bytes()) == (2, 1, b"old")
    assert "set TMPDIR" in error


def on_a_small_disk(folder, *command):
    """Run a command whose TMPDIR is a 40 kB tmpfs, which only that command sees."""
    script = 'mount -t tmpfs -o size=40k tmpfs "$0" && TMPDIR="$0" exec "$@"'
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder, *command]
    return subprocess.run(words, capture_output=True, text=True, timeout=120)


def test_a_build_records_nothing_that_a_full_disk_spoiled(cli, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or on_a_small_disk(disk, "true").returncode:
        pytest.skip("needs to mount a tmpfs in a namespace of its own")
    # KTX2 is read without a temporary file, so it is the writers that fail.
    formats = ("jpg", "tga", "webp")
    for format in formats:
        tx.save(tx.Texture(noise((256, 256, 3))), tmp_path / f"to_{format}.ktx2")
    entry = '[[images]]\nsource = "to_{0}.ktx2"\nmips = false\nformat = "{0}"\n'
    write_project(tmp_path, "".join(map(entry.format, formats)))
    done = on_a_small_disk(disk, sys.executable, "-m", "texelier", "build", tmp_path, "--jobs", "1")
    assert done.returncode == 2
    assert ["set TMPDIR" in line for line in done.stderr.splitlines()] == [True], done.stderr
    assert not files_in(tmp_path / "out")
    assert len(sources_with(build(cli, tmp_path), "built")) == 3
