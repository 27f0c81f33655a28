"""The passes that turn a recipe's fields into maps. They are the same for every back end."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from texelier.baking.advice import rounding_program
from texelier.baking.dilation import dilate, only_visible
from texelier.baking.stored import pack, pack_color, store
from texelier.baking.weathering import weather
from texelier.field import UV, clamp, maximum, texel_uv, to_float
from texelier.field.color import pack_bytes, quantize
from texelier.field.image import Border, materialize_together
from texelier.field.program import Program
from texelier.forking import new_lock
from texelier.patterns.filters import normals, occlusion
from texelier.patterns.grids import recording_roundings
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_inputs
from texelier.recipes.recipe import structure, trace, weathering_layers
from texelier.texture.roles import Alpha, Role

ROLES: Mapping[str, Role] = {
    "albedo": "color",
    "normal": "normal",
    "orm": "data",
    "height": "data",
    "emissive": "color",
}

_MOST_PLANS = 256


@dataclass(frozen=True)
class Plan:
    program: Program
    """Makes the images named in `ROLES`, and the numbers `height_scale` and `emissive_intensity`."""
    wrap: Border
    alpha: Alpha
    layouts: Program
    """For `warn_of_rounding`."""


def make_plan(recipe: Recipe, uv: UV) -> Plan:
    with recording_roundings() as roundings:
        surface = trace(recipe, uv)
    wrap: Border = "repeat" if recipe.family == "surface" else "clamp"
    glow = (
        None if surface.emissive is None else pack_color(surface.emissive * clamp(surface.emissive_intensity))
    )
    opaque = to_float(surface.alpha).node is to_float(1).node
    stored = store(pack(surface) if opaque else only_visible(surface), glow)
    if layers := weathering_layers(recipe):
        stored = weather(stored, as_inputs(recipe).weathering, layers, uv)
    if not opaque:
        stored = dilate(stored, wrap)

    # Normals and occlusion come from the stored 16-bit height, so they agree with the map that is returned.
    x, y, z = (axis * 0.5 + 0.5 for axis in normals(stored.height, surface.height_scale, wrap))
    orm = stored.orm.near()
    shade = occlusion(stored.height, surface.height_scale, wrap) * ((orm & 255) * (1 / 255))
    normal, shaded = materialize_together(
        [(pack_bytes(x, y, z, 1.0), "int32"), (orm & ~255 | quantize(shade, 255), "int32")]
    )
    images = {"albedo": stored.albedo, "normal": normal, "orm": shaded, "height": stored.height}
    if stored.emissive is not None:
        images["emissive"] = stored.emissive
    numbers = {
        "height_scale": surface.height_scale / to_float(uv.period[0]),
        "emissive_intensity": maximum(surface.emissive_intensity, 0),
    }
    alpha: Alpha = "opaque" if opaque else "straight" if recipe.translucent else "mask"
    return Plan(Program(images, numbers), wrap, alpha, rounding_program(roundings))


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
