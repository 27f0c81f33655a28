"""Bakes in compute shaders against the CPU's: `python -m benchmarks.gpu [SIZE]`."""

import sys
import time

import texelier as tx
from benchmarks.timing import best_ms
from texelier import gpu

NAMES = ("brick", "bark", "lava", "leaf")


def into_library(device, name, size):
    """Every map with its mips, finished on the device."""
    library = gpu.Library(device)
    gpu.bake_into(library, name, name, size)
    library.replace(name, {key: library[key] for key in library})
    device.wait()


def row(device, name, size):
    recipe = tx.recipe(name)
    cpu = best_ms(lambda: tx.bake(recipe, size), 3)
    cpu_mips = best_ms(lambda: tx.bake(recipe, size).with_mips(), 3)
    read_back = best_ms(lambda: tx.bake(recipe, size, backend="gpu"), 3)
    resident = best_ms(lambda: into_library(device, name, size), 3)
    start = time.thread_time()
    into_library(device, name, size)
    host = (time.thread_time() - start) * 1e3
    return (
        f"| {name} | {cpu:.0f} | {read_back:.0f} | {cpu / read_back:.2f}× "
        f"| {cpu_mips:.0f} | {resident:.0f} | {cpu_mips / resident:.2f}× | {host:.0f} |"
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
        "| Material | CPU | GPU, read back | Speed-up | CPU with mips | Into the library | Speed-up | Host |"
    )
    print("|---" * 8 + "|")
    for name in NAMES:
        print(row(device, name, size), flush=True)
    print("\nHost is the calling thread's CPU time to queue a bake into the library. No card can beat it.")


if __name__ == "__main__":
    main()
