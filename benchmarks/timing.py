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
