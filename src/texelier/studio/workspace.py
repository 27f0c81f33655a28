"""What the editor was started on: the first recipe, and the user's script if there is one."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from hashlib import sha256
from pathlib import Path
from typing import Any

from texelier.catalog.lookup import generator, generators
from texelier.errors import InputError, TexelierError
from texelier.forking import new_lock
from texelier.recipes import Recipe
from texelier.recipes.stack import Stack
from texelier.sources.local_imports import content_digest
from texelier.sources.recipe_files import recipe_from_dict
from texelier.sources.resolving import resolve
from texelier.sources.scripts import blaming_script, imported_files, split_script_name


def check_editable(recipe: Recipe) -> Recipe:
    if isinstance(recipe, Stack) or any(parameter.kind == "image" for _, parameter, _ in recipe.flat()):
        raise InputError("the studio edits one generator without images; see this with 'texelier preview'")
    return recipe


class Workspace:
    """The only place where a path is opened or code is run, and both come from the command line."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.script = (split_script_name(source) or [None])[0]
        self._watched: dict[Path, str | None] = {}
        self._neighbours: list[Path] = []
        self._lock = new_lock()
        self.start = self._load()
        self._has_changed()
        self.revision = self._digest()
        """Changes with the content of the script and its modules, as they last loaded without a mistake."""
        self.problem: str | None = None
        """Why the script, as last saved, does not load."""

    def _load(self) -> Recipe:
        recipe = resolve(self.source).recipe
        check_editable(recipe)
        # The gallery lists the presets, so a bad one is a mistake to report now.
        for name in recipe.presets:
            try:
                recipe.preset(name)
            except InputError as error:
                raise InputError(f"{self.source}: preset {name!r}: {error}") from None
        return recipe

    @property
    def custom(self) -> type[Recipe] | None:
        """The script's generator, as it last loaded without a mistake."""
        return type(self.start) if self.script else None

    def generators(self) -> list[type[Recipe]]:
        """The user's own comes first, and hides a built-in one of the same name."""
        own = {self.custom.generator_name(): self.custom} if self.custom else {}
        return [*own.values(), *(generator(name) for name in generators() if name not in own)]

    def recipe(self, table: Any) -> Recipe:
        with self.blaming():
            return check_editable(recipe_from_dict(table, self.custom))

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Report an exception from the script with its line."""
        with blaming_script(self.script) if self.script else nullcontext():
            yield

    def _has_changed(self) -> bool:
        """Whether the script, or a module that it has ever imported, differs from the last look."""
        files = [Path(self.script), *imported_files(self.script)] if self.script else []
        before, self._watched = (
            self._watched,
            {file: content_digest(file) for file in (*self._watched, *files)},
        )
        return self._watched != before

    def _digest(self) -> str:
        return sha256(repr([*self._watched.values()]).encode()).hexdigest()[:16] if self.script else ""

    def refresh(self) -> None:
        """Load the script again if it or one of its modules has been saved since."""
        with self._lock:
            # A module that was missing may have been made.
            neighbours = sorted(Path(self.script).resolve().parent.glob("*.py")) if self.script else []
            self._neighbours, are_new = neighbours, neighbours != self._neighbours
            if not self._has_changed() and not (are_new and self.problem):
                return
            try:
                self.start, self.problem = self._load(), None
                self.revision = self._digest()
            except TexelierError as error:
                self.problem = str(error)
            except (Exception, SystemExit) as error:
                # Whatever a half-written script does, the editor stays up.
                self.problem = f"{self.script}: {type(error).__name__}: {error}"
