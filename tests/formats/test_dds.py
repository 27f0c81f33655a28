"""DDS against Pillow and imagecodecs."""

import struct

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.images import noise, patched, pillow_bytes, pillow_pixels, waves, worst_difference
from tests.support.needs import need_module
from texelier.texture.channels import to_rgba
from texelier.texture.codecs import CODECS

imagecodecs = need_module("imagecodecs")


@pytest.mark.parametrize("codec", [None, "bc1", "bc3", "bc4", "bc5", "bc7"])
def test_pillow_reads_ours(codec):
    channels = CODECS[codec].channels if codec else 4
    content = tx.encode(tx.Texture(waves(channels=channels), "data").with_mips(), "dds", codec=codec)
    ours = np.asarray(tx.decompress(tx.load(content)))[..., :channels]
    assert worst_difference(pillow_pixels(content)[..., :channels], ours) <= 1
    assert worst_difference(ours, waves(channels=channels)) <= (12 if codec else 0)


def test_imagecodecs_reads_our_bc6h():
    content = tx.encode(tx.Texture(noise((8, 8, 3), np.float32)), "dds", codec="bc6h")
    assert np.array_equal(
        imagecodecs.dds_decode(content), np.asarray(tx.decompress(tx.load(content)))[..., :3]
    )


@pytest.mark.parametrize(
    ("mode", "pixel_format"),
    [
        *(("RGBA", None), ("RGB", None), ("L", None), ("LA", None), ("RGB", "DXT1"), ("RGBA", "DXT1")),
        *(("RGBA", "DXT3"), ("RGBA", "DXT5"), ("RGBA", "BC3"), ("RGB", "BC5")),
    ],
)
def test_we_read_pillows(mode, pixel_format):
    pixels = waves()
    pixels[:8, :8, 3] = 0
    content = pillow_bytes(Image.fromarray(pixels).convert(mode), "dds", pixel_format=pixel_format)
    texture = tx.decompress(tx.load(content))
    assert worst_difference(to_rgba(np.asarray(texture), texture.role), pillow_pixels(content)) <= 1


def test_bit_masks_of_older_files():
    header = pillow_bytes(waves(2, 1, 3), "dds")[:128]
    content = patched(header, 88, "5I", 16, 0xF800, 0x7E0, 0x1F, 0) + struct.pack("<2H", 0xF81F, 0x0400)
    assert np.asarray(tx.load(content))[0].tolist() == [[255, 0, 255], [0, 130, 0]]


def test_header_and_level_order():
    packed = tx.compress(tx.Texture(waves(60, 36)).premultiplied().with_mips(), "bc7")
    content = tx.encode(packed, "dds")
    assert struct.unpack_from("<4s7I", content) == (b"DDS ", 124, 0xA1007, 36, 60, 2160, 0, 6)
    assert struct.unpack_from("<2I4s20xI", content, 76) == (32, 4, b"DX10", 0x401008)
    assert struct.unpack_from("<5I", content, 128) == (99, 3, 0, 1, 2)
    assert content[148:] == b"".join(packed.levels)
    loaded = tx.load(content)
    assert (loaded.role, loaded.alpha, len(loaded.levels)) == ("color", "premultiplied", 6)


@pytest.mark.parametrize(
    ("dtype", "channels", "dxgi"),
    [(np.uint8, 2, 49), (np.uint16, 1, 56), (np.float16, 4, 10), (np.float32, 1, 41)],
)
def test_plain_data_keeps_its_precision(dtype, channels, dxgi):
    pixels = noise((3, 5, channels), dtype)
    content = tx.encode(tx.Texture(pixels, "data"), "dds")
    assert (content[128], content[148:]) == (dxgi, pixels.tobytes())
    assert np.array_equal(tx.load(content, "data"), pixels)


@pytest.mark.parametrize(
    ("offset", "value", "message"),
    [
        *((136, 4, "faces must be square"), (140, 2, "cut off"), (140, 5000, "1 to 2048 images")),
        (128, 103, "DXGI format 103 cannot be read"),
    ],
)
def test_what_cannot_be_loaded_is_named(offset, value, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.load(patched(tx.encode(tx.Texture(waves()), "dds"), offset, "I", value))
