"""Preserve a cutout's alpha-test coverage on every mip level, so that foliage does not thin out."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture.pixels import from_unit


def _either_side(cutoff: float, dtype: np.dtype[Any]) -> tuple[float, float]:
    """The highest stored alpha that is cut and the lowest that passes."""
    if dtype.kind == "f":
        step = float(np.finfo(dtype).eps)
        return max(cutoff - step, 0), min(cutoff + step, 1)
    passing = math.ceil(cutoff * np.iinfo(dtype).max)
    return max(passing - 1, 0), passing


def mask_coverage(alpha: NDArray[Any], cutoff: float) -> float:
    passing = cutoff if alpha.dtype.kind == "f" else _either_side(cutoff, alpha.dtype)[1]
    return int(np.count_nonzero(alpha >= passing)) / alpha.size


def keep_coverage(
    mean: NDArray[np.float32], coverage: float, cutoff: float, dtype: np.dtype[Any]
) -> NDArray[Any]:
    """Stored alpha for a level whose true mean alpha is `mean`, remapped so that `coverage` of it passes."""
    flat = mean.ravel()
    wanted = round(coverage * flat.size)
    passes = np.zeros(flat.size, bool)
    if wanted:
        threshold = np.sort(flat)[-wanted]
        passes = flat > threshold
        # A hard mask has only a few distinct means, so ties are many. Take the needed ones evenly.
        tied, needed = np.flatnonzero(flat == threshold), wanted - np.count_nonzero(passes)
        passes[tied[np.arange(needed) * tied.size // needed]] = True
        if 0 < threshold < 1 and 0 < cutoff < 1 and wanted < flat.size:
            above = cutoff + (flat - threshold) * ((1 - cutoff) / (1 - threshold))
            flat = np.where(flat < threshold, flat * (cutoff / threshold), above)
    alpha, (cut, passing) = from_unit(flat, dtype), _either_side(cutoff, dtype)
    kept: NDArray[Any] = np.where(passes, np.maximum(alpha, passing), np.minimum(alpha, cut))
    return kept.reshape(mean.shape)
