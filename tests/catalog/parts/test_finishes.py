"""The shared steps that take or give a whole surface."""

from dataclasses import replace

import numpy as np
import pytest

from texelier.catalog.parts import NOTHING, Blade, Strap, bedded, leaf_skin, leaf_stalk, mortar, rusted, tuft
from texelier.field import RGB, evaluate, render, texel_uv, to_float, variable
from texelier.patterns import lay, noise
from texelier.recipes import Surface

UV = texel_uv()
GREY, GREEN, YELLOW = RGB(0.5, 0.5, 0.5), RGB(0.1, 0.3, 0.05), RGB(0.5, 0.4, 0.1)
STEEL = Surface(height=0.5, albedo=GREY, roughness=0.3, metallic=1.0)
RUSTY = rusted(STEEL, UV, variable("level"), 3)


def test_rust_covers_about_its_level_and_only_ever_spreads():
    levels = (0, 0.2, 0.5, 0.8, 1)
    tile = {"period.u": 3, "period.v": 3}
    metallic = np.array([render(RUSTY.metallic, 512, {"level": level, **tile}) for level in levels])
    assert (metallic[0] == 1).all()
    assert (metallic < 0.3).mean((1, 2)) == pytest.approx(levels, abs=0.1)
    assert (np.diff(metallic, axis=0) < 1e-6).all()


@pytest.mark.parametrize("field", [RUSTY.height, mortar(UV, 3, 1, GREY).height], ids=["rust", "mortar"])
def test_closes_over_an_odd_tile(field):
    u, v = np.random.default_rng(1).random((2, 2000))
    numbers = {"level": 0.5, "period.u": 3.3, "period.v": 1.4}
    here, away, classic = evaluate(field, [u, u + 3.3, u + 1], [v, v - 1.4, v], 1024, numbers)
    assert abs(here - away).max() < 0.01
    assert abs(np.corrcoef(here, classic)[0, 1]) < 0.2


def test_mortar_has_the_colour_and_level_that_it_was_given():
    bed = mortar(UV, 4, 1, GREY, 0.4)
    green, height = render((bed.albedo.g, bed.height), 512)
    assert (green.mean(), height.mean()) == pytest.approx((0.5, 0.4), rel=0.03)


def test_a_bed_shows_in_the_joints_and_over_sunken_pieces():
    tile = lay(UV, "stack", 4, 1)
    piece = replace(STEEL, height=variable("top"), height_scale=0.07, emissive=GREY)
    bed = Surface(height=0.3, albedo=GREY, roughness=0.9)
    wall = bedded(piece, bed, tile.edge * 4 - 0.1, tile.local.scaled(4))
    assert render(wall.metallic, 256, {"top": 0.8}).mean() == pytest.approx(0.8**2, rel=0.005)
    assert not render(wall.metallic, 256, {"top": 0.1}).any()
    assert wall.height_scale.node is to_float(0.07).node


def test_a_tuft_has_a_leaf_at_each_root_of_the_stated_height_and_width():
    def leaf(index):
        return Strap(id=index, root=0.3 * (index - 1), side=1, reach=0.05, rise=0.7, half_width=0.02)

    at = UV.at(UV.u - 0.5, 1 - UV.v)
    alpha = render(tuft(at, 3, 1, leaf, base=GREEN, tip=GREEN, straw=YELLOW).alpha, 400)
    assert 1 - np.flatnonzero(alpha.any(1))[0] / 400 == pytest.approx(0.7, abs=0.02)
    for third, root in enumerate((0.2, 0.5, 0.8)):
        foot = alpha[-1] * (np.arange(400) * 3 // 400 == third)
        assert np.average(np.arange(400) + 0.5, weights=foot) / 400 == pytest.approx(root, abs=0.004)
        assert 0.55 * 16 - 0.5 < foot.sum() < 16.5


def test_a_leaf_skin_fades_at_its_margin_and_is_spotted_only_when_asked():
    none = to_float(0)
    shape = {"veins": none, "from_veins": none + 1, "from_margin": UV.u, "form": none, "drift": none}
    blade = Blade(at=UV, mesh=UV.scaled(27), mottle=noise(UV, 19, 1), **shape)
    color = leaf_skin(blade, 1, GREEN, YELLOW, blemishes=variable("blemishes")).albedo
    clean, spotted = (render(color, 512, {"blemishes": share}) for share in (0, 1))
    assert clean.r[:, 5:12].mean() > 2 * clean.r[:, 100:].mean()
    assert (clean.r > clean.g)[:, 100:].mean() == 0 < (spotted.r > spotted.g)[:, 100:].mean()


def test_a_stalk_runs_its_length_up_from_the_origin():
    alpha = render(leaf_stalk(NOTHING, UV.shifted(-0.5, -0.5), GREEN, 0.3, 0.02).alpha, 200)
    assert np.flatnonzero(alpha[:, 100] > 0.5)[0] == 40
    assert alpha[70].sum() == pytest.approx(2 * 0.02 * 0.9 * 200, rel=0.03)
