import numpy as np
import pytest

import texelier as tx


def normals(height, scale, wrap="clamp"):
    return np.asarray(tx.normal_from_height(tx.Texture(height, "data", wrap), scale)).astype(int)


@pytest.mark.parametrize(("width", "height"), [(32, 32), (64, 16), (16, 40)])
def test_a_45_degree_slope_at_any_shape(width, height):
    rows, columns = np.indices((height, width)) / np.float32(width)
    # Ground that rises away from row 0 faces it, which is +Y.
    assert normals(rows / 4, 4)[height // 2, width // 2] == pytest.approx([128, 218, 218, 255], abs=1)
    assert normals(columns / 4, 4)[height // 2, width // 2] == pytest.approx([37, 128, 218, 255], abs=1)


def test_flat_is_exactly_flat():
    assert (normals(np.full((3, 5), 9000, np.uint16), 0.1) == [128, 128, 255, 255]).all()


def test_a_tiling_map_has_no_seam():
    height = np.random.default_rng(0).random((16, 16))
    moved = normals(np.roll(height, (5, 7), (0, 1)), 0.05, "repeat")
    assert np.array_equal(moved, np.roll(normals(height, 0.05, "repeat"), (5, 7), (0, 1)))


def test_the_scale_must_be_a_number():
    with pytest.raises(tx.TexelierError, match="height scale"):
        normals(np.zeros((2, 2)), float("nan"))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("channels", [1, 3])
def test_a_texel_that_is_no_number_leaves_a_slope_as_it_was(bad, channels):
    slope = np.repeat(np.indices((8, 8), np.float32)[1, ..., None] / 8, channels, axis=2)
    spoiled = slope.copy()
    spoiled[3, 4, 0] = bad
    with pytest.warns(UserWarning, match="1 texel holds NaN"):
        assert np.array_equal(normals(spoiled, 0.5), normals(slope, 0.5))
