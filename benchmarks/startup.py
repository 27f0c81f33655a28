"""Whole commands, beside a Python that only imports NumPy."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import best_ms

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        command = Path(sys.executable).with_name("texelier")
        bake = [command, "bake", "brick", "--size", "1024", "-o", folder]

        def run(words, cache=folder):
            environment = os.environ | {"TEXELIER_CACHE_DIR": cache}
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL, env=environment)

        numpy = best_ms(lambda: run([sys.executable, "-c", "import numpy"]), 9)
        print(f"| Command | ms | Over `import numpy` ({numpy:.0f} ms) |\n|---|---|---|")
        for label, work in {
            "`texelier --help`": lambda: run([command, "--help"]),
            "`texelier bake brick --size 1024`, empty cache": lambda: run(bake, tempfile.mkdtemp(dir=folder)),
            "the same, repeated": lambda: run(bake),
        }.items():
            spent = best_ms(work)
            print(f"| {label} | {spent:.0f} | {spent / numpy:.1f}× |")
