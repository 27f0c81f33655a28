"""Worker processes that take one call at a time, so that a crash or a lack of memory costs only that call.

The standard pools cannot tell which call killed a worker, and their workers outlive a killed parent.
"""

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar

import psutil

from texelier.project.items import Failure

T = TypeVar("T")
_Call = tuple[int, tuple[Any, ...]]

_MIB = 1 << 20
_WATCH_SECONDS = 0.1
# Compiled kernels stay loaded for the life of a process, so workers are recycled.
_CALLS_PER_WORKER = 2000
# Windows cannot wait on more pipes at once.
_MOST_WORKERS = 60 if sys.platform == "win32" else sys.maxsize


def _serve(connection: Connection) -> None:
    # The parent decides what Ctrl-C stops, and its standard output may be JSON that a print would spoil.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = connection.recv()
            connection.send(function(*arguments))


class _Worker:
    def __init__(self) -> None:
        context = get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self.calls = 0

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def death(self) -> Failure:
        self.process.join(1)
        code = self.process.exitcode or 0
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
        return Failure(f"its worker died ({cause})")


class Workers:
    """Up to `count` processes, which together may hold `max_memory` MiB: by default 3/4 of the machine's."""

    def __init__(self, count: int, max_memory: int | None = None) -> None:
        self._count = min(count, _MOST_WORKERS)
        self._budget = max_memory * _MIB if max_memory else psutil.virtual_memory().total * 3 // 4
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Call] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.stop()
        self._idle, self._busy = [], {}

    def _start_calls(self, function: Callable[..., Any], waiting: deque[_Call]) -> None:
        while waiting and len(self._busy) < self._count:
            worker = self._idle.pop() if self._idle else _Worker()
            if worker.calls >= _CALLS_PER_WORKER or (worker.calls and not worker.process.is_alive()):
                worker.stop()
                continue
            call = self._busy[worker] = waiting.popleft()
            worker.calls += 1
            # If it has just died, reading its answer will say so.
            with suppress(ConnectionError):
                worker.connection.send((function, call[1]))

    def _answers(self) -> Iterator[tuple[int, Any]]:
        ready = wait([worker.connection for worker in self._busy], _WATCH_SECONDS)
        for worker in [worker for worker in self._busy if worker.connection in ready]:
            try:
                answer = worker.connection.recv()
                self._idle.append(worker)
            except (EOFError, OSError):
                answer = worker.death()
                worker.stop()
            yield self._busy.pop(worker)[0], answer

    def _keep_to_budget(self, waiting: deque[_Call]) -> Iterator[tuple[int, Failure]]:
        """Over budget, a call restarts with fewer workers. It fails only if it is too large alone."""
        sizes = {worker: worker.memory() for worker in [*self._idle, *self._busy]}
        if sum(sizes.values()) <= self._budget:
            return
        if self._idle:
            self._idle.pop().stop()
            return
        worker = max(sizes, key=sizes.__getitem__)
        worker.stop()
        call = self._busy.pop(worker)
        self._count = max(len(self._busy), 1)
        # A worker that has made other items may still hold their memory.
        if self._busy or worker.calls > 1:
            waiting.appendleft(call)
        else:
            yield call[0], Failure(f"it needs more than {self._budget // _MIB:,} MiB; see --max-memory")

    def map(
        self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[tuple[int, T | Failure]]:
        """Each call's position and result, as they finish."""
        waiting, watched = deque(enumerate(calls)), time.monotonic()
        while waiting or self._busy:
            self._start_calls(function, waiting)
            answers = list(self._answers())
            self._start_calls(function, waiting)
            yield from answers
            if time.monotonic() - watched >= _WATCH_SECONDS:
                watched = time.monotonic()
                yield from self._keep_to_budget(waiting)
