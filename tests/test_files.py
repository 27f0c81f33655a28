"""Writing files where Windows has rules of its own. The rules on names are also tried on other systems."""

import os
import threading
import time

import pytest

from tests.support.needs import not_on_windows, only_on_windows
from texelier import files
from texelier.errors import FileError


@pytest.fixture
def windows_names(monkeypatch):
    monkeypatch.setattr(files, "_ON_WINDOWS", True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((f"wall{mark}old.png", "cannot hold") for mark in '<>:"|?*\t'),
        *((name, "device") for name in ("CON", "con.png", "Nul.tar.gz", "COM1.gltf", "aux .png", "lpt²")),
        ("prn/wall.png", "device"),
        ("what?/wall.png", "cannot hold"),
        ("wall.png.", "end with"),
        ("old /wall.png", "end with"),
    ],
)
def test_a_name_that_windows_reads_otherwise_is_refused(windows_names, tmp_path, name, cause):
    with pytest.raises(FileError, match=f"on Windows a name .*{cause}"):
        files.write_file(tmp_path / name, b"1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["con_albedo.png", "bacon.png", "com10.png", "../in/.hidden", "壁 é.png"])
def test_names_near_those_are_written(windows_names, tmp_path, name):
    (tmp_path / "in").mkdir()
    files.write_file(tmp_path / "in" / name, b"1")
    assert (tmp_path / "in" / name).read_bytes() == b"1"


@not_on_windows("the names are refused there")
def test_other_systems_keep_those_names(tmp_path):
    files.write_file(tmp_path / "con" / "a:b?.", b"1")
    assert (tmp_path / "con" / "a:b?.").read_bytes() == b"1"


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    files.write_file(path := tmp_path / "wall.png", b"old")
    closing = threading.Timer(0.05, path.open("rb").close)
    closing.start()
    files.write_file(path, b"new")
    closing.join()
    assert path.read_bytes() == b"new"


@only_on_windows
def test_a_file_that_stays_open_is_kept_and_the_error_says_why(tmp_path):
    files.write_file(path := tmp_path / "wall.png", b"old")
    with path.open("rb"), pytest.raises(FileError, match=r"wall\.png: it is open in another program"):
        files.write_file(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_the_change_time_is_now_even_if_the_modification_time_is_put_back(tmp_path):
    files.write_file(path := tmp_path / "wall.png", b"1")
    os.utime(path, (10**9, 10**9))
    assert files.change_time_ns(path, path.stat()) / 1e9 == pytest.approx(time.time(), abs=600)
