"""A build writes what the commands write when they are given the same options."""

import json
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import png, textured
from tests.support.images import pillow_pixels, waves
from tests.support.projects import build, files_in, sources_with, write_image, write_project
from texelier.assets import Loader
from texelier.assets.model import load_model

pytestmark = pytest.mark.usefixtures("no_workers")

EXAMPLE = Path(__file__).parents[2] / "examples" / "project"


@pytest.mark.parametrize(
    ("entry", "command"),
    [
        (
            'recipes; source = "brick.old"; size = "16x8"; seed = 3; '
            "set = { weathering.streaks.amount = 0, scale = 6 }",
            "bake brick.old --size 16x8 --seed 3 --set scale=6 --set weathering.streaks.amount=0 -o {}",
        ),
        (
            'recipes; source = "lava"; size = 8; codec = "auto"; zstd = true',
            "bake lava --size 8 --codec auto --zstd -o {}",
        ),
        (
            'recipes; source = "spark"; size = 8; target = "unity-urp"; pack = { rm = "roughness,metallic" }',
            "bake spark --size 8 --target unity-urp --pack rm=roughness,metallic -o {}",
        ),
        (
            'trims; strips = ["brick:10", "art\\\\rock_color.PNG:8:turn", "./art:8"]; size = 32; '
            'density = 32; padding = 2; seed = 3; name = "beams"; target = "godot"',
            "trim brick:10 art/rock_color.PNG:8:turn ./art:8 --size 32 --density 32 --padding 2 --seed 3 "
            "--name beams --target godot -o {}",
        ),
        ('images; source = "art"; codec = "bc7"; size = 8', "convert art {} --codec bc7 --resize 8"),
        ('images; source = "art/*.png"; variants = true', "convert art {} --variants"),
        (
            'images; source = "art/rock_height.png"; normal-from-height = true; '
            'height-scale = 0.1; format = "png"',
            "convert art/rock_height.png {}/rock_height.png --normal-from-height --height-scale 0.1",
        ),
        ('images; source = "art"; target = "godot"', "export art --target godot -o {}"),
        ('models; source = "*.glb"', "model import a.glb -o {}"),
        (
            'models; source = "a.glb"; size = 4; format = "webp"',
            "model optimize a.glb {}/a.glb --max-size 4 --format webp",
        ),
    ],
)
def test_same_bytes_as_the_command(cli, tmp_path, monkeypatch, entry, command):
    monkeypatch.chdir(tmp_path)
    write_image(tmp_path / "art" / "rock_color.PNG")
    write_image(tmp_path / "art" / "rock_height.png", 9)
    textured().save(tmp_path / "a.glb")
    kind, *keys = entry.split("; ")
    report = build(cli, write_project(tmp_path, "\n".join([f"[[{kind}]]", *keys])))
    assert cli(*command.format("expected").split())[0] == 0

    built, expected = files_in(tmp_path / "out"), files_in(tmp_path / "expected")
    stored = json.loads(built.pop("texelier-report.json"))
    assert built == expected
    hashes = {file["file"]: file["sha256"] for item in stored["items"] for file in item["outputs"]}
    assert hashes == {name: sha256(content).hexdigest() for name, content in expected.items()}
    assert [{"status": "built", **item} for item in stored["items"]] == report["items"]


def test_sampled_parameters_fill_their_ranges_and_bake_again_from_the_report(cli, tmp_path):
    text = """
        [[recipes]]
        source = "brick"
        size = 8
        seeds = "1..{}"
        sample = {{ scale = [3, 5], mortar_size = [0.02, 0.1], color_brick = ["#000000", "#ff0000"]{} }}
    """
    items = build(cli, write_project(tmp_path, text.format(60, "")))["items"]
    recipes = [item["recipe"] for item in items]
    assert [recipe["seed"] for recipe in recipes] == list(range(1, 61))
    assert {recipe["scale"] for recipe in recipes} == {3, 4, 5}
    mortar, colors = (
        np.array([recipe[name] for recipe in recipes]) for name in ("mortar_size", "color_brick")
    )
    assert np.histogram(mortar, 4, (0.02, 0.1))[0].min() >= 8 and 0.02 <= mortar.min() < mortar.max() <= 0.1
    assert np.ptp(colors[:, 0]) > 0.8 and not colors[:, 1:].any()
    assert abs(np.corrcoef(mortar, colors[:, 0])[0, 1]) < 0.4

    (tmp_path / "again.json").write_text(json.dumps(recipes[6]))
    again = np.asarray(tx.bake(tx.load_recipe(tmp_path / "again.json"), 8).albedo)
    assert np.array_equal(pillow_pixels((tmp_path / "out" / "brick_0007_albedo.png").read_bytes()), again)

    assert build(cli, write_project(tmp_path, text.format(62, "")))["built"] == 2
    wider = build(cli, write_project(tmp_path, text.format(5, ", bevel = [0, 1]")))["items"]
    assert [item["recipe"]["mortar_size"] for item in wider] == mortar[:5].tolist()


def test_choices_are_sampled_from_a_list(cli, tmp_path):
    text = (
        '[[recipes]]\nsource = "metal"\nsize = 4\nseeds = "1..12"\nsample.style = ["brushed", "Perforated"]'
    )
    items = build(cli, write_project(tmp_path, text))["items"]
    assert {item["recipe"]["style"].lower() for item in items} == {"brushed", "perforated"}


@pytest.mark.parametrize(
    ("sample", "complaint"),
    [
        ("scale = [1, 999]", "not 999"),
        ("scale = 4", "[low, high]"),
        ("scael = [2, 4]", "did you mean 'scale'"),
    ],
)
def test_a_bad_range_is_reported_once_for_all_its_seeds(cli, tmp_path, sample, complaint):
    write_project(tmp_path, f'[[recipes]]\nsource = "brick"\nseeds = "1..9"\nsample.{sample}')
    status, out, err = cli("build", tmp_path)
    assert (status, err.count("\n")) == (1, 1) and complaint in err and "9 failed" in out


def test_a_recipes_variants_load_by_name(cli, tmp_path):
    text = '[[recipes]]\nsource = "brick"\nname = "old wall é"\nsize = 8\nvariants = true\nquality = "fast"'
    build(cli, write_project(tmp_path, text))
    texture = Loader(tmp_path / "out", formats=["bc7"]).load("old wall é_normal.png")
    assert (texture.compressed, texture.role, len(texture.levels)) == ("bc7", "normal", 4)
    assert np.asarray(tx.load(tmp_path / "out" / "old wall é_height.png")).dtype == np.uint16


def test_each_set_of_maps_is_its_own_item(cli, tmp_path):
    for name in ("rock_color", "sand_color", "mud_color", "mud_albedo", "preview"):
        write_image(tmp_path / "art" / f"{name}.png")
    write_project(tmp_path, '[[images]]\nsource = "art/*_color.png"\ntarget = "unreal"\nsize = 8')
    report = build(cli, tmp_path, status=1)
    assert sources_with(report, "built") == ["art/rock", "art/sand"]
    assert "mud_albedo.png, mud_color.png could each be" in report["items"][0]["error"]
    assert tx.load(tmp_path / "out" / "T_Rock_BC.png").width == 8

    write_image(tmp_path / "art" / "sand_roughness.png")
    assert sources_with(build(cli, tmp_path, status=1), "built") == ["art/sand"]


def test_a_models_sidecars_count_as_its_content(cli, tmp_path):
    model = textured()
    model["images"][0] = {"uri": "my%20skin.png"}
    model.save(tmp_path / "a.glb"), textured().save(tmp_path / "b.glb")
    (tmp_path / "my skin.png").write_bytes(png())
    assert build(cli, write_project(tmp_path, '[[models]]\nsource = "*.glb"'))["built"] == 2

    (tmp_path / "my skin.png").write_bytes(png(waves(4, 4)))
    assert sources_with(build(cli, tmp_path, "--prune"), "built") == ["a.glb"]
    models = [load_model(tmp_path / "out" / f"{name}.model.json") for name in "ab"]
    assert [texture.width for model in models for texture in model.textures.values()] == [4, 8]


def test_a_model_takes_a_size_for_each_slot(cli, tmp_path):
    textured().save(tmp_path / "a.glb")
    build(cli, write_project(tmp_path, '[[models]]\nsource = "a.glb"\nslot-size = { base_color = 4 }'))
    assert "4×4 opaque color" in cli("inspect", tmp_path / "out" / "a.glb")[1]


def test_the_example_project(cli, tmp_path):
    report = build(cli, EXAMPLE, "-o", tmp_path)
    assert report["built"] == 19 and not any(item["warnings"] for item in report["items"])
    assert "wall_orm.png" in (tmp_path / "godot" / "wall.tres").read_text()
    assert tx.load(tmp_path / "bricks" / "brick_0008_albedo.ktx2").compressed == "bc7"
    assert Loader(tmp_path / "art", formats=["astc4x4"]).load("decals/leaf.png").compressed == "astc4x4"
    assert (tmp_path / "unreal" / "T_Planks_ORM.png").exists()
    assert {texture.width for texture in load_model(tmp_path / "models").textures.values()} == {64}
    assert build(cli, EXAMPLE, "-o", tmp_path)["unchanged"] == 19


def test_a_pattern_skips_the_report(cli, tmp_path):
    write_project(tmp_path, 'output = "."\n[[recipes]]\nsource = "*.json"\nsize = 8')
    (tmp_path / "wall.json").write_text('{"generator": "brick"}')
    assert [len(build(cli, tmp_path)["items"]) for _ in range(2)] == [1, 1]


def test_unity_guids_differ_by_folder_and_outlast_rebuilds_inside_assets(cli, tmp_path):
    def entry(source, output):
        return f'[[recipes]]\nsource = "{source}"\nsize = 8\ntarget = "unity-urp"\noutput = "{output}"\n'

    def guids(project, output):
        build(cli, write_project(tmp_path, project), "-o", output, "--force")
        return {
            name: re.search(rb"guid: (\w+)", content)[1]
            for name, content in files_in(output).items()
            if name.endswith(".meta") and "brick" in name
        }

    project, inside = entry("brick", "walls") + entry("brick", "floors"), tmp_path / "Assets" / "Baked"
    first = guids(project, inside)
    assert len(set(first.values())) == len(first) == 10
    assert guids(entry("spark", "effects") + project, inside) == first
    assert guids(project, tmp_path / "elsewhere") == first


def test_each_of_a_list_of_targets_gets_a_folder(cli, tmp_path):
    write_image(tmp_path / "art" / "rock_color.png")
    write_image(tmp_path / "art" / "notes.png")
    entry = '[[images]]\nsource = "art"\ntarget = ["Godot", "unreal"]\noutput = "rocks"'
    report = build(cli, write_project(tmp_path, entry))
    assert {"rocks/godot/rock.tres", "rocks/unreal/T_Rock_BC.png"} < set(files_in(tmp_path / "out"))
    assert [item["warnings"] for item in report["items"]] == [["rock is read without: notes.png"]] * 2


def test_a_map_added_to_a_layers_folder_is_noticed(cli, tmp_path):
    write_image(tmp_path / "scan" / "rock_color.png")
    (tmp_path / "wall.toml").write_text('version = 2\n[[layers]]\nsource = "./scan"')
    project = write_project(tmp_path, '[[recipes]]\nsource = "wall.toml"\nsize = 8')
    assert [build(cli, project)["built"] for _ in range(2)] == [1, 0]
    write_image(tmp_path / "scan" / "rock_rough.png", 9)
    assert [build(cli, project)["built"] for _ in range(2)] == [1, 0]


def test_a_trim_sheet_is_rebuilt_only_when_a_strips_files_change(cli, tmp_path):
    write_image(tmp_path / "scan" / "rock_color.png"), write_image(tmp_path / "moulding.png")
    (tmp_path / "wall.toml").write_text('generator = "brick"')
    strips = '["wall.toml:8", "scan:8", "moulding.png:8"]'
    write_project(tmp_path, f"[[trims]]\nstrips = {strips}\nsize = 16\ndensity = 16")
    (item,) = build(cli, tmp_path)["items"]
    assert [file["file"] for file in item["inputs"]] == ["wall.toml", "scan/rock_color.png", "moulding.png"]
    assert list(item["recipe"]) == ["wall", "scan", "moulding"]

    write_image(tmp_path / "unrelated.png")
    assert build(cli, tmp_path)["built"] == 0
    for change in ("moulding.png", "scan/rock_rough.png"):
        write_image(tmp_path / change, 9)
        assert [build(cli, tmp_path)["built"] for _ in range(2)] == [1, 0]


def test_a_build_keeps_the_import_files_that_godot_wrote(cli, tmp_path):
    project = write_project(tmp_path, '[[recipes]]\nsource = "sand"\nsize = 8\ntarget = "godot"')
    before, after = (tmp_path / "out" / f"sand_{slot}.png.import" for slot in ("albedo", "normal"))
    before.parent.mkdir()
    before.write_text("Godot's")
    assert build(cli, project)["built"] == 1
    after.write_text("Godot's")
    assert build(cli, project)["unchanged"] == 1 and build(cli, project, "--force", "--prune")["built"] == 1
    assert before.read_text() == after.read_text() == "Godot's"


def test_a_working_file_is_skipped_beside_the_image_exported_from_it(cli, tmp_path):
    project = write_project(tmp_path, '[[images]]\nsource = "art"')
    write_image(project / "art/wall.png")
    (project / "art/Wall.psd").write_bytes(b"8BPS")
    assert build(cli, project)["built"] == 1
