"""PNG: a writer quick enough for bakes, and the checks that come before decoding."""

import struct
from functools import partial
from typing import Any, NamedTuple

import deflate
import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.parallel import run_all
from texelier.formats.stored import check_size, section

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_PIXEL_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"}
_UP_FILTER = 2
_DEFLATE_BEST_RATIO = 1032
_CHUNK_BYTES = 1 << 30
# A band stays in the CPU's cache from the filter to the checksum.
_BAND_BYTES = 1 << 18
# Below this, ISA-L saves microseconds and its Huffman tables are much of the file.
_FEWEST_QUICK_BYTES = 1 << 15
_STORED_BYTES = 8
_ZLIB_HEADER, _EMPTY_LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER_MODULUS = 65521


def png_chunk(name: bytes, body: bytes | memoryview) -> list[bytes | memoryview]:
    checksum = deflate.crc32(body, deflate.crc32(name))
    return [struct.pack(">I4s", len(body), name), body, struct.pack(">I", checksum)]


def _filtered(pixels: NDArray[Any], top: int, bottom: int) -> NDArray[np.uint8]:
    """Some rows as PNG stores them: the filter's number, then each byte less the one above it."""
    samples = np.ascontiguousarray(pixels[max(top - 1, 0) : bottom], pixels.dtype.newbyteorder(">"))
    rows = samples.view(np.uint8).reshape(len(samples), -1)
    filtered = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = _UP_FILTER
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return filtered[min(top, 1) :].ravel()


class _Band(NamedTuple):
    chunks: list[bytes | memoryview]
    adler: int
    length: int


def _deflated_band(pixels: NDArray[Any], top: int, bottom: int) -> _Band:
    """Deflate blocks that end on a byte and refer to no other band, so that bands can be joined."""
    filtered = _filtered(pixels, top, bottom).data
    # With no history, ISA-L's first hash depends on a memory address, and one run in thousands gives other
    # bytes. So the band begins with a stored block, which is that history.
    head = bytes(filtered[:_STORED_BYTES])
    packer = isal_zlib.compressobj(1, wbits=-15, zdict=head)
    stored = struct.pack("<BHH", 0, len(head), len(head) ^ 0xFFFF) + head
    body = b"".join([stored, packer.compress(filtered[len(head) :]), packer.flush(isal_zlib.Z_SYNC_FLUSH)])
    return _Band(png_chunk(b"IDAT", body), isal_zlib.adler32(filtered), len(filtered))


def _joined_adler(bands: list[_Band]) -> int:
    """The Adler-32 of all the bands' bytes, from that of each."""
    low, high = 1, 0
    for band in bands:
        high += (band.adler >> 16) + band.length * (low - 1)
        low += (band.adler & 0xFFFF) - 1
    return high % _ADLER_MODULUS << 16 | low % _ADLER_MODULUS


def _quick_data(pixels: NDArray[Any], threads: int) -> list[bytes | memoryview]:
    rows = max(1, _BAND_BYTES // pixels[0].nbytes)
    tasks = [partial(_deflated_band, pixels, top, top + rows) for top in range(0, len(pixels), rows)]
    bands = run_all(tasks, threads)
    return [
        *png_chunk(b"IDAT", _ZLIB_HEADER),
        *(part for band in bands for part in band.chunks),
        *png_chunk(b"IDAT", _EMPTY_LAST_BLOCK + _joined_adler(bands).to_bytes(4)),
    ]


def _small_data(pixels: NDArray[Any], effort: int) -> list[bytes | memoryview]:
    packed = memoryview(deflate.zlib_compress(_filtered(pixels, 0, len(pixels)).data, effort))
    starts = range(0, len(packed), _CHUNK_BYTES)
    return [part for start in starts for part in png_chunk(b"IDAT", packed[start : start + _CHUNK_BYTES])]


def write_png(pixels: NDArray[Any], effort: int = 0, threads: int = 1) -> bytes:
    """Encode uint8 or uint16 pixels. The slow steps free the GIL, and `threads` does not change the bytes.

    An `effort` of 0 is ISA-L, on `threads` threads. From 1 to 12 it is libdeflate's level, on one.
    """
    height, width, channels = pixels.shape
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, _COLOR_TYPES[channels])
    is_quick = effort == 0 and pixels.nbytes >= _FEWEST_QUICK_BYTES
    data = _quick_data(pixels, threads) if is_quick else _small_data(pixels, max(effort, 1))
    return b"".join([SIGNATURE, *png_chunk(b"IHDR", header), *data, *png_chunk(b"IEND", b"")])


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
        # libpng would find a wrong checksum too, but prints its own message.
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
