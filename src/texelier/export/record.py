"""A material's files in a folder. A record of what was written tells its old files from the user's own.

The record is in the user's cache folder, so that an output folder holds nothing but outputs.
"""

import json
import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from texelier.errors import FileError, TexelierError
from texelier.files import PathLike, cache_folder, read_file, write_file
from texelier.outputs import identities

VERSION = 1
SIDECARS = ".meta", ".import"
"""An engine rewrites these, so each goes with its file and not by its hash."""
_LARGEST_RECORD = 1 << 26
# There are 256 subfolders of records.
_MOST_IN_A_SUBFOLDER = 128


class _Entry(NamedTuple):
    sha256: str
    origin: str | None


def _record_path(folder: Path, name: str) -> Path:
    key = sha256(os.fsencode(os.path.normcase(Path(os.path.realpath(folder), f"{name}_")))).hexdigest()
    return cache_folder() / "written" / key[:2] / f"{key[2:32]}.json"


def _drop_oldest(records: Path) -> None:
    if len(paths := list(records.iterdir())) > _MOST_IN_A_SUBFOLDER:
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)[:-_MOST_IN_A_SUBFOLDER]:
            path.unlink()


def _read(path: Path) -> dict[str, _Entry]:
    """With no usable record, no file counts as the material's, and so none is removed."""
    with suppress(TexelierError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        record = json.loads(read_file(path, _LARGEST_RECORD))
        if record["version"] == VERSION:
            files = record["files"].items()
            return {file: _Entry(**entry) for file, entry in files if PureWindowsPath(file).name == file}
    return {}


def _hash(path: Path) -> str | None:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
    return None


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot remove {path}, which is out of date: {error.strerror}") from error


class MaterialFiles:
    """Writes the files of `name` into `folder`, and removes its stale ones.

    `origin` stands for what the maps were made from, where that is known. `inputs` are never removed.
    """

    def __init__(
        self, folder: PathLike, name: str, origin: str | None = None, inputs: Iterable[PathLike] = ()
    ) -> None:
        self.folder, self._origin, self.inputs = Path(folder), origin, list(inputs)
        self._record = _record_path(self.folder, name)
        self._new: dict[str, _Entry] = {}
        self._unwritten: set[str] = set()
        self._prefixes: tuple[str, ...] = ()

    def __enter__(self) -> "MaterialFiles":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._save(self._remove_outdated(_read(self._record)))
        elif self._new:
            self._save(_read(self._record))

    def write(self, files: Mapping[str, bytes], possible: Collection[str], prefix: str = "") -> list[Path]:
        """`possible` also has the names that other maps would have given, such as that of a glow.

        The masks' names cannot be listed, so `prefix` is how they begin.
        """
        self._prefixes += (prefix,) if prefix else ()
        # Hashing takes as long as writing, and both free the GIL.
        with ThreadPoolExecutor(1) as pool:
            digests = {file: pool.submit(sha256, content) for file, content in files.items()}
            for file, content in files.items():
                write_file(self.folder / file, content)
                self._new[file] = _Entry(digests[file].result().hexdigest(), self._origin)
        self._unwritten.update(file for file in possible if file not in files)
        return [self.folder / file for file in files]

    def _is_outdated(self, file: str, entry: _Entry) -> bool:
        """What one recipe gave for another target or format is still good."""
        is_lacking = file in self._unwritten or file.startswith(self._prefixes)
        return is_lacking or bool(self._origin and entry.origin not in (None, self._origin))

    def _remove_outdated(self, old: Mapping[str, _Entry]) -> dict[str, _Entry]:
        """Returns the old entries that stay."""
        others = {file: entry for file, entry in old.items() if file not in self._new}
        outdated = {file for file, entry in others.items() if self._is_outdated(file, entry)}
        # Where letter case does not count, an old name may lead to a new file.
        spared = identities([*self.inputs, *(self.folder / file for file in self._new)] if outdated else [])
        for file in sorted(outdated | self._unwritten):
            path = self.folder / file
            if file.endswith(SIDECARS) or not path.is_file() or identities([path]) & spared:
                continue
            if file in outdated and _hash(path) == old[file].sha256:
                _remove(path)
                for sidecar in outdated & {file + ending for ending in SIDECARS}:
                    _remove(self.folder / sidecar)
            else:
                why = "was edited" if file in outdated else "may be your own"
                warnings.warn(
                    f"{path} is no part of this material; it {why}, so it was not removed", stacklevel=1
                )
        return {file: entry for file, entry in others.items() if (self.folder / file).exists()}

    def _save(self, kept: Mapping[str, _Entry]) -> None:
        files = {file: entry._asdict() for file, entry in sorted({**kept, **self._new}.items())}
        # With no record, the next export warns of old files in place of removing them.
        with suppress(OSError):
            write_file(self._record, json.dumps({"version": VERSION, "files": files}).encode())
            _drop_oldest(self._record.parent)
