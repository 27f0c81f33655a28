import numpy as np
import pytest

import texelier as tx
from tests.support.needs import need_module
from tests.support.stacks import BLUE, Dunes, Flat, Wall, laid, metres, red

ndimage = need_module("scipy.ndimage")

SHARES = ("patches", "cavity", "edges", "low", "high", "ledges", "streaks", "cracks")


@pytest.mark.parametrize("name", SHARES)
def test_a_share_is_that_share_of_the_area(name):
    for share in (0.15, 0.6):
        assert red(laid(Wall(), mask={name: share})).mean() == pytest.approx(share, abs=0.035)
    assert red(laid(Wall(), mask={name: 0})).max() == 0
    assert red(laid(Wall(), mask={name: 1})).min() == 1


def test_masks_go_where_their_names_say():
    joints = metres(tx.bake(Wall(), 256)) == 0
    for name in ("cavity", "low"):
        assert red(laid(Wall(), mask={name: 0.15}))[joints].sum() > 0.9 * 0.15 * joints.size
    for name in ("edges", "high"):
        assert red(laid(Wall(), mask={name: 0.15}))[joints].sum() < 0.1 * 0.15 * joints.size
    near_joints = ndimage.maximum_filter(joints, 5, mode="wrap")
    assert red(laid(Wall(), mask={"edges": 0.15}))[~near_joints].mean() < 0.02

    dunes = metres(tx.bake(Dunes(), 256))
    faces_up = np.roll(dunes, -1, 0) > np.roll(dunes, 1, 0)
    assert red(laid(Dunes(), mask={"ledges": 0.3}))[~faces_up].mean() < 0.01


@pytest.mark.parametrize("named", [True, False])
def test_pieces_are_covered_whole(named):
    bricks, count = ndimage.label(metres(tx.bake(Wall(), 256)) > 0)
    cover = ndimage.mean(red(laid(Wall(named=named), mask={"pieces": 0.4})), bricks, range(1, count + 1))
    assert np.all((cover < 0.1) | (cover > 0.9))
    assert cover.mean() == pytest.approx(0.4, abs=0.06)


@pytest.mark.parametrize(("band", "rows"), [(0.25, range(192, 256)), ([0.75, 0.25], range(-64, 64))])
def test_a_band_is_level_and_may_wrap(band, rows):
    expected = np.zeros(256)
    expected[list(rows)] = 1
    np.testing.assert_allclose(red(laid(Wall(), mask={"band": band})).mean(axis=1), expected, atol=0.01)


def test_entries_multiply_and_invert_takes_the_rest():
    patchy, both, rest = (
        red(laid(Wall(), mask={"patches": 0.5, **more})) for more in ({}, {"band": 0.5}, {"invert": True})
    )
    np.testing.assert_allclose(both[130:-2], patchy[130:-2], atol=0.01)
    assert both[:126].max() == 0
    assert np.mean((patchy > 0.5) == (rest < 0.5)) > 0.95


def test_a_grey_mask_is_cut_by_the_relief_and_is_no_cross_fade():
    maps = laid(Dunes(), mask={"image": tx.Texture(np.full((4, 4), 128, np.uint8))})
    cover, ground = red(maps), metres(tx.bake(Dunes(), 256))
    assert np.mean((cover > 0.1) & (cover < 0.9)) < 0.15
    assert cover.mean() == pytest.approx(0.5, abs=0.1)
    assert ground[cover > 0.5].mean() < 0.6 * ground[cover < 0.5].mean()


def test_an_image_spans_an_oblong_tile():
    left_half = tx.Texture(np.kron(np.array([[255, 0]], np.uint8), np.ones((64, 64), np.uint8)))
    stack = tx.stack(Flat(color=BLUE), {"source": Flat(), "mask": {"image": left_half}}, tile="3x1m")
    cover = red(tx.bake(stack, 192))
    assert cover.shape == (64, 192)
    assert cover[:, 2:94].min() == 1 and cover[:, 98:190].max() == 0


def test_two_layers_get_different_patches_unless_they_share_a_seed():
    def overlap(**seed):
        layers = [{"name": name, "source": Flat(), "mask": {"patches": 0.4, **seed}} for name in "ab"]
        return red(tx.bake(tx.stack(Flat(color=BLUE), *layers), 128)).mean()

    assert overlap(seed=1) < 0.45 < 0.5 < overlap()
