import numpy as np
import pytest

import texelier as tx
from tests.support.images import disc, noise
from texelier.texture.channels import to_dtype


@pytest.mark.parametrize(
    ("alpha", "background", "dtype"),
    [
        *(("mask", (0, 0, 0), np.uint8), ("mask", (255, 0, 255), np.uint16)),
        *(("straight", (0, 0, 0), np.float16), ("straight", (255, 255, 255), np.uint8)),
    ],
)
def test_a_background_gives_way_to_the_cutouts_colour(alpha, background, dtype):
    texture = tx.Texture(to_dtype(disc(background, 37), "color", dtype), alpha=alpha)
    chain = texture.with_mips().levels
    assert np.array_equal(chain[0], texture)
    assert np.array_equal(texture._dilated().levels[0][..., 3], chain[0][..., 3])
    for level in (*texture._dilated().levels, *chain[1:], *tx.resize(texture, 20).levels):
        assert np.abs(to_dtype(level, "color", np.uint8)[..., :3] - np.array([250, 220, 10])).max() <= 1


@pytest.mark.parametrize(("wrap", "last"), [("repeat", 200), ("clamp", 90)])
def test_the_nearest_colour_is_taken_as_the_texture_wraps(wrap, last):
    row = np.zeros((1, 16, 2), np.uint8)
    row[0, 0], row[0, 12] = (200, 255), (90, 255)
    level = tx.Texture(row, wrap=wrap)._dilated().levels[0]
    assert level[0, [1, 2, 11, 15], 0].tolist() == [200, 200, 90, last]


@pytest.mark.parametrize(
    ("role", "alpha", "background"),
    [
        *(("color", "straight", (30, 90, 220)), ("color", "mask", (240, 210, 20))),
        *(
            ("color", "premultiplied", (0, 0, 0)),
            ("color", "data", (0, 0, 0)),
            ("data", "straight", (0, 0, 0)),
        ),
    ],
)
def test_what_is_no_background_stays(role, alpha, background):
    assert np.array_equal(tx.Texture(disc(background), role, alpha=alpha)._dilated(), disc(background))


def test_data_beside_colour_is_filtered_as_if_they_were_apart():
    pixels = noise((16, 16, 4))
    both, apart = (
        tx.Texture(pixels, alpha="data"),
        [tx.Texture(pixels[..., :3]), tx.Texture(pixels[..., 3], "data")],
    )
    for change in lambda texture: texture.with_mips().levels[2], lambda texture: tx.resize(texture, 6):
        assert (
            np.abs(np.dstack([change(part) for part in apart]).astype(int) - np.asarray(change(both))).max()
            <= 1
        )
    for format in "ktx2", "dds":
        assert tx.load(tx.encode(both, format, codec="bc7")).alpha == "data"
