"""A recipe as text to take elsewhere: Python, a command, or a recipe file."""

import re
import shlex
import sys
from typing import Any

from texelier.recipes import Recipe
from texelier.recipes.parameters import merge
from texelier.sources.recipe_files import format_recipe
from texelier.studio.tables import changes


def _python(recipe: Recipe, size: int, script: str | None) -> str:
    name = type(recipe).__name__
    if script is None:
        finding = f"from texelier.catalog import {name}"
    elif (module := script.removesuffix(".py")).isidentifier():
        finding = f"from {module} import {name}"
    else:
        finding = f"from runpy import run_path\n\n{name} = run_path({script!r})[{name!r}]"
    arguments = "".join(f"\n    {key}={value!r}," for key, value in merge({}, changes(recipe)).items())
    call = f"{name}({arguments}\n)" if arguments else f"{name}()"
    return f"import texelier as tx\n{finding}\n\nrecipe = {call}\nmaps = tx.bake(recipe, {size})\n"


def _typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(repr, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _quoted_for_windows(word: str) -> str:
    """PowerShell and cmd both take double quotes. The backtick is PowerShell's escape within them."""
    if re.fullmatch(r"[\w.:=/\\-]+", word):
        return word
    return '"' + re.sub("[$`“”„]", r"`\g<0>", word) + '"'


def _command(recipe: Recipe, size: int, script: str | None) -> str:
    source = f"{script}:{type(recipe).__name__}" if script else recipe.generator_name()
    settings = [
        word for path, value in changes(recipe).items() for word in ("--set", f"{path}={_typed(value)}")
    ]
    quoted = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quoted, ["texelier", "bake", source, "--size", str(size), *settings]))


def snippets(recipe: Recipe, size: int, script: str | None) -> dict[str, str]:
    """`script` is the file that the recipe's generator comes from, if it is not built in."""
    return {
        "python": _python(recipe, size, script),
        "command": _command(recipe, size, script),
        "toml": format_recipe(recipe, ".toml"),
        "json": format_recipe(recipe, ".json"),
    }
