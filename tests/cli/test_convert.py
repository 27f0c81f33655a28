import json
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.images import pillow_bytes, pillow_pixels, psnr, waves
from texelier.assets import Loader


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("a.png", waves(16, 8))


def put(name, pixels):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(pillow_bytes(np.asarray(pixels, np.uint8), "png"))


def every_file():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("words", "codec", "levels"),
    [
        ("b.ktx2", None, 5),
        ("new/b.KTX2 --codec ASTC4x4 --quality fast --zstd", "astc4x4", 5),
        ("b.ktx2 --codec etc2 --no-mips", "etc2rgba", 1),
        ("b.dds --codec bc7", "bc7", 5),
        ("b.tga", None, 1),
    ],
)
def test_one_command_makes_the_file(cli, words, codec, levels):
    status, output, errors = cli("convert", "a.png", *words.split(), "--json")
    path = Path(words.split()[0])
    texture, report = tx.load(path), json.loads(output)
    assert (status, errors, texture.compressed) == (0, "", codec)
    assert len(texture.levels) == report["levels"] == levels
    assert report["files"] == [{"file": str(path), "file_bytes": path.stat().st_size}]
    assert psnr(tx.decompress(texture), waves(16, 8)) > 35


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("a.png", "color (by default"),
        ("a_NOR_GL.png", "normal (from its name)"),
        ("a_NOR_GL.png --role data", "data (from --role)"),
        ("a_albedo.ktx2", "data (from the file)"),
        ("a.png --codec bc4", "data (from the other options)"),
    ],
)
def test_it_says_which_role_it_took(cli, words, said):
    name, *options = words.split()
    tx.save(tx.Texture(waves(), "data"), name)
    assert f"role {said}" in cli("convert", name, "b.ktx2", *options)[1]
    assert tx.load("b.ktx2").role == said.split()[0]


def test_meaning_flags_reach_the_file(cli):
    cli("convert", "a.png", "b.ktx2", "--wrap", "clamp", "--alpha", "mask", "--cutoff", 0.25)
    texture = tx.load("b.ktx2")
    assert (texture.wrap, texture.alpha, texture.cutoff) == ("clamp", "mask", 0.25)


@pytest.mark.parametrize(
    ("flag", "before", "after"),
    [
        ("--flip-green", [128, 37, 218, 255], [128, 218, 218, 255]),
        ("--premultiply", [255, 255, 255, 128], [188, 188, 188, 128]),
        ("--normal-from-height", [90, 90, 90, 255], [128, 128, 255, 255]),
    ],
)
def test_changes(cli, flag, before, after):
    put("a.png", [[before]])
    cli("convert", "a.png", "b.png", flag)
    assert pillow_pixels(Path("b.png").read_bytes()).ravel().tolist() == after


def test_height_scale_sets_the_slope(cli):
    put("ramp.png", np.indices((16, 16))[0] * 16)
    cli("convert", "ramp.png", "b.ktx2", "--normal-from-height", "--height-scale", 1)
    assert tx.load("b.ktx2").role == "normal"
    assert np.asarray(tx.load("b.ktx2"))[8, 8] == pytest.approx([128, 218, 218, 255], abs=1)


def test_a_directx_name_brings_a_warning_until_it_is_flipped(cli):
    put("a_NormalDX.png", waves())
    assert "--flip-green" in cli("convert", "a_NormalDX.png", "b.ktx2")[2]
    assert cli("convert", "a_NormalDX.png", "b.ktx2", "--flip-green")[2] == ""


def test_part_blocks_are_refused_or_resized_on_request(cli):
    put("odd.png", waves(250, 250, 3))
    words = "convert", "odd.png", "b.ktx2", "--quality", "fast", "--codec"
    status, _, errors = cli(*words, "bc7")
    assert status == 2
    assert "248×248 or 252×252 (--resize blocks" in errors
    for size, wanted in ("blocks", (252, 252)), ("64x32", (64, 32)):
        cli(*words, "bc7", "--resize", size)
        assert (tx.load("b.ktx2").width, tx.load("b.ktx2").height) == wanted
    status, _, errors = cli(*words, "astc6x6")
    assert status == 0
    assert errors.startswith("texelier: warning: WebGPU will refuse")


@pytest.mark.parametrize("output", ["out", "out/a.png", "out/a.ktx2"])
def test_variants_are_what_the_loader_reads(cli, output):
    assert cli("convert", "a.png", output, "--variants")[0] == 0
    names = sorted(path.name for path in Path("out").iterdir())
    assert names == ["a.astc4x4.ktx2", "a.bc7.ktx2", "a.etc2.ktx2", "a.png", "a.variants.json"]
    texture = Loader("out", formats=["astc4x4"]).load("a.png")
    assert (texture.compressed, len(texture.levels)) == ("astc4x4", 5)


def test_variants_beside_their_source_leave_it_alone(cli):
    before = Path("a.png").read_bytes()
    cli("convert", "a.png", ".", "--variants", "--resize", 4)
    assert Path("a.png").read_bytes() == before
    assert Loader().load("a.png").width == 4


def test_variants_replace_their_own_png_and_no_other(cli):
    before = Path("a.png").read_bytes()
    tx.save(tx.load("a.png"), "a.tga")
    for folder in ".", "out":
        for side in 8, 4:
            cli("convert", "a.tga", folder, "--variants", "--resize", side)
            assert Loader(folder).load("a.png").width == side
    assert Path("a.png").read_bytes() == before
    assert sorted(map(str, Path().rglob("*.plain.png"))) == ["a.plain.png"]
    assert "is an input" in cli("convert", "out/a.png", "out", "--variants")[2]


@pytest.mark.parametrize("name", ["wallNormalDX.png", "wall_nordx.png", "wall_NormalDirectX.png"])
def test_any_directx_name_brings_the_warning(cli, name):
    put(name, waves(8, 8, 3))
    assert "DirectX" in cli("convert", name, "b.ktx2")[2]


def test_a_folder_is_converted_image_by_image(cli):
    for name in "art/wall.v2.PNG", "art/wall_normal.png", "art/.hidden.png":
        put(name, waves(8, 8, 3))
    Path("art/notes.txt").write_text("not an image")
    reports = json.loads(cli("convert", "art", "out", "--codec", "auto", "--json")[1])
    assert [report["role"] for report in reports] == ["color", "normal"]
    codecs = {path.name: tx.load(path).compressed for path in Path("out").iterdir()}
    assert codecs == {"wall.v2.ktx2": "bc7", "wall_normal.ktx2": "bc5"}
    cli("convert", "art", "set", "--variants")
    assert Loader("set", formats=["etc2"]).load("wall.v2.png").compressed == "etc2"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gone.png b.png", "cannot read gone.png"),
        ("a.png ./a.png", "is an input"),
        ("a.png a.png/b.png", "a file has that name"),
        ("a.png b.gif", "cannot tell what format"),
        ("a.png b.png --codec bc7", "PNG cannot hold bc7"),
        ("a.png b.png --mips", "PNG cannot hold mips"),
        ("a.png b.png --resize 99999", "from 1 to 16384"),
        ("a.png b.png --resize blocks", "needs a --codec"),
        ("a.png b.png --height-scale 1", "goes with --normal-from-height"),
        ("a.png b.ktx2 --lossy", "--lossy is for WebP"),
        ("a.png out --variants --codec bc7", "takes no --codec"),
        ("a.png b.png --role data --premultiply", "only colour"),
        ("packed.ktx2 b.ktx2 --mips", "make mips before compressing"),
        ("packed.ktx2 b.ktx2 --premultiply", "premultiply before compressing"),
        ("twins out", "would write the same files"),
        ("twins twins/", "another folder"),
        ("twins b.ktx2", "another folder"),
        ("empty out", "holds no images"),
    ],
)
def test_bad_requests_get_one_line_and_change_nothing(cli, words, message):
    tx.save(tx.load("a.png"), "packed.ktx2", codec="bc7")
    for name in "twins/a.png", "twins/A.tga", "empty/a.txt":
        put(name, waves())
    before = every_file()
    status, output, errors = cli("convert", *words.split())
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert every_file() == before


@pytest.mark.parametrize(("codec", "size"), [("astc6x6", (16380, 6)), ("astc10x5", (16380, 5))])
def test_resize_blocks_stays_within_the_limit(cli, tmp_path, codec, size):
    source, output = tmp_path / "wide.png", tmp_path / "wide.ktx2"
    tx.save(tx.Texture(np.zeros((4, 16384, 3), np.uint8)), source)
    assert cli("convert", source, output, "--codec", codec, "--resize", "blocks", "--no-mips")[0] == 0
    assert (tx.load(output).width, tx.load(output).height) == size
