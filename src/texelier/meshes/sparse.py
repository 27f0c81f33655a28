"""`SparseTexels`: a subsample of the texels, for values that change slowly over a surface."""

import numpy as np

from texelier.formats.gltf.tangents import welded
from texelier.meshes.triangles import Array, MappedTriangles, pieces

_MOST_PICKS = 150_000
_BATCH = 1 << 16


class SparseTexels:
    """One sample for each UV island in each square block of texels. Values never bleed between islands."""

    def __init__(self, triangles: MappedTriangles, size: int, index: Array, triangle: Array) -> None:
        self._step = step = int(np.ceil(np.sqrt(len(index) / _MOST_PICKS)))
        if step == 1:
            self.picks = np.arange(len(index))
            return
        corners = welded(triangles.positions.reshape(-1, 3), triangles.uvs.reshape(-1, 2))
        self._islands = pieces(corners.reshape(-1, 3))[triangle]
        self._rows, self._columns = np.divmod(index.astype(np.int32), size)
        # A margin of one block keeps every block's neighbours in the grid.
        self._width = size // step + 3
        blocks = (self._rows // step + 1) * self._width + self._columns // step + 1

        # A block's own sample is its middle texel, or any where that is empty.
        middle = np.flatnonzero((self._rows % step == step // 2) & (self._columns % step == step // 2))
        picked = np.full(self._width**2, -1)
        picked[blocks] = np.arange(len(index))
        picked[blocks[middle]] = middle
        main = picked[picked >= 0]
        self._pick_in = np.cumsum(picked >= 0, dtype=np.int32) - 1
        self._island_in = np.where(picked >= 0, self._islands[picked], -1)

        others = np.flatnonzero(self._island_in[blocks] != self._islands)
        keys = self._islands[others].astype(np.int64) * len(picked) + blocks[others]
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        self._own_pick = self._pick_in[blocks]
        self._own_pick[others] = len(main) + groups
        self.picks = np.append(main, others[firsts])

    def spread(self, values: Array) -> Array:
        """From the samples to all texels: bilinear, among the four nearest blocks of the same island."""
        if (step := self._step) == 1:
            return values
        grid, result = values[self._pick_in], np.empty(len(self._rows), np.float32)
        for start in range(0, len(result), _BATCH):
            some = slice(start, start + _BATCH)
            (row, down), (column, right) = (
                np.divmod(places[some] + step - step // 2, step) for places in (self._rows, self._columns)
            )
            first, total = row * self._width + column, np.full(len(row), 1e-3, np.float32)
            mixed = values[self._own_pick[some]] * total
            for below, share in ((0, step - down), (self._width, down)):
                for beside, part in ((0, step - right), (1, right)):
                    block = first + (below + beside)
                    weight = (share * part * (self._island_in[block] == self._islands[some])).astype("f4")
                    mixed += grid[block] * weight
                    total += weight
            result[some] = mixed / total
        return result
