"""The `texelier` process. `cli.main` does the work, and leaves the interpreter's settings alone."""

import gc
import os

from texelier.cli import main

# Starting up makes over 100,000 objects and hardly any garbage, so Python's default of 700 collects in vain.
# The older generations follow sooner than by default, so that a long run still frees its cycles.
_GC_THRESHOLDS = 50_000, 2, 2


def run() -> int:
    # Looking for pydantic's plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.set_threshold(*_GC_THRESHOLDS)
    try:
        return main()
    finally:
        gc.freeze()  # Or Python looks for cycles among all of them as it exits.


if __name__ == "__main__":
    raise SystemExit(run())
