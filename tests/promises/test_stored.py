"""Files that users keep still mean what they meant. `samples` are as released: never make them again.

Each picture is 8×8, in quarters of red, green, blue and clear white.
"""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import noise_maps
from tests.support.projects import build, write_image
from texelier.assets import Loader
from texelier.assets.model import load_model
from texelier.export import Exporter
from texelier.project import jobs
from texelier.project.entries import read_project
from texelier.project.items import Item, list_items
from texelier.sources.recipe_files import recipe_to_dict
from texelier.texture.maps import factors_of

SAMPLES = Path(__file__).with_name("samples")
QUARTERS = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 0)]], np.uint8)
PICTURE = QUARTERS.repeat(4, axis=0).repeat(4, axis=1)


def meaning(texture):
    return texture.role, texture.wrap, texture.alpha, texture.cutoff


def leaves(table, prefix=""):
    for key, value in table.items():
        yield from leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


@pytest.mark.parametrize(
    ("file", "parse", "stated"),
    [
        (
            "wall.toml",
            tomllib.loads,
            {"generator": "brick", "color_brick": [0.5, 0.25, 0.125], "weathering.streaks.amount": 0.5},
        ),
        ("flower.json", json.loads, {"generator": "flower", "seed": 9, "petal.curl": 0.75}),
    ],
)
def test_a_recipe_keeps_every_value(file, parse, stated):
    loaded = dict(leaves(recipe_to_dict(tx.load_recipe(SAMPLES / file))))
    written = dict(leaves(parse((SAMPLES / file).read_text())))
    del written["version"]
    assert {key: loaded[key] for key in written} == written | stated


def test_a_ktx2_keeps_what_its_key_says():
    texture = tx.load(SAMPLES / "cut_out.ktx2")
    assert (meaning(texture), len(texture.levels)) == (("color", "clamp", "mask", 0.25), 4)
    np.testing.assert_array_equal(texture, PICTURE)


def test_a_dds_keeps_its_blocks():
    texture = tx.load((SAMPLES / "color.dds").read_bytes())
    assert (texture.role, texture.alpha, texture.compressed) == ("color", "opaque", "bc1")
    assert [len(level) for level in texture.levels] == [32, 8, 8, 8]
    np.testing.assert_array_equal(tx.decompress(texture).levels[0][..., :3], PICTURE[..., :3])


@pytest.mark.parametrize("codec", ["bc7", "astc4x4", "etc2rgba", None])
def test_variants_give_each_device_its_file(codec):
    texture = Loader(SAMPLES / "variants", formats=[codec] if codec else []).load("leaf.png")
    assert (texture.compressed, meaning(texture)) == (codec, ("color", "clamp", "mask", 0.25))
    np.testing.assert_allclose(tx.decompress(texture).levels[0].astype(int), PICTURE, atol=3 if codec else 0)


def test_an_imported_model_keeps_its_mesh_material_and_texture():
    model = load_model(SAMPLES / "model")
    ((primitive, matrix),) = model.parts()
    assert (model.nodes[0].name, matrix[:, 3].tolist()) == ("sign", [1, 2, 3, 1])
    mesh, material = primitive.mesh, primitive.material
    assert mesh.positions.tolist() == [[-1, 1, 0], [1, 1, 0], [-1, -1, 0], [1, -1, 0]]
    assert mesh.uvs.tolist() == [[0, 0], [1, 0], [0, 1], [1, 1]]
    assert mesh.indices.tolist() == [[0, 2, 1], [1, 2, 3]]
    assert (material.name, material.roughness, material.double_sided) == ("paint", 0.5, True)
    assert (material.alpha_mode, material.alpha_cutoff) == ("mask", 0.25)
    sampler, texture = (
        material.base_color_texture.sampler,
        model.textures[material.base_color_texture.texture],
    )
    assert (sampler.mag_filter, sampler.address_u, sampler.address_v) == ("nearest", "clamp", "repeat")
    assert len(texture.levels) == 4
    np.testing.assert_array_equal(texture, PICTURE)


def test_an_atlas_is_still_written_as_games_read_it():
    files = Exporter(pack={"albedo": "albedo"}).encode(noise_maps(size=(8, 4)), "disc", grid=(2, 1))
    stored = json.loads((SAMPLES / "disc_atlas.json").read_bytes())
    assert stored["cells"][1] == {"x": 4, "y": 0, "width": 4, "height": 4, "uv": [0.5, 0, 1, 1]}
    assert json.loads(files["disc_atlas.json"]).items() >= stored.items()


def test_a_project_file_keeps_its_keys():
    project = read_project(SAMPLES)
    assert project.output == SAMPLES / "built"
    walls, daisy, cut_out, relief, map_set, imported, optimized = project.entries
    assert (walls.sources, walls.output, walls.seeds) == (["brick.old", "wall.toml"], "walls", range(1, 4))
    assert (walls.options["size"], walls.options["set"]) == ((64, 32), {"weathering.streaks.amount": 0.5})
    assert (daisy.options["name"], daisy.options["pack"]) == ("daisy", {"rm": "roughness,metallic"})
    assert (cut_out.options["resize"], relief.options["resize"]) == ("blocks", (16, 16))
    assert (imported.options["limit"], optimized.options["max_size"]) == ({"images": 4}, 256)
    items = [item for _, item in list_items(project._replace(entries=[walls, daisy, cut_out, relief]), ())]
    assert len(items) == 6 + 1 + 1 + 2
    for kind, entry in ("maps", map_set), ("models", imported), ("models", optimized):
        items.append(Item(kind, entry.sources[0], entry.output, entry.options))
    for item in items:
        jobs.check(item)


def test_an_old_build_folder_is_known_as_a_builds_own(cli, tmp_path):
    folder = shutil.copytree(SAMPLES / "build", tmp_path / "game")
    (old, _) = json.loads((folder / "out/texelier-report.json").read_bytes())["items"]
    write_image(folder / "art/a.png", side=16)
    (folder / "art/b.png").unlink()

    report = build(cli, folder, "--prune")
    assert (report["built"], report["removed"]) == (1, ["b.ktx2"])
    assert tx.load(folder / "out/a.ktx2").width == 16
    (new,) = json.loads((folder / "out/texelier-report.json").read_bytes())["items"]
    assert new.keys() >= old.keys()
    assert new["outputs"][0].keys() >= old["outputs"][0].keys() == {"file", "sha256"}


def test_saved_maps_keep_their_settings():
    maps = tx.load_maps(SAMPLES / "maps")
    assert (maps.tile, maps.height_scale, maps.emissive_strength) == ((2, 0.5), 0.02, 2.5)
    assert meaning(maps.albedo) == ("color", "clamp", "mask", 0.25)
    assert factors_of(maps) == {"clearcoat": 0.5, "sheen": (0.5, 0.25, 0.125)}
    np.testing.assert_array_equal(maps.clearcoat_roughness, PICTURE[..., :1])


def test_a_stack_keeps_every_value():
    stack = tx.load_recipe(SAMPLES / "stack/wall.toml")
    found = {path.removeprefix("layers."): value for path, _, value in stack.flat()}
    stated = {
        "tile": (2, 1),
        "brick_old.set.scale": 8,
        "plaster.thickness": 0.012,
        "plaster.set.seed": 3,
        "plaster.mask.band.bottom": 0.7,
        "plaster.mask.size": 0.4,
        "water.fill": 0.3,
        "leaf_sprite.scatter.count": 40,
        "logo.decal.at.v": 0.3,
        "logo.decal.angle": 10,
    }
    assert {path: found[path] for path in stated} == stated
