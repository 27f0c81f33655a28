"""The flattened picture of a Photoshop file. OpenImageIO unpacks its rows, but would drop its alpha."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.stored import check_size, section
from texelier.texture.channels import to_rgba
from texelier.texture.pixels import from_unit, to_unit

_HEADER = struct.Struct(">4sH6xHIIHH")
_GREY, _INDEXED, _RGB, _CMYK, _DUOTONE = 1, 2, 3, 4, 8
_COLOR_CHANNELS = {_GREY: 1, _INDEXED: 1, _RGB: 3, _CMYK: 4, _DUOTONE: 1}
_SAMPLE_TYPES = {8: "u1", 16: ">u2", 32: ">f4"}
_RAW, _RLE = 0, 1
_VERSION_RESOURCE = b"8BIM\x04\x21\0\0"
# At 16 and 32 bits the layers are in tagged blocks, and one of these says that the picture has transparency.
_TRANSPARENCY_TAGS = (b"8BIMMtrn", b"8BIMMt16", b"8BIMMt32", b"8B64Mtrn", b"8B64Mt16", b"8B64Mt32")

Decoder = Callable[[bytes], NDArray[Any]]


def _counted(content: memoryview, start: int, count_bytes: int, name: str) -> tuple[memoryview, int]:
    """A length-prefixed section, and where it ends."""
    length = int.from_bytes(section(content, start, count_bytes, name))
    return section(content, start + count_bytes, length, name), start + count_bytes + length


def _check_merged(resources: bytes) -> None:
    start = resources.find(_VERSION_RESOURCE)
    if start >= 0 and resources[start + 16 : start + 17] == b"\0":
        raise InputError("this PSD holds no flattened picture; save it with 'Maximize Compatibility' on")


def _has_transparency(layers: memoryview, count_bytes: int) -> bool:
    """Whether the first extra channel is the layers' own transparency, and not one that an artist saved."""
    if int.from_bytes(layers[:count_bytes]):
        return int.from_bytes(layers[count_bytes : count_bytes + 2], signed=True) < 0
    tags = bytes(layers)
    return any(tag in tags for tag in _TRANSPARENCY_TAGS)


def _planes(content: memoryview, start: int, wanted: int, decode: Decoder) -> list[NDArray[Any]]:
    signature, version, channels, height, width, bits, _ = _HEADER.unpack_from(content)
    packing, start = int.from_bytes(section(content, start, 2, "the picture")), start + 2
    if packing == _RAW:
        stored = section(content, start, wanted * height * width * bits // 8, "the picture")
        return list(np.frombuffer(stored, _SAMPLE_TYPES[bits]).reshape(wanted, height, width))
    if packing != _RLE:
        raise InputError("this PSD's picture is neither plain nor run-length coded")
    table = section(content, start, channels * height * 2 * version, "the list of rows")
    header = (
        _HEADER.pack(signature, version, 1, height, width, bits, _GREY) + bytes(8 + 4 * version) + b"\0\1"
    )
    start, planes = start + len(table), []
    for lengths in np.frombuffer(table, f">u{2 * version}").reshape(channels, height)[:wanted]:
        rows = section(content, start, int(lengths.sum()), "the picture")
        planes.append(decode(header + lengths.tobytes() + rows)[..., 0])
        start += len(rows)
    return planes


def _without_white_matte(color: NDArray[Any], alpha: NDArray[Any]) -> NDArray[Any]:
    """Photoshop composites a picture that has transparency over white."""
    opacity = to_unit(alpha)[..., None]
    darkness = np.divide(
        1 - to_unit(color), opacity, out=np.zeros(color.shape, np.float32), where=opacity > 0
    )
    return from_unit(1 - darkness, color.dtype)


def read_psd(content: memoryview, decode: Decoder) -> NDArray[Any]:
    """Grey, RGB or RGBA. The first channel after the colours is alpha."""
    _, version, channels, height, width, bits, mode = _HEADER.unpack(
        section(content, 0, _HEADER.size, "the header")
    )
    if mode not in _COLOR_CHANNELS or bits not in _SAMPLE_TYPES:
        raise InputError("a PSD must be grey, indexed, RGB or CMYK, not bitmap, multichannel or Lab")
    colors = _COLOR_CHANNELS[mode]
    if version not in (1, 2) or channels < colors:
        raise InputError("the PSD header is damaged")
    check_size(width, height)
    palette, end = _counted(content, _HEADER.size, 4, "the palette")
    resources, end = _counted(content, end, 4, "the list of resources")
    layers, end = _counted(content, end, 4 * version, "the list of layers")
    _check_merged(bytes(resources))

    planes = _planes(content, end, min(channels, colors + 1), decode)
    color = np.stack(planes[:colors], axis=-1, dtype=planes[0].dtype.newbyteorder("="))
    if mode == _INDEXED:
        if (len(palette), bits) != (768, 8):
            raise InputError("the PSD palette is damaged")
        color = np.frombuffer(palette, np.uint8).reshape(3, 256).T[color[..., 0]]
    elif mode == _CMYK:  # Each channel is stored as the light that its ink lets through.
        color = from_unit(to_unit(color[..., :3]) * to_unit(color[..., 3:]), color.dtype)
    if len(planes) == colors:
        return color
    if _has_transparency(layers, 4 * version):
        color = _without_white_matte(color, planes[-1])
    return to_rgba(np.dstack([color, planes[-1].astype(color.dtype)]), "color")
