"""Arrays, cubes and 3-D textures in KTX2 and DDS, and the older DDS header."""

import json

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import run_node
from tests.support.images import (
    corpus_file,
    dds_bytes,
    need_basis,
    noise,
    patched,
    pillow_pixels,
    psnr,
    waves,
)
from tests.support.ktx2 import ktx2_bytes, ktx2_parts

RGBA8, R8, DXGI_R8 = 43, 9, 61
KINDS = [("2-D array", 3), ("cube", 6), ("cube array", 12), ("3-D", 3), ("3-D", 32)]


def several(kind, count):
    images = [tx.Texture(np.roll(waves(8, 8), n, 0) // 2 + np.uint8(3 * n)) for n in range(count)]
    return tx.Texture.from_images(images, kind).with_mips()


def texels(texture):
    return np.concatenate(
        [level.ravel() for images in texture._by_level(lambda i: i.levels) for level in images]
    )


def ktx2_levels(content):
    return [content[start : start + length] for start, length, _ in ktx2_parts(content).index]


@pytest.mark.parametrize(("kind", "count"), KINDS)
@pytest.mark.parametrize(("format", "codec"), [(f, c) for f in ("ktx2", "dds") for c in (None, "bc7")])
def test_round_trip(kind, count, format, codec):
    texture = several(kind, count)
    content = tx.encode(texture, format, codec=codec, zstd=format == "ktx2")
    loaded = tx.load(content)
    assert (loaded.kind, len(loaded.images), loaded.compressed) == (kind, count, codec)
    assert len(loaded.levels) == (6 if count == 32 else 4)
    assert psnr(texels(tx.decompress(loaded)), texels(texture)) > (35 if codec else 100)


@pytest.mark.parametrize(("kind", "count"), KINDS)
def test_uastc_round_trip(kind, count):
    need_basis()
    texture = several(kind, count)
    loaded = tx.load(tx.encode(texture, "ktx2", codec="uastc", quality="fast"))
    assert loaded.kind == kind
    assert psnr(texels(loaded), texels(texture)) > 33
    with pytest.raises(tx.TexelierError, match="choose uastc"):
        tx.encode(texture, "ktx2", codec="etc1s")


def test_dds_is_ordered_by_image_and_ktx2_by_level():
    dds = dds_bytes(DXGI_R8, (2, 2), [1, 1, 1, 1, 2, 3, 3, 3, 3, 4], levels=2, layers=2)
    content = tx.encode(tx.load(dds), "ktx2")
    assert ktx2_levels(content) == [bytes([1, 1, 1, 1, 3, 3, 3, 3]), bytes([2, 4])]
    assert tx.encode(tx.load(content), "dds")[128:] == dds[128:]


def test_a_volume_is_ordered_by_level_in_both():
    dds = dds_bytes(DXGI_R8, (1, 1), range(7), levels=3, depth=4)
    content = tx.encode(tx.load(dds), "ktx2")
    assert ktx2_levels(content) == [bytes([0, 1, 2, 3]), bytes([4, 5]), bytes([6])]
    assert ktx2_parts(content).keys["KTXorientation"] == b"rdi\0"
    assert tx.encode(tx.load(content), "dds")[128:] == dds[128:]


@pytest.mark.parametrize(
    "name",
    [
        "cts_R8G8B8A8_UNORM_CUBE_ARRAY_MIP",
        "sample_astc_ldr_6x6_arraytex_7_mipmap",
        "sample_texturearray_bc3_unorm",
    ],
)
def test_khronos_files_are_written_back_byte_for_byte(name):
    theirs = corpus_file(f"ktx2/{name}.ktx2").read_bytes()
    ours = tx.encode(tx.load(theirs), "ktx2")
    assert (ours[12:48], ktx2_levels(ours)) == (theirs[12:48], ktx2_levels(theirs))


def test_one_dimension_is_one_row():
    texture = tx.load(ktx2_bytes(R8, (4, 0), [bytes(range(4))], keys={"KTXorientation": "r"}))
    assert np.asarray(texture)[..., 0].tolist() == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ktx2_bytes(RGBA8, (2, 2), [bytes(16)], layers=2**31), "1 to 2048 images"),
        (ktx2_bytes(RGBA8, (8192, 8192), [bytes(16)], layers=2048, scheme=2), "over the limit"),
        (ktx2_bytes(RGBA8, (2, 2), [bytes(16)], layers=2), "must be 32 bytes"),
        (ktx2_bytes(RGBA8, (2, 2), [bytes(64)], layers=2, depth=2), "no GPU"),
        (patched(dds_bytes(DXGI_R8, (1, 1), bytes(6), cube=True), 112, "I", 0xE00), "2 of its 6 faces"),
    ],
    ids=range(5),
)
def test_bad_shapes_are_refused(content, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.load(content)


def test_what_needs_one_image_does_not_take_the_first():
    cube = several("cube", 6)
    for use in np.asarray, tx.encode, tx.cube_from_panorama, lambda cube: tx.Maps(cube, cube, cube, cube):
        with pytest.raises(tx.TexelierError, match="a cube texture"):
            use(cube)


@pytest.mark.parametrize(
    ("codec", "channels", "four_cc"),
    [
        (None, 4, bytes(4)),
        ("auto", 3, b"DXT1"),
        ("auto", 4, b"DXT5"),
        ("auto", 1, b"ATI1"),
        ("bc5", 2, b"ATI2"),
    ],
)
def test_pillow_reads_the_older_header(codec, channels, four_cc):
    pixels = waves(channels=channels)
    content = tx.encode(tx.Texture(pixels, "data").with_mips(), "dds", codec=codec, legacy_dds=True)
    assert content[84:88] == four_cc
    assert psnr(pillow_pixels(content)[..., :channels], pixels) > (35 if codec else 100)


@pytest.mark.parametrize(
    ("dtype", "channels"), [(t, c) for t in (np.uint16, np.float16, np.float32) for c in (1, 2, 4)]
)
def test_the_older_header_keeps_wide_samples(dtype, channels):
    pixels = noise((3, 5, channels), dtype)
    content = tx.encode(tx.Texture(pixels, "data"), "dds", legacy_dds=True)
    assert np.array_equal(np.asarray(tx.load(content, "data"))[..., :channels], pixels)


@pytest.mark.parametrize("codec", [None, "bc3"])
def test_three_js_reads_a_cube_with_the_older_header(codec):
    cube = tx.compress(several("cube", 6), codec) if codec else several("cube", 6)
    script = """import("three/addons/loaders/DDSLoader.js").then(({ DDSLoader }) => {
        const bytes = Uint8Array.from(JSON.parse(require("fs").readFileSync(0)));
        const dds = new DDSLoader().parse(bytes.buffer, true);
        console.log(JSON.stringify([dds.isCubemap, dds.mipmaps.map((level) => [...level.data])]));
    })"""
    read = run_node("three", script, text_in=json.dumps(list(tx.encode(cube, "dds", legacy_dds=True))))
    assert read == [True, [level.ravel().tolist() for face in cube.images for level in face.levels]]
