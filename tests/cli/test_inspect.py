import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import texelier as tx
from tests.support.images import corpus_files, psnr, waves
from tests.support.ktx2 import BC7, RGBA8, ktx2_bytes, ktx2_parts


@pytest.fixture
def inspect(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: json.loads(cli("inspect", *words, "--json")[1])


def test_size_format_role_levels_and_gpu_bytes(cli, inspect):
    tx.save(tx.Texture(waves(60, 36), "normal").with_mips(), "a.ktx2", codec="bc7", zstd=True)
    rows = [" ".join(line.split()) for line in cli("inspect", "a.ktx2")[1].splitlines()]
    wanted = (
        "size 60×36",
        "format KTX2, bc7, zstd",
        "role normal (from the file)",
        "levels 6",
        "GPU bytes 3,056",
    )
    assert set(wanted) < set(rows)
    assert inspect("a.ktx2")["gpu_bytes"] == 2160 + 640 + 192 + 32 + 16 + 16


@pytest.mark.parametrize(
    ("name", "channels", "texel_bytes"), [("a.png", 3, 4), ("a.png", 1, 4), ("a_ao.png", 1, 1)]
)
def test_gpu_bytes_count_the_channels_that_a_gpu_needs(inspect, name, channels, texel_bytes):
    tx.save(tx.Texture(waves(10, 10, channels)), name)
    assert inspect(name)["gpu_bytes"] == 100 * texel_bytes


@pytest.mark.parametrize(
    ("vk_format", "size", "shape", "length", "said"),
    [
        (BC7, (4, 4), {"layers": 3}, 48, "4×4 2-D array of 3"),
        (RGBA8, (2, 2), {"faces": 6}, 96, "2×2 cube"),
        (RGBA8, (4, 0), {}, 16, "4 1-D"),
        (RGBA8, (2, 2), {"depth": 5}, 80, "2×2×5 3-D"),
    ],
)
def test_what_cannot_be_loaded_is_described(cli, inspect, tmp_path, vk_format, size, shape, length, said):
    (tmp_path / "a.ktx2").write_bytes(ktx2_bytes(vk_format, size, [bytes(length)], **shape))
    assert said in cli("inspect", "a.ktx2")[1]
    assert inspect("a.ktx2")["gpu_bytes"] == length


@pytest.mark.parametrize("path", corpus_files("ktx2"))
def test_corpus_is_described_as_its_header_says(inspect, path):
    report, file = inspect(path), ktx2_parts(path.read_bytes())
    assert [report[name] for name in ("width", "height", "layers", "faces", "levels")] == [
        max(1, count) for count in (file.width, file.height, file.layers, file.faces, file.level_count)
    ]


@pytest.mark.parametrize(("codec", "channels"), [("bc1", 3), ("bc7", 4), ("bc4", 1)])
def test_psnr_is_the_usual_formula(inspect, codec, channels):
    source = tx.Texture(waves(channels=channels), "color" if channels > 1 else "data")
    tx.save(source, "a.png")
    tx.save(source, "a.dds", codec=codec)
    expected = psnr(np.asarray(tx.decompress(tx.load("a.dds")))[..., :channels], source)
    assert inspect("a.dds", "--against", "a.png")["psnr"] == pytest.approx(expected, abs=0.01)
    assert inspect("a.png", "--against", "a.png")["psnr"] is None


def test_normals_are_compared_by_angle(cli, inspect):
    tx.save(tx.Texture(np.uint8([[(128, 128, 255), (128, 218, 218)]])), "a_normal.png")
    tx.save(tx.Texture(np.uint8([[(128, 128, 255)] * 2])), "flat.png")
    report = inspect("a_normal.png", "--against", "flat.png")
    assert (report["mean_angle"], report["max_angle"]) == pytest.approx((22.4, 44.8), abs=0.1)
    assert "° mean" in cli("inspect", "a_normal.png", "--against", "flat.png")[1]


def test_a_source_of_another_size_is_refused(cli, inspect):
    tx.save(tx.Texture(waves(8, 8)), "a.png")
    tx.save(tx.Texture(waves(4, 8)), "b.png")
    status, _, errors = cli("inspect", "a.png", "--against", "b.png")
    assert status == 2
    assert "a.png with b.png: the source is 4×8, not 8×8" in errors


@pytest.mark.parametrize("name", ["a.glb", "A.GLTF", "."])
def test_models_go_to_the_model_report(cli, monkeypatch, name):
    stand_in = SimpleNamespace(run=lambda args: print("model", args.file, args.json))
    monkeypatch.setitem(sys.modules, "texelier.cli._inspect_model", stand_in)
    assert cli("inspect", name, "--json") == (0, f"model {name} True\n", "")
    assert "for images" in cli("inspect", name, "--against", "a.png")[2]
