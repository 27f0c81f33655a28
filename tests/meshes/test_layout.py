import numpy as np
import pytest

from tests.support import shapes
from tests.support.gltf import Builder, Written, corpus_models, validator_errors
from tests.support.needs import need_meshes
from tests.support.packed_geometry import draco_model, pack_with_meshopt
from texelier.formats.gltf.container import json_bytes, pack
from texelier.formats.gltf.json_paths import parse_object
from texelier.formats.gltf.repacking import ImageFile, foreign_numbers, repack
from texelier.formats.gltf.writer import Writer
from texelier.meshes import unwrapping
from texelier.meshes.layout import lay_out, uv_fault
from texelier.meshes.scene import read_scene
from texelier.meshes.triangles import uv_areas


def laid_out(source, uvs="auto", size=128):
    scene = read_scene(source.glb() if isinstance(source, Builder) else source)
    return lay_out(scene, scene.parts, size, uvs)


def written(layout):
    document = layout.scene.document
    layout.write(writer := Writer(parse_object(json_bytes(document.tree))))
    files = [ImageFile.unread(document, index) for index in range(len(document.gltf.images))]
    repack(document, writer, files, foreign_numbers(document.tree))
    return pack(writer.tree, writer.binary)


def floor_with(scale, shift=0):
    return shapes.floor() | {"TEXCOORD_0": shapes.floor()["TEXCOORD_0"] * scale + shift}


@pytest.mark.parametrize(
    ("parts", "uvs", "note"),
    [
        ([shapes.sphere()], "auto", ""),
        ([floor_with(0.5, 7.8)], "auto", ""),
        ([floor_with(0.5), floor_with(0.5, 0.5)], "auto", ""),
        ([floor_with(0.5), floor_with(0.5, 1.25)], "auto", "overlap"),
        ([floor_with(2)], "auto", "overlap"),
        ([floor_with(2)], "keep", ""),
        ([floor_with(1e9)], "keep", "overlap"),
        ([floor_with((1e9, 1e-9))], "keep", "overlap"),
        ([floor_with(0, 0.3)], "auto", "collapsed"),
        ([shapes.box()], "keep", "it has no UVs"),
        ([shapes.box(), shapes.floor()], "auto", "some of it has no UVs"),
    ],
)
def test_uvs_are_replaced_only_where_they_do_not_serve(parts, uvs, note):
    need_meshes()
    layout = laid_out(shapes.model_of(*parts), uvs)
    assert note in layout.note and layout.unwrapped == bool(note) == bool(layout.note)
    if "TEXCOORD_0" in parts[0]:
        given = parts[0]["TEXCOORD_0"][parts[0]["indices"].reshape(-1, 3)]
        assert np.allclose(layout.triangles.source_uvs[: len(given)], given)


@pytest.mark.parametrize("scale", [1e-5, 1, 1e5])
def test_an_unwrap_has_one_density_in_the_scene_at_any_scale(scale):
    need_meshes()
    model = shapes.model_of(shapes.box(), scale=[-3 * scale, scale, scale])
    shapes.add(model, shapes.box((0.3, 0.5, 0.7)), scale=[scale] * 3)
    triangles = laid_out(model, size=512).triangles
    density = np.sqrt(uv_areas(triangles.uvs) / triangles.areas)
    assert density.max() < 1.05 * density.min() and uv_areas(triangles.uvs).sum() > 0.4
    assert triangles.uvs.min() >= 0 and triangles.uvs.max() <= 1


def test_a_mesh_unwrapped_in_patches_has_no_overlap(monkeypatch):
    need_meshes()
    monkeypatch.setattr(unwrapping, "_PATCH_BUDGET", 0)
    layout = laid_out(shapes.model_of(shapes.sphere()), "unwrap")
    assert uv_fault(read_scene(written(layout)).parts) == ""


def test_degenerate_and_doubled_triangles_are_ordinary():
    need_meshes()
    box = shapes.box()
    indices = np.concatenate([box["indices"].ravel(), [0, 0, 0, 1, 1, 2], box["indices"].ravel()[::-1]])
    layout = laid_out(shapes.model_of(box | {"indices": indices}))
    assert np.isfinite(layout.triangles.tangents).all()
    assert uv_fault(read_scene(written(layout)).parts) == ""


def test_joints_colours_and_morph_targets_follow_their_vertices(tmp_path):
    need_meshes()
    box = shapes.box()
    colors, joints = (box["POSITION"] * 254 + 127).astype(np.uint8), np.zeros((8, 4), np.uint8)
    joints[:, 0] = box["POSITION"][:, 1] > 0
    model = Builder()
    weights = np.tile([1.0, 0, 0, 0], (8, 1))
    primitive = shapes.add(model, box | {"JOINTS_0": joints, "WEIGHTS_0": weights}, skin=0)
    primitive["attributes"]["COLOR_0"] = model.accessor(colors, normalized=True)
    primitive["targets"] = [{"POSITION": model.accessor(box["POSITION"].astype(np.float32) * 3)}]
    bones = [model.add("nodes", children=[2]), model.add("nodes")]
    model["scenes"][0]["nodes"].append(bones[0])
    model.add("skins", joints=bones)
    times = model.accessor(np.float32([0, 1]))
    sampler = {"input": times, "output": model.accessor(np.float32([0.25, 0.75]))}
    channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
    model.add("animations", samplers=[sampler], channels=[channel])

    (tmp_path / "out.glb").write_bytes(content := written(laid_out(model)))
    result, (part,) = Written(content), read_scene(content).parts
    positions = part.vertices.floats("POSITION")
    assert len(positions) == 24
    assert np.array_equal(part.corners("POSITION"), box["POSITION"][box["indices"].reshape(-1, 3)])
    assert np.allclose(part.vertices.floats("COLOR_0"), (positions * 254 + 127) / 255)
    assert np.array_equal(part.vertices.rows("JOINTS_0")[:, 0], positions[:, 1] > 0)
    target = result["meshes"][0]["primitives"][0]["targets"][0]["POSITION"]
    assert np.array_equal(part.vertices.rows_of(target), positions * 3)
    assert result["accessors"][result["animations"][0]["samplers"][0]["output"]]["max"] == [0.75]
    # Seven attributes, the indices, the target and the animation's two: none of the old ones is left.
    assert len(result["accessors"]) == len(result["bufferViews"]) == 11
    assert validator_errors(tmp_path / "out.glb") == []


def test_vertices_that_need_no_split_stay_where_they_are():
    model = shapes.model_of(shapes.dunes(4))
    before, after = model["meshes"][0]["primitives"][0], Written(written(laid_out(model)))
    assert after["meshes"][0]["primitives"] == [
        before | {"attributes": before["attributes"] | {"TANGENT": 4}}
    ]


@pytest.mark.parametrize(("given", "used"), [((0, 0, 1, -1), (0, 0, 1, -1)), ((0, 0, 0, 1), (1, 0, 0, 1))])
def test_a_files_own_tangents_are_used_if_they_make_a_frame(given, used):
    layout = laid_out(shapes.model_of(shapes.floor() | {"TANGENT": np.tile(np.float32(given), (4, 1))}))
    assert np.allclose(layout.triangles.tangents, used)


@pytest.mark.parametrize("path", corpus_models())
def test_a_rewritten_model_has_the_triangles_and_frames_that_were_baked_for(path):
    need_meshes()
    scene = read_scene(path)
    layout = lay_out(scene, scene.parts[:3], 128)
    scene = read_scene(written(layout))
    again = lay_out(scene, scene.parts[:3], 128)
    assert not again.unwrapped
    for name in ("positions", "normals", "uvs", "tangents"):
        assert np.allclose(getattr(again.triangles, name), getattr(layout.triangles, name), atol=1e-5)


@pytest.mark.parametrize("packing", ["draco", "meshopt"])
def test_packed_geometry_is_read_and_leaves_no_trace_once_replaced(tmp_path, packing):
    need_meshes()
    box = shapes.box()
    if packing == "draco":
        model, _ = draco_model(
            box["indices"].reshape(-1, 3).astype("u4"), POSITION=box["POSITION"].astype("f4")
        )
    else:
        pack_with_meshopt(model := shapes.model_of(box))
    (tmp_path / "out.glb").write_bytes(content := written(laid_out(model)))
    assert read_scene(content).triangles.areas.sum() == pytest.approx(6, rel=1e-3)
    result = Written(content)
    assert b"compression" not in content and b"DRACO" not in content
    assert (len(result["accessors"]), len(result["buffers"])) == (5, 1)
    assert validator_errors(tmp_path / "out.glb") == []
