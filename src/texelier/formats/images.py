"""Ordinary image files, through OpenImageIO: PNG, JPEG, TGA, TIFF, PSD, BMP, WebP, EXR and Radiance HDR."""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats import exr, tiff
from texelier.formats.bmp import read_bmp
from texelier.formats.jpeg import tidied_jpeg
from texelier.formats.png import pixel_chunks
from texelier.formats.psd import read_psd
from texelier.formats.scratch import check_room, scratch_file, truncated
from texelier.formats.stored import RawTexture, check_size, section
from texelier.formats.tga import has_footer, read_tga
from texelier.texture.channels import to_rgba

_MAX_CHANNELS = 256
# When a write fails, libjpeg ends the process and the WebP writer tries again for ever.
_FRAGILE_WRITERS = ("jpeg", "webp")
_HEADER_BYTES = 4096
# The most texels that one byte can stand for: a bit for each JPEG block, or the longest run.
_TEXELS_PER_BYTE = {"jpeg": 512, "tga": 64, "hdr": 64, "psd": 64, "bmp": 256, "exr": 16384, "tiff": 32768}
_OWN_READERS: dict[str, Callable[..., NDArray[Any]]] = {"tga": read_tga, "psd": read_psd, "bmp": read_bmp}
_TIDIERS: dict[str, Callable[[memoryview], bytes | memoryview]] = {
    "png": pixel_chunks,
    "jpeg": tidied_jpeg,
    "tiff": tiff.with_full_palette,
}
_SMALL_TEXELS = 1 << 20
_SCAN_ORDER = re.compile(rb"\n([+-][XY]) +\d+ +[+-][XY] +\d")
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


@contextmanager
def _reading(path: Path, format: str) -> Iterator[Any]:
    config = oiio.ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    reader = oiio.ImageInput.open(str(path), config)
    if reader is None:
        raise _damaged(format, oiio, path)
    try:
        yield reader
    finally:
        reader.close()


def _decode_file(path: Path, format: str) -> tuple[NDArray[Any], Any]:
    with _reading(path, format) as reader:
        if layer := exr.choose_layer(reader) if format == "exr" else None:
            reader.seek_subimage(layer.part, 0)
        spec = oiio.ImageSpec(reader.spec())
        _check_claims(spec, format, path.stat().st_size)
        if layer:
            check_size(spec.full_width, spec.full_height)
            pixels = exr.read_layer(reader, spec, layer)
        else:
            native = str(spec.format)
            sample = native if native in ("uint8", "uint16", "half") else "float"
            pixels = reader.read_image(0, 0, 0, min(spec.nchannels, 4), sample)
        # A truncated JPEG still returns pixels.
        if pixels is None or reader.has_error:
            raise _damaged(format, reader, path)
    pixels = pixels.reshape(spec.height, spec.width, -1)
    if layer:
        pixels = exr.in_display_window(pixels, spec)
    ends_in_alpha = layer.picture_channels()[-1] == layer.channels.get("A") if layer else format != "dds"
    return to_rgba(pixels, "color") if pixels.shape[2] == 2 and ends_in_alpha else pixels, spec


def decode(content: bytes | memoryview, format: str) -> tuple[NDArray[Any], Any]:
    """A file's picture, with OpenImageIO's description of it. Grey with alpha comes as RGBA."""
    with scratch_file(format) as path:
        path.write_bytes(content)
        return _decode_file(path, format)


def _turn(content: memoryview, format: str, spec: Any, orient: bool) -> tuple[bool, int, int] | None:
    # OpenImageIO gives Radiance's scan order as an orientation, but mixes two of them up.
    if format == "hdr" and (order := _SCAN_ORDER.search(content)):
        return b"X" in order[1], -1 if b"+Y" in order[0] else 1, -1 if b"-X" in order[0] else 1
    return (
        _TURNS.get(spec.get_int_attribute("Orientation"))
        if orient and format in ("jpeg", "webp", "tiff")
        else None
    )


def read_image(content: memoryview, format: str, *, orient: bool) -> RawTexture:
    if format == "webp":
        section(content, 8, struct.unpack_from("<I", content, 4)[0], "the image")
    if own_reader := _OWN_READERS.get(format):
        pixels = own_reader(content, lambda content: decode(content, format)[0])
    else:
        tidy = _TIDIERS.get(format)
        pixels, spec = decode(tidy(content) if tidy else content, format)
        if format == "tiff":
            pixels = tiff.plain_samples(pixels, content, str(spec.format))
        if turn := _turn(content, format, spec, orient):
            swap, down, along = turn
            pixels = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::along]
    return RawTexture([[pixels]], pixels.shape[1], pixels.shape[0])


def _holds(path: Path, format: str, pixels: NDArray[Any]) -> bool:
    """Whether a file that was just written is whole. The writers do not all report a failed write."""
    try:
        stored, _ = _decode_file(path, format)
    except InputError:
        return False
    return format != "tga" or (np.array_equal(stored, pixels) and has_footer(path.read_bytes()))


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
    pixels = np.ascontiguousarray(pixels)
    with scratch_file(format) as path:
        if format in _FRAGILE_WRITERS:
            # Twice the samples in whole blocks is libjpeg-turbo's own bound, and more than WebP needs.
            check_room(path, 2 * (width + 16) * (height + 16) * channels + _HEADER_BYTES)
        writer: Any = oiio.ImageOutput.create(str(path))
        written = writer.open(str(path), spec) and writer.write_image(pixels)
        if not (writer.close() and written):
            cause = writer.geterror().strip().partition("\n")[0]
            check_room(path, pixels.nbytes + _HEADER_BYTES)  # The likeliest cause, which it does not name.
            raise InputError(f"cannot encode {format.upper()}: {cause}")
        if format not in _FRAGILE_WRITERS and not _holds(path, format, pixels):
            raise truncated(format)
        return path.read_bytes()
