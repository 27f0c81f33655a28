"""What a library keeps of its latest bakes, so that doing one again with other numbers is cheap."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

MOST_BAKES, MOST_BYTES = 4, 1 << 30

Bake = TypeVar("Bake")
_lent: ContextVar["Scratch | None"] = ContextVar("lent", default=None)


class Scratch:
    """Recorded bakes, the least recently used first. Each tells its `nbytes`."""

    def __init__(self) -> None:
        self._bakes: OrderedDict[Hashable, Any] = OrderedDict()

    @property
    def nbytes(self) -> int:
        return sum(bake.nbytes for bake in self._bakes.values())

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Make `kept` use this. A texture's `make` is given only a device, which libraries may share."""
        token = _lent.set(self)
        try:
            yield
        finally:
            _lent.reset(token)

    def trim(self, room: int | None = None) -> None:
        most = MOST_BYTES if room is None else min(room, MOST_BYTES)
        while self._bakes and (len(self._bakes) > MOST_BAKES or self.nbytes > most):
            self._bakes.popitem(last=False)

    def clear(self) -> None:
        self._bakes.clear()


def kept(key: Hashable, record: Callable[[], Bake]) -> Bake:
    """The bake known by `key` to the library that is making a texture, recorded if there is none."""
    scratch = _lent.get() or Scratch()
    if key not in scratch._bakes:
        scratch.trim()
        scratch._bakes[key] = record()
    scratch._bakes.move_to_end(key)
    bake: Bake = scratch._bakes[key]
    return bake
