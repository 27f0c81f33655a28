import numpy as np
import pytest

import texelier as tx
from texelier import pixels

BYTES = np.arange(256, dtype=np.uint8)


def test_srgb_has_its_published_values_and_every_byte_round_trips():
    linear = pixels.srgb_to_linear(BYTES)
    np.testing.assert_allclose(
        linear[[0, 10, 128, 188, 255]], [0, 0.003035, 0.215861, 0.502886, 1], atol=1e-6
    )
    np.testing.assert_array_equal(pixels.linear_to_srgb(linear, np.uint8), BYTES)
    np.testing.assert_allclose(pixels.srgb_to_linear(BYTES / 255), linear, atol=1e-6)
    np.testing.assert_allclose(pixels.srgb_to_linear(BYTES * np.uint16(257)), linear, atol=1e-6)


@pytest.mark.parametrize("convert", [pixels.srgb_to_linear, pixels.linear_to_srgb])
def test_srgb_clamps(convert):
    np.testing.assert_allclose(convert(np.array([-3, 7, np.nan, np.inf])), [0, 1, 0, 1], atol=1e-6)


def test_premultiplying_is_done_in_linear_light():
    texels = np.uint8([[255, 255, 255, 128], [9, 99, 199, 0]])
    assert pixels.premultiply_alpha(texels).tolist() == [[188, 188, 188, 128], [0, 0, 0, 0]]
    opaque = np.stack([BYTES, BYTES, BYTES[::-1], np.full_like(BYTES, 255)], -1)
    np.testing.assert_array_equal(pixels.premultiply_alpha(opaque), opaque)
    assert pixels.premultiply_alpha(np.float32([4, 1, 0, 0.5])).tolist() == [2, 0.5, 0, 0.5]


def test_channel_operations_give_new_arrays():
    texel = np.uint8([128, 218, 200, 7])
    assert pixels.invert_green(texel).tolist() == [128, 37, 200, 7]
    assert pixels.swap_red_blue(texel).tolist() == [200, 218, 128, 7]
    assert pixels.invert_green(np.uint16([0, 1000])).tolist() == [0, 64535]
    assert texel.tolist() == [128, 218, 200, 7]


def test_mip_count():
    assert [pixels.mip_count(*size) for size in ((1, 1), (5, 3), (1, 1024), (1023, 2))] == [1, 3, 11, 10]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: pixels.mip_count(0, 4), "at least 1×1"),
        (lambda: pixels.premultiply_alpha(np.zeros((2, 2, 3))), "2 or 4 channels"),
        (lambda: pixels.srgb_to_linear(np.array([128])), "not int64"),
    ],
)
def test_bad_input(mistake, cause):
    with pytest.raises(tx.TexelierError, match=cause):
        mistake()
