"""A library's latest recorded bakes and their scratch images, kept for replay with other numbers."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

MOST_BAKES, MOST_BYTES = 4, 1 << 30

Bake = TypeVar("Bake")


class RecordedBakes:
    """Recorded bakes, the least recently used first. Each has `nbytes`."""

    def __init__(self) -> None:
        self._bakes: OrderedDict[Hashable, Any] = OrderedDict()

    @property
    def nbytes(self) -> int:
        return sum(bake.nbytes for bake in self._bakes.values())

    def get(self, key: Hashable, record: Callable[[], Bake]) -> Bake:
        if key not in self._bakes:
            self.trim()
            self._bakes[key] = record()
        self._bakes.move_to_end(key)
        bake: Bake = self._bakes[key]
        return bake

    def trim(self, room: int | None = None) -> None:
        most = MOST_BYTES if room is None else min(room, MOST_BYTES)
        while self._bakes and (len(self._bakes) > MOST_BAKES or self.nbytes > most):
            self._bakes.popitem(last=False)

    def clear(self) -> None:
        self._bakes.clear()
