"""Whether a surface's UVs give each point a texel of its own, and new ones from xatlas where they do not."""

from collections.abc import Iterator

import numpy as np

from texelier.formats.gltf.tangents import welded
from texelier.meshes.libraries import library
from texelier.meshes.scanlines import in_texels, texels_in
from texelier.meshes.triangles import Array, area_vectors, length, uv_areas

_TEST_SIZE = 512
# A fault in less than this share of a surface is not worth the loss of an artist's layout.
_TOLERATED = 0.01
_LEAST_COVER = 1e-3
# More layers or tiles than these would take too long to draw.
_MOST_LAYERS, _MOST_TILES_HIGH = 8, 1 << 15
_PACKING_SIZE = 1024
# xatlas's time for each triangle grows with the mesh, so a large mesh is charted in patches.
_PATCH_BUDGET, _SMALLEST_PATCH = 50_000_000, 500


def unusable(uvs: Array, areas: Array) -> str:
    """Why nothing can be baked into these UVs, or "" if something can."""
    covers = uv_areas(uvs)
    if covers.sum() > _MOST_LAYERS or np.ptp(uvs.astype(np.float64), axis=1).sum() > _MOST_TILES_HIGH:
        return "its UVs overlap"
    if covers.sum() < _LEAST_COVER or areas[covers == 0].sum() > _TOLERATED * areas.sum():
        return "its UVs are collapsed"
    return ""


def overlaps(uvs: Array, areas: Array) -> bool:
    """Of UVs that are not `unusable`."""
    taken, drawn = np.zeros((_TEST_SIZE, _TEST_SIZE), bool), 0
    for _, x, y in texels_in(in_texels(uvs[areas > 0], _TEST_SIZE)):
        taken[y % _TEST_SIZE, x % _TEST_SIZE] = True
        drawn += len(x)
    return bool(drawn > (1 + _TOLERATED) * taken.sum())


def _patches(numbers: Array, centres: Array, most: int) -> Iterator[Array]:
    """Triangles split along their longest axis, until no patch has more than `most`."""
    if len(numbers) <= most:
        yield numbers
        return
    longest = np.ptp(centres[numbers], axis=0).argmax()
    for half in np.array_split(numbers[centres[numbers, longest].argsort(kind="stable")], 2):
        yield from _patches(half, centres, most)


def unwrap(positions: Array, size: int) -> Array:
    """UVs from 0 to 1 for each corner, at an even density, with gaps between islands to suit `size`."""
    xatlas = library("xatlas", "unwrapping")
    areas, uvs = length(area_vectors(positions)), np.zeros((len(positions), 3, 2), np.float32)
    real = np.flatnonzero(areas)
    # xatlas's tolerances are absolute, so it gets a typical triangle at the same size whatever the model's.
    scale, atlas = 1 / np.sqrt(np.median(areas[real])), xatlas.Atlas()
    patches = list(_patches(real, positions.mean(axis=1), max(_PATCH_BUDGET // len(real), _SMALLEST_PATCH)))
    for patch in patches:
        corners = positions[patch].reshape(-1, 3)
        _, firsts, indices = np.unique(welded(corners), return_index=True, return_inverse=True)
        points = (corners[firsts].astype(np.float64) - corners[0]) * scale
        atlas.add_mesh(points.astype(np.float32), indices.reshape(-1, 3).astype(np.uint32))

    packing = xatlas.PackOptions()
    packing.resolution = min(max(size, 32), _PACKING_SIZE)
    packing.padding = 2 + packing.resolution // 1024
    atlas.generate(pack_options=packing)
    sides = np.array([atlas.width, atlas.height])
    # xatlas packs up to the border, where a repeating sampler would read the islands of the far side.
    margin = min(max(1 / size, (1 + packing.padding / 2) / sides.max()), 0.1)
    for number, patch in enumerate(patches):
        _, indices, packed = atlas[number]
        # The atlas is seldom square, and its UVs are stretched to fill one.
        uvs[patch] = margin + packed[indices] * sides * ((1 - 2 * margin) / sides.max())
    return uvs
