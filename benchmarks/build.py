"""`texelier build` over 1,000 items: in full, with nothing to do, and with one output missing."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import best_ms, once_ms

PROJECT = """version = 1
[[recipes]]
source = "brick"
seeds = "1..1000"
sample = {{ scale = [3, 9], mortar_size = [0.03, 0.1] }}
size = {size}
"""


def measure(folder, size):
    (folder / "texelier.toml").write_text(PROJECT.format(size=size))

    def build(expected):
        command = [Path(sys.executable).with_name("texelier"), "build", folder]
        assert subprocess.check_output(command, text=True).startswith(f"{expected:,} built")

    def mend():
        (folder / "out" / "brick_0500_albedo.png").unlink()
        build(1)

    return once_ms(lambda: build(1000)), best_ms(lambda: build(0)), best_ms(mend, 3)


if __name__ == "__main__":
    print(
        "| 1,000 PNG materials | Full build, s | Nothing to do, s | One item to redo, s |\n|---|---|---|---|"
    )
    for size in map(int, sys.argv[1:] or (256, 512)):
        with tempfile.TemporaryDirectory() as folder:
            full, *others = measure(Path(folder), size)
        shares = " | ".join(f"{spent / 1e3:.2f} ({spent / full:.1%})" for spent in others)
        print(f"| {size}² | {full / 1e3:.1f} | {shares} |")
