"""Masks and weathering follow a model's shape. The layer or the stain is red, on blue."""

import sys

import numpy as np
import pytest

import texelier as tx
from tests.support.probes import textured
from tests.support.props import ball, box, crate, glb
from tests.support.stacks import BLUE, RED, Disc, Flat, Wall, laid, red
from texelier.errors import TexelierError
from texelier.field import render, texel_uv, to_float
from texelier.texturing.solid_noise import flat_octave, smooth_octave, solid_fractal
from texelier.texturing.vectors import Vector

CUBE = glb({"POSITION": box()})
BALL = glb(dict(zip(("POSITION", "NORMAL"), ball(), strict=True)))
# A post that stands through a slab.
POST = glb({"POSITION": np.concatenate([box((1, 0.2, 1), (0, -0.1, 0)), box((0.3, 1, 0.3), (0, 0.4, 0))])})


def covered(model, side=128, base=None, **mask):
    return textured(model, tx.stack(base or Flat(color=BLUE), {"source": Flat(), "mask": mask}), side)


def from_cube_edge(probe):
    return 0.5 - np.sort(np.abs(probe.position), axis=1)[:, 1]


def from_post_foot(probe):
    """Infinite where the point is hidden, or on neither the post nor the slab's top."""
    out = np.maximum(np.abs(probe.x), np.abs(probe.z)) - 0.15
    return np.where((probe.y > -1e-6) & (out > -1e-6), np.maximum(out, probe.y), np.inf)


def test_chips_lie_on_the_edges_of_flat_faces():
    probe = covered(CUBE, 256, mesh_edges=0.1)
    assert probe.red.mean() == pytest.approx(0.1, abs=0.025)
    assert probe.red[from_cube_edge(probe) < 0.01].mean() > 0.7
    assert probe.red[from_cube_edge(probe) > 0.1].max() < 0.01


def test_a_ball_has_no_edges_and_a_cube_no_cavity():
    assert covered(BALL, mesh_edges=0.3).red.max() == 0
    assert covered(CUBE, mesh_cavity=0.3).red.max() == 0


def test_dirt_gathers_where_parts_meet_and_their_shade_is_baked():
    probe = covered(POST, 256, mesh_cavity=0.08)
    away, shade = from_post_foot(probe), probe.read("occlusion")[:, 0]
    is_open = (away > 0.2) & np.isfinite(away)
    assert probe.red[away < 0.02].mean() > 0.9 and probe.red[is_open].max() < 0.01
    assert shade[away < 0.01].mean() == pytest.approx(0.57, abs=0.08) and shade[is_open].min() > 0.99


def test_hidden_faces_take_none_of_a_share():
    probe = covered(glb({"POSITION": np.concatenate([box((0.96,) * 3), box()])}), 256, up=0.08)
    outer = np.abs(probe.position).max(axis=1) > 0.49
    assert probe.red[outer].mean() == pytest.approx(0.08, abs=0.02)


def test_snow_lies_on_top_up_to_its_share():
    round_one, square_one = covered(BALL, up=0.2), covered(CUBE, up=1)
    assert round_one.red.mean() == pytest.approx(0.2, abs=0.025)
    assert round_one.red[round_one.normal[:, 1] > 0.8].min() > 0.95
    assert round_one.red[round_one.normal[:, 1] < 0.4].max() < 0.05
    np.testing.assert_allclose(square_one.red, square_one.normal[:, 1] > 0.9, atol=0.02)


def test_up_is_the_worlds_when_a_node_turns_the_mesh_over():
    turned = glb({"POSITION": box()}, rotation=[np.sqrt(0.5), 0, 0, np.sqrt(0.5)], scale=[-1, 1, 1])
    probe = covered(turned, up=1)
    np.testing.assert_allclose(probe.red, probe.normal[:, 2] < -0.9, atol=0.02)


def test_a_share_is_of_the_surface_however_uneven_the_uvs():
    corners = np.concatenate([box()[8:10], box((0.2, 0.2, 0.2), (0, 0, -1))[8:10]])
    square = corners[:2, :, :2] + 0.5
    uvs = np.concatenate([square * 0.3, square * 0.65 + 0.34])
    probe = covered(glb({"POSITION": corners, "TEXCOORD_0": uvs}), 256, patches=0.3, size="15cm")
    assert probe.red.mean() == pytest.approx(0.3, abs=0.035)


def test_a_band_is_measured_on_the_models_height():
    probe = covered(CUBE, band=0.25)
    clear = np.abs(probe.y + 0.25) > 0.04
    np.testing.assert_allclose(probe.red[clear], probe.y[clear] < -0.25, atol=0.01)


def test_masks_of_the_relief_stay_on_the_projected_joints():
    joints = textured(CUBE, Wall(named=False), 512).read("occlusion")[:, 0] < 0.85
    in_cavity = covered(CUBE, 512, Wall(named=False), cavity=0.15).red > 0.5
    assert joints.mean() < 0.3 and joints[in_cavity].mean() > 0.9


def test_the_border_of_a_thick_coat_is_a_cavity_for_the_next():
    plaster = {"source": Flat(color=BLUE), "thickness": "2cm", "mask": {"band": 0.5}}
    probe = covered(CUBE, 256, tx.stack(Flat(color=BLUE), plaster), cavity=0.02)
    assert np.median(probe.y[probe.red > 0.5]) == pytest.approx(0.015, abs=0.02)
    assert np.mean(np.abs(probe.y[probe.red > 0.5]) < 0.06) > 0.9


def test_a_decal_lies_once_on_the_front():
    decal = {"source": Disc(), "decal": {"at": [0.7, 0.3], "size": "40cm"}}
    probe = textured(CUBE, tx.stack(Flat(color=BLUE), decal), 256)
    away = np.where(probe.normal[:, 2] > 0.9, np.hypot(probe.x - 0.2, probe.y - 0.2), 1)
    assert probe.red[away < 0.16].min() > 0.95 and probe.red[away > 0.2].max() < 0.02


def test_streaks_run_down_from_the_top():
    streaks = {"amount": 1, "color": RED, "density": 0.8, "length": 0.3}
    probe = textured(CUBE, Flat(color=BLUE, weathering={"streaks": streaks}), 384)
    stain, is_wall = 1 - probe.color[:, 2], np.abs(probe.normal[:, 1]) < 0.1
    assert stain[~is_wall].max() < 0.01
    assert stain[is_wall & (probe.y > 0.35)].mean() > 3 * stain[is_wall & (probe.y < 0)].mean() > 0

    def change(direction):
        corners, uvs = probe.corners("POSITION")[probe.triangle], probe.corners("TEXCOORD_0")[probe.triangle]
        steps = (0.015 * direction)[:, None] @ np.linalg.pinv(corners[:, 1:] - corners[:, :1])
        moved = probe.at("TEXCOORD_0") + (steps @ (uvs[:, 1:] - uvs[:, :1]))[:, 0]
        return np.abs(probe.read("baseColor", moved) - probe.read("baseColor"))[is_wall, 2].mean()

    assert change(np.cross((0, 1, 0), probe.normal)) > 4 * change(0 * probe.normal + (0, 1, 0))


def test_wear_and_dirt_find_the_edges_and_the_creases():
    weathering = {"edge_wear": {"amount": 1, "color": RED}, "crevice_dirt": {"amount": 1, "color": "#00ff00"}}
    probe = textured(POST, Flat(color=BLUE, weathering=weathering), 256)
    worn, dirty, _ = probe.color.T
    on_post = (probe.y > 0.3) & (probe.y < 0.7)
    from_edge = 0.15 - np.minimum(np.abs(probe.x), np.abs(probe.z))
    assert (
        worn[on_post & (from_edge < 0.008)].mean() > 0.5 and worn[on_post & (from_edge > 0.08)].mean() < 0.02
    )
    assert dirty[from_post_foot(probe) < 0.02].mean() > 0.6 and dirty[on_post].mean() < 0.1


def test_every_way_of_laying_works_on_a_model_and_threads_change_nothing():
    inner = tx.stack(Flat(), {"source": Flat(color=BLUE), "mask": {"cracks": 0.3, "pieces": 0.5}})
    layers = (
        {"source": inner, "thickness": "1cm", "mask": {"up": 1}},
        {"source": Flat(color="#00ff00"), "fill": 0.2},
        {"source": Disc(), "scatter": {"count": 10, "size": "10cm"}},
    )
    model, recipe = glb({"POSITION": crate()}), tx.stack(Wall(named=False), *layers)
    one, two = (textured(model, recipe, 256, threads=threads) for threads in (1, 2))
    assert one.file.binary == two.file.binary
    is_wall = np.abs(one.normal[:, 1]) < 0.1
    assert one.color[is_wall, 1].mean() == pytest.approx(0.2, abs=0.07)
    is_top = (one.normal[:, 1] > 0.9) & (one.y > 0.36)
    assert 0.02 < one.red[is_wall].mean() < 0.12 and one.red[is_top].mean() > 0.5


@pytest.mark.parametrize(
    ("name", "flat"), [("up", "ledges"), ("mesh_edges", "edges"), ("mesh_cavity", "cavity")]
)
def test_on_a_flat_tile_the_relief_is_the_shape(name, flat):
    assert np.array_equal(*(red(laid(Wall(), 64, mask={entry: 0.2})) for entry in (name, flat)))


def test_without_rays_only_the_mask_that_needs_them_is_refused(monkeypatch, tmp_path):
    model = glb({"POSITION": box()[8:10], "TEXCOORD_0": box()[8:10, :, :2] + 0.5})
    monkeypatch.setitem(sys.modules, "embreex", None)
    with pytest.warns(UserWarning, match="where parts meet are left out"):
        tx.texture_model(model, tmp_path / "a.glb", Flat(), size=16)
    dirty = tx.stack(Flat(), {"source": Flat(), "mask": {"mesh_cavity": 0.1}})
    with pytest.raises(TexelierError, match="mesh_cavity needs an extra"):
        tx.texture_model(model, tmp_path / "b.glb", dirty, size=16)
    assert [path.name for path in tmp_path.iterdir()] == ["a.glb"]


@pytest.mark.parametrize("octave", [smooth_octave, flat_octave])
def test_solid_noise_has_the_spread_of_flat_noise_and_no_steps(octave):
    def noise(uv):
        return solid_fractal(Vector.of(uv.u * 40, 3.0, uv.v * 40), to_float(0.01), 1, 7, 0.5, octave)

    values = render(noise(texel_uv()), (2048, 64), backend="reference")
    assert values.mean() == pytest.approx(0, abs=0.03) and values.std() == pytest.approx(1 / 3, abs=0.025)
    assert np.abs(np.diff(values)).max() < 0.08
