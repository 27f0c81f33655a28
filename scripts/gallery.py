"""Draw the pictures of the catalogue in docs/images: `python -m scripts.gallery`. It needs a GPU adapter."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import texelier as tx
from texelier import gpu

ROOT = Path(__file__).parents[1]
BACKGROUND = (30, 32, 36)
LIGHTING = gpu.Lighting(background=(0, 0, 0, 0))
STACKS = {path.stem: tx.load_recipe(path) for path in sorted((ROOT / "examples/stacks").glob("*.toml"))}
del STACKS["worn_prop"]  # It is for a model, and `scripts.props` draws it.
BEST = """
    brick.reclaimed cobblestone.setts plank.peeling parquet marble.carrara rock.slate ashlar.castle
    forest_floor.autumn metal.rusty lava cracked_earth shingle.cedar_shakes concrete.damp
""".split()  # noqa: SIM905


def portrait(recipe, side, shape):
    """A surface in that shape, or a card face on."""
    is_surface = recipe.family == "surface"
    options = {"shape": shape, "tiles": 1.5 if shape == "sphere" else 1} if is_surface else {}
    is_ball = is_surface and shape == "sphere"
    maps = tx.bake(recipe, 512 if is_ball or side > 128 else 256)
    lit = gpu.preview(maps, round(side * 1.12) if is_ball else side - 4, lighting=LIGHTING, **options)
    return Image.fromarray(np.asarray(lit))


def sheet(names, columns, side, shape, file):
    row_height = side + 16
    canvas = Image.new("RGB", (columns * side, -(-len(names) // columns) * row_height + 6), BACKGROUND)
    for index, name in enumerate(names):
        middle, top = index % columns * side + side // 2, index // columns * row_height
        picture = portrait(STACKS.get(name) or tx.recipe(name), side, shape)
        canvas.paste(picture, (middle - picture.width // 2, top + (side - picture.height) // 2), picture)
        size = min(side // 12, 13)
        ImageDraw.Draw(canvas).text((middle, top + side), name, "#c4c8d0", anchor="ma", font_size=size)
    canvas.save(ROOT / "docs/images" / file, quality=78, optimize=True)


if __name__ == "__main__":
    sheet([*STACKS, *BEST], 6, 260, "plane", "best.jpg")
    sheet(list(STACKS), 5, 340, "plane", "stacks.jpg")
    families = ("surface", "card", "sprite")
    names = sorted(tx.generators(), key=lambda name: families.index(tx.recipe(name).family))
    sheet(names, 12, 150, "sphere", "catalogue.jpg")
    surfaces = [name for name in names if tx.recipe(name).family == "surface"]
    presets = [f"{name}.{preset}" for name in surfaces for preset in tx.recipe(name).presets]
    sheet(presets, 15, 124, "plane", "presets.jpg")
