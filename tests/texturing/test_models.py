"""What `texelier model texture` keeps of a file, what it writes, and what it refuses."""

import json

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import CORPUS, Builder, Written, corpus_models, png, validator_errors
from tests.support.gpu import gpu_device
from tests.support.needs import need_meshes
from tests.support.probes import Probe, corners_of, rows_of
from tests.support.props import box, glb
from tests.support.stacks import BLUE, Flat

pytestmark = pytest.mark.filterwarnings("ignore:material '")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    need_meshes()
    monkeypatch.chdir(tmp_path)
    lid = {"POSITION": box((1, 0.1, 1), (0, 0.6, 0)), "material": "Lid/top"}
    (tmp_path / "box.glb").write_bytes(glb({"POSITION": box(), "material": "body"}, lid))


def written(path):
    return Written(path.read_bytes())


def color_of(file, material):
    return file.pixels_of(material["pbrMetallicRoughness"]["baseColorTexture"])[0, 0, :3].tolist()


def test_other_materials_stay_and_the_old_images_go(tmp_path):
    model, kept = Builder(), png()
    settings = {"name": "a", "doubleSided": True, "extras": {"id": 7}}
    texture = model.texture(kept + b"old", magFilter=9728)
    old = model.material(texture, **settings, extensions={"KHR_materials_unlit": {}})
    model.uses("KHR_materials_unlit", required=True)
    model.quad(old)
    model.quad(model.material(model.texture(kept, wrapS=33071), name="b"), node={"translation": [3, 0, 0]})
    tx.texture_model(model.glb(), "out.glb", {"a": Flat()}, size=8)

    file = written(tmp_path / "out.glb")
    new, other = file["materials"]
    info = other["pbrMetallicRoughness"]["baseColorTexture"]
    assert settings.items() <= new.items() and color_of(file, new) == [255, 0, 0]
    assert file.file_of(info) == kept
    assert file["samplers"][file["textures"][info["index"]]["sampler"]] == {"wrapS": 33071}
    assert (len(file["images"]), len(file["textures"]), len(file["samplers"])) == (4, 4, 2)
    assert b"old" not in file.binary and "extensionsRequired" not in file
    assert validator_errors(tmp_path / "out.glb") == []


def test_what_is_not_shown_keeps_its_material_and_unknown_extensions_their_numbers(tmp_path):
    model = Builder()
    shared = model.material(model.texture(), name="a")
    model.quad(shared), model.quad(shared)
    model["scenes"][0]["nodes"].pop()
    model["extensions"] = {"ACME_cookie": {"image": 0}}
    model.uses("ACME_cookie")
    tx.texture_model(model.glb(), "out.glb", Flat(), size=8)
    file = written(tmp_path / "out.glb")
    assert [mesh["primitives"][0]["material"] for mesh in file["meshes"]] == [1, 0]
    assert (
        file["materials"][0] == model["materials"][0] and file.view(file["images"][0]["bufferView"]) == png()
    )


@pytest.mark.skipif(not (CORPUS / "glb/Fox.glb").exists(), reason="needs the corpus")
def test_a_skin_and_its_animations_survive(tmp_path):
    tx.texture_model(CORPUS / "glb/Fox.glb", "fox.glb", Flat(), size=16, unit="1cm")
    before, after = written(CORPUS / "glb/Fox.glb"), written(tmp_path / "fox.glb")

    def motion(file):
        samplers = [sampler for animation in file["animations"] for sampler in animation["samplers"]]
        accessors = [
            file["skins"][0]["inverseBindMatrices"],
            *(each[key] for each in samplers for key in ("input", "output")),
        ]
        primitive = file["meshes"][0]["primitives"][0]
        corners = [
            corners_of(file, primitive, name) for name in ("POSITION", "JOINTS_0", "WEIGHTS_0", "TEXCOORD_0")
        ]
        return [rows.tobytes() for rows in (*corners, *(rows_of(file, index) for index in accessors))]

    assert motion(after) == motion(before) and after["nodes"] == before["nodes"]


def test_the_corpus_comes_out_valid(tmp_path):
    models = [case.values[0] for case in corpus_models() if case.values[0]]
    if not models:
        pytest.skip("needs the corpus")
    # That one has many dense meshes, and is slow.
    models = [path for path in models if path.stem != "ClearCoatTest"]
    for path in models:
        assert tx.texture_model(path, f"{path.stem}.glb", Flat(), size=16)["materials"]
    assert validator_errors(*(tmp_path / f"{path.stem}.glb" for path in models)) == []


def test_degenerate_triangles_are_ordinary(tmp_path):
    corners = np.concatenate([box(), np.zeros((1, 3, 3)), [[(0, 0, 0), (1, 0, 0), (2, 0, 0)]]])
    tx.texture_model(glb({"POSITION": corners}), "out.glb", Flat(), size=32)
    assert Probe((tmp_path / "out.glb").read_bytes()).red.min() > 0.99
    assert validator_errors(tmp_path / "out.glb") == []


def test_the_command_picks_by_name_and_writes_for_an_engine(cli, tmp_path):
    tx.save(tx.Texture(np.full((4, 4, 3), (0, 255, 0), np.uint8), "color"), "green.png")
    words = "box.glb out/prop.glb --material green.png --material Lid/top=green.png --size 16"
    words += " --target godot --json"
    status, output, _ = cli("model", "texture", *words.split(), "--set", "roughness=0.2")
    report, file = json.loads(output), written(tmp_path / "out/prop.glb")
    assert status == 0
    assert [(row["name"], row["unwrapped"]) for row in report["materials"]] == [
        ("body", True),
        ("Lid/top", True),
    ]
    assert sorted(report["files"]) == sorted(
        str(path.relative_to(tmp_path)) for path in (tmp_path / "out").iterdir()
    )
    assert {"prop_body.tres", "prop_Lid_top.tres"} < {path.name for path in (tmp_path / "out").iterdir()}
    assert np.asarray(tx.load("out/prop_body_orm.png"))[0, 0, 1] == 51
    assert color_of(file, file["materials"][1]) == [0, 255, 0]


def test_a_table_has_a_recipe_for_the_rest_and_the_output_may_be_the_input(tmp_path):
    with pytest.warns(UserWarning, match="material '(body|Lid/top)': it has no UVs, so it is unwrapped"):
        tx.texture_model("box.glb", "box.glb", {"body": Flat(color=BLUE), "*": Flat()}, size=16)
    file = written(tmp_path / "box.glb")
    assert [color_of(file, material) for material in file["materials"]] == [[0, 0, 255], [255, 0, 0]]


def test_with_a_target_the_output_may_be_a_folder(tmp_path):
    tx.texture_model("box.glb", "out", {"body": Flat()}, size=16, target="unreal")
    assert (tmp_path / "out/box.glb").is_file() and len(list((tmp_path / "out").iterdir())) > 3


def test_a_model_that_is_too_large_for_its_material_gets_a_note():
    with pytest.warns(UserWarning, match="unwrapped|is 150 m across.*give the length of its unit") as notes:
        tx.texture_model(glb({"POSITION": box((150, 20, 20))}), "out.glb", Flat(), size=16)
    assert len(notes) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("box.glb out.glb", "--material"),
        ("box.glb out.glb --material bodi=paint", "body"),
        ("box.glb out.glb --material brik", "brick"),
        ("box.glb out.glb --material paint --material dust", "two recipes"),
        ("box.glb out.glb --material body=", "NAME=RECIPE"),
        ("box.glb out.png --material paint", ".glb or .gltf"),
        ("box.glb out.glb --material paint --size 9000", "8192"),
        ("box.glb out.glb --material paint --unit far", "unit must be a length"),
        ("box.glb out.glb --material paint --unit 0", "unit must be from"),
        ("box.glb out.glb --material paint --target doom", "godot"),
        ("box.glb out.glb --material paint --limit triangles=5", "triangles"),
        ("absent.glb out.glb --material paint", "absent.glb"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, tmp_path, words, cause):
    status, _, error = cli("model", "texture", *words.split())
    assert status == 2 and cause in error and [path.name for path in tmp_path.iterdir()] == ["box.glb"]


def test_a_preview_shows_a_material_on_a_model(cli, tmp_path):
    gpu_device()
    tx.save(tx.Texture(np.full((4, 4, 3), (0, 255, 0), np.uint8), "color"), "green.png")
    assert cli("preview", "green.png", "--shape", "box.glb", "--size", 32)[0] == 0
    red, green, blue = np.asarray(tx.load("box_green_preview.png"))[16, 16, :3].astype(int)
    assert green > max(red, blue) + 60
    assert "no --tiles" in cli("preview", "paint", "--shape", "box.glb", "--tiles", 2)[2]
    assert "--shape prop.glb" in cli("preview", "paint", "--unit", "1cm")[2]
