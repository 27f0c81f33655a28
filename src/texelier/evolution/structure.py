"""Translation-invariant statistics of a grey picture, as named groups of features."""

from functools import cache

import numpy as np

from texelier.evolution.appearance import Numbers, product, window
from texelier.evolution.shading import Picture

_SMALLEST, _MARGIN = 24, 2
_TINY = np.float32(1e-12)


def _smoothed(plane: Picture) -> Picture:
    rows = plane[:-2] + plane[2:] + 2 * plane[1:-1]
    return np.asarray((rows[:, :-2] + rows[:, 2:] + 2 * rows[:, 1:-1]) / 16, np.float32)


def _derivatives(plane: Picture) -> tuple[Picture, Picture]:
    """First and second derivatives across, down and along both diagonals."""
    ahead = np.array([plane[1:-1, 2:], plane[2:, 1:-1], plane[2:, 2:], plane[2:, :-2]])
    behind = np.array([plane[1:-1, :-2], plane[:-2, 1:-1], plane[:-2, :-2], plane[:-2, 2:]])
    return ahead - behind, ahead + behind - 2 * plane[1:-1, 1:-1]


def _mean_product(first: Picture, second: Picture) -> Numbers:
    return np.asarray(np.einsum("...ij,...ij->...", first, second) / (first.shape[-1] * first.shape[-2]))


def _paired(numbers: Numbers) -> Numbers:
    """The two diagonals as one, since a mirror image is the same material."""
    return np.append(numbers[:2], numbers[2:].mean())


def _blocks(planes: Picture) -> Picture:
    """The sum of each 3×3 block."""
    side = planes.shape[-1] // 3 * 3
    strips = planes[:, 0:side:3] + planes[:, 1:side:3] + planes[:, 2:side:3]
    return np.asarray(strips[..., 0:side:3] + strips[..., 1:side:3] + strips[..., 2:side:3])


def _gradient_statistics(across: Picture, down: Picture) -> dict[str, Numbers]:
    """From the structure tensor: the gradients' coherence, axis alignment and sparseness."""
    power, square, slanted = _blocks(np.array([across**2 + down**2, across**2 - down**2, 2 * across * down]))
    aligned, strength = np.hypot(square, slanted), np.sqrt(power)
    weight = 1 / (strength + _TINY) / strength.sum()
    squareness = (square**2 - slanted**2) / (aligned + _TINY) / 2
    return {
        "alignment": np.array([(aligned * weight).sum(), (squareness * weight).sum()]),
        "patchiness": np.log([strength.std() / strength.mean() + 0.1]),
    }


def _shapes(bends: Picture) -> Numbers:
    """From the Hessian: how much is dark spots, light spots, dark lines and light lines."""
    dip = bends[0] + bends[1]
    ridge = np.sqrt((bends[0] - bends[1]) ** 2 + 0.25 * (bends[2] - bends[3]) ** 2)
    spots = [np.maximum(side * dip - ridge, 0).mean() for side in (1, -1)]
    lines = [np.minimum(np.maximum(side * dip, 0), ridge).mean() for side in (1, -1)]
    return np.asarray(np.log(np.array(spots + lines) / ridge.mean() + 0.05))


def _runs(steep: Picture) -> Numbers:
    """How far vertical and horizontal edges continue, and whether they meet."""
    busy = steep[:2] - steep[:2].mean(axis=(1, 2), keepdims=True)
    spread = _mean_product(busy, busy) + _TINY
    down = _mean_product(busy[:, 3:], busy[:, :-3]) / spread
    across = _mean_product(busy[:, :, 3:], busy[:, :, :-3]) / spread
    return np.array([*down, *across, _mean_product(busy[0], busy[1]) / np.sqrt(spread.prod())])


def _local(plane: Picture) -> dict[str, Numbers]:
    """Local features: edges, lines, spots, and how they cluster."""
    slopes, bends = _derivatives(plane)
    steep, sharp = abs(slopes), abs(bends)
    means = [steep.mean(axis=(1, 2)), sharp.mean(axis=(1, 2))]
    powers = [_mean_product(slopes, slopes), _mean_product(bends, bends)]
    return _gradient_statistics(slopes[0], slopes[1]) | {
        "level": np.log([mean.mean() for mean in means]),
        "heading": np.log([_paired(mean / mean.mean()) for mean in means]),
        "sparseness": np.log([_paired(power / mean**2) for power, mean in zip(powers, means, strict=True)]),
        "polarity": _paired(_mean_product(bends, sharp) / powers[1]),
        "shape": _shapes(bends),
        "runs": _runs(steep),
    }


@cache
def _rings(side: int, per_octave: int) -> Numbers:
    """Overlapping bands of a spectrum, by frequency."""
    down, across = np.meshgrid(np.fft.fftfreq(side, 1 / side), np.arange(side // 2 + 1), indexing="ij")
    octave = np.log2(np.maximum(np.hypot(down, across), 0.1))
    centres = np.arange(1.5, np.log2(side / 2), 1 / per_octave)
    return np.asarray(np.maximum(1 - abs(octave - centres[:, None, None]) * per_octave, 0), np.float32)


def _band_weights(waves: Numbers) -> Numbers:
    """A band with few frequency bins varies a lot between seeds, so it weighs less."""
    return np.asarray(np.sqrt(waves / (waves + 40)))


def _sizes(power: Numbers) -> dict[str, Numbers]:
    """The share of each half octave, and how much of that is in lines that cross the whole picture."""
    rings = _rings(len(power), 2)
    sizes, waves = np.einsum("bij,ij->b", rings, power), rings.sum(axis=(1, 2))
    straight = np.array([product(rings[:, :, 0], power[:, 0]), product(rings[:, 0], power[0])]) / sizes
    by_chance = np.array([rings[:, :, 0].sum(axis=1), rings[:, 0].sum(axis=1)]) / waves
    return {
        "sizes": _band_weights(waves) * np.log(sizes / sizes.sum() + 0.003),
        "straightness": _band_weights(waves) * np.log((straight + 0.1) / (by_chance + 0.1)),
    }


def _regularity(power: Numbers) -> dict[str, Numbers]:
    """How peaked each octave's spectrum is, and the strongest repeat down, across and at a slant."""
    rings, half = _rings(len(power), 1), len(power) // 2 + 1
    octaves, roots = (np.einsum("bij,ij->b", rings, each) for each in (power, np.sqrt(power)))
    waves = rings.sum(axis=(1, 2))
    # Every octave counts alike, or the largest stains would hide a repeat.
    correlation = np.fft.irfft2(power * np.einsum("bij,b->ij", rings[1:], 1 / octaves[1:]))
    strongest = (
        np.array([correlation[4:half, 0].max(), correlation[0, 4:half].max(), correlation[4:-3, 4:-3].max()])
        / correlation[0, 0]
    )
    return {
        "peaks": _band_weights(waves) * np.log(octaves * waves / roots**2),
        "repeats": np.sqrt(np.maximum(strongest, 0)),
    }


def _waves(plane: Picture) -> dict[str, Numbers]:
    waves = np.fft.rfft2((plane - plane.mean()) * window(len(plane)), norm="forward")
    power = np.asarray(waves.real**2 + waves.imag**2 + _TINY, np.float32)
    return _sizes(power) | _regularity(power)


def pattern_of(plane: Picture) -> dict[str, Numbers]:
    """`plane` is square, and its side is a power of two. It must not be constant."""
    # A crop often takes in a sliver of something else.
    inner = plane[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    plane = np.pad(inner, _MARGIN, "reflect")
    slopes = np.hypot(*np.gradient(plane))
    groups = _waves(plane) | {f"edge {name}": numbers for name, numbers in _waves(slopes).items()}
    pyramid = [inner, _smoothed(inner)]
    while len(pyramid[-1]) >= _SMALLEST:
        pyramid.append(_smoothed(pyramid[-1][::2, ::2]))
    scales = [_local(level) for level in pyramid]
    return groups | {name: np.array([scale[name] for scale in scales]) for name in scales[0]}
