"""Ordinary image files, through OpenImageIO: PNG, JPEG, TGA, WebP, EXR and Radiance HDR."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

from texelier.errors import FileError, InputError
from texelier.formats.image_threads import delaying_forks
from texelier.formats.png import pixel_chunks
from texelier.formats.stored import Stored, check_size, section
from texelier.texture.channels import to_rgba

_MAX_CHANNELS = 64
# The most texels that one byte can stand for: a bit for each JPEG block, or the longest run.
_TEXELS_PER_BYTE = {"jpeg": 512, "tga": 64, "hdr": 64, "exr": 16384}
_SMALL_TEXELS = 1 << 20
# EXIF orientation: whether to swap the axes, then the step down the rows and along them.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


@contextmanager
def scratch_file(format: str) -> Iterator[Path]:
    """OpenImageIO opens paths only, and picks its reader by the suffix."""
    try:
        with delaying_forks(), TemporaryDirectory(prefix="texelier-") as folder:
            yield Path(folder) / f"image.{format}"
    except OSError as error:
        raise FileError(f"cannot write a temporary file: {error.strerror}") from error


def _damaged(format: str, source: Any, path: Path) -> InputError:
    try:
        cause = source.geterror().replace(str(path), "the file").strip().partition("\n")[0]
    except UnicodeDecodeError:
        cause = ""
    return InputError(f"the {format.upper()} data is damaged or cut off" + (f" ({cause})" if cause else ""))


def _check_claims(spec: Any, format: str, file_bytes: int) -> None:
    check_size(spec.width, spec.height)
    if spec.deep or spec.depth > 1:
        raise InputError("this is a deep or 3-D image, and only flat 2-D ones can be loaded")
    if not 1 <= spec.nchannels <= _MAX_CHANNELS:
        raise InputError(f"the image has {spec.nchannels} channels, and the limit is {_MAX_CHANNELS}")
    texels = max(spec.width * spec.height, spec.tile_width * spec.tile_height)
    if format in _TEXELS_PER_BYTE and texels > max(_SMALL_TEXELS, _TEXELS_PER_BYTE[format] * file_bytes):
        raise InputError(
            f"the header says {spec.width}×{spec.height}, which {file_bytes:,} bytes cannot hold"
        )


def decode(content: bytes | memoryview, format: str) -> tuple[NDArray[Any], Any]:
    """The first image of a file as it is stored, with OpenImageIO's description of it."""
    config = oiio.ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    with scratch_file(format) as path:
        path.write_bytes(content)
        reader = oiio.ImageInput.open(str(path), config)
        if reader is None:
            raise _damaged(format, oiio, path)
        try:
            spec = oiio.ImageSpec(reader.spec())
            _check_claims(spec, format, len(content))
            native = str(spec.format)
            sample = native if native in ("uint8", "uint16", "half") else "float"
            pixels = reader.read_image(0, 0, 0, min(spec.nchannels, 4), sample)
            # A cut-off JPEG still returns pixels.
            if pixels is None or reader.has_error:
                raise _damaged(format, reader, path)
        finally:
            reader.close()
    return pixels.reshape(spec.height, spec.width, -1), spec


def read_image(content: memoryview, format: str, *, orient: bool) -> Stored:
    if format == "webp":
        section(content, 8, struct.unpack_from("<I", content, 4)[0], "the image")
    pixels, spec = decode(pixel_chunks(content) if format == "png" else content, format)
    if format == "exr" and spec.nchannels > 3 and spec.alpha_channel != 3:
        pixels = pixels[..., :3]  # The fourth channel is depth or another layer.
    if pixels.shape[2] == 2 and (format != "exr" or spec.alpha_channel == 1):
        pixels = to_rgba(pixels, "color")
    if orient and format in ("jpeg", "webp") and (turn := _TURNS.get(spec.get_int_attribute("Orientation"))):
        swap, down, along = turn
        pixels = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::along]
    return Stored([pixels], pixels.shape[1], pixels.shape[0])


def write_image(pixels: NDArray[Any], format: str, compression: str) -> bytes:
    """Encode pixels that are already in a type and a channel count that `format` can hold."""
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(
        width, height, channels, {"e": "half", "f": "float"}.get(pixels.dtype.char, "uint8")
    )
    spec["oiio:UnassociatedAlpha"] = 1
    spec["compression"] = compression
    spec["jpeg:subsampling"] = "4:4:4"
    if format == "exr":
        spec["DateTime"] = ""  # Or the time of writing goes in, and equal pixels give unequal files.
    with scratch_file(format) as path:
        writer: Any = oiio.ImageOutput.create(str(path))
        written = writer.open(str(path), spec) and writer.write_image(np.ascontiguousarray(pixels))
        if not (writer.close() and written):
            raise InputError(f"cannot encode {format.upper()}: {writer.geterror().strip()}")
        return path.read_bytes()
