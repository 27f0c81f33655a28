"""A pool of memory for images. Reusing a block saves the page faults of a fresh one."""

import weakref
from collections import deque
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_SMALLEST, _LARGEST, _MOST_KEPT = 1 << 16, 1 << 24, 1 << 27
_CACHE_LINE, _PAGE = 64, 4096
# A kernel reads whole vectors, so it may read up to one past the end of an image.
_PADDING = 128

# Finalizers run on any thread at any moment, so this takes no lock and relies on deque's atomic steps.
_spare: deque[NDArray[np.uint8]] = deque()
_places = count(0, 23 * _CACHE_LINE)


def _keep(block: NDArray[np.uint8]) -> None:
    _spare.append(block)
    with suppress(IndexError):
        excess = sum(map(len, list(_spare))) - _MOST_KEPT
        while excess > 0:
            excess -= len(_spare.popleft())


def _aligned(size: int) -> NDArray[np.uint8]:
    """Blocks start at different places in a page, or a pass's images would all compete for one cache set."""
    memory = np.empty(size + _PAGE + _PADDING, np.uint8)
    return memory[(next(_places) - memory.ctypes.data) % _PAGE :][:size]


def _block(size: int) -> NDArray[np.uint8]:
    with suppress(IndexError):
        for _ in range(len(_spare)):
            block = _spare.pop()
            if block.size == size:
                return block
            _spare.appendleft(block)
    return _aligned(size)


def empty_plane(width: int, height: int, dtype: DTypeLike) -> NDArray[Any]:
    size = width * height * np.dtype(dtype).itemsize
    if not _SMALLEST <= size <= _LARGEST:
        return np.ndarray((height, width), dtype, np.empty(width * height + _PADDING, dtype))
    block = _block(size)
    # Going through a memoryview makes this array the base of every later view, so it dies last.
    owner = np.frombuffer(block.data, dtype)
    weakref.finalize(owner, _keep, block).atexit = False
    return owner.reshape(height, width)


def scratch_memory(size: int) -> NDArray[np.uint8]:
    """At least `size` bytes, aligned to a cache line. Sizes are rounded up so that kernels share blocks."""
    rounded = 1 << size.bit_length()
    return empty_plane(rounded, 1, np.uint8) if _SMALLEST <= rounded <= _LARGEST else _aligned(rounded)
