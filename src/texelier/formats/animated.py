"""Animated pictures that loop: APNG, which is exact, and GIF, which plays anywhere."""

import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

from texelier.errors import FileError
from texelier.formats.png import SIGNATURE, png_chunk, write_png
from texelier.formats.scratch import scratch_file, truncated

Frames = Iterable[NDArray[np.uint8]]
"""RGBA pictures of one size."""

_APNG_EFFORT = 4
_GIF_BACKGROUND = 96


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = len(SIGNATURE)
    while start < len(png):
        length, name = struct.unpack_from(">I4s", png, start)
        yield name, png[start + 8 : start + 8 + length]
        start += length + 12


def write_apng(frames: Frames, fps: float) -> bytes:
    delay = (1 / Fraction(fps)).limit_denominator(1000).as_integer_ratio()
    sequence, chunks, total = count(), [], 0
    for total, pixels in enumerate(frames, 1):
        (_, header), *data, _ = _chunks(write_png(pixels, _APNG_EFFORT))
        # Each frame covers the whole picture, and replaces what was there.
        chunks.append((b"fcTL", struct.pack(">I8s8xHH2x", next(sequence), header, *delay)))
        for name, body in data:
            chunks.append((name, body) if total == 1 else (b"fdAT", struct.pack(">I", next(sequence)) + body))
    chunks = [(b"IHDR", header), (b"acTL", struct.pack(">II", total, 0)), *chunks, (b"IEND", b"")]
    return b"".join([SIGNATURE, *(part for chunk in chunks for part in png_chunk(*chunk))])


def _reaches_trailer(gif: bytes) -> bool:
    """Whether a GIF's blocks lead from its header to the mark of its end."""

    def past_palette(flags_at: int, start: int) -> int:
        return start + (6 << (gif[flags_at] & 7) if gif[flags_at] & 0x80 else 0)

    try:
        at = past_palette(10, 13)
        while gif[at] in b"!,":  # An extension or a frame, whose data is in pieces that give their length.
            at = at + 2 if gif[at] == ord("!") else past_palette(at + 9, at + 10) + 1
            while gif[at]:
                at += 1 + gif[at]
            at += 1
    except IndexError:
        return False
    return gif[at:] == b";"


def write_gif(frames: Frames, fps: float) -> bytes:
    """GIF has no partial transparency, so the frames are laid over grey."""
    with scratch_file("gif") as path:
        writer: Any = oiio.ImageOutput.create(str(path))
        for index, pixels in enumerate(frames):
            spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], 3, "uint8")
            # A delay is whole hundredths of a second, and the writer rounds down.
            spec["FramesPerSecond"] = 100 / (max(2, round(100 / fps)) + 0.1)
            spec["gif:LoopCount"] = 0
            opacity = pixels[..., 3:] / np.float32(255)
            flat = np.rint(pixels[..., :3] * opacity + _GIF_BACKGROUND * (1 - opacity)).astype(np.uint8)
            mode = "AppendSubimage" if index else "Create"
            if not (writer.open(str(path), spec, mode) and writer.write_image(flat)):
                raise FileError(f"cannot encode GIF: {writer.geterror().strip()}")
        writer.close()
        content = path.read_bytes()
        if not _reaches_trailer(content):  # The writer does not report a failed write.
            raise truncated("gif")
        return content
