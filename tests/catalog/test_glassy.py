"""Light passes through glass and ice, and not through what holds or covers them."""

import numpy as np
import pytest

import texelier as tx
from texelier.texture.maps import factors_of


def transmission(maps):
    return maps.transmission.levels[0][..., 0] / 255


@pytest.mark.parametrize("name", ["window", "stained_glass"])
def test_panes_transmit_and_their_frames_do_not(name):
    maps = tx.bake(name, 256)
    solid = maps.albedo.levels[0][..., 3] == 255
    assert transmission(maps)[solid].max() < 0.02
    assert np.median(transmission(maps)[~solid]) > 0.6


def test_frost_hides_the_ice():
    clear, frosted = (tx.bake(tx.recipe("ice", frost_level=level), 128) for level in (0, 1))
    assert clear.ior == pytest.approx(1.31)
    assert transmission(clear).mean() > 0.4
    assert frosted.transmission is None or transmission(frosted).max() < 0.02


def test_only_a_jewelled_shell_is_iridescent():
    assert factors_of(tx.bake("chitin", 16)) == {}
    assert tx.bake("chitin.scarab", 16).iridescence > 0.5
