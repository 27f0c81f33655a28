"""Warnings about a bake that worked but is not what was meant."""

import math
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.field import Field, to_float
from texelier.field.program import Program
from texelier.patterns.grids import Rounding
from texelier.recipes import Recipe
from texelier.recipes.lengths import format_length, format_tile
from texelier.recipes.sizing import classic_side, feature_count
from texelier.texture import Maps

_MOST_ROUNDING = 0.05
_SEAM_LINES, _FEWEST_TEXELS = 96, 32


def rounding_program(roundings: Iterable[Rounding]) -> Program:
    """Gives four numbers for each layout that is the same all over the tile: wanted, then got."""
    rows = dict.fromkeys(tuple(to_float(count).node for count in (*r.wanted, *r.got)) for r in roundings)
    nodes = [node for row in rows if not any(node.varies_with for node in row) for node in row]
    return Program({}, {str(index): Field(node) for index, node in enumerate(nodes)})


def warn_of_rounding(
    recipe: Recipe, tile: tuple[float, float], layouts: Program, variables: Mapping[str, float]
) -> None:
    """Say so if the layout of the recipe's main feature had to stretch its pieces to fit the tile."""
    features, side = feature_count(recipe), classic_side(recipe)
    counts = np.reshape(list(layouts.numbers(variables).values()), (-1, 2, 2))
    sizes = [
        (side / asked, side / fitted)
        for wanted, got in counts
        if any(math.isclose(count, features, rel_tol=1e-4) for count in wanted)
        for asked, fitted in zip(wanted, got, strict=True)
        # A count of 1 or less on the other axis is a strip that runs on, and has no length to keep.
        if asked > 1 or math.isclose(asked, features, rel_tol=1e-4)
    ]
    wanted, got = max(sizes, key=lambda pair: abs(pair[1] / pair[0] - 1), default=(1.0, 1.0))
    if abs(got / wanted - 1) > _MOST_ROUNDING:
        before, after = (format_length(float(f"{size:.3g}")) for size in (wanted, got))
        warnings.warn(
            f"{recipe.generator_name()}: rounding to whole pieces on a tile of {format_tile(tile)} changes "
            f"their size by {abs(got / wanted - 1):.0%}, from {before} to {after}",
            stacklevel=4,
        )


def _seam_step(texels: NDArray[Any]) -> float:
    """The mean step in 8-bit levels from the last column to the first, if no inner step comes near it."""
    lines = texels[:: max(1, len(texels) // _SEAM_LINES), :, :3].astype(np.float32)
    lines *= 255 / np.iinfo(texels.dtype).max
    steps = np.abs(np.roll(lines, -1, axis=1) - lines).mean(axis=0).max(axis=1)
    return float(steps[-1]) if steps[-1] > 1.8 * steps[:-1].max() + 2 else 0.0


def warn_of_seam(recipe: Recipe, maps: Maps) -> None:
    if min(maps.albedo.width, maps.albedo.height) < _FEWEST_TEXELS:
        return
    step, name, edges = max(
        (_seam_step(np.swapaxes(np.atleast_3d(texture.levels[0]), 0, axis)), name, edges)
        for name, texture in maps.textures().items()
        if name != "normal"
        for axis, edges in enumerate(("left and right", "top and bottom"))
    )
    if step:
        warnings.warn(
            f"{recipe.generator_name()} has a seam: its {name} steps by {step:.0f} levels of 255 between the "
            f"{edges} edges. Patterns tile only under a uv that is shifted, warped, swapped, rescaled, or "
            "scaled by whole numbers",
            stacklevel=4,
        )
