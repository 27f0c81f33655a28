"""From the page's tables to recipes. A table can name no file and no code, only uploads and generators."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from texelier.errors import InputError
from texelier.recipes import Recipe
from texelier.recipes.laying import Mask
from texelier.recipes.paths import paths_from
from texelier.recipes.pictures import Picture
from texelier.recipes.stack import Origin, Stack, blaming, with_layers
from texelier.sources.recipe_files import NEEDS_SCRIPT, recipe_from_dict
from texelier.sources.stack_files import SourceReader, stack_from_dict
from texelier.studio.refusals import Refusal
from texelier.studio.tables import Table
from texelier.studio.uploads import Reference, Uploads

_NAMING = ("version", "generator", "$type", NEEDS_SCRIPT)
_BASE_KEYS = ("name", "source", "set", "from", "hidden")


def is_stack(table: Any) -> bool:
    """A generator may have a parameter called `layers`, but never a list of tables."""
    return (
        isinstance(table, Mapping)
        and isinstance(table.get("layers"), list)
        and table.get("generator", "stack") == "stack"
    )


def _is_reference(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("upload:")


def _no_file(path: Path) -> Recipe:
    raise InputError("the page may not name a file")


class TableReader:
    def __init__(self, uploads: Uploads, customs: Iterable[type[Recipe]] = ()) -> None:
        self._uploads, self._customs = uploads, tuple(customs)

    def recipe(self, table: Any) -> Recipe:
        with paths_from(None):
            return self._stack(table) if is_stack(table) else self._generator(table)

    def named(self, name: str) -> Recipe:
        """A generator or a preset."""
        return recipe_from_dict({"generator": name}, self._customs)

    def _picture(self, path: str, value: str, role: str) -> Picture:
        with blaming(path):
            return self._uploads.picture(Reference.parse(value), "data" if role == "data" else "color")

    def _generator(self, table: Any) -> Recipe:
        if not isinstance(table, Mapping) or not any(map(_is_reference, table.values())):
            return recipe_from_dict(table, self._customs)
        images = {path: v for path, v in table.items() if _is_reference(v) and path not in _NAMING}
        recipe = recipe_from_dict({k: v for k, v in table.items() if k not in images}, self._customs)
        roles = {path: parameter.role for path, parameter, _ in recipe.flat() if parameter.kind == "image"}
        pictures = {path: self._picture(path, v, roles[path]) for path, v in images.items() if path in roles}
        return recipe.replace(**images | pictures)

    def _layer(self, layer: Any, index: int) -> Any:
        if not isinstance(layer, Mapping):
            return layer
        # A layer that is moved to the bottom keeps its mask and placement in the page, unused.
        values = {k: v for k, v in layer.items() if k != "from" and (index or k in _BASE_KEYS)}
        if not index and values.get("hidden"):
            raise InputError("the first layer covers everything, so it cannot be hidden")
        if _is_reference(image := values.get("mask.image")):
            values["mask.image"] = self._picture("mask.image", str(image), Mask.parameters()["image"].role)
        return values

    def _stack(self, table: Mapping[str, Any]) -> Stack:
        if str(table.get("version", 2)) != "2":
            raise InputError(f"a stack has version 2, not {table['version']!r:.20}")
        own, given = {k: v for k, v in table.items() if k not in _NAMING}, table["layers"]
        layers = [self._layer(layer, index) for index, layer in enumerate(given)]
        stack = stack_from_dict(own | {"layers": layers}, SourceReader(self.named, _no_file, self.recipe))
        origins = [row.get("from") if isinstance(row, Mapping) else None for row in given]
        return with_layers(
            stack,
            (
                replace(layer, origin=Origin(origin)) if isinstance(origin, str) else layer
                for layer, origin in zip(stack.layers, origins, strict=True)
            ),
        )

    def fitted(self, table: Any, prefix: str = "") -> tuple[Any, list[Table]]:
        """`table` less the values that its generators no longer take, and for each of those, why."""
        if not isinstance(table, Mapping):
            return table, []
        naming = {key: value for key, value in table.items() if key in _NAMING}
        if not is_stack(table):
            return _what_fits(naming, table, self.recipe, prefix)
        floor = {"name": "floor for a trial", "source": {"generator": "paint"}}
        own = {key: value for key, value in table.items() if key != "layers"}
        own, dropped = _what_fits(naming, own, lambda own: self.recipe(own | {"layers": [floor]}), prefix)
        layers = []
        for number, layer in enumerate(table["layers"], 1):
            if isinstance(layer, Mapping):
                path = f"{prefix}layers.{layer.get('name', number)}."
                source, from_source = self.fitted(layer.get("source"), f"{path}set.")
                layer, from_layer = _what_fits(
                    {"source": source}, layer, lambda row: self.recipe({"layers": [floor, row]}), path
                )
                dropped += from_source + from_layer
            layers.append(layer)
        return own | {"layers": layers}, dropped


def with_unused_placing(table: Table, given: Mapping[str, Any]) -> Table:
    """The `table` of the recipe that `given` was read as, with what its lowest layers kept in the page."""
    if not (is_stack(table) and is_stack(given)):
        return table
    layers: list[Table] = []
    for layer, row in zip(table["layers"], given["layers"], strict=True):
        if isinstance(row, Mapping):
            unused = {} if layers else {k: v for k, v in row.items() if k not in _BASE_KEYS}
            layer = layer | unused | {"source": with_unused_placing(layer["source"], row["source"])}
        layers.append(layer)
    return table | {"layers": layers}


def _what_fits(
    kept: Table, values: Mapping[str, Any], read: Callable[[Table], Recipe], prefix: str
) -> tuple[Table, list[Table]]:
    """`kept`, which must be readable, with as many of `values` as leave it so."""

    def objection(table: Table) -> str | None:
        try:
            read(table)
        except Refusal:
            raise
        except InputError as error:
            return str(error)
        return None

    if objection(whole := {**values, **kept}) is None:
        return whole, []
    read(kept)
    waiting = [path for path in values if path not in kept]
    # Twice, as a value may be invalid until another is set.
    for _ in range(2):
        dropped: dict[str, str] = {}
        for path in waiting:
            if why := objection(tried := kept | {path: values[path]}):
                dropped[path] = why.rpartition(f"{path.rpartition('.')[2]}: ")[2]
            else:
                kept = tried
        waiting = list(dropped)
    return kept, [{"path": prefix + path, "value": values[path], "why": why} for path, why in dropped.items()]
