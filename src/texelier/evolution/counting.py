"""How many courses or boards a picture shows, and the recipe that shows more or fewer."""

import numpy as np

from texelier.catalog.lookup import is_built_in
from texelier.evolution.appearance import window
from texelier.evolution.shading import Picture
from texelier.lengths import LONGEST_TILE, SHORTEST_TILE
from texelier.recipes import Recipe
from texelier.recipes.sizing import (
    LONGEST_PERIOD,
    SHORTEST_PERIOD,
    classic_side,
    feature_count,
    takes_tile,
    tile_of,
)
from texelier.recipes.stack import generators_in

_SUBSTEPS = 8
_LEAST_CORRELATION, _FAINTEST_ZIGZAG = 0.45, 0.008
_FEW_PIECES = 4
_WIDEST_PIECE = 0.55


def _count_in(profile: Picture) -> float | None:
    steps = np.diff(profile)
    steps -= steps.mean()
    length = len(profile)
    power = abs(np.fft.rfft(steps, 2 * length)) ** 2
    # Low-pass filtered, a joint still correlates with the next one when the courses are uneven.
    power *= np.cos(np.linspace(0, np.pi / 2, len(power))) ** 2
    correlation = np.fft.irfft(power, 2 * length * _SUBSTEPS)[: int(length * _SUBSTEPS * _WIDEST_PIECE)]
    lags = 1 + np.flatnonzero((correlation[1:-1] > correlation[:-2]) & (correlation[1:-1] >= correlation[2:]))
    lags, wide = np.split(lags, [np.searchsorted(lags, length * _SUBSTEPS * 2 // 5)])
    strongest = correlation[lags].max(initial=0)
    # In a close-up of two courses only one pair of joints overlaps, so the autocorrelation peak is lower.
    if correlation[wide].max(initial=0) > max(_LEAST_CORRELATION * correlation[0] * 2 / 3, 2.5 * strongest):
        return float(length * _SUBSTEPS / wide[correlation[wide].argmax()])
    if strongest <= _LEAST_CORRELATION * correlation[0]:
        return None
    first = lags[correlation[lags] >= 0.6 * strongest][0]
    # A later autocorrelation peak gives the same spacing more exactly.
    spacing = float(first)
    for times in range(2, len(correlation) // first + 1):
        nearest = lags[abs(lags - times * spacing).argmin()]
        if abs(nearest - times * spacing) < 0.2 * spacing:
            spacing = nearest / times
    return float(length * _SUBSTEPS / spacing)


def count_pieces(picture: Picture) -> tuple[float | None, float | None]:
    """How many times a square picture's lines repeat, down and across. None where they are not regular."""
    grey = np.sqrt(picture).mean(axis=0)
    return _count_in(grey.mean(axis=1)), _count_in(grey.mean(axis=0))


def count_zigzags(picture: Picture) -> float | None:
    """How many pairs of a 90° herringbone's bands cross a square picture. None for any other layout.

    Vertical and horizontal edges alternate along one diagonal. In a basket weave they do along both.
    """
    side = picture.shape[-1]
    down, across = np.abs(np.gradient(np.sqrt(picture).mean(axis=0)))
    balance = (across - down) / (np.mean(across + down) + 0.005)
    power = abs(np.fft.rfft2((balance - balance.mean()) * window(side), norm="forward")) ** 2
    counts = np.arange(2, side // 6)
    near = [(up, right) for up in (-1, 0, 1) for right in (-1, 0, 1)]
    weak, strong = sorted(
        (
            np.sum([power[way * (counts + up), counts + right] for up, right in near], axis=0)
            for way in (1, -1)
        ),
        key=np.max,
    )
    if strong.max() < max(_FAINTEST_ZIGZAG, 4 * weak.max()):
        return None
    peak = slice(max(strong.argmax() - 2, 0), strong.argmax() + 3)
    return float(np.average(counts[peak], weights=strong[peak] ** 2))


def lined_up(picture: Picture, photo: Picture) -> Picture:
    """A tiling `picture`, scrolled to where its joints lie nearest to the photo's."""
    moving, still = (np.fft.rfft2(np.sqrt(each).mean(axis=0)) for each in (picture, photo))
    agreement = np.fft.irfft2(still * moving.conj())
    return np.roll(picture, np.unravel_index(agreement.argmax(), agreement.shape), axis=(1, 2))


def pieces_shown(recipe: Recipe) -> float:
    return min(tile_of(recipe)) / classic_side(recipe) * feature_count(recipe)


def is_herringbone(recipe: Recipe) -> bool:
    return any(parameter.kind == "choice" and value == "herringbone" for _, parameter, value in recipe.flat())


def can_resize(recipe: Recipe) -> bool:
    """A user's generator may have been written for its classic tile alone, and have seams on any other."""
    return takes_tile(recipe) and all(is_built_in(type(source)) for source in generators_in(recipe))


def resized(recipe: Recipe, factor: float) -> Recipe:
    """`recipe` on a square tile that shows `factor` times as many pieces across, in whole pieces."""
    if factor == 1:
        return recipe
    classic = classic_side(recipe)
    piece, side = classic / feature_count(recipe), min(tile_of(recipe)) * factor
    side = piece * round(side / piece) if side > _FEW_PIECES * piece else float(f"{side:.2g}")
    least, most = (
        max(SHORTEST_TILE, 10 * SHORTEST_PERIOD * classic),
        min(LONGEST_TILE, LONGEST_PERIOD * classic / 10),
    )
    return recipe.replace(tile=float(f"{min(max(side, least), most):.4g}"))
