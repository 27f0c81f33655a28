"""What is built again, and what is never overwritten."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import texelier as tx
from tests.support.needs import UNDER_WINE, make_link, need, only_on_windows
from tests.support.projects import build, files_in, sources_with, write_image, write_project, write_script
from texelier.project import items, jobs, ledger

pytestmark = pytest.mark.usefixtures("no_workers")

PROJECT = """
[[recipes]]
source = ["wall.toml", "odd.py"]
size = 8

[[images]]
source = "**/*.png"
"""
ALL = ["wall.toml", "odd.py", "a.png", "deep/b.png"]


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    """Built once, with inputs that count as old enough for their times to be trusted."""
    monkeypatch.setattr(ledger, "_SETTLED_NS", 0)
    folder = write_project(tmp_path / "game [1]", PROJECT)
    (folder / "wall.toml").write_text('generator = "brick"\nscale = 4')
    write_script(folder / "odd.py")
    write_image(folder / "a.png"), write_image(folder / "deep" / "b.png")
    assert sources_with(build(cli, folder), "built") == ALL
    return folder


def rebuilt(cli, project, *flags):
    return sources_with(build(cli, project, *flags), "built")


def test_nothing_to_do_writes_nothing_and_loads_no_heavy_library(project):
    def stamps():
        return {name: (project / "out" / name).stat().st_ctime_ns for name in files_in(project / "out")}

    before = stamps()
    code = "import sys, texelier.cli as c; c.main(['build']); print({'numpy', 'pydantic'} & {*sys.modules})"
    out = subprocess.check_output([sys.executable, "-c", code], cwd=project, text=True)
    assert out.startswith("0 built, 4 unchanged") and out.endswith("set()\n")
    assert stamps() == before


def test_content_decides_and_not_times_or_places(cli, project, tmp_path):
    (project / "a.png").touch()
    write_project(project, "# A comment.\n" + PROJECT)
    assert rebuilt(cli, project) == []
    assert rebuilt(cli, shutil.copytree(project, tmp_path / "moved", copy_function=shutil.copy)) == []

    wall, times = project / "wall.toml", (project / "wall.toml").stat()
    wall.write_text(wall.read_text().replace("4", "5"))
    os.utime(wall, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert rebuilt(cli, project) == ["wall.toml"]


def test_each_change_rebuilds_only_its_item_and_ends_as_a_clean_build_would(cli, project, tmp_path):
    write_image(project / "deep" / "b.png", 200)
    assert rebuilt(cli, project) == ["deep/b.png"]
    write_script(project / "odd.py", "seed += 1")
    assert rebuilt(cli, project) == ["odd.py"]
    write_image(project / "c.png")
    assert rebuilt(cli, project) == ["c.png"]
    (project / "out" / "wall_orm.png").unlink()
    assert rebuilt(cli, project) == ["wall.toml"]
    for size in ("12", "8"):
        assert rebuilt(cli, write_project(project, PROJECT.replace("8", size))) == ALL[:2]

    kept = shutil.move(project / "out", tmp_path / "kept")
    build(cli, project)
    assert files_in(project / "out") == files_in(kept)


def test_a_new_version_or_force_rebuilds_everything(cli, project, monkeypatch):
    assert rebuilt(cli, project, "--force") == ALL
    monkeypatch.setattr(items, "__version__", "99")
    assert rebuilt(cli, project) == ALL


def test_an_input_edited_during_its_job_is_built_again(cli, project, monkeypatch):
    make = jobs.make
    write_image(project / "a.png", 1)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "make", lambda *arguments: write_image(project / "a.png", 2) or make(*arguments))
        build(cli, project)
    write_image(project / "a.png", 1)
    assert rebuilt(cli, project) == ["a.png"]


def test_a_stop_between_one_items_files_is_mended(cli, project, monkeypatch):
    replace, before = Path.replace, files_in(project / "out")

    def stop_at_the_normal(path, target):
        if target == project / "out" / "wall_normal.png":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop_at_the_normal)
        assert cli("build", write_project(project, PROJECT.replace("8", "12")))[0] == 130
    assert files_in(project / "out")["wall_albedo.png"] != before["wall_albedo.png"]
    assert rebuilt(cli, write_project(project, PROJECT)) == ["wall.toml"]
    assert files_in(project / "out") == before


def test_a_bad_file_fails_alone_and_is_tried_again(cli, project):
    (project / "a.png").write_bytes(b"not an image")
    write_image(project / "deep" / "b.png", 1)
    (project / "wall.toml").unlink()
    status, out, err = cli("build", project, "--prune")
    assert status == 1 and out.startswith("1 built, 1 unchanged, 2 failed")
    assert "failed: a.png: not a PNG" in err and "cannot read wall.toml" in err
    assert (project / "out" / "a.ktx2").exists()
    assert sources_with(build(cli, project, status=1), "failed") == ["wall.toml", "a.png"]


def test_a_file_that_no_build_wrote_is_kept_even_with_force(cli, project):
    (project / "out" / "brick_orm.png").write_text("mine")
    write_project(project, PROJECT.replace('"odd.py"', '"odd.py", "brick"'))
    report = build(cli, project, "--force", status=1)
    assert "no build wrote it" in report["items"][2]["error"] and report["built"] == 4
    assert {name: text for name, text in files_in(project / "out").items() if "brick" in name} == {
        "brick_orm.png": b"mine"
    }


def test_an_edited_output_is_kept_until_forced(cli, project):
    output = project / "out" / "a.ktx2"
    output.write_text("painted over")
    status, out, err = cli("build", project)
    assert (status, out[:7]) == (0, "0 built") and "kept the edits" in err
    assert build(cli, project)["items"][2]["outputs"] == [
        {"file": "a.ktx2", "sha256": sha256(b"painted over").hexdigest(), "edited": True}
    ]

    write_image(project / "a.png", 1)
    assert "was edited" in build(cli, project, status=1)["items"][2]["error"]
    assert output.read_text() == "painted over"
    assert "edited" not in build(cli, project, "--force")["items"][2]["outputs"][0]
    assert output.read_bytes().startswith(b"\xabKTX")


def test_identical_files_are_accepted_when_the_ledger_is_lost(cli, project):
    shutil.rmtree(project / "out" / ".texelier")
    assert rebuilt(cli, project) == ALL


def test_prune_removes_only_untouched_files_that_builds_wrote(cli, project):
    (project / "out" / "notes.txt").write_text("mine")
    (project / "out" / "odd_orm.png").write_text("painted over")
    write_project(project, PROJECT.replace(', "odd.py"', "") + '[[images]]\nsource = "out/odd_height.png"')
    old = ["odd.material.json", "odd_albedo.png", "odd_normal.png"]
    assert build(cli, project)["leftovers"] == old
    assert build(cli, project, "--prune")["removed"] == old
    left = {name for name in files_in(project / "out") if name.startswith(("odd", "notes"))}
    assert left == {"notes.txt", "odd_orm.png", "odd_height.png", "odd_height.ktx2"}


@pytest.mark.parametrize(
    "more",
    [
        '[[recipes]]\nsource = "brick"\nname = "WALL"',
        '[[images]]\nsource = "a.png"',
        '[[images]]\nsource = "a.png"\noutput = "x/.."\ncodec = "bc1"',
        '[[recipes]]\nsource = "brick"\nseeds = "1..3"\n'
        '[[recipes]]\nsource = "brick"\nseeds = "3..5"\ntarget = "godot"',
    ],
)
def test_two_items_with_one_output_stop_the_build_before_work(cli, project, more):
    before = files_in(project / "out")
    status, _, err = cli("build", write_project(project, PROJECT + more))
    assert status == 2 and "would both write" in err and err.count("[[") == 2
    assert files_in(project / "out") == before


def test_an_input_is_never_an_output_even_through_a_link(cli, tmp_path):
    write_image(tmp_path / "art" / "a.png")
    make_link(tmp_path / "out", tmp_path / "art")
    before = files_in(tmp_path / "art")
    status, _, err = cli("build", write_project(tmp_path, '[[images]]\nsource = "art"\nvariants = true'))
    assert status == 2 and "which is an input" in err
    assert files_in(tmp_path / "art") == before


@only_on_windows
def test_an_input_on_another_drive_is_built_and_followed(cli, tmp_path):
    need(Path.home().drive != tmp_path.drive, "needs the home and temporary folders on two drives")
    with TemporaryDirectory(dir=Path.home()) as far:
        write_project(tmp_path, f"[[images]]\nsource = '{far}/*.png'")
        for shade in (0, 200):
            write_image(image := Path(far, "a.png"), shade)
            assert rebuilt(cli, tmp_path) == [image.as_posix()]
            assert rebuilt(cli, tmp_path) == []


def test_outputs_beside_their_inputs_do_not_become_inputs(cli, tmp_path):
    write_image(tmp_path / "a.png")
    write_project(tmp_path, 'output = "."\n[[images]]\nsource = "*"')
    assert (rebuilt(cli, tmp_path), rebuilt(cli, tmp_path)) == (["a.png"], [])


def test_trouble_in_the_output_folder_is_named(cli, project):
    with ledger.open_ledger(project, project / "out"):
        assert "another build is writing" in cli("build", project)[2]
    (project / "out" / "texelier-report.json").write_text("mine")
    assert "is not a build's report" in cli("build", project)[2]

    file = project / "out" / ".texelier" / "ledger.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 7")
    assert "version 7" in cli("build", project)[2]
    file.write_text("damaged" * 100)
    assert "delete it" in cli("build", project)[2]


WALL = '[[recipes]]\nsource = "{}"\nname = "{}"\nsize = {}\n{}'


@pytest.mark.parametrize("before", ["", 'target = "blender"', 'format = "dds"', "variants = true"])
def test_a_materials_old_files_go_when_it_is_built_again(cli, tmp_path, no_workers, before):
    build(cli, write_project(tmp_path, WALL.format("lava", "wall", 8, before)))
    (tmp_path / "out/wall_notes.txt").write_text("mine")
    report = build(cli, write_project(tmp_path, WALL.format("brick", "wall", 8, "")))
    maps = {f"wall_{kind}.png" for kind in ("albedo", "normal", "orm", "height")} | {"wall.material.json"}
    assert set(files_in(tmp_path / "out")) == {*maps, "wall_notes.txt", "texelier-report.json"}
    assert any("emissive" in name for name in report["removed"])
    assert report["leftovers"] == []


@pytest.mark.parametrize("size", [8, 12])
def test_prune_follows_a_change_of_letter_case(cli, tmp_path, no_workers, size):
    build(cli, write_project(tmp_path, WALL.format("brick", "wall", 8, "")))
    build(cli, write_project(tmp_path, WALL.format("brick", "Wall", size, "")), "--prune")
    maps = {f"Wall_{kind}.png" for kind in ("albedo", "normal", "orm", "height")} | {"Wall.material.json"}
    spelled = str.lower if UNDER_WINE else str  # Wine ignores a rename that changes only letter case.
    assert set(map(spelled, files_in(tmp_path / "out"))) == {*map(spelled, maps), "texelier-report.json"}


def test_deleting_a_damaged_ledger_is_enough(cli, tmp_path, no_workers):
    build(cli, write_project(tmp_path, WALL.format("brick", "wall", 8, "")))
    (ledger := tmp_path / "out/.texelier/ledger.sqlite").write_bytes(b"damaged" * 999)
    assert "delete it" in cli("build", tmp_path)[2]
    ledger.unlink()
    assert build(cli, write_project(tmp_path, WALL.format("brick", "wall", 12, "")))["built"] == 1
    assert tx.load(tmp_path / "out/wall_albedo.png").width == 12


@pytest.mark.parametrize("reported", [False, True])
def test_an_edit_stays_safe_when_the_ledger_is_lost(cli, tmp_path, no_workers, reported):
    build(cli, write_project(tmp_path, WALL.format("brick", "wall", 8, "")))
    (albedo := tmp_path / "out/wall_albedo.png").write_bytes(b"painted")
    if reported:
        build(cli, tmp_path)
    (tmp_path / "out/.texelier/ledger.sqlite").unlink()
    report = build(cli, write_project(tmp_path, WALL.format("brick", "wall", 12, "")), status=1)
    assert "--force" in report["items"][0]["error"]
    assert albedo.read_bytes() == b"painted"
    assert build(cli, tmp_path, "--force")["built"] == 1


def test_a_full_disk_stops_the_build_and_the_next_carries_on(cli, tmp_path, monkeypatch, no_workers):
    write_image(tmp_path / "a.png"), write_image(tmp_path / "b.png")
    write_project(tmp_path, '[[images]]\nsource = "*.png"')
    write_bytes = Path.write_bytes

    def until_full(path, content):
        if (tmp_path / "out" / "a.ktx2").exists() and "staging" in path.parts and path.suffix != ".json":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        status, _, err = cli("build", tmp_path)
    assert (status, err.count("\n")) == (2, 1) and "No space left on device; free some space" in err
    assert rebuilt(cli, tmp_path) == ["b.png"]
