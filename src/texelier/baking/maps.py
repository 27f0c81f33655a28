"""Recipe in, maps out."""

from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from texelier.baking.memory import explaining_memory
from texelier.baking.plan import ROLES, plan_for
from texelier.catalog import recipe as recipe_by_name
from texelier.errors import InputError
from texelier.field.evaluation import array_backend
from texelier.field.kernel import Backend
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_variables
from texelier.texture import Maps, Texture

if TYPE_CHECKING:
    from texelier.baking.cache.lookup import CacheLike

LARGEST_SIDE = 8192


def check_size(size: int | tuple[int, int]) -> tuple[int, int]:
    sides = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(
        isinstance(side, Integral) and not isinstance(side, bool) for side in sides
    ):
        raise InputError(f"size must be a whole number or (width, height), not {size!r}")
    if not all(1 <= side <= LARGEST_SIDE for side in sides):
        raise InputError(f"size must be from 1 to {LARGEST_SIDE} a side, not {sides[0]}×{sides[1]}")
    return int(sides[0]), int(sides[1])


def check_recipe(recipe: Recipe | str) -> Recipe:
    if isinstance(recipe, str):
        return recipe_by_name(recipe)
    if not isinstance(recipe, Recipe):
        raise InputError(f"expected a recipe such as Brick(), or a generator's name, not {recipe!r:.60}")
    return recipe


def bake_on(backend: Backend[Any], recipe: Recipe, size: tuple[int, int]) -> Maps:
    plan, variables = plan_for(recipe), as_variables(recipe)
    with explaining_memory(recipe, size):
        planes, numbers = plan.program.run(backend, size, variables), plan.program.numbers(variables)
    if numbers["emissive_intensity"] == 0:
        planes.pop("emissive", None)
    textures = {
        name: Texture.from_levels(
            [np.asarray(plane) if name == "height" else np.asarray(plane)[..., None].view(np.uint8)],
            ROLES[name],
            plan.wrap,
            alpha=plan.alpha if name == "albedo" else "opaque" if name == "emissive" else "straight",
            copy=False,
        )
        for name, plane in planes.items()
    }
    strength = max(numbers["emissive_intensity"], 1.0)
    return Maps(**textures, height_scale=numbers["height_scale"], emissive_strength=strength)


def bake(
    recipe: Recipe | str,
    size: int | tuple[int, int] = 1024,
    *,
    threads: int | None = None,
    backend: str = "cpu",
    cache: "CacheLike" = None,
) -> Maps:
    """Bake one tile of a recipe, or of a generator or preset given by name.

    `size` is one side or (width, height), from 1 to 8192. `threads` defaults to every core and does not
    change the bytes. `backend` is `cpu`, `gpu` for compute shaders, or `reference` for the slow NumPy one.
    `cache` is True for the user's cache folder, another folder, a store or a `Cache`.
    """
    recipe, size = check_recipe(recipe), check_size(size)
    if cache is None or cache is False:
        return bake_on(array_backend(backend, threads), recipe, size)
    from texelier.baking.cache.lookup import as_cache

    stores = as_cache(cache)
    key = stores.key(recipe, size, backend)
    if (maps := stores.get(key)) is None:
        maps = bake_on(array_backend(backend, threads), recipe, size)
        stores.put(key, maps)
    return maps
