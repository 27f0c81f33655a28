import json
import sys
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support import shapes
from tests.support.gltf import Builder, Written, validator_errors
from tests.support.needs import need_meshes, need_module
from texelier.errors import InputError
from texelier.meshes.layout import uv_fault
from texelier.meshes.maps import write_mesh_maps
from texelier.meshes.scene import read_scene

trimesh = need_module("trimesh")


def decoded(folder, name, number=0):
    """One set's maps, by the ranges that the record states."""
    record, maps = json.loads((folder / f"{name}.maps.json").read_text()), {}
    for kind, file in record["sets"][number]["files"].items():
        pixels, (black, white) = tx.load(folder / file, role="data").levels[0], record["ranges"][kind]
        maps[kind] = black + np.subtract(white, black) * pixels / (65535 if pixels.dtype == np.uint16 else 1)
    return maps


@pytest.mark.parametrize("format", ["png", "exr"])
def test_a_spheres_files_decode_to_its_known_values(tmp_path, format):
    need_meshes()
    source = shapes.model_of(shapes.sphere(2, centre=(1, 2, 3))).save(tmp_path / "ball.glb")
    files = write_mesh_maps(source, tmp_path / "out", size=32, samples=8, format=format)
    kinds = ["position", "world_normal", "occlusion", "curvature", "thickness"]
    assert [file.name for file in files] == [*(f"ball_{kind}.{format}" for kind in kinds), "ball.maps.json"]
    maps = decoded(tmp_path / "out", "ball")
    assert np.allclose(maps["position"], maps["world_normal"] * 2 + (1, 2, 3), atol=0.02)
    assert maps["world_normal"][0, :, 1].min() > 0.99
    for kind, value in {"occlusion": 1, "curvature": 0.5, "thickness": 4}.items():
        assert np.allclose(maps[kind], value, rtol=0.01)


def test_a_high_mesh_gives_a_tangent_space_map_and_one_elsewhere_a_warning(tmp_path):
    need_meshes()
    low = shapes.model_of(shapes.floor()).save(tmp_path / "low.glb")
    high = shapes.model_of(shapes.dunes()).save(tmp_path / "high.glb")
    write_mesh_maps(low, tmp_path, size=16, samples=1, high=high)
    z, x = (np.mgrid[:16, :16].reshape(2, -1) + 0.5) / 8 - 1
    wanted = shapes.dune_normals(x, z)[:, [0, 2, 1]] * (1, -1, 1)
    assert np.allclose(decoded(tmp_path, "low")["normal"].reshape(-1, 3), wanted, atol=0.005)

    shapes.model_of(shapes.dunes(), translation=[0, 1, 0]).save(high)
    with pytest.warns(UserWarning, match="100% of the texels stay flat"):
        write_mesh_maps(low, tmp_path, size=16, samples=1, high=high)
    assert np.allclose(decoded(tmp_path, "low")["normal"], (0, 0, 1), atol=1e-4)
    write_mesh_maps(low, tmp_path, size=16, samples=1, high=high, distance=1.5)
    assert np.allclose(decoded(tmp_path, "low")["normal"].reshape(-1, 3), wanted, atol=0.005)


def test_an_unwrapped_model_is_written_without_the_textures_that_no_longer_fit(tmp_path):
    need_meshes()
    model = Builder()
    shapes.add(model, shapes.floor(), model.material(model.texture(), name="ground"))
    tiling = shapes.sphere(rows=4) | {"TEXCOORD_0": shapes.sphere(rows=4)["TEXCOORD_0"] * 3}
    shapes.add(model, tiling, model.material(model.texture(), factors={"roughnessFactor": 0.3}, name="ball"))
    with pytest.warns(UserWarning, match="yard_ball: its UVs overlap, so it is unwrapped"):
        write_mesh_maps(model.save(tmp_path / "yard.glb"), tmp_path, size=32, samples=1)
    result = tmp_path / "yard_unwrapped.glb"
    ground, ball = (item["pbrMetallicRoughness"] for item in Written(result.read_bytes())["materials"])
    assert "baseColorTexture" in ground and ball == {"roughnessFactor": 0.3}
    assert uv_fault(read_scene(result).parts[1:]) == "" and validator_errors(result) == []


def test_materials_with_uvs_of_their_own_get_a_set_each_under_safe_names(tmp_path):
    need_meshes()
    model = Builder()
    for height, name in enumerate(["../Oak", "oak", None]):
        shapes.add(model, shapes.floor(), model.material(name=name), translation=[0, height, 0])
    files = write_mesh_maps(model.save(tmp_path / "shelf.glb"), tmp_path / "out", size=4, samples=1)
    assert [file.stem for file in files[:-1:5]] == [
        f"shelf_{name}_position" for name in ("Oak", "oak_2", "material")
    ]
    assert np.allclose(decoded(tmp_path / "out", "shelf", 2)["position"][..., 1], 2)


def test_the_command_takes_an_stl_and_says_that_it_unwraps_it(cli, tmp_path):
    need_meshes()
    trimesh.creation.box().export(source := tmp_path / "Crate.STL", "stl")
    status, out, err = cli("model", "maps", source, "-o", tmp_path, "--size", 16, "--reach", "5cm", "--json")
    assert status == 0 and "it has no UVs, so it is unwrapped" in err
    assert set(map(Path, json.loads(out)["files"])) == set(tmp_path.iterdir()) - {source}
    assert np.allclose(decoded(tmp_path, "Crate")["thickness"], 1, atol=1e-3)
    assert "the limit is 11" in cli("model", "maps", source, "--limit", "triangles=11")[2]


def test_without_the_extra_the_maps_that_need_no_rays_are_written(tmp_path, monkeypatch):
    for module in ("xatlas", "embreex", "embreex.rtcore_scene"):
        monkeypatch.setitem(sys.modules, module, None)
    floor = shapes.model_of(shapes.floor()).save(tmp_path / "floor.glb")
    with pytest.raises(tx.TexelierError, match=r"crate.glb: it has no UVs: unwrapping needs .*\[meshes\]"):
        write_mesh_maps(shapes.model_of(shapes.box()).save(tmp_path / "crate.glb"), tmp_path / "out")
    with pytest.raises(tx.TexelierError, match=r"tracing .*\[meshes\]"):
        write_mesh_maps(floor, tmp_path / "out", high=floor)
    assert not (tmp_path / "out").exists()
    with pytest.warns(UserWarning, match="occlusion and thickness are left out"):
        write_mesh_maps(floor, tmp_path, size=4)
    assert list(decoded(tmp_path, "floor")) == ["position", "world_normal", "curvature"]


def test_no_input_is_overwritten(tmp_path):
    need_meshes()
    low = shapes.model_of(shapes.box()).save(tmp_path / "crate.glb")
    high = shapes.model_of(shapes.box()).save(tmp_path / "crate_unwrapped.glb")
    with pytest.raises(InputError, match="is an input"):
        write_mesh_maps(low, tmp_path, size=8, high=high)
    assert set(tmp_path.iterdir()) == {low, high}


@pytest.mark.parametrize(
    "options",
    [
        {"size": 9000},
        {"size": (4, 8)},
        {"samples": 0},
        {"reach": -1},
        {"distance": 1},
        {"format": "jpeg"},
        {"name": "a/b"},
    ],
)
def test_a_bad_option_is_named_before_anything_is_read(tmp_path, options):
    with pytest.raises(InputError, match=next(iter(options))):
        write_mesh_maps(tmp_path / "absent.glb", tmp_path, **options)
