"""Recipe files: TOML or JSON with `generator`, `version` and parameters, or with the layers of a stack."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from texelier.catalog.lookup import UnknownGenerator, is_built_in, is_same_name, recipe
from texelier.errors import InputError, TexelierError
from texelier.files import PathLike, read_file, write_file
from texelier.recipes import Recipe
from texelier.recipes.parameters import Parameters
from texelier.recipes.paths import paths_from
from texelier.recipes.scan import Scan
from texelier.recipes.stack import Stack, blaming
from texelier.sources.stack_files import (
    SourceReader,
    plain_value,
    refusing_cycles,
    stack_from_dict,
    stack_to_dict,
)

FORMAT_VERSION, STACK_VERSION = 1, 2
SUFFIXES = (".toml", ".json")
LARGEST_FILE = 1 << 20
# Marks a user's generator, which may have a built-in's name. No parameter can have a hyphen in its own.
NEEDS_SCRIPT = "needs-script"

Custom = type[Recipe] | Iterable[type[Recipe]] | None
"""Generators of your own that a file may name."""


class MissingScript(UnknownGenerator):
    """A recipe for a user's generator whose class was not supplied."""

    def __init__(self, message: str, script: str | None = None) -> None:
        super().__init__(message)
        self.script = script


def _values(source: Parameters, folder: Path) -> dict[str, Any]:
    values = {}
    for name, parameter in source.parameters().items():
        value = getattr(source, name)
        if parameter.kind == "group":
            values[name] = _values(value, folder)
        elif parameter.kind not in ("tile", "image") or value != parameter.default:
            values[name] = plain_value(parameter, value, folder)
    return values


def recipe_to_dict(source: Recipe, folder: PathLike = ".") -> dict[str, Any]:
    """Every value but unused weathering, so that the file means the same if a default changes.

    Paths start at `folder`.
    """
    if isinstance(source, Stack):
        layers = stack_to_dict(source, Path(folder), lambda inner: recipe_to_dict(inner, folder))
        return {"version": STACK_VERSION, **layers}
    values = _values(source, Path(folder))
    if "weathering" in values:
        unused = _values(source.parameters()["weathering"].default, Path(folder))
        if used := {name: layer for name, layer in values.pop("weathering").items() if layer != unused[name]}:
            values["weathering"] = used
    mark = {} if is_built_in(type(source)) or type(source) is Scan else {NEEDS_SCRIPT: True}
    return {"version": FORMAT_VERSION, "generator": source.generator_name(), **mark, **values}


def _custom_generator(name: str, custom: Custom) -> type[Recipe] | None:
    kinds = [custom] if isinstance(custom, type) else list(custom or ())
    exact = [kind for kind in kinds if kind.generator_name() == name]
    return next(iter(exact or [kind for kind in kinds if is_same_name(kind.generator_name(), name)]), None)


def _reader(custom: Custom) -> SourceReader:
    custom = custom if custom is None or isinstance(custom, type) else list(custom)
    return SourceReader(
        named=lambda name: _from_dict({"generator": name}, custom, is_name=True),
        file=lambda path: _load(path, custom, path.name),
        table=lambda table: _from_dict(table, custom),
    )


def stack(*layers: Any, custom: Custom = None, **values: Any) -> Recipe:
    """Materials laid on one another, the first lowest. `values` are `tile`, `seed` and `weathering`.

    A layer is a source, or a dict with the keys of a recipe file's layer. A source is a name, a path, a
    recipe, a `Texture` or `Maps`.
    """
    return stack_from_dict({**values, "layers": layers}, _reader(custom))


def recipe_from_dict(table: Any, custom: Custom = None, folder: PathLike | None = None) -> Recipe:
    """The reverse of `recipe_to_dict`, which also reads symbios-texture's `$type`. It runs no user's code.

    Paths start at `folder`. Without one, the table may name no file.
    """
    with paths_from(None if folder is None else Path(folder)):
        return _from_dict(table, custom)


def _from_dict(table: Any, custom: Custom, is_name: bool = False) -> Recipe:
    """A layer's source that `is_name` and says `scan` means a folder. Only a table can mean the generator."""
    if not isinstance(table, Mapping):
        raise InputError(f"a recipe must be a table of names and values, not a {type(table).__name__}")
    values = dict(table)
    version = values.pop("version", None)
    if str(version) not in ("None", "1", "2", "1.0", "2.0"):
        raise InputError(f"recipe format version {version!r:.20} is unknown; this Texelier reads 1 and 2")
    # A generator may have a parameter called `layers`.
    if "layers" in values and not values.keys() & {"generator", "$type"}:
        if version is not None and float(version) < STACK_VERSION:
            raise InputError(f"a recipe with [[layers]] needs version = {STACK_VERSION}")
        return stack_from_dict(values, _reader(custom))
    if isinstance(layers := values.get("layers"), list) and layers and isinstance(layers[0], Mapping):
        raise InputError(
            "a recipe has a generator or [[layers]], not both; make the generator the first layer"
        )
    name = values.pop("generator" if "generator" in values else "$type", None)
    if not isinstance(name, str):
        raise InputError('the recipe names no generator; add one, as in generator = "brick", or [[layers]]')
    needs_script = values.pop(NEEDS_SCRIPT, False)
    script = needs_script if isinstance(needs_script, str) and needs_script.lower().endswith(".py") else None
    if not (script or isinstance(needs_script, bool)):
        raise InputError(
            f"{NEEDS_SCRIPT} must be true or false, or a script's name, not {needs_script!r:.20}"
        )
    generator, dot, preset = name.partition(".")
    if kind := _custom_generator(generator, custom):
        return kind.preset(preset, **values) if dot else kind(**values)
    if needs_script:
        whose = f"from the script {script:.100}" if script else "not a built-in one"
        raise MissingScript(f"this recipe is for a user's own generator {name!r:.60}, {whose}", script)
    return Scan(**values) if name == Scan.generator_name() and not is_name else recipe(name, **values)


def _check_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a recipe file's name must end in .toml or .json")
    return suffix


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{key!r} is given twice")
        table[key] = value
    return table


def parse_recipe(content: bytes, suffix: str, custom: Custom = None, folder: Path | None = None) -> Recipe:
    try:
        text = content.decode("utf-8-sig")
        table = (
            json.loads(text, object_pairs_hook=_without_repeats) if suffix == ".json" else tomllib.loads(text)
        )
        return recipe_from_dict(table, custom, folder)
    except TexelierError:
        raise
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InputError("nested too deeply to be a recipe") from None
    except ValueError as error:
        raise InputError(f"not valid {suffix[1:].upper()}: {error}") from None


def _load(path: PathLike, custom: Custom, label: str) -> Recipe:
    suffix = _check_suffix(path)
    content = read_file(path, LARGEST_FILE)
    with refusing_cycles(Path(path)), blaming(label):
        return parse_recipe(content, suffix, custom, Path(path).parent)


def load_recipe(path: PathLike, custom: Custom = None) -> Recipe:
    """Read a `.toml` or `.json` recipe. If it uses generators of your own, pass their classes as `custom`."""
    try:
        return _load(path, custom, os.fspath(path))
    except UnknownGenerator as error:
        raise InputError(f"{error}. One of your own needs its script: file.py:{path}") from None


def format_recipe(source: Recipe, suffix: str = ".toml", folder: PathLike = ".") -> str:
    table = recipe_to_dict(source, folder)
    if suffix == ".json":
        return json.dumps(table, indent=2) + "\n"
    layers = (
        "".join(f"\n[[layers]]\n{_inline(layer)}" for layer in table.pop("layers"))
        if isinstance(source, Stack)
        else ""
    )
    # The writer gives each array a line per item, and a colour reads better on one.
    return re.sub(r"\[\n\s*(\S+),\n\s*(\S+),\n\s*(\S+),\n\]", r"[\1, \2, \3]", tomli_w.dumps(table)) + layers


def _inline(layer: Mapping[str, Any]) -> str:
    """A line for each key of a layer, as people write them."""

    def line(key: str, value: Any) -> str:
        return tomli_w.dumps({key: 0}).removesuffix("0\n") + text(value)

    def text(value: Any) -> str:
        if isinstance(value, Mapping):
            return f"{{ {', '.join(line(*item) for item in value.items())} }}"
        if isinstance(value, list):
            return f"[{', '.join(map(text, value))}]"
        return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip()

    return "".join(f"{line(*item)}\n" for item in layer.items())


def save_recipe(source: Recipe, path: PathLike) -> None:
    """Write a recipe as `.toml` or `.json`. Its paths are written relative to the file."""
    write_file(path, format_recipe(source, _check_suffix(path), Path(path).parent).encode())
