"""Accessors: typed rows in a buffer view, perhaps interleaved, sparse or normalised."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf.schema import Accessor, Gltf

COMPONENTS = {
    code: np.dtype(f"<{kind}")
    for code, kind in {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}.items()
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


def _row_bytes(accessor: Accessor) -> int:
    return WIDTHS[accessor.type] * COMPONENTS[accessor.component_type].itemsize


def check_extents(gltf: Gltf) -> None:
    """Refuse any accessor that reaches past its buffer view."""

    def check(path: str, index: int, offset: int, count: int, size: int, stride: int | None = None) -> None:
        if stride and stride < size:
            raise InputError(f"{path}: its elements take {size} bytes, and the byteStride is {stride}")
        end, length = offset + (count - 1) * (stride or size) + size, gltf.buffer_views[index].byte_length
        if end > length:
            raise InputError(
                f"{path}: a count of {count:,} ends at byte {end:,} of bufferViews[{index}], "
                f"which has {length:,}"
            )

    for number, accessor in enumerate(gltf.accessors):
        path, size = f"accessors[{number}]", _row_bytes(accessor)
        if (index := accessor.buffer_view) is not None:
            stride = gltf.buffer_views[index].byte_stride
            check(path, index, accessor.byte_offset, accessor.count, size, stride)
        if sparse := accessor.sparse:
            index_size = COMPONENTS[sparse.indices.component_type].itemsize
            for key, part, each in (("indices", sparse.indices, index_size), ("values", sparse.values, size)):
                check(f"{path}.sparse.{key}", part.buffer_view, part.byte_offset, sparse.count, each)


def stored_rows(gltf: Gltf, number: int, view: Callable[[int], memoryview]) -> NDArray[Any]:
    """An accessor as (count, components) in its own type. Unless it is sparse, no bytes are copied."""
    accessor = gltf.accessors[number]
    dtype, width = COMPONENTS[accessor.component_type], WIDTHS[accessor.type]
    rows: NDArray[Any]
    if (index := accessor.buffer_view) is None:
        rows = np.broadcast_to(np.zeros(width, dtype), (accessor.count, width))
    else:
        strides = gltf.buffer_views[index].byte_stride or _row_bytes(accessor), dtype.itemsize
        rows = np.ndarray((accessor.count, width), dtype, view(index), accessor.byte_offset, strides)
    if sparse := accessor.sparse:
        indices, values = sparse.indices, sparse.values
        places = np.frombuffer(
            view(indices.buffer_view), COMPONENTS[indices.component_type], sparse.count, indices.byte_offset
        )
        if places.max() >= accessor.count:
            raise InputError(
                f"accessors[{number}].sparse.indices: index {places.max()} is out of range: "
                f"the accessor has {accessor.count}"
            )
        changed = np.frombuffer(view(values.buffer_view), dtype, sparse.count * width, values.byte_offset)
        rows = rows.copy()
        rows[places] = changed.reshape(-1, width)
    return rows


def to_floats(rows: NDArray[Any], normalized: bool) -> NDArray[np.float32]:
    floats = rows.astype(np.float32)
    if normalized and rows.dtype.kind != "f":
        # The lowest signed integer is one step below −1.
        floats = np.maximum(floats / np.float32(np.iinfo(rows.dtype).max), -1)
    return floats
