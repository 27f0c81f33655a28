"""A first guess at a recipe's colours, from the colours of its picture and of the photo."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from texelier.evolution.appearance import Numbers
from texelier.evolution.shading import Picture
from texelier.recipes import Recipe
from texelier.recipes.recipe import in_use

_FLARE = 0.002
_MOST_GAIN = 16


class ColorStatistics(NamedTuple):
    """A picture's mean colour and the spread around it, on a log scale."""

    mean: Numbers
    contrast: float
    variety: float


def color_statistics(pictures: Picture) -> ColorStatistics:
    texels = np.moveaxis(pictures, -3, 0).reshape(3, -1) + _FLARE
    logs = np.log(texels)
    lightness = logs.mean(axis=0)
    hues = float(np.sqrt((logs - lightness).var(axis=1).mean()))
    return ColorStatistics(texels.mean(axis=1), float(lightness.std()) + 0.02, hues + 0.01)


def tinted(
    recipe: Recipe,
    kept: Collection[str],
    got: ColorStatistics,
    wanted: ColorStatistics,
    *,
    spread: bool = False,
) -> Recipe:
    """`recipe` with all its colours scaled alike. With `spread`, their contrast is matched too.

    Scaling alone would turn grey mortar cyan on the way from red bricks to grey ones.
    """
    colors = {path: value for path, p, value in in_use(recipe) if p.kind == "color" and path not in kept}
    if not colors:
        return recipe
    logs = np.log(np.array(list(colors.values())) + _FLARE)
    if spread:
        apart = logs - np.log(got.mean)
        lightness = apart.mean(axis=1, keepdims=True)
        logs += (lightness - lightness.mean()) * (np.clip(wanted.contrast / got.contrast, 0.4, 2) - 1)
        logs += (apart - lightness) * (np.clip(wanted.variety / got.variety, 0.1, 1.5) - 1)
    gain = (wanted.mean / got.mean).clip(1 / _MOST_GAIN, _MOST_GAIN)
    values = (np.exp(logs) * gain - _FLARE).clip(0, 1).round(5).tolist()
    return recipe.replace(**dict(zip(colors, map(tuple, values), strict=True)))
