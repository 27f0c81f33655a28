"""What the encoders share. Each is a program over one long row, in which an element is a 4×4 block."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from texelier.field import RGB, Field, Value, loop, select, to_float
from texelier.field.coordinates import TEXEL_X
from texelier.field.evaluation import array_backend
from texelier.field.image import materialize_together, source_image
from texelier.field.program import Program

T = TypeVar("T")
WordEncoder = Callable[[NDArray[np.uint8]], NDArray[np.int32]]
"""Contiguous RGBA pixels of whole blocks in, a row of words for each block out, on the calling thread."""

TEXELS = 16
ALL_TEXELS = 0xFFFF
"""A set of texels has a bit for each."""
WORST = 1e30
"""An error that any candidate beats."""
# Without this, a block's 16 texels lie a power of two apart and evict each other from the cache.
_ROW_PADDING = 80


def byte(texel: Field | int, channel: Field | int) -> Field:
    """One channel of one of the block's texels, which are numbered along its rows."""
    return source_image("texels", "int32").load(TEXEL_X, texel, "clamp") >> 8 * channel & 255


def color(texel: Field | int) -> RGB:
    """From 0 to 255."""
    return RGB(*(byte(texel, channel) for channel in range(3)))


def down_columns(count: Field) -> Field:
    """The texel that comes at `count` in ETC's order."""
    return (count & 3) << 2 | count >> 2


def look_up(table: str, row: Value, column: Value) -> Field:
    """An entry of one of the `tables` that `encoder` is given."""
    return source_image(table, "int32").load(column, row, "clamp")


def dot(a: RGB, b: RGB) -> Field:
    return a.r * b.r + a.g * b.g + a.b * b.b


def squared(vector: RGB) -> Field:
    return dot(vector, vector)


def each(function: Callable[..., Value], *colors: RGB) -> RGB:
    return RGB(*map(function, *colors))


def better(first: tuple[Field, T], second: tuple[Field, T]) -> tuple[Field, T]:
    """Of two candidates, each an error and a choice, the one with less error. The first wins a tie."""
    return select(second[0] < first[0], second, first)


def best_of(count: int, candidate: Callable[[Field], tuple[Field, T]], zero: Any) -> tuple[Field, T]:
    """The best `candidate(index)`, in a loop. `zero` has the form of a choice."""
    start: tuple[Field, T] = to_float(WORST), zero
    return loop(count, lambda index, best: better(best, candidate(index)), start)


def program_of(words: Sequence[Field]) -> Program:
    images = materialize_together([(word, "int32") for word in words])
    return Program({str(index): image for index, image in enumerate(images)})


def encoder(
    program: Program, tables: Mapping[str, NDArray[np.int32]], variables: Mapping[str, float] | None = None
) -> WordEncoder:
    def encode(rgba: NDArray[np.uint8]) -> NDArray[np.int32]:
        down, across = rgba.shape[0] // 4, rgba.shape[1] // 4
        count = down * across
        texels = np.zeros((TEXELS, count + _ROW_PADDING), np.int32)
        by_texel = rgba.view("<i4").reshape(down, 4, across, 4).transpose(1, 3, 0, 2)
        texels[:, :count].reshape(by_texel.shape)[:] = by_texel
        words = program.run(array_backend("cpu", 1), (count, 1), variables, {"texels": texels, **tables})
        return np.stack([word[0] for word in words.values()], axis=1)

    # Compile now, or every thread would at once.
    encode(np.zeros((4, 4, 4), np.uint8))
    return encode
