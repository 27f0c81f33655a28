"""Timing that all benchmarks share."""

import time


def best_ms(work, runs=5):
    """The shortest of several runs of `work()`, after one that warms it up."""
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) * 1e3
