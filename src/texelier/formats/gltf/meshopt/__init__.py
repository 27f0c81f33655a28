"""Buffer views packed by `EXT_meshopt_compression` or `KHR_meshopt_compression`, by their specifications."""

from texelier.errors import InputError
from texelier.formats.gltf.meshopt.attributes import decode_attributes
from texelier.formats.gltf.meshopt.filters import FILTERS
from texelier.formats.gltf.meshopt.indices import decode_sequence, decode_triangles

_STRIDES = {"ATTRIBUTES": range(4, 257, 4), "TRIANGLES": (2, 4), "INDICES": (2, 4)}


def decode(content: bytes, count: int, stride: int, mode: str, filter: str = "NONE") -> memoryview:
    """`count` elements of `stride` bytes. A stream too short for them is refused before they take memory."""
    if stride not in _STRIDES[mode]:
        raise InputError(f"the mode {mode} cannot have a byteStride of {stride}")
    if filter != "NONE" and (mode != "ATTRIBUTES" or stride not in FILTERS[filter].strides):
        raise InputError(f"the filter {filter} does not suit {mode} with a byteStride of {stride}")
    try:
        if mode == "ATTRIBUTES":
            rows = decode_attributes(content, count, stride)
            return memoryview((rows if filter == "NONE" else FILTERS[filter].undo(rows)).tobytes())
        indices = (decode_triangles if mode == "TRIANGLES" else decode_sequence)(content, count)
    except IndexError:
        raise InputError("the meshopt data is damaged or cut off") from None
    return memoryview(indices.astype(f"<u{stride}").tobytes())
