"""Draco meshes, through DracoPy. Their counts are read here first, so that limits come before decoding."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.stored import section

_VERSION, _MESH, _EDGEBREAKER, _HAS_METADATA = (2, 2), 1, 1, 0x80


class _Header:
    def __init__(self, content: memoryview) -> None:
        self.content, self.at = content, 0

    def take(self, length: int) -> memoryview:
        self.at += length
        return section(self.content, self.at - length, length, "the Draco header")

    def number(self) -> int:
        value = 0
        for place in range(5):
            value |= ((byte := self.take(1)[0]) & 127) << 7 * place
            if byte < 128:
                return value
        raise InputError("the Draco header is damaged")

    def skip_name(self) -> None:
        self.take(self.take(1)[0])

    def skip_metadata(self) -> None:
        """A table of named values, and then named tables inside it."""
        waiting = 1
        while waiting:
            for _ in range(self.number()):
                self.skip_name()
                self.take(self.number())
            if waiting := waiting - 1 + self.number():
                self.skip_name()


def claimed_counts(content: memoryview) -> tuple[int, int]:
    """The triangles and vertices that a stream says it has. Seams may add more vertices."""
    header = _Header(content)
    if bytes(header.take(5)) != b"DRACO":
        raise InputError("this is not Draco data")
    major, minor, kind, method, _, flags = header.take(6)
    if (major, minor) != _VERSION or kind != _MESH:
        what = f"version {major}.{minor}" if kind == _MESH else "a point cloud"
        raise InputError(f"the Draco data is {what}, and glTF's triangles are a mesh of version 2.2")
    if flags & _HAS_METADATA:
        for _ in range(header.number()):
            header.number()
            header.skip_metadata()
        header.skip_metadata()
    if method == _EDGEBREAKER:
        header.take(1)
        vertices = header.number()
        return header.number(), vertices
    return header.number(), header.number()


def decode(content: memoryview) -> tuple[NDArray[Any], dict[int, NDArray[Any]]]:
    """Three indices a triangle, and each attribute's rows by its unique id."""
    import DracoPy

    try:
        mesh = DracoPy.decode(bytes(content))
        indices = np.ravel(mesh.faces)
        attributes = {item["unique_id"]: item["data"] for item in mesh.attributes}
    except (DracoPy.FileTypeException, ValueError, TypeError, RuntimeError, AttributeError):
        raise InputError("the Draco data is damaged or cut off") from None
    if not len(indices):
        raise InputError("the Draco data holds no triangles")
    return indices, attributes
