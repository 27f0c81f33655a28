"""Running out of memory in a bake, told as one line that says how much the bake needs."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike

from texelier.baking.running import Baked, run
from texelier.errors import TexelierError
from texelier.field.kernel import Backend
from texelier.recipes import Recipe


class OutOfMemory(TexelierError, MemoryError):
    """A bake for which the process could not get enough memory."""


class _Tally:
    """A back end that runs nothing, and counts the bytes of the images that are alive at once."""

    writes_in_place = True

    def __init__(self) -> None:
        self.held = self.peak = 0

    def allocate(self, width: int, height: int, storage: DTypeLike) -> "_Share":
        return _Share(self, (height, width), np.dtype(storage).itemsize)

    def size_of(self, buffer: Any) -> tuple[int, int]:
        return buffer.shape[1], buffer.shape[0]

    def execute(self, *_: object) -> None:
        self.peak = max(self.peak, self.held)

    def finish(self) -> None:
        pass


class _Share:
    def __init__(self, tally: _Tally, shape: tuple[int, int], itemsize: int) -> None:
        self._tally, self.shape, self._size = tally, shape, math.prod(shape) * itemsize
        tally.held += self._size

    def __del__(self) -> None:
        self._tally.held -= self._size


def peak_bytes(recipe: Recipe, size: tuple[int, int]) -> int:
    """The most that a bake's images hold at once."""
    tally = _Tally()
    run(cast("Backend[Any]", tally), recipe, size)
    return tally.peak


def dry_run(recipe: Recipe, size: tuple[int, int]) -> Baked:
    """Which images and numbers a bake would give. Nothing is compiled or computed."""
    return run(cast("Backend[Any]", _Tally()), recipe, size)


@contextmanager
def explaining_memory(recipe: Recipe, size: tuple[int, int], writing: bool = False) -> Iterator[None]:
    try:
        yield
    except OutOfMemory:
        raise
    except MemoryError as error:
        mebibytes = math.ceil(peak_bytes(recipe, size) / 2**20)
        needs = f"{mebibytes:,} MiB for its images" + ", and about as much again to encode them" * writing
        raise OutOfMemory(
            f"out of memory: {recipe.generator_name()} at {size[0]}×{size[1]} needs {needs}; "
            "choose a smaller size, or free some memory"
        ) from error
