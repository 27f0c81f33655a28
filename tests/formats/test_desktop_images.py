"""TIFF, PSD and BMP, against Pillow, imagecodecs and the formats' definitions."""

import contextlib
import struct

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.images import noise, pillow_bytes, pillow_pixels, waves, worst_difference
from tests.support.needs import need_module
from texelier.texture.channels import to_rgba

imagecodecs = need_module("imagecodecs")


def rgba(content):
    return to_rgba(np.asarray(tx.load(content)), "color")


def psd_bytes(pixels, mode=3, *, rle=False, palette=b"", resources=b"", layers=b"", version=1):
    height, width, channels = pixels.shape
    stored = pixels.astype(pixels.dtype.newbyteorder(">"))
    rows = [row.tobytes() for plane in np.moveaxis(stored, 2, 0) for row in plane]
    if rle:
        rows = [imagecodecs.packbits_encode(row) for row in rows]
        rows.insert(0, np.array([len(row) for row in rows], f">u{2 * version}").tobytes())
    header = struct.pack(">4sH6xHIIHH", b"8BPS", version, channels, height, width, 8 * pixels.itemsize, mode)
    parts = [
        len(part).to_bytes(size) + part
        for part, size in ((palette, 4), (resources, 4), (layers, 4 * version))
    ]
    return b"".join([header, *parts, struct.pack(">H", rle), *rows])


@pytest.mark.parametrize(
    ("format", "mode", "options"),
    [
        *(("tiff", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK")),
        *(("tiff", "RGBA", {"compression": name}) for name in ("tiff_lzw", "tiff_adobe_deflate", "packbits")),
        *(("tiff", "P", {"big_tiff": True}), ("tiff", "RGB", {"tiffinfo": {274: 3}})),
        *(("bmp", mode, {}) for mode in ("1", "L", "P", "RGB")),
    ],
)
def test_we_read_pillows(format, mode, options):
    content = pillow_bytes(Image.fromarray(waves(45, 31)).convert(mode), format, **options)
    assert worst_difference(rgba(content), pillow_pixels(content)) == 0


@pytest.mark.parametrize("dtype", [np.uint16, np.float16, np.float32])
@pytest.mark.parametrize("options", [{}, {"byteorder": ">"}, {"tile": (16, 16), "compression": "lzw"}])
@pytest.mark.parametrize("shape", [(20, 24), (20, 24, 3)])
def test_tiff_keeps_its_precision(dtype, options, shape):
    pixels = noise(shape, dtype)
    content = imagecodecs.tiff_encode(
        pixels, photometric="rgb" if len(shape) == 3 else "minisblack", **options
    )
    ours = np.asarray(tx.load(content))
    assert ours.dtype == dtype
    assert np.array_equal(ours.reshape(shape), imagecodecs.tiff_decode(content))


def test_sixteen_bit_heights_in_a_32_bit_tiff():
    heights = noise((5, 7), np.uint16)
    assert np.array_equal(
        np.asarray(tx.load(pillow_bytes(heights.astype(np.int32), "tiff")))[..., 0], heights
    )


def test_associated_alpha_in_a_tiff_becomes_straight():
    pixels = np.full((4, 4, 4), (100, 50, 20, 128), np.uint8)
    content = imagecodecs.tiff_encode(pixels, photometric="rgb", extrasample="assocalpha")
    assert rgba(content)[0, 0].tolist() == [199, 100, 40, 128]


@pytest.mark.parametrize("rle", [False, True])
@pytest.mark.parametrize(("mode", "channels"), [(1, 1), (2, 1), (3, 3), (3, 4), (4, 4)])
def test_psd_is_what_pillow_reads(rle, mode, channels):
    palette = noise(768).tobytes() if mode == 2 else b""
    content = psd_bytes(waves(13, 7, channels), mode, rle=rle, palette=palette)
    assert worst_difference(rgba(content), pillow_pixels(content)) <= (mode == 4)


@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
@pytest.mark.parametrize(("rle", "version"), [(False, 1), (True, 1), (True, 2)])
def test_psd_keeps_its_precision_and_its_first_extra_channel(dtype, rle, version):
    pixels = noise((5, 7, 6), dtype)
    assert np.array_equal(tx.load(psd_bytes(pixels, rle=rle, version=version)), pixels[..., :4])


def test_a_transparent_psd_loses_its_white_matte():
    content = psd_bytes(np.full((2, 2, 4), (227, 177, 127, 128), np.uint8), layers=struct.pack(">Ih", 2, -1))
    assert rgba(content)[0, 0].tolist() == [199, 100, 0, 128]


def test_a_psd_without_its_picture_says_how_to_save_it():
    with pytest.raises(tx.TexelierError, match="Maximize Compatibility"):
        tx.load(psd_bytes(waves(), resources=b"8BIM" + struct.pack(">H2xIIBx", 1057, 6, 1, 0)))


@pytest.mark.parametrize(
    ("masks", "header", "word", "texel"),
    [
        ((0xF800, 0x7E0, 0x1F), 40, b"\x01\xfc", [255, 130, 8, 255]),
        ((0xF00, 0xF0, 0xF, 0xF000), 124, b"\x21\x8f", [255, 34, 17, 136]),
        ((0xFF000000, 0xFF0000, 0xFF00, 0), 56, bytes([7, 50, 100, 200]), [200, 100, 50, 255]),
        ((), 40, bytes([50, 100, 200, 0]), [200, 100, 50, 255]),
        ((), 40, bytes([50, 100, 200, 9]), [200, 100, 50, 9]),
    ],
)
def test_bmp_bit_fields_and_padding(masks, header, word, texel):
    info = struct.pack(f"<I2i2HI20x{len(masks)}I", header, 1, 2, 1, 8 * len(word), 3 * bool(masks), *masks)
    info = info.ljust(header, b"\0")
    rows = bytes(4) + word.ljust(4, b"\0")  # From the bottom up.
    content = b"BM" + struct.pack("<I4xI", 22 + len(info), 14 + len(info)) + info + rows
    assert rgba(content)[0, 0].tolist() == texel


@pytest.mark.parametrize("format", ["tiff", "bmp", "psd"])
def test_damage_is_an_error_or_a_picture(format):
    content = psd_bytes(waves(), rle=True) if format == "psd" else pillow_bytes(waves(), format)
    for length in 3, 20, 60, len(content) // 2, len(content) - 40:
        with pytest.raises(tx.TexelierError):
            tx.load(content[:length])
    rng = np.random.default_rng(0)
    for _ in range(60):
        changed = bytearray(content)
        changed[rng.integers(2, 160)] = rng.integers(256)
        with contextlib.suppress(tx.TexelierError):
            assert tx.load(changed).levels[0].size > 0
