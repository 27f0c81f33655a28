"""Use one material inside another's generator."""

from dataclasses import replace

from texelier.errors import InputError
from texelier.field import UV, Value, clamp, materialize, maximum, mix
from texelier.recipes.inputs import Inputs, as_constants, origin_of
from texelier.recipes.recipe import Recipe, draw, weathering_layers
from texelier.recipes.relief import Relief
from texelier.recipes.surface import Surface
from texelier.recipes.weathering_layers import weather


def surface_of(recipe: Inputs | Recipe, uv: UV, tiles: Value = 1) -> Surface:
    """Another recipe's material, with its weathering. `tiles` of its classic tiles span one unit of `uv`.

    Give it a `param.group` of that generator, whose parameters are then yours too, or a fixed recipe.
    """
    p = as_constants(recipe) if isinstance(recipe, Recipe) else recipe
    if not isinstance(values := origin_of(p), Recipe):
        raise InputError("surface_of takes a recipe, or a parameter group that is one, such as p.wall")
    at = uv.rescaled(tiles)
    surface = draw(values, p, at)
    if layers := weathering_layers(values):
        height = clamp(surface.height)
        relief = Relief(materialize(height), 1, tiles)
        surface = weather(replace(surface, height=height), relief, p.weathering, layers, at)
    return replace(surface, height_scale=surface.height_scale / tiles)


def blend(below: Surface, top: Surface, mask: Value, softness: Value = 0.1) -> Surface:
    """`top` where `mask` is 1 and `below` where it is 0. In between, whichever stands higher shows.

    Heights are compared at their real depths. `softness` is the height over which the border fades.
    """
    depth = maximum(below.height_scale, top.height_scale, 1e-12)
    lower, upper = (
        replace(part, height=clamp(part.height) * (part.height_scale / depth), height_scale=depth)
        for part in (below, top)
    )
    width = maximum(softness, 1e-4)
    lift = (2 * clamp(mask) - 1) * (1 + width / 2)
    return mix(lower, upper, clamp(0.5 + (lift + upper.height - lower.height) / width))
