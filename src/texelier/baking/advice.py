"""Warnings about a bake that worked but is not what was meant."""

import math
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.plan import plan_for
from texelier.catalog.lookup import is_built_in
from texelier.lengths import format_length, format_tile
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_variables
from texelier.recipes.scan import Scan
from texelier.recipes.sizing import chosen_tile, classic_side, feature_count, tile_of
from texelier.recipes.stack import Stack
from texelier.texture import Maps

MOST_ROUNDING = 0.05
_SEAM_LINES, _FEWEST_TEXELS = 96, 32


def advise(recipe: Recipe, maps: Maps, bake_alone: Callable[[Recipe], Maps], most_rounding: float) -> None:
    """`bake_alone` bakes one layer's source, whose seam the other layers may hide or mimic."""
    for source in _tiled_sources(recipe):
        if maps.tile != tile_of(source) or chosen_tile(source):
            _warn_of_rounding(source, maps.tile, most_rounding)
        if not is_built_in(type(source)):
            _warn_of_unused_weathering(source)
            _warn_of_seam(source.generator_name(), maps if source is recipe else bake_alone(source))


def _tiled_sources(recipe: Recipe) -> list[Recipe]:
    """The generators that are laid over the whole tile."""
    if not isinstance(recipe, Stack):
        return [recipe] if recipe.family == "surface" and not isinstance(recipe, Scan) else []
    tiled = (layer.source for layer in recipe.layers if not (layer.scatter or layer.decal or layer.hidden))
    return [source for inner in tiled for source in _tiled_sources(inner)]


def _warn_of_unused_weathering(recipe: Recipe) -> None:
    read = {node.detail for kernel in plan_for(recipe).program.kernels for node in kernel.variables}
    for path, _, value in recipe.flat():
        if re.fullmatch(r".+\.weathering\.\w+\.amount", path) and value and f"p.{path}" not in read:
            group = path.partition(".weathering.")[0]
            warnings.warn(
                f"{path} has no effect: the generator must call surface_of(p.{group}, uv)",
                stacklevel=5,
            )


def _warn_of_rounding(recipe: Recipe, tile: tuple[float, float], most: float) -> None:
    """Say so if the layout of the recipe's main feature had to stretch its pieces to fit the tile."""
    features, side = feature_count(recipe), classic_side(recipe)
    counts = np.reshape(
        list(plan_for(recipe).layouts.numbers(as_variables(recipe, tile)).values()), (-1, 2, 2)
    )
    sizes = [
        (side / asked, side / fitted)
        for wanted, got in counts
        if any(math.isclose(count, features, rel_tol=1e-4) for count in wanted)
        for asked, fitted in zip(wanted, got, strict=True)
        # A count of 1 or less on the other axis is a strip that runs on, and has no length to keep.
        if asked > 1 or math.isclose(asked, features, rel_tol=1e-4)
    ]
    wanted, got = max(sizes, key=lambda pair: abs(pair[1] / pair[0] - 1), default=(1.0, 1.0))
    if abs(got / wanted - 1) > most:
        before, after = (format_length(float(f"{size:.3g}")) for size in (wanted, got))
        warnings.warn(
            f"{recipe.generator_name()}: rounding to whole pieces on a tile of {format_tile(tile)} changes "
            f"their size by {abs(got / wanted - 1):.0%}, from {before} to {after}",
            stacklevel=5,
        )


def _seam_step(texels: NDArray[Any]) -> float:
    """The mean step in 8-bit levels from the last column to the first, if no inner step comes near it."""
    lines = texels[:: max(1, len(texels) // _SEAM_LINES), :, :3].astype(np.float32)
    lines *= 255 / np.iinfo(texels.dtype).max
    steps = np.abs(np.roll(lines, -1, axis=1) - lines).mean(axis=0).max(axis=1)
    return float(steps[-1]) if steps[-1] > 1.8 * steps[:-1].max() + 2 else 0.0


def _warn_of_seam(culprit: str, maps: Maps) -> None:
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
            f"{culprit} has a seam: its {name} steps by {step:.0f} levels of 255 between the "
            f"{edges} edges. Patterns tile only under a uv that is shifted, warped, swapped, rescaled, or "
            "scaled by whole numbers",
            stacklevel=5,
        )
