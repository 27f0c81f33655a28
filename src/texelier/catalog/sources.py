"""What a command line or project may give as a recipe: a name, a preset, a recipe file or a script."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from texelier.catalog.lookup import recipe
from texelier.catalog.recipe_files import SUFFIXES, load_recipe
from texelier.catalog.scripts import blaming_script, script_generator, split_script_name
from texelier.field import texel_uv
from texelier.recipes import Recipe
from texelier.recipes.param import snake_case
from texelier.recipes.recipe import trace


class Named(NamedTuple):
    name: str
    """What its files are called: `brick`, `brick_old`, or a recipe file's stem."""
    recipe: Recipe


def resolve(source: str, changes: Mapping[str, Any] | None = None) -> Named:
    """Read `brick`, `brick.old`, `wall.toml`, `wall.json`, `file.py` or `file.py:ClassName`."""
    changes = changes or {}
    if script := split_script_name(source):
        member, dot, preset = script[1].partition(".")
        kind = script_generator(script[0], member)
        with blaming_script(script[0]):
            found = kind.preset(preset, **changes) if dot else kind(**changes)
            # Traced now, so that a mistake is reported with its line before any work starts.
            trace(found, texel_uv())
    elif Path(source).suffix.lower() in SUFFIXES or Path(source).name != source:
        return Named(Path(source).stem, load_recipe(source).replace(**changes))
    else:
        found, preset = recipe(source, **changes), source.partition(".")[2]
    return Named(found.generator_name() + (f"_{snake_case(preset)}" if preset else ""), found)
