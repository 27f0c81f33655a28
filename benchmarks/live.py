"""How long a 60 Hz loop is held up by a background bake, and what a hit in the file cache saves."""

import tempfile
import time

import texelier as tx
from benchmarks.timing import best_ms
from texelier import gpu, live

FRAME = 1 / 60


def frame_stall_ms(due, work):
    """Sleep until `due`, do a frame's `work`, and say how long after `due` it ended."""
    time.sleep(max(0.0, due - time.perf_counter()))
    work()
    return (time.perf_counter() - due) * 1e3


def stalls_ms(recipe, baker):
    """Of every frame, from the one that asks for the material to the one that gets its maps."""
    materials = []
    stalls = [
        frame_stall_ms(
            time.perf_counter() + FRAME,
            lambda: materials.append(live.LiveMaterial(gpu.Library(), recipe, 2048, baker=baker)),
        )
    ]
    while materials[0].recipe is None:
        stalls.append(frame_stall_ms(time.perf_counter() + FRAME, materials[0].current))
    return stalls


def stall_row(label, stalls):
    print(f"| {label} | {len(stalls)} | {sorted(stalls)[len(stalls) // 2]:.2f} ms | {max(stalls):.2f} ms |")


def cache_row(name, folder):
    recipe, cached = tx.recipe(name), live.Baker(cache=folder)
    baked = best_ms(lambda: tx.bake(recipe).with_mips())
    # Nothing keeps the maps between runs, and a file store reads and checks its file on every hit.
    hit = best_ms(lambda: cached.submit(recipe).result())
    print(f"| {name} | {baked:.1f} ms | {hit:.1f} ms | {baked / hit:.1f}× |")


if __name__ == "__main__":
    baker, recipes = live.Baker(), [tx.recipe("brick", seed=seed) for seed in range(11)]
    print("| 60 Hz loop, 2048² brick with mips | Frames | Median stall | Longest |\n|---|---|---|---|")
    stall_row("No bake", [frame_stall_ms(time.perf_counter() + FRAME, lambda: None) for _ in range(120)])
    stall_row("The process's first, which traces it", stalls_ms(recipes[0], baker))
    stall_row("Ten more", [stall for recipe in recipes[1:] for stall in stalls_ms(recipe, baker)])

    print("\n| 1024² with mips | Bake | File-cache hit | Gain |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("brick", "brick.old", "bark"):
            cache_row(name, folder)
