"""A primitive's triangles and vertex data, whether accessors or Draco hold them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import draco, schema
from texelier.formats.gltf.accessors import COMPONENTS, WIDTHS, stored_rows, to_floats
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import check_limit

TRIANGLES, _STRIP = 4, 5
# An accessor with no buffer view costs the file nothing, so its rows are limited to this many.
_FREE_ROWS = 1 << 16


def is_drawn(primitive: schema.Primitive) -> bool:
    return primitive.mode >= TRIANGLES and "POSITION" in primitive.attributes


def check_stored(gltf: schema.Gltf, number: int) -> None:
    accessor = gltf.accessors[number]
    stored = accessor.sparse.count if accessor.sparse else 0
    if accessor.buffer_view is None and accessor.count > stored + _FREE_ROWS:
        raise InputError(f"accessors[{number}].count: it says {accessor.count:,}, and stores {stored:,}")


def _draco(document: Document, primitive: schema.Primitive, path: str) -> schema.Draco | None:
    if (given := schema.extension(primitive.extensions, schema.DRACO)) is None:
        return None
    with located(f"{path}.extensions.{schema.DRACO}"):
        return schema.Draco.model_validate(given, context=document.tree)


def count_triangles(document: Document, primitive: schema.Primitive, path: str) -> int:
    """Without decoding. Refuses counts that make no triangles, or that the file has no data for."""
    if packed := _draco(document, primitive, path):
        with located(f"{path}.extensions.{schema.DRACO}"):
            triangles, vertices = draco.claimed_counts(document.view(packed.buffer_view))
            check_limit(document.limits, "triangles", vertices // 3, "triangles' worth of vertices")
        return triangles
    positions = primitive.attributes["POSITION"]
    order = positions if primitive.indices is None else primitive.indices
    for number in (positions, order):
        check_stored(document.gltf, number)
    accessor = document.gltf.accessors[order]
    if primitive.indices is not None and (
        accessor.type != "SCALAR" or COMPONENTS[accessor.component_type].kind != "u"
    ):
        raise InputError(f"{path}.indices: accessors[{order}] must hold unsigned whole numbers")
    if accessor.count < 3 or (primitive.mode == TRIANGLES and accessor.count % 3):
        raise InputError(
            f"{path}: the count of accessors[{order}], {accessor.count:,}, is not whole triangles"
        )
    return accessor.count // 3 if primitive.mode == TRIANGLES else accessor.count - 2


def _triangles(order: NDArray[Any], mode: int) -> NDArray[Any]:
    if mode == TRIANGLES:
        return order.reshape(-1, 3)
    step = np.arange(len(order) - 2)
    if mode == _STRIP:
        return np.asarray(order[np.stack([step, step + 1 + step % 2, step + 2 - step % 2], axis=1)])
    return np.asarray(order[np.stack([step + 1, step + 2, 0 * step], axis=1)])


class Vertices:
    """Of a primitive that `count_triangles` has passed.

    Primitives often share one long accessor, so each takes only the vertices that it uses.
    """

    def __init__(self, document: Document, primitive: schema.Primitive, path: str) -> None:
        self._document, self._path, self.attributes = document, path, primitive.attributes
        self._decoded: dict[str, NDArray[Any]] = {}
        mode: int = primitive.mode
        vertices = document.gltf.accessors[self.attributes["POSITION"]].count
        if packed := _draco(document, primitive, path):
            # Draco splits and joins vertices, and many exporters leave the accessors' counts as they were.
            mode, stored = TRIANGLES, self._decode(packed)
            vertices = len(self._stored("POSITION"))
        elif primitive.indices is None:
            stored = np.arange(vertices)
        else:
            stored = stored_rows(document.gltf, primitive.indices, document.view)[:, 0]
        self._count = vertices
        self._used, order = np.unique(stored, return_inverse=True)
        if self._used[-1] >= vertices:
            raise InputError(
                f"{path}.indices: index {self._used[-1]} is out of range: there are {vertices} vertices"
            )
        self.triangles = _triangles(order, mode)
        self.are_as_stored = packed is None and len(self._used) == vertices
        """Whether the accessors hold just these vertices, under these numbers."""

    def _decode(self, packed: schema.Draco) -> NDArray[Any]:
        with located(f"{self._path}.extensions.{schema.DRACO}"):
            indices, by_id = draco.decode(self._document.view(packed.buffer_view))
            for semantic, number in packed.attributes.items():
                if by_id.get(number) is None:
                    raise InputError(f"attributes.{semantic}: the Draco data has no attribute {number}")
                self._decoded[semantic] = by_id[number]
        return indices

    def _stored(self, semantic: str) -> NDArray[Any]:
        if semantic in self._decoded:
            return self._decoded[semantic]
        return stored_rows(self._document.gltf, self.attributes[semantic], self._document.view)

    def _of_used(self, rows: NDArray[Any], number: int) -> NDArray[Any]:
        accessor = self._document.gltf.accessors[number]
        if len(rows) <= self._used[-1] or rows.shape[1:] != (WIDTHS[accessor.type],):
            raise InputError(f"it has no {accessor.type} for some vertices")
        rows = np.asarray(rows[self._used])
        if rows.dtype.kind != "f":
            return rows.astype(COMPONENTS[accessor.component_type], copy=False)
        if not np.isfinite(rows).all():
            raise InputError("not all of its numbers are finite")
        return rows

    def rows(self, semantic: str) -> NDArray[Any]:
        """In its accessor's own type, a row for each vertex that `triangles` names."""
        stored = self._stored(semantic)
        with located(f"{self._path}.attributes.{semantic}"):
            return self._of_used(stored, self.attributes[semantic])

    def rows_of(self, number: int) -> NDArray[Any]:
        """The same of any accessor, such as a morph target's."""
        with located(f"accessors[{number}]"):
            if self._document.gltf.accessors[number].count > self._count + _FREE_ROWS:
                raise InputError(f"its count is not that of the {self._count:,} vertices")
            return self._of_used(stored_rows(self._document.gltf, number, self._document.view), number)

    def floats(self, semantic: str) -> NDArray[np.float32]:
        return to_floats(
            self.rows(semantic), self._document.gltf.accessors[self.attributes[semantic]].normalized
        )
