"""DDS, Direct3D's container. It is written with the DX10 header, and read with or without it."""

import struct
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.stored import Layout, Meaning, RawTexture, Storage, section
from texelier.texture.channels import to_rgba
from texelier.texture.codecs import CODECS
from texelier.texture.roles import Alpha

_HEADER = struct.Struct("<4s7I44x2I4s5I2I12x")
_DX10_HEADER = struct.Struct("<5I")
_REQUIRED_FLAGS, _HAS_PITCH, _HAS_MIP_COUNT, _HAS_LINEAR_SIZE = 0x1007, 0x8, 0x20000, 0x80000
_HAS_ALPHA, _ALPHA_ONLY, _HAS_FOUR_CC, _RGB, _LUMINANCE = 0x1, 0x2, 0x4, 0x40, 0x20000
_TEXTURE_CAPS, _MIPMAP_CAPS, _CUBE_CAPS, _VOLUME_CAPS = 0x1000, 0x400008, 0x200, 0x200000
_DX10_1D, _DX10_2D, _DX10_3D, _DX10_CUBE = 2, 3, 4, 0x4
_ALPHA_MODES: dict[int, Alpha] = {2: "premultiplied", 3: "opaque"}

_LINEAR_BLOCKS = {"bc1": 71, "bc2": 74, "bc3": 77, "bc4": 80, "bc5": 83, "bc6h": 95, "bc7": 98}
_SAMPLES = {
    "uint8": {"r": 61, "rg": 49, "rgba": 28, "bgra": 87, "bgrx": 88},
    "uint16": {"r": 56, "rg": 35, "rgba": 11},
    "float16": {"r": 54, "rg": 34, "rgba": 10},
    "float32": {"r": 41, "rg": 16, "rgb": 6, "rgba": 2},
}
_DXGI_NUMBERS = {
    **{Storage(codec): number for codec, number in _LINEAR_BLOCKS.items()},
    **{Storage(codec, srgb=True): n + 1 for codec, n in _LINEAR_BLOCKS.items() if CODECS[codec].has_srgb},
    **{Storage(None, dtype, order): n for dtype, orders in _SAMPLES.items() for order, n in orders.items()},
    **{Storage(order=order, srgb=True): n for order, n in {"rgba": 29, "bgra": 91, "bgrx": 93}.items()},
}
_TYPELESS = {27: Storage(), **{number - 1: Storage(codec) for codec, number in _LINEAR_BLOCKS.items()}}
_DXGI_FORMATS = {number: storage for storage, number in _DXGI_NUMBERS.items()} | _TYPELESS
# Older files name a format by four letters, or by Direct3D 9's number for it.
_FOUR_CC_TO_DXGI = {
    b"DXT1": 71,
    b"DXT2": 74,
    b"DXT3": 74,
    b"DXT4": 77,
    b"DXT5": 77,
    b"ATI1": 80,
    b"BC4U": 80,
    b"ATI2": 83,
    b"BC5U": 83,
    **{
        struct.pack("<I", old): new
        for old, new in {36: 11, 111: 54, 112: 34, 113: 10, 114: 41, 115: 16, 116: 2}.items()
    },
}


class _Header(NamedTuple):
    layout: Layout
    size: int
    masks: tuple[int, ...] = ()
    """In older uncompressed files, which bits of a texel hold red, green, blue and alpha."""


def _meaning(storage: Storage | None, alpha: Alpha, *, knows_srgb: bool) -> Meaning:
    if storage is None or storage.srgb:
        return Meaning("color" if storage else None, alpha=alpha)
    # Tools often store sRGB colour under a linear format, so a name may still say that it is colour.
    floats = storage.codec == "bc6h" or storage.dtype.startswith("float")
    linear = storage.codec in ("bc4", "bc5")
    return Meaning(linear=linear, usual_role="data" if knows_srgb and not floats else "color", alpha=alpha)


def _parse(content: memoryview) -> _Header:
    fields = _HEADER.unpack(section(content, 0, _HEADER.size, "the header"))
    _, own_size, _, height, width, _, depth, levels, _, flags, four_cc, bits, *masks, _, caps = fields
    if own_size != _HEADER.size - 4 or height == 0:
        raise InputError("the DDS header is damaged")
    depth, faces = depth if caps & _VOLUME_CAPS else 0, 6 if caps & _CUBE_CAPS else 1
    size, layers, alpha_mode = _HEADER.size, 0, 0
    used_masks: tuple[int, ...] = ()

    if flags & _HAS_FOUR_CC and four_cc == b"DX10":
        extra = _DX10_HEADER.unpack(section(content, size, _DX10_HEADER.size, "the DX10 header"))
        number, dimension, extra_flags, array_size, alpha_mode = extra
        storage, name = _DXGI_FORMATS.get(number), f"DXGI format {number}"
        size, layers = size + _DX10_HEADER.size, array_size if array_size > 1 else 0
        height = 0 if dimension == _DX10_1D else height
        depth = max(1, fields[6]) if dimension == _DX10_3D else 0
        faces = 6 if extra_flags & _DX10_CUBE else faces
    elif flags & _HAS_FOUR_CC:
        storage = _DXGI_FORMATS.get(_FOUR_CC_TO_DXGI.get(four_cc, 0))
        name, alpha_mode = f"format {four_cc.decode('latin-1')!a}", 2 if four_cc in (b"DXT2", b"DXT4") else 0
    elif flags & (_RGB | _LUMINANCE | _ALPHA_ONLY) and bits in (8, 16, 24, 32):
        storage, name = Storage(order="rgba"[: bits // 8]), f"{bits} bits a texel"
        color = masks[:3] if flags & _RGB else masks[:1] if flags & _LUMINANCE else []
        alpha = masks[3:] if flags & (_HAS_ALPHA | _ALPHA_ONLY) and masks[3] else []
        used_masks = (*color, *alpha)
        if any(mask >> bits for mask in used_masks):  # Pillow's grey files have masks beyond the texel.
            used_masks = tuple(0xFF << shift for shift in range(0, bits, 8))
    else:
        storage, name = None, "this pixel format"

    meaning = _meaning(storage, _ALPHA_MODES.get(alpha_mode & 7, "straight"), knows_srgb=four_cc == b"DX10")
    name = str(storage) if storage and not used_masks else name
    return _Header(
        Layout(width, height, depth, layers, faces, max(1, levels), storage, name, meaning), size, used_masks
    )


def read_layout(content: memoryview) -> Layout:
    return _parse(content).layout


def _unpack_masks(texels: NDArray[np.uint8], masks: tuple[int, ...]) -> NDArray[Any]:
    """Pixels from the bytes of packed texels, with each channel stretched to 8 or 16 bits."""
    padded = np.zeros((*texels.shape[:2], 4), np.uint8)
    padded[..., : texels.shape[2]] = texels
    words = padded.view("<u4")[..., 0]
    dtype = np.uint16 if max(mask.bit_count() for mask in masks) > 8 else np.uint8
    pixels = np.empty((*words.shape, len(masks)), dtype)
    for channel, mask in enumerate(masks):
        pixels[..., channel] = np.rint((words & mask) * (np.iinfo(dtype).max / max(mask, 1)))
    return to_rgba(pixels, "color") if len(masks) == 2 else pixels


def _has_clear_texels(bc1: NDArray[np.uint8]) -> bool:
    """BC1 has one number with alpha and without. Index 3 is clear unless the first colour is larger."""
    blocks = bc1.view([("first", "<u2"), ("second", "<u2"), ("indices", "<u4")])
    indices = blocks["indices"][blocks["first"] <= blocks["second"]]
    return bool((indices & (indices >> 1) & 0x55555555).any())


def read_dds(content: memoryview) -> RawTexture:
    layout, start, masks = _parse(content)
    layout.check_flat()
    storage, width, height = layout.storage, layout.width, layout.height
    if storage is None:
        raise InputError(f"{layout.storage_name} cannot be read")
    section(content, start, layout.total_bytes(storage), "the last level")

    levels = []
    for number in range(layout.levels):
        end = start + storage.level_bytes(width, height, number)
        level = storage.view(content[start:end], width, height, number)
        levels.append(_unpack_masks(level, masks) if masks else level)
        start = end
    codec = "bc1a" if storage.codec == "bc1" and any(map(_has_clear_texels, levels)) else storage.codec
    return RawTexture(levels, width, height, codec, layout.meaning)


def write_dds(
    storage: Storage, width: int, height: int, levels: list[memoryview], alpha: Alpha = "straight"
) -> bytes:
    number = _DXGI_NUMBERS[replace(storage, codec="bc1") if storage.codec == "bc1a" else storage]
    has_mips = len(levels) > 1
    flags = _REQUIRED_FLAGS | _HAS_MIP_COUNT | (_HAS_LINEAR_SIZE if storage.codec else _HAS_PITCH)
    pitch = len(levels[0]) if storage.codec else len(levels[0]) // height
    header = _HEADER.pack(
        *(b"DDS ", _HEADER.size - 4, flags, height, width, pitch, 0, len(levels)),
        *(32, _HAS_FOUR_CC, b"DX10", 0, 0, 0, 0, 0),
        *(_TEXTURE_CAPS | (_MIPMAP_CAPS if has_mips else 0), 0),
    )
    # Straight alpha is written as "unknown", which means the same and is all that older readers accept.
    alpha_mode = next((mode for mode, name in _ALPHA_MODES.items() if name == alpha), 0)
    return b"".join([header, _DX10_HEADER.pack(number, _DX10_2D, 0, 1, alpha_mode), *levels])
