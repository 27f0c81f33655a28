"""Search for the recipe that looks most like a photo."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from texelier.baking.maps import check_recipe
from texelier.errors import InputError
from texelier.evolution.candidates import Candidate, Fitter
from texelier.evolution.objective import Objective
from texelier.evolution.photos import Photo, read_photo
from texelier.evolution.search import Search
from texelier.evolution.sheets import side_by_side
from texelier.evolution.shortlist import around, from_catalog, race
from texelier.evolution.space import Space, kept_values, variant_counts
from texelier.formats.reading import Source
from texelier.recipes import Recipe
from texelier.texture import Texture

_ROUGH_SIDE, _FINE_SIDE = 64, 128
_MOST_MATCHES = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class Match:
    """What `match` found."""

    recipe: Recipe
    distance: float
    """How unlike the photo it looks, in colour and structure. 0 is alike."""
    start_distance: float
    """The same for the recipe that the search began with."""
    picture: Texture
    """The photo, the first recipe and the match side by side, under the light that fitted best."""
    preset: str = ""
    """The preset that the match grew from, such as `brick.flemish`. Empty if it was the recipe given."""
    turned: bool = False
    """Whether the match's courses or grain run at right angles to the photo's."""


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
    multiplied by `exposure`. Seeds and the parameters named in `keep` stay as they are. More `effort` looks
    further and longer. `progress` is called with the share that is done, and may raise to stop the search.
    The same arguments give the same match.
    """
    start = check_recipe(recipe)
    _check_effort(effort)
    rng, report = rng or np.random.default_rng(0), progress or _ignore
    kept_values(start, keep)
    if start.family != "surface":
        return _match_cutout(start, photo, rng, keep, tiles, exposure, effort, report)
    target = read_photo(photo, None, tiles, exposure)
    fitter = Fitter(target, keep)
    (best,) = race(fitter, around(fitter, start, keep, effort), 1, effort, rng, report)
    return _surface_match(target, fitter, replace(best, start=start))


def match_any(
    photo: Source | Texture,
    count: int = 4,
    *,
    tiles: float = 1.0,
    exposure: float = 1.0,
    effort: float = 1.0,
    progress: Callable[[float], object] | None = None,
) -> list[Match]:
    """The `count` built-in surfaces that can look most like `photo`, each fitted to it, the best first.

    The other arguments are those of `match`.
    """
    _check_effort(effort)
    check_count(count)
    target = read_photo(photo, None, tiles, exposure)
    fitter, rng = Fitter(target, ()), np.random.default_rng(0)
    best = race(fitter, from_catalog(fitter, count, effort), count, effort, rng, progress or _ignore)
    return sorted((_surface_match(target, fitter, each) for each in best), key=lambda found: found.distance)


def check_count(count: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= _MOST_MATCHES):
        raise InputError(f"count must be a whole number from 1 to {_MOST_MATCHES}, not {count}")


def _check_effort(effort: float) -> None:
    if not 0.1 <= effort <= 100:
        raise InputError(f"effort must be from 0.1 to 100, not {effort}")


def _ignore(share: float) -> None:
    pass


def _surface_match(photo: Photo, fitter: Fitter, found: Candidate) -> Match:
    begun = fitter.measured(replace(found, recipe=found.start))
    if begun.distance <= found.distance:
        found = begun
    return Match(
        recipe=found.recipe,
        distance=found.score(),
        start_distance=begun.score(),
        picture=side_by_side(photo, [found.start, found.recipe], found.lamp),
        preset=found.name,
        turned=found.turned,
    )


def _match_cutout(
    start: Recipe,
    photo: Source | Texture,
    rng: np.random.Generator,
    keep: Collection[str],
    tiles: float,
    exposure: float,
    effort: float,
    progress: Callable[[float], object],
) -> Match:
    # A photo shows one sprite, not an atlas.
    atlas = variant_counts(start)
    single = start.replace(**dict.fromkeys(atlas, 1))
    space = Space(single, keep)
    target = read_photo(photo, single, tiles, exposure)
    rough, fine = (Objective(space, target, side) for side in (_ROUGH_SIDE, _FINE_SIDE))

    search = Search(space, rng, effort)
    for done, trial in enumerate(search.run(rough, fine), 1):
        point = trial.point
        progress(done / search.steps)

    lamp, found = space.lamp(point), space.recipe(point)
    distance, start_distance = (float(np.linalg.norm(fine.differences(r, lamp))) for r in (found, single))
    if start_distance <= distance:
        found, distance = single, start_distance
    picture = side_by_side(target, [single, found], lamp)
    return Match(
        recipe=found.replace(**atlas), distance=distance, start_distance=start_distance, picture=picture
    )
