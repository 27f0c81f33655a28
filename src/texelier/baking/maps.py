"""Recipe in, maps out."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from texelier.baking.advice import MOST_ROUNDING, advise
from texelier.baking.memo import Memo
from texelier.baking.memory import explaining_memory
from texelier.baking.running import run
from texelier.baking.sizes import Size, size_for
from texelier.catalog import recipe as recipe_by_name
from texelier.errors import InputError
from texelier.field.evaluation import array_backend
from texelier.field.kernel import Backend
from texelier.recipes import Recipe
from texelier.recipes.sizing import check_takes_tile, takes_tile, tile_of
from texelier.texture import Maps, Texture

if TYPE_CHECKING:
    from texelier.baking.cache.lookup import CacheLike

_SEAM_SIDE = 96


def check_recipe(recipe: Recipe | str) -> Recipe:
    if isinstance(recipe, str):
        return recipe_by_name(recipe)
    if not isinstance(recipe, Recipe):
        raise InputError(f"expected a recipe such as Brick(), or a generator's name, not {recipe!r:.60}")
    return recipe


def with_tile(recipe: Recipe, tile: object) -> Recipe:
    """`recipe` at another real size, or as it is for None."""
    if tile is None:
        return recipe
    check_takes_tile(recipe, recipe.generator_name())
    return recipe.replace(tile=tile)


def bake_on(
    backend: Backend[Any],
    recipe: Recipe,
    size: tuple[int, int],
    masks: bool = False,
    memo: Memo[Any] | None = None,
) -> Maps:
    """With a `memo`, a stack is baked only from its lowest layer that an earlier bake did not have."""
    with explaining_memory(recipe, size):
        plan, planes, numbers, covers = run(backend, recipe, size, masks, memo)
    tile = tile_of(recipe) if recipe.family == "surface" else (1.0, size[1] / size[0])
    maps = plan.maps(planes, numbers, tile)
    return (
        replace(maps, masks={name: Texture(cover, "data") for name, cover in covers.items()})
        if covers
        else maps
    )


def bake_and_advise(
    backend: Backend[Any],
    recipe: Recipe,
    size: tuple[int, int],
    masks: bool = False,
    most_rounding: float = MOST_ROUNDING,
) -> Maps:
    maps = bake_on(backend, recipe, size, masks)

    def bake_alone(source: Recipe) -> Maps:
        sized = source.replace(tile=maps.tile) if takes_tile(source) else source
        return bake_on(array_backend("reference"), sized, (_SEAM_SIDE, _SEAM_SIDE))

    advise(recipe, maps, bake_alone, most_rounding)
    return maps


def bake(
    recipe: Recipe | str,
    size: Size = 1024,
    *,
    tile: str | float | tuple[float, float] | None = None,
    threads: int | None = None,
    backend: str = "cpu",
    cache: "CacheLike" = None,
    masks: bool = False,
) -> Maps:
    """Bake one tile of a recipe, or of a generator or preset given by name.

    `size` is the longer side or (width, height), from 1 to 8192. `tile` is a real size, such as `"3x1.3m"`,
    in place of the recipe's own. `threads` defaults to every core and does not change the bytes.
    `backend` is `cpu`, `gpu` for compute shaders, or `reference` for the slow NumPy one.
    `cache` is True for the user's cache folder, another folder, a store or a `Cache`.
    `masks` also keeps what each layer of a stack covers, as `Maps.masks`. Such a bake is not cached.
    """
    recipe = with_tile(check_recipe(recipe), tile)
    size = size_for(recipe, size)
    if cache is None or cache is False or masks:
        return bake_and_advise(array_backend(backend, threads), recipe, size, masks)
    from texelier.baking.cache.lookup import as_cache

    stores = as_cache(cache)
    key = stores.key(recipe, size, backend)
    if (maps := stores.get(key)) is None:
        maps = bake_and_advise(array_backend(backend, threads), recipe, size)
        stores.put(key, maps)
    return maps
