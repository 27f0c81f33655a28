"""Vulkan's format numbers, and the data format descriptor that restates each of them in a KTX2 file."""

import struct
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from texelier.formats.packed import SHARED_EXPONENT, SMALL_FLOATS
from texelier.formats.stored import Storage
from texelier.texture import Texture
from texelier.texture.codecs import ASTC_BLOCKS, CODECS

# Block formats are numbered in pairs from 131: the linear one, then its sRGB or signed variant.
_BLOCK_ORDER = (
    *("bc1", "bc1a", "bc2", "bc3", "bc4", "bc5", "bc6h", "bc7"),
    *("etc2", "etc2rgba1", "etc2rgba", "r11", "rg11"),
    *(f"astc{w}x{h}" for w, h in ASTC_BLOCKS),
)
_LINEAR_BLOCKS = {codec: 131 + 2 * index for index, codec in enumerate(_BLOCK_ORDER)}
_LINEAR_BYTES = {"r": 9, "rg": 16, "rgb": 23, "bgr": 30, "rgba": 37, "bgra": 44}
# For wider samples: the number of the one-channel format, and the step to each further channel.
_WIDE = {"uint16": (70, 7), "float16": (76, 7), "float32": (100, 3)}

VK_FORMATS = {
    **{number: Storage(codec) for codec, number in _LINEAR_BLOCKS.items()},
    **{n + 1: Storage(codec, srgb=True) for codec, n in _LINEAR_BLOCKS.items() if CODECS[codec].has_srgb},
    **{number: Storage(order=order) for order, number in _LINEAR_BYTES.items()},
    **{number + 6: Storage(order=order, srgb=True) for order, number in _LINEAR_BYTES.items()},
    **{
        first + step * extra: Storage(dtype=dtype, order="rgba"[: extra + 1])
        for dtype, (first, step) in _WIDE.items()
        for extra in range(4)
    },
}
VK_NUMBERS = {storage: number for number, storage in VK_FORMATS.items()}

# The rest are only read.
_PACKINGS = {
    **dict(
        enumerate(("R4G4", "R4G4B4A4", "B4G4R4A4", "R5G6B5", "B5G6R5", "R5G5B5A1", "B5G5R5A1", "A1R5G5B5"), 1)
    ),
    58: "A2R10G10B10",
    64: "A2B10G10R10",
    122: SMALL_FLOATS,
    123: SHARED_EXPONENT,
    1000340000: "A4R4G4B4",
    1000340001: "A4B4G4R4",
    1000470000: "A1B5G5R5",
}
VK_FORMATS |= {number: Storage.packed(packing) for number, packing in _PACKINGS.items()}
# RGBA8 as one word, depth, and alpha alone have the same bytes as other formats.
VK_FORMATS |= {
    other: VK_FORMATS[usual] for other, usual in {51: 37, 57: 43, 124: 70, 126: 100, 1000470001: 9}.items()
}
# Each of these is followed by its SNORM variant, and its UINT variant is four further on.
_NORMALIZED = (*_LINEAR_BYTES.values(), 51, 58, 64, 70, 77, 84, 91)
_SIGNED_BLOCKS = [_LINEAR_BLOCKS[codec] for codec in ("bc4", "bc5", "bc6h", "r11", "rg11")]
VK_FORMATS |= {n + 1: replace(VK_FORMATS[n], signed=True) for n in (*_NORMALIZED, *_SIGNED_BLOCKS)}
VK_FORMATS |= {n + 4: VK_FORMATS[n] for n in _NORMALIZED}

_RGBSDA, _ETC2, _ASTC, ETC1S, UASTC = 1, 161, 162, 163, 166
_LINEAR_TRANSFER, _SRGB_TRANSFER = 1, 2
_UNSPECIFIED_PRIMARIES, _BT709_PRIMARIES = 0, 1
_ALPHA = 15
_LINEAR_BIT, _SIGNED_BIT, _FLOAT_BIT = 0x10, 0x40, 0x80
_FLOAT_ONE, _FLOAT_MINUS_ONE = 0x3F800000, 0xBF800000
_SAMPLE = struct.Struct("<HBB4xII")

# Each codec's colour model, and the channel that each equal share of its block holds.
_BLOCK_MODELS = {
    "bc1": (128, [0]),
    "bc1a": (128, [1]),
    "bc2": (129, [_ALPHA, 0]),
    "bc3": (130, [_ALPHA, 0]),
    "bc4": (131, [0]),
    "bc5": (132, [0, 1]),
    "bc6h": (133, [_FLOAT_BIT]),
    "bc7": (134, [0]),
    "etc2": (_ETC2, [2]),
    "etc2rgba1": (_ETC2, [2, _ALPHA]),
    "etc2rgba": (_ETC2, [_ALPHA, 2]),
    "r11": (_ETC2, [0]),
    "rg11": (_ETC2, [0, 1]),
}


class Descriptor(NamedTuple):
    """The parts of a descriptor that a format number leaves open."""

    model: int
    srgb: bool
    premultiplied: bool
    channels: tuple[int, ...]


def parse_descriptor(content: bytes) -> Descriptor:
    channels = tuple(kind & 15 for kind in content[31 : 28 + 4 * _SAMPLE.size : _SAMPLE.size])
    return Descriptor(content[12], content[14] == _SRGB_TRANSFER, bool(content[15] & 1), channels)


def pack_descriptor(
    texture: Texture,
    model: int,
    block: tuple[int, int],
    planes: list[int],
    samples: list[tuple[int, int, int]],
    *,
    floats: bool = False,
    srgb_format: bool = True,
) -> bytes:
    """A descriptor from the bytes in each plane, and each sample's first bit, bit count and channel.

    Samples must restate the Vulkan format, so alpha is marked linear only where that is an sRGB one.
    """
    srgb = texture.role == "color" and not floats
    body = b""
    for first_bit, bits, channel in samples:
        if channel & _FLOAT_BIT:
            lower, upper = _FLOAT_MINUS_ONE if channel & _SIGNED_BIT else 0, _FLOAT_ONE
        else:
            lower, upper = 0, (1 << min(bits, 32)) - 1
        kind = channel | _LINEAR_BIT if srgb and srgb_format and channel == _ALPHA else channel
        body += _SAMPLE.pack(first_bit, bits - 1, kind, lower, upper)
    head = struct.pack(
        "<IIHH4B2B2x8s",
        *(28 + len(body), 0, 2, 24 + len(body), model),
        _BT709_PRIMARIES if texture.role == "color" else _UNSPECIFIED_PRIMARIES,
        _SRGB_TRANSFER if srgb else _LINEAR_TRANSFER,
        *(texture.alpha == "premultiplied", block[0] - 1, block[1] - 1, bytes(planes)),
    )
    return head + body


def describe_storage(texture: Texture, storage: Storage) -> bytes:
    """The descriptor of `texture` when it is stored as `storage`."""
    if storage.codec:
        codec = CODECS[storage.codec]
        model, channels = _BLOCK_MODELS.get(codec.name, (_ASTC, [0]))
        if codec.name == "etc2rgba1":  # Its colour and its alpha are the same 64 bits.
            samples = [(0, 64, channel) for channel in channels]
        else:
            bits = 8 * codec.block_bytes // len(channels)
            samples = [(index * bits, bits, channel) for index, channel in enumerate(channels)]
        return pack_descriptor(texture, model, codec.block, [codec.block_bytes], samples, floats=codec.hdr)

    dtype, count = np.dtype(storage.dtype), len(storage.order)
    bits, qualifiers = 8 * dtype.itemsize, _FLOAT_BIT | _SIGNED_BIT if dtype.kind == "f" else 0
    samples = [(index * bits, bits, (0, 1, 2, _ALPHA)[index] | qualifiers) for index in range(count)]
    planes, floats = [count * dtype.itemsize], dtype.kind == "f"
    return pack_descriptor(texture, _RGBSDA, (1, 1), planes, samples, floats=floats, srgb_format=storage.srgb)
