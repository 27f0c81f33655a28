"""Timing that all benchmarks share."""

import time


def once_ms(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def best_ms(work, runs=5):
    """The shortest of several runs of `work()`, after one that warms it up."""
    work()
    return min(once_ms(work) for _ in range(runs))


def best_in_turn_ms(works, runs=5):
    """`best_ms` of each. They take turns, so that a busy spell on the machine falls on all alike."""
    rounds = [[once_ms(work) for work in works] for _ in range(1 + runs)]
    return [min(times) for times in zip(*rounds[1:], strict=True)]
