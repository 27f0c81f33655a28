"""STL, binary or text: bare triangles. Its normals say nothing that their winding does not."""

import re

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_VERTEX = re.compile(rb"^\s*vertex\s+(\S+)\s+(\S+)\s+(\S+)", re.MULTILINE)


def check_triangles(count: int, most: int) -> None:
    if not count:
        raise InputError("it has no triangles")
    if count > most:
        raise InputError(f"it has {count:,} triangles, and the limit is {most:,}")


def _from_text(text: bytes, most: int) -> NDArray[np.float32]:
    check_triangles(text.count(b"endfacet"), most)
    try:
        corners = np.array(_VERTEX.findall(text.replace(b"\r", b"\n")), np.float32)
    except ValueError as error:
        raise InputError(f"a vertex is not three numbers: {error}") from None
    if len(corners) != 3 * text.count(b"endfacet"):
        raise InputError("it is cut off, or a facet does not have three vertices")
    return corners


def read_stl(content: bytes, most_triangles: int) -> NDArray[np.float32]:
    """Three rows for each triangle."""
    count = int.from_bytes(content[_HEADER - 4 : _HEADER], "little")
    end = _HEADER + count * _FACET.itemsize
    # A binary file's header may begin with "solid" too, but its count of triangles has a zero byte.
    if b"solid" in content[:80].lower() and b"\0" not in content[:_HEADER] and len(content) != end:
        return _from_text(content.lower(), most_triangles)
    if len(content) < end:
        raise InputError("it is not an STL file, or is cut off")
    check_triangles(count, most_triangles)
    return np.frombuffer(content, _FACET, count, _HEADER)["corners"].reshape(-1, 3)
