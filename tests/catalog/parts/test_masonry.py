"""Pieces set in mortar."""

import numpy as np
import pytest

from texelier.catalog.parts import bedded, outline
from texelier.field import RGB, render, texel_uv, to_float, variable
from texelier.patterns import lay
from texelier.recipes import Surface

ROWS = 8
TILE = lay(texel_uv(), "stack", ROWS, 1)
EDGE = outline(TILE, ROWS, 0.0, joint=variable("joint"), bevel=1e-4, slop=0.0, chips=variable("chips"))
WHITE = Surface(height=0.8, albedo=RGB(1, 1, 1), roughness=0.5, piece=TILE.id)
FLOOR = bedded(WHITE, Surface(height=0.3, albedo=RGB(0, 0, 0), roughness=0.9), EDGE.inside, EDGE.local)


@pytest.mark.parametrize("size", [61, 203, 509])
@pytest.mark.parametrize("joint", [0.01, 0.1])
def test_joints_take_their_true_share_even_when_thinner_than_a_texel(size, joint):
    shown = render(FLOOR.albedo.luminance, size, {"joint": joint, "chips": 0})
    assert shown.mean() == pytest.approx((1 - joint) ** 2, abs=0.01)


def test_each_piece_keeps_its_id_and_the_joints_have_none():
    given = {"joint": 0.25, "chips": 0}
    ids = render(to_float(FLOOR.piece), 128, given)
    assert len(np.unique(ids[ids != 0])) == ROWS**2
    np.testing.assert_array_equal(ids != 0, render(FLOOR.albedo.luminance, 128, given) >= 0.5)


def test_chips_take_more_as_they_grow_and_spare_the_middle():
    scars = [render(EDGE.scar, 256, {"joint": 0.05, "chips": size}) for size in (0, 0.05, 0.15)]
    assert 0 == scars[0].sum() < scars[1].sum() < scars[2].sum()
    assert not scars[2][16::32, 16::32].any()
