"""GLB: the JSON and one buffer in a single file."""

import json
import struct

from texelier.errors import InputError
from texelier.formats.gltf.json_paths import Json, parse_object
from texelier.formats.stored import section

MAGIC = b"glTF"
_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_JSON, _BINARY = b"JSON", b"BIN\0"


def unpack(content: bytes) -> tuple[Json, memoryview | None, bytes]:
    """The JSON of a `.glb` or `.gltf`, its binary chunk if it has one, and any chunks of extensions."""
    if content.startswith(b"version https://"):
        raise InputError("this is a Git LFS pointer, not the model; run 'git lfs pull'")
    if not content.startswith(MAGIC):
        if b"{" not in content[:1024]:
            raise InputError("not a glTF model (.glb or .gltf)" if content else "the file is empty")
        return parse_object(content), None, b""

    _, version, length = _HEADER.unpack(section(memoryview(content), 0, _HEADER.size, "the GLB header"))
    if version != 2:
        raise InputError(f"this is GLB version {version}, and only version 2 can be read")
    file = section(memoryview(content), 0, length, "the GLB")
    text, end = _chunk(file, _HEADER.size, _JSON)
    if text is None:
        raise InputError("the first chunk of a GLB must be JSON")
    binary, rest = _chunk(file, end, _BINARY) if end < len(file) else (None, end)
    others = bytes(file[end if binary is None else rest :])
    return parse_object(bytes(text).rstrip(b"\0")), binary, others if len(others) >= _CHUNK.size else b""


def _chunk(file: memoryview, start: int, wanted: bytes) -> tuple[memoryview | None, int]:
    """The chunk at `start` if it is of the wanted kind, and where it ends."""
    name = "the JSON chunk" if wanted == _JSON else "the binary chunk"
    length, kind = _CHUNK.unpack(section(file, start, _CHUNK.size, name))
    body = section(file, start + _CHUNK.size, length, name)
    return body if kind == wanted else None, start + _CHUNK.size + length


def json_bytes(tree: Json) -> bytes:
    try:
        return json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(f"the JSON cannot be written again: {error}") from None


def pack(tree: Json, binary: bytes | bytearray, other_chunks: bytes = b"") -> bytes:
    parts: list[bytes | bytearray] = []
    for kind, body, filler in ((_JSON, json_bytes(tree), b" "), (_BINARY, binary, b"\0")):
        padding = filler * (-len(body) % 4)
        if len(body) >= 1 << 31:
            raise InputError(f"{len(body):,} bytes are too many for a GLB; write a .gltf")
        if body:
            parts += [_CHUNK.pack(len(body) + len(padding), kind), body, padding]
    parts.append(other_chunks)
    return b"".join([_HEADER.pack(MAGIC, 2, _HEADER.size + sum(map(len, parts))), *parts])
