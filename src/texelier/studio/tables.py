"""Generators and recipes as the page sees them.

The page holds a recipe as a flat table: `generator`, and by dotted name the values that are not defaults.
A tile is text, as it is typed.
"""

from typing import Any

from texelier.recipes import Recipe
from texelier.recipes.parameters import Parameters

Table = dict[str, Any]


def changes(recipe: Recipe) -> Table:
    defaults = {path: value for path, _, value in type(recipe)().flat()}
    return {
        path: parameter.format(value) if parameter.kind == "tile" else value
        for path, parameter, value in recipe.flat()
        if value != defaults[path]
    }


def recipe_table(recipe: Recipe) -> Table:
    return {"generator": recipe.generator_name(), **changes(recipe)}


def _controls(defaults: Parameters, prefix: str = "") -> list[Table]:
    controls = []
    for name, parameter in defaults.parameters().items():
        # Read from the instance, since a group may override the defaults that its class declares.
        default, control = getattr(defaults, name), {**vars(parameter), "path": prefix + name}
        if parameter.kind == "group":
            controls.append(control | {"default": None, "members": _controls(default, f"{prefix}{name}.")})
        else:
            controls.append(control | {"default": default})
    return controls


def generator_table(kind: type[Recipe]) -> Table:
    return {
        "name": kind.generator_name(),
        "family": kind.family,
        "summary": kind.summary(),
        "presets": {name: recipe_table(kind.preset(name)) for name in kind.presets},
        "controls": _controls(kind()),
    }
