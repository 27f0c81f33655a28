"""Sheets of loose pieces, against the areas and blends that geometry gives."""

import numpy as np
import pytest

from texelier.catalog.parts.scattered import Coat, Drawn, heap, strew
from texelier.field import RGB, render, texel_uv, to_float


@pytest.mark.parametrize("share", [0.0, 0.3, 1.0])
def test_full_size_pieces_cover_their_share_of_inscribed_discs(share):
    piece = strew(texel_uv(), 32, 5, share, smallest=1.0)
    assert render(to_float(piece.within), 512).mean() == pytest.approx(share * np.pi / 4, abs=0.03)


def test_a_piece_is_the_unit_disc_of_its_own_frame():
    piece = strew(texel_uv(), 9, 2, smallest=0.3)
    within, radius = (render(field, 128) for field in (to_float(piece.within), piece.local.radius))
    assert radius[within == 1].max() < 1.001
    assert radius[within == 0].min() > 0.999


def test_a_heap_blends_from_the_top_down_and_shades_only_what_is_below():
    top = strew(texel_uv(), 4, 1)

    def draw(sheet, _):
        return Drawn(Coat(1 - 0.5 * sheet, RGB(0, 0, 0), 0.0), cover=0.5, shade=0.2)

    coat, sky = heap(2, lambda _: top, draw, Coat(0.1, RGB(0, 0, 0), 0.0))
    within, height, sky = (render(field, 32) for field in (to_float(top.within), coat.height, sky))
    np.testing.assert_allclose(height, np.where(within, 0.5 * 1 + 0.25 * 0.5 + 0.25 * 0.1, 0.1), atol=1e-6)
    np.testing.assert_allclose(sky, np.where(within, 0.5 + 0.25 * 0.8 + 0.25 * 0.64, 1), atol=1e-6)
