"""Each bond is judged on what its picture of ids shows: connected regions, their sizes and their borders."""

from functools import cache
from typing import get_args

import numpy as np
import pytest

from tests.support.needs import need_module
from texelier.errors import InputError
from texelier.field import render, texel_uv, variable
from texelier.patterns import lay
from texelier.patterns.bonds import Bond
from texelier.patterns.grids import recording_roundings

ndimage = need_module("scipy.ndimage")
sparse = need_module("scipy.sparse")

BONDS = get_args(Bond)
MIXED = ("coursed", "ashlar", "split")
# (period, rows, aspect). The last tile is smaller than one repeat of most bonds.
CASES = [((1, 1), 8, 2), ((3.3, 1.4), 7, 3), ((0.9, 2.7), 9.5, 2.4), ((0.2, 1.1), 4, 3)]
TEXELS_A_UNIT = 200


def laid(uv, bond):
    loose = variable("irregularity")
    return lay(uv, bond, variable("rows"), 5, aspect=variable("aspect"), irregularity=loose)


@cache
def picture(bond, period, rows, aspect, irregularity=0.6):
    """The piece, the same one tile away, and the rounding that was noted."""
    uv = texel_uv().shifted(0.0123, 0.0071)
    with recording_roundings() as noted:
        piece = laid(uv, bond)
    away = laid(uv.shifted(uv.period[0], -uv.period[1]), bond)
    size = tuple(round(side * TEXELS_A_UNIT) for side in period)
    numbers = {"rows": rows, "aspect": aspect, "irregularity": irregularity}
    return render(
        (piece, away.id, tuple(noted)), size, {"period.u": period[0], "period.v": period[1], **numbers}
    )


def regions(ids):
    """The number of connected regions of one id, on a torus."""
    index = np.arange(ids.size).reshape(ids.shape)
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    links = [
        (index[same], np.roll(index, step, (0, 1))[same])
        for step in steps
        for same in [ids == np.roll(ids, step, (0, 1))]
    ]
    starts, ends = (np.concatenate(side) for side in zip(*links, strict=True))
    graph = sparse.coo_matrix((np.ones(len(starts)), (starts, ends)), (ids.size, ids.size))
    return sparse.csgraph.connected_components(graph, directed=False)[0]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("bond", BONDS)
def test_every_id_is_one_whole_piece_of_the_stated_size(bond, case):
    piece, away, _ = picture(bond, *case)
    ids, first, texels = np.unique(piece.id, return_index=True, return_counts=True)
    assert regions(piece.id) == len(ids)
    assert (away != piece.id).mean() < 0.002
    half_width, half_height = (
        side.flat[first] * TEXELS_A_UNIT for side in (piece.half_width, piece.half_height)
    )
    area = 4 * half_width * half_height * (0.75 if bond == "hexagons" else 1)
    assert (abs(texels - area) < 2 * (half_width + half_height) + 1).all()
    assert area.sum() == pytest.approx(piece.id.size, rel=1e-3)


@pytest.mark.parametrize("case", CASES[:3])
@pytest.mark.parametrize("bond", BONDS)
def test_edge_is_the_distance_to_the_next_piece_across_the_border_too(bond, case):
    piece, _, _ = picture(bond, *case)
    ids = np.pad(piece.id, 40, "wrap")
    border = ndimage.maximum_filter(ids, 3) != ndimage.minimum_filter(ids, 3)
    distance = ndimage.distance_transform_edt(~border)[40:-40, 40:-40] + 0.7
    assert abs(piece.edge * TEXELS_A_UNIT - distance).max() < 1.2


@pytest.mark.parametrize("bond", BONDS)
def test_local_is_the_true_position_from_the_centre_turned_by_the_angle(bond):
    period = CASES[1][0]
    piece, _, _ = picture(bond, *CASES[1])
    v, u = (np.indices(piece.id.shape) + 0.5) / TEXELS_A_UNIT
    centre = u + 1j * v - (piece.local.u + 1j * piece.local.v) * np.exp(1j * piece.angle)
    for own in np.unique(piece.id):
        inside = piece.id == own
        apart = centre[inside] - centre[inside][0]
        for axis, side in zip((apart.real, apart.imag), period, strict=True):
            assert abs((axis + side / 2) % side - side / 2).max() < 1e-4
        assert abs(piece.local.u[inside].mean()) < 0.005 > abs(piece.local.v[inside].mean())
    if bond not in ("coursed", "flemish", "english", "hexagons"):
        assert (piece.half_width >= piece.half_height).all()


@pytest.mark.parametrize("bond", BONDS)
def test_a_large_tile_holds_as_many_pieces_as_its_area_has_room_for(bond):
    piece, _, noted = picture(bond, (3.3, 2.6), 14, 2, 0.6 if bond in MIXED else 0)
    area = {"flemish": 1.5, "english": 4 / 3, "hexagons": 3**0.5 / 2}.get(bond, 2) / 14**2
    assert len(np.unique(piece.id)) == pytest.approx(3.3 * 2.6 / area, rel=0.15 if bond == "split" else 0.06)
    (got,) = [rounding.got[1][0, 0] for rounding in noted if rounding.wanted[1][0, 0] == 14]
    assert got == pytest.approx(14, rel=0.04)
    if bond not in MIXED:
        assert np.isclose(0.5 / piece.half_height, got).mean() > 0.45


@pytest.mark.parametrize("bond", ["flemish", "english"])
def test_a_header_is_half_a_stretcher_and_sits_on_the_middle_of_one(bond):
    piece, _, _ = picture(bond, (1, 1), 8, 8 / 3 if bond == "flemish" else 2, 0)
    header, stretcher = np.unique(piece.half_width.round(4))
    assert stretcher == pytest.approx(2 * header, rel=0.01)
    below = [np.roll(field, TEXELS_A_UNIT // 8, 0) for field in (piece.half_width, piece.local.u)]
    middles = (piece.half_width > 1.5 * header) & (abs(piece.local.u) < 0.02)
    assert middles.any() and (below[0][middles] < 1.5 * header).all()
    assert np.allclose(below[1][middles], piece.local.u[middles], atol=1e-5)


def test_ashlar_has_no_joint_that_runs_through():
    ids = picture("ashlar", *CASES[1])[0].id
    assert (ids != np.roll(ids, 1, 0)).all(1).sum() == 0


@pytest.mark.parametrize("bond", BONDS)
def test_plain_numbers_and_defaults_work(bond):
    assert len(np.unique(render(lay(texel_uv(), bond, 8, 1).id, 64, backend="reference"))) >= 64 / 6


def test_an_unknown_bond_is_named():
    with pytest.raises(InputError, match="flemsh"):
        lay(texel_uv(), "flemsh", 8, 1)
