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
_INDEXED, _GREY, _RLE = 1, 3, 8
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


def _through_palette(content: memoryview, decode: Decoder) -> NDArray[Any]:
    """Look the colours up here, from indices decoded as grey, as OpenImageIO drops a palette's alpha."""
    id_length, _, kind, first, count, *_ = _HEADER.unpack_from(content)
    start = _HEADER.size + id_length
    palette = np.frombuffer(section(content, start, 4 * count, "the palette"), np.uint8).reshape(-1, 4)
    header = struct.pack("<2xB5x9sB", kind & _RLE | _GREY, bytes(content[8:17]), content[17] & ~15)
    # Without the footer, whose offsets no longer hold.
    end = -_FOOTER_BYTES if has_footer(content) else None
    indices = decode(header + content[start + palette.size : end])[..., 0]
    if indices.min() < first or int(indices.max()) >= first + count:
        raise InputError("the TGA data is damaged: it names a colour that its palette lacks")
    colors: NDArray[Any] = palette[:, [2, 1, 0, 3]][indices - first]
    # Writers seldom count a palette's alpha bits, so only an alpha that is 0 throughout is padding.
    return colors if palette[:, 3].any() and palette[:, 3].min() < 255 else colors[..., :3]


def read_tga(content: memoryview, decode: Decoder) -> NDArray[Any]:
    _, has_palette, kind, _, _, palette_bits, bits, _ = _HEADER.unpack_from(content)
    if has_palette and (kind & ~_RLE, palette_bits, bits) == (_INDEXED, 32, 8):
        return _through_palette(content, decode)
    pixels = decode(content)
    if pixels.shape[2] == 4 and not _declares_alpha(content):
        if pixels[..., 3].min() != pixels[..., 3].max():
            warnings.warn("this TGA declares no alpha bits, so its fourth channel was dropped", stacklevel=2)
        pixels[..., 3] = 255
    return pixels
