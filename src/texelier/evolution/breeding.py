"""One generation of offspring."""

from collections.abc import Collection, Sequence

import numpy as np

from texelier.baking.maps import check_recipe
from texelier.errors import InputError
from texelier.evolution.space import kept_values
from texelier.recipes import Recipe

MOST_VARIATIONS = 1024
_TRIES = 100


def variations(
    parents: Recipe | str | Sequence[Recipe | str],
    count: int,
    rng: np.random.Generator,
    *,
    rate: float = 0.5,
    keep: Collection[str] = (),
) -> list[Recipe]:
    """`count` different recipes, each a cross of two of `parents` that has then mutated at `rate`.

    The parameters named in `keep` do not mutate, and nor does the grid of a sprite's atlas.
    """
    stock = [check_recipe(p) for p in ([parents] if isinstance(parents, Recipe | str) else parents)]
    if not stock:
        raise InputError("variations need at least one parent")
    if not 1 <= count <= MOST_VARIATIONS:
        raise InputError(f"count must be from 1 to {MOST_VARIATIONS}, not {count}")
    for parent in stock:
        kept_values(parent, keep)

    def child() -> Recipe:
        first, second = (stock[index] for index in np.resize(rng.permutation(len(stock)), 2))
        crossed = first.crossover(second, rng)
        return crossed.mutate(rng, rate).replace(**kept_values(crossed, keep))

    children: list[Recipe] = []
    for _ in range(count):
        seen = {*stock, *children}
        fresh = next((recipe for _ in range(_TRIES) if (recipe := child()) not in seen), None)
        if fresh is None:
            raise InputError(f"found only {len(children)} of {count} variations; raise the rate or keep less")
        children.append(fresh)
    return children
