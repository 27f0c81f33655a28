"""Draw the pictures of the catalogue in docs/images: `python -m scripts.gallery`. It needs a GPU adapter."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import texelier as tx
from texelier import gpu

FOLDER = Path(__file__).parents[1] / "docs/images"
BACKGROUND = (30, 32, 36)
LIGHTING = gpu.Lighting(background=(0, 0, 0, 0))


def portrait(name, side):
    """A surface on a sphere, or a card face on."""
    recipe = tx.recipe(name)
    tiles = 1.5 if recipe.family == "surface" else None
    lit = gpu.preview(tx.bake(recipe, 512), round(side * 1.12), tiles=tiles, lighting=LIGHTING)
    picture = Image.fromarray(np.asarray(lit))
    return picture if tiles else picture.resize((side, side), Image.Resampling.LANCZOS)


def sheet(names, columns, side, file):
    row_height = side + 16
    canvas = Image.new("RGB", (columns * side, -(-len(names) // columns) * row_height + 6), BACKGROUND)
    for index, name in enumerate(names):
        middle, top = index % columns * side + side // 2, index // columns * row_height
        picture = portrait(name, side)
        canvas.paste(picture, (middle - picture.width // 2, top + (side - picture.height) // 2), picture)
        ImageDraw.Draw(canvas).text((middle, top + side), name, "#c4c8d0", anchor="ma", font_size=side // 11)
    canvas.save(FOLDER / file, quality=78, optimize=True)


if __name__ == "__main__":
    families = ("surface", "card", "sprite")
    names = sorted(tx.generators(), key=lambda name: families.index(tx.recipe(name).family))
    sheet(names, 12, 150, "catalogue.jpg")
    surfaces = [name for name in names if tx.recipe(name).family == "surface"]
    presets = [f"{name}.{preset}" for name in surfaces for preset in tx.recipe(name).presets]
    sheet(presets, 13, 120, "presets.jpg")
