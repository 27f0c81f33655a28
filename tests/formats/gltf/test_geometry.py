import numpy as np
import pytest

from tests.support.gltf import INDICES, NORMALS, POSITIONS, UVS, Builder, only_part, textured
from texelier.assets.model import import_model


def mesh_of(model):
    return only_part(import_model(model.glb())).mesh


def corners(mesh, attribute="positions"):
    return getattr(mesh, attribute)[mesh.indices]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32, None])
def test_indexed_or_not_gives_the_same_triangles(dtype):
    model = Builder()
    if dtype:
        model.quad(indices=INDICES.astype(dtype))
    else:
        model.quad(
            indices=None, POSITION=POSITIONS[INDICES], NORMAL=NORMALS[INDICES], TEXCOORD_0=UVS[INDICES]
        )
    mesh = mesh_of(model)
    assert np.array_equal(corners(mesh).reshape(-1, 3), POSITIONS[INDICES])
    assert np.array_equal(corners(mesh, "uvs").reshape(-1, 2), UVS[INDICES])


@pytest.mark.parametrize(
    ("mode", "triangles"), [(5, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])]
)
def test_strips_and_fans_wind_as_the_specification_says(mode, triangles):
    points = np.random.default_rng(0).random((5, 3), np.float32)
    model = Builder()
    model.quad(indices=None, POSITION=points, NORMAL=None, TEXCOORD_0=None)["mode"] = mode
    assert np.array_equal(corners(mesh_of(model)), points[triangles])


def test_interleaved_attributes():
    model = Builder()
    primitive = model.quad()
    view = model.view(bytes(4) + np.hstack([UVS * 3, POSITIONS * 2]).tobytes(), byteStride=20)
    for semantic, offset in (("TEXCOORD_0", 4), ("POSITION", 12)):
        model["accessors"][primitive["attributes"][semantic]].update(bufferView=view, byteOffset=offset)
    mesh = mesh_of(model)
    assert np.array_equal(mesh.positions, POSITIONS * 2) and np.array_equal(mesh.uvs, UVS * 3)


@pytest.mark.parametrize("has_base", [True, False])
def test_sparse_rows_replace_stored_ones_or_zeros(has_base):
    model = Builder()
    position = model.quad()["attributes"]["POSITION"]
    accessor = model["accessors"][position]
    accessor["sparse"] = {
        "count": 2,
        "indices": {"bufferView": model.view(bytes([9, 1, 3])), "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": model.view(np.float32([[5, 6, 7], [8, 9, 10]]).tobytes())},
    }
    if not has_base:
        del accessor["bufferView"]
    expected = POSITIONS * has_base
    expected[[1, 3]] = [5, 6, 7], [8, 9, 10]
    assert np.array_equal(mesh_of(model).positions, expected)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16])
def test_quantised_attributes(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    model = Builder()
    model.uses("KHR_mesh_quantization", required=True)
    attributes = model.quad(
        POSITION=(POSITIONS + 1).astype(dtype) * 50,
        NORMAL=np.tile(np.int8([0, 90, 90]), (4, 1)),
        TEXCOORD_0=np.array([[low, high]] * 4, dtype),
        COLOR_0=np.full((4, 3), 51, np.uint8),
    )["attributes"]
    for semantic in ("NORMAL", "TEXCOORD_0", "COLOR_0"):
        model["accessors"][attributes[semantic]]["normalized"] = True
    mesh = mesh_of(model)
    assert np.array_equal(mesh.positions, (POSITIONS + 1) * 50)
    assert mesh.uvs[0].tolist() == [-1 if low else 0, 1]
    assert np.allclose(mesh.normals, [0, 0.5**0.5, 0.5**0.5])
    assert np.allclose(mesh.colors, [0.2, 0.2, 0.2, 1])


def test_missing_normals_become_flat_and_keep_the_uvs():
    folded = POSITIONS.copy()
    folded[3] = 0, 0, -2
    model = Builder()
    model.quad(POSITION=folded, NORMAL=None, TANGENT=np.ones((4, 4), np.float32))
    mesh = mesh_of(model)
    assert np.allclose(corners(mesh, "normals")[0], [0, 0, 1])
    assert np.allclose(corners(mesh, "normals")[1], np.array([1, -1, 0]) / 2**0.5)
    assert np.array_equal(corners(mesh, "uvs").reshape(-1, 2), UVS[INDICES])
    assert mesh.tangents is None


@pytest.mark.parametrize(
    ("uvs", "tangent"),
    [(UVS, (1, 0, 0, 1)), (UVS[[1, 0, 3, 2]], (-1, 0, 0, -1)), (UVS[[2, 3, 0, 1]], (1, 0, 0, -1))],
)
@pytest.mark.parametrize("uv_set", [0, 1])
def test_tangents_follow_the_uv_set_of_the_normal_map(uvs, tangent, uv_set):
    model = Builder()
    sets = {"TEXCOORD_0": UVS[:, ::-1].copy(), f"TEXCOORD_{uv_set}": uvs}
    model.quad(model.material(normalTexture=model.texture() | {"texCoord": uv_set}), **sets)
    assert mesh_of(model).tangents.tolist() == [list(tangent)] * 4


def test_given_tangents_are_kept():
    model = Builder()
    model.quad(model.material(normalTexture=model.texture()), TANGENT=np.float32([[0, 1, 0, -1]] * 4))
    assert mesh_of(model).tangents.tolist() == [[0, 1, 0, -1]] * 4


def test_a_primitive_takes_only_the_vertices_that_it_uses():
    model = Builder()
    model.quad(indices=INDICES[3:])
    mesh = mesh_of(model)
    assert len(mesh.positions) == 3 and np.array_equal(corners(mesh)[0], POSITIONS[INDICES[3:]])


@pytest.mark.parametrize("uv_set", [0, 1, 3])
def test_a_warning_names_a_missing_uv_set(uv_set):
    model = textured()
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = uv_set
    attributes = model["meshes"][0]["primitives"][0]["attributes"]
    attributes["TEXCOORD_2"] = attributes.pop("TEXCOORD_0")
    with pytest.warns(UserWarning, match=rf"meshes\[0\].primitives\[0\] has no TEXCOORD_{uv_set}"):
        import_model(model.glb())


def test_any_two_uv_sets_can_be_read():
    model = Builder()
    material = model.material(model.texture(), occlusionTexture=model.texture() | {"texCoord": 3})
    model.quad(material, TEXCOORD_1=UVS * 2, TEXCOORD_3=UVS * 4)
    part = only_part(import_model(model.glb()))
    assert np.array_equal(part.mesh.uv_sets[part.material.occlusion_texture.uv_set], UVS * 4)
    assert np.array_equal(part.mesh.uv_sets[part.material.base_color_texture.uv_set], UVS)


def test_nodes_scale_then_rotate_then_move_under_their_parents():
    model = Builder()
    model.quad(node={"translation": [1, 0, 0], "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "scale": [2, 1, 1]})
    columns = [3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 5, 1]
    model["scenes"][0]["nodes"] = [model.add("nodes", name="top", matrix=columns, children=[0])]
    model.add("nodes", name="in no scene", mesh=0)
    imported = import_model(model.glb())
    assert [(node.name, node.parent, node.mesh) for node in imported.nodes] == [
        ("top", None, None),
        ("", 0, 0),
    ]
    ((_, matrix),) = imported.parts()
    assert np.allclose(matrix @ [1, 0, 0, 1], [3, 6, 5, 1])


def test_a_tree_may_be_deeper_than_the_call_stack():
    model = Builder()
    model.quad()
    for child in range(3000):
        model["scenes"][0]["nodes"] = [model.add("nodes", translation=[1, 0, 0], children=[child])]
    ((_, matrix),) = import_model(model.glb()).parts()
    assert matrix[0, 3] == 3000
