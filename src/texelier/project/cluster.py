"""Jobs on a Dask cluster. Inputs travel with each job and outputs come back with it, so no disk is shared."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from texelier import __version__
from texelier.errors import FileError, InputError, TexelierError, needs_extra
from texelier.files import read_file, write_file
from texelier.forking import new_lock
from texelier.project import jobs
from texelier.project.items import BuiltItem, Failure, Item, failure_of

Job = tuple[Item, Iterable[str], Path]
"""An item, its inputs, and the folder for its files."""
_Answer = tuple[BuiltItem | Failure, dict[str, bytes]]

_LARGEST_INPUT = 1 << 31
_CONNECT_SECONDS, _POLL_SECONDS = 10, 5
# One item at a time has a worker's threads. That bounds its memory, and keeps items' warnings apart.
_one_at_a_time = new_lock()


def _dask() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        raise InputError(f"--scheduler {needs_extra('cluster')}") from None


def _make_on_worker(item: Item, inputs: Mapping[str, bytes], folders: Sequence[str], version: str) -> _Answer:
    if version != __version__:
        return Failure(f"its worker has Texelier {__version__}, and this is {version}"), {}
    with _one_at_a_time, TemporaryDirectory(prefix="texelier-") as scratch:
        # The folders above the project come too, so that `../art` stays inside the scratch folder.
        root, into = Path(scratch, "in", *folders).resolve(), Path(scratch, "out")
        root.mkdir(parents=True)
        for name, content in inputs.items():
            write_file(root / name, content)
        made = jobs.make(item, root, into, _dask().get_worker().state.nthreads)
        names = () if isinstance(made, Failure) else made.hashes
        return made, {name: (into / name).read_bytes() for name in names}


class Cluster:
    def __init__(self, client: Any, root: Path) -> None:
        self._client, self._root = client, root

    def _submit(self, job: Job) -> Any:
        if far := next((name for name in job[1] if Path(name).anchor), None):
            raise InputError(f"{far} is on another drive than the project, so it cannot go to a cluster")
        inputs = {name: read_file(self._root / name, _LARGEST_INPUT) for name in job[1]}
        with warnings.catch_warnings():
            # Dask advises scattering large inputs, but it cannot resend those when a worker dies.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(
                partial(_make_on_worker, job[0], inputs, self._root.parts[1:], __version__), pure=False
            )

    def _finished(self, futures: Iterable[Any]) -> Iterable[Any]:
        try:
            return list(_dask().wait(list(futures), _POLL_SECONDS, "FIRST_COMPLETED").done)
        except TimeoutError:
            if not self._client.nthreads():
                warnings.warn("the cluster has no workers; waiting for one", stacklevel=1)
            return []

    def _run(self, waiting: deque[tuple[int, Job]], alone: bool) -> Iterator[tuple[int, BuiltItem | Failure]]:
        running: dict[Any, tuple[int, Job]] = {}
        suspects: deque[tuple[int, Job]] = deque()
        while waiting or running:
            # Two for each worker keep it busy, and no more inputs and outputs than that are held anywhere.
            room = 1 if alone else 2 * max(len(self._client.nthreads()), 1)
            while waiting and len(running) < room:
                index, job = waiting.popleft()
                try:
                    running[self._submit(job)] = index, job
                except TexelierError as error:
                    yield index, Failure(str(error))
            for future in self._finished(running) if running else ():
                index, job = running.pop(future)
                crash = future.exception()
                if crash is None:
                    yield index, _receive(future.result(), job[2])
                elif not isinstance(crash, _dask().KilledWorker):
                    yield index, Failure(f"its worker could not run it: {crash}")
                elif alone:
                    yield index, Failure("every worker that took it died")
                else:
                    suspects.append((index, job))
                future.release()
        # Dask blames every job that a dead worker held, so each is tried once more with none beside it.
        if suspects:
            yield from self._run(suspects, alone=True)

    def make(self, work: Sequence[Job]) -> Iterator[tuple[int, BuiltItem | Failure]]:
        """Each job's position and result, as they finish. Dask gives a dead worker's jobs to another."""
        try:
            yield from self._run(deque(enumerate(work)), alone=False)
        except (OSError, CancelledError, RuntimeError) as error:
            raise FileError("lost the Dask scheduler; build again to carry on from here") from error


def _receive(answer: _Answer, into: Path) -> BuiltItem | Failure:
    made, files = answer
    try:
        for name, content in files.items():
            write_file(into / name, content)
    except FileError as error:
        return failure_of(error)
    return made


@contextmanager
def connect(address: str, root: Path) -> Iterator[Cluster]:
    dask = _dask()
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        yield Cluster(client, root)
