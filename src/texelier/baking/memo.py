"""`Memo`: results kept for reuse, up to a number of bytes."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from texelier.forking import new_lock

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """The least recently used go first. The newest stays, however large it is. Threads may share one."""

    def __init__(self, most_bytes: int, most_entries: int = 1024) -> None:
        self._most_bytes, self._most_entries = most_bytes, most_entries
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = new_lock()
        self.bytes = 0

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            self.bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while len(self._entries) > (1 if self.bytes > self._most_bytes else self._most_entries):
                self.bytes -= self._entries.popitem(last=False)[1][1]
