"""Whole commands, beside a Python that only imports NumPy."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import best_in_turn_ms

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, even where the shell forbids writing any.
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(Path(folder, "pyc")),
        }

        def python(*words, cache=folder):
            variables = environment | {"TEXELIER_CACHE_DIR": cache}
            subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL, env=variables)

        def bake(size, *options, **cache):
            python("-m", "texelier", "bake", "brick", "--size", str(size), "-o", folder, *options, **cache)

        commands = {
            '`python -c "import numpy"`': partial(python, "-c", "import numpy"),
            "`texelier --help`": partial(python, "-m", "texelier", "--help"),
            "`texelier bake brick --size 1024`, with no compiled kernel on disk": lambda: bake(
                1024, cache=tempfile.mkdtemp(dir=folder)
            ),
            "the same, repeated": partial(bake, 1024),
            "`texelier bake brick --size 2048`, repeated": partial(bake, 2048),
            "the same with `--format ktx2 --codec auto`": partial(
                bake, 2048, "--format", "ktx2", "--codec", "auto"
            ),
        }
        times = best_in_turn_ms(commands.values())
        print("| Command | ms | Over `import numpy` |\n|---|---|---|")
        for label, spent in zip(commands, times, strict=True):
            print(f"| {label} | {spent:.0f} | {spent / times[0]:.1f}× |")
