"""The fields of a DDS header, and Direct3D's numbers and names for formats."""

import struct

from texelier.formats.packed import SHARED_EXPONENT, SMALL_FLOATS
from texelier.formats.stored import Storage
from texelier.texture.codecs import CODECS
from texelier.texture.roles import Alpha

HEADER = struct.Struct("<4s7I44x2I4s5I2I12x")
DX10_HEADER = struct.Struct("<5I")
HAS_ALPHA, ALPHA_ONLY, HAS_FOUR_CC, RGB, LUMINANCE, SIGNED = 0x1, 0x2, 0x4, 0x40, 0x20000, 0x80000
CUBE_CAPS, ALL_FACES, VOLUME_CAPS = 0x200, 0xFC00, 0x200000
DX10_1D, DX10_2D, DX10_3D, DX10_CUBE = 2, 3, 4, 0x4
ALPHA_MODES: dict[int, Alpha] = {2: "premultiplied", 3: "opaque", 4: "data"}

_LINEAR_BLOCKS = {"bc1": 71, "bc2": 74, "bc3": 77, "bc4": 80, "bc5": 83, "bc6h": 95, "bc7": 98}
_SAMPLES = {
    "uint8": {"r": 61, "rg": 49, "rgba": 28, "bgra": 87, "bgrx": 88},
    "uint16": {"r": 56, "rg": 35, "rgba": 11},
    "float16": {"r": 54, "rg": 34, "rgba": 10},
    "float32": {"r": 41, "rg": 16, "rgb": 6, "rgba": 2},
}
_SIGNED_SAMPLES = {"uint8": {"r": 63, "rg": 51, "rgba": 31}, "uint16": {"r": 58, "rg": 37, "rgba": 13}}
_PACKINGS = {
    24: "A2B10G10R10",
    26: SMALL_FLOATS,
    67: SHARED_EXPONENT,
    85: "R5G6B5",
    86: "A1R5G5B5",
    115: "A4R4G4B4",
    191: "R4G4B4A4",
}
DXGI_NUMBERS = {
    **{Storage(codec): number for codec, number in _LINEAR_BLOCKS.items()},
    **{Storage(codec, srgb=True): n + 1 for codec, n in _LINEAR_BLOCKS.items() if CODECS[codec].has_srgb},
    **{Storage(codec, signed=True): _LINEAR_BLOCKS[codec] + 1 for codec in ("bc4", "bc5", "bc6h")},
    **{Storage(None, dtype, order): n for dtype, orders in _SAMPLES.items() for order, n in orders.items()},
    **{
        Storage(None, dtype, order, signed=True): n
        for dtype, orders in _SIGNED_SAMPLES.items()
        for order, n in orders.items()
    },
    **{Storage(order=order, srgb=True): n for order, n in {"rgba": 29, "bgra": 91, "bgrx": 93}.items()},
    **{Storage.packed(packing): number for number, packing in _PACKINGS.items()},
}
DXGI_FORMATS = {number: storage for storage, number in DXGI_NUMBERS.items()}
# Typeless, integer, depth and alpha-only formats are read as the usual ones with the same bytes.
DXGI_FORMATS |= {
    other: DXGI_FORMATS[usual]
    for other, usual in {
        **{number - 1: number for number in _LINEAR_BLOCKS.values()},
        23: 24,
        27: 28,
        48: 49,
        60: 61,
        90: 87,
        92: 88,
        12: 11,
        25: 24,
        30: 28,
        36: 35,
        50: 49,
        57: 56,
        62: 61,
        40: 41,
        55: 56,
        65: 61,
    }.items()
}
# Older files name a format by a FourCC, or by Direct3D 9's number for it. The first of each is written.
FOUR_CC_TO_DXGI = {
    b"DXT1": 71,
    b"DXT3": 74,
    b"DXT2": 74,
    b"DXT5": 77,
    b"DXT4": 77,
    b"ATI1": 80,
    b"BC4U": 80,
    b"BC4S": 81,
    b"ATI2": 83,
    b"BC5U": 83,
    b"BC5S": 84,
    **{
        struct.pack("<I", old): new
        for old, new in {
            36: 11,
            110: 13,
            111: 54,
            112: 34,
            113: 10,
            114: 41,
            115: 16,
            116: 2,
            117: 51,
        }.items()
    },
}
