"""`texelier model texture` on 100,000 triangles at 2048², from the command line to the written GLB."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.support.props import glb, grid

ROWS, COLUMNS, SIZE = 200, 250, 2048
MATERIALS = "brick", Path(__file__).parents[1] / "examples/stacks/worn_prop.toml"


def lumpy_ring(with_uvs):
    """A ring about 1.3 m across, with ridges and hollows."""
    v, u = np.mgrid[0 : 1 : (ROWS + 1) * 1j, 0 : 1 : (COLUMNS + 1) * 1j]
    around, over = 2 * np.pi * (u % 1), -2 * np.pi * (v % 1)
    tube = 0.22 - 0.05 * abs(np.sin(5 * around + np.sin(3 * over))) + 0.015 * np.sin(7 * over)
    radius = 0.45 + tube * np.cos(over)
    points = np.dstack([radius * np.sin(around), tube * np.sin(over), radius * np.cos(around)])
    down, right = (np.gradient(points, axis=axis) for axis in (0, 1))
    normals = np.cross(down, right)
    part = {
        "POSITION": grid(points),
        "NORMAL": grid(normals / np.linalg.norm(normals, axis=2, keepdims=True)),
    }
    return glb(part | ({"TEXCOORD_0": grid(np.dstack([u, v]))} if with_uvs else {}))


def seconds(*words):
    """By the clock, and on all cores together. Windows does not count the second."""
    start, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "texelier", *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


if __name__ == "__main__":
    print(f"| {2 * ROWS * COLUMNS:,} triangles, {SIZE}² | UVs | Takes | CPU time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        model, output = Path(folder, "ring.glb"), Path(folder, "out.glb")
        for material in MATERIALS:
            command = "model", "texture", model, output, "--material", material, "--size"
            for with_uvs in (True, False):
                model.write_bytes(lumpy_ring(with_uvs))
                if with_uvs:
                    seconds(*command, 32)  # Fills the cache of machine code.
                wall, cpu = seconds(*command, SIZE)
                uvs = "kept" if with_uvs else "unwrapped"
                print(f"| {Path(material).stem} | {uvs} | {wall:.1f} s | {cpu:.1f} s |")
