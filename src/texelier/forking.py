"""Keep working in a forked child, such as a worker of a data loader.

Only the thread that forks lives on in the child. A lock that another held would stay taken for good, and a
pool would wait for workers that are not there.
"""

import functools
import os
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Value = TypeVar("Value")

_resets: WeakKeyDictionary[Any, Callable[[Any], object]] = WeakKeyDictionary()


def around_fork(**hooks: Callable[[], object]) -> None:
    """`os.register_at_fork`, where there is a fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(**hooks)


def reset_in_child(owner: Owner, reset: Callable[[Owner], object]) -> Owner:
    """Call `reset(owner)` in each forked child, for as long as `owner` lives."""
    _resets[owner] = reset
    return owner


def new_lock() -> threading.Lock:
    """A lock that is free in a forked child. What it guards must be usable if its holder stops halfway."""
    # The standard library renews its own locks with this method.
    return reset_in_child(threading.Lock(), lambda lock: lock._at_fork_reinit())  # type: ignore[attr-defined]


def lock_that_delays_forks() -> threading.Lock:
    """A lock for native code, which cannot be left halfway: a fork waits for it. It is never freed."""
    lock = threading.Lock()
    around_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


class cached_property(functools.cached_property[Value]):
    """As from Python 3.12 on. In 3.11 the standard one holds a lock that all instances share."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()


def _reset_all() -> None:
    for reference in _resets.keyrefs():
        if (owner := reference()) is not None:
            _resets[owner](owner)


around_fork(after_in_child=_reset_all)
