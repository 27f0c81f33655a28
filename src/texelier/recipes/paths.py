"""Where the paths in a recipe start."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from texelier.errors import InputError
from texelier.files import PathLike

_folder: ContextVar[Path | None] = ContextVar("recipe_folder", default=Path())
_redirect: ContextVar[Callable[[Path], Path]] = ContextVar("recipe_redirect", default=Path)


@contextmanager
def paths_from(folder: Path | None) -> Iterator[None]:
    """Start relative paths at `folder` within the block. With None, a recipe may name no file."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


@contextmanager
def paths_through(redirect: Callable[[Path], Path]) -> Iterator[None]:
    """Within the block, every path that a recipe names, or a recipe inside it, is replaced by `redirect`."""
    token = _redirect.set(redirect)
    try:
        yield
    finally:
        _redirect.reset(token)


def may_name_files() -> bool:
    return _folder.get() is not None


def located(path: PathLike) -> Path:
    """An absolute path. Backslashes count as slashes, so that a recipe from Windows opens anywhere."""
    if (folder := _folder.get()) is None:
        raise InputError(f"a recipe from here may not name a file, such as {os.fspath(path)!r:.60}")
    return _redirect.get()(Path(os.path.normpath((folder / os.fspath(path).replace("\\", "/")).absolute())))


def relative_to(path: Path, folder: Path) -> str:
    """How a recipe file in `folder` names `path`. Only another drive makes it absolute."""
    start = folder.absolute()
    return Path(os.path.relpath(path, start) if path.anchor == start.anchor else path).as_posix()
