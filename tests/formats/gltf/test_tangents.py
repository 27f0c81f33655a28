import json

import numpy as np
import pytest

from tests.support.gltf import run_node
from tests.support.images import corpus_file
from texelier.assets.model import import_model
from texelier.formats.gltf.tangents import corner_tangents

_MIKKTSPACE = """
const arrays = JSON.parse(require("fs").readFileSync(0)).map(values => new Float32Array(values));
console.log(JSON.stringify([...require("mikktspace").generateTangents(...arrays)]));
"""


def assert_as_mikktspace(tangents, positions, normals, uvs, triangles):
    arrays = [values[triangles].ravel().tolist() for values in (positions, normals, uvs)]
    # Its v points up and glTF's down, so its README has the sign flipped.
    expected = np.reshape(run_node("mikktspace", _MIKKTSPACE, text_in=json.dumps(arrays)), (-1, 4)) * [
        1,
        1,
        1,
        -1,
    ]
    np.testing.assert_allclose(tangents, expected, atol=1e-3)


def terrain(seed, side=12):
    """A rough grid with shuffled triangles, whose UVs are warped and mirrored about its middle."""
    rng = np.random.default_rng(seed)
    grid = np.stack(np.meshgrid(*[np.arange(side)] * 2), axis=-1).reshape(-1, 2)
    positions = np.column_stack([grid, 0 * grid[:, 0]]) + rng.normal(0, 0.2, (len(grid), 3))
    normals = rng.normal([0, 0, 1], 0.2, (len(grid), 3))
    uvs = np.abs(grid - [side // 2, 0]) / side + rng.normal(0, 0.01, grid.shape)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = rng.permutation((corner + np.array([0, 1, side, 1, side + 1, side])).reshape(-1, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return *(values.astype(np.float32) for values in (positions, normals, uvs)), triangles


@pytest.mark.parametrize("seed", range(2))
def test_mirrored_and_warped_uvs(seed):
    mesh = terrain(seed)
    tangents = corner_tangents(*mesh)
    assert set(tangents[:, 3]) == {-1, 1}
    assert_as_mikktspace(tangents, *mesh)


def test_equal_vertices_are_welded_and_fans_that_only_touch_are_not_joined():
    *attributes, triangles = terrain(2)
    holed = triangles[: len(triangles) // 2].ravel()
    mesh = *(values[holed] for values in attributes), np.arange(len(holed)).reshape(-1, 3)
    assert_as_mikktspace(corner_tangents(*mesh), *mesh)


def test_triangles_without_area_borrow_from_their_neighbours():
    positions, normals, uvs, triangles = terrain(3)
    uvs[[26, 62, 98]] = uvs[[27, 63, 99]]
    mesh = positions, normals, uvs, np.vstack([[[5, 5, 6], [40, 41, 41]], triangles])
    assert_as_mikktspace(corner_tangents(*mesh), *mesh)


def test_uvs_that_are_all_one_point_still_give_a_frame():
    positions, normals, uvs, triangles = terrain(4)
    tangents = corner_tangents(positions, normals, uvs * 0, triangles)
    assert np.allclose(np.linalg.norm(tangents[:, :3], axis=1), 1) and set(tangents[:, 3]) == {1}
    assert np.allclose((tangents[:, :3] * normals[triangles.ravel()]).sum(axis=1), 0, atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*imported without")
@pytest.mark.parametrize("name", ["NormalTangentTest.glb", "bevy_GolfBall.glb"])
def test_imported_models(name):
    mesh = import_model(corpus_file(f"glb/{name}")).meshes[0][0].mesh
    tangents = mesh.tangents[mesh.indices.ravel()]
    assert_as_mikktspace(tangents, mesh.positions, mesh.normals, mesh.uvs, mesh.indices)
