"""Damaged and lying files get one clear line, before memory is spent."""

import struct
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import texelier as tx
from tests.support.images import need_basis, noise, patched, pillow_bytes, png_bytes, waves
from tests.support.ktx2 import RGBA8, ktx2_bytes, ktx2_parts
from texelier.formats.inspection import describe

FORMATS = ["png", "jpeg", "tga", "webp", "exr", "ktx2", "dds"]


def sample(format, **options):
    texture = tx.Texture(waves(24, 12, 3) + noise((12, 24, 3)) // 16)
    return tx.encode(texture.with_mips(), format, **options)


def refusal(content):
    """The message for a file, which must come with next to no memory spent."""
    tx.load(sample("png"))  # Imports are not what is measured.
    tracemalloc.start()
    try:
        with pytest.raises(tx.TexelierError) as caught:
            tx.load(content, name="bad.file")
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()
    message = str(caught.value)
    assert message.startswith("bad.file: ")
    assert "\n" not in message
    return message


@pytest.mark.parametrize("format", FORMATS)
def test_cut_off_files(format, capfd):
    content = sample(format)
    # A TGA ends in optional fields, and is whole without them.
    for length in (
        1,
        13,
        30,
        len(content) // 2,
        len(content) * 2 // 5 if format == "tga" else len(content) - 20,
    ):
        refusal(content[:length])
    assert capfd.readouterr().err == ""


def test_a_flipped_bit_in_a_png_is_one_line(capfd):
    content = sample("png")
    assert "damaged" in refusal(patched(content, 100, "B", content[100] ^ 1))
    assert capfd.readouterr().err == ""


def claiming(format, side):
    content = sample(format)
    if format == "png":
        return png_bytes(side, side, 8, 6, bytes(100))
    if format == "jpeg":
        return patched(content, content.index(b"\xff\xc0") + 5, "4s", struct.pack(">2H", side, side))
    if format == "exr":
        return patched(content, content.index(b"dataWindow") + 29, "2i", side - 1, side - 1)
    offset, layout = {"tga": (12, "2H"), "ktx2": (20, "2I"), "dds": (12, "2I")}[format]
    return patched(content, offset, layout, side, side)


@pytest.mark.parametrize("format", ["png", "jpeg", "tga", "exr", "ktx2", "dds"])
def test_a_header_that_claims_too_much(format):
    assert any(word in refusal(claiming(format, 16384)) for word in ("cannot hold", "must be", "cut off"))
    assert any(word in refusal(claiming(format, 16385)) for word in ("limit of 16384", "cut off"))


@pytest.mark.parametrize("format", ["png", "tga", "ktx2", "dds"])
def test_the_longest_side_is_16384(format):
    assert tx.load(tx.encode(tx.Texture(waves(16384, 1)), format)).width == 16384
    with pytest.raises(tx.TexelierError, match="limit of 16384"):
        tx.encode(tx.Texture(waves(16385, 1)), format)


@pytest.mark.parametrize(
    ("offset", "layout", "value", "message"),
    [
        (12, "I", 999, "Vulkan format 999"),
        (20, "I", 0, "is empty"),
        (36, "I", 3, "3 faces"),
        (40, "I", 2**32 - 1, "levels"),
        (44, "I", 9, "scheme 9"),
        (48, "I", 2**32 - 1, "the format descriptor ends at"),
        (60, "I", 2**31, "the list of keys ends at"),
        (72, "Q", 2**63, "the global data ends at"),
        (80, "Q", 2**64 - 1, "level 0 ends at"),
        (80, "Q", 0, "inside the header"),
        (88, "Q", 16, "level 0 must be 1,152 bytes"),
    ],
)
def test_lying_ktx2_fields(offset, layout, value, message):
    assert message in refusal(patched(sample("ktx2"), offset, layout, value))


@pytest.mark.parametrize("scheme", [2, 3])
def test_decompression_bombs(scheme):
    flood = [bytes(32 << 20)]
    assert "must be 64 bytes" in refusal(ktx2_bytes(RGBA8, (4, 4), flood, scheme=scheme))
    assert "does not inflate" in refusal(ktx2_bytes(RGBA8, (4, 4), flood, scheme=scheme, inflated=64))
    hollow = ktx2_bytes(RGBA8, (16384, 16384), [bytes(64)], scheme=scheme, inflated=1 << 30)
    assert "cannot hold" in refusal(hollow)


def test_pixels_beyond_a_pngs_size_are_not_inflated():
    assert tx.load(png_bytes(1, 1, 8, 0, bytes(32 << 20))).levels[0].shape == (1, 1, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<!doctype html><title>404</title>", "not a PNG, JPEG"),
        (pillow_bytes(waves(), "gif"), "not a PNG, JPEG"),
        (b"\xabKTX 11\xbb\r\n\x1a\n" + bytes(60), "KTX version 1"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (ktx2_bytes(RGBA8, (1, 1), [bytes(4)], keys={"KTXswizzle": "xyzw"}), "KTXswizzle"),
        (ktx2_bytes(RGBA8, (1, 1), [bytes(4)], keys={"texelier": "[]"}), "'texelier' is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_things_than_images(content, message):
    assert message in refusal(content)


def test_other_things_than_files(tmp_path):
    for source, message in (
        (tmp_path / "gone.png", "gone.png: No such"),
        (tmp_path, "directory"),
        (3, "not from int"),
    ):
        with pytest.raises(tx.TexelierError, match=message):
            tx.load(source)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "kind",
    [
        *("ktx2", "ktx2 bc7", "ktx2 bc5 zstd", "ktx2 etc2", "ktx2 astc4x4 zstd", "ktx2 uastc", "ktx2 etc1s"),
        *("dds", "dds bc1", "dds bc6h", "dds older"),
    ],
)
def test_mutated_containers_load_or_are_refused(kind):
    format, codec, zstd = [*kind.split(), None, None][:3]
    if codec in ("uastc", "etc1s"):
        need_basis()
    if codec == "older":
        good = pillow_bytes(waves(8, 8), "dds")
    else:
        texture = tx.Texture(waves(8, 8, 3), "data").with_mips()
        good = tx.encode(texture, format, codec=codec, zstd=bool(zstd))
    head = 148 if format == "dds" else ktx2_parts(good).keys_start
    rng, loaded, runs = np.random.default_rng(list(kind.encode())), 0, 400
    for _ in range(runs):
        content = good
        for _ in range(rng.integers(1, 3)):
            field = rng.integers(head // 4) * 4
            edge = int(rng.choice([0, 1, 2, 6, 7, len(good), 16384, 2**31, 2**32 - 1]))
            content = [
                patched(content, field, "I", edge),
                patched(content, field + rng.integers(4), "B", rng.integers(256)),
                patched(content, rng.integers(len(good)), "B", rng.integers(256)),
            ][rng.integers(3)]
        if rng.random() < 0.1:
            content = content[: rng.integers(len(content))]
        with suppress(tx.TexelierError):
            describe(content)
        with suppress(tx.TexelierError):
            loaded += tx.decompress(tx.load(content).without_mips()).compressed is None
    assert runs / 20 < loaded < runs  # Both outcomes are reached.
