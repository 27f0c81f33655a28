"""The filters that make normals, rotations, floats and colours pack better."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]


def _components(rows: Rows, kind: str) -> Rows:
    return rows.view(f"<{kind}{rows.shape[1] // 4}")


def _normalized(values: Rows, dtype: np.dtype[Any]) -> Rows:
    top = np.iinfo(dtype).max
    scaled = values.clip(-1 if dtype.kind == "i" else 0, 1) * top
    return np.asarray(np.trunc(scaled + np.copysign(0.5, scaled)), dtype)


def _octahedral(rows: Rows) -> Rows:
    stored = _components(rows, "i")
    flat = stored[:, :2] / np.maximum(stored[:, 2:3], 1).astype(np.float32)
    z = 1 - np.abs(flat).sum(axis=1, keepdims=True)
    vectors = np.hstack([flat - np.copysign(np.minimum(z, 0), flat), z])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.hstack([_normalized(units, stored.dtype), stored[:, 3:]])


def _quaternion(rows: Rows) -> Rows:
    stored = _components(rows, "i")
    small = stored[:, :3] / ((stored[:, 3:] | 3) * np.float32(2**0.5))
    largest = np.sqrt(np.maximum(1 - (small * small).sum(axis=1, keepdims=True), 0))
    order = (np.arange(4) - (stored[:, 3:] & 3)) % 4
    return _normalized(np.take_along_axis(np.hstack([largest, small]), order, axis=1), stored.dtype)


def _exponential(rows: Rows) -> Rows:
    stored = rows.view("<i4")
    with np.errstate(over="ignore"):
        return np.asarray(np.ldexp((stored << 8 >> 8).astype("<f4"), stored >> 24))


def _color(rows: Rows) -> Rows:
    unsigned = _components(rows, "u")
    luma, marked_alpha = unsigned[:, ::3].astype(np.int32).T
    orange, green = _components(rows, "i")[:, 1:3].astype(np.int32).T
    # Alpha's highest bit marks how many bits the components have.
    top = (1 << np.frexp(np.maximum(marked_alpha, 1))[1]) - 1
    alpha = marked_alpha & top >> 1
    rgba = [luma + orange - green, luma + green, luma - orange - green, alpha << 1 | alpha & 1]
    return _normalized(np.column_stack(rgba) / top[:, None], unsigned.dtype)


class Filter(NamedTuple):
    undo: Callable[[Rows], Rows]
    strides: Sequence[int]


FILTERS = {
    "OCTAHEDRAL": Filter(_octahedral, (4, 8)),
    "QUATERNION": Filter(_quaternion, (8,)),
    "EXPONENTIAL": Filter(_exponential, range(4, 257, 4)),
    "COLOR": Filter(_color, (4, 8)),
}
