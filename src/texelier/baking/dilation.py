"""Carry colour and height outwards under alpha 0, so that filtering shows no fringe and normals no crease."""

from collections.abc import Sequence
from dataclasses import replace

from texelier.baking.stored import Stored, Texels, store
from texelier.field import Field, Image, Value, loop, select, to_float, when
from texelier.field.color import pack_bytes, quantize, unpack_bytes
from texelier.field.image import Border
from texelier.patterns import resampling

_NEAR_REACH = 2
_FAR_SIZES = (64, 8)
# How much the next wider average counts beside what is visible nearby.
_WIDER_WEIGHT = 1e-3


def _is_visible(albedo: Field) -> Field:
    return albedo >> 24 != 0


def _far_fill(surface: Stored, wrap: Border) -> list[Field]:
    """The share of visible texels around each one, then their mean red, green, blue and height."""

    def visible_values(albedo: Field, height: Field) -> Sequence[Field]:
        weight = to_float(_is_visible(albedo))
        return [weight, *(value * weight for value in (*unpack_bytes(albedo)[:3], height * (1 / 65535)))]

    sums: list[list[Image]] = []
    for side in _FAR_SIZES:
        size, radius = resampling.at_most(side), 1 / side
        sums.append(
            resampling.shrink(sums[-1], size, radius, wrap)
            if sums
            else resampling.shrink([surface.albedo, surface.height], size, radius, wrap, visible_values)
        )
    sums.append(resampling.shrink(sums[-1], (1, 1), 1.0, wrap))

    wider: Sequence[Value] = [0.5] * 4
    for level, following in zip(sums[::-1], [*sums[-2::-1], None], strict=True):
        weight, *totals = (image.near() for image in level)
        trust = _WIDER_WEIGHT**2 if level is sums[-1] else _WIDER_WEIGHT
        means = [
            (total + value * trust) / (weight + trust) for total, value in zip(totals, wider, strict=True)
        ]
        filled = resampling.store(means, level[0].size)
        if following is not None:
            wider = resampling.enlarge(filled, wrap, following[0].size)
    return resampling.enlarge([sums[0][0], *filled], wrap)


def _nearest_visible(surface: Stored, otherwise: Texels, wrap: Border) -> Texels:
    State = tuple[Value, Texels]
    side = 2 * _NEAR_REACH + 1

    def visit(right: Field, down: Field, state: State) -> State:
        texels, distance = surface.at(right, down, wrap), right * right + down * down
        nearer: State = (distance, texels)
        return select(_is_visible(texels.albedo) & (distance < state[0]), nearer, state)

    def visit_row(row: Field, state: State) -> State:
        return loop(side, lambda column, inner: visit(column - _NEAR_REACH, row - _NEAR_REACH, inner), state)

    start: State = (side * side, otherwise)
    return loop(side, visit_row, start)[1]


def dilate(surface: Stored, wrap: Border) -> Stored:
    here = surface.at()
    share, red, green, blue, height = _far_fill(surface, wrap)
    far = Texels(pack_bytes(red, green, blue, 0.0), here.orm, quantize(height, 65535))
    clear = ~_is_visible(here.albedo)
    fill = when(clear & (share > 0), _nearest_visible(surface, far, wrap), far)
    filled = when(clear, fill._replace(albedo=fill.albedo & 0xFFFFFF), here)
    return replace(store(filled), emissive=surface.emissive)
