"""Test pictures, and the public corpus of other programs' files."""

import io
import struct
import zlib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.needs import need

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
QUADRANT_COLORS = np.array([[(200, 40, 30), (30, 160, 60)], [(40, 60, 220), (128, 128, 128)]], np.uint8)


def corpus_files(folder, wanted=Path.is_file):
    """Parameters for a test of each file in a folder of the corpus, or one that skips if it is absent."""
    files = [
        pytest.param(path, id=path.name) for path in sorted((CORPUS / folder).glob("*.*")) if wanted(path)
    ]
    return files or [pytest.param(None, marks=pytest.mark.skip(reason=f"needs the corpus at {CORPUS}"))]


def corpus_file(name):
    if not (CORPUS / name).exists():
        pytest.skip(f"needs the corpus at {CORPUS}")
    return CORPUS / name


def need_basis():
    need(find_spec("opengl_basisu") and find_spec("alktx2"), "needs Basis: pip install '.[basis]'")


def quadrants(side=48):
    """Four flat colours that no flip, turn or channel swap leaves alike."""
    return QUADRANT_COLORS.repeat(side // 2, axis=0).repeat(side // 2, axis=1)


def waves(width=48, height=32, channels=4):
    """Smooth bytes that differ in each channel and along each axis."""
    y, x, channel = np.ogrid[:height, :width, :channels]
    shade = 50 * np.sin(x / 9 + y / 14) + 12 * np.sin(y / 11 - x / 23 + channel * 2)
    return np.rint(np.array([170, 120, 70, 150])[:channels] + shade).astype(np.uint8)


def noise(shape, dtype=np.uint8, seed=0):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return (rng.random(shape) * 4).astype(dtype)
    return rng.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def png_bytes(width, height, bits, color_type, rows, **chunks):
    """A PNG from its header's fields, its rows with their filter bytes, and further chunks."""
    header = struct.pack(">IIBB3x", width, height, bits, color_type)
    content = b"\x89PNG\r\n\x1a\n"
    for name, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        chunk = name.encode() + body
        content += struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return content


def patched(content, offset, layout, *values):
    """A file with some little-endian fields overwritten."""
    changed = bytearray(content)
    struct.pack_into(f"<{layout}", changed, offset, *values)
    return bytes(changed)


def pillow_bytes(image, format, **options):
    buffer = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(buffer, format, **options)
    return buffer.getvalue()


def pillow_pixels(content, mode="RGBA"):
    return np.asarray(Image.open(io.BytesIO(content)).convert(mode))


def worst_difference(first, second):
    first, second = np.asarray(first), np.asarray(second)
    assert first.shape == second.shape
    return np.abs(first.astype(float) - second).max()


def psnr(first, second):
    error = np.mean((np.asarray(first, float) - np.asarray(second, float)) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-12))


def dds_bytes(dxgi, size, data, *, levels=1, layers=1, cube=False, depth=0):
    """A DDS with the DX10 header."""
    caps = 0xFE00 if cube else 0x200000 if depth else 0
    header = struct.pack(
        "<4s7I44x2I4s20x", b"DDS ", 124, 0x21007, *size[::-1], 0, depth, levels, 32, 4, b"DX10"
    )
    return (
        header
        + struct.pack("<2I12x5I", 0x1000, caps, dxgi, 4 if depth else 3, 4 * cube, layers, 0)
        + bytes(data)
    )


def disc(background=(0, 0, 0), side=32):
    """A yellow cut-out on a clear background."""
    y, x = np.indices((side, side)) - (side // 2 - 1)
    return np.uint8(
        np.where((x * x + y * y < side * side / 15)[..., None], (250, 220, 10, 255), (*background, 0))
    )
