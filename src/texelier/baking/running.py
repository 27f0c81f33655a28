"""Run any recipe on a back end, as far as the back end's own images."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from texelier.baking.finish import Finish
from texelier.baking.memo import Memo
from texelier.baking.plan import plan_for
from texelier.field.kernel import Backend
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_variables
from texelier.recipes.sizing import chosen_tile, takes_tile, tile_of
from texelier.recipes.stack import Stack, laid_layers
from texelier.recipes.weathering import Weathering


class Baked(NamedTuple):
    finish: Finish
    images: dict[str, Any]
    numbers: dict[str, float]
    masks: Mapping[str, Any]


def simplest(recipe: Recipe) -> Recipe:
    """A stack of one layer is its source."""
    if not isinstance(recipe, Stack) or not all(layer.hidden for layer in recipe.layers[1:]):
        return recipe
    if recipe.weathering != Weathering():
        return recipe
    source = laid_layers(recipe)[0].source
    if (tile := chosen_tile(recipe)) and tile != tile_of(source):
        return simplest(source.replace(tile=tile)) if takes_tile(source) else recipe
    return simplest(source)


def run(
    backend: Backend[Any],
    recipe: Recipe,
    size: tuple[int, int],
    masks: bool = False,
    memo: Memo[Any] | None = None,
) -> Baked:
    if isinstance(recipe := simplest(recipe), Stack):
        from texelier.baking.stacking.baker import StackBaker

        baker = StackBaker(backend, masks, memo)
        return Baked(*baker.bake(recipe, size), baker.masks)
    plan, variables = plan_for(recipe), as_variables(recipe)
    return Baked(plan, plan.program.run(backend, size, variables), plan.program.numbers(variables), {})
