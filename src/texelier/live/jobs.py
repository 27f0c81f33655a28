"""A bake in flight, and the jobs that share it. It stops when none of them is left."""

import asyncio
import weakref
from collections.abc import Callable, Generator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from texelier.errors import TexelierError
from texelier.field.backends.cpu import Cancelled
from texelier.forking import new_lock, reset_in_child
from texelier.live.pool import Pool, PooledBackend
from texelier.texture import Maps


class Job(Future[Maps]):
    """A `concurrent.futures.Future` of maps that also works with `await`, and can be cancelled while it runs.

    Dropping it cancels it, unless a callback is waiting for it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._bake: SharedBake | None = None
        super().add_done_callback(Job._detach)

    @staticmethod
    def _detach(job: Any) -> None:
        bake, job._bake = job._bake, None
        if job.cancelled():
            job.set_running_or_notify_cancel()  # Wakes `wait` and `as_completed`.
        if bake is not None:
            bake.release(weakref.ref(job))

    def add_done_callback(self, fn: Callable[[Future[Maps]], object]) -> None:
        if (bake := self._bake) is not None:
            bake.awaited.append(self)
        super().add_done_callback(fn)

    def running(self) -> bool:
        bake = self._bake
        return bake is not None and bake.backend is not None

    def __await__(self) -> Generator[Any, None, Maps]:
        return asyncio.wrap_future(self).__await__()


class SharedBake:
    """Runs `make` once for all the jobs that join it, and stops when the last is cancelled or dropped.

    Jobs are dropped on any thread at any moment, even under a lock, so `release` takes none. A job that
    joins just as the last one leaves may find the bake stopped, and `run` then starts it again.
    """

    def __init__(self, pool: Pool, make: Callable[[PooledBackend], Maps]) -> None:
        self.backend: PooledBackend | None = None
        self.awaited: list[Job] = []
        """Jobs with callbacks, which nothing else need refer to."""
        self._pool, self._make = pool, make
        self._jobs: set[weakref.ref[Job]] = set()
        self._closed = False
        self._lock = new_lock()
        reset_in_child(self, SharedBake._fail_after_fork)

    def join(self, job: Job) -> bool:
        """Add `job` to those that get the result, unless the bake has finished."""
        with self._lock:
            if not self._closed:
                job._bake = self
                self._jobs.add(weakref.ref(job, self.release))
            return not self._closed

    def release(self, job: weakref.ref[Job]) -> None:
        self._jobs.discard(job)
        if not self._jobs and self.backend is not None:
            self.backend.cancel()

    def _live_jobs(self) -> list[Job]:
        return [job for ref in self._jobs.copy() if (job := ref()) is not None]

    def cancel(self) -> None:
        for job in self._live_jobs():
            job.cancel()

    def _fail_after_fork(self) -> None:
        self._closed = True
        for job in self._live_jobs():
            Job.__init__(job)  # Drops the parent's callbacks, and a lock that one of its threads may hold.
            job.set_exception(TexelierError("this bake was left in the parent by a fork; submit it again"))

    def _attempt(self) -> Maps | BaseException | None:
        self.backend = PooledBackend(self._pool)
        try:
            return self._make(self.backend) if self._jobs else None
        except BaseException as error:
            return None if isinstance(error, Cancelled) and self.backend.cancelled else error

    def run(self) -> None:
        while not self._closed:
            outcome = self._attempt()
            with self._lock:
                self._closed = outcome is not None or not self._jobs
        for job in self._live_jobs():
            with suppress(InvalidStateError):  # It was cancelled meanwhile.
                if isinstance(outcome, Maps):
                    job.set_result(outcome)
                else:
                    job.set_exception(outcome)
        self.awaited.clear()
