"""Run an encoder's tasks on several threads, and cancel them from outside."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from texelier.errors import InputError

T = TypeVar("T")

_check_cancelled: ContextVar[Callable[[], None]] = ContextVar("check_cancelled", default=lambda: None)


def thread_count(threads: int | None) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(threads, int) or threads < 1:
        raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
    return threads


@contextmanager
def cancellable(check: Callable[[], None]) -> Iterator[None]:
    """Within the block, `check` is called before each image and band, on any thread. It raises to cancel."""
    token = _check_cancelled.set(check)
    try:
        yield
    finally:
        _check_cancelled.reset(token)


def run_all(tasks: Sequence[Callable[[], T]], threads: int) -> list[T]:
    """Each task's result, in order. The caller is one of the threads, which saves waking it for each."""
    queue = list(enumerate(tasks))
    waiting, results = iter(queue), {}

    def work() -> None:
        try:
            for index, task in waiting:
                _check_cancelled.get()()
                results[index] = task()
        finally:
            queue.clear()  # After an error or an interrupt, this stops the others.

    with ThreadPoolExecutor(threads) as pool:
        helpers = [pool.submit(copy_context().run, work) for _ in range(min(threads, len(tasks)) - 1)]
        work()
        for helper in helpers:
            helper.result()
    return [results[index] for index in range(len(tasks))]
