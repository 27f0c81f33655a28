"""Bakes that stay on the device: compute shaders make the maps and their mips, and nothing is read back."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from texelier.gpu.library import Library
from texelier.gpu.upload import BakedMap
from texelier.texture import Material
from texelier.texture.channel_table import MAP_ROLES, Factor
from texelier.texture.pixels import mip_count
from texelier.texture.roles import Alpha
from texelier.texture.slot_layout import texture_key

if TYPE_CHECKING:
    from texelier.field.image import Border
    from texelier.recipes import Recipe


@lru_cache(maxsize=64)
def _material(
    name: str, keys: tuple[str, ...], wrap: "Border", alpha: Alpha, glow: float, **factors: Factor
) -> Material:
    return Material._for_maps(name, dict.fromkeys(keys, wrap), alpha, 0.5, glow, factors)


def bake_into(
    library: Library, name: str, recipe: "Recipe | str", size: int | tuple[int, int] = 1024
) -> Material:
    """Add a recipe's maps as `name/albedo` and so on, and return the material that draws them.

    They are baked on the library's device when first used, and again after they are dropped or it is lost.
    """
    # Imported here, as a program that only draws should not load the catalogue.
    from texelier.baking.finish import Finish
    from texelier.baking.maps import check_recipe
    from texelier.baking.memory import dry_run
    from texelier.baking.plan import plan_for
    from texelier.baking.running import run
    from texelier.baking.sizes import size_for
    from texelier.gpu.recorded import bake_maps, bake_recorded
    from texelier.recipes.inputs import as_variables
    from texelier.recipes.stack import Stack

    recipe = check_recipe(recipe)
    sides = size_for(recipe, size)
    plan: Finish
    if isinstance(recipe, Stack) or any(parameter.kind == "image" for _, parameter, _ in recipe.flat()):
        # These are recorded whole, since their numbers decide which steps run and what is uploaded.
        plan, _, numbers, _ = dry_run(recipe, sides)
        bake = partial(bake_recorded, recipe, sides, lambda recorder: run(recorder, recipe, sides).images, {})
    else:
        plan, variables = plan_for(recipe), as_variables(recipe)
        numbers, bake = plan.program.numbers(variables), partial(bake_maps, plan.program, sides, variables)
    names, factors, glow = plan.contents(numbers)
    formats = {"color": "rgba8unorm-srgb", "normal": "rgba8unorm", "data": "rgba8unorm"}
    textures = {
        f"{name}/{texture_key(key)}": BakedMap(
            *sides,
            mip_count(*sides),
            "r32float" if key == "height" else formats[MAP_ROLES[key]],
            MAP_ROLES[key],
            plan.alpha_of(key),
            key=key,
            bake=bake,
        )
        for key in names
    }
    library._commit(textures)
    return _material(name, tuple(names), plan.wrap, plan.alpha, glow, **factors)
