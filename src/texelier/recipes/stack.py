"""`Stack`: a recipe made of other recipes, each laid on those before it."""

import hashlib
import json
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import InstanceOf

from texelier.errors import InputError, TexelierError, check_choice, unknown_name
from texelier.field import UV
from texelier.lengths import Tile
from texelier.recipes import param
from texelier.recipes.inputs import Inputs
from texelier.recipes.laying import Coat, Decal, Mask, Scatter
from texelier.recipes.param import LARGEST_SEED, Parameter
from texelier.recipes.parameters import Parameters, declarations, merge
from texelier.recipes.recipe import Family, Recipe, structure
from texelier.recipes.surface import LAID_CHANNELS, Surface
from texelier.recipes.weathering import Weathering

P = TypeVar("P", bound=Parameters)

LAYER_KEYS = ("set", "mask", *Coat.parameters(), "scatter", "decal", "channels", "hidden")


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except TexelierError as error:
        error.args = (f"{what}: {error}",)
        raise (error if str(error) == error.args[0] else InputError(error.args[0])) from None


def own_seed(name: str) -> int:
    """Keeps a layer's patches and pieces from lying on another's, unless they are given one seed."""
    return zlib.crc32(name.encode()) % 1000


def _changed(values: P, key: str, changes: Any) -> P:
    with blaming(key):
        if not isinstance(changes, Mapping):
            raise InputError(f"must be a table of names and values, not {changes!r:.60}")
        return values.replace(**changes)


def _channels(value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not names:
        raise InputError(f'channels must be a list, such as ["albedo", "roughness"], not {value!r:.60}')
    names = [str(name).strip().lower() for name in names]
    for name in names:
        check_choice("channel", name, LAID_CHANNELS)
    return tuple(name for name in LAID_CHANNELS if name in names)


def _hidden(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in ("true", "false"):
        raise InputError(f"hidden must be true or false, not {value!r:.60}")
    return word == "true"


@dataclass(frozen=True)
class Origin:
    """What a layer's `source` said, so that the stack can be saved as it was written."""

    source: str | Path | None = None
    """A name or a path. None for a recipe or texture that was given in Python."""
    recipe: Recipe | None = None
    """What that gave, before the layer's `set`."""
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Layer:
    name: str
    source: Recipe
    origin: Origin = field(compare=False, repr=False)
    mask: Mask = field(default_factory=Mask)
    coat: Coat = field(default_factory=Coat)
    scatter: Scatter | None = None
    decal: Decal | None = None
    channels: tuple[str, ...] = LAID_CHANNELS
    hidden: bool = False
    """Kept and saved, but not baked."""

    def changed(self, changes: Mapping[str, Any]) -> "Layer":
        layer = self
        for key, value in changes.items():
            check_choice("layer key", key, LAYER_KEYS)
            match key:
                case "set":
                    layer = replace(layer, source=_changed(layer.source, key, value))
                case "mask":
                    layer = replace(layer, mask=_changed(layer.mask, key, value))
                case "scatter":
                    layer = replace(
                        layer,
                        scatter=_changed(layer.scatter or Scatter(seed=own_seed(layer.name)), key, value),
                    )
                case "decal":
                    layer = replace(layer, decal=_changed(layer.decal or Decal(), key, value))
                case "channels":
                    layer = replace(layer, channels=_channels(value))
                case "hidden":
                    layer = replace(layer, hidden=_hidden(value))
                case _:
                    layer = replace(layer, coat=layer.coat.replace(**{key: value}))
        ways = {"fill": layer.coat.fill, "scatter": layer.scatter, "decal": layer.decal}
        if len(given := [name for name, way in ways.items() if way is not None]) > 1:
            raise InputError(f"takes {given[0]} or {given[1]}, not both")
        if layer.coat.fill is not None and layer.coat.thickness:
            raise InputError("takes fill or thickness, not both")
        return layer

    def laying(self) -> Iterator[tuple[str, Parameters]]:
        """The groups that place it, each with the start of its dotted names."""
        groups = {"": self.coat, "mask.": self.mask, "scatter.": self.scatter, "decal.": self.decal}
        is_masked = bool(self.mask.entries or self.mask.invert)
        return ((key, group) for key, group in groups.items() if group and (key != "mask." or is_masked))


class Stack(Recipe):
    """Materials laid on one another."""

    family: ClassVar[Family] = "surface"

    seed: int = param.seed(0)
    tile: Tile | None = param.tile("Real size of the tile. By default it is the first layer's.")
    weathering: Weathering = param.group("Wear and dirt laid over all the layers.")
    layers: tuple[InstanceOf[Layer], ...]

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        first = self.layers[0]
        with blaming(f"layer {first.name!r}"):
            if first != Layer(first.name, first.source, first.origin):
                raise InputError("the first layer covers everything, so it takes only name, source and set")
            if first.source.family != "surface":
                raise InputError(f"the first layer must be a surface, not a {first.source.family}")

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        """Those that are not a layer's. `flat()` gives all."""
        return declarations(cls, ("layers",))

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        raise InputError("a stack reads whole layers at once, so it can be baked but not read at points")

    def _first_source(self) -> Recipe:
        return self.layers[0].source

    def _shape(self) -> Hashable:
        return tuple((structure(layer.source), layer.channels, layer.hidden) for layer in self.layers)

    def flat(self, prefix: str = "") -> Iterator[tuple[str, Parameter, Any]]:
        own = list(super().flat(prefix))
        weathering = [row for row in own if row[0].startswith(f"{prefix}weathering.")]
        yield from own[: -len(weathering)]
        for index, layer in enumerate(self.layers):
            path = f"{prefix}layers.{layer.name}."
            for key, group in layer.laying() if index else ():
                yield from group.flat(path + key)
            yield from (row for row in layer.source.flat(f"{path}set.") if row[1].kind != "tile" or not index)
        yield from weathering

    def replace(self, /, **changes: Any) -> Self:
        own = merge({}, changes)
        layers, by_layer = {layer.name: layer for layer in self.layers}, own.pop("layers", {})
        if not isinstance(by_layer, Mapping):
            raise InputError("name a layer and its parameter, as in layers.NAME.thickness")
        if stray := sorted(own.keys() - type(self).model_fields.keys()):
            layer = stray[0] if stray[0] in layers else "NAME"
            raise InputError(
                f"{unknown_name('parameter', stray[0], self.parameters())}; "
                f"a layer's begin with layers.{layer}, as in layers.{layer}.thickness"
            )
        for name, edits in by_layer.items():
            if name not in layers:
                raise InputError(unknown_name("layer", name, layers))
            with blaming(f"layer {name!r}"):
                if not isinstance(edits, Mapping):
                    raise InputError(f"name one of its parameters, as in layers.{name}.thickness")
                layers[name] = layers[name].changed(edits)
        return type(self)(**merge(dict(self), own) | {"layers": tuple(layers.values())})

    def fingerprint(self) -> str:
        # All the channels are not listed, so that a new one changes no fingerprint.
        layers = [
            (each.source.fingerprint(), each.hidden or (each.channels != LAID_CHANNELS and each.channels))
            for each in self.layers
        ]
        return hashlib.sha256(json.dumps([super().fingerprint(), layers]).encode()).hexdigest()

    def crossover(self, other: Recipe, rng: "np.random.Generator") -> Recipe:
        if _outline(self) != _outline(other):
            return (self, other)[rng.integers(2)]
        return super().crossover(other, rng)


def _outline(recipe: Recipe) -> Hashable:
    return tuple(map(type, generators_in(recipe))), tuple(path for path, _, _ in recipe.flat())


def with_layers(stack: Stack, layers: Iterable[Layer]) -> Stack:
    return Stack(**dict(stack) | {"layers": tuple(layers)})


def generators_in(recipe: Recipe) -> list[Recipe]:
    """The recipe itself, or every source of a stack that is not a stack."""
    if not isinstance(recipe, Stack):
        return [recipe]
    return [found for layer in recipe.layers for found in generators_in(layer.source)]


def reseeded(stack: Stack) -> Stack:
    """The stack with its own seed worked into every seed of its layers."""
    if not stack.seed:
        return stack
    step = stack.seed * 0x9E3779B1
    seeds = {path: (v + step) & LARGEST_SEED for path, p, v in stack.flat() if p.kind == "seed"}
    return stack.replace(**seeds | {"seed": 0})


def laid_layers(stack: Stack) -> tuple[Layer, ...]:
    """The layers that a bake lays: reseeded, and without the hidden ones."""
    return tuple(layer for layer in reseeded(stack).layers if not layer.hidden)


def files_of(recipe: Recipe) -> list[Path]:
    """The images, maps and other recipe files that a recipe was read from."""
    paths = [value._path for _, parameter, value in recipe.flat() if parameter.kind == "image"]
    for layer in recipe.layers if isinstance(recipe, Stack) else ():
        paths += [*layer.origin.files, *files_of(layer.source)]
    return list(dict.fromkeys(filter(None, paths)))
