import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.exports import assert_image, noise_maps, planes
from texelier.export import Exporter


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def download(tmp_path, monkeypatch):
    """A set as sites give them out: a DirectX normal, gloss for roughness, and no metallic or height."""
    monkeypatch.chdir(tmp_path)
    Path("set").mkdir()
    known = planes(noise_maps())
    images = {
        "Color": np.dstack([known[axis] for axis in "rgb"]),
        "NormalDX": np.dstack([known["x"], ~known["y"], known["z"]]),
        "AO": known["o"],
        "GLOSS": ~known["ro"],
    }
    for suffix, pixels in images.items():
        Image.fromarray(pixels).save(f"set/Old Wall_{suffix}.PNG")


def test_bake_leaves_what_python_exports(cli, tmp_path):
    words = "--size", 32, "--target", "Godot", "--pack", "rm=roughness,metallic", "-o", tmp_path, "--json"
    status, out, _ = cli("bake", "brick", "soft_disc", *words)
    exporter = Exporter("godot", pack={"rm": "roughness,metallic"})
    brick = exporter.encode(tx.bake("brick", 32), "brick")
    disc = exporter.encode(tx.bake("soft_disc", 32), "soft_disc", grid=(1, 1))
    assert (status, contents(tmp_path)) == (0, brick | disc)
    assert json.loads(out)[0]["files"] == {file: str(tmp_path / file) for file in brick}


def test_a_downloaded_set_takes_neutral_values_for_what_it_lacks(cli, download):
    status, out, error = cli("export", "set", "--target", "godot")
    assert (status, error) == (0, "")
    assert "metallic   not found" in out
    folder = Path("Old Wall_godot")
    for suffix, channels in {"albedo": "r g b", "normal": "x y z", "orm": "o ro 0"}.items():
        assert_image(folder / f"Old Wall_{suffix}.png", noise_maps(), channels)
    assert "heightmap" not in (folder / "Old Wall.tres").read_text()


def test_the_report_and_the_options(cli, download):
    words = "--target", "unreal", "--name", "keep", "--grid", "2x1", "--flip-green", "-o", "out", "--json"
    report = json.loads(cli("export", "set", *words)[1])
    assert (report["neutral"], set(report["files"])) == (["metallic", "height"], set(contents("out")))
    assert Path(report["sources"]["roughness"]) == Path("set/Old Wall_GLOSS.PNG")
    assert json.loads(Path("out/keep_atlas.json").read_bytes())["columns"] == 2
    assert_image("out/T_Keep_N.png", noise_maps(), "x -y z")


@pytest.mark.parametrize("suffix", ["NormalDX", "Normal"])
def test_flip_green_flips_once_whatever_the_name_says(cli, download, suffix):
    Path("set/Old Wall_NormalDX.PNG").rename(f"set/Old Wall_{suffix}.PNG")
    cli("export", "set", "--target", "godot", "--flip-green", "-o", "out")
    assert_image("out/Old Wall_normal.png", noise_maps(), "x y z")


@pytest.mark.parametrize(
    ("suffix", "flags", "advice"), [("NormalDX", [], "rename it"), ("Normal", ["--flip-green"], "leave out")]
)
def test_a_needless_flip_is_noticed(cli, tmp_path, suffix, flags, advice):
    tx.save(tx.bake("brick", 32).normal, tmp_path / f"a_{suffix}.png")
    assert advice in cli("export", tmp_path, "--target", "godot", "-o", tmp_path / "out", *flags)[2]


@pytest.mark.parametrize("is_directx", [False, True])
def test_a_directx_normal_map_with_a_plain_name_is_noticed(is_directx, cli, tmp_path):
    normal = np.asarray(tx.bake("brick", 32).normal)
    Image.fromarray(tx.pixels.invert_green(normal) if is_directx else normal).save(tmp_path / "a_normal.png")
    status, _, warning = cli("export", tmp_path, "--target", "blender", "-o", tmp_path / "out")
    assert (status, "--flip-green" in warning) == (0, is_directx)


def test_an_ambiguous_set_names_its_files(cli, download):
    Path("set/Old Wall_Albedo.jpg").write_bytes(b"")
    status, _, error = cli("export", "set", "--target", "godot")
    assert status == 2
    assert "Old Wall_Albedo.jpg, Old Wall_Color.PNG" in error


def test_map_and_size_and_the_files_that_were_skipped(cli, download):
    Path("set/Old Wall_Color.PNG").rename("set/photo.png")
    Path("set/Old Wall_Sheen.gif").write_bytes(b"")
    out = cli("export", "set", "--target", "godot")[1]
    assert "skipped    photo.png" in out and "skipped    Old Wall_Sheen.gif" in out
    words = "--target", "godot", "--map", "albedo=set/photo.png", "--size", 8, "--json"
    report = json.loads(cli("export", "set", *words)[1])
    assert Path(report["sources"]["albedo"]).name == "photo.png"
    assert [Path(file).name for file in report["skipped"]] == ["Old Wall_Sheen.gif"]
    assert Image.open(report["files"]["Old Wall_orm.png"]).size == (8, 4)


def test_the_maps_that_it_reads_are_never_replaced(cli, tmp_path):
    cli("bake", "brick", "--size", 32, "-o", tmp_path)
    before = contents(tmp_path)
    status, _, error = cli("export", tmp_path, "--target", "godot", "-o", tmp_path)
    assert (status, contents(tmp_path)) == (2, before)
    assert "brick_albedo.png is among the maps" in error


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export set", "choose a target"),
        ("export set --target unity", "did you mean 'unity-urp'"),
        ("export nowhere --target godot", "nowhere is not a folder"),
        ("export set --target godot --name ../x", "cannot be a name"),
        ("export set --target godot --grid 0", "atlas grid"),
        ("export set --target godot --map albedo", "CHANNEL=FILE"),
        ("export set --target godot --map albdo=", "did you mean 'albedo'"),
        ("export set --target godot --map albedo=x.png", "no file x.png"),
        ("export set --target godot --size 0", "from 1 to"),
        ("export set --pack metallic", "SUFFIX=SOURCES"),
        ("export set --pack a=1 --pack a=0", "one suffix"),
        ("bake brick --target godot --codec bc7 -o out", "takes PNG"),
        ("bake brick --target bevy --codec bc7 --size 30 -o out", "30×30"),
        ("bake set/a_b.toml set/aB.toml --target unreal -o out", "same files, T_AB_BC.png"),
    ],
)
def test_bad_input_gives_one_line_and_writes_nothing(cli, download, words, cause):
    for stem in "a_b", "aB":
        Path(f"set/{stem}.toml").write_text('generator = "brick"')
    status, out, error = cli(*words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert [path.name for path in Path().iterdir()] == ["set"]
