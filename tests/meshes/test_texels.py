import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from tests.support import shapes
from tests.support.needs import need_meshes
from texelier.meshes.scanlines import texels_in


def with_uvs(shape, scale=(1, 1), shift=(0, 0)):
    return shape | {"TEXCOORD_0": shape["TEXCOORD_0"] * scale + shift}


def test_a_triangle_gets_the_centres_inside_it():
    corners = np.random.default_rng(1).uniform(-5, 20, (50, 3, 2))
    found = {tuple(row) for batch in texels_in(corners) for row in np.column_stack(batch).tolist()}
    centres = np.mgrid[-6:21, -6:21].reshape(2, -1).T
    sides, offsets = (np.roll(corners, -1, axis=1) - corners)[:, None], centres[:, None] - corners[:, None]
    turns = sides[..., 0] * offsets[..., 1] - sides[..., 1] * offsets[..., 0]
    inside = np.argwhere((turns > 0).all(axis=2) | (turns < 0).all(axis=2))
    assert found == {(triangle, *centres[centre]) for triangle, centre in inside}


def test_a_centre_on_a_shared_edge_is_in_one_triangle():
    grid = shapes.dunes(4)
    corners = grid["TEXCOORD_0"][grid["indices"].reshape(-1, 3)] * 12
    found = [(x, y) for _, xs, ys in texels_in(corners) for x, y in zip(xs, ys, strict=True)]
    assert sorted(found) == [(x, y) for x in range(12) for y in range(12)]


@pytest.mark.parametrize("shift", [(0, 0), (3, -2), (0.25, -0.5)])
def test_a_texel_shows_the_point_at_its_centre_and_uvs_repeat(shift):
    _, texels = shapes.texels_of(with_uvs(shapes.floor(), shift=shift), size=8)
    v, u = (np.mgrid[:8, :8] + 0.5) / 8
    wanted = np.stack([(u - shift[0]) % 1 * 2 - 1, 0 * u, (v - shift[1]) % 1 * 2 - 1], axis=2)
    assert np.allclose(texels.image(texels.position), wanted, atol=1e-6)
    assert np.allclose(texels.spacing, 0.25)


def test_filtering_reads_only_an_islands_own_texels_and_mips_no_background():
    left, right = (with_uvs(shapes.floor(), (0.21, 0.4), (u, 0.13)) for u in (0.11, 0.63))
    both = {name: np.concatenate([left[name], right[name] + 4 * (name == "indices")]) for name in left}
    _, texels = shapes.texels_of(both, size=32)
    island = texels.triangle // 2 + 1.0
    bare = np.zeros(32 * 32)
    bare[texels.index] = island
    places = (right["TEXCOORD_0"] * 32 - 0.5).T[::-1]
    assert np.allclose(map_coordinates(bare.reshape(32, 32), places, order=1), 2)
    assert texels.image(island).reshape(4, 8, 4, 8).mean(axis=(1, 3))[:, [0, 3]].tolist() == [[1, 2]] * 4


@pytest.mark.parametrize(
    ("flip", "scale"), [(1, [1, 1, 1]), (-1, [1, 1, 1]), (1, [-1, 1, 1]), (-1, [-2, 1, 1])]
)
def test_red_is_along_u_and_green_up_the_image_in_any_mirror(flip, scale):
    _, texels = shapes.texels_of(with_uvs(shapes.floor(), (flip, 1)), size=4, scale=scale)
    leaning = np.tile(np.float32([0.36, 0.8, -0.48]), (len(texels), 1))
    assert np.allclose(
        texels.to_tangent_space(leaning), (0.36 * flip * np.sign(scale[0]), 0.48, 0.8), atol=1e-6
    )


def test_a_shader_gets_the_normal_back_where_the_frame_is_skewed():
    _, texels = shapes.texels_of(shapes.sphere(rows=3), size=16, scale=[1, 2, 3])
    wanted = texels.normal + np.float32([0.3, 0.2, -0.1])
    x, y, z = texels.to_tangent_space(wanted).T[..., None]
    along = texels.tangent[:, :3]
    shaded = x * along + y * np.cross(texels.normal, along) * texels.tangent[:, 3:] + z * texels.normal
    assert np.abs(np.cross(shaded, wanted)).max() < 1e-4


def test_sparse_picks_give_back_a_smooth_value_within_each_island(monkeypatch):
    need_meshes()
    monkeypatch.setattr("texelier.meshes.sparse._MOST_PICKS", 1000)
    _, texels = shapes.texels_of(shapes.box(), size=128)
    sparse, side, height = texels.sparse, texels.normal @ (1, 2, 3), texels.position[:, 1]
    assert len(sparse.picks) < len(texels) / 8
    assert np.allclose(sparse.spread(side[sparse.picks]), side, atol=1e-4)
    errors = np.abs(sparse.spread(height[sparse.picks]) - height) / texels.spacing
    assert np.median(errors) < 0.01 and errors.max() < 5
