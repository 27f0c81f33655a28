"""The default back end: compiled vector code, on several threads."""

import ctypes
import os
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, TexelierError
from texelier.field.backends.reference import ReferenceBackend
from texelier.field.image import storage_of
from texelier.field.kernel import ArrayBackend, Kernel

_import_fault: Exception | None = None
try:
    from texelier.field.backends.llvm.chain import Code, Launch, load_driver, run_in_order
    from texelier.field.backends.llvm.ir import translate
    from texelier.field.backends.llvm.jit import Facts, load_generated
    from texelier.field.backends.llvm.keys import kernel_key
except (ImportError, OSError, RuntimeError) as error:
    _import_fault = error

# Starting a thread costs about as much as this many operations on texels.
_WORK_PER_THREAD = 1 << 23
# Passes that wait keep their images alive, so one that is larger than this runs at once.
_MOST_WAITING_TEXELS = 1 << 22

_compiled: "WeakKeyDictionary[Kernel, Code]" = WeakKeyDictionary()


class Cancelled(TexelierError):
    """The work was stopped on request."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _machine_code_runs() -> bool:
    """Some platforms have no llvmlite, and some forbid a process to load code that it made."""
    fault = _import_fault
    if fault is None:
        try:
            load_driver()
            return True
        except (OSError, RuntimeError) as error:
            fault = error
    cause = str(fault).strip().partition("\n")[0]
    message = f"machine code cannot run here, so the slow reference back end makes the same maps: {cause}"
    warnings.warn(message, RuntimeWarning, stacklevel=1)
    return False


def _load(kernel: Kernel) -> "Code":
    def generate() -> tuple[str, Facts]:
        source, scratch_bytes, down_columns = translate(kernel)
        return source, (scratch_bytes, down_columns)

    address, (scratch_bytes, down_columns) = load_generated(kernel_key(kernel), generate)
    return Code(address, scratch_bytes, bool(down_columns))


class CpuBackend(ArrayBackend):
    """Runs a program at a time on `threads` threads, the caller's included. The default is all cores."""

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
        self.threads = threads or available_cores()
        self._stop = ctypes.c_int32(0)
        self._waiting: list[Launch] = []
        self._work = 0

    def cancel(self) -> None:
        """From any thread: make this back end's work raise `Cancelled` at its next band of rows."""
        self._stop.value = 1

    @property
    def cancelled(self) -> bool:
        return bool(self._stop.value)

    def _check_wanted(self) -> None:
        if self.cancelled:
            raise Cancelled("the bake was cancelled")

    def helpers(self) -> AbstractContextManager[int]:
        """How many threads may be started within the block."""
        return nullcontext(self.threads - 1)

    def execute(
        self,
        kernel: Kernel,
        variables: NDArray[np.int32],
        images: Sequence[NDArray[Any]],
        targets: Sequence[NDArray[Any]],
    ) -> None:
        self._check_wanted()
        for node, image in zip(kernel.images, images, strict=True):
            if node.op == "source":
                storage = storage_of(node)
                if image.dtype != storage or not image.flags.c_contiguous or not 0 < image.size < 2**31:
                    raise InputError(f"an image must be a contiguous {storage} array of under 2³¹ texels")
        if not _machine_code_runs():
            ReferenceBackend().execute(kernel, variables, images, targets)
            return
        if kernel not in _compiled:
            _compiled[kernel] = _load(kernel)
        self._waiting.append(Launch(_compiled[kernel], variables, [*images, *targets]))
        self._work += targets[0].size * len(kernel.schedule.nodes)
        if max(plane.size for plane in self._waiting[-1].planes) > _MOST_WAITING_TEXELS:
            self.finish()

    def finish(self) -> None:
        launches, worth = self._waiting, self._work // _WORK_PER_THREAD
        self._waiting, self._work = [], 0
        if launches:
            with self.helpers() as helpers:
                run_in_order(launches, 1 + min(helpers, worth), self._stop)
        self._check_wanted()
