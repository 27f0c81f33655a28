"""Draco primitives against npm's decoder."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import Builder, Written, only_part
from tests.support.packed_geometry import draco_model, sheet
from texelier.assets.model import Limits, import_model, optimize_model
from texelier.formats.gltf import draco

TRIANGLES, POSITIONS, NORMALS, UVS = sheet(9)
NAME = "KHR_draco_mesh_compression"


def packing(model):
    return model["meshes"][0]["primitives"][0]["extensions"][NAME]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"sequential": True}, {"metadata": True}])
def test_every_attribute_is_what_the_reference_decodes(options, tmp_path):
    model, rng = Builder(), np.random.default_rng(0)
    model, expected = draco_model(
        TRIANGLES,
        model,
        model.material(model.texture()),
        **options,
        TEXCOORD_1=rng.integers(0, 1 << 16, (81, 2)).astype("u2"),
        COLOR_0=rng.integers(0, 256, (81, 4)).astype("u1"),
        TANGENT=np.tile(np.float32([0, 1, 0, -1]), (81, 1)),
        NORMAL=NORMALS,
        POSITION=POSITIONS,
        TEXCOORD_0=UVS,
    )
    expected["TEXCOORD_1"] /= 65535
    expected["COLOR_0"] /= 255
    optimize_model(model.glb(), tmp_path / "small.glb", max_size=4)
    before, after = Written(model.glb()), Written((tmp_path / "small.glb").read_bytes())
    assert after.view(packing(after)["bufferView"]) == before.view(packing(before)["bufferView"])
    for source in (model.glb(), tmp_path / "small.glb"):
        mesh = only_part(import_model(source)).mesh
        ours = mesh.uvs2, mesh.colors, mesh.tangents, mesh.normals, mesh.positions, mesh.uvs
        for rows, (name, corners) in zip(ours, expected.items(), strict=True):
            assert np.allclose(rows[mesh.indices], corners, atol=1e-6), name


def test_the_stream_counts_where_the_accessors_disagree():
    model, expected = draco_model(TRIANGLES, POSITION=POSITIONS, NORMAL=NORMALS)
    for accessor in model["accessors"]:
        accessor["count"] = 100_000
    mesh = only_part(import_model(model.glb())).mesh
    assert np.array_equal(mesh.positions[mesh.indices], expected["POSITION"])


@pytest.mark.filterwarnings("ignore:.*imported without")
def test_a_skin_inside_draco_data():
    joints, weights = np.tile(np.uint8([1, 0, 0, 0]), (81, 1)), np.tile(np.uint8([255, 0, 0, 0]), (81, 1))
    model, expected = draco_model(TRIANGLES, POSITION=POSITIONS, JOINTS_0=joints, WEIGHTS_0=weights)
    bones = [model.add("nodes"), model.add("nodes", translation=[0, 5, 0])]
    model["nodes"][0]["skin"] = model.add("skins", joints=bones)
    mesh = only_part(import_model(model.glb())).mesh
    assert np.allclose(mesh.positions[mesh.indices], expected["POSITION"] + [0, 5, 0])


@pytest.mark.parametrize("options", [{}, {"sequential": True, "metadata": True}])
def test_the_limit_goes_by_the_streams_header_and_comes_before_decoding(options, monkeypatch):
    model, _ = draco_model(TRIANGLES, POSITION=POSITIONS, **options)
    model["accessors"][-1]["count"] = 3
    monkeypatch.delattr(draco, "decode")
    with pytest.raises(tx.TexelierError, match="128 triangles so far, and the limit 'triangles' is 127"):
        import_model(model.glb(), limits=Limits(triangles=127))
    with pytest.raises(tx.TexelierError, match=f"strict mode refuses the extension {NAME}"):
        import_model(model.glb(), strict=True)


def test_faults_are_named():
    model, _ = draco_model(TRIANGLES, POSITION=POSITIONS)
    packing(model)["attributes"]["POSITION"] = 7
    for length, complaint in [(None, "has no attribute 7"), (30, "damaged or cut off"), (8, "cut off")]:
        if length:
            model["bufferViews"][-1]["byteLength"] = length
        with pytest.raises(tx.TexelierError, match=rf"primitives\[0\].extensions.{NAME}: .*{complaint}"):
            import_model(model.glb())
