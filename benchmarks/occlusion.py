"""A mesh's occlusion map, beside Cycles at equal samples. TEXELIER_BPY_PYTHON names a Python with `bpy`."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.support import shapes
from tests.support.cycles import PYTHON, cycles_bake
from texelier.meshes.layout import lay_out
from texelier.meshes.occlusion import occlusion
from texelier.meshes.scene import read_scene
from texelier.meshes.texels import rasterize

SIZE, SAMPLES = 512, 64


def bake(source):
    """From the file to padded pixels, and its wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    scene = read_scene(source)
    texels = rasterize(lay_out(scene, scene.parts, SIZE).triangles, SIZE)
    pixels = texels.image(occlusion(scene, texels, SAMPLES))
    return pixels, np.array([time.perf_counter() - wall, time.process_time() - cpu])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source = shapes.model_of(shapes.dunes(224, height=0.4)).save(Path(folder, "dunes.glb"))
        pixels, ours = bake(source)
        print(f"| 100,352 triangles, {SIZE}², {SAMPLES} samples | Seconds | CPU seconds |\n|---|---|---|")
        print("| Texelier | {:.1f} | {:.1f} |".format(*ours))
        if PYTHON:
            baked, theirs = cycles_bake("AO", SIZE, SAMPLES, 1000, source)
            print("| Cycles, without its import | {:.1f} | {:.1f} |".format(*theirs))
            print("| Texelier over Cycles | {:.2f}× | {:.2f}× |".format(*ours / theirs))
            print(f"\nThe two differ by {np.abs(pixels - baked[..., 0]).mean():.4f} on average.")
