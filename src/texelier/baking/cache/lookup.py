"""`Cache`: the stores that a bake is looked up in, and its key."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from texelier.baking.cache.file_store import FileStore
from texelier.baking.cache.keys import cache_key
from texelier.baking.cache.stores import MemoryStore, Store, check_count
from texelier.errors import InputError
from texelier.files import PathLike
from texelier.recipes import Recipe
from texelier.texture import Maps


@contextmanager
def _only_warning(store: Store) -> Iterator[None]:
    """A cache only saves time, so a full disk or a server that is down must not fail a bake."""
    try:
        yield
    except Exception as error:
        warnings.warn(f"the cache's {type(store).__name__} failed: {error}", RuntimeWarning, stacklevel=1)


def _put(stores: Sequence[Store], key: str, maps: Maps) -> None:
    for store in stores:
        with _only_warning(store):
            store.put(key, maps)


class Cache:
    """Looks in `stores` in order, and writes to all. With none, it uses memory and then the user's folder.

    Raise `manifest_version` to invalidate all that was cached before.
    """

    def __init__(self, *stores: Store, manifest_version: int = 0) -> None:
        for store in stores:
            if isinstance(store, type) or not isinstance(store, Store):
                raise InputError(f"a store needs the methods get(key) and put(key, maps), not {store!r:.60}")
        self._stores = stores or (MemoryStore(), FileStore())
        self._manifest_version = check_count("manifest_version", manifest_version)


CacheLike = Cache | Store | PathLike | bool | None
"""What `cache=` takes: a cache, one store, a folder, or True for the user's folder."""


class Lookup:
    """How a bake uses a `Cache`."""

    def __init__(self, cache: Cache) -> None:
        self._stores, self._version = cache._stores, cache._manifest_version

    def key(self, recipe: Recipe, size: tuple[int, int], backend: str = "cpu", mips: bool = False) -> str:
        return cache_key(recipe, size, backend, mips, self._version)

    def get(self, key: str) -> Maps | None:
        """The first hit, which is also copied into the stores before it."""
        for index, store in enumerate(self._stores):
            with _only_warning(store):
                if (maps := store.get(key)) is not None:
                    _put(self._stores[:index], key, maps)
                    return maps
        return None

    def put(self, key: str, maps: Maps) -> None:
        _put(self._stores, key, maps)


def as_cache(cache: Cache | Store | PathLike | Literal[True]) -> Lookup:
    if cache is True or isinstance(cache, str | os.PathLike):
        cache = FileStore(None if cache is True else cache)
    return Lookup(cache if isinstance(cache, Cache) else Cache(cache))
