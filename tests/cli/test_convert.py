import json
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.images import disc, pillow_bytes, pillow_pixels, psnr, waves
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
        ("a.png b.png --cube", "one KTX2 or DDS file"),
        ("a.png b.ktx2 --cube --resize 8x4", "a square face"),
        ("packed.ktx2 b.ktx2 --alpha data --premultiply", "fourth channel is data"),
        ("a.png b.ktx2 --legacy-dds", "for DDS files"),
        ("a.png b.dds --legacy-dds --codec bc7", "cannot name bc7"),
        ("a.png b.png --format dds", "names another"),
        ("a.png out --variants --format dds", "takes no --format"),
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


@pytest.mark.parametrize(
    "words",
    [
        *("b.png --resize 8", "b.png --flip-green", "b.ktx2 --mips", "b.ktx2 --premultiply"),
        *("b.ktx2 --codec etc2", "b.dds --codec bc4", "b.dds --normal-from-height", "b.ktx2 --cube"),
    ],
)
def test_a_compressed_input_gets_all_that_its_pixels_would(cli, words):
    Path("old.dds").write_bytes(pillow_bytes(waves(16, 8), "dds", pixel_format="DXT5"))
    tx.save(tx.load("old.dds"), "old.png")
    results = []
    for source in "old.dds", "old.png":
        assert cli("convert", source, *words.split())[0] == 0
        results.append(Path(words.split()[0]).read_bytes())
    assert results[0] == results[1]


def test_blocks_that_the_output_cannot_hold_are_decoded(cli):
    tx.save(tx.load("a.png"), "a.ktx2", codec="bc7")
    assert cli("convert", "a.ktx2", "b.dds", "--legacy-dds")[0] == 0
    assert np.array_equal(pillow_pixels(Path("b.dds").read_bytes()), tx.decompress(tx.load("a.ktx2")))
    assert cli("convert", "a.ktx2", "out", "--variants")[0] == 0
    assert len(tx.load("out/a.etc2.ktx2").levels) == 5


def test_a_mask_is_padded_without_mips_too(cli):
    put("disc.png", disc())
    assert cli("convert", "disc.png", "b.png", "--alpha", "mask")[0] == 0
    assert np.array_equal(tx.load("b.png"), disc((250, 220, 10)))
    assert cli("convert", "disc.png", "b.ktx2")[0] == 0
    assert np.array_equal(tx.load("b.ktx2"), disc((250, 220, 10)))
    assert cli("convert", "disc.png", "b.png")[0] == 0
    assert np.array_equal(tx.load("b.png"), disc())


@pytest.mark.parametrize("format", ["dds", "jpg", "png", "exr"])
def test_a_folder_takes_any_format(cli, format):
    Path("art").mkdir()
    for name in "a.tiff", "b.bmp":
        Path("art", name).write_bytes(pillow_bytes(waves(channels=3), name[2:]))
    assert cli("convert", "art", "out", "--format", format)[0] == 0
    assert [(path.name, tx.load(path).width) for path in sorted(Path("out").iterdir())] == [
        (f"{stem}.{format}", 48) for stem in "ab"
    ]


def test_a_panorama_becomes_a_cube_that_converts_on(cli):
    assert cli("convert", "a.png", "sky.ktx2", "--cube", "--resize", "8", "--codec", "bc7")[0] == 0
    assert cli("convert", "sky.ktx2", "sky.dds", "--resize", "4", "--codec", "bc3")[0] == 0
    cube = tx.load("sky.dds")
    assert (cube.kind, cube.width, len(cube.levels), cube.compressed) == ("cube", 4, 3, "bc3")
    assert "infinite" in cli("inspect", "sky.ktx2", "--against", "sky.ktx2")[1]
    assert "PNG cannot hold a cube" in cli("convert", "sky.dds", "sky.png")[2]


def test_a_working_file_yields_to_its_export(cli):
    put("art/a.png", waves(16, 8))
    Path("art/a.bmp").write_bytes(pillow_bytes(waves(channels=3), "bmp"))
    status, _, errors = cli("convert", "art", "out")
    assert (status, tx.load("out/a.ktx2").width, "skipped" in errors) == (0, 16, True)


def test_a_normal_map_with_no_telling_name_is_known_by_its_pixels(cli, tmp_path):
    tx.save(tx.bake("dust", 32).normal, tmp_path / "t01.png")
    status, said, _ = cli("convert", tmp_path / "t01.png", tmp_path / "t01.ktx2")
    assert (status, tx.load(tmp_path / "t01.ktx2").role) == (0, "normal")
    assert "pixels" in said
