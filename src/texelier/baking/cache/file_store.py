"""A store in a folder, which processes share without locks: an entry appears atomically, by a rename."""

import hashlib
import os
import re
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from texelier.baking.cache.entries import entry_parts, unpack_entry
from texelier.baking.cache.stores import check_count
from texelier.errors import FileError
from texelier.files import PathLike, cache_folder, replacing
from texelier.texture import Maps, Texture

_ENTRY = r"[0-9a-f]{64}\.maps"
_PARTIAL = r"\.[0-9a-f]{12}\.partial"
"""What `files.replacing` leaves behind in a process that is killed."""
_ABANDONED_SECONDS = 600

# By entry and map. A library knows textures by identity, so giving out the same ones saves their upload.
_in_use: WeakValueDictionary[tuple[Path, str], Texture] = WeakValueDictionary()


def files_in(folder: Path, pattern: str) -> dict[Path, os.stat_result]:
    """The files whose whole names match, less any that another process removes meanwhile."""
    found = {}
    for path in folder.glob("*"):
        with suppress(OSError):
            if re.fullmatch(pattern, path.name) and path.is_file():
                found[path] = path.stat()
    return found


def remove_files(folder: Path, pattern: str) -> None:
    """Remove the files whose whole names match, and unfinished ones."""
    for path in files_in(folder, f"{pattern}|{_PARTIAL}"):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"cannot remove {path}: {error.strerror}") from error


def _mark_used(path: Path) -> None:
    # The file system's timestamps have ticks of some milliseconds, too coarse to order small entries.
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(),) * 2)


class FileStore:
    """Keeps bakes in `folder`, by default the user's cache. Over `max_bytes`, it evicts by last use."""

    folder: Path

    def __init__(self, folder: PathLike | None = None, *, max_bytes: int = 2 * 10**9) -> None:
        self.folder = cache_folder() / "bakes" if folder is None else Path(folder).expanduser().absolute()
        self._max_bytes = check_count("max_bytes", max_bytes)

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.maps"

    def get(self, key: str) -> Maps | None:
        path = self._path(key)
        try:
            size = path.stat().st_size
            if not 0 < size <= self._max_bytes:
                return None
            content = np.empty(size, np.uint8)
            with path.open("rb") as file:
                maps = unpack_entry(key, content[: file.readinto(content.data)])
        except OSError:
            return None
        if maps is None:
            return None
        _mark_used(path)
        shared: dict[str, Any] = {
            name: _in_use.setdefault((path, name), texture) for name, texture in maps.textures().items()
        }
        return replace(maps, **shared)

    def put(self, key: str, maps: Maps) -> None:
        path, parts = self._path(key), entry_parts(key, maps)
        if sum(map(len, parts)) > self._max_bytes:
            return
        with replacing(path) as temporary, temporary.open("wb") as file:
            file.writelines(parts)
        _mark_used(path)
        _in_use.update({(path, name): texture for name, texture in maps.textures().items()})
        self._trim()

    def _trim(self) -> None:
        abandoned = time.time() - _ABANDONED_SECONDS
        doomed = [path for path, stat in files_in(self.folder, _PARTIAL).items() if stat.st_mtime < abandoned]
        entries, kept = files_in(self.folder, _ENTRY), 0
        for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
            kept += entries[path].st_size
            if kept > self._max_bytes:
                doomed.append(path)
        for path in doomed:
            with suppress(OSError):
                path.unlink()

    def usage(self) -> tuple[int, int]:
        """How many entries there are, and their bytes."""
        entries = files_in(self.folder, _ENTRY)
        return len(entries), sum(stat.st_size for stat in entries.values())

    def clear(self) -> None:
        """Remove every entry. Other files in the folder stay."""
        remove_files(self.folder, _ENTRY)
