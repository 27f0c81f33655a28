"""TGA's alpha, on which OpenImageIO does not follow the header."""

import struct
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.stored import section

_HEADER = struct.Struct("<3B2HB8x2B")
_FOOTER_BYTES, _SIGNATURE = 26, b"TRUEVISION-XFILE.\0"
_INDEXED, _TRUE_COLOR, _GREY, _RLE = 1, 2, 3, 8
_ALPHA_KIND_OFFSET, _USEFUL_ALPHA_KINDS = 494, (b"\3", b"\4")

Decoder = Callable[[bytes | memoryview], NDArray[Any]]


def has_footer(content: bytes | memoryview) -> bool:
    return bytes(content[-len(_SIGNATURE) :]) == _SIGNATURE


def _declares_alpha(content: memoryview) -> bool:
    """Whether the header counts any alpha bits, or the extension area of a TGA 2 file says it has alpha."""
    if content[17] & 15:
        return True
    extension = int.from_bytes(content[-_FOOTER_BYTES:][:4], "little") if has_footer(content) else 0
    return extension > 0 and bytes(content[extension + _ALPHA_KIND_OFFSET :][:1]) in _USEFUL_ALPHA_KINDS


def _highest_bytes(content: memoryview, decode: Decoder) -> NDArray[Any]:
    """Each texel's highest byte, as stored: OpenImageIO leaves bytes alone if it takes them for grey."""
    id_length, has_palette, kind, _, count, palette_bits, bits, _ = _HEADER.unpack_from(content)
    start = _HEADER.size + id_length + (count * -(-palette_bits // 8) if has_palette else 0)
    header = struct.pack("<2xB5x9sB", kind & _RLE | _GREY, bytes(content[8:17]), content[17] & ~15 | bits - 8)
    # Without the footer, whose offsets no longer hold.
    end = -_FOOTER_BYTES if has_footer(content) else None
    return decode(header + content[start:end])[..., -1]


def _palette_entries(content: memoryview, decode: Decoder) -> tuple[NDArray[Any], NDArray[Any]]:
    """The palette's bytes, a row for each entry, and each texel's row."""
    id_length, _, _, first, count, palette_bits, *_ = _HEADER.unpack_from(content)
    stored = section(content, _HEADER.size + id_length, count * palette_bits // 8, "the palette")
    indices = _highest_bytes(content, decode)
    if indices.min() < first or int(indices.max()) >= first + count:
        raise InputError("the TGA data is damaged: it names a colour that its palette lacks")
    return np.frombuffer(stored, np.uint8).reshape(count, -1), indices - first


def _through_palette(content: memoryview, decode: Decoder) -> NDArray[Any]:
    """Look the colours up here, as OpenImageIO drops a palette's alpha."""
    palette, rows = _palette_entries(content, decode)
    colors: NDArray[Any] = palette[:, [2, 1, 0, 3]][rows]
    # Writers seldom count a palette's alpha bits, so only an alpha that is 0 throughout is padding.
    return colors if palette[:, 3].any() and palette[:, 3].min() < 255 else colors[..., :3]


def _with_alpha_bit(colors: NDArray[Any], high_bytes: NDArray[Any]) -> NDArray[Any]:
    """The top bit of a 16-bit colour is set where it is opaque. Many writers declare it and never set it."""
    opaque = high_bytes >= 128
    if opaque.all() or not opaque.any():
        return colors
    return np.dstack([colors, opaque * np.uint8(255)])


def read_tga(content: memoryview, decode: Decoder) -> NDArray[Any]:
    _, has_palette, kind, _, _, palette_bits, bits, _ = _HEADER.unpack_from(content)
    is_indexed = has_palette and (kind & ~_RLE, bits) == (_INDEXED, 8)
    if is_indexed and palette_bits == 32:
        return _through_palette(content, decode)
    pixels = decode(content)
    if is_indexed and palette_bits == 16 and _declares_alpha(content):
        palette, rows = _palette_entries(content, decode)
        return _with_alpha_bit(pixels[..., :3], palette[rows, 1])
    if (kind & ~_RLE, bits) == (_TRUE_COLOR, 16) and _declares_alpha(content):
        return _with_alpha_bit(pixels[..., :3], _highest_bytes(content, decode))
    if pixels.shape[2] == 4 and not _declares_alpha(content):
        if pixels[..., 3].min() != pixels[..., 3].max():
            warnings.warn("this TGA declares no alpha bits, so its fourth channel was dropped", stacklevel=2)
        pixels[..., 3] = 255
    return pixels
