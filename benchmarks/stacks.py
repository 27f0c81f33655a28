"""What a stack costs beside its layers baked alone, and the memory of a large one."""

import resource
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import texelier as tx
from benchmarks.timing import best_in_turn_ms

TILE = "2.1m"
PLASTER = {"source": "stucco", "thickness": "12mm", "mask": {"patches": 0.55}}
MOSS = {"source": "moss", "mask": {"cavity": 0.3}}
WATER = {"source": "water", "fill": 0.3}
LEAVES = {"source": "leaf_sprite", "scatter": {"count": 40, "size": "9cm"}}
SNOW = {"source": "snow", "thickness": "2cm", "mask": {"ledges": 0.4, "patches": 0.7}}
PAINT = {"source": "paint", "mask": {"edges": 0.2, "invert": True}}
STACKS = {
    "brick.old, stucco, moss, water": ("brick.old", PLASTER, MOSS, WATER),
    "cobblestone, moss, water, leaves": ("cobblestone", MOSS, WATER, LEAVES),
    "plank, paint, moss, snow": ("plank", PAINT, MOSS, SNOW),
}
EIGHT = ("brick.old", {"source": "lava", "mask": {"cracks": 0.1}}, PLASTER, PAINT, MOSS, SNOW, WATER, LEAVES)


def alone(layer):
    recipe = tx.recipe(layer if isinstance(layer, str) else layer["source"])
    return partial(tx.bake, recipe, 1024, tile=TILE if recipe.family == "surface" else None)


def peak_mb():
    tx.bake(tx.stack(*EIGHT, tile=TILE), 4096)
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


warnings.filterwarnings("ignore", ".*rounding to whole pieces")

if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        peak = pool.submit(peak_mb).result()
    print("| Stack, 1024² | Takes | Its layers alone | Ratio |\n|---|---|---|---|")
    for name, layers in STACKS.items():
        stack = partial(tx.bake, tx.stack(*layers, tile=TILE), 1024)
        whole, *parts = best_in_turn_ms([stack, *map(alone, layers)], 9)
        print(f"| {name} | {whole:.0f} ms | {sum(parts):.0f} ms | {whole / sum(parts):.2f}× |")
    print(f"\nEight layers at 4096², one of them glowing, peak at {peak:.0f} MB.")
