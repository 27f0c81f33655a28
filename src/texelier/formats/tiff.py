"""What a TIFF's tags say about its samples, where OpenImageIO leaves that to its caller."""

import struct
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.formats.stored import section
from texelier.texture.pixels import from_unit, to_unit

_COLOR_MAP, _EXTRA_SAMPLES = 320, 338
_SHORT, _ASSOCIATED_ALPHA = 3, 1


def _shorts(content: memoryview, tag: int) -> NDArray[Any]:
    """A view of one tag's 16-bit numbers in the first picture. It is empty if they are absent or damaged."""
    order = "<" if content[0] == ord("I") else ">"
    count_type, offset_type = "QQ" if b"+" in bytes(content[2:4]) else "HI"
    offset, count = struct.Struct(order + offset_type), struct.Struct(order + count_type)
    entry = struct.Struct(f"{order}HH{offset_type}{offset_type}")
    with suppress(struct.error, ValueError, OverflowError):
        (start,) = offset.unpack_from(content, offset.size)
        entries = section(
            content, start + count.size, entry.size * count.unpack_from(content, start)[0], "a tag"
        )
        for index, (found, kind, length, place) in enumerate(entry.iter_unpack(entries)):
            if (found, kind) == (tag, _SHORT):
                inline = entries[(index + 1) * entry.size - offset.size :]
                return np.frombuffer(
                    inline if 2 * length <= offset.size else content[place:], order + "u2", length
                )
    return np.empty(0, np.uint16)


def with_full_palette(content: memoryview) -> memoryview:
    """Many writers put a palette's bytes in the high half of 16 bits alone, which would read too dark."""
    palette = _shorts(content, _COLOR_MAP)
    if not palette.size or (palette & 255).any():
        return content
    content = memoryview(bytearray(content))
    _shorts(content, _COLOR_MAP)[:] = palette | palette >> 8
    return content


def plain_samples(pixels: NDArray[Any], content: memoryview, native: str) -> NDArray[Any]:
    """Straight alpha; and 16-bit samples that were saved in 32 bits, which would else be all but black."""
    if native in ("int", "uint") and 0 <= pixels.min() <= pixels.max() < 2**-15:
        pixels = np.rint(pixels * 2.0 ** (31 if native == "int" else 32)).clip(0, 65535).astype(np.uint16)
    if pixels.shape[2] == 4 and _shorts(content, _EXTRA_SAMPLES)[:1].tolist() == [_ASSOCIATED_ALPHA]:
        color, opacity = to_unit(pixels[..., :3]), to_unit(pixels[..., 3:])
        pixels[..., :3] = from_unit(np.divide(color, opacity, out=color, where=opacity > 0), pixels.dtype)
    return pixels
