"""Search for the recipe that looks most like a photo."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from texelier.baking.maps import check_recipe
from texelier.errors import InputError
from texelier.evolution.judging import Judge
from texelier.evolution.photos import read_photo
from texelier.evolution.search import Search
from texelier.evolution.sheets import side_by_side
from texelier.evolution.space import Space, variant_counts
from texelier.formats.reading import Source
from texelier.recipes import Recipe
from texelier.texture import Texture

_ROUGH_SIDE, _FINE_SIDE = 64, 128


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
    if not 0.1 <= effort <= 100:
        raise InputError(f"effort must be from 0.1 to 100, not {effort}")
    tiling = start.family == "surface"
    # A photo shows one sprite, not an atlas.
    atlas = variant_counts(start)
    single = start.replace(**dict.fromkeys(atlas, 1))
    space = Space(single, keep)
    target = read_photo(photo, single, tiles, exposure)
    rough, fine = (Judge(space, target, side, tiling) for side in (_ROUGH_SIDE, _FINE_SIDE))

    search = Search(space, rng or np.random.default_rng(0), effort)
    for done, trial in enumerate(search.run(rough, fine), 1):
        point = trial.point
        if progress:
            progress(done / search.steps)

    lamp, found = space.lamp(point), space.recipe(point)
    distance, start_distance = (float(np.linalg.norm(fine.differences(r, lamp))) for r in (found, single))
    if start_distance <= distance:
        found, distance = single, start_distance
    picture = side_by_side(target, [single, found], lamp)
    return Match(
        recipe=found.replace(**atlas), distance=distance, start_distance=start_distance, picture=picture
    )
