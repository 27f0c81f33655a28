"""Dilation: extend a cutout's maps under alpha 0, so that filtering shows no fringe and normals no crease.

Clear texels beside the silhouette copy the nearest visible one. The rest take an average of its rim.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from texelier.baking.stored import Stored, Texels, pack, store
from texelier.field import Field, Image, Value, loop, minimum, select, to_float, to_int, when
from texelier.field.bundles import map_bundles
from texelier.field.color import pack_bytes, quantize, unpack_bytes
from texelier.field.coordinates import FULL_SIZE, TEXEL_X, TEXEL_Y
from texelier.field.image import Border, Storage, materialize_together
from texelier.patterns import resampling
from texelier.recipes import Surface

_NEAR_REACH = 2
_NEAR_STEPS = range(-_NEAR_REACH, _NEAR_REACH + 1)
_NOT_FOUND = 1 << 16
# The sides at which the rim is averaged, and how much the next wider average counts at each.
_FAR_LEVELS = ((64, 2e-3), (12, 2e-4), (1, 1e-12))
_GRID = resampling.at_most(_FAR_LEVELS[0][0])
_BANDS = (FULL_SIZE[0], _GRID[1])

_Rim = tuple[tuple[Value, ...], Value]


def only_visible(surface: Surface) -> Texels:
    """Packed texels with nothing worked out under alpha 0, which `dilate` fills."""
    texels = pack(surface)
    return when(quantize(surface.alpha, 255) > 0, texels, map_bundles(lambda _: to_int(0), texels))


def _alpha(albedo: Field) -> Field:
    return albedo >> 24


def _rim_in_bands(surface: Stored, wrap: Border) -> tuple[list[Image], Image]:
    """Down each column of a band of rows: the share of rim texels, then their maps' values.

    Also gives the rows that are near those texels, as a bit for each row modulo 32.
    """
    top, rows = (
        TEXEL_Y * FULL_SIZE[1] // _GRID[1] - _NEAR_REACH,
        FULL_SIZE[1] // _GRID[1] + 2 * _NEAR_REACH + 2,
    )

    def add_row(row: Field, found: _Rim) -> _Rim:
        x, y, (sums, near_rows) = TEXEL_X, top + row, found
        albedo, orm, height = (
            image.load(x, y, wrap) for image in (surface.albedo, surface.orm, surface.height)
        )
        beside = [surface.albedo.load(*at, wrap) for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))]
        is_rim = when(_alpha(albedo) > 0, minimum(*map(_alpha, beside)) == 0, False)
        values = (to_float(1), *unpack_bytes(albedo)[:3], *unpack_bytes(orm)[1:3], height * (1 / 65535))
        values += tuple(part for image in surface.extras for part in unpack_bytes(image.load(x, y, wrap)))
        added: tuple[Value, ...] = tuple(total + value for total, value in zip(sums, values, strict=True))
        reach, first = to_int(2 ** len(_NEAR_STEPS) - 1), y - _NEAR_REACH
        return when(is_rim, (added, reach << first | reach >> -first | to_int(near_rows)), found)

    start: _Rim = (0.0,) * (7 + 4 * len(surface.extras)), 0
    sums, near_rows = loop(rows, add_row, start)
    means: list[tuple[Value, Storage]] = [(to_float(total) * (1 / rows), "float32") for total in sums]
    *bands, near = materialize_together([*means, (near_rows, "int32")], _BANDS)
    return bands, near


def _rim_means(bands: list[Image], wrap: Border) -> list[Field]:
    """For a pass of `_GRID`: red, green, blue, roughness, metallic, height and extras of the rim nearby."""

    def read(x: Field, y: Field) -> Sequence[Field]:
        values = tuple(image.load(x, y, wrap) for image in bands)
        return when(values[0] > 0, values, (to_float(0),) * len(values))

    sums = [resampling.shrink_rows(read, FULL_SIZE[0], _GRID, 0.6 / _FAR_LEVELS[0][0])]
    for side, _ in _FAR_LEVELS[1:]:
        sums.append(resampling.shrink(sums[-1], resampling.at_most(side), 2 / side, wrap))

    means = [to_float(0.5)] * (len(bands) - 1)
    for index in reversed(range(len(sums))):
        (weight, *totals), trust = (image.near() for image in sums[index]), _FAR_LEVELS[index][1]
        means = [
            (total + wider * trust) / (weight + trust) for total, wider in zip(totals, means, strict=True)
        ]
        if index:
            means = resampling.enlarge(
                resampling.store(means, sums[index][0].size), wrap, sums[index - 1][0].size
            )
    return means


def _far_fill(surface: Stored, wrap: Border) -> tuple[Texels, Field]:
    """What lies far from the silhouette, and whether the rim may be near."""
    bands, near_rows = _rim_in_bands(surface, wrap)
    red, green, blue, roughness, metallic, level, *others = _rim_means(bands, wrap)
    colors, finishes, levels, *extras = materialize_together(
        [
            (pack_bytes(red, green, blue, 0.0), "int32"),
            (pack_bytes(1.0, roughness, metallic, 1.0), "int32"),
            (level, "float32"),
            *((pack_bytes(*others[first : first + 4]), "int32") for first in range(0, len(others), 4)),
        ],
        _GRID,
    )
    # Only the height must be smooth, since the normal shows its slope. The rest may lie in flat blocks.
    column = (TEXEL_X + 0.5) * (_GRID[0] / FULL_SIZE[0])
    widened = (
        reduce(or_, (near_rows.near(right, 0, wrap) for right in _NEAR_STEPS)),
        *(image.load(column, TEXEL_Y, "clamp") for image in (colors, finishes, *extras)),
    )
    near_rim, albedo, orm, *rest = (
        image.load(TEXEL_X, TEXEL_Y * _GRID[1] // FULL_SIZE[1], "clamp")
        for image in materialize_together([(field, "int32") for field in widened], _BANDS)
    )
    height = quantize(resampling.enlarge([levels], wrap)[0], 65535)
    return Texels(albedo, orm, height, tuple(rest)), (near_rim >> TEXEL_Y & 1) == 1


def _nearest_visible(surface: Stored, otherwise: Texels, wrap: Border) -> Texels:
    def visit_row(row: Field, best: Field) -> Field:
        down = row - _NEAR_REACH
        for right in _NEAR_STEPS:
            # The squared distance leads, so the smallest key is the nearest texel. Its place follows.
            key = (down * down + right * right) << 8 | row << 4 | right + _NEAR_REACH
            best = minimum(best, select(_alpha(surface.albedo.near(right, down, wrap)) > 0, key, _NOT_FOUND))
        return best

    best = loop(len(_NEAR_STEPS), visit_row, _NOT_FOUND)
    nearest = surface.at((best & 15) - _NEAR_REACH, (best >> 4 & 15) - _NEAR_REACH, wrap)
    return when(best < _NOT_FOUND, nearest._replace(albedo=nearest.albedo & 0xFFFFFF), otherwise)


def dilate(surface: Stored, wrap: Border) -> Stored:
    here, (far, near_rim) = surface.at(), _far_fill(surface, wrap)
    clear = _alpha(here.albedo) == 0
    fill = when(clear & near_rim, _nearest_visible(surface, far, wrap), far)
    return replace(store(when(clear, fill, here)), glow=surface.glow)
