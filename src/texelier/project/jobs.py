"""What a worker does with an item. Each kind of item is a module with `check`, `plan` and `make`."""

import os
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from texelier.files import make_folder
from texelier.project.items import BuiltItem, Failure, Item, ItemPlan, failure_of
from texelier.project.ledger import hash_file

T = TypeVar("T")

_MODULES = {"maps": "map_sets", "model texture": "textured_models", "model maps": "mesh_maps"}


def _kind(item: Item) -> ModuleType:
    """Loaded on first use, so that a worker that bakes recipes does not wait for the mesh libraries."""
    return import_module(f"texelier.project.kinds.{_MODULES.get(item.kind, item.kind)}")


def _attempt(work: Callable[[], T], *folders: Path) -> tuple[T | Failure, list[str]]:
    """The result and its warnings. They name no path in `folders`, as those differ between machines."""

    def tidy(message: object) -> str:
        text = " ".join(str(message).splitlines())
        for folder in folders:
            text = text.replace(f"{folder}{os.sep}", "")
        return text

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            result: T | Failure = work()
        except Exception as error:
            failure = failure_of(error)
            result = failure._replace(cause=tidy(failure.cause))
    return result, list(dict.fromkeys(tidy(note.message) for note in caught if note.category is UserWarning))


def check(item: Item) -> None:
    """Refuse options that no source could be built with."""
    _kind(item).check(item.options)


def plan(item: Item, root: Path) -> ItemPlan | Failure:
    return _attempt(lambda: _kind(item).plan(item, root), root)[0]


def make(item: Item, root: Path, into: Path, threads: int) -> BuiltItem | Failure:
    """Write the item's files into a new folder."""

    def work() -> BuiltItem:
        recipe = _kind(item).make(item, root, make_folder(into), threads)
        files = sorted(path for path in into.rglob("*") if path.is_file())
        return BuiltItem({file.relative_to(into).as_posix(): hash_file(file) for file in files}, recipe, [])

    made, notes = _attempt(work, into, root)
    return made if isinstance(made, Failure) else made._replace(warnings=notes)
