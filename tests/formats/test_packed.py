"""Packed and signed formats that WebGPU lacks, against their definitions. A device judges the rest."""

import struct

import numpy as np
import pytest

import texelier as tx
from tests.support.images import dds_bytes, patched, pillow_bytes, waves
from tests.support.ktx2 import ktx2_bytes
from texelier.formats.inspection import describe


@pytest.mark.parametrize(
    ("vulkan", "dxgi", "word", "texel"),
    [
        *((2, 191, 0xF421, [255, 68, 34, 17]), (3, None, 0x24F1, [255, 68, 34, 17])),
        *((1000340000, 115, 0x1F42, [255, 68, 34, 17]), (1000340001, None, 0x124F, [255, 68, 34, 17])),
        *((4, 85, 0xFC01, [255, 130, 8]), (5, None, 0x0C1F, [255, 130, 8])),
        *((6, None, 0xFC03, [255, 132, 8, 255]), (7, None, 0x0C3E, [255, 132, 8, 0])),
        *((8, 86, 0xFE01, [255, 132, 8, 255]), (71, 58, 0x8000, [0]), (71, 58, 0, [32768])),
        *((71, 58, 0x7FFF, [65535]), (74, 57, 513, [513]), (124, 55, 513, [513])),
    ],
)
def test_sixteen_bit_words(vulkan, dxgi, word, texel):
    data = struct.pack("<H", word) * 3
    assert np.asarray(tx.load(ktx2_bytes(vulkan, (3, 1), [data]), "data")).tolist() == [[texel] * 3]
    assert not dxgi or np.asarray(tx.load(dds_bytes(dxgi, (3, 1), data), "data")).tolist() == [[texel] * 3]


def test_an_old_signed_bump_map_is_a_normal_map():
    header = patched(pillow_bytes(waves(2, 1, 3), "dds")[:128], 80, "7I", 0x80000, 0, 16, 0xFF, 0xFF00, 0, 0)
    texture = tx.load(header + struct.pack("<4b", 0, 0, 127, -127), name="wall_normal.dds")
    assert (texture.role, np.asarray(texture).tolist()) == ("normal", [[[128, 128], [255, 0]]])


def test_inspect_names_the_stored_format():
    assert describe(dds_bytes(85, (2, 2), bytes(8)))["storage"] == "R5G6B5"
    assert describe(dds_bytes(84, (4, 4), bytes(16)))["storage"] == "signed bc5"
