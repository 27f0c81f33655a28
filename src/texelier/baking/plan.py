"""A generator's bake as one program, traced once for all its recipes that differ only in numbers."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from texelier.baking.finish import Finish, Weather, finish
from texelier.field import UV, Field, texel_uv, to_float
from texelier.field.program import Program
from texelier.forking import new_lock
from texelier.patterns.grids import Rounding, recording_roundings
from texelier.recipes import Inputs, Recipe
from texelier.recipes.inputs import as_inputs
from texelier.recipes.recipe import structure, trace, weathering_layers
from texelier.recipes.relief import Relief
from texelier.recipes.weathering_layers import weather

T = TypeVar("T")

_MOST_KEPT = 512


@dataclass(frozen=True)
class Plan(Finish):
    layouts: Program
    """Gives four numbers for each layout that is the same all over the tile: a `Rounding`'s."""


def _layouts(roundings: Sequence[Rounding]) -> Program:
    rows = dict.fromkeys(tuple(to_float(count).node for count in (*r.wanted, *r.got)) for r in roundings)
    nodes = [node for row in rows if not any(node.varies_with for node in row) for node in row]
    return Program({}, {str(index): Field(node) for index, node in enumerate(nodes)})


def ageing_of(p: Inputs, layers: Sequence[str], uv: UV) -> Weather:
    return lambda surface, height: weather(surface, Relief(height, 65535), p, layers, uv)


def make_plan(recipe: Recipe, uv: UV) -> Plan:
    with recording_roundings() as roundings:
        surface = trace(recipe, uv)
    layers = weathering_layers(recipe)
    ageing = ageing_of(as_inputs(recipe).weathering, layers, uv) if layers else None
    finished = finish(
        surface, "repeat" if recipe.family == "surface" else "clamp", recipe.translucent, ageing
    )
    return Plan(**vars(finished), layouts=_layouts(roundings))


_traced: OrderedDict[Hashable, Any] = OrderedDict()
_lock = new_lock()


def traced_once(key: Hashable, make: Callable[[], T]) -> T:
    with _lock:
        if key not in _traced:
            _traced[key] = make()
            if len(_traced) > _MOST_KEPT:
                _traced.popitem(last=False)
        found: T = _traced[key]
        return found


def plan_for(recipe: Recipe) -> Plan:
    """The recipe's plan, traced once for all recipes that differ only in numbers."""
    return traced_once(structure(recipe), lambda: make_plan(recipe, texel_uv()))
