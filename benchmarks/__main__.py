"""Run every benchmark, or those named: `python -m benchmarks [NAME ...]`."""

import pkgutil
import subprocess
import sys
from pathlib import Path

HELPERS = {"__main__", "timing"}

if __name__ == "__main__":
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    for name in sys.argv[1:] or [name for name in found if name not in HELPERS]:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
