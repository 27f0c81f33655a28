import numpy as np
import pytest

import texelier as tx


def levels(texels, role="color", dtype=np.uint8, **options):
    return tx.Texture(np.asarray(texels, dtype), role=role, **options).with_mips().levels


def test_stripes_average_in_light_as_colour_and_as_stored_as_data():
    stripes = [[[0, 0, 0, 255], [255] * 4]] * 2
    assert levels(stripes)[1].tolist() == [[[188, 188, 188, 255]]]
    assert levels(stripes, "data")[1].tolist() == [[[128, 128, 128, 255]]]


def test_clear_texels_leave_no_halo():
    assert levels([[[255, 0, 0, 255], [0] * 4], [[0] * 4] * 2])[1].tolist() == [[[255, 0, 0, 64]]]


def test_premultiplied_colour_is_not_weighted_again():
    assert levels([[[255, 0, 0, 255], [0] * 4]], alpha="premultiplied")[1].tolist() == [[[188, 0, 0, 128]]]


def test_ignored_alpha_weighs_nothing_and_comes_out_full():
    chain = levels([[[255, 0, 0, 255], [0, 0, 255, 0]]], alpha="opaque")
    assert chain[1].tolist() == [[[188, 0, 188, 255]]]
    assert (chain[0][..., 3] == 255).all()


@pytest.mark.parametrize(("role", "texel"), [("data", (200, 100, 50, 0)), ("normal", (128, 128, 255))])
def test_a_flat_image_stays_exact(role, texel):
    assert all((level == texel).all() for level in levels(np.full((37, 50, len(texel)), texel), role))


def test_normals_come_out_unit_and_opposite_ones_flat():
    assert levels([[[255, 128, 128], [0, 128, 128]]], "normal")[1].tolist() == [[[128, 128, 255]]]
    vectors = np.random.default_rng(0).normal((0, 0, 2), 1, (32, 32, 3))
    stored = np.round(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True) * 127.5 + 127.5)
    for level in levels(stored, "normal"):
        np.testing.assert_allclose(np.linalg.norm(level / 127.5 - 1, axis=-1), 1, atol=0.008)


@pytest.mark.parametrize("cutoff", [0.2, 0.5])
@pytest.mark.parametrize("hard", [True, False])
def test_a_mask_keeps_its_coverage(cutoff, hard):
    chance = np.random.default_rng(1).random((256, 256))
    alpha = chance > 0.7 if hard else np.interp(chance, [0, 0.7, 1], [0, cutoff, 1])
    texels = np.dstack([np.full((256, 256, 3), 90), np.round(alpha * 255)])
    for level in levels(texels, alpha="mask", cutoff=cutoff)[:5]:
        assert np.mean(level[..., 3] / 255 >= cutoff) == pytest.approx(0.3, abs=0.02)


def test_odd_sides_round_down_and_lose_no_column():
    assert [level.shape[:2] for level in levels(np.zeros((3, 5, 4)))] == [(3, 5), (1, 2), (1, 1)]
    assert [level.ravel().tolist() for level in levels([[0, 0, 0, 0, 255]], "data")[1:]] == [[0, 102], [51]]


def test_atlas_cells_stay_pure():
    atlas = np.uint8([[[255, 0, 0, 255], [0, 255, 0, 255]]]).repeat(64, 0).repeat(64, 1)
    for level in levels(atlas)[:7]:
        np.testing.assert_array_equal(level, atlas[:: 64 // len(level), :: 64 // len(level)])


def by_area(values, axis):
    side = values.shape[axis]
    half = max(side // 2, 1)
    split = np.moveaxis(values, axis, 0).repeat(half, 0)
    return np.moveaxis(split.reshape(half, side, *split.shape[1:]).mean(1), 0, axis)


@pytest.mark.parametrize(
    ("dtype", "shape"),
    [(np.uint8, (45, 70, 4)), (np.uint8, (1, 33, 3)), (np.uint16, (64, 7, 1)), (np.float32, (19, 18, 2))],
)
def test_every_level_is_the_area_mean_rounded_once(dtype, shape):
    top, tolerance = (9, 1e-5) if dtype == np.float32 else (np.iinfo(dtype).max, 0.51)
    chain = levels(np.random.default_rng(2).random(shape) * top, "data", dtype)
    exact = chain[0].astype(np.float64)
    for level in chain[1:]:
        exact = by_area(by_area(exact, 0), 1)
        assert level.dtype == dtype
        np.testing.assert_allclose(level, exact, rtol=0, atol=tolerance)
