"""What the page builds its controls from: the declarations of generators, stacks and layers."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from texelier.baking.stacking.masks import mask_program
from texelier.catalog.search import tags_of
from texelier.recipes import Recipe
from texelier.recipes.laying import Coat, Decal, Mask, Scatter
from texelier.recipes.param import Parameter
from texelier.recipes.parameters import Parameters, without_effect
from texelier.recipes.pictures import Picture
from texelier.recipes.scan import Scan
from texelier.recipes.sizing import chosen_tile, takes_tile, tile_of
from texelier.recipes.stack import Layer, Stack
from texelier.recipes.surface import LAID_CHANNELS
from texelier.studio.tables import Table, TableWriter

_GROUPS: dict[str, tuple[type[Parameters], str]] = {
    "mask": (Mask, "Where the layer lies. Each share is of the tile's area, and entries multiply."),
    "scatter": (Scatter, "Many copies of the source, strewn over the tile."),
    "decal": (Decal, "One copy of the source, at a place of your choice."),
}
# The value that a control gets when it is switched on.
_STARTS, _USUAL_SHARE = {"mask.size": 0.6, "fill": 0.3}, 0.5

Reference = Callable[[Picture], str | None]


def _control(path: str, parameter: Parameter, default: Any, reference: Reference) -> Table:
    control = {**vars(parameter), "path": path, "default": default}
    if parameter.kind == "group":
        return control | {"default": None, "members": _controls(default, f"{path}.", reference)}
    if parameter.kind == "image":
        return control | {"default": reference(default)}
    if parameter.kind == "number" and default is None:
        return control | {"start": _STARTS.get(path, _USUAL_SHARE)}
    return control


def _controls(defaults: Parameters, prefix: str, reference: Reference) -> list[Table]:
    # Read from the instance, since a group may override the defaults that its class declares.
    return [
        _control(prefix + name, parameter, getattr(defaults, name), reference)
        for name, parameter in defaults.parameters().items()
    ]


def _no_image(picture: Picture) -> None:
    return None


def generator_table(kind: type[Recipe], writer: TableWriter, script: str | None = None) -> Table:
    return {
        "name": kind.generator_name(),
        "family": kind.family,
        "summary": kind.summary(),
        "tags": tags_of(kind),
        "script": script and Path(script).name,
        "presets": {name: writer.table(kind.preset(name)) for name in kind.presets},
        "controls": _controls(kind(), "", writer.reference),
    }


@cache
def stack_controls() -> list[Table]:
    return [_control(name, each, each.default, _no_image) for name, each in Stack.parameters().items()]


@cache
def layer_table() -> Table:
    controls = _controls(Coat(), "", _no_image)
    for name, (kind, help) in _GROUPS.items():
        controls.append(group := _control(name, Parameter("group", None, help), kind(), _no_image))
        for member in group["members"]:
            if member["kind"] == "seed":
                member |= {"default": None, "start": 0}  # It follows from the layer's name.
    return {"controls": controls, "channels": LAID_CHANNELS}


@cache
def _variables_of(entry: str) -> frozenset[str]:
    """What a mask reads, as its own program says."""
    kernels = mask_program((entry,), False, True).kernels
    return frozenset(node.detail for kernel in kernels for node in kernel.variables)


def _idle_placing(layer: Layer) -> dict[str, str]:
    idle: dict[str, str] = {}
    entries = layer.mask.entries
    for prefix, group in layer.laying():
        idle |= without_effect(group, prefix)
    if not entries:
        idle |= dict.fromkeys(("mask.size", "mask.softness", "mask.seed"), "no effect until a mask is on")
    elif not any("mask.size" in _variables_of(entry) for entry in entries):
        idle["mask.size"] = "no effect on these masks; it sizes patches, cracks and the like"
    if layer.coat.fill is not None:
        idle["thickness"] = "no effect on a fill, which settles to a level"
    elif "height" not in layer.channels and not hasattr(layer.source, "over"):
        idle["thickness"] = "no effect unless the layer's channels include height"
    return idle


def _idle_in_source(layer: Layer, is_first: bool, stack: Stack) -> dict[str, str]:
    idle, source = {}, layer.source
    if takes_tile(source) and not isinstance(source, Stack) and (chosen_tile(stack) or not is_first):
        idle["tile"] = "no effect in a stack, whose own tile holds"
    if isinstance(source, Scan) and (layer.decal or layer.scatter):
        idle["feature_size"] = "no effect on a decal or scatter, which has a size of its own"
    if layer.decal and source.family == "sprite":
        idle |= dict.fromkeys(("variant_rows", "variant_cols"), "no effect on a decal, which is one cell")
    return idle


def description(recipe: Recipe) -> Table:
    """A recipe's real size, and by dotted name why some of its controls do nothing at present."""
    table: Table = {"tile": tile_of(recipe) if recipe.family == "surface" else None}
    table["idle"] = without_effect(recipe)
    if isinstance(recipe, Stack):
        table["layers"] = []
        for index, layer in enumerate(recipe.layers):
            source = description(layer.source)
            source["idle"] |= _idle_in_source(layer, not index, recipe)
            table["layers"].append({"idle": _idle_placing(layer) if index else {}, "source": source})
    return table
