"""What a command line or project may give as a recipe: a name, a preset, a recipe file or a script."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from texelier.catalog.lookup import UnknownGenerator, recipe
from texelier.field import texel_uv
from texelier.recipes import Recipe
from texelier.recipes.param import snake_case
from texelier.recipes.recipe import trace
from texelier.recipes.stack import files_of, generators_in
from texelier.sources.recipe_files import SUFFIXES, load_recipe
from texelier.sources.scripts import (
    imported_files,
    locating_script_errors,
    own_imports,
    script_generator,
    script_generators,
    split_script_name,
)


class Named(NamedTuple):
    name: str
    """What its files are called: `brick`, `brick_old`, or a recipe file's stem."""
    recipe: Recipe


def names_recipe_file(name: str) -> bool:
    return Path(name).suffix.lower() in SUFFIXES or Path(name).name != name


def source_files(source: str) -> list[str]:
    """What a source names: a script, a recipe file, both or neither."""
    if script := split_script_name(source):
        return [script[0], *filter(names_recipe_file, script[1:])]
    return [source] if names_recipe_file(source) else []


def files_read(*sources: str, recipes: Iterable[Recipe] = ()) -> list[str]:
    """Every file that resolving the sources, into `recipes`, has read."""
    scripts = [script[0] for script in map(split_script_name, sources) if script]
    modules = [str(file) for script in scripts for file in imported_files(script)]
    nested = [str(file) for recipe in recipes for file in files_of(recipe)]
    return [*(file for source in sources for file in source_files(source)), *modules, *nested]


def _named(found: Recipe, preset: str) -> Named:
    return Named(found.generator_name() + (f"_{snake_case(preset)}" if preset else ""), found)


def _from_script(path: str, member: str, changes: Mapping[str, Any]) -> Named:
    if names_recipe_file(member):
        return Named(
            Path(member).stem, load_recipe(member, script_generators(path).values()).replace(**changes)
        )
    name, dot, preset = member.partition(".")
    kind = script_generator(path, name)
    return _named(kind.preset(preset, **changes) if dot else kind(**changes), preset)


def _refuse_mistaken_file(source: str) -> None:
    """Where a name that is no generator is a file's, the nearest generator would be poor advice."""
    if Path(source).is_file():
        raise UnknownGenerator(
            f"{source} is not a recipe: a recipe file's name ends in {' or '.join(SUFFIXES)}"
        )
    for name in (source + suffix for suffix in SUFFIXES):
        if Path(name).is_file():
            raise UnknownGenerator(f"unknown generator {source!r}; did you mean the file {name}?")


def resolve(source: str, changes: Mapping[str, Any] | None = None) -> Named:
    """Read `brick`, `brick.old`, `wall.toml`, `file.py`, `file.py:ClassName` or `file.py:wall.toml`."""
    changes = changes or {}
    if script := split_script_name(source):
        with locating_script_errors(script[0]), own_imports(script[0]):
            named = _from_script(*script, changes)
            # Traced now, so that a mistake is reported with its line before any work starts.
            for generator in generators_in(named.recipe):
                trace(generator, texel_uv())
        return named
    if names_recipe_file(source):
        return Named(Path(source).stem, load_recipe(source).replace(**changes))
    try:
        return _named(recipe(source, **changes), source.partition(".")[2])
    except UnknownGenerator:
        _refuse_mistaken_file(source)
        raise
