"""The default back end: compiled vector code, on several threads."""

import ctypes
import os
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, TexelierError
from texelier.field.backends.jit import Function, load_function
from texelier.field.backends.llvm_ir import translate
from texelier.field.image import storage_of
from texelier.field.kernel import ArrayBackend, Kernel

_BAND_TEXELS = 1 << 13
# Starting a thread costs about as much as this many operations on texels.
_WORK_PER_THREAD = 1 << 22

_functions: WeakKeyDictionary[Kernel, Function] = WeakKeyDictionary()


class Cancelled(TexelierError):
    """The work was stopped on request."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CpuBackend(ArrayBackend):
    """Runs each pass on up to `threads` threads, the caller's included. The default is every core."""

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
        self.threads = threads or available_cores()
        self._stop = ctypes.c_int32(0)

    def cancel(self) -> None:
        """From any thread: make this back end's work raise `Cancelled` at its next band of rows."""
        self._stop.value = 1

    def execute(
        self,
        kernel: Kernel,
        variables: NDArray[np.int32],
        images: Sequence[NDArray[Any]],
        targets: Sequence[NDArray[Any]],
    ) -> None:
        for node, image in zip(kernel.images, images, strict=True):
            if image.dtype != storage_of(node) or not image.flags.c_contiguous or not 0 < image.size < 2**31:
                raise InputError(
                    f"an image must be a contiguous {storage_of(node)} array of under 2³¹ texels"
                )
        if kernel not in _functions:
            _functions[kernel] = load_function(translate(kernel))
        width, height = self.size_of(targets[0])
        planes = np.array(
            [(plane.ctypes.data, *self.size_of(plane)) for plane in (*images, *targets)], np.int64
        )
        next_row, band = ctypes.c_int32(0), max(1, _BAND_TEXELS // width)

        def work(*keep_alive: object) -> None:
            pointers = ctypes.byref(next_row), ctypes.byref(self._stop)
            _functions[kernel](planes.ctypes.data, variables.ctypes.data, *pointers, band)

        texels = max(plane.size for plane in (*images, *targets))
        worth = 1 + texels * len(kernel.schedule.nodes) // _WORK_PER_THREAD
        helpers = []
        # If the system gives no more threads, those that started do all the rows.
        with suppress(RuntimeError):
            for _ in range(min(self.threads, worth, -(-height // band)) - 1):
                helper = Thread(target=work, args=(images, targets), name="texelier-rows")
                helper.start()
                helpers.append(helper)
        work()
        for helper in helpers:
            helper.join()
        if self._stop.value:
            raise Cancelled("the bake was cancelled")
