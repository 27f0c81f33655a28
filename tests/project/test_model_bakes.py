"""Entries that texture models, or bake their mesh maps."""

import json

import pytest

from tests.support.gltf import png, textured
from tests.support.images import waves
from tests.support.needs import need_meshes
from tests.support.projects import build, files_in, sources_with, write_image, write_panels, write_project

pytestmark = pytest.mark.usefixtures("no_workers")


def rebuilt(cli, project):
    return sources_with(build(cli, project), "built")


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        (
            'material = { Wood.001 = "dust", "*" = "tile.png" }; unit = "50cm"; target = "godot"',
            "texture a.obj expected/a.glb --material Wood.001=dust --material tile.png --unit 50cm "
            "--target godot",
        ),
        (
            'material = "dust"; seed = 5; set.feature_size = "1m"; projection = "uv"; format = "jpg"',
            "texture a.obj expected/a.glb --material dust --seed 5 --set feature_size=1m --projection uv "
            "--format jpg",
        ),
        (
            'high = "b.obj"; samples = 4; distance = "20cm"; reach = 2',
            "maps a.obj -o expected --high b.obj --samples 4 --distance 20cm --reach 2",
        ),
    ],
)
def test_same_bytes_as_the_command(cli, tmp_path, monkeypatch, keys, command):
    need_meshes()
    monkeypatch.chdir(tmp_path)
    write_panels(tmp_path / "a.obj", "Wood.001", "Iron"), write_image(tmp_path / "tile.png")
    write_panels(tmp_path / "b.obj", "Wood.001", "Iron", tilt=0.1)
    entry = "\n".join(["[[models]]", 'source = "a.obj"', "size = 16", *keys.split("; ")])
    build(cli, write_project(tmp_path, entry))
    assert cli("model", *command.split(), "--size", 16)[0] == 0
    built = files_in(tmp_path / "out")
    del built["texelier-report.json"]
    assert built == files_in(tmp_path / "expected")


def test_a_prop_is_textured_again_only_when_its_own_files_or_recipes_change(cli, tmp_path):
    write_panels(tmp_path / "props/crate.obj", "Wood"), write_panels(tmp_path / "props/deep/pipe.obj", "iron")
    model = textured()
    model["images"][0] = {"uri": "skin.png"}
    model.save(tmp_path / "props/sign.glb")
    (tmp_path / "props/skin.png").write_bytes(png())
    (tmp_path / "wood.toml").write_text('generator = "dust"')
    write_image(tmp_path / "paint.png")
    table = '{ Wood = "wood.toml", Iron = "dust", "*" = "paint.png" }'
    write_project(tmp_path, f'[[models]]\nsource = "props/**/*"\nsize = 8\nmaterial = {table}')

    crate, pipe, _ = build(cli, tmp_path)["items"]
    assert (crate["recipe"]["Wood"]["generator"], pipe["outputs"][0]["file"]) == ("dust", "deep/pipe.glb")
    assert "material 'iron' is not in the table, which has 'Iron'" in pipe["warnings"]
    assert rebuilt(cli, tmp_path) == []
    (tmp_path / "wood.toml").write_text('generator = "dust"\nseed = 2')
    assert rebuilt(cli, tmp_path) == ["props/crate.obj"]
    (tmp_path / "props/skin.png").write_bytes(png(waves(4, 4)))
    assert rebuilt(cli, tmp_path) == ["props/sign.glb"]
    write_image(tmp_path / "paint.png", 9)
    assert rebuilt(cli, tmp_path) == ["props/deep/pipe.obj", "props/sign.glb"]


def test_seeds_make_variants_whose_unity_guids_outlast_rebuilds(cli, tmp_path):
    write_panels(tmp_path / "a.obj", "Wood")
    entry = '[[models]]\nsource = "a.obj"\nmaterial = "dust"\nsize = 8\nseeds = "1..2"\ntarget = "unity-urp"'
    output = tmp_path / "Assets"
    build(cli, write_project(tmp_path, entry), "-o", output)
    first = files_in(output)
    assert first["a_0001_Wood_albedo.png"] != first["a_0002_Wood_albedo.png"] and "a_0002.glb" in first
    assert build(cli, tmp_path, "-o", output, "--force")["built"] == 2 and files_in(output) == first


def test_each_model_finds_its_own_high_mesh_which_is_no_item_itself(cli, tmp_path):
    need_meshes()
    for name in ("crate_low", "crate_high", "deep/rock", "deep/rock_high"):
        write_panels(tmp_path / f"{name}.obj", "any")
    write_project(tmp_path, '[[models]]\nsource = "**/*.obj"\nsize = 8\nhigh = "{folder}/{name}_high.obj"')
    assert rebuilt(cli, tmp_path) == ["crate_low.obj", "deep/rock.obj"]
    assert json.loads((tmp_path / "out/deep/rock.maps.json").read_bytes())["model"] == "rock.obj"
    write_panels(tmp_path / "crate_high.obj", "any", tilt=0.02)
    assert [rebuilt(cli, tmp_path) for _ in range(2)] == [["crate_low.obj"], []]


def test_a_materials_maps_never_replace_another_items(cli, tmp_path):
    write_panels(tmp_path / "a.obj", "wood", "iron"), write_panels(tmp_path / "a_wood.obj", "any", tilt=1)
    write_project(tmp_path, '[[models]]\nsource = "*.obj"\naction = "maps"\nsize = 8')
    for _ in range(2):
        report = build(cli, tmp_path, status=1)
        assert "would both write" in report["items"][1]["error"] and report["failed"] == 1


def test_importing_still_takes_only_gltf_from_a_folder(cli, tmp_path):
    write_panels(tmp_path / "props/a.obj", "wood"), textured().save(tmp_path / "props/a.glb")
    assert rebuilt(cli, write_project(tmp_path, '[[models]]\nsource = "props"')) == ["props/a.glb"]
