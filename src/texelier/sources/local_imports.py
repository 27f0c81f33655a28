"""The modules that a user's script imports from its own folders, kept apart from those of other scripts.

Python has one table of modules, so a script's own are in it only while that script's code runs.
"""

import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from texelier.errors import TexelierError
from texelier.files import read_file
from texelier.forking import reset_in_child

_LARGEST_SOURCE = 1 << 26

_lock = reset_in_child(threading.RLock(), lambda lock: lock._at_fork_reinit())  # type: ignore[attr-defined]


def _is_installed(entry: str) -> bool:
    homes = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(Path(entry).resolve().is_relative_to(Path(home).resolve()) for home in homes)


def content_digest(path: Path) -> str | None:
    try:
        return sha256(read_file(path, _LARGEST_SOURCE)).hexdigest()
    except TexelierError:
        return None


class _FromSource(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # A `.pyc` is validated by size and whole seconds, and so misses a quick edit.
        return self.source_to_code(self.get_data(self.path), self.path)


class LocalImports:
    """A script's own folders are the one that it lies in, and those that it adds to `sys.path`."""

    _active: ClassVar["LocalImports | None"] = None

    def __init__(self, folder: Path) -> None:
        self.files: dict[Path, str | None] = {}
        """Each file that has been imported, or tried, and the digest that it had."""
        self._folder = str(folder)
        self._names: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        self._before: list[str] = []
        # The script's folder is last, so that its files hide no installed package.
        self._first: list[str] = []
        self._last = [self._folder]
        PathFinder.invalidate_caches()

    def _added(self) -> list[str]:
        return [entry for entry in sys.path if entry not in self._before and not _is_installed(entry)]

    def _find_top(self, name: str) -> ModuleSpec | None:
        # `python -m` puts the working folder first, where it may hold another script's module of this name.
        here = [entry for entry in self._before if os.path.realpath(entry) == os.path.realpath(os.curdir)]
        spec = PathFinder.find_spec(name, [*(entry for entry in sys.path if entry not in here), *here])
        if spec is None:
            return None
        own = {Path(entry).resolve() for entry in (self._folder, *self._added(), *here)}
        places = spec.submodule_search_locations or [spec.origin or ""]
        return spec if all(Path(place).parent.resolve() in own for place in places) else None

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if path is None:
            spec = self._find_top(name)
        else:
            spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in self._names else None
        if spec is None:
            return None
        self._names.add(name)
        if spec.origin and Path(spec.origin).is_file():
            file = Path(os.path.abspath(spec.origin))  # noqa: PTH100
            self.files.setdefault(file, content_digest(file))
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _FromSource(name, spec.origin)
        return spec

    def _enter(self) -> None:
        # The lists are replaced and not mutated, as another thread may be iterating over them.
        self._before, place = sys.path, sys.meta_path.index(PathFinder)
        sys.path = [*self._first, *sys.path, *self._last]
        sys.meta_path = [*sys.meta_path[:place], self, *sys.meta_path[place:]]
        sys.modules.update(self._modules)
        LocalImports._active = self

    def _leave(self) -> None:
        LocalImports._active = None
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        self._modules = {name: sys.modules.pop(name) for name in list(self._names) if name in sys.modules}
        entries, added = list(sys.path), self._added()
        # What an installed package has added stays.
        self._before.extend([entry for entry in entries if entry not in (*self._before, *added)])
        sys.path = self._before
        start = next((place for place, entry in enumerate(entries) if entry in self._before), 0)
        self._first = [entry for entry in dict.fromkeys(entries[:start]) if entry in added]
        self._last = list(
            dict.fromkeys([*(entry for entry in added if entry not in self._first), self._folder])
        )

    @contextmanager
    def active(self) -> Iterator[None]:
        with _lock:
            if (outer := LocalImports._active) is self:
                yield
                return
            if outer:
                outer._leave()
            self._enter()
            try:
                yield
            finally:
                self._leave()
                if outer:
                    outer._enter()
