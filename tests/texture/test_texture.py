import numpy as np
import pytest

import texelier as tx
from tests.support.images import waves


def test_a_texture_keeps_its_own_copy_and_never_changes():
    pixels = waves()
    texture = tx.Texture(pixels)
    pixels[:] = 0
    assert np.array_equal(texture, waves())
    with pytest.raises(ValueError, match="read-only"):
        texture.levels[0][0] = 0
    with pytest.raises(AttributeError):
        texture.role = "data"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pixels": np.zeros((2, 2, 5), np.uint8)}, "1 to 4 channels"),
        ({"pixels": np.zeros((0, 2), np.uint8)}, "1 to 4 channels"),
        ({"pixels": [[1, 2]]}, "uint8, uint16 or floats"),
        ({"role": "colour"}, "did you mean 'color'"),
        ({"wrap": "tile"}, "wrap mode"),
        ({"role": "data", "alpha": "mask"}, "is for colour"),
        ({"cutoff": float("nan")}, "cutoff"),
        ({"pixels": waves(channels=1), "role": "normal"}, "at least 2 channels"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.Texture(**{"pixels": waves()} | arguments)


def test_each_level_must_be_half_the_last():
    assert len(tx.Texture.from_levels([waves(5, 3), waves(2, 1), waves(1, 1)]).levels) == 3
    with pytest.raises(tx.TexelierError, match=r"level 1 must be \(1, 2, 4\)"):
        tx.Texture.from_levels([waves(5, 3), waves(3, 2)])


@pytest.mark.parametrize(
    ("codec", "size", "lengths"),
    [
        ("bc7", (60, 36), [2160, 640, 192, 32, 16, 16]),
        ("bc1", (8, 4), [16, 8, 8, 8]),
        ("astc10x6", (20, 18), [96, 32, 16, 16, 16]),
    ],
)
def test_level_bytes(codec, size, lengths):
    assert [tx.level_bytes(codec, *size, level) for level in range(len(lengths))] == lengths
    assert tx.Texture.from_blocks(list(map(bytes, lengths)), codec, *size).compressed == codec
    with pytest.raises(tx.TexelierError, match="has levels 0 to"):
        tx.level_bytes(codec, *size, len(lengths))


@pytest.mark.parametrize(
    ("lengths", "side", "message"),
    [
        ([63], 8, "level 0 .* must be 64 bytes, not 63"),
        ([64, 4], 8, "level 1 .* must be 16 bytes, not 4"),
        ([16] * 4, 4, "has 3 mip levels, not 4"),
        ([], 4, "at least one level"),
        ([64], 6, "whole 4×4 blocks, not 6×6; resize to 4×4 or 8×8"),
        ([16], 0, "at least 1×1"),
    ],
)
def test_blocks_are_checked_against_their_extent(lengths, side, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.Texture.from_blocks(list(map(bytes, lengths)), "bc7", side, side)


@pytest.mark.parametrize(
    "work", [tx.Texture.with_mips, tx.Texture.premultiplied, tx.normal_from_height, lambda t: tx.resize(t, 8)]
)
def test_pixel_work_on_blocks_says_to_do_it_first(work):
    with pytest.raises(tx.TexelierError, match=r"already bc7; .* before compressing"):
        work(tx.Texture.from_blocks([bytes(16)], "bc7", 4, 4))


def test_premultiplying_happens_once():
    texture = tx.Texture(np.uint8([[[255, 255, 255, 128]]])).premultiplied()
    assert np.asarray(texture.premultiplied()).ravel().tolist() == [188, 188, 188, 128]
