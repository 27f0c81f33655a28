"""Builds on a Dask cluster that the tests start on loopback."""

import inspect
import logging
import os
import socket
from importlib.util import find_spec

import pytest

from tests.support.gltf import png, textured
from tests.support.needs import UNDER_WINE, make_link, need
from tests.support.projects import (
    BLUE,
    RED,
    build,
    color_of,
    files_in,
    write_image,
    write_paint,
    write_palette,
    write_panels,
    write_project,
    write_script,
)
from texelier.project import cluster as remote

pytestmark = [
    pytest.mark.usefixtures("no_workers"),
    pytest.mark.skipif(UNDER_WINE, reason="Dask waits for the coarse clock of Windows, and Wine's is fine"),
]

PROJECT = """
[[recipes]]
source = "odd.py"
seeds = "1..12"
size = 16

[[recipes]]
source = "brick"
size = 16
target = "unity-urp"

[[recipes]]
source = "sign.toml"
size = 16

[[trims]]
strips = ["dust:4", "../art/deep/a.png:4"]
size = 16
density = 16

[[images]]
source = "../art/**/*.png"
variants = true

[[images]]
source = "albedo.png"
target = "godot"

[[models]]
source = "linked/a.glb"

[[models]]
source = "*_low.obj"
high = "../art/{name}.obj"
size = 8

[[models]]
source = "*_low.obj"
material = "../art/deep/a.png"
size = 8
"""


def forbid_reading(folder):
    """Stand for a machine with a disk of its own."""
    import sys

    def guard(event, arguments):
        if event in ("open", "os.listdir", "os.scandir") and str(arguments[0]).startswith(folder):
            raise PermissionError(f"{arguments[0]} is on another machine")

    sys.addaudithook(guard)


def start_cluster(folder, **options):
    need(find_spec("distributed"), "needs the cluster extra")
    from distributed import LocalCluster

    return LocalCluster(
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        threads_per_worker=1,
        local_directory=str(folder),
        silence_logs=logging.CRITICAL,
        **options,
    )


def test_same_bytes_with_no_shared_disk_and_a_worker_killed_midway(cli, tmp_path):
    disk, killed = tmp_path / "disk", tmp_path / "killed"
    project = write_project(disk / "game", PROJECT)
    first_time = f"os.getpid() != {os.getpid()} and seed == 6 and not os.path.exists({str(killed)!r})"
    write_script(
        project / "odd.py", f"{first_time} and (Path({str(killed)!r}).touch(), os.kill(os.getpid(), 9))"
    )
    write_image(disk / "art" / "deep" / "a.png"), write_image(project / "albedo.png")
    layers = '[[layers]]\nsource = "dust"\n[[layers]]\nsource = "../art/deep/a.png"\ndecal = { size = 0.2 }'
    (project / "sign.toml").write_text(layers)
    model = textured()
    model["images"][0] = {"uri": "skin.png"}
    (disk / "models").mkdir(), model.save(disk / "models" / "a.glb")
    (disk / "models" / "skin.png").write_bytes(png())
    write_panels(project / "sign_low.obj", "wood"), write_panels(disk / "art/sign.obj", "wood", tilt=0.02)
    make_link(project / "linked", disk / "models")
    build(cli, project, "-o", disk / "local")

    preload = f"{inspect.getsource(forbid_reading)}\nforbid_reading({str(disk)!r})"
    with start_cluster(tmp_path / "dask", n_workers=2, preload=[preload]) as cluster:
        assert build(cli, project, "--scheduler", cluster.scheduler_address)["built"] == 20
        with cluster.get_client() as client, pytest.raises(PermissionError):
            client.submit((project / "odd.py").read_bytes).result()
    assert killed.exists()
    assert files_in(project / "out") == files_in(disk / "local")
    assert build(cli, project)["unchanged"] == 20


def test_a_job_that_kills_its_workers_fails_alone(cli, tmp_path):
    write_script(tmp_path / "odd.py", "making and seed == 1 and os._exit(1)")
    (tmp_path / "bad.png").write_text("no image")
    write_project(
        tmp_path, '[[recipes]]\nsource = "odd.py"\nseeds = "1..3"\nsize = 8\n[[images]]\nsource = "bad.png"'
    )
    need(find_spec("distributed"), "needs the cluster extra")
    import dask
    import distributed  # noqa: F401  Its defaults must be there first, or undoing the setting removes them.

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        start_cluster(tmp_path / "dask", n_workers=1) as cluster,
    ):
        items = build(cli, tmp_path, "--scheduler", cluster.scheduler_address, status=1)["items"]
    assert [item["status"] for item in items] == ["failed", "built", "built", "failed"]
    assert "died" in items[0]["error"] and items[3]["error"].startswith("bad.png: not a PNG")


def test_a_worker_of_another_version_is_refused():
    answer, files = remote._make_on_worker(None, {}, [], "0.0.1")
    assert "this is 0.0.1" in answer.cause and not files


def test_a_scheduler_that_is_not_there_is_one_line(cli, tmp_path, monkeypatch):
    need(find_spec("distributed"), "needs the cluster extra")
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.2)
    write_project(tmp_path, '[[recipes]]\nsource = "brick"')
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = cli("build", tmp_path, "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert (status, err.count("\n")) == (2, 1) and "cannot reach a Dask scheduler" in err


def test_a_scripts_modules_travel_with_it(cli, tmp_path):
    project = write_project(
        tmp_path / "game", '[[recipes]]\nsource = ["red/red.py", "blue/blue.py"]\nsize = 4'
    )
    write_paint(project / "red/red.py"), write_palette(project / "red/palette.py", RED)
    shared = "sys.path.append(os.path.join(os.path.dirname(__file__), '../../lib'))"
    write_paint(project / "blue/blue.py", shared, "from palette import COLOR")
    write_palette(tmp_path / "lib/palette.py", BLUE)
    with start_cluster(tmp_path / "dask", n_workers=1) as cluster:
        assert build(cli, project, "--scheduler", cluster.scheduler_address)["built"] == 2
    assert [color_of(project / f"out/{name}_albedo.png") for name in ("red", "blue")] == [RED, BLUE]
