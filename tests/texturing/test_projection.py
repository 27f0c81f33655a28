"""A material lies in space at its real size, whatever the UVs are."""

import numpy as np
import pytest

import texelier as tx
from tests.support.probes import textured, unit
from tests.support.props import ball, box, glb, grid, lathe
from tests.support.stacks import Flat
from texelier.field import RGB, TAU, cos, fract, sin, smoothstep
from texelier.recipes import Surface, SurfaceRecipe, param

DEPTH = 0.04


class Waves(SurfaceRecipe):
    """Red follows v and green follows u. The height is a wave on each."""

    count: float = param.number(2.0, 1, 64, "Waves a metre.")
    depth: float = param.number(DEPTH, 0, 1, "In metres.")

    @staticmethod
    def surface(p, uv):
        down, across = (0.5 + 0.5 * sin(axis * p.count * TAU) for axis in (uv.v, uv.u))
        height = (down + across) / 2
        return Surface(height=height, albedo=RGB(down, across, 0), roughness=0.5, height_scale=p.depth)


class Blocks(SurfaceRecipe):
    """White blocks, 8 a metre, over black joints."""

    @staticmethod
    def surface(p, uv):
        on = smoothstep(-0.1, 0.1, cos(uv.u * 8 * TAU) + 0.5) * (abs(fract(uv.v * 8) - 0.5) < 0.4)
        return Surface(height=on, albedo=RGB(on, on, on), roughness=0.5, height_scale=0.005)


class Brushed(SurfaceRecipe):
    """Glass with a highlight 30° above +u, a coat in bands, and a slope that its height lacks."""

    @staticmethod
    def surface(p, uv):
        extras = {"anisotropy": 0.8, "anisotropy_rotation": 1 / 12, "transmission": 0.5, "ior": 1.3}
        coat, glow = 0.5 + 0.5 * sin(uv.v * TAU), RGB(0, 1, 0)
        return Surface(height=0.5, albedo=RGB(1, 1, 1), roughness=0.3, bump=(0.3, -0.2), clearcoat=coat,
                       emissive=glow, emissive_intensity=3.0, **extras)  # fmt: skip


def wave(metres, count=2):
    return 0.5 + 0.5 * np.sin(metres * count * 2 * np.pi)


def about_y(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])


SQUARE = grid(np.array([[(-1, -1), (1, -1)], [(-1, 1), (1, 1)]]) / 2)
# For the faces +X, −X, +Y, −Y, +Z and −Z: mirrored, turned, plain, small, sheared and stretched.
ISLANDS = [
    [[-0.3, 0], [0, 0.3]], [[0.16, 0.13], [-0.13, 0.16]], [[0.3, 0], [0, 0.3]],
    [[0.1, 0], [0, 0.1]], [[0.06, 0.25], [0.35, 0.04]], [[0.14, 0], [0, 0.45]],
]  # fmt: skip
# The last row of islands lies outside 0 to 1.
ODD_UVS = np.concatenate(
    [
        SQUARE @ np.transpose(shape) + ((i % 3 + 0.5) / 3, 0.25 + 2.5 * (i // 3))
        for i, shape in enumerate(ISLANDS)
    ]
)
TURN, SIDES = about_y(25), np.array([0.9, 0.8, 0.7])


@pytest.fixture(scope="module")
def odd_box():
    return glb({"POSITION": box(SIDES) @ TURN.T + (30, 2, -5), "TEXCOORD_0": ODD_UVS})


def on_walls(probe):
    """The points well inside the odd box's front and sides, and how far round and up they are."""
    x, y, z = ((probe.position - (30, 2, -5)) @ TURN + SIDES / 2).T
    facing = np.rint(probe.normal @ TURN)
    around = np.select([facing[:, 0] > 0, facing[:, 0] < 0], [0.9 + 0.7 - z, z - 0.7], x)
    inside = (np.minimum(np.abs(np.c_[x, y, z]), np.abs(np.c_[x, y, z] - SIDES)) < 0.04).sum(axis=1) == 1
    walls = inside & (facing[:, 1] == 0) & (facing[:, 2] >= 0)
    return walls, around[walls], y[walls]


@pytest.fixture(scope="module")
def wavy_box(odd_box):
    return textured(odd_box, Waves(), 256)


def test_the_tile_is_wrapped_round_a_box_at_its_real_size(wavy_box):
    walls, around, up = on_walls(wavy_box)
    assert np.array_equal(wavy_box.corners("TEXCOORD_0"), np.float32(ODD_UVS))
    np.testing.assert_allclose(wavy_box.color[walls, 0], wave(-up), atol=0.04)
    np.testing.assert_allclose(wavy_box.color[walls, 1], wave(around), atol=0.04)


def test_normals_are_right_on_mirrored_turned_and_sheared_islands(wavy_box):
    walls, around, up = on_walls(wavy_box)
    normal, steepest = wavy_box.normal[walls], DEPTH / 4 * 2 * 2 * np.pi
    rise = np.cos(around * 4 * np.pi)[:, None] * np.cross((0, 1, 0), normal) - np.outer(
        np.cos(up * 4 * np.pi), (0, 1, 0)
    )
    agreement = (unit(normal - steepest * rise) * wavy_box.shading_normal[walls]).sum(axis=1)
    assert np.degrees(np.arccos(agreement.min())) < 1.2
    assert set(wavy_box.at("TANGENT")[walls, 3].round()) == {-1, 1}


def test_courses_are_level_and_their_normals_right_round_a_pillar():
    positions, normals = lathe([(0.4, 1), (0.4, 0)], 40)
    probe = textured(glb({"POSITION": positions, "NORMAL": normals}), Waves())
    inside = np.abs(probe.y - 0.5) < 0.45
    np.testing.assert_allclose(probe.red[inside], wave(-probe.y[inside]), atol=0.04)
    upward = np.cos(probe.y * 4 * np.pi) * DEPTH * np.pi
    np.testing.assert_allclose(probe.shading_normal[inside, 1], upward[inside], atol=0.025)


def test_a_roof_is_not_stretched():
    roof = grid(np.array([[(0, 0.6, 0), (1, 0.6, 0)], [(0, 0, 0.8), (1, 0, 0.8)]]))
    probe = textured(glb({"POSITION": roof}), Waves())
    assert np.abs(probe.color[:, :2] - np.c_[wave(-probe.y / 0.6), wave(probe.x)]).mean() < 0.01


def test_a_built_in_surface_repeats_only_at_a_tile_that_is_asked_for():
    wall = box((2, 2, 2))[8:10]
    model = glb({"POSITION": wall, "TEXCOORD_0": wall[..., :2] / 2 + 0.5})
    free, held = (textured(model, tx.recipe("dust", tile=tile)).image("baseColor") for tile in (None, "1m"))
    assert np.abs(held[:, :64].astype(int) - held[:, 64:]).max() <= 1
    assert np.abs(free[:, :64].astype(int) - free[:, 64:]).mean() > 1


def test_a_model_in_centimetres_matches_one_in_metres():
    metres, centimetres = (
        textured(glb({"POSITION": box(SIDES * scale), "TEXCOORD_0": ODD_UVS}), Waves(), 64, unit=unit)
        for scale, unit in ((1, 1), (100, "1cm"))
    )
    for slot in ("baseColor", "normal"):
        np.testing.assert_allclose(centimetres.read(slot), metres.read(slot), atol=0.01)


def test_detail_that_an_island_cannot_hold_fades_to_its_mean(odd_box):
    probe = textured(odd_box, Waves(count=20), 256)
    sparse, dense = (probe.red[probe.normal[:, 1] * side > 0.9] for side in (-1, 1))
    assert sparse.mean() == pytest.approx(0.5, abs=0.02)
    assert sparse.std() < 0.04 < 0.12 < dense.std()


@pytest.fixture(scope="module")
def round_model():
    return glb(dict(zip(("POSITION", "NORMAL"), ball(), strict=True)))


def test_where_views_meet_one_wins_and_none_ghosts(round_model):
    def grey_share(values):
        return np.mean(np.abs(values - 0.5) < 0.25)

    probe = textured(round_model, Blocks(), 512)
    # The top's view meets those of the sides at about 45°, and has its courses askew to theirs.
    meeting, clear = (np.abs(probe.normal[:, 1] - level) < 0.05 for level in (0.72, 0.99))
    assert grey_share(probe.red[meeting]) < grey_share(probe.red[clear]) + 0.04 < 0.2


def test_both_sides_of_every_seam_agree(round_model):
    probe = textured(round_model, Waves(), 256)
    points, uvs = probe.corners("POSITION").reshape(-1, 3), probe.corners("TEXCOORD_0").reshape(-1, 2)
    _, first, same = np.unique(points.round(5) + 0.0, axis=0, return_index=True, return_inverse=True)
    on_seam = np.abs(uvs - uvs[first[same]]).max(axis=1) > 0.05
    colors = probe.read("baseColor", uvs)
    assert on_seam.sum() > 100
    assert np.quantile(np.abs(colors - colors[first[same]])[on_seam].max(axis=1), 0.9) < 0.05


def test_islands_are_padded_until_they_meet(odd_box):
    probe = textured(odd_box, Flat(color="#3080c0"), 64)
    assert np.unique(probe.image("baseColor").reshape(64 * 64, -1)[:, :3], axis=0).tolist() == [
        [0x30, 0x80, 0xC0]
    ]
    assert np.abs(probe.image("normal")[..., :3] - (127.5, 127.5, 255)).max() <= 1


def test_extra_channels_come_along_and_directions_hold_in_space(odd_box):
    probe = textured(odd_box, Brushed())
    walls, _, up = on_walls(probe)
    normal, extensions = probe.normal[walls], probe.material["extensions"]
    right = np.cross((0, 1, 0), normal)
    stretch = probe.in_space((probe.read("anisotropy")[:, :3] * 2 - 1) * (1, 1, 0))[walls]
    assert np.abs((stretch * (right * np.sqrt(0.75) + (0, 0.5, 0))).sum(axis=1)).min() > 0.998
    np.testing.assert_allclose(
        probe.shading_normal[walls], unit(normal - 0.3 * right - (0, 0.2, 0)), atol=0.015
    )
    np.testing.assert_allclose(probe.read("clearcoat")[walls, 0], wave(-up, 1), atol=0.03)
    assert extensions["KHR_materials_ior"]["ior"] == 1.3
    assert extensions["KHR_materials_anisotropy"]["anisotropyStrength"] == 0.8
    assert extensions["KHR_materials_emissive_strength"]["emissiveStrength"] == 3


def test_along_the_uvs_a_plain_material_is_its_tile_and_they_may_overlap():
    uvs = np.tile(SQUARE * 3, (6, 1, 1))
    probe = textured(glb({"POSITION": box(), "TEXCOORD_0": uvs}), Waves(), 32, projection="uv")
    assert np.array_equal(probe.corners("TEXCOORD_0"), uvs)
    assert np.array_equal(probe.image("baseColor")[..., :3], np.asarray(tx.bake(Waves(), 32).albedo)[..., :3])


def test_along_the_uvs_a_stack_that_reads_the_shape_follows_the_old_ones():
    snowy = tx.stack(Waves(count=1), {"source": Flat(color="#0000ff"), "mask": {"up": 1}})
    # Each face has the whole square, turned by a quarter.
    corners = box()
    uvs = np.tile(SQUARE[..., ::-1] + 0.5, (6, 1, 1))
    probe = textured(glb({"POSITION": corners, "TEXCOORD_0": uvs}), snowy, projection="uv")
    front, top = probe.normal[:, 2] > 0.9, probe.normal[:, 1] > 0.9
    expected = np.c_[wave(probe.x + 0.5, 1), wave(0.5 - probe.y, 1)]
    assert np.abs(probe.color[front, :2] - expected[front]).mean() < 0.01
    assert probe.color[top, 2].min() > 0.95
