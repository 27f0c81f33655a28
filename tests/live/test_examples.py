"""The window examples, drawn on an offscreen canvas."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.support.bakes import PATIENCE
from tests.support.gpu import gpu_device


@pytest.fixture
def run(monkeypatch):
    gpu_device()
    monkeypatch.setenv("RENDERCANVAS_FORCE_OFFSCREEN", "1")

    def run(name):
        example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / name), run_name="__main__")
        example["canvas"].set_physical_size(96, 48)
        return example

    return run


def picture(example):
    return np.asarray(example["canvas"].draw())[..., :3].astype(int)


def redness(pixels):
    return (pixels[..., 0] - pixels[..., 2]).mean()


def test_one_call_and_the_manual_route_give_the_same_wall(run, gate):
    example = run("one_call_material.py")
    assert picture(example)[24, 66].min() > picture(example)[0, 0].max()
    gate.open.set()
    example["wall"].wait(PATIENCE)
    example["job"].result(PATIENCE)
    drawn, library = picture(example), example["library"]
    assert redness(drawn[20:30, 22:32]) > 30 and redness(drawn[20:30, 64:74]) > 30
    assert np.array_equal(library["by_hand/albedo"], library[f"{example['wall'].name}/albedo"])


def test_the_metal_rusts_over_ten_seconds(run, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    example = run("rusting_metal.py")
    monkeypatch.undo()
    rust = []
    for now[0] in (0, 5, 10):
        picture(example)
        example["metal"].wait(PATIENCE)
        rust.append(redness(picture(example)[14:34, 38:58]))
    assert rust[0] < 0 < rust[1] < rust[2] and example["metal"].recipe.rust_level == 1
