"""The layout of a KTX2 file: header, level index, descriptor, keys, global data and levels."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace

import zstandard

from texelier.errors import InputError
from texelier.formats.stored import section

IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"
NONE, BASIS_LZ, ZSTD, ZLIB = range(4)
SCHEME_NAMES = {NONE: None, BASIS_LZ: "BasisLZ", ZSTD: "zstd", ZLIB: "zlib"}

_HEADER = struct.Struct("<12s9I4I2Q")
_LEVEL = struct.Struct("<3Q")
_MAX_LEVELS = 32
_MAX_KEYS = 1024
_DESCRIPTOR_HEAD_BYTES = 28


@dataclass(frozen=True)
class Level:
    content: memoryview
    inflated_bytes: int


@dataclass(frozen=True)
class Container:
    """The parts of a file, none of them interpreted. Levels are largest first."""

    vk_format: int
    type_size: int
    width: int
    height: int
    scheme: int
    descriptor: bytes
    keys: dict[bytes, bytes]
    levels: list[Level]
    global_data: bytes = b""
    depth: int = 0
    layers: int = 0
    faces: int = 1


def _parse_keys(content: memoryview) -> dict[bytes, bytes]:
    keys: dict[bytes, bytes] = {}
    start = 0
    for _ in range(_MAX_KEYS):
        if start + 4 > len(content):
            return keys
        (length,) = struct.unpack_from("<I", content, start)
        if start + 4 + length > len(content):
            raise InputError("a key is longer than the part of the file that holds the keys")
        key, _, value = bytes(content[start + 4 : start + 4 + length]).partition(b"\0")
        keys[key] = value
        start += 4 + length + -length % 4
    raise InputError(f"the file has more than {_MAX_KEYS} keys")


def parse(content: memoryview) -> Container:
    """Split a file into its parts, each checked to lie inside it."""
    header = _HEADER.unpack(section(content, 0, _HEADER.size, "the header"))
    vk_format, type_size, width, height, depth, layers, faces, level_count, scheme = header[1:10]
    descriptor_start, descriptor_bytes, keys_start, keys_bytes, global_start, global_bytes = header[10:]
    if scheme not in SCHEME_NAMES:
        raise InputError(f"supercompression scheme {scheme} is not BasisLZ, zstd or zlib")
    if level_count > _MAX_LEVELS:
        raise InputError(f"the header says {level_count:,} levels, which no texture has")
    if descriptor_bytes < _DESCRIPTOR_HEAD_BYTES:
        raise InputError("the format descriptor is missing")

    # A count of 0 asks the reader to make mips, and one level is stored.
    index = section(content, _HEADER.size, _LEVEL.size * max(1, level_count), "the level index")
    levels = []
    for number, (start, length, inflated) in enumerate(_LEVEL.iter_unpack(index)):
        if start < _HEADER.size + len(index):
            raise InputError(f"level {number} starts inside the header")
        levels.append(Level(section(content, start, length, f"level {number}"), inflated))
    return Container(
        *(vk_format, type_size, width, height, scheme),
        descriptor=bytes(section(content, descriptor_start, descriptor_bytes, "the format descriptor")),
        keys=_parse_keys(section(content, keys_start, keys_bytes, "the list of keys")),
        levels=levels,
        global_data=bytes(section(content, global_start, global_bytes, "the global data")),
        depth=depth,
        layers=layers,
        faces=faces,
    )


def joined_level(images: Sequence[memoryview]) -> Level:
    content = images[0] if len(images) == 1 else memoryview(b"".join(images))
    return Level(content, len(content))


def with_zstd(file: Container, effort: int) -> Container:
    """A file that has no supercompression yet, with each level packed by zstd."""
    packer = zstandard.ZstdCompressor(level=effort)
    levels = [Level(memoryview(packer.compress(level.content)), len(level.content)) for level in file.levels]
    return replace(file, scheme=ZSTD, levels=levels)


def assemble(file: Container) -> bytes:
    """Lay the parts out as the specification asks: keys sorted, smallest level first, each aligned."""
    pairs = [key + b"\0" + value for key, value in sorted(file.keys.items())]
    keys = b"".join(struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in pairs)
    descriptor_start = _HEADER.size + _LEVEL.size * len(file.levels)
    keys_start = descriptor_start + len(file.descriptor)
    parts: list[bytes | memoryview] = [file.descriptor, keys]
    end = keys_start + len(keys)

    def append(content: bytes | memoryview, alignment: int) -> int:
        nonlocal end
        padding = -end % alignment
        parts.extend((bytes(padding), content))
        end += padding + len(content)
        return end - len(content)

    global_start = append(file.global_data, 8) if file.global_data else 0
    block_bytes = file.descriptor[20]
    alignment = math.lcm(block_bytes, 4) if file.scheme == NONE else 1
    index = [
        _LEVEL.pack(append(level.content, alignment), len(level.content), level.inflated_bytes)
        for level in reversed(file.levels)
    ]
    header = _HEADER.pack(
        *(IDENTIFIER, file.vk_format, file.type_size, file.width, file.height, file.depth, file.layers),
        *(file.faces, len(file.levels), file.scheme, descriptor_start, len(file.descriptor)),
        *(keys_start if keys else 0, len(keys), global_start, len(file.global_data)),
    )
    return b"".join([header, *reversed(index), *parts])
