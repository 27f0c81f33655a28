"""A surface's appearance as a feature vector that does not depend on where each brick or stain lies.

The squared distance between two vectors measures how different the pictures look. The measure is the same for
every generator, so distances can be compared across them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from texelier.evolution.appearance import Numbers, palette, product, quantiles, to_oklab
from texelier.evolution.shading import Picture
from texelier.evolution.structure import pattern_of

# Each is about one over the group's spread across the presets, and more for those that tell kinds apart.
_WEIGHTS = {
    "sizes": 0.55, "peaks": 1.5, "straightness": 0.85, "repeats": 3.5,
    "edge sizes": 0.55, "edge peaks": 0.9, "edge straightness": 0.95, "edge repeats": 3.7,
    "level": 1.1, "heading": 1.55, "sparseness": 0.9, "polarity": 2.6, "shape": 1.25, "alignment": 3.1,
    "runs": 1.1, "patchiness": 0.6, "contrast": 2.0, "tones": 0.6, "variety": 0.9,
}  # fmt: skip
_SHADE_WEIGHTS = np.array([4.5, 12, 12], np.float32)
_HUE_GAIN = np.array([[1], [1.5], [1.5]], np.float32)
_GRAIN = 0.003


class Signature(NamedTuple):
    pattern: Numbers
    """What a change of colour leaves much as it was."""
    shade: Numbers
    """The mean lightness and hue, which hint at the kind of material."""
    palette: Numbers


@cache
def _lighting_basis(side: int) -> Numbers:
    """An orthonormal basis for lighting gradients and vignetting."""
    down, across = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j].reshape(2, -1)
    basis = np.array([down, across, down**2 + across**2])
    basis -= basis.mean(axis=1, keepdims=True)
    return np.asarray(basis / np.linalg.norm(basis, axis=1, keepdims=True), np.float32)


@cache
def _grain(side: int) -> Picture:
    """Faint noise for every picture. It drowns detail that is too faint to see, or to survive a JPEG."""
    noise = np.random.default_rng(0).normal(0, _GRAIN, (side, side))
    return np.asarray(noise, np.float32)


def signature(picture: Picture) -> Signature:
    """The signature of a square picture whose side is a power of two, from 32 up."""
    side, oklab = picture.shape[-1], to_oklab(picture)
    basis = _lighting_basis(side)
    oklab *= np.exp(product(basis.T, -product(basis, np.log(oklab[0]))))
    mean = oklab.mean(axis=1)
    centred = (oklab - mean[:, None]) * _HUE_GAIN
    scatter = np.einsum("ik,jk->ij", centred, centred) / side**2
    # The pattern is read along the colours' main axis, since red and grey pavers may be equally light.
    variances, axes = np.linalg.eigh(scatter + np.diag([_GRAIN**2, 0, 0]))
    main = np.asarray(axes[:, 2:].T * np.copysign(1, axes[0, 2]), np.float32)
    plane = product(main, centred).reshape(side, side) + _grain(side)

    groups = pattern_of(plane)
    groups["contrast"] = groups["level"].mean(keepdims=True)
    groups["level"] = groups["level"] - groups["contrast"]
    groups["tones"] = quantiles(plane.ravel()) / plane.std()
    second, hues, lights = np.sqrt(np.abs([variances[1], scatter[1, 1] + scatter[2, 2], scatter[0, 0]]))
    groups["variety"] = np.log([second + 0.003, (hues + 0.003) / (lights + 0.01)])
    pattern = np.concatenate([groups[name].ravel() * weight for name, weight in _WEIGHTS.items()])
    shade = np.append(mean[0], mean[1:] / mean[0]) * _SHADE_WEIGHTS
    return Signature(pattern.astype(np.float32), shade, palette(oklab))
