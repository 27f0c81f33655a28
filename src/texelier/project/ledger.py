"""What builds have made in an output folder, and from what. It is an SQLite file, so it survives a crash."""

import hashlib
import json
import os
import shutil
import sqlite3
import stat
import time
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from texelier.errors import FileError
from texelier.files import change_time_ns, make_folder, move_into_place, write_file
from texelier.forking import cached_property
from texelier.outputs import identities

FORMAT_VERSION = 1
# Some file systems keep times to 2 s, so a file this new could change again and keep its times.
_SETTLED_NS = 2_000_000_000
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, record TEXT);
    CREATE TABLE IF NOT EXISTS written (name BLOB, hash TEXT, PRIMARY KEY (name, hash));
    CREATE TABLE IF NOT EXISTS seen (path BLOB PRIMARY KEY, stamp TEXT, hash TEXT);
    PRAGMA user_version = {FORMAT_VERSION};
"""


class Record(NamedTuple):
    """A finished item. Inputs and outputs are paths and their hashes."""

    inputs: Mapping[str, str | None]
    outputs: Mapping[str, str]
    named: list[str]
    """The outputs that are its alone. Others are named by their hash, and may be shared."""
    recipe: dict[str, Any] | None
    warnings: list[str]
    folders: Mapping[str, list[str]] = {}
    """The files in each folder that it looked in for maps."""


def hash_file(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folded(name: str) -> str:
    """Names that differ only in letter case or Unicode normalisation are one file on many systems."""
    return unicodedata.normalize("NFC", name).casefold()


def _stamp(path: str | Path, facts: os.stat_result) -> str:
    # ctime catches an edit whose mtime was restored.
    return f"{facts.st_size} {facts.st_mtime_ns} {change_time_ns(path, facts)} {facts.st_ino}"


class Ledger:
    def __init__(self, database: sqlite3.Connection, root: Path, output: Path, staging: Path) -> None:
        self._database, self.output, self.staging = database, output, staging
        self._root_prefix, self._output_prefix = f"{root}{os.sep}", f"{output.resolve()}{os.sep}"
        self._seen = {path: rest for path, *rest in database.execute("SELECT * FROM seen")}
        self.edits: dict[str, str] = {}
        """The present hashes of the edited outputs that this build has found."""
        self.written: dict[str, set[str]] = {}
        """For each name in the output folder, the hashes of what builds have put there."""
        for name, digest in database.execute("SELECT * FROM written"):
            self.written.setdefault(os.fsdecode(name), set()).add(digest)

    def _remember(self, path: str, stamp: str, digest: str) -> None:
        row = self._seen[os.fsencode(path)] = [stamp, digest]
        self._database.execute("REPLACE INTO seen VALUES (?, ?, ?)", (os.fsencode(path), *row))

    def _hash(self, path: str) -> str | None:
        """None if there is no readable file. One that has not been touched is not read again."""
        try:
            facts = os.stat(path)  # noqa: PTH116
            if not stat.S_ISREG(facts.st_mode):
                return None
            stamp = _stamp(path, facts)
            known_stamp, known = self._seen.get(os.fsencode(path), ("", ""))
            if stamp == known_stamp:
                return str(known)
            digest, changed = hash_file(path), change_time_ns(path, facts)
        except OSError:
            return None
        if time.time_ns() - changed > _SETTLED_NS:
            self._remember(path, stamp, digest)
        return digest

    def input_hash(self, name: str) -> str | None:
        # A file on another drive has a whole path for its name.
        return self._hash(name if os.path.isabs(name) else self._root_prefix + name)  # noqa: PTH117

    def listing(self, folder: str) -> list[str]:
        """The names in a folder of maps, less those that a file browser or an engine adds."""
        with suppress(OSError):
            names = (path.name for path in Path(self._root_prefix, folder).iterdir())
            return sorted(
                name for name in names if name[0] != "." and not name.endswith((".import", ".meta"))
            )
        return []

    def output_hash(self, name: str) -> str | None:
        return self._hash(self._output_prefix + name)

    def is_edited(self, name: str) -> bool:
        """Whether something other than a build has changed an output."""
        digest = self.output_hash(name)
        if digest is None or digest in self.written.get(name, [digest]):
            return False
        self.edits[name] = digest
        return True

    def current(self, key: str) -> Record | None:
        """The item's record, unless an input has changed, or an output is missing or another item's."""
        row = self._database.execute("SELECT record FROM items WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        try:
            record = Record(*json.loads(row[0]))
        except (ValueError, TypeError):  # SQLite does not notice damage inside a value.
            return None
        if any(self.listing(folder) != names for folder, names in record.folders.items()):
            return None
        same = all(self.input_hash(name) == digest for name, digest in record.inputs.items()) and all(
            self.output_hash(name) == digest or (self.is_edited(name) and digest in self.written[name])
            for name, digest in record.outputs.items()
        )
        return record if same else None

    def adopt(self, hashes: Mapping[str, str]) -> None:
        """Record files as built, after the ledger was lost."""
        for name, digest in hashes.items():
            self._note_written(name, digest)
        self._database.commit()

    def is_one_file(self, name: str, other: str) -> bool:
        return bool(identities([self.output / name]) & identities([self.output / other]))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(name): name for name in self.written}

    def _respell(self, name: str) -> None:
        """On a case-insensitive file system, an output may still have its earlier spelling."""
        old = self._spellings.get(folded(name))
        if old in self.written and old is not None and self.is_one_file(name, old):
            for digest in self.written[old]:
                self._note_written(name, digest)
            self._forget(old)
            # In two steps, as some systems take a change of case alone for no change.
            path = self.output / name
            with suppress(OSError):
                (self.output / old).rename(path.with_name(f"{path.name}.renamed")).rename(path)

    def _needs_writing(self, name: str, digest: str, force: bool) -> bool:
        path = self.output / name
        if name not in self.written:
            self._respell(name)
        self.edits.pop(name, None)
        if self.output_hash(name) == digest:
            return False
        if name not in self.written and os.path.lexists(path):
            raise FileError(f"{path} is there already and no build wrote it; move it, or change the name")
        if not force and self.is_edited(name):
            if digest in self.written[name]:
                return False
            raise FileError(f"{path} was edited after it was built; move it, or replace it with --force")
        return True

    def install(self, key: str, record: Record, staged: Mapping[str, Path], force: bool) -> None:
        """Move an item's finished files into place. None moves if any would replace someone else's work."""
        moving = [name for name, digest in record.outputs.items() if self._needs_writing(name, digest, force)]
        # Noted first, so that the next build knows these files as its own wherever this one stops.
        for name, digest in record.outputs.items():
            self._note_written(name, digest)
        self._database.commit()
        for name in moving:
            path = self.output / name
            make_folder(path.parent)
            move_into_place(staged[name], path)
            try:
                self._remember(self._output_prefix + name, _stamp(path, path.stat()), record.outputs[name])
            except OSError as error:
                raise FileError(f"cannot write {path}: {error.strerror}") from error
        for name, digest in record.outputs.items():
            self._forget(name)
            self._note_written(name, digest)
        self._database.execute("REPLACE INTO items VALUES (?, ?)", (key, json.dumps(record)))
        self._database.commit()

    def _note_written(self, name: str, digest: str) -> None:
        self.written.setdefault(name, set()).add(digest)
        self._database.execute("REPLACE INTO written VALUES (?, ?)", (os.fsencode(name), digest))

    def _forget(self, name: str) -> None:
        self.written.pop(name, None)
        self._database.execute("DELETE FROM written WHERE name = ?", (os.fsencode(name),))

    def remove(self, name: str) -> None:
        try:
            (self.output / name).unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"cannot remove {self.output / name}: {error.strerror}") from error
        self._forget(name)


@contextmanager
def open_ledger(root: Path, output: Path) -> Iterator[Ledger]:
    """The output folder's ledger, which no other build can open meanwhile."""
    folder = make_folder(make_folder(output) / ".texelier")
    file, staging = folder / "ledger.sqlite", folder / "staging"
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", b"*\n")
    try:
        with closing(sqlite3.connect(file, timeout=0)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            )
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version == 0:
                database.executescript(_SCHEMA)
            elif version != FORMAT_VERSION:
                raise FileError(f"{file} is of version {version}; build with a newer Texelier, or delete it")
            # A build that was killed may have left files here.
            shutil.rmtree(staging, ignore_errors=True)
            try:
                yield Ledger(database, root, output, staging)
                database.commit()
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise FileError(f"another build is writing to {output}; wait for it to end") from None
        advice = "free some space" if "full" in str(error) else "if it is damaged, delete it"
        raise FileError(f"cannot use {file}: {error}; {advice}") from error
