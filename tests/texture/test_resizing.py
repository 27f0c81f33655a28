import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.images import noise, worst_difference


def resized(pixels, size, *meaning, **alpha):
    return np.asarray(tx.resize(tx.Texture(np.uint8(pixels), *meaning, **alpha), size))


@pytest.mark.parametrize("size", [(17, 11), (90, 50)])
def test_data_matches_pillows_catmull_rom_away_from_the_sides(size):
    plane = noise((30, 40), np.float32)
    theirs = np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BICUBIC))
    ours = np.asarray(tx.resize(tx.Texture(plane, "data"), size))[..., 0]
    assert worst_difference(ours[4:-4, 4:-4], theirs[4:-4, 4:-4]) < 1e-4


@pytest.mark.parametrize(("role", "mean"), [("color", 188), ("data", 128)])
def test_stripes_average_in_light_only_as_colour(role, mean):
    assert resized([[0, 255] * 8] * 4, (8, 2), role) == pytest.approx(mean, abs=1)


def test_clear_texels_lend_no_colour():
    pixels = np.zeros((2, 2, 4))
    pixels[0, 0] = 255, 0, 0, 255
    assert resized(pixels, 1).ravel().tolist() == [255, 0, 0, 64]


def test_a_mask_keeps_its_coverage():
    assert (resized(noise((64, 64, 4)), 24, alpha="mask", cutoff=0.7)[..., 3] >= 179).mean() == pytest.approx(
        0.3, abs=0.02
    )


def test_normals_stay_unit_and_opposites_give_flat():
    lengths = np.linalg.norm(resized(noise((16, 16, 3)) | 128, 5, "normal") / 127.5 - 1, axis=-1)
    assert lengths == pytest.approx(1, abs=0.01)
    assert resized([[(255, 128, 128), (0, 128, 128)]], 1, "normal").ravel().tolist() == [128, 128, 255]


@pytest.mark.parametrize(
    ("wrap", "padding"), [("repeat", "wrap"), ("clamp", "edge"), ("mirror", "symmetric")]
)
def test_the_filter_reads_past_the_sides_as_the_texture_wraps(wrap, padding):
    pixels = noise((8, 8))
    assert np.array_equal(
        resized(pixels, 4, "data", wrap), resized(np.pad(pixels, 8, padding), 12, "data")[4:8, 4:8]
    )


@pytest.mark.parametrize("size", [0, 16385, (4, -4), 2.5])
def test_bad_sizes(size):
    with pytest.raises(tx.TexelierError, match="from 1 to 16384"):
        resized([[0]], size)


@pytest.mark.parametrize("role", ["color", "data", "normal"])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_what_is_no_number_stays_out_of_resizing_and_mips(role, bad, dtype):
    pixels = np.full((13, 16, 4), (0.5, 0.5, 1, 0.75), dtype)
    pixels[12, 3, 0] = pixels[2:7, 4:9] = bad
    with pytest.warns(UserWarning, match="26 texels hold NaN or infinity"):
        small = tx.resize(tx.Texture(pixels, role), (7, 20))
    with pytest.warns(UserWarning, match="26 texels hold NaN or infinity"):
        top, *mips = tx.Texture(pixels, role).with_mips().levels
    np.testing.assert_array_equal(top, pixels)
    for level in (small.levels[0], *mips):
        assert np.abs(level - pixels[0, 0]).max() < 1e-3


@pytest.mark.filterwarnings("ignore:.*NaN or infinity")
def test_a_mip_is_the_mean_of_the_numbers_under_it():
    def last_mip(rows):
        return tx.Texture(np.float32(rows), "data").with_mips().levels[-1].item()

    assert last_mip([[1, 2], [6, np.nan]]) == 3
    assert last_mip(np.full((4, 4), np.nan)) == 0


def test_overshoot_does_not_make_a_half_infinite():
    edge = np.float16([[0, 0, 65504, 65504]])
    assert np.asarray(tx.resize(tx.Texture(edge, "data"), (16, 1))).max() == 65504
