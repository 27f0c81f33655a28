"""Where the cells of a sprite atlas lie."""

import json
from itertools import pairwise

from texelier.errors import InputError
from texelier.export.asset import Asset
from texelier.recipes import Recipe
from texelier.recipes.recipe import SpriteRecipe

VERSION = 1
_MOST_CELLS_A_SIDE = 256

Grid = tuple[int, int]


def atlas_grid(recipe: Recipe) -> Grid | None:
    """The columns and rows of a sprite's atlas. Other recipes have none."""
    return (recipe.variant_cols, recipe.variant_rows) if isinstance(recipe, SpriteRecipe) else None


def _spans(count: int, texels: int) -> list[tuple[int, int]]:
    """Each cell's first texel and the one after its last. A texel lies in the cell that holds its centre."""
    return list(pairwise((2 * cell * texels + count - 1) // (2 * count) for cell in range(count + 1)))


def atlas_json(asset: Asset, grid: Grid) -> str:
    sides = tuple(grid) if isinstance(grid, tuple | list) else ()
    albedo = asset.maps.albedo
    limits = min(albedo.width, _MOST_CELLS_A_SIDE), min(albedo.height, _MOST_CELLS_A_SIDE)
    if len(sides) != 2 or not all(
        type(n) is int and 1 <= n <= most for n, most in zip(sides, limits, strict=True)
    ):
        raise InputError(
            f"the atlas grid of {asset.name} must be from 1×1 to {limits[0]}×{limits[1]}, not {grid!r}"
        )
    columns, rows = sides
    cells = [
        {
            "x": left,
            "y": top,
            "width": right - left,
            "height": bottom - top,
            "uv": [column / columns, row / rows, (column + 1) / columns, (row + 1) / rows],
        }
        for row, (top, bottom) in enumerate(_spans(rows, albedo.height))
        for column, (left, right) in enumerate(_spans(columns, albedo.width))
    ]
    sheet = {
        "version": VERSION,
        "name": asset.name,
        "images": dict(asset.images),
        "width": albedo.width,
        "height": albedo.height,
        "columns": columns,
        "rows": rows,
        "cells": cells,
    }
    return json.dumps(sheet, indent=2, ensure_ascii=False) + "\n"
