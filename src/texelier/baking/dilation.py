"""Carry colour and height outwards under alpha 0, so that filtering shows no fringe and normals no crease.

Clear texels beside the silhouette copy the nearest visible one. The rest take a smooth average of its rim.
"""

from collections.abc import Sequence
from dataclasses import replace

from texelier.baking.stored import Stored, Texels, store
from texelier.field import Field, Value, loop, minimum, select, to_float, when
from texelier.field.color import pack_bytes, quantize, unpack_bytes
from texelier.field.image import Border
from texelier.patterns import resampling

_NEAR_REACH = 2
_NOT_FOUND = 1 << 16
# The sides at which the rim is averaged, and how much the next wider average counts at each.
_FAR_LEVELS = ((64, 2e-3), (12, 2e-4), (1, 1e-12))


def _alpha(albedo: Field) -> Field:
    return albedo >> 24


def _far_fill(surface: Stored, wrap: Border) -> list[Field]:
    """The share of rim texels around each texel, then their mean red, green, blue and height."""

    def on_rim(x: Field, y: Field) -> Sequence[Field]:
        albedo = surface.albedo.load(x, y, wrap)
        beside = [surface.albedo.load(*at, wrap) for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))]
        is_rim = (_alpha(albedo) > 0) & (minimum(*map(_alpha, beside)) == 0)
        values = (to_float(1), *unpack_bytes(albedo)[:3], surface.height.load(x, y, wrap) * (1 / 65535))
        return when(is_rim, values, (to_float(0),) * 5)

    finest = _FAR_LEVELS[0][0]
    sums = [resampling.shrink([surface.albedo], resampling.at_most(finest), 0.75 / finest, wrap, on_rim)]
    for side, _ in _FAR_LEVELS[1:]:
        sums.append(resampling.shrink(sums[-1], resampling.at_most(side), 2 / side, wrap))

    wider: Sequence[Value] = [0.5] * 4
    for index in reversed(range(len(sums))):
        (weight, *totals), trust = (image.near() for image in sums[index]), _FAR_LEVELS[index][1]
        means = [
            (total + guess * trust) / (weight + trust) for total, guess in zip(totals, wider, strict=True)
        ]
        filled = resampling.store(means, sums[index][0].size)
        if index:
            wider = resampling.enlarge(filled, wrap, sums[index - 1][0].size)
    return resampling.enlarge([sums[0][0], *filled], wrap)


def _nearest_visible(surface: Stored, otherwise: Texels, wrap: Border) -> Texels:
    def visit_row(row: Field, best: Field) -> Field:
        down = row - _NEAR_REACH
        for right in range(-_NEAR_REACH, _NEAR_REACH + 1):
            # The squared distance leads, so the smallest key is the nearest texel. Its place follows.
            key = (down * down + right * right) << 8 | row << 4 | right + _NEAR_REACH
            best = minimum(best, select(_alpha(surface.albedo.near(right, down, wrap)) > 0, key, _NOT_FOUND))
        return best

    best = loop(2 * _NEAR_REACH + 1, visit_row, _NOT_FOUND)
    nearest = surface.at((best & 15) - _NEAR_REACH, (best >> 4 & 15) - _NEAR_REACH, wrap)
    return when(best < _NOT_FOUND, nearest._replace(albedo=nearest.albedo & 0xFFFFFF), otherwise)


def dilate(surface: Stored, wrap: Border) -> Stored:
    here = surface.at()
    rim, red, green, blue, height = _far_fill(surface, wrap)
    far = Texels(pack_bytes(red, green, blue, 0.0), here.orm, quantize(height, 65535))
    clear = _alpha(here.albedo) == 0
    fill = when(clear & (rim > 0), _nearest_visible(surface, far, wrap), far)
    return replace(store(when(clear, fill, here)), emissive=surface.emissive)
