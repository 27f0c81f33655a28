"""What the editor was started on: the first recipe, and the user's script or recipe file if there is one."""

import math
import threading
import time
import warnings
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakSet

from texelier.catalog.lookup import generator, generators
from texelier.errors import InputError, TexelierError
from texelier.field.backends.cpu import CpuBackend
from texelier.forking import new_lock
from texelier.recipes import Recipe
from texelier.recipes.recipe import structure
from texelier.sources.local_imports import content_digest
from texelier.sources.recipe_files import load_recipe
from texelier.sources.resolving import names_recipe_file, resolve
from texelier.sources.scripts import (
    ScriptError,
    imported_files,
    locating_script_errors,
    script_generator,
    script_generators,
    split_script_name,
)
from texelier.studio.bundles import Bundle
from texelier.studio.declarations import check_declarations, located_error
from texelier.studio.document import OpenedFile
from texelier.studio.reading import TableReader
from texelier.studio.refusals import Refusal
from texelier.studio.tables import Table, TableWriter
from texelier.studio.uploads import Uploads
from texelier.studio.watchdog import ScriptCall, ScriptHung, watching

_LONGEST_RUN = 10.0
"""Seconds that a script may run at a time, unless it took a good part of that when the studio started."""


class Workspace:
    """The only place where a path is opened or code is run, and both come from the command line."""

    def __init__(self, source: str) -> None:
        self.source, self.run_id, self.uploads = source, uuid4().hex, Uploads()
        script, self._member = split_script_name(source) or (None, source)
        self.script, self._has_file = script, names_recipe_file(self._member)
        self.customs: tuple[type[Recipe], ...] = ()
        """The script's generators, as it last loaded without a mistake."""
        self.problem: str | None = None
        """Why the script, as last saved, does not load."""
        self._watched: dict[Path, str | None] = {}
        self._neighbours: list[Path] = []
        self._endless: dict[Hashable, str] = {}
        self._lock, self._closing = new_lock(), threading.Event()
        self._backends: WeakSet[CpuBackend] = WeakSet()
        self._patience, self._is_slow, started = math.inf, False, time.monotonic()
        self._start = self._load_script() if script else None if self._has_file else resolve(source).recipe
        self._patience = max(_LONGEST_RUN, 3 * (time.monotonic() - started))
        self.document = (
            OpenedFile(Path(self._member), self._load_file, self.uploads, script) if self._has_file else None
        )
        self._has_changed()
        self.revision = self._digest()
        """Changes with the content of the script and its modules, as they last loaded without a mistake."""

    @property
    def start(self) -> Recipe:
        recipe = self.document.recipe if self.document else self._start
        assert recipe
        return recipe

    @property
    def script_name(self) -> str | None:
        return self.script and Path(self.script).name

    def _load_file(self) -> Recipe:
        with self.blaming():
            return load_recipe(self._member, self.customs)

    def _load_script(self) -> Recipe | None:
        """Load the script's generators. Returns the first recipe, unless that is in a file."""
        assert self.script
        with self.blaming():
            if self._has_file:
                kinds = script_generators(self.script)
            else:
                kind = script_generator(self.script, self._member.partition(".")[0])
                kinds = {self._member: kind}
            files = [*imported_files(self.script), Path(self.script)]
            for kind in kinds.values():
                check_declarations(kind, files)
                # The gallery lists the presets, so a bad one is a mistake to report now.
                for name in kind.presets:
                    try:
                        kind.preset(name)
                    except InputError as error:
                        raise located_error(kind, "presets", f"preset {name!r}: {error}", files) from None
            recipes = [resolve(f"{self.script}:{member}").recipe for member in kinds]
        self.customs = tuple(map(type, recipes))
        self._endless.clear()
        return None if self._has_file else recipes[0]

    def generators(self) -> list[type[Recipe]]:
        """The user's own come first, and hide built-in ones of the same name."""
        own = {kind.generator_name(): kind for kind in self.customs}
        return [*own.values(), *(generator(name) for name in generators() if name not in own)]

    @property
    def reader(self) -> TableReader:
        return TableReader(self.uploads, self.customs)

    def recipe(self, table: Any) -> Recipe:
        with self.blaming():
            return self.reader.recipe(table)

    def table(self, recipe: Recipe) -> Table:
        return TableWriter(self.uploads, self.script).table(recipe)

    def bundle(self, recipe: Recipe, name: str) -> Bundle:
        """A recipe of the page as the files of an archive."""
        return Bundle(recipe, name, self.uploads, self.reader)

    def save(self, recipe: Recipe, id: str, revision: str | None, force: bool) -> OpenedFile:
        if not self.document or self.document.id != id:
            raise Refusal("the studio was not started on this file; save a copy instead", "other-file")
        with self._lock:
            self.document.save(recipe, self.reader, revision, force)
        return self.document

    def _script_files(self) -> list[Path]:
        return [*self._watched, Path(self.script), *imported_files(self.script)] if self.script else []

    def _must_stop(self, versions: Mapping[Path, str | None], running: ScriptCall) -> bool:
        """`versions` are the digests of the script's files as the work began. A fix need not wait for it."""
        # At the start nothing says how long it should take. Later, only a call that blocks lasts this long.
        overdue = _LONGEST_RUN + (0 if self._patience == math.inf else self._patience)
        if running.seconds > overdue and not self._is_slow:
            self._is_slow, place = True, f"{running.file}, line {running.line}"
            warnings.warn(f"{place}: still running; if it is stuck, press Ctrl+C", stacklevel=1)
        is_outdated = running.seconds > 1 and any(content_digest(f) != d for f, d in versions.items())
        return self._closing.is_set() or running.seconds > self._patience or is_outdated

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Report an exception from the script with its file and line, and stop it if it hangs."""
        if not self.script:
            yield
            return
        must_stop = partial(self._must_stop, self._watched)
        with locating_script_errors(self.script, self._watched), watching(self._script_files, must_stop):
            yield

    @contextmanager
    def baking(self, recipe: Recipe) -> Iterator[None]:
        """As `blaming`. A recipe that had to be stopped is not tried again until the script changes."""
        if self._endless and (cause := self._endless.get(structure(recipe))):
            raise ScriptError(cause)
        try:
            with self.blaming():
                yield
        except ScriptError as error:
            if isinstance(error.__cause__, ScriptHung):
                self._endless[structure(recipe)] = str(error)
            raise

    def backend(self) -> CpuBackend:
        """For one request's work, which `close` cancels."""
        self._backends.add(backend := CpuBackend())
        return backend

    def close(self) -> None:
        """Cancel all the work in progress."""
        self._closing.set()
        for backend in list(self._backends):
            backend.cancel()

    def _has_changed(self) -> bool:
        """Whether the script, or a module that it has ever imported, has changed since the last check."""
        before, self._watched = self._watched, {file: content_digest(file) for file in self._script_files()}
        return self._watched != before

    def _digest(self) -> str:
        return sha256(repr([*self._watched.values()]).encode()).hexdigest()[:16] if self.script else ""

    def refresh(self) -> None:
        """Load the script and the recipe file again, if they or what they use have been saved since."""
        with self._lock:
            before = self.customs
            self._refresh_script()
            if self.document:
                self.document.refresh(anyway=self.customs != before)

    def _refresh_script(self) -> None:
        # A module that was missing may have been made.
        neighbours = sorted(Path(self.script).resolve().parent.glob("*.py")) if self.script else []
        self._neighbours, are_new = neighbours, neighbours != self._neighbours
        if not self._has_changed() and not (are_new and self.problem):
            return
        try:
            self._start, self.problem = self._load_script(), None
            self.revision = self._digest()
        except TexelierError as error:
            self.problem = str(error)
        except Exception as error:
            # Whatever a half-written script does, the editor stays up.
            self.problem = f"{self.script}: {type(error).__name__}: {error}"
