"""A number of threads that tasks and their helpers share, so that together they never exceed it."""

import atexit
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Condition, Thread
from typing import Protocol
from weakref import WeakSet

from texelier.field.backends.cpu import CpuBackend, available_cores
from texelier.forking import reset_in_child
from texelier.live.scheduling import lower_priority


class Task(Protocol):
    def run(self) -> None:
        """Do the work. It never raises."""

    def cancel(self) -> None: ...


class Pool:
    """Runs tasks in order of arrival. Threads exit when the queue is empty."""

    def __init__(self, threads: int) -> None:
        self.threads = self._free = threads
        self._waiting: deque[Task] = deque()
        self._running: set[Task] = set()
        self._changed = Condition()
        _pools.add(self)
        reset_in_child(self, Pool._reset)

    def _reset(self) -> None:
        self._free, self._waiting, self._running, self._changed = self.threads, deque(), set(), Condition()

    def add(self, task: Task) -> None:
        with self._changed:
            self._waiting.append(task)
            self._start_workers()
            if self._running:
                return
            self._waiting.remove(task)
        task.run()
        warnings.warn("no thread could be started, so the bake ran inline", RuntimeWarning, stacklevel=3)

    def _start_workers(self) -> None:
        while self._waiting and self._free:
            try:
                Thread(target=self._work, args=(self._waiting[0],), name="texelier-bake", daemon=True).start()
            except RuntimeError:
                return  # A worker that is running takes the task next.
            self._running.add(self._waiting.popleft())
            self._free -= 1

    def _work(self, task: Task) -> None:
        lower_priority()
        while True:
            task.run()
            with self._changed:
                self._running.remove(task)
                if not self._waiting:
                    self._free += 1
                    self._changed.notify_all()
                    return
                self._running.add(task := self._waiting.popleft())

    @contextmanager
    def borrowing(self) -> Iterator[int]:
        """Reserve the idle threads for a running task during the block, and yield how many it may start."""
        with self._changed:
            idle_cores = available_cores() - (self.threads - self._free)
            borrowed = max(0, min(self._free, idle_cores))
            self._free -= borrowed
        try:
            yield borrowed
        finally:
            with self._changed:
                self._free += borrowed
                self._start_workers()

    def finish(self, cancel: bool) -> None:
        """Wait until no task is left."""
        with self._changed:
            doomed = [*self._waiting, *self._running] if cancel else []
        for task in doomed:
            task.cancel()
        with self._changed:
            self._changed.wait_for(lambda: not self._running)


class PooledBackend(CpuBackend):
    """Spreads its passes over the pool's idle threads, and gives them back afterwards."""

    def __init__(self, pool: Pool) -> None:
        super().__init__(1)
        self._pool = pool

    def helpers(self) -> AbstractContextManager[int]:
        return self._pool.borrowing()


_pools: WeakSet[Pool] = WeakSet()


@atexit.register
def _stop_all() -> None:
    """Compiled code must not still be running when the interpreter frees it."""
    for pool in list(_pools):
        pool.finish(cancel=True)
