"""The built-in generators, each a class here: `from texelier.catalog import Brick`."""

from typing import Any

from texelier.catalog.lookup import class_name, generator
from texelier.catalog.lookup import generators as generators
from texelier.catalog.lookup import recipe as recipe
from texelier.catalog.recipe_files import load_recipe as load_recipe
from texelier.catalog.recipe_files import save_recipe as save_recipe

__all__ = [class_name(name) for name in generators()]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return generator(name)


def __dir__() -> list[str]:
    return __all__
