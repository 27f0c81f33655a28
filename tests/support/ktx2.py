"""KTX2 files built and taken apart from the specification alone, with none of Texelier's code."""

import struct
import zlib
from types import SimpleNamespace

import zstandard

_FIELDS = [
    "vk_format",
    "type_size",
    "width",
    "height",
    "depth",
    "layers",
    "faces",
    "level_count",
    "scheme",
    "descriptor_start",
    "descriptor_bytes",
    "keys_start",
    "keys_bytes",
    "global_start",
    "global_bytes",
]
_PACKERS = {0: bytes, 2: zstandard.compress, 3: zlib.compress}
RGBA8, RGBA8_SRGB, BC7 = 37, 43, 145


def ktx2_bytes(vk_format, size, levels, *, scheme=0, keys=None, depth=0, layers=0, faces=1, inflated=None):
    """Its descriptor is a bare head, which says nothing that the format number does not."""
    descriptor = struct.pack("<IIHH4B12x", 28, 0, 2, 24, 1, 1, 1, 0)
    pairs = [f"{key}\0{value}\0".encode() for key, value in (keys or {}).items()]
    key_bytes = b"".join(struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in pairs)
    start = 80 + 24 * len(levels)
    body, index = descriptor + key_bytes, b""
    for level in reversed(levels):
        packed = _PACKERS[scheme](bytes(level))
        body += bytes(-(start + len(body)) % 16)
        index = struct.pack("<3Q", start + len(body), len(packed), inflated or len(bytes(level))) + index
        body += packed
    header = struct.pack(
        "<13I2Q",
        *(vk_format, 1, *size, depth, layers, faces, len(levels), scheme),
        *(start, 28, start + 28, len(key_bytes), 0, 0),
    )
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + index + body


def ktx2_parts(content):
    """The header's fields, the descriptor, the keys in order, and each level's offset and two lengths."""
    file = SimpleNamespace(**dict(zip(_FIELDS, struct.unpack_from("<13I2Q", content, 12), strict=True)))
    file.index = [struct.unpack_from("<3Q", content, 80 + 24 * n) for n in range(file.level_count)]
    file.descriptor = content[file.descriptor_start :][: file.descriptor_bytes]
    file.keys, rest = {}, content[file.keys_start :][: file.keys_bytes]
    while rest:
        length = int.from_bytes(rest[:4], "little")
        key, _, value = rest[4 : 4 + length].partition(b"\0")
        file.keys[key.decode()] = value
        rest = rest[4 + length + -length % 4 :]
    return file
