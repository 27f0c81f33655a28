"""Scanline rasterisation of UV triangles. Corners are in texels here, with texel centres at integers."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from texelier.meshes.triangles import Array, runs

_BATCH = 1 << 18


def in_texels(uvs: Array, size: int) -> Array:
    """Each triangle is moved by whole tiles to begin in the first, as a repeating sampler reads it."""
    return np.asarray((uvs.astype(np.float64) - np.floor(uvs.min(axis=1, keepdims=True))) * size - 0.5)


def _batched_runs(counts: Array) -> Iterator[tuple[Array, Array]]:
    """As `runs`, a bounded number of elements at a time."""
    ends = np.cumsum(counts)
    cuts = np.searchsorted(ends, np.arange(0, ends[-1] if len(ends) else 0, _BATCH), "right")
    for start, stop in pairwise([*np.unique(cuts), len(counts)]):
        run, place = runs(counts[start:stop])
        yield run + start, place


def _x_on(upper: Array, lower: Array, y: Array) -> Array:
    """Where an edge crosses each row. Both of its triangles get the same bits, so no texel is in two."""
    (x0, y0), (x1, y1) = upper, lower
    return np.asarray(x0 + (y - y0) * (x1 - x0) / np.where(y1 > y0, y1 - y0, 1))


def _crossings(top: Array, middle: Array, bottom: Array, y: Array) -> tuple[Array, Array]:
    above = y < middle[1]
    return _x_on(top, bottom, y), _x_on(np.where(above, top, middle), np.where(above, middle, bottom), y)


def spans(corners: Array, reach: float = 0.0) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Batches of (triangle, row, first column, length), for centres in a triangle or within `reach` of it."""
    by_height = (
        np.take_along_axis(corners, corners[..., 1:].argsort(axis=1), axis=1).transpose(1, 2, 0).copy()
    )
    first_rows = np.ceil(by_height[0, 1] - reach).astype(np.int64)
    for triangle, step in _batched_runs(np.ceil(by_height[2, 1] + reach).astype(np.int64) - first_rows):
        (top, middle, bottom), y = by_height.take(triangle, axis=2), first_rows[triangle] + step
        if reach:
            high, low = np.maximum(y - reach, top[1]), np.minimum(y + reach, bottom[1])
            xs = [*_crossings(top, middle, bottom, high), *_crossings(top, middle, bottom, low)]
            xs.append(np.where((high <= middle[1]) & (middle[1] <= low), middle[0], xs[0]))
        else:
            xs = [*_crossings(top, middle, bottom, y)]
        left, right = np.ceil(np.min(xs, axis=0) - reach), np.ceil(np.max(xs, axis=0) + reach)
        yield triangle, y, left.astype(np.int64), (right - left).astype(np.int64)


def texels_in(corners: Array, reach: float = 0.0) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of (triangle, column, row). The last two may lie outside the texture, which repeats."""
    for triangle, y, left, lengths in spans(corners, reach):
        for span, step in _batched_runs(lengths):
            yield triangle[span], left[span] + step, y[span]
