"""Builds in real processes, some of which die."""

import json
import os
from contextlib import suppress
from subprocess import Popen

import psutil
import pytest

from tests.support.gltf import textured
from tests.support.needs import ON_WINDOWS
from tests.support.processes import press_ctrl_c
from tests.support.projects import build, files_in, start_build, wait_for, write_project, write_script
from texelier.project import workers
from texelier.project.workers import Workers

PROJECT = '[[recipes]]\nsource = "odd.py"\nseeds = "1..6"\nsize = 8\n'


def test_a_dying_worker_costs_only_its_item(tmp_path):
    action = (
        "print('noise', flush=True); seed == 2 and os._exit(3); seed == 5 and making and 1 / 0;"
        "seed == 4 and making and os.kill(os.getpid(), 9)"
    )
    write_script(tmp_path / "odd.py", action)
    textured().save(tmp_path / "good.glb")
    (tmp_path / "cut.glb").write_bytes(textured().glb()[:-9])
    process = start_build(
        write_project(tmp_path, PROJECT + '[[models]]\nsource = "*.glb"'), "--json", "-j", 2
    )
    out, err = process.communicate()

    errors = [item["error"] for item in json.loads(out)["items"]]
    assert process.returncode == 1 and "Traceback" not in err
    assert [index for index, error in enumerate(errors) if error] == [1, 3, 4, 6]
    assert "exit status 3" in errors[1] and "ZeroDivisionError" in errors[4]
    assert ("exit status 9" if ON_WINDOWS else "signal 9") in errors[3]
    assert errors[6].startswith("cut.glb: ") and "odd.py seed 4: its worker died" in err
    assert {name[:8] for name in files_in(tmp_path / "out") if "odd" in name} == {
        f"odd_000{n}" for n in "136"
    }


@pytest.mark.parametrize(("stop", "status"), [(press_ctrl_c, 130), (Popen.kill, 1 if ON_WINDOWS else -9)])
def test_an_interrupted_build_resumes(cli, tmp_path, no_workers, stop, status):
    held, go = tmp_path / "held", tmp_path / "go"
    pause = (
        f"Path({str(held)!r}).touch() or any(time.sleep(0.02) for _ in iter(Path({str(go)!r}).exists, True))"
    )
    write_script(tmp_path / "odd.py", f"seed == 4 and making and ({pause})")
    process = start_build(write_project(tmp_path, PROJECT), "-j", 1)
    try:
        wait_for(lambda: held.exists() and len(list(tmp_path.glob("out/*.png"))) == 12)
        wait_for(lambda: not list(tmp_path.glob("out/.texelier/staging/*/2")))
        children = psutil.Process(process.pid).children()
        stop(process)
        assert process.wait(60) == status
    finally:
        go.touch()
    assert process.communicate(timeout=60)[1] == ""
    for child in children:
        with suppress(psutil.NoSuchProcess):
            wait_for(lambda child=child: child.status() == psutil.STATUS_ZOMBIE)

    report = build(cli, tmp_path)
    assert (report["unchanged"], report["built"]) == (3, 3)
    build(cli, tmp_path, "-o", tmp_path / "clean")
    assert files_in(tmp_path / "out") == files_in(tmp_path / "clean")
    assert not (tmp_path / "out" / ".texelier" / "staging").exists()


def holding(mebibytes, seconds):
    return (f"(b'x' * ({mebibytes} << 20), __import__('time').sleep({seconds}), {mebibytes})[2]",)


def test_calls_that_fit_the_memory_only_alone_run_alone_and_larger_ones_fail():
    with Workers(2, max_memory=400) as pool:
        results = dict(
            pool.map(eval, [holding(220, 0.5), holding(221, 0.5), holding(450, 60), holding(1, 0)])
        )
    assert [results[index] for index in (0, 1, 3)] == [220, 221, 1]
    assert "more than 400 MiB" in results[2].cause


def test_workers_are_reused_and_then_replaced(monkeypatch):
    monkeypatch.setattr(workers, "_CALLS_PER_WORKER", 2)
    with Workers(1) as pool:
        first, second, third = (pid for _, pid in pool.map(os.getpid, [()] * 3))
    assert first == second != third != os.getpid()
    assert not psutil.pid_exists(first) and not psutil.pid_exists(third)
