"""Skinned and instanced meshes are placed where the specification's formulas put them."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import texelier as tx
from tests.support.gltf import POSITIONS, Builder, only_part
from texelier.assets.model import import_model, load_model, save_model

pytestmark = pytest.mark.filterwarnings("ignore:.*imported without")

FIRST_JOINT = {"JOINTS_0": np.zeros((4, 4), "u1"), "WEIGHTS_0": np.tile(np.float32([1, 0, 0, 0]), (4, 1))}


def points(model):
    return [part.mesh.positions @ matrix[:3, :3].T + matrix[:3, 3] for part, matrix in model.parts()]


def test_vertices_follow_the_weighted_joints_and_not_their_own_node(tmp_path):
    rng, model = np.random.default_rng(0), Builder()
    locals_, binds = np.tile(np.eye(4), (2, 6, 1, 1))
    for matrices in (locals_, binds):
        matrices[:, :3] += rng.normal(size=(6, 3, 4)) * 0.1
    joints, weights = rng.integers(0, 6, (4, 8)).astype("u2"), rng.dirichlet(np.ones(8), 4).astype("f4")
    sets = {"JOINTS_0": joints[:, :4], "JOINTS_1": joints[:, 4:]}
    sets |= {"WEIGHTS_0": weights[:, :4], "WEIGHTS_1": weights[:, 4:]}
    model.quad(node={"skin": 0, "scale": [9, 0, 9], "children": [1]}, **sets)
    model.add("nodes", name="child")
    for number, matrix in enumerate(locals_):
        model.add("nodes", matrix=matrix.T.ravel().tolist(), children=[number + 3] * (number < 5))
    stored = model.view(binds.swapaxes(1, 2).astype("f4").tobytes())
    inverse = model.add("accessors", bufferView=stored, componentType=5126, type="MAT4", count=6)
    model.add("skins", joints=list(range(2, 8)), inverseBindMatrices=inverse)

    world = [np.linalg.multi_dot([np.eye(4), *locals_[: number + 1]]) for number in range(6)]
    expected = [
        sum(w * world[j] @ binds[j] @ [*point, 1] for j, w in zip(named, shares, strict=True))[:3]
        for point, named, shares in zip(POSITIONS, joints, weights, strict=True)
    ]
    result = load_model(save_model(import_model(model.glb()), tmp_path))
    assert np.allclose(points(result), [expected], atol=1e-5)
    assert result.nodes[result.nodes[1].parent].matrix[0][0] == 9


@pytest.mark.parametrize("scale", [[1, 3, 0.5], [-1, 3, 0.5]])
def test_normals_and_winding_stay_true_to_the_surface(scale):
    model, tilt = Builder(), Rotation.from_euler("xy", [0.5, 0.7])
    tangents = np.tile([*tilt.apply([1, 0, 0]), 1], (4, 1)).astype("f4")
    slanted = {"POSITION": tilt.apply(POSITIONS).astype("f4"), "TANGENT": tangents}
    normals = np.tile(tilt.apply([0, 0, 1]), (4, 1)).astype("f4")
    model.quad(node={"skin": 0}, NORMAL=normals, **slanted, **FIRST_JOINT)
    model.add("skins", joints=[model.add("nodes", scale=scale)])
    mesh = only_part(import_model(model.glb())).mesh
    a, b, c = mesh.positions[mesh.indices[0]]
    facing, along = np.cross(b - a, c - a), mesh.positions[1] - mesh.positions[0]
    assert np.allclose(mesh.normals, facing / np.linalg.norm(facing), atol=1e-5)
    assert np.allclose(mesh.tangents, [*along / np.linalg.norm(along), scale[0]], atol=1e-5)


def test_one_mesh_takes_a_pose_for_each_skin():
    model = Builder()
    model.quad(node={"skin": 0}, **FIRST_JOINT)
    model["scenes"][0]["nodes"] += [model.add("nodes", mesh=0, skin=1), model.add("nodes", mesh=0)]
    for height in (2, 7):
        model.add("skins", joints=[model.add("nodes", translation=[0, height, 0])])
    assert np.allclose(
        points(import_model(model.glb())), [POSITIONS + np.array([0, y, 0]) for y in (2, 7, 0)]
    )
    with pytest.raises(tx.TexelierError, match="strict mode refuses skins"):
        import_model(model.glb(), strict=True)


@pytest.mark.parametrize(
    ("skins", "cause"),
    [([], "no skin 0"), ([{"joints": [9]}], "index 9 is out of range"), ([{"joints": [0]}], "names a joint")],
)
def test_a_broken_skin_leaves_the_stored_pose_and_says_why(skins, cause):
    model = Builder()
    model.quad(node={"skin": 0, "scale": [2, 2, 2]}, **FIRST_JOINT | {"JOINTS_0": np.ones((4, 4), "u1")})
    model["skins"] = skins
    with pytest.warns(UserWarning, match=cause):
        assert np.allclose(points(import_model(model.glb())), [2 * POSITIONS])


def test_instances_are_placed_inside_their_node_and_count_toward_the_limit():
    model, turns = Builder(), Rotation.from_euler("z", [[0], [1], [2]])
    offsets = np.float32([[1, 0, 0], [0, 2, 0], [0, 0, 3]])
    attributes = {
        "TRANSLATION": model.accessor(offsets),
        "ROTATION": model.accessor(turns.as_quat().astype("f4")),
    }
    model.quad(
        node={"scale": [2, 1, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}
    )
    model.uses("EXT_mesh_gpu_instancing", required=True)
    expected = [(turns[i].apply(POSITIONS) + offsets[i]) * [2, 1, 1] for i in range(3)]
    assert np.allclose(points(import_model(model.glb())), expected, atol=1e-5)
    model["accessors"][0].update(count=1 << 30, bufferView=None)
    del attributes["ROTATION"]
    with pytest.raises(tx.TexelierError, match="1,073,741,824 placed primitives"):
        import_model(model.glb())
