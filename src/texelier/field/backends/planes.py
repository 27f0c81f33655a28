"""Memory for images, reused once nothing refers to it, since touching new pages costs half a sprite."""

import weakref
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_SMALLEST, _LARGEST, _MOST_KEPT = 1 << 16, 1 << 24, 1 << 27
_CACHE_LINE = 64

# Finalizers run on any thread at any moment, so this takes no lock and relies on deque's atomic steps.
_spare: deque[NDArray[np.uint8]] = deque()


def _keep(block: NDArray[np.uint8]) -> None:
    _spare.append(block)
    with suppress(IndexError):
        while sum(kept.size for kept in list(_spare)) > _MOST_KEPT:
            _spare.popleft()


def _block(size: int) -> NDArray[np.uint8]:
    with suppress(IndexError):
        for _ in range(len(_spare)):
            block = _spare.pop()
            if block.size == size:
                return block
            _spare.appendleft(block)
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size]


def empty_plane(width: int, height: int, dtype: DTypeLike) -> NDArray[Any]:
    size = width * height * np.dtype(dtype).itemsize
    if not _SMALLEST <= size <= _LARGEST:
        return np.empty((height, width), dtype)
    block = _block(size)
    # Going through a memoryview makes this array the base of every later view, so it dies last.
    owner = np.frombuffer(block.data, dtype)
    weakref.finalize(owner, _keep, block).atexit = False
    return owner.reshape(height, width)
