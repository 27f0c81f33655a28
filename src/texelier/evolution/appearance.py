"""Feature vectors for a picture's colours, and for the appearance of a card or sprite.

They are scaled so that the squared distance between two vectors measures how different the pictures look.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from texelier.evolution.shading import Picture, halved

Numbers = NDArray[np.float32]

# Björn Ottosson's Oklab, in which equal steps look about equally large.
_TO_CONES = np.array(
    [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]], np.float32
)
_TO_OKLAB = np.array(
    [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80867]], np.float32
)
# Keeps noise in the blacks from counting as much as the cube root would make it.
_FLARE = 0.004
# Directions through Oklab. Hue counts double, because light changes it less than it changes lightness.
_SLICES = np.array(
    [[1, 0, 0], [0, 2, 0], [0, 0, 2], [0.7, 1.4, 0], [0.7, -1.4, 0], [0.7, 0, 1.4], [0.7, 0, -1.4]],
    np.float32,
)
_RANKS = np.array([0.01, 0.03, 0.07, 0.13, 0.22, 0.35, 0.5, 0.65, 0.78, 0.87, 0.93, 0.97, 0.99])
_FAINTEST = 0.002
_COLOR_WEIGHT, _SPECTRUM_WEIGHT, _TINT_WEIGHT, _SPOT_WEIGHT, _LAYOUT_WEIGHT = 30.0, 2.5, 0.7, 1.0, 45.0


def product(matrix: Numbers, other: Numbers) -> Numbers:
    """`matrix @ other` without BLAS, whose threads would spin between these many small products."""
    return np.asarray(np.einsum("ij,j...->i...", matrix, other))


def quantiles(rows: Numbers) -> Numbers:
    return np.sort(rows)[..., (_RANKS * rows.shape[-1]).astype(int)]


def _weighted(numbers: Numbers, weight: float) -> Numbers:
    return numbers.ravel() * np.float32(weight / numbers.size**0.5)


@cache
def window(side: int) -> Numbers:
    """Fades the edges, where a photo does not tile."""
    inside = np.minimum(np.arange(side) + 0.5, side - 0.5 - np.arange(side)) / side
    fade = np.sin(np.minimum(inside * 8, 1) * np.pi / 2) ** 2
    return np.outer(fade, fade).astype(np.float32)


@cache
def _bands(side: int, per_octave: int, headings: int) -> tuple[Numbers, Numbers]:
    """Overlapping patches of the spectrum, by frequency and orientation, and a weight for each."""
    down, across = np.meshgrid(np.fft.fftfreq(side, 1 / side), np.arange(side // 2 + 1), indexing="ij")
    octave = np.log2(np.maximum(np.hypot(down, across), 0.1)).ravel()
    heading = np.arctan2(down, across).ravel() / np.pi * headings
    centres = np.arange(1, np.log2(side / 2), 1 / per_octave)
    rings = np.maximum(1 - abs(octave - centres[:, None]) * per_octave, 0)
    turn = (heading - np.arange(headings)[:, None]) % headings
    wedges = np.maximum(1 - turn, 0) + np.maximum(1 - (headings - turn), 0)
    bands = (rings[:, None] * wedges).reshape(-1, octave.size)
    # A band with few frequency bins varies a lot between seeds.
    waves = bands.sum(axis=1)
    return bands.astype(np.float32), np.sqrt(waves / (waves + 8)).astype(np.float32)


def _power(planes: Picture) -> Numbers:
    side = planes.shape[-1]
    waves = np.fft.rfft2((planes - planes.mean(axis=(1, 2), keepdims=True)) * window(side), norm="forward")
    return np.asarray((waves.real**2 + waves.imag**2).sum(axis=0), np.float32).ravel()


def _spectrum(power: Numbers, side: int, per_octave: int, headings: int) -> Numbers:
    """The shape of the spectrum, then its level, which counts for little since the light decides it."""
    bands, trust = _bands(side, per_octave, headings)
    levels = 0.5 * np.log(product(bands, power) + _FAINTEST**2 / (per_octave * headings))
    return np.asarray(trust * (levels - 0.6 * levels.mean()), np.float32)


def _spots(lightness: Picture) -> Numbers:
    """At each scale, how far texels stand out from their neighbours. It tells cracks from clouds."""
    scales = []
    while len(lightness) >= 16:
        around = lightness[:-2, 1:-1] + lightness[2:, 1:-1] + lightness[1:-1, :-2] + lightness[1:-1, 2:]
        detail = (lightness[1:-1, 1:-1] - 0.25 * around).ravel()
        scales.append(quantiles(detail)[1:-1] / (detail.std() + _FAINTEST))
        lightness = halved(lightness)
    return np.array(scales, np.float32)


def to_oklab(picture: Picture) -> Numbers:
    """Three rows, with a column for each texel."""
    return product(_TO_OKLAB, np.cbrt(product(_TO_CONES, picture.reshape(3, -1)) + _FLARE))


def palette(oklab: Numbers) -> Numbers:
    """The colour distribution, as quantiles."""
    return _weighted(quantiles(product(_SLICES, oklab)), _COLOR_WEIGHT)


def describe_cutout(picture: Picture) -> Numbers:
    """The features of a square picture of one subject, whose side is a power of two. Its layout counts."""
    side, oklab = picture.shape[-1], to_oklab(picture)
    planes = oklab.reshape(3, side, side)
    power = _power(planes[:1])
    parts = [
        palette(oklab),
        _weighted(_spectrum(power, side, 3, 1), _SPECTRUM_WEIGHT),
        _weighted(_spectrum(power, side, 2, 6), _SPECTRUM_WEIGHT * 0.7),
        _weighted(_spectrum(_power(halved(planes[1:])), side // 2, 1, 1), _TINT_WEIGHT),
        _weighted(_spots(planes[0]), _SPOT_WEIGHT),
    ]
    while planes.shape[-1] > 16:
        planes = halved(planes)
    return np.concatenate([*parts, _weighted(planes, _LAYOUT_WEIGHT)])
