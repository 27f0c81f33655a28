"""The `texelier` process. `cli.main` does the work, and leaves the interpreter's settings alone."""

import gc
import os
import sys

from texelier.cli import main

# A bake makes over 100,000 objects and hardly any garbage, so Python's default of 700 collects in vain.
# The older generations follow sooner than by default, so that a long run still frees its cycles.
_GC_THRESHOLDS = 200_000, 1, 1


def run() -> int:
    # Looking for pydantic's plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.set_threshold(*_GC_THRESHOLDS)
    try:
        return main()
    finally:
        # This spares a last search for cycles. OpenImageIO's bindings would report what it left as leaks.
        if "OpenImageIO" not in sys.modules:
            gc.freeze()


if __name__ == "__main__":
    raise SystemExit(run())
