"""PNG: a writer quick enough for bakes, and the checks that come before decoding."""

import struct
from typing import Any

import deflate
import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.stored import check_size, section

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_PIXEL_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"}
_UP_FILTER = 2
_DEFLATE_BEST_RATIO = 1032
_CHUNK_BYTES = 1 << 30


def png_chunk(name: bytes, body: bytes | memoryview) -> list[bytes | memoryview]:
    checksum = deflate.crc32(body, deflate.crc32(name))
    return [struct.pack(">I4s", len(body), name), body, struct.pack(">I", checksum)]


def write_png(pixels: NDArray[Any], effort: int = 1) -> bytes:
    """Encode uint8 or uint16 pixels, at a deflate `effort` from 1 to 12. The slow steps free the GIL."""
    height, width, channels = pixels.shape
    rows = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = _UP_FILTER
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    packed = memoryview(deflate.zlib_compress(filtered.data, effort))

    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, _COLOR_TYPES[channels])
    parts = [SIGNATURE, *png_chunk(b"IHDR", header)]
    for start in range(0, len(packed), _CHUNK_BYTES):
        parts += png_chunk(b"IDAT", packed[start : start + _CHUNK_BYTES])
    return b"".join([*parts, *png_chunk(b"IEND", b"")])


def pixel_chunks(content: memoryview) -> bytes:
    """A checked PNG with only the chunks that hold pixels, so no gamma or profile can be applied to it."""
    name, width, height, bits, color_type = struct.unpack(">4xx3sIIBB", section(content, 8, 18, "the header"))
    if name != b"HDR" or color_type not in _CHANNELS:
        raise InputError("the PNG header is damaged")
    check_size(width, height)

    parts, start, packed_bytes = [content[:8]], 8, 0
    while name != b"IEND":
        length, name = struct.unpack(">I4s", section(content, start, 8, "a chunk"))
        chunk = section(content, start, length + 12, "a chunk")
        # libpng would find a wrong checksum too, but prints its own complaint.
        intact = name not in _PIXEL_CHUNKS or deflate.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])
        if not (intact and name.isalpha()):
            raise InputError(f"the PNG chunk at byte {start:,} is damaged")
        if name in _PIXEL_CHUNKS:
            parts.append(chunk)
        packed_bytes += length if name == b"IDAT" else 0
        start += len(chunk)
    if width * height * bits * _CHANNELS[color_type] > 8 * packed_bytes * _DEFLATE_BEST_RATIO:
        raise InputError(f"the header says {width}×{height}, which {packed_bytes:,} bytes cannot hold")
    return b"".join(parts)
