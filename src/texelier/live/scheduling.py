"""Ways for a worker to keep out of the way of the thread that draws frames."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter, sleep

_NICENESS = 10
_TURN_SECONDS, _PAUSE_SECONDS = 1e-3, 1e-4


def lower_priority() -> None:
    """Lower the priority of this thread and those that it starts. Only Linux has per-thread niceness."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, os.getpid()) + _NICENESS)


@contextmanager
def yielding_gil() -> Iterator[None]:
    """Release the GIL every millisecond, at the price of slower Python in the block.

    Left alone, Python makes another thread wait 5 ms each time that it wants the lock. That interval is the
    whole program's to set, whereas a profile hook is this thread's own.
    """
    turn_ends = perf_counter() + _TURN_SECONDS

    def on_call(*_: object) -> None:
        nonlocal turn_ends
        if perf_counter() > turn_ends:
            sleep(_PAUSE_SECONDS)
            turn_ends = perf_counter() + _TURN_SECONDS

    if sys.getprofile() is not None:  # Leave a running profiler's hook alone.
        yield
        return
    sys.setprofile(on_call)
    try:
        yield
    finally:
        sys.setprofile(None)
