"""Any two surfaces combine."""

import numpy as np
import pytest

import texelier as tx
from texelier.field import RGB, mix, render, select, texel_uv, when
from texelier.field.expression import FieldError
from texelier.patterns import scatter
from texelier.recipes import Surface, SurfaceRecipe

GREY = RGB(0.5, 0.5, 0.5)
DULL = Surface(height=1.0, albedo=GREY, roughness=0.5, height_scale=0.01)
HOT = Surface(
    height=0.5, albedo=GREY, roughness=0.5, height_scale=0.08, emissive=RGB(1, 0, 0), emissive_intensity=2.5
)


def scattered(uv):
    return scatter(uv, 1, 0, lambda site, below: select(uv.u > 0.5, HOT, below), DULL)


@pytest.mark.filterwarnings("ignore:.*has a seam")
@pytest.mark.parametrize(
    "halves",
    [
        lambda uv: mix(DULL, HOT, uv.u > 0.5),
        lambda uv: select(uv.u > 0.5, HOT, DULL),
        lambda uv: when(uv.u > 0.5, HOT, DULL),
        scattered,
    ],
)
def test_each_side_keeps_its_real_height_and_glow(halves):
    class Halves(SurfaceRecipe):
        surface = staticmethod(lambda p, uv: halves(uv))

    maps = tx.bake(Halves(), 8)
    heights = np.asarray(maps.height)[0, [0, -1], 0] / 65535 * maps.height_scale
    assert heights == pytest.approx([0.01, 0.04], rel=1e-3)
    assert np.asarray(maps.emissive)[0, [0, -1], 0] / 255 * maps.emissive_strength == pytest.approx([0, 2.5])


def test_a_height_scale_with_no_bound_is_refused():
    class Wild(SurfaceRecipe):
        surface = staticmethod(
            lambda p, uv: Surface(height=0.5, albedo=GREY, roughness=0.5, height_scale=uv.u)
        )

    with pytest.raises(FieldError, match="height_scale must be the same for every texel"):
        tx.bake(Wild(), 8)


def test_piece_ids_are_picked_and_never_averaged():
    piece = mix(DULL, Surface(height=0, albedo=GREY, roughness=1, piece=1000), texel_uv().u).piece
    assert render(piece, (4, 1)).tolist() == [[0, 0, 1000, 1000]]


def test_bump_tilts_the_normal_and_leaves_the_height():
    class Tilted(SurfaceRecipe):
        surface = staticmethod(lambda p, uv: Surface(height=0.5, albedo=GREY, roughness=0.5, bump=(1.0, 0.0)))

    maps = tx.bake(Tilted(), 8)
    assert np.asarray(maps.normal)[0, 0, :3] / 127.5 - 1 == pytest.approx(
        [-(0.5**0.5), 0, 0.5**0.5], abs=0.01
    )
    assert np.ptp(np.asarray(maps.height)) == 0
