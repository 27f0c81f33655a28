"""Find generators by name. A built-in one is a module of that name, imported when it is first asked for."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from texelier.catalog.search import search
from texelier.errors import InputError, unknown_name
from texelier.recipes import Recipe
from texelier.recipes.param import snake_case

_FOLDERS = ("surfaces", "cards", "sprites")


class UnknownGenerator(InputError):
    """A name that no built-in generator has."""


@cache
def _modules() -> dict[str, str]:
    return {
        module.name: f"{__package__}.{folder}.{module.name}"
        for folder in _FOLDERS
        for module in pkgutil.iter_modules([str(Path(__file__).parent / folder)])
    }


def generators() -> list[str]:
    """The names of the built-in generators, sorted."""
    return sorted(_modules())


def class_name(name: str) -> str:
    return name.title().replace("_", "")


def is_built_in(kind: type[Recipe]) -> bool:
    return kind.__module__ in _modules().values()


def is_same_name(one: str, other: str) -> bool:
    """Whether two spellings, such as `chain_link` and `ChainLink`, name one generator."""
    return snake_case(one).replace("_", "") == snake_case(other).replace("_", "")


def generator(name: str) -> type[Recipe]:
    """A built-in generator. Its name may be in any letter case."""
    for known in [name] if name in _modules() else _modules():
        if is_same_name(known, name):
            found: type[Recipe] = getattr(import_module(_modules()[known]), class_name(known))
            return found
    raise UnknownGenerator(_unknown(name) + " (see 'texelier list')")


def _unknown(name: str) -> str:
    """Offer a spelling that is very near, or what the words find, or else the nearest spelling."""
    misspelt = get_close_matches(name.lower()[:200], _modules(), n=1, cutoff=0.85)
    found = misspelt or search(name[:200], map(generator, generators()))[:3]
    if not found:
        return unknown_name("generator", name, _modules())
    return f"unknown generator {name!r:.60}; did you mean {' or '.join(map(repr, found))}?"


def recipe(name: str, /, **values: Any) -> Recipe:
    """A recipe of a built-in generator (`brick`) or preset (`brick.old`), with some values changed."""
    kind, dot, preset = name.partition(".")
    return generator(kind).preset(preset, **values) if dot else generator(kind)(**values)
