import numpy as np
import pytest

import texelier as tx
from texelier.gpu import shapes
from texelier.gpu.relief import displaced

MESHES = [shapes.plane(3), shapes.sphere(24), shapes.cube(), shapes.cube(4, bevel=0.2)]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("mesh", MESHES, ids=repr)
def test_winding_and_tangents_agree_with_positions_and_uvs(mesh):
    edges, steps = (
        values[mesh.indices[:, 1:]] - values[mesh.indices[:, :1]] for values in (mesh.positions, mesh.uvs)
    )
    faces = np.cross(edges[:, 0], edges[:, 1])
    real = np.linalg.norm(faces, axis=1) > 1e-6
    along_u, along_v = np.linalg.solve(steps[real], edges[real]).transpose(1, 0, 2)
    normals, tangents = (
        unit(values[mesh.indices[real]].mean(axis=1)) for values in (mesh.normals, mesh.tangents[:, :3])
    )
    assert (mesh.tangents[:, 3] == 1).all()
    for found, expected in [
        (normals, faces[real]),
        (tangents, along_u),
        (np.cross(normals, tangents), -along_v),
    ]:
        assert (found * unit(expected)).sum(axis=1).min() > 0.85
    assert np.abs(mesh.positions).max() == pytest.approx(1)


def test_relief_raises_white_where_the_map_has_it():
    height = tx.Texture(np.array([[65535, 0], [0, 0]], np.uint16), "data")
    raised = displaced(shapes.plane(4), height, 1, 4, 0.4).positions[:, 2].reshape(5, 5)
    np.testing.assert_allclose(raised[1::2, 1::2], [[0.3, -0.1], [-0.1, -0.1]], atol=1e-6)


def test_relief_opens_no_seam():
    cube = shapes.cube(6, bevel=0.1)
    height = tx.Texture(np.random.default_rng(5).integers(0, 65535, (8, 8), np.uint16), "data")
    after = displaced(cube, height, 1.3, 8, 0.3).positions
    together = np.linalg.norm(cube.positions[:, None] - cube.positions, axis=2) < 1e-5
    assert together.sum() > len(after)
    assert np.linalg.norm(after[:, None] - after, axis=2)[together].max() < 1e-5
