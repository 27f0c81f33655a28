"""What a store must do, and the one that keeps maps in memory."""

from typing import Protocol, runtime_checkable

from texelier.errors import InputError
from texelier.forking import new_lock
from texelier.texture import Maps


@runtime_checkable
class Store(Protocol):
    """Somewhere to keep maps. Keys are 64 hex digits. Both methods may be called from several threads."""

    def get(self, key: str) -> Maps | None: ...

    def put(self, key: str, maps: Maps) -> None: ...


def check_count(name: str, value: int, least: int = 0) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return value


def _bytes_of(maps: Maps) -> int:
    textures = *maps.textures().values(), *maps.masks.values()
    return sum(level.nbytes for texture in textures for level in texture.levels)


class MemoryStore:
    """Keeps at most `max_entries` bakes and `max_bytes` of pixels. Eviction is first in, first out."""

    def __init__(self, *, max_bytes: int = 256 * 10**6, max_entries: int = 1024) -> None:
        self._max_bytes = check_count("max_bytes", max_bytes)
        self._max_entries = check_count("max_entries", max_entries)
        self._entries: dict[str, Maps] = {}
        self._bytes = 0
        self._lock = new_lock()

    def get(self, key: str) -> Maps | None:
        return self._entries.get(key)

    def put(self, key: str, maps: Maps) -> None:
        with self._lock:
            if key in self._entries or _bytes_of(maps) > self._max_bytes:
                return
            self._entries[key] = maps
            self._bytes += _bytes_of(maps)
            while self._bytes > self._max_bytes or len(self._entries) > self._max_entries:
                self._bytes -= _bytes_of(self._entries.pop(next(iter(self._entries))))

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._bytes = 0
