"""How time and memory grow with the size and the tile, and what a second thread gains."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import texelier as tx
from benchmarks.timing import best_in_turn_ms

SURFACES = ("brick", "brick.old", "lava")
RECIPES = (*SURFACES, "leaf")


def peak_and_returned_mb(name, size):
    maps = tx.bake(name, size)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return peak / 1e6, sum(texture.levels[0].nbytes for texture in maps.textures().values()) / 1e6


def time_row(name):
    one, two = best_in_turn_ms([partial(tx.bake, name, 2048, threads=count) for count in (1, 2)], 9)
    # The first small bake warms the caches that the large ones emptied.
    base, *large = best_in_turn_ms([partial(tx.bake, name, size) for size in (1024, 1024, 4096, 8192)], 3)[1:]
    return f"{one / two:.2f}× | {large[0] / 16 / base:.2f}× | {large[1] / 64 / base:.2f}×"


def cpu_ms(name, tile):
    start = time.process_time()
    tx.bake(name, 1024, tile=tile, threads=1)
    return (time.process_time() - start) * 1e3


def tile_row(name):
    side = tx.bake(name, 4).tile[0]
    rounds = [[cpu_ms(name, side * count) for count in (1, 10, 100)] for _ in range(6)]
    one, *large = map(min, zip(*rounds, strict=True))
    return f"{one / 1024**2 * 1e6:.0f} ns | {large[0] / one:.2f}× | {large[1] / one:.2f}×"


if __name__ == "__main__":
    # Memory comes first and from fresh processes, since a child inherits its parent's peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        memory = {name: list(pool.map(peak_and_returned_mb, [name] * 2, (4096, 8192))) for name in RECIPES}
    print(
        "| Recipe | 2 threads over 1, 2048² | Time per texel over 1024²: 4096² | 8192² | Peak, 4096² "
        "| Peak over the maps, 8192² |\n|---|---|---|---|---|---|"
    )
    for name, ((peak, _), (large_peak, returned)) in memory.items():
        print(f"| {name} | {time_row(name)} | {peak:.0f} MB | {large_peak / returned:.2f}× |")
    print(
        "\n| Recipe, 1024² | CPU time per texel, 1 classic tile | 10 a side | 100 a side |\n|---|---|---|---|"
    )
    for name in SURFACES:
        print(f"| {name} | {tile_row(name)} |")
