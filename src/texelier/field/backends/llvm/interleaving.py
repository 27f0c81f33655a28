"""Order a block's tasks so that the CPU has other work while it waits for a result.

In depth-first order a graph is one long chain after another, and a CPU looks too few instructions ahead to
overlap them. This is list scheduling over a short window, so that few more values are live at once.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from texelier.field.node import Node

T = TypeVar("T")

_WINDOW = 48
# In cycles, as on recent x86 and Arm cores.
_ISSUE = 0.6
_LATENCIES = {"div": 14, "sqrt": 20, "load": 4} | dict.fromkeys(
    ("add", "sub", "mul", "floor", "to_float", "to_int"), 3
)


def interleaved(tasks: Sequence[T], needs: Callable[[T], Iterable[T]]) -> list[T]:
    """`tasks` come after those that they need. Only nodes move, and none past a task that branches."""
    ready_at: dict[T, float] = {}
    waiting, now = [(task, list(needs(task))) for task in reversed(tasks)], 0.0
    while waiting:
        choice, start = -1, None
        for place in range(-1, -min(_WINDOW, len(waiting)) - 1, -1):
            task, needed = waiting[place]
            if not isinstance(task, Node) or start == now:
                break
            if all(other in ready_at for other in needed):
                earliest = max([now, *(ready_at[other] for other in needed)])
                if start is None or earliest < start:
                    choice, start = place, earliest
        task, now = waiting.pop(choice)[0], start or now
        ready_at[task] = now + (_LATENCIES.get(task.op, 1) if isinstance(task, Node) else 0)
        now += _ISSUE
    return list(ready_at)
