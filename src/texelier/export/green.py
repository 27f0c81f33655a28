"""Telling a DirectX normal map from an OpenGL one by its pixels."""

import warnings
from dataclasses import replace

import numpy as np

from texelier.formats.map_set import MapSet
from texelier.texture import Maps, Texture
from texelier.texture.pixels import invert_green, to_unit

_MOST_ROWS = 256
_SURE = 0.3


def _green_points_down(normal: Texture) -> bool:
    """Whether the slopes fit a surface only once green is flipped. False where they do not tell.

    A height field's gradient has no curl: ∂²h/∂x∂y is the same in either order.
    """
    level = normal.levels[0]
    step = max(1, len(level) // _MOST_ROWS)
    above, middle, below = (
        to_unit(level[start : len(level) - 2 + start : step, :, :2]) for start in range(3)
    )
    red_downward = (below - above)[:, 1:-1, 0]
    green_across = middle[:, 2:, 1] - middle[:, :-2, 1]
    spread = np.linalg.norm(red_downward) * np.linalg.norm(green_across)
    return bool((red_downward * green_across).sum() > _SURE * spread)


def load_green_up(found: MapSet, flip_green: bool) -> Maps:
    """A set's maps with green up. It is flipped once if the name or `flip_green` says DirectX.

    It warns if the normal map's slopes suggest the other convention.
    """
    maps = found.load()
    if "normal" not in found.files:
        return maps
    if flip_green and not found.is_directx:
        maps = replace(maps, normal=maps.normal._with_levels([invert_green(maps.normal.levels[0])]))
    if _green_points_down(maps.normal):
        doubt = f"the slopes in {found.files['normal'].name} suggest that it is"
        remedy = "rename it" if found.is_directx else f"{'leave out' if flip_green else 'pass'} --flip-green"
        kind = "not DirectX" if flip_green or found.is_directx else "DirectX"
        warnings.warn(f"{doubt} {kind}; if so, {remedy}", stacklevel=1)
    return maps
