"""What a search may change, as a point in the unit cube: a recipe's parameters, then the lamp."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, unknown_name
from texelier.evolution.shading import Lamp
from texelier.recipes import Recipe
from texelier.recipes.genes import from_genes, to_genes
from texelier.recipes.param import Parameter
from texelier.recipes.recipe import in_use

Point = NDArray[np.float64]

_LAMP_LOW, _LAMP_HIGH = np.array([-1.6, -1.6, 0.1]), np.array([1.6, 1.6, 0.9])
_LAMP_START = (0.4, 0.65, 0.55)


def variant_counts(recipe: Recipe) -> dict[str, Any]:
    names = ("variant_rows", "variant_cols") if recipe.family == "sprite" else ()
    return {name: getattr(recipe, name) for name in names}


def kept_values(recipe: Recipe, keep: Collection[str]) -> dict[str, Any]:
    """The values that `keep` names, by path. A group's name stands for all that is in it.

    A sprite's grid is always among them, because it is the layout of a file and not a look.
    """
    values = {path: value for path, _, value in recipe.flat()}
    kept = variant_counts(recipe)
    for name in [keep] if isinstance(keep, str) else keep:
        found = {path: value for path, value in values.items() if f"{path}.".startswith(f"{name}.")}
        if not found:
            raise InputError(f"keep: {unknown_name(f'{recipe.generator_name()} parameter', name, values)}")
        kept |= found
    return kept


def _range_ratio(parameter: Parameter) -> float:
    """The ratio of a size's or count's largest value to its least. Those are searched on a log scale."""
    return parameter.high / parameter.low if parameter.high and parameter.low and parameter.low > 0 else 1.0


class Space:
    def __init__(self, recipe: Recipe, keep: Collection[str], lamp: Lamp | None = None) -> None:
        kept = kept_values(recipe, keep)
        self._recipe = recipe
        self._free = [row for row in in_use(recipe) if row[0] not in kept and row[1].kind != "seed"]
        genes = [(p, gene) for _, p, value in self._free for gene in to_genes(p, value)]
        self.kinds = np.array([parameter.kind for parameter, _ in genes] + ["lamp"] * 3)
        self.options = np.array([_option_count(parameter) for parameter, _ in genes] + [0] * 3)
        """How many values each axis has, or 0 where it is continuous."""
        self._named = np.isin(self.kinds, ("choice", "switch"))
        # Just above 1 is as good as linear, and needs no special case.
        self._range_ratio = np.array([max(_range_ratio(parameter), 1.001) for parameter, _ in genes])
        plain = np.array([gene for _, gene in genes])
        self.start: Point = np.append(
            np.log1p(plain * (self._range_ratio - 1)) / np.log(self._range_ratio),
            _LAMP_START if lamp is None else (np.array(lamp) - _LAMP_LOW) / (_LAMP_HIGH - _LAMP_LOW),
        ).clip(0, 1)

    def recipe(self, point: Point) -> Recipe:
        """A value that has not moved stays exactly as it was, even beyond its slider."""
        genes = (self._range_ratio ** point[:-3] - 1) / (self._range_ratio - 1)
        changes, first = {}, 0
        for path, parameter, value in self._free:
            own = slice(first, first := first + len(to_genes(parameter, value)))
            if (point[own] != self.start[own]).any():
                changes[path] = from_genes(parameter, genes[own].tolist())
        return self._recipe.replace(**changes)

    def reach(self, size: float) -> Point:
        """How far to probe each axis: at least one whole number, and not at all for a choice."""
        whole = (self.options > 0) / np.maximum(self.options, 2)
        return np.where(self._named, 0, np.maximum(np.where(self.kinds == "color", size / 3, size), whole))

    def scattered(self, centre: Point, rng: np.random.Generator) -> Point:
        """`centre` with a random share of its axes drawn afresh, but never its colours."""
        redrawn = (self.kinds != "color") & (rng.random(len(centre)) < rng.uniform(0.2, 0.9))
        return np.where(redrawn, rng.random(len(centre)), centre)

    def places(self, rng: np.random.Generator) -> dict[int, Point]:
        """Sample points over the whole of each axis that is not a colour's."""
        places = {}
        for axis in np.flatnonzero(self.kinds != "color").tolist():
            count = min(self.options[axis] or 6, 12)
            places[axis] = (np.arange(count) + (0.5 if self._named[axis] else rng.random())) / count
        return places

    def lamp(self, point: Point) -> Lamp:
        return Lamp(*(_LAMP_LOW + point[-3:] * (_LAMP_HIGH - _LAMP_LOW)).tolist())


def _option_count(parameter: Parameter) -> int:
    if parameter.kind == "integer":
        return int((parameter.high or 0) - (parameter.low or 0)) + 1
    return {"choice": len(parameter.choices), "switch": 2}.get(parameter.kind, 0)
