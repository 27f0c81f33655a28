"""2-D fractal noise on one thread, beside FastNoiseLite's."""

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType, NoiseType

from benchmarks.timing import best_ms
from texelier.field import materialize, texel_uv
from texelier.field.backends.cpu import CpuBackend
from texelier.field.program import Program
from texelier.patterns import fractal

SIZE, OCTAVES = 1024, 6

if __name__ == "__main__":
    rival = FastNoiseLite(1)
    rival.noise_type = NoiseType.NoiseType_Perlin
    rival.fractal_type = FractalType.FractalType_FBm
    rival.fractal_octaves = OCTAVES
    points = np.mgrid[:SIZE, :SIZE].reshape(2, -1).astype(np.float32)
    program = Program({"noise": materialize(fractal(texel_uv(), 10, OCTAVES, 1))})

    theirs = best_ms(lambda: rival.gen_from_coords(points))
    ours = best_ms(lambda: program.run(CpuBackend(1), (SIZE, SIZE)))
    print(f"{OCTAVES} octaves at {SIZE}²: {ours:.1f} ms, FastNoiseLite {theirs:.1f} ms: {theirs / ours:.1f}×")
