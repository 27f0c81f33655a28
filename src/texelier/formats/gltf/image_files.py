"""Two kinds of image file that the ordinary writers do not make."""

import struct
from typing import Any

import deflate
import numpy as np
from numpy.typing import NDArray

from texelier.formats.png import SIGNATURE, png_chunk

_RIFF_HEADER, _PALETTE_TYPE, _UP_FILTER, _EFFORT = 12, 3, 2, 12


def _webp_chunks(content: bytes) -> dict[bytes, bytes]:
    chunks, start = {}, _RIFF_HEADER
    while start < len(content):
        name, length = struct.unpack_from("<4sI", content, start)
        end = start + 8 + length + length % 2
        chunks[name], start = content[start:end], end
    return chunks


def joined_webp(color: bytes, alpha: bytes) -> bytes:
    """A lossy WebP with the colour of one and the alpha of another.

    Given both at once, the encoder overwrites the colour under alpha 0, which shows as a fringe.
    """
    chunks = _webp_chunks(alpha)
    body = b"WEBP" + chunks[b"VP8X"] + chunks[b"ALPH"] + _webp_chunks(color)[b"VP8 "]
    return struct.pack("<4sI", b"RIFF", len(body)) + body


def _packed(numbers: NDArray[np.uint8], bits: int, up: bool) -> bytes:
    """Deflated rows, with PNG's None or Up filter."""
    digits = np.unpackbits(numbers[..., None], axis=2)[..., -bits:]
    rows = np.packbits(digits.reshape(len(numbers), -1), axis=1)
    if up:
        rows = np.diff(rows, axis=0, prepend=np.uint8(0))
    filtered = np.pad(rows, [(0, 0), (1, 0)], constant_values=_UP_FILTER * up)
    return bytes(deflate.zlib_compress(filtered.tobytes(), _EFFORT))


def palette_png(rgba: NDArray[np.uint8], palette: NDArray[Any]) -> bytes:
    """Of texels that are all in `palette`, which is as `palette_of` gives it."""
    numbers = np.searchsorted(palette, np.ascontiguousarray(rgba).view("<u4")[..., 0]).astype(np.uint8)
    (height, width), colors = numbers.shape, palette.view(np.uint8).reshape(-1, 4)
    fewest = next(bits for bits in (1, 2, 4, 8) if len(palette) <= 1 << bits)
    trials = [(_packed(numbers, bits, up), bits) for bits in sorted({fewest, 8}) for up in (False, True)]
    packed, bits = min(trials, key=lambda trial: len(trial[0]))
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, bits, _PALETTE_TYPE),
        b"PLTE": colors[:, :3].tobytes(),
        **({b"tRNS": colors[:, 3].tobytes()} if colors[:, 3].min() < 255 else {}),
        b"IDAT": packed,
        b"IEND": b"",
    }
    return b"".join([SIGNATURE, *(part for name, body in chunks.items() for part in png_chunk(name, body))])
