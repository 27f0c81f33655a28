"""Recipe files: TOML or JSON with `generator`, `version` and parameters. Missing ones take defaults."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from texelier.catalog.lookup import UnknownGenerator, is_built_in, is_same_name, recipe
from texelier.errors import InputError
from texelier.files import PathLike, read_file, write_file
from texelier.recipes import Recipe

FORMAT_VERSION = 1
SUFFIXES = (".toml", ".json")
LARGEST_FILE = 1 << 20
# Marks a user's generator, which may have a built-in's name. No parameter can have a hyphen in its own.
_NEEDS_SCRIPT = "needs-script"

Custom = type[Recipe] | Iterable[type[Recipe]] | None
"""Generators of your own that a file may name."""


def recipe_to_dict(source: Recipe) -> dict[str, Any]:
    """Every value but unused weathering, so that the file means the same if a default changes."""
    values = source.model_dump(mode="json")
    for name, parameter in source.parameters().items():
        if parameter.kind == "tile" and values[name] is None:
            del values[name]
        elif parameter.kind == "tile" or parameter.unit:
            values[name] = parameter.format(getattr(source, name))
    if "weathering" in values:
        unused = source.parameters()["weathering"].default.model_dump(mode="json")
        if used := {name: layer for name, layer in values.pop("weathering").items() if layer != unused[name]}:
            values["weathering"] = used
    mark = {} if is_built_in(type(source)) else {_NEEDS_SCRIPT: True}
    return {"version": FORMAT_VERSION, "generator": source.generator_name(), **mark, **values}


def _lent(name: str, custom: Custom) -> type[Recipe] | None:
    kinds = [custom] if isinstance(custom, type) else list(custom or ())
    exact = [kind for kind in kinds if kind.generator_name() == name]
    return next(iter(exact or [kind for kind in kinds if is_same_name(kind.generator_name(), name)]), None)


def recipe_from_dict(table: Any, custom: Custom = None) -> Recipe:
    """The reverse of `recipe_to_dict`, which also reads symbios-texture's `$type`. It runs no user's code."""
    if not isinstance(table, Mapping):
        raise InputError(f"a recipe must be a table of names and values, not a {type(table).__name__}")
    values = dict(table)
    version = values.pop("version", FORMAT_VERSION)
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)) or isinstance(version, bool):
        raise InputError(
            f"recipe format version {version!r:.20} is unknown; this Texelier reads {FORMAT_VERSION}"
        )
    name = values.pop("generator" if "generator" in values else "$type", None)
    if not isinstance(name, str):
        raise InputError('the recipe names no generator; add one, as in generator = "brick"')
    needs_script = values.pop(_NEEDS_SCRIPT, False)
    if not isinstance(needs_script, bool):
        raise InputError(f"{_NEEDS_SCRIPT} must be true or false, not {needs_script!r:.20}")
    generator, dot, preset = name.partition(".")
    if kind := _lent(generator, custom):
        return kind.preset(preset, **values) if dot else kind(**values)
    if needs_script:
        raise UnknownGenerator(f"this recipe is for a user's own generator {name!r:.60}, not a built-in one")
    return recipe(name, **values)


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


def parse_recipe(content: bytes, suffix: str, custom: Custom = None) -> Recipe:
    try:
        text = content.decode("utf-8-sig")
        table = (
            json.loads(text, object_pairs_hook=_without_repeats) if suffix == ".json" else tomllib.loads(text)
        )
        return recipe_from_dict(table, custom)
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InputError("nested too deeply to be a recipe") from None
    except ValueError as error:
        raise InputError(f"not valid {suffix[1:].upper()}: {error}") from None


def load_recipe(path: PathLike, custom: Custom = None) -> Recipe:
    """Read a `.toml` or `.json` recipe. If it is for a generator of your own, pass that class as `custom`."""
    suffix = _check_suffix(path)
    content = read_file(path, LARGEST_FILE)
    try:
        return parse_recipe(content, suffix, custom)
    except UnknownGenerator as error:
        raise InputError(f"{path}: {error}. One of your own needs its script: file.py:{path}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def format_recipe(source: Recipe, suffix: str = ".toml") -> str:
    table = recipe_to_dict(source)
    if suffix == ".json":
        return json.dumps(table, indent=2) + "\n"
    # The writer gives each array a line per item, and a colour reads better on one.
    return re.sub(r"\[\n\s*(\S+),\n\s*(\S+),\n\s*(\S+),\n\]", r"[\1, \2, \3]", tomli_w.dumps(table))


def save_recipe(source: Recipe, path: PathLike) -> None:
    """Write a recipe as `.toml` or `.json`."""
    write_file(path, format_recipe(source, _check_suffix(path)).encode())
