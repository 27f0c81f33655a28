"""BMP's bit fields and alpha, on which OpenImageIO does not follow the header."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.formats.packed import unpack_masks
from texelier.formats.stored import check_size, section

_HEADER = struct.Struct("<10x2I2i2xHI20x4I")
_BIT_FIELDS, _ALPHA_BIT_FIELDS = 3, 6
_INFO_HEADER, _HEADER_WITH_ALPHA = 40, 56


def read_bmp(content: memoryview, decode: Callable[[memoryview], NDArray[Any]]) -> NDArray[Any]:
    fields = _HEADER.unpack(bytes(content[: _HEADER.size]).ljust(_HEADER.size, b"\0"))
    start, header_bytes, width, height, bits, packing, *masks = fields
    if header_bytes >= _INFO_HEADER and packing in (_BIT_FIELDS, _ALPHA_BIT_FIELDS) and bits in (16, 32):
        check_size(width, abs(height))
        stored = section(content, start, (width * bits + 31) // 32 * 4 * abs(height), "the picture")
        rows = np.frombuffer(stored, np.uint8).reshape(abs(height), -1)[:: -1 if height > 0 else 1]
        has_alpha = masks[3] and (header_bytes >= _HEADER_WITH_ALPHA or packing == _ALPHA_BIT_FIELDS)
        texels = rows[:, : width * bits // 8].reshape(len(rows), width, -1)
        pixels = unpack_masks(texels, masks[: 4 if has_alpha else 3])
    else:
        pixels = decode(content)
    # Most writers of 32 bits leave the fourth byte at 0, as padding.
    return pixels[..., :3] if pixels.shape[2] == 4 and not pixels[..., 3].any() else pixels
