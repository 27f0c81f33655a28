"""The encoders that are written as fields, judged by other libraries' decoders and encoders."""

import ispc_texcomp as ispc
import numpy as np
import pytest
import texture2ddecoder

import texelier as tx
from tests.support.images import noise, psnr, waves, worst_difference
from tests.support.needs import need_module
from texelier.field.evaluation import array_backend
from texelier.formats.encoders.bc7 import PARTITIONS

imagecodecs, etcpak = need_module("imagecodecs"), need_module("etcpak")

ETC2 = {
    "etc2": (etcpak.compress_etc2_rgb, texture2ddecoder.decode_etc2, 3),
    "etc2rgba": (etcpak.compress_etc2_rgba, texture2ddecoder.decode_etc2a8, 4),
    "r11": (etcpak.compress_eac_r, texture2ddecoder.decode_eacr, 1),
    "rg11": (etcpak.compress_eac_rg, texture2ddecoder.decode_eacrg, 2),
}


def blocks(pixels, codec, role="data"):
    return tx.compress(tx.Texture(pixels, role), codec).levels[0].tobytes()


def from_bc7(content, like):
    return imagecodecs.bcn_decode(content, 7, shape=(*like.shape[:2], 4))


def from_etc2(content, codec, like):
    _, decode, channels = ETC2[codec]
    bgra = np.frombuffer(decode(content, *like.shape[1::-1]), np.uint8).reshape(*like.shape[:2], 4)
    return bgra[..., [2, 1, 0, 3][:channels]]


def opaque(pixels):
    return np.dstack([pixels[..., :3], np.full(pixels.shape[:2], 255, np.uint8)])


@pytest.fixture(scope="module", params=["albedo", "normal", "orm", "noise", "waves", "saturated"])
def picture(request):
    if request.param in ("albedo", "normal", "orm"):
        return np.array(getattr(tx.bake("brick", 96), request.param))
    pictures = {
        "noise": noise((32, 48, 4)),
        "waves": waves(48, 32),
        "saturated": noise((32, 48, 4)) // 128 * 255,
    }
    return pictures[request.param]


def test_bc7_is_as_close_as_ispcs(picture):
    pixels = opaque(picture)
    surface = ispc.RGBASurface(pixels, *pixels.shape[1::-1], pixels.strides[0])
    theirs = ispc.compress_blocks_bc7(surface, ispc.BC7EncSettings.from_profile("veryfast"))
    ours, theirs = (from_bc7(content, pixels)[..., :3] for content in (blocks(pixels, "bc7"), theirs))
    assert psnr(ours, pixels[..., :3]) > psnr(theirs, pixels[..., :3]) - 0.5


def test_bc7_at_best_is_no_worse_than_by_default(picture):
    pixels = opaque(picture[:32, :32])
    default, best = (
        tx.compress(tx.Texture(pixels), "bc7", q).levels[0].tobytes() for q in ("default", "best")
    )
    assert psnr(from_bc7(best, pixels), pixels) >= psnr(from_bc7(default, pixels), pixels)


def test_bc7_finds_every_partition():
    in_second = (PARTITIONS[0, :, None] >> np.arange(16) & 1).reshape(64, 4, 4, 1)
    amount = noise((64, 4, 4, 1)) // 8
    # Two lines that no one line comes near.
    pixels = np.where(in_second, (200, 20, 20) + amount * (0, 1, 0), (20, 90, 180) + amount * (1, 0, 1))
    pixels = opaque(pixels.reshape(256, 4, 3).astype(np.uint8))
    assert worst_difference(from_bc7(blocks(pixels, "bc7", "color"), pixels), pixels) <= 4


def test_bc7_keeps_flat_colours_exact():
    colors = np.dstack([np.arange(256, dtype=np.uint8)[None], noise((1, 256, 2))])
    pixels = opaque(colors.repeat(4, 0).repeat(4, 1))
    assert np.array_equal(from_bc7(blocks(pixels, "bc7", "color"), pixels), pixels)


@pytest.mark.parametrize("codec", ETC2)
def test_etc2_is_closer_than_etcpaks(picture, codec):
    compress, _, channels = ETC2[codec]
    pixels = picture[..., :channels]
    theirs = compress(picture.tobytes(), *picture.shape[1::-1])
    ours, theirs = (from_etc2(content, codec, pixels) for content in (blocks(pixels, codec), theirs))
    assert psnr(ours, pixels) >= psnr(theirs, pixels)


def test_eac_keeps_flat_blocks_and_hard_edges_exact():
    flat = np.arange(256, dtype=np.uint8).reshape(1, 256, 1).repeat(4, 0).repeat(4, 1)
    pixels = np.vstack([flat, noise((4, 1024, 1)) // 128 * 255])
    assert np.array_equal(from_etc2(blocks(pixels, "r11"), "r11", pixels), pixels)


@pytest.mark.parametrize("codec", ["bc7", "etc2rgba"])
def test_the_bytes_do_not_depend_on_the_cpu(codec, monkeypatch):
    pixels = np.vstack([noise((4, 16, 4)), waves(16, 4), np.full((4, 16, 4), 77, np.uint8)])
    pixels = opaque(pixels) if codec == "bc7" else pixels
    compiled = blocks(pixels, codec)
    monkeypatch.setattr(
        "texelier.formats.encoders.blocks.array_backend", lambda *_: array_backend("reference")
    )
    assert blocks(pixels, codec) == compiled
