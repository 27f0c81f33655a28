"""Keep OpenImageIO usable across a fork.

It and OpenEXR each have a pool of threads, which a forked child would wait on forever. Neither can be
rebuilt there, so a fork waits for the calls in progress, and stops both pools until it is done.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, get_ident

import OpenImageIO as oiio

from texelier.forking import around_fork, lock_that_delays_forks

_NO_POOLS = {"threads": 1, "exr_threads": -1}

_users: list[int] = []
_changed = Condition()
_pool_sizes: dict[str, int] = {}


@contextmanager
def delaying_forks() -> Iterator[None]:
    """For a block that calls OpenImageIO. Any number of threads may be in one."""
    if get_ident() in _users:
        yield
        return
    with _entrance:
        _users.append(get_ident())
    try:
        yield
    finally:
        with _changed:
            _users.remove(get_ident())
            _changed.notify()


def _stop_pools() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: set(_users) <= {get_ident()})
    for name, size in _NO_POOLS.items():
        _pool_sizes[name] = oiio.get_int_attribute(name)
        oiio.attribute(name, size)
    oiio.ImageOutput.create("exr")  # OpenEXR's pool is resized only by this call.


def _start_pools() -> None:
    for name, size in _pool_sizes.items():
        oiio.attribute(name, size)
    _changed.release()


around_fork(before=_stop_pools, after_in_parent=_start_pools, after_in_child=_start_pools)
# Hooks before a fork run last to first, so new calls are blocked before the wait for running ones.
_entrance = lock_that_delays_forks()
