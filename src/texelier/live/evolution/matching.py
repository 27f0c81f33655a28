"""Search for the recipe that looks most like a photo."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.maps import bake, check_recipe
from texelier.errors import InputError
from texelier.formats.reading import Source
from texelier.live.evolution.appearance import describe
from texelier.live.evolution.fitting import Residuals, Trial, attempt, cheapest, descend, sweep
from texelier.live.evolution.photos import Photo, read_photo
from texelier.live.evolution.shading import Lamp, Picture, halved, shade
from texelier.live.evolution.sheets import side_by_side
from texelier.live.evolution.space import Point, Space, atlas_grid
from texelier.recipes import Recipe
from texelier.texture import Texture

_ROUGH_SIDE, _FINE_SIDE = 64, 128
# What it costs to move each kind of value from where it started. It settles what the photo does not show.
_PULLS = {"color": 0.3, "choice": 0.0, "switch": 0.0, "lamp": 0.3}
_USUAL_PULL = 0.3


@dataclass(frozen=True, eq=False)
class Match:
    """What `match` found."""

    recipe: Recipe
    distance: float
    """How unlike the photo it looks, in colour and structure. 0 is alike."""
    start_distance: float
    """The same for the recipe that the search began with."""
    picture: Texture
    """The photo, the first recipe and the match side by side, under the light that fitted best."""


class _Judge:
    """Says how a point's picture differs from the photo, at one size."""

    def __init__(self, space: Space, photo: Photo, side: int, tiling: bool) -> None:
        self._space, self._backdrop = space, photo.backdrop
        self._describe = partial(describe, tiling=tiling)
        squares = np.array(photo.squares)
        while squares.shape[-1] > side:
            squares = halved(squares)
        self._wanted = np.mean([self._describe(square) for square in squares], axis=0)
        self._pulls = np.array([_PULLS.get(kind, _USUAL_PULL) for kind in space.kinds])
        # A photo's pixel is the mean of finer lit detail, so the bake's is too.
        self._bake = lru_cache(2)(partial(bake, size=2 * squares.shape[-1], threads=1))

    def picture(self, recipe: Recipe, lamp: Lamp) -> Picture:
        return shade(self._bake(recipe), lamp, self._backdrop)

    def differences(self, recipe: Recipe, lamp: Lamp) -> NDArray[Any]:
        return np.asarray(self._describe(halved(self.picture(recipe, lamp))) - self._wanted)

    def __call__(self, point: Point) -> NDArray[Any]:
        differences = self.differences(self._space.recipe(point), self._space.lamp(point))
        return np.append(differences, (point - self._space.start) * self._pulls)


class _Search:
    """Colours first, then a wide look at structures, a race between the best, and a polish of the winner."""

    def __init__(self, space: Space, rng: np.random.Generator, effort: float) -> None:
        self.space, self.rng = space, rng
        self.samples = max(round(8 * effort), 1)
        self.rivals = max(round(5 * effort), 1)
        self.polishes = max(round(2 * effort), 1)
        self.steps = 2 + self.samples + 3 * self.rivals + 3 * self.polishes
        self.colors = space.kinds == "color"
        self.named = np.isin(space.kinds, ("choice", "switch"))

    def reach(self, size: float) -> Point:
        """How far to probe each axis: never less than one whole number, and not at all for a choice."""
        options = self.space.options
        reach = np.maximum(np.where(self.colors, size / 3, size), (options > 0) / np.maximum(options, 2))
        return np.where(self.named, 0, reach)

    def scattered(self, judge: Residuals, centre: Point) -> Trial:
        redrawn = ~self.colors & (self.rng.random(len(centre)) < self.rng.uniform(0.2, 0.9))
        return attempt(judge, np.where(redrawn, self.rng.random(len(centre)), centre))

    def swept(self, judge: Residuals, best: Trial) -> Trial:
        for axis in np.flatnonzero(~self.colors):
            count = min(self.space.options[axis] or 6, 12)
            offset = 0.5 if self.named[axis] else self.rng.random()
            best = sweep(judge, best, int(axis), (np.arange(count) + offset) / count)
        return best

    def run(self, rough: Residuals, fine: Residuals) -> Iterator[Trial]:
        """Yields after each of `steps` steps. The last is the answer."""
        tinted = attempt(rough, self.space.start)
        for _ in range(2):
            yield (tinted := descend(rough, tinted, self.reach(0.15) * self.colors))
        rivals = []
        for _ in range(self.samples):
            rivals += [self.scattered(rough, tinted.point) for _ in range(40)]
            yield cheapest(rivals)
        rivals = [tinted, *sorted(rivals, key=lambda trial: trial.cost)[: self.rivals - 1]]
        for index, rival in enumerate(rivals):
            yield (rival := descend(rough, rival, self.reach(0.15)))
            yield (rival := self.swept(rough, rival))
            rivals[index] = descend(rough, rival, self.reach(0.1))
            yield rivals[index]
        best = cheapest(attempt(fine, rival.point) for rival in rivals)
        for _ in range(self.polishes):
            yield (best := descend(fine, best, self.reach(0.12)))
            yield (best := self.swept(fine, best))
            yield (best := descend(fine, best, self.reach(0.06)))


def match(
    recipe: Recipe | str,
    photo: Source | Texture,
    rng: np.random.Generator | None = None,
    *,
    keep: Collection[str] = (),
    tiles: float = 1.0,
    exposure: float = 1.0,
    effort: float = 1.0,
    progress: Callable[[float], object] | None = None,
) -> Match:
    """Search from `recipe` for the parameters whose colour and structure best match `photo`.

    `photo` is a path, a file's bytes or a texture, and its shorter side shows `tiles` tiles. Its light is
    multiplied by `exposure`. Seeds and the parameters named in `keep` stay as they are. The time taken is
    in line with `effort`. `progress` is called with the share that is done, and may raise to stop the search.
    The same arguments give the same match.
    """
    start = check_recipe(recipe)
    if not 0.1 <= effort <= 100:
        raise InputError(f"effort must be from 0.1 to 100, not {effort}")
    tiling = start.family == "surface"
    # A photo shows one sprite, not an atlas.
    atlas = atlas_grid(start)
    single = start.replace(**dict.fromkeys(atlas, 1))
    space = Space(single, keep)
    target = read_photo(photo, tiling=tiling, tiles=tiles, exposure=exposure)
    rough, fine = (_Judge(space, target, side, tiling) for side in (_ROUGH_SIDE, _FINE_SIDE))

    search = _Search(space, rng or np.random.default_rng(0), effort)
    for done, trial in enumerate(search.run(rough, fine), 1):
        point = trial.point
        if progress:
            progress(done / search.steps)

    lamp, found = space.lamp(point), space.recipe(point)
    distance, start_distance = (float(np.linalg.norm(fine.differences(r, lamp))) for r in (found, single))
    if start_distance <= distance:
        found, distance = single, start_distance
    picture = side_by_side(target, [single, found], lamp)
    return Match(found.replace(**atlas), distance, start_distance, picture)
