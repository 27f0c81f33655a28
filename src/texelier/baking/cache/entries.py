"""Maps as plain bytes.

An entry is `TXLRMAPS`, then three little-endian 32-bit numbers: the format's version, the CRC-32 of all that
follows them, and the length of a JSON header. After the header come each map's levels, largest first.
"""

import json
import math
import struct
from typing import Any

import deflate
import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture import Maps, Texture
from texelier.texture.maps import factors_of

_MAGIC, _VERSION = b"TXLRMAPS", 2
_PREFIX = struct.Struct("<8sIII")
_SAMPLE_TYPES = {"uint8": "u1", "uint16": "<u2", "float16": "<f2", "float32": "<f4"}
_MEANING = ("role", "wrap", "alpha", "cutoff")
_ALIGNMENT = 64
_MASK = "mask/"


def entry_parts(key: str, maps: Maps) -> list[bytes | memoryview]:
    """The pieces of `pack_entry`, which a file can take without joining them."""
    described, body = {}, []
    masks = {_MASK + layer: mask for layer, mask in maps.masks.items()}
    for name, texture in (maps.textures() | masks).items():
        if texture.compressed:
            raise InputError(f"a cache entry holds plain pixels, and {name} is {texture.compressed}")
        samples = texture.levels[0].dtype.name
        described[name] = {
            **{field: getattr(texture, field) for field in _MEANING},
            "samples": samples,
            "shapes": [level.shape for level in texture.levels],
        }
        for level in texture.levels:
            stored = level.astype(_SAMPLE_TYPES[samples], copy=False).reshape(-1).view(np.uint8)
            body += [stored.data, memoryview(bytes(-stored.size % _ALIGNMENT))]
    numbers = {
        "height_scale": maps.height_scale,
        "emissive_strength": maps.emissive_strength,
        **factors_of(maps),
    }
    header = json.dumps({"key": key, "numbers": numbers, "tile": maps.tile, "maps": described}).encode()
    header += b" " * (-(_PREFIX.size + len(header)) % _ALIGNMENT)
    checksum = deflate.crc32(header)
    for part in filter(len, body):
        checksum = deflate.crc32(part, checksum)
    return [_PREFIX.pack(_MAGIC, _VERSION, checksum, len(header)), header, *body]


def pack_entry(key: str, maps: Maps) -> bytes:
    """`maps` as versioned, checksummed bytes, for a store of your own."""
    return b"".join(entry_parts(key, maps))


def _read(key: str, content: memoryview) -> Maps | None:
    magic, version, checksum, header_bytes = _PREFIX.unpack_from(content)
    if (magic, version) != (_MAGIC, _VERSION) or deflate.crc32(content[_PREFIX.size :]) != checksum:
        return None
    offset = _PREFIX.size + header_bytes
    header = json.loads(bytes(content[_PREFIX.size : offset]))
    textures: dict[str, Any] = {}
    for name, stored in header["maps"].items():
        levels = []
        for shape in stored["shapes"]:
            level = np.frombuffer(content, _SAMPLE_TYPES[stored["samples"]], math.prod(shape), offset)
            levels.append(level.reshape(shape))
            offset += level.nbytes + -level.nbytes % _ALIGNMENT
        meaning: dict[str, Any] = {field: stored[field] for field in _MEANING}
        textures[name] = Texture.from_levels(levels, **meaning, copy=False)
    if (header["key"], offset) != (key, len(content)):
        return None
    masks = {
        name.removeprefix(_MASK): textures.pop(name) for name in list(textures) if name.startswith(_MASK)
    }
    return Maps(**textures, **header["numbers"], masks=masks, tile=tuple(header["tile"]))


def unpack_entry(key: str, content: bytes | NDArray[np.uint8]) -> Maps | None:
    """The maps in `content`, sharing its memory, or None if it is damaged or of another key or version."""
    try:
        return _read(key, np.frombuffer(content, np.uint8).data.toreadonly())
    except (struct.error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
