"""`Baker`: bakes on other threads, so that the caller goes on drawing frames."""

from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self
from weakref import WeakValueDictionary

from texelier.baking.cache import MemoryStore
from texelier.baking.cache.lookup import CacheLike, as_cache
from texelier.baking.cache.stores import check_count
from texelier.baking.maps import bake_on, check_recipe
from texelier.baking.sizes import size_for
from texelier.errors import InputError
from texelier.field.backends.cpu import available_cores
from texelier.forking import new_lock
from texelier.live.jobs import Job, SharedBake
from texelier.live.pool import Pool, PooledBackend
from texelier.live.scheduling import yielding_gil
from texelier.recipes import Recipe
from texelier.recipes.recipe import structure
from texelier.texture import Maps
from texelier.texture.mips import mip_chain

_compiled: set[int] = set()
"""A hash for each kind of bake that has been traced and compiled, and so now runs little Python."""


def _with_mips(maps: Maps, backend: PooledBackend) -> Maps:
    """`maps.with_mips()`, within the pool's thread limit, and cancellable."""
    chains: dict[str, Any] = {
        name: plain._with_levels(mip_chain(plain.levels[0], plain.role, plain.alpha, plain.cutoff, backend))
        for name, plain in maps.textures().items()
    }
    return replace(maps, **chains)


class Baker:
    """Bakes on the CPU with at most `threads` threads in all, or half the cores for 0.

    One bake spreads over the threads that others leave idle. `cache` is as for `texelier.bake`.
    Any thread may use a baker.
    """

    def __init__(self, threads: int = 4, *, cache: CacheLike = None) -> None:
        self._pool = Pool(check_count("threads", threads) or max(1, available_cores() // 2))
        self._cache = None if cache is None or cache is False else as_cache(cache)
        self._in_flight: WeakValueDictionary[Hashable, SharedBake] = WeakValueDictionary()
        self._lock = new_lock()
        self._closed = False

    @property
    def threads(self) -> int:
        return self._pool.threads

    def submit(self, recipe: Recipe | str, size: int | tuple[int, int] = 1024, *, mips: bool = True) -> Job:
        """Ask for a recipe's maps. Dropping the job cancels it. On a cache hit it is already done."""
        if self._closed:
            raise InputError("this baker is closed")
        recipe, job = check_recipe(recipe), Job()
        size = size_for(recipe, size)
        try:
            # For a user's generator this runs their code, whose errors belong in the job like any other.
            key = self._cache.key(recipe, size, "cpu", mips) if self._cache else ""
        except Exception as error:
            job.set_exception(error)
            return job
        if self._cache and (maps := self._cache.get(key)) is not None:
            job.set_result(maps)
            return job
        request = recipe, size, mips, key
        with self._lock:
            bake = self._in_flight.get(request)
            if bake is not None and bake.join(job):
                return job
            bake = self._in_flight[request] = SharedBake(self._pool, partial(self._make, *request))
            bake.join(job)
        self._pool.add(bake)
        return job

    def _make(
        self, recipe: Recipe, size: tuple[int, int], mips: bool, key: str, backend: PooledBackend
    ) -> Maps:
        kind = hash((structure(recipe), mips))
        with nullcontext() if kind in _compiled else yielding_gil():
            maps = bake_on(backend, recipe, size)
            maps = _with_mips(maps, backend) if mips else maps
        _compiled.add(kind)
        if self._cache:
            self._cache.put(key, maps)
        return maps

    def close(self, *, cancel: bool = False) -> None:
        """Take no more requests, and wait for the jobs in flight to finish, or with `cancel` to stop."""
        self._closed = True
        self._pool.finish(cancel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.close(cancel=error is not None)


@cache
def shared_baker() -> Baker:
    """For materials that are given no baker."""
    return Baker(cache=MemoryStore())
