import io
import re
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

import texelier as tx


def shown(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def test_a_small_texture_shows_its_own_texels():
    texels = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
    assert np.array_equal(shown(tx.Texture(texels)._repr_png_()), texels)


@pytest.mark.parametrize(
    ("texel", "dtype", "role", "expected"),
    [
        ([0.2159, 0, 9], np.float32, "color", [128, 0, 255, 255]),
        ([0x8080], np.uint16, "data", [128, 128, 128, 255]),
        ([128, 128], np.uint8, "normal", [128, 128, 255, 255]),
        ([10, 20, 30, 0], np.uint8, "data", [10, 20, 30, 255]),
    ],
)
def test_every_kind_of_texture_is_visible(texel, dtype, role, expected):
    texture = tx.Texture(np.tile(np.array(texel, dtype), (4, 4, 1)), role)
    assert shown(texture._repr_png_())[0, 0].tolist() == expected


def test_a_large_compressed_texture_is_decoded_and_shrunk():
    texture = tx.compress(tx.Texture(np.full((4, 4096, 3), (255, 0, 0), np.uint8)), "bc1")
    assert np.array_equal(shown(texture._repr_png_()), np.full((1, 512, 4), (255, 0, 0, 255)))


def test_maps_show_side_by_side_and_with_captions():
    maps = tx.bake("lava", 32)
    row = shown(maps._repr_png_())
    assert np.array_equal(row[:, :32], maps.albedo) and np.array_equal(row[:, -32:], maps.emissive)
    pictures = dict(re.findall(r'alt="(\w+)" src="data:image/png;base64,([^"]+)"', maps._repr_html_()))
    assert list(pictures) == ["albedo", "normal", "orm", "height", "emissive"]
    assert np.array_equal(shown(b64decode(pictures["normal"])), maps.normal)
