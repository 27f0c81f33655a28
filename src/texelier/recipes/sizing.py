"""How large a recipe is in the world.

A generator describes its classic tile, over which `uv` runs from 0 to 1. Its `feature_size` gives that tile
its metres. A recipe's `tile` may ask for another size, and `uv` then runs on to a period.
"""

from typing import Any

from texelier.errors import InputError
from texelier.lengths import Tile, format_length, format_tile
from texelier.recipes.param import FeatureCount
from texelier.recipes.parameters import Parameters

SHORTEST_PERIOD, LONGEST_PERIOD = 0.01, 10_000


def _feature(recipe: Parameters) -> FeatureCount | None:
    # A user's generator may have a `feature_size` or a `tile` that means something else.
    info = type(recipe).model_fields.get("feature_size")
    return next((rule for rule in info.metadata if isinstance(rule, FeatureCount)), None) if info else None


def _first_source(recipe: Parameters) -> Parameters | None:
    """Of a stack, whose size follows its first layer's."""
    first: Parameters | None = recipe._first_source() if hasattr(recipe, "_first_source") else None
    return first


def picture_aspect(recipe: Parameters) -> float | None:
    """Width over height, for a recipe that is a picture."""
    return float(recipe._aspect()) if hasattr(recipe, "_aspect") else None


def feature_count(recipe: Parameters) -> float:
    """How many of its main features span the classic tile."""
    count = feature.count if (feature := _feature(recipe)) else 1.0
    return float(count(recipe) if callable(count) else count)


def classic_side(recipe: Parameters) -> float:
    """The classic tile's side in metres. It is 1 where nothing says otherwise."""
    if base := _first_source(recipe):
        return classic_side(base)
    size = vars(recipe)["feature_size"] if _feature(recipe) else 1.0
    return float(f"{size * feature_count(recipe):.12g}")


def takes_tile(recipe: Parameters) -> bool:
    return "tile" in recipe.parameters() and recipe.parameters()["tile"].kind == "tile"


def chosen_tile(recipe: Parameters) -> Tile | None:
    """The tile that the recipe asks for, if it asks."""
    return vars(recipe)["tile"] if takes_tile(recipe) else None


def tile_of(recipe: Parameters) -> Tile:
    if tile := chosen_tile(recipe):
        return tile
    if base := _first_source(recipe):
        return tile_of(base)
    return classic_side(recipe), classic_side(recipe) / (picture_aspect(recipe) or 1)


def check_takes_tile(recipe: Parameters, name: str) -> None:
    if "tile" not in recipe.parameters():
        raise InputError(f"{name} is a cutout and does not tile; only a surface takes a tile size")
    if not takes_tile(recipe):
        raise InputError(f"{name} has a parameter of its own called tile; rename it to give a tile size")


def period_variables(recipe: Parameters, tile: Tile | None = None) -> dict[str, Any]:
    """The period at which `recipe` fills `tile`, or its own."""
    side, tile = classic_side(recipe), tile or tile_of(recipe)
    if not all(side * SHORTEST_PERIOD <= length <= side * LONGEST_PERIOD for length in tile):
        shortest, longest = (format_length(side * limit) for limit in (SHORTEST_PERIOD, LONGEST_PERIOD))
        raise InputError(
            f"a tile of {format_tile(tile)} is out of scale with this feature_size; "
            f"it must be from {shortest} to {longest} a side"
        )
    return {"period.u": tile[0] / side, "period.v": tile[1] / side}
