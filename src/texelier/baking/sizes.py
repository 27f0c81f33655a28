"""How many texels a bake has."""

import math
from numbers import Integral

from texelier.errors import InputError
from texelier.lengths import format_tile
from texelier.recipes import Recipe
from texelier.recipes.sizing import tile_of

LARGEST_SIDE = 8192

Size = int | tuple[int, int]
"""The longer side, or (width, height)."""


def check_size(size: Size) -> tuple[int, int]:
    sides = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(
        isinstance(side, Integral) and not isinstance(side, bool) for side in sides
    ):
        raise InputError(f"size must be a whole number or (width, height), not {size!r}")
    if not all(1 <= side <= LARGEST_SIDE for side in sides):
        raise InputError(f"size must be from 1 to {LARGEST_SIDE} a side, not {sides[0]}×{sides[1]}")
    return int(sides[0]), int(sides[1])


def size_for(recipe: Recipe, size: Size, multiple: int = 1) -> tuple[int, int]:
    """The sides of a bake. One number is the longer side, and the other follows the tile's shape.

    A side that is worked out here is rounded to a `multiple`, as a block codec needs.
    """
    sides = check_size(size)
    if isinstance(size, tuple | list):
        return sides
    tile = tile_of(recipe)
    width, height = (
        sides[0] if side == max(tile) else _rounded(sides[0] * side / max(tile), multiple) for side in tile
    )
    return width, height


def check_density(density: float) -> float:
    if isinstance(density, bool) or not isinstance(density, int | float) or not 0 < density < math.inf:
        raise InputError(f"density must be a number of texels a metre above 0, not {density!r:.60}")
    return density


def size_at_density(recipe: Recipe, density: float, multiple: int = 1) -> tuple[int, int]:
    """The sides of a bake with `density` texels a metre, each rounded to a `multiple`."""
    tile = tile_of(recipe)
    if max(tile) * check_density(density) >= LARGEST_SIDE + 0.5:
        raise InputError(
            f"a tile of {format_tile(tile)} at {density:g} texels a metre is {max(tile) * density:.0f} "
            f"texels long, and the limit is {LARGEST_SIDE}"
        )
    return _rounded(tile[0] * density, multiple), _rounded(tile[1] * density, multiple)


def size_for_codec(recipe: Recipe, size: Size, density: float | None, codec: str | None) -> tuple[int, int]:
    """The sides by `density`, or else by `size`. A typed side must fit `codec`, and others are made to."""
    from texelier.formats.writing import check_size_for, side_multiple

    if density is not None:
        return size_at_density(recipe, density, side_multiple(codec))
    sides = size_for(recipe, size, side_multiple(codec))
    check_size_for(codec, *sides)
    return sides


def _rounded(texels: float, multiple: int) -> int:
    return max(1, round(texels / multiple)) * multiple
