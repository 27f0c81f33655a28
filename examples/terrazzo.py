"""A generator of your own. Try: texelier bake examples/terrazzo.py:Terrazzo --set chips=12 -o out"""

from texelier.field import UV, exp2, mix, random, select
from texelier.patterns import cells, fill, fractal, vary, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Terrazzo(SurfaceRecipe):
    """Chips of stone set in cement and polished flat."""

    seed: int = param.seed(1)
    chips: int = param.integer(9, 3, 40, "Large chips across the tile.")
    color_cement: Color = param.color(0.62, 0.59, 0.53, "Colour of the cement.")
    color_chip: Color = param.color(0.42, 0.2, 0.12, "Colour of most chips.")
    color_accent: Color = param.color(0.07, 0.1, 0.1, "Colour of the other chips.")

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        sand = fractal(uv, 120, 2, p.seed, gain=0.8)
        clouds = fractal(uv, p.chips * 2, 4, p.seed + 1, gain=0.65)
        color, stone = p.color_cement * exp2(0.3 * sand + 0.08 * clouds), 0.0
        broken = warp(uv, 0.04 / p.chips, p.seed, p.chips * 3)

        # Fine chips first, so that large ones lie over them.
        for layer, count in enumerate((p.chips * 7, p.chips * 3, p.chips)):
            chip = cells(broken, count, p.seed + layer)
            covered = fill(random(chip.id, 1, 0.08, 0.5) - chip.edge, chip.local)
            kind = random(chip.id, 2)
            own = select(kind < 0.45, p.color_chip, select(kind < 0.7, p.color_accent, p.color_cement * 1.2))
            color = mix(color, vary(own, chip.id, 0.4, 0.1) * exp2(0.5 * clouds + 0.2 * sand), covered)
            stone = mix(stone, 1, covered)

        return Surface(
            height=mix(0.4 + 0.1 * sand, 0.6, stone),
            albedo=color,
            roughness=mix(0.4 + 0.1 * sand, 0.18, stone),
            height_scale=0.001,
        )
