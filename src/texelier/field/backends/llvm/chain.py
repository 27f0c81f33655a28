"""Run a list of compiled passes on several threads, with no return to Python between them."""

import ctypes
import struct
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from threading import Thread
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.field.backends.llvm.jit import load_function
from texelier.field.backends.planes import scratch_memory

# Each thread calls every pass, which hands out its rows. A pass is over when no thread is left inside it.
# A thread that has waited long for that returns the pass's index, so that Python can put it to sleep.
_DRIVER = """
%Pass = type {ptr, ptr, ptr, i64, i64, i64}

define i64 @KERNEL(ptr %passes, i64 %first, i64 %count, ptr %stop, ptr %scratch) nounwind {
entry:
  br label %next
next:
  %index = phi i64 [%first, %entry], [%following, %wait]
  %stopped = load atomic i32, ptr %stop monotonic, align 4
  %going = icmp eq i32 %stopped, 0
  %left = icmp slt i64 %index, %count
  %more = and i1 %going, %left
  br i1 %more, label %run, label %finished
run:
  %pass = getelementptr %Pass, ptr %passes, i64 %index
  %entries = load %Pass, ptr %pass
  %function = extractvalue %Pass %entries, 0
  %planes = extractvalue %Pass %entries, 1
  %variables = extractvalue %Pass %entries, 2
  %band = extractvalue %Pass %entries, 3
  %rows = trunc i64 %band to i32
  %next_row = getelementptr %Pass, ptr %pass, i32 0, i32 4
  %inside = getelementptr %Pass, ptr %pass, i32 0, i32 5
  %entered = atomicrmw add ptr %inside, i64 1 seq_cst
  fence seq_cst
  call void %function(ptr %planes, ptr %variables, ptr %next_row, ptr %stop, i32 %rows, ptr %scratch)
  %gone = atomicrmw sub ptr %inside, i64 1 seq_cst
  %following = add i64 %index, 1
  br label %wait
wait:
  %spins = phi i32 [0, %run], [%spun, %patient]
  %others = load atomic i64, ptr %inside seq_cst, align 8
  %over = icmp eq i64 %others, 0
  br i1 %over, label %next, label %patient
patient:
  %spun = add i32 %spins, 1
  %again = icmp slt i32 %spun, 500000
  br i1 %again, label %wait, label %tired
tired:
  ret i64 %index
finished:
  ret i64 %count
}
"""
_SIGNATURE = ctypes.CFUNCTYPE(
    ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p
)
_BAND_TEXELS, _FEWEST_BANDS, _BANDS_PER_THREAD = 1 << 13, 8, 2
_NAP_SECONDS = 1e-4
_PLANE = struct.Struct("3q")


class Code(NamedTuple):
    address: int
    scratch_bytes: int
    down_columns: bool


class Launch(NamedTuple):
    """A compiled pass and its arguments."""

    code: Code
    variables: NDArray[np.int32]
    planes: Sequence[NDArray[Any]]
    """The images that it reads, then those that it writes."""


@cache
def load_driver() -> Any:
    return _SIGNATURE(load_function(_DRIVER))


def _address(plane: NDArray[Any]) -> int:
    # `plane.ctypes` takes three times as long, and a cutout has a hundred images.
    if plane.flags.writeable:
        return ctypes.addressof(ctypes.c_char.from_buffer(plane.data))
    return plane.ctypes.data


def _band(launch: Launch, threads: int) -> int:
    """The kernel's `band` argument."""
    height, width = launch.planes[-1].shape
    if launch.code.down_columns:
        return _BANDS_PER_THREAD * threads
    return max(1, min(_BAND_TEXELS // width, height // _FEWEST_BANDS))


def run_in_order(launches: Sequence[Launch], threads: int, stop: ctypes.c_int32) -> None:
    """Run the passes on `threads` threads, the caller's included, until they are done or `stop` is set."""
    distinct = {id(plane): plane for launch in launches for plane in launch.planes}
    places = {key: _PLANE.pack(_address(plane), *plane.shape[::-1]) for key, plane in distinct.items()}
    planes = np.frombuffer(b"".join([places[id(p)] for launch in launches for p in launch.planes]), np.int64)
    variables = np.concatenate([launch.variables for launch in launches])
    entries, next_planes, next_variables = [], planes.ctypes.data, variables.ctypes.data
    for launch in launches:
        entries += [launch.code.address, next_planes, next_variables, _band(launch, threads), 0, 0]
        next_planes += _PLANE.size * len(launch.planes)
        next_variables += launch.variables.nbytes
    passes, driver = np.array(entries, np.int64), load_driver()

    scratch_bytes = max(launch.code.scratch_bytes for launch in launches)
    own, *others = (scratch_memory(scratch_bytes) for _ in range(threads))

    def work(scratch: NDArray[np.uint8], *keep_alive: object) -> None:
        index, count, shared = 0, len(launches), (ctypes.byref(stop), scratch.ctypes.data)
        while (index := driver(passes.ctypes.data, index, count, *shared)) < count:
            time.sleep(_NAP_SECONDS)

    helpers = []
    # If the system gives no more threads, those that started do all the rows.
    with suppress(RuntimeError):
        for scratch in others:
            helper = Thread(target=work, args=(scratch, planes, variables), name="texelier-rows")
            helper.start()
            helpers.append(helper)
    work(own)
    for helper in helpers:
        helper.join()
