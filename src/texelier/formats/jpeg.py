"""JPEG's segments, and the harmless errors in them that the decoder would report as damage."""

import re
import struct
from collections.abc import Iterator

from texelier.errors import InputError
from texelier.formats.stored import section

_START, _END, _SCAN, _JFIF = 0xD8, 0xD9, 0xDA, 0xE0
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SEQUENTIAL_FRAMES = {0xC0, 0xC1}
# Not markers here: a stuffed zero, TEM, the restarts inside a scan, and fill.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")


def _segments(content: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each marker, its whole segment, and the bytes from there to the next marker."""
    found = _MARKER.search(content)
    while found:
        start, marker = found.start(), content[found.start() + 1]
        length = 0 if marker in (_START, _END) else int.from_bytes(content[start + 2 : start + 4])
        segment = section(content, start, 2 + length, "a header")
        end = start + len(segment)
        found = None if marker == _END else _MARKER.search(content, end)
        yield marker, segment, content[end : found.start() if found else None]


def jpeg_size(content: memoryview) -> tuple[int, int]:
    for marker, segment, _ in _segments(content):
        if marker in _FRAMES:
            height, width = struct.unpack(">5xHH", section(segment, 0, 9, "a header"))
            return width, height
    raise InputError("the JPEG header is damaged or cut off: it gives no size")


def tidied_jpeg(content: memoryview) -> bytes:
    """The same picture without stray bytes between segments, and with unused fields as the standard asks."""
    parts: list[bytes | memoryview] = []
    sequential = False
    for marker, segment, after in _segments(content):
        sequential |= marker in _SEQUENTIAL_FRAMES
        if marker == _JFIF and len(segment) > 9 and bytes(segment[4:9]) == b"JFIF\0":
            parts += segment[:9], b"\1", segment[10:]  # The major version.
        elif marker == _SCAN and sequential:
            parts += segment[:-3], b"\0\x3f\0", after  # Some phones leave the range of coefficients at 0.
        else:
            parts += segment, after if marker == _SCAN else b""
    return b"".join(parts)
