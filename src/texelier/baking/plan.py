"""A generator's bake as one program, traced once for all its recipes that differ only in numbers."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from texelier.baking.advice import rounding_program
from texelier.baking.finish import Finish, Weather, finish
from texelier.field import UV, texel_uv
from texelier.field.program import Program
from texelier.forking import new_lock
from texelier.patterns.grids import recording_roundings
from texelier.recipes import Inputs, Recipe
from texelier.recipes.inputs import as_inputs
from texelier.recipes.recipe import structure, trace, weathering_layers
from texelier.recipes.relief import Relief
from texelier.recipes.weathering_layers import weather

_MOST_PLANS = 256


@dataclass(frozen=True)
class Plan(Finish):
    layouts: Program
    """For `warn_of_rounding`."""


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
    return Plan(**vars(finished), layouts=rounding_program(roundings))


_plans: OrderedDict[Hashable, Plan] = OrderedDict()
_lock = new_lock()


def plan_for(recipe: Recipe) -> Plan:
    """The recipe's plan, traced once for all recipes that differ only in numbers."""
    key = structure(recipe)
    with _lock:
        if key not in _plans:
            _plans[key] = make_plan(recipe, texel_uv())
            if len(_plans) > _MOST_PLANS:
                _plans.popitem(last=False)
        return _plans[key]
