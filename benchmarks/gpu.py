"""Bakes in compute shaders against the CPU's: `python -m benchmarks.gpu [SIZE]`."""

import sys
import time
from itertools import count

import texelier as tx
from benchmarks.timing import best_ms
from texelier import gpu

NAMES = ("brick", "bark", "lava", "leaf")


def into_library(library, recipe, size):
    """Bake every map with its mips, finished on the device. Gives the thread's CPU time to queue that."""
    library.replace("maps", {})
    library.collect()
    start = time.thread_time()
    gpu.bake_into(library, "maps", recipe, size)
    library.replace("maps", {key: library[key] for key in library})
    host = (time.thread_time() - start) * 1e3
    library.device.wait()
    return host


def row(device, name, size):
    recipe = tx.recipe(name)
    cpu = best_ms(lambda: tx.bake(recipe, size), 3)
    cpu_mips = best_ms(lambda: tx.bake(recipe, size).with_mips(), 3)
    read_back = best_ms(lambda: tx.bake(recipe, size, backend="gpu"), 3)
    into_library(gpu.Library(device), recipe, size)
    library = gpu.Library(device)
    first = into_library(library, recipe, size)
    recipes, host = (tx.recipe(name, seed=seed) for seed in count(1)), []
    resident = best_ms(lambda: host.append(into_library(library, next(recipes), size)), 3)
    return (
        f"| {name} | {cpu:.0f} | {read_back:.0f} | {cpu / read_back:.2f}× "
        f"| {cpu_mips:.0f} | {resident:.0f} | {cpu_mips / resident:.2f}× | {first:.0f} | {min(host):.1f} |"
    )


def main():
    try:
        device = gpu.default_device()
    except gpu.NoAdapter as error:
        return print(f"Not measured: {error}")
    size = int(sys.argv[1]) if sys.argv[1:] else 1024 if device.is_software else 4096
    kind = "SOFTWARE, run by the CPU: these are not a card's times" if device.is_software else "hardware"
    print(f"Adapter: {device.name} ({kind}). {size}², milliseconds, shaders already compiled.\n")
    print(
        "| Material | CPU | GPU, read back | Speed-up | CPU with mips | Into the library | Speed-up "
        "| Host, first | Host, again |"
    )
    print("|---" * 9 + "|")
    for name in NAMES:
        print(row(device, name, size), flush=True)
    print(
        "\nInto the library is a bake that is repeated with another seed. Host is the calling thread's "
        "CPU time to queue it, without freeing the old maps. No card can beat it."
    )


if __name__ == "__main__":
    main()
