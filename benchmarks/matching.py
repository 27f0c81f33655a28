"""How like real materials are their matches? `python -m benchmarks.matching [--count N] [--pictures DIR]`.

The swatches are ambientCG's colour maps at 128 pixels, from `../shared/looks/library`. Likeness is the
cosine between DINOv2's embeddings of a swatch and of its match's colour map, as `resemble.py` takes it.
The search does not use it. Its few weights were chosen on even-numbered swatches, and this draws odd ones.
"""

import argparse
import importlib.util
import runpy
import time
import warnings
from pathlib import Path

import numpy as np

import texelier as tx
from texelier import evolution
from texelier.evolution.sheets import choice_sheet

TOOL = Path(__file__).parents[2] / "shared" / "tools" / "resemble.py"


def likeness(tool, swatch, recipes):
    with warnings.catch_warnings(action="ignore"):
        bakes = [tool["as_swatch"](np.asarray(tx.bake(recipe, 512).albedo)) for recipe in recipes]
    wanted, *got = tool["embed"]([swatch, *bakes])
    return [float(wanted @ each) for each in got]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=24, help="how many swatches")
    parser.add_argument("--draw", type=int, default=0, help="pick other swatches")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save each swatch's sheet")
    args = parser.parse_args()
    if not (TOOL.exists() and all(map(importlib.util.find_spec, ["huggingface_hub", "safetensors"]))):
        return print("Not measured: it needs ../shared, and the packages huggingface_hub and safetensors")
    tool = runpy.run_path(str(TOOL))
    kinds, swatches = tool["read_library"](tool["LIBRARY"])
    print("| Swatch | First match | Its likeness | Best on the sheet | CPU seconds |")
    print("|---" * 5 + "|")
    rows = []
    for number in np.random.default_rng(args.draw).permutation(range(1, len(kinds), 2))[: args.count]:
        start = time.process_time()
        matches = evolution.match_any(tx.Texture(swatches[number].copy()))
        seconds = time.process_time() - start
        scores = likeness(tool, swatches[number], [found.recipe for found in matches])
        rows.append((scores[0], max(scores), seconds))
        print(
            f"| {kinds[number]} {number} | {matches[0].preset} "
            f"| {scores[0]:.2f} | {max(scores):.2f} | {seconds:.0f} |",
            flush=True,
        )
        if args.pictures:
            tx.save(choice_sheet([found.picture for found in matches]), args.pictures / f"{number}.png")
    print("| Mean | | {:.3f} | {:.3f} | {:.0f} |".format(*np.mean(rows, axis=0)))
    print("| Standard error | | {:.3f} | {:.3f} | {:.1f} |".format(*np.std(rows, axis=0) / len(rows) ** 0.5))


if __name__ == "__main__":
    main()
