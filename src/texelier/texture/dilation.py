"""Dilation: edge colour spread under alpha 0, so that filtering bleeds no background into a cutout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture.channels import has_transparency
from texelier.texture.pixels import from_unit, to_unit
from texelier.texture.roles import Alpha, Wrap

# Within this of black or white, a colour is an editor's background, with a lossy codec's noise.
_BLANK = 0.04
# The mean step in colour across a mask's outline that shows as a fringe.
_VISIBLE_FRINGE = 0.1
_SAMPLES = 4096

Plane = NDArray[np.float32]


def _sum_around(plane: Plane, wrap: Wrap) -> Plane:
    padded = np.pad(plane, 1, "wrap" if wrap == "repeat" else "edge")
    rows: Plane = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]


def _sum_of_fours(plane: Plane) -> Plane:
    even = np.pad(plane, [(0, side % 2) for side in plane.shape])
    rows = even[::2] + even[1::2]
    return rows[:, ::2] + rows[:, 1::2]


def _spread(weighted: Plane, weight: Plane, wrap: Wrap) -> Plane:
    """The mean of each texel's neighbours, or of the nearest ones that have any weight."""
    sums, weights = _sum_around(weighted, wrap), _sum_around(weight, wrap)
    reached = weights > 0
    if reached.all():
        return sums / weights
    coarse = _spread(_sum_of_fours(weighted), _sum_of_fours(weight), wrap)
    far = coarse.repeat(2, axis=0).repeat(2, axis=1)[: weight.shape[0], : weight.shape[1]]
    return np.divide(sums, weights, out=far, where=reached)


def dilate(level: NDArray[Any], wrap: Wrap) -> NDArray[Any]:
    """`level` with the nearest visible colour in each texel whose alpha is 0."""
    opacity = np.nan_to_num(to_unit(level[..., -1])).clip(0, 1)
    clear = level[..., -1] == 0
    if not (clear.any() and opacity.any()):
        return level
    result = level.copy()
    for channel in range(level.shape[2] - 1):
        color = np.nan_to_num(to_unit(level[..., channel]), posinf=0, neginf=0)
        result[..., channel][clear] = from_unit(_spread(color * opacity, opacity, wrap)[clear], level.dtype)
    return result


def _colors_at(level: NDArray[Any], places: NDArray[np.intp]) -> Plane:
    """The colours of some of these texels, evenly spread: enough to judge by."""
    some = places[:: len(places) // _SAMPLES | 1]
    return to_unit(level[(*np.divmod(some, level.shape[1]), slice(-1))])


def _is_blank(level: NDArray[Any], clear: NDArray[np.bool_]) -> bool:
    colors = _colors_at(level, np.flatnonzero(clear))
    black, white = (colors <= _BLANK).all(axis=1), (colors >= 1 - _BLANK).all(axis=1)
    return bool(2 * max(black.sum(), white.sum()) > len(colors))


def _has_fringe(level: NDArray[Any], clear: NDArray[np.bool_]) -> bool:
    flat, steps = clear.ravel(), []
    for stride in 1, level.shape[1]:  # To the next texel, and to the one below.
        outline = np.flatnonzero(flat[stride:] != flat[:-stride])
        steps.append(_colors_at(level, outline) - _colors_at(level, outline + stride))
    across = np.abs(np.concatenate(steps))
    return across.size > 0 and bool(across.max(axis=1).mean() > _VISIBLE_FRINGE)


def lacks_padding(level: NDArray[Any], alpha: Alpha) -> bool:
    """Whether the colour under a colour texture's clear texels is only a background.

    It is if it is mostly black or white, or if a mask's outline shows it. Any other is an artist's.
    """
    if alpha not in ("straight", "mask") or not has_transparency(level, "color"):
        return False
    clear = level[..., -1] == 0
    return _is_blank(level, clear) or (alpha == "mask" and _has_fringe(level, clear))
