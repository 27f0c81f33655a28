"""The recipe file that the studio was started on. It is the only file that the page can overwrite."""

import re
import shutil
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from texelier.errors import TexelierError
from texelier.files import file_stamp, read_file, replacing
from texelier.recipes import Recipe
from texelier.recipes.stack import files_of
from texelier.sources.local_imports import content_digest
from texelier.sources.recipe_files import LARGEST_FILE
from texelier.studio.bundles import Bundle
from texelier.studio.reading import TableReader
from texelier.studio.refusals import Refusal
from texelier.studio.tables import SourcePaths, Table, TableWriter, path_token
from texelier.studio.uploads import Uploads

_OPENING_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
_RETRY_SPACING = 10
"""Keeps a file that does not load from taking more than a tenth of the time."""
_STRINGS = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'""")


class OpenedFile:
    def __init__(self, path: Path, load: Callable[[], Recipe], uploads: Uploads, script: str | None) -> None:
        self.path, self._load, self._uploads, self._script = path.absolute(), load, uploads, script
        self.id = path_token(path)
        self._content, self._retry_at = self._read(), 0.0
        self._take(load())

    def _read(self) -> bytes | None:
        with suppress(TexelierError):
            return read_file(self.path, LARGEST_FILE)
        return None

    def _take(self, recipe: Recipe) -> None:
        writer = TableWriter(self._uploads, self._script)
        self.table = writer.table(recipe)
        self.recipe, self.source_paths = recipe, writer.source_paths
        self.problem: str | None = None
        """Why the file, as it is on disk, does not load. `recipe` is then the last version that did."""
        self._used = {file: file_stamp(file) for file in files_of(recipe)}
        # The images and recipes that it names count too, and a script's own changes do not.
        inner = [content_digest(origin.files[0]) for origin in self.source_paths.recipes.values()]
        used = sorted(map(str, self.source_paths.uploads)), inner
        self.revision: str | None = sha256(repr((self._content, used)).encode()).hexdigest()[:16]

    def refresh(self, anyway: bool = False) -> None:
        """Load it again if it has changed on disk, or a file that it names has."""
        content, used = self._read(), {file: file_stamp(file) for file in self._used}
        started, is_edited, uses_others = time.monotonic(), content != self._content, used != self._used
        # A missing file may have appeared, under a name that is not being watched.
        if not (is_edited or uses_others or anyway or (self.problem and started >= self._retry_at)):
            return
        self._content, self._used = content, used
        try:
            self._take(self._load())
        except TexelierError as error:
            self.problem, self.source_paths = str(error), SourcePaths() if uses_others else self.source_paths
            self._retry_at = started + _RETRY_SPACING * (time.monotonic() - started)
            if is_edited:
                self.revision = None if content is None else sha256(content).hexdigest()[:16]

    def state(self) -> Table:
        return {"id": self.id, "name": self.path.name, "revision": self.revision, "problem": self.problem}

    def save(self, recipe: Recipe, reader: TableReader, revision: str | None, force: bool) -> None:
        """Write `recipe` in place of the version called `revision`. Only `force` replaces another."""
        self.refresh()
        is_foreign = self.revision not in (None, revision)
        if is_foreign and not force:
            raise Refusal(f"{self.path.name} has changed on disk", "changed", 409, revision=self.revision)
        if recipe == self.recipe and not self.problem:
            return
        bundle = Bundle(recipe, self.path.stem, self._uploads, reader, self.path.parent, self.source_paths)
        content = self._in_its_own_style(bundle.text(self.path.suffix.lower()), is_foreign)
        bundle.write_images()
        # A link stays a link, and the file keeps its permissions.
        with replacing(real := self.path.resolve()) as temporary:
            temporary.write_bytes(content)
            with suppress(OSError):
                shutil.copymode(real, temporary)
        self.refresh()

    def _in_its_own_style(self, text: str, is_foreign: bool) -> bytes:
        """`text` with the file's line ends and opening comments. If more is lost, a copy is kept."""
        old = (self._content or b"").decode("utf-8-sig", "replace")
        ending, old = "\r\n" if "\r\n" in old else "\n", old.replace("\r\n", "\n")
        opening = _OPENING_COMMENTS.match(old)
        head = opening[0] if opening and "#" in opening[0] else ""
        loses_comments = "#" in _STRINGS.sub("", old[len(head) :])
        if self._content and (loses_comments or is_foreign):
            copy = self._uploads.keep_copy(self._content, self.path.name)
            lost = "the version on disk was replaced" if is_foreign else "only its opening comments are kept"
            warnings.warn(f"{self.path.name}: {lost}; the earlier file is at {copy}", stacklevel=1)
        return (head + text).replace("\n", ending).encode()
