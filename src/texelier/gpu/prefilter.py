"""The split-sum method for image-based lighting: a prefiltered environment and a BRDF table.

Maps are equirectangular: row 0 is straight up (+Y), and the middle looks along −Z, with +X to its right.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

HEIGHT = 512
LEVELS = 6
ROUGHNESS_CURVE = 1.5
"""Level i is blurred for a roughness of (i / 5) ** 1.5, which keeps each lobe a few of its texels wide."""
SMOOTHEST_SHEEN = 0.07
"""The roughness below which sheen is a rim too thin to draw."""


def _polar_angles(height: int) -> NDArray[np.float64]:
    return (np.arange(height) + 0.5) * np.pi / height


def directions(height: int) -> Floats:
    """The unit vector at the centre of each texel of a map that is twice as wide as `height`."""
    polar = _polar_angles(height)[:, None]
    around = (np.arange(2 * height) + 0.5) * np.pi / height - np.pi
    parts = np.sin(polar) * np.sin(around), np.cos(polar), -np.sin(polar) * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), axis=-1, dtype=np.float32)


def _overlaps(old_edges: NDArray[np.float64], new_edges: NDArray[np.float64]) -> Floats:
    """How much of each new interval (a row) each old interval (a column) covers."""
    covered = np.diff(np.clip(old_edges, new_edges[:-1, None], new_edges[1:, None]), axis=1)
    return np.asarray(covered / covered.sum(axis=1, keepdims=True), np.float32)


def resized(radiance: Floats, height: int) -> Floats:
    """The map at another size, averaged by solid angle so that even a sun of one texel keeps its power."""
    rows, columns, _ = radiance.shape
    if (rows, columns) == (height, 2 * height):
        return radiance
    down = _overlaps(*(-np.cos(np.linspace(0, np.pi, count + 1)) for count in (rows, height)))
    across = _overlaps(*(np.linspace(0, 1, count + 1) for count in (columns, 2 * height)))
    shorter = np.tensordot(down, radiance, axes=1)
    return np.asarray(np.tensordot(shorter, across, axes=(1, 1)).transpose(0, 2, 1))


def blurred(radiance: Floats, roughness: float) -> Floats:
    """The map convolved with the GGX lobe seen head-on. At roughness 1 that is irradiance over π.

    Between two rows the lobe depends only on the difference in longitude, so an FFT gives the whole sum
    over all texels, with none of the speckle that sampling leaves around a sun.
    """
    height, width, _ = radiance.shape
    polar = _polar_angles(height)
    spectrum = np.fft.rfft(radiance.astype(np.float64), axis=1)
    sideways = np.sin(polar)[:, None] * np.cos(np.arange(width) * 2 * np.pi / width)
    result = np.empty_like(radiance)
    for row, angle in enumerate(polar[: height // 2]):
        cosine = np.cos(angle) * np.cos(polar)[:, None] + np.sin(angle) * sideways
        distribution = 1 / (1 + (1 + cosine) / 2 * (roughness**4 - 1)) ** 2
        weights = distribution * np.maximum(cosine, 0) * np.sin(polar)[:, None]
        kernel = np.fft.rfft(weights / weights.sum(), axis=1).real
        # The row as far below the horizon has the same lobe, upside down.
        for target, lobe in ((row, kernel), (-1 - row, kernel[::-1])):
            result[target] = np.fft.irfft(np.einsum("rf,rfc->fc", lobe, spectrum), width, axis=0)
    return np.maximum(result, 0)


def prefiltered(radiance: Floats) -> list[Floats]:
    """A mip chain from mirror to fully rough."""
    sharp = [resized(radiance, HEIGHT)]
    for level in range(1, LEVELS):
        sharp.append(resized(sharp[-1], HEIGHT >> level))
    # Level 1's lobe is no wider than its texels, so halving has already blurred it enough.
    return [
        image if level < 2 else blurred(image, (level / (LEVELS - 1)) ** ROUGHNESS_CURVE)
        for level, image in enumerate(sharp)
    ]


@cache
def brdf_table(size: int = 32, samples: int = 512) -> Floats:
    """Reflectance under uniform light, as `f0 * red + green`. Columns are N·V, and rows roughness."""
    steps = (np.arange(size, dtype=np.float32) + 0.5) / size
    n_v, alpha2 = steps[None, :, None], steps[:, None, None] ** 4
    # Half vectors are drawn from GGX on a Fibonacci lattice.
    share = (np.arange(samples, dtype=np.float32) + 0.5) / samples
    around = np.cos(np.arange(samples) * np.pi * (3 - np.sqrt(5))).astype(np.float32)
    n_h = np.sqrt((1 - share) / (1 - share + alpha2 * share))
    v_h = np.clip(np.sqrt((1 - n_v**2) * (1 - n_h**2)) * around + n_v * n_h, 0, 1)
    n_l = np.maximum(2 * v_h * n_h - n_v, 0)
    visibility = 0.5 / (
        n_l * np.sqrt(n_v**2 * (1 - alpha2) + alpha2) + n_v * np.sqrt(n_l**2 * (1 - alpha2) + alpha2)
    )
    weight, fresnel = 4 * visibility * n_l * v_h / n_h, (1 - v_h) ** 5
    return np.stack([(weight * (1 - fresnel)).mean(axis=2), (weight * fresnel).mean(axis=2)], axis=-1)


@cache
def sheen_table(size: int = 32, steps: int = 24) -> Floats:
    """The directional albedo of white sheen, laid out as `brdf_table` is."""
    n_v = (np.arange(size, dtype=np.float32) + 0.5) / size
    power = np.maximum(n_v, SMOOTHEST_SHEEN)[:, None, None] ** -2
    # Light samples are denser toward the horizon, where the lobe lies.
    root, turn = (part.ravel() for part in (np.indices((steps, steps), np.float32) + 0.5) / steps)
    n_v, n_l = n_v[:, None], root**2
    v_l = np.sqrt((1 - n_v**2) * (1 - n_l**2)) * np.cos(np.pi * turn) + n_v * n_l
    sine2 = np.maximum(1 - (n_v + n_l) ** 2 / (2 + 2 * v_l), 0)
    weight = n_l / (4 * (n_l + n_v - n_l * n_v)) * 2 * root
    return np.asarray(((2 + power) * sine2 ** (power / 2) * weight).mean(axis=2), np.float32)
