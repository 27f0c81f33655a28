"""`tile` and `density`, from the command line and project files to what engines get."""

import json
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import noise_maps
from tests.support.gltf import only_part
from tests.support.gpu import gpu_device
from tests.support.projects import build, write_project
from texelier import gpu, live
from texelier.assets.model import import_model
from texelier.evolution import sheet
from texelier.export import Exporter
from texelier.export.gltf import encode_glb


def sides(path):
    texture = tx.load(path)
    return texture.width, texture.height


@pytest.mark.parametrize(
    ("words", "size"),
    [
        ("--size 30", [30, 10]),
        ("--size 30x30", [30, 30]),
        ("--density 7", [21, 7]),
        ("--size 32 --codec bc1", [32, 12]),
        ("--density 7 --codec bc1", [20, 8]),
        ("--density 7 --codec astc6x6 --quality fast", [21, 7]),
    ],
)
def test_the_texels_follow_the_tile(cli, tmp_path, words, size):
    status, out, error = cli("bake", "brick", "--tile", "3x1m", *words.split(), "-o", tmp_path, "--json")
    assert status == 0, error
    (report,) = json.loads(out)
    assert (report["size"], report["tile"]) == (size, [3, 1])
    assert sides(report["files"]["albedo"]) == tuple(size)


def test_among_several_sources_only_surfaces_take_the_tile(cli, tmp_path):
    out = cli("bake", "brick", "leaf", "--tile", "1.5x3m", "--size", 16, "-o", tmp_path, "--json")[1]
    assert [item["size"] for item in json.loads(out)] == [[8, 16], [16, 16]]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("bake brick --size 1024 --density 9", "not allowed with"),
        ("bake brick --density 0", "above 0"),
        ("bake brick --density nan", "above 0"),
        ("bake brick --tile 100m --density 100", "limit is 8192"),
        ("bake brick --tile 3x1m --size 30 --codec bc1", "30"),
        ("bake brick --tile wide", "such as 2m"),
        ("bake brick --tile 2m --set tile=3m", "not both"),
        ("bake leaf --tile 2m", "only a surface"),
        ("animate brick --vary tile=1m:2m", "use --set"),
    ],
)
def test_bad_sizes_write_nothing(cli, tmp_path, words, reason):
    status, _, error = cli(*words.split(), "-o", tmp_path / "out")
    assert status == 2 and reason in error and not (tmp_path / "out").exists()


def test_show_keeps_the_tile_in_the_recipe(cli, tmp_path):
    (tmp_path / "wall.toml").write_text(cli("show", "brick", "--tile", "6x1.5m", "--recipe")[1])
    assert json.loads(cli("show", tmp_path / "wall.toml", "--json")[1])["tile"] == [6, 1.5]


def test_a_flipbook_is_as_large_as_its_frames(cli, tmp_path):
    words = "animate brick --vary mortar_size=0.04:0.1 --frames 6 --flipbook --tile 3x1.5m --density 4 --json"
    report = json.loads(cli(*words.split(), "-o", tmp_path)[1])
    assert (report["size"], report["tile"]) == ([12, 6], [9, 3])
    assert sides(report["files"]["albedo"]) == (36, 12)


def test_a_project_builds_again_when_the_tile_or_the_density_changes(cli, tmp_path):
    for keys, built, size in [
        ('tile = "3x1.5m"\nsize = 16', 1, (16, 8)),
        ('tile = "300x150cm"\nsize = 16', 0, (16, 8)),
        ("tile = [1.5, 3]\nsize = 16", 1, (8, 16)),
        ("tile = [1.5, 3]\ndensity = 4", 1, (6, 12)),
        ("tile = [1.5, 3]\ndensity = 6", 1, (9, 18)),
    ]:
        write_project(tmp_path, f'[[recipes]]\nsource = "brick"\n{keys}')
        assert build(cli, tmp_path)["built"] == built
        assert sides(tmp_path / "out/brick_albedo.png") == size
    write_project(tmp_path, '[[recipes]]\nsource = "brick"\nsize = 8\ndensity = 4')
    assert "size or density, not both" in cli("build", tmp_path)[2]


def test_a_sheet_shows_an_oblong_tile_unstretched():
    oblong, square = (sheet([tx.recipe("brick", tile=tile)], 32) for tile in ("6x1.5m", "1.5m"))
    np.testing.assert_array_equal(oblong, square)


def test_a_live_material_takes_the_tiles_shape():
    library = gpu.Library()
    live.LiveMaterial(library, tx.recipe("brick", tile="3x1.5m"), 16, name="wall").wait()
    assert (library["wall/albedo"].width, library["wall/albedo"].height) == (16, 8)


@pytest.mark.parametrize(
    ("target", "file", "texts"),
    [
        ("usd", "a.usda", ["inputs:scale = (0.12, 0.12, 0.12, 1)", "inputs:bias = (-0.06,"]),
        ("materialx", "a.mtlx", ['name="scale" type="float" value="0.12"']),
        ("unity-hdrp", "a.mat", ["_HeightPoMAmplitude: 12.0", "PrimitiveLength: 4.0", "PrimitiveWidth: 8.0"]),
        ("unity-urp", "a.mat", ["_Parallax: 0.015"]),
        ("godot", "a.tres", ["heightmap_scale = 1.5"]),
    ],
)
def test_12_cm_of_depth_in_each_engines_unit(target, file, texts):
    written = Exporter(target).encode(replace(noise_maps(), tile=(4, 8)), "a")[file].decode()
    assert [text for text in texts if text not in written] == []


def test_the_gltf_box_is_the_tiles_size_and_no_face_is_stretched():
    mesh = only_part(import_model(encode_glb(replace(noise_maps(), tile=(6, 1.5))))).mesh
    assert np.ptp(mesh.positions, axis=0).tolist() == [6, 1.5, 6]
    edges, steps = (np.diff(values[mesh.indices], axis=1) for values in (mesh.positions, mesh.uvs))
    np.testing.assert_allclose(np.linalg.norm(edges, axis=2), np.linalg.norm(steps * (6, 1.5), axis=2))


def test_the_preview_is_not_stretched():
    def picture(maps, shape):
        lighting = gpu.Lighting(background=(0, 0, 0, 0))
        options = {"shape": shape, "relief": 0, "lighting": lighting, "device": gpu_device()}
        return np.asarray(gpu.preview(maps, 96, **options)).astype(int)

    wide = noise_maps(size=(16, 4))
    stacked = {name: t._with_levels([np.vstack([t.levels[0]] * 4)]) for name, t in wide.textures().items()}
    for shape in "cube", "plane":
        assert np.abs(picture(wide, shape) - picture(tx.Maps(**stacked), shape)).mean() < 1
