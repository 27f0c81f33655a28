"""KTX2 against the specification, and against files from Khronos's tools."""

import math

import numpy as np
import pytest
import zstandard

import texelier as tx
from tests.support.images import corpus_files, noise, patched, waves
from tests.support.ktx2 import BC7, RGBA8, RGBA8_SRGB, ktx2_bytes, ktx2_parts


def bc7_file(**options):
    return tx.encode(tx.Texture(waves(8, 8)).with_mips(), "ktx2", codec="bc7", **options)


def level_bytes_of(texture):
    return [level.tobytes() for level in texture.levels]


def test_levels_are_smallest_first_and_aligned():
    content = bc7_file()
    file = ktx2_parts(content)
    offsets, lengths, inflated = zip(*file.index, strict=True)
    assert lengths == inflated == (64, 16, 16, 16)
    assert offsets == tuple(len(content) - back for back in (64, 80, 96, 112))
    assert offsets[-1] % 16 == 0
    assert (file.vk_format, file.type_size, file.depth, file.layers, file.faces) == (146, 1, 0, 0, 1)
    assert (file.descriptor_start, file.global_start, file.global_bytes) == (80 + 4 * 24, 0, 0)
    assert file.keys_start == file.descriptor_start + file.descriptor_bytes
    assert list(file.keys) == sorted(file.keys) == ["KTXorientation", "KTXwriter", "texelier"]
    assert all(value.endswith(b"\0") for value in file.keys.values())


@pytest.mark.parametrize(
    ("dtype", "channels", "vk_format"),
    [
        *((np.uint8, 1, 9), (np.uint8, 2, 16), (np.uint8, 3, 37), (np.uint8, 4, 37)),
        *((np.uint16, 1, 70), (np.uint16, 4, 91), (np.float16, 2, 83), (np.float32, 4, 109)),
    ],
)
def test_plain_data_comes_back_exactly_with_the_least_padding(dtype, channels, vk_format):
    levels = [noise((*size, channels), dtype) for size in ((3, 7), (1, 3), (1, 1))]
    content = tx.encode(tx.Texture.from_levels(levels, "data"), "ktx2")
    file, loaded = ktx2_parts(content), tx.load(content)
    assert (file.vk_format, file.type_size) == (vk_format, np.dtype(dtype).itemsize)
    end, alignment = file.keys_start + file.keys_bytes, math.lcm(file.index[-1][1], 4)
    for offset, length, _ in reversed(file.index):
        assert offset % alignment == 0 <= offset - end < alignment
        end = offset + length
    assert loaded.compressed is None
    assert all(np.array_equal(*pair) for pair in zip(loaded.levels, levels, strict=True))


def is_flat_and_not_basis(path):
    file = ktx2_parts(path.read_bytes())
    return file.vk_format and not file.layers


@pytest.mark.parametrize("path", corpus_files("ktx2", is_flat_and_not_basis))
def test_our_descriptor_is_the_one_that_khronos_writes(path):
    theirs = ktx2_parts(path.read_bytes())
    ours = ktx2_parts(tx.encode(tx.load(path), "ktx2"))
    if ours.vk_format != theirs.vk_format:  # Widened to four channels, as GPUs need.
        assert theirs.vk_format in (15, 16, 22, 23, 29)
        assert ours.vk_format in (RGBA8, RGBA8_SRGB)
        return
    # Primaries are the writer's choice, and older supercompressed files give no plane size.
    free = {13, 20} if theirs.scheme else {13}
    assert [byte for at, byte in enumerate(ours.descriptor) if at not in free] == [
        byte for at, byte in enumerate(theirs.descriptor) if at not in free
    ]


def test_bc6h_descriptor_says_unsigned_float():
    file = ktx2_parts(tx.encode(tx.Texture(noise((4, 4, 3), np.float32)), "ktx2", codec="bc6h"))
    assert file.vk_format == 143
    assert list(file.descriptor[12:21]) == [133, 1, 1, 0, 3, 3, 0, 0, 16]
    assert file.descriptor[28:].hex(" ", 4) == "00007f80 00000000 00000000 0000803f"


@pytest.mark.parametrize("plane_bytes", [0, 16])
def test_zstd_is_written_with_its_block_length_and_read_without(plane_bytes):
    content, plain = bc7_file(zstd=True), tx.load(bc7_file())
    file = ktx2_parts(content)
    assert (file.scheme, file.descriptor[20]) == (2, 16)
    inflated = [zstandard.decompress(content[start:][:length]) for start, length, _ in file.index]
    assert inflated == level_bytes_of(plain)
    assert level_bytes_of(tx.load(patched(content, file.descriptor_start + 20, "B", plane_bytes))) == inflated


@pytest.mark.parametrize("scheme", [0, 2, 3])
def test_supercompression_is_read(scheme):
    levels = [noise((2, 3, 4)), noise((1, 1, 4))]
    assert level_bytes_of(tx.load(ktx2_bytes(RGBA8, (3, 2), levels, scheme=scheme))) == list(
        map(bytes, levels)
    )


@pytest.mark.parametrize("codec", [None, "bc7", "astc4x4"])
@pytest.mark.parametrize(
    ("role", "wrap", "alpha"),
    [
        *(("color", "clamp", "mask"), ("color", "mirror", "premultiplied"), ("color", "repeat", "opaque")),
        *(("normal", "clamp", "straight"), ("data", "mirror", "straight")),
    ],
)
def test_meaning_survives(codec, role, wrap, alpha):
    content = tx.encode(tx.Texture(waves(8, 8), role, wrap, alpha=alpha, cutoff=0.3), "ktx2", codec=codec)
    loaded = tx.load(content)
    assert (loaded.role, loaded.wrap, loaded.alpha, loaded.cutoff) == (role, wrap, alpha, 0.3)
    # Other programs go by the primaries, the transfer function and the flags.
    colour = [1, 2] if role == "color" else [0, 1]
    assert list(ktx2_parts(content).descriptor[13:16]) == [*colour, alpha == "premultiplied"]


@pytest.mark.parametrize(
    ("vk_format", "name", "role"),
    [(RGBA8_SRGB, "a_normal", "color"), (RGBA8, "a_normal", "normal"), (RGBA8, "a_albedo", "data")],
)
def test_role_of_another_programs_file(vk_format, name, role):
    assert tx.load(ktx2_bytes(vk_format, (1, 1), [bytes(4)]), name=name).role == role


@pytest.mark.parametrize(
    ("keys", "change"),
    [
        ({"KTXorientation": "ru"}, np.flipud),
        ({"KTXorientation": "ld"}, np.fliplr),
        ({"KTXswizzle": "bgra"}, lambda pixels: pixels[..., [2, 1, 0, 3]]),
        ({"KTXswizzle": "ag01"}, lambda pixels: pixels[..., [3, 1, 0, 0]] * [1, 1, 0, 0] + [0, 0, 0, 255]),
    ],
)
def test_orientation_and_swizzle(keys, change):
    pixels = noise((4, 8, 4))
    assert np.array_equal(tx.load(ktx2_bytes(RGBA8, (8, 4), [pixels], keys=keys)), change(pixels))
    packed = tx.compress(tx.Texture(pixels, "data"), "bc7")
    with pytest.warns(UserWarning, match="decompressed"):
        loaded = tx.load(ktx2_bytes(BC7, (8, 4), packed.levels, keys=keys))
    assert np.array_equal(loaded, change(np.asarray(tx.decompress(packed))))


def test_bgra_is_reordered():
    assert np.asarray(tx.load(ktx2_bytes(44, (1, 1), [bytes([1, 2, 3, 4])]))).ravel().tolist() == [3, 2, 1, 4]


def test_a_base_of_part_blocks_loads_and_only_astc_is_written_so():
    assert np.asarray(tx.decompress(tx.load(ktx2_bytes(BC7, (5, 3), [noise(32)])))).shape == (3, 5, 4)
    texture = tx.Texture(waves(32, 32))
    with pytest.warns(UserWarning, match="WebGPU will refuse.*30×30 or 36×36"):
        assert tx.load(tx.encode(texture, "ktx2", codec="astc6x6")).width == 32
    with pytest.raises(tx.TexelierError, match="whole 4×4 blocks"):
        tx.encode(tx.Texture(waves(30, 30)), "ktx2", codec="etc2")


def test_a_newer_version_of_our_key_still_gives_the_pixels():
    with pytest.warns(UserWarning, match="newer Texelier"):
        assert tx.load(bc7_file().replace(b'"version":1', b'"version":2')).compressed == "bc7"


@pytest.mark.filterwarnings("ignore:no GPU decodes")
@pytest.mark.parametrize(("dtype", "alpha_type"), [(np.uint8, 0x1F), (np.uint16, 0x0F), (np.float16, 0xCF)])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_alpha_is_marked_linear_only_in_an_srgb_format(dtype, alpha_type, channels):
    content = tx.encode(tx.Texture(noise((4, 4, channels), dtype)), "ktx2")
    assert content[ktx2_parts(content).descriptor_start + 28 + 3 * 16 + 3] == alpha_type
    assert tx.load(content).role == "color"
