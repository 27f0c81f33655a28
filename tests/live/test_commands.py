import json

import numpy as np
import pytest
from PIL import Image, ImageSequence

import texelier as tx
from tests.support import bakes
from tests.support.bakes import Ramp, noise_maps
from tests.support.gpu import decoded, gpu_device
from texelier.baking.cache import FileStore
from texelier.studio.uploads import Uploads


@pytest.fixture
def animate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: cli("animate", f"{bakes.__file__}:Ramp", "--size", "8x4", *words)


def report(result):
    assert result[0] == 0, result[2]
    return json.loads(result[1])


def read(path):
    return np.asarray(Image.open(path))


def pictures(path):
    return [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(Image.open(path))]


def test_frames_are_the_bakes_of_their_recipes(cli, tmp_path):
    words = ["animate", "metal", "--vary", "rust_level=0:1", "--frames", "3", "--size", "16", "-o"]
    assert cli(*words, tmp_path)[0] == 0
    for index, level in enumerate((0, 0.5, 1)):
        expected = tx.bake(tx.recipe("metal", rust_level=level), 16).albedo
        assert np.array_equal(read(tmp_path / f"metal_{index:04}_albedo.png"), expected)


@pytest.mark.parametrize(
    ("words", "levels"),
    [
        ("level=0:1 --curve ease-in", [0, 1 / 9, 4 / 9, 1]),
        ("level=0:1 --curve stepped --steps 2", [0, 0, 1, 1]),
        ("level=0:1:0", [0, 0.5, 1, 0.5]),
    ],
)
def test_curves_and_loops(words, levels, animate):
    sets = report(animate("--frames", 4, "--json", "--vary", *words.split()))["sets"]
    assert [read(one["files"]["orm"])[0, 0, 1] / 255 for one in sets] == pytest.approx(levels, abs=0.003)


def test_a_flipbook_holds_each_frame_under_common_scales(animate):
    varied = ("--vary", "level=0:1", "--vary", "glow=0:4", "--vary", "count=1:3")
    book = report(animate(*varied, "--frames", 3, "--flipbook", "--json"))
    assert (book["columns"], book["rows"], book["files"]["orm"]) == (2, 2, "ramp_2x2_orm.png")
    sheets = {name: read(path) for name, path in book["files"].items()}
    for index in range(3):
        cell = np.s_[index // 2 * 4 : index // 2 * 4 + 4]
        orm, height, glow = (
            sheets[n][cell][:, index % 2 * 8 :][:, :8] for n in ("orm", "height", "emissive")
        )
        alone = tx.bake(Ramp(level=index / 2, count=index + 1), (8, 4))
        assert np.array_equal(orm, alone.orm)
        relief = np.asarray(alone.height)[..., 0] * alone.height_scale
        assert height * book["height_scale"] * 2 == pytest.approx(relief, abs=0.02)
        assert decoded(glow[0, 0, 0]) * book["emissive_strength"] == pytest.approx(2 * index, abs=0.03)


def test_a_compressed_flipbook(animate):
    animate("--vary", "level=0:1", "--frames", 4, "--flipbook", "--columns", 4, "--codec", "bc7")
    texture = tx.load("ramp_4x1_albedo.ktx2")
    assert (texture.width, texture.height, texture.compressed, len(texture.levels)) == (32, 4, "bc7", 6)


@pytest.mark.parametrize(("name", "tolerance"), [("out/a.png", 0), ("A.GIF", 2)])
def test_pillow_plays_the_picture(name, tolerance, animate):
    assert animate("--vary", "color=#f00:0,0,1", "--frames", 3, "--fps", 20, "-o", name)[0] == 0
    assert {key: Image.open(name).info[key] for key in ("duration", "loop")} == {"duration": 50, "loop": 0}
    for frame, share in zip(pictures(name), (0, 0.5, 1), strict=True):
        expected = np.asarray(tx.bake(Ramp(color=(1 - share, 0, share)), (8, 4)).albedo)
        assert np.abs(frame.astype(int) - expected).max() <= tolerance


def test_a_picture_of_another_map_or_lit(animate):
    animate("--vary", "glow=0:1", "--frames", 2, "--show", "emissive", "-o", "a.png")
    assert [tuple(frame[0, 0]) for frame in pictures("a.png")] == [(0, 0, 0, 255), (255, 0, 0, 255)]
    gpu_device()
    animate("--vary", "color=#f00:#00f", "--frames", 2, "--show", "lit", "-o", "b.png")
    assert [frame[2, 4, :3].argmax() for frame in pictures("b.png")] == [0, 2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("levl=0:1", "did you mean 'level'"),
        ("level=0", "FROM:TO"),
        ("level=0:2", "level: must be a number from 0 to 1"),
        ("level=0:1 --vary level=1:0", "twice"),
        ("level=0:1 --frames 1", "--frames"),
        ("level=0:1 --steps 3", "--curve stepped"),
        ("level=0:1 --columns 3", "--flipbook"),
        ("level=0:1 --flipbook --columns 0", "--columns"),
        ("level=0:1 --flipbook --size 4096", "16384×16384"),
        ("level=0:1 --fps 5", "animated picture"),
        ("level=0:1 -o a.gif --fps nan", "--fps"),
        ("level=0:1 -o a.gif --flipbook", "--flipbook"),
        ("level=0:1 -o a.gif --size 8192", "in all"),
        ("level=0:1 -o a.mp4", ".gif or .png"),
    ],
)
def test_bad_input_writes_nothing(words, message, animate, tmp_path):
    status, _, error = animate("--vary", *words.split())
    assert status == 2 and message in error and not list(tmp_path.iterdir())


def test_cache_shows_and_clears_bakes_and_kernels(cli, tmp_path, monkeypatch):
    tx.field.render(tx.field.texel_uv().u, 1)  # A process's first render also compiles the pass runner.
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path))

    def counts():
        shown = report(cli("cache", "--json"))
        return shown["bakes"]["entries"], shown["kernels"]["entries"]

    assert counts() == (0, 0)
    tx.field.render(tx.field.texel_uv().u * 0.918273, 1)
    for store in (FileStore(), FileStore(tmp_path / "own")):
        store.put("k", noise_maps(0))
    assert counts() == (1, 1) and "1 bake, " in cli("cache")[1]
    assert cli("cache", "clear", "--folder", tmp_path / "own")[1].startswith("Removed 1 bake")
    assert counts() == (1, 1)
    cli("cache", "clear", "--only", "kernels")
    assert counts() == (1, 0)
    cli("cache", "clear")
    assert counts() == (0, 0)
    assert cli("cache", "--folder", tmp_path / "nowhere")[0] == 2


def test_cache_clears_the_studios_uploads_only_by_name(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path))
    assert "only copy" not in cli("cache")[1] and cli("cache", "clear", "--only", "uploads")[0] == 0
    uploads = Uploads()
    image, copy = uploads.keep(b"pixels", "logo.png"), uploads.keep_copy(b"# notes", "wall.toml")

    shown = report(cli("cache", "--json"))["uploads"]
    assert shown == {"folder": str(uploads.folder), "entries": 2, "bytes": 13}
    assert "only copy" in cli("cache")[1]
    said = cli("cache", "clear")[1]
    assert "Kept 2 uploads" in said and "--only uploads" in said
    assert "uploads" not in report(cli("cache", "clear", "--json"))
    assert uploads.read(image) == b"pixels" and copy.exists()

    FileStore().put("k", noise_maps(0))
    assert cli("cache", "clear", "--only", "uploads")[1].startswith("Removed 2 uploads")
    assert not list(uploads.folder.rglob("*")) and FileStore().usage()[0] == 1
    assert uploads.read(uploads.keep(b"pixels", "logo.png")) == b"pixels"
