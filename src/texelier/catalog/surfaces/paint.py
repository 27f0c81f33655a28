from texelier.field import UV, exp2, maximum, mix
from texelier.patterns import clouds, fractal, saturate, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Paint(SurfaceRecipe):
    """A film of paint. As a layer it follows every pit and joint of what it covers."""

    seed: int = param.seed(0)
    color: Color = param.color("#d9d5c8", "Colour of the paint.")
    roughness: float = param.number(0.5, 0, 1, "From gloss to matt.")
    brush_marks: float = param.number(0.3, 0, 1, "From a sprayed finish to one that shows each bristle.")
    fading: float = param.number(0.2, 0, 1, "How unevenly the sun has chalked it.")
    feature_size: float = param.feature_size("50mm", "Width of a brush stroke.", count=10)

    revision = 2
    tags = param.tags("coat colour color")
    presets = {
        "gloss": {"color": "#1f4f3a", "roughness": 0.15, "brush_marks": 0.1, "fading": 0.05},
        "primer": {"color": "#8a3d2c", "roughness": 0.8, "brush_marks": 0.1, "fading": 0.4},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Strokes overlap, and each leaves the furrows of its bristles. Spray dries to a fine orange peel.
        swept = warp(uv, (0.012, 0.0), p.seed, (3, 2), 2)
        strokes = fractal(swept, (10, 2), 2, p.seed + 1)
        bristles = fractal(swept, (70, 4), 2, p.seed + 2, gain=0.8) * (0.8 + strokes)
        peel = clouds(uv, 60, 2, p.seed + 3)
        film = mix(0.4 * peel, bristles + strokes, p.brush_marks)

        chalk = maximum(0.3 + fractal(uv, 3, 5, p.seed + 4, gain=0.65), 0.0) * p.fading
        faded = saturate(p.color, 1 - 0.35 * chalk) * (1 - 0.1 * chalk) + 0.03 * chalk
        return Surface(
            height=0.5 + 0.35 * film,
            albedo=faded * exp2(0.06 * film),
            roughness=p.roughness + 0.25 * chalk + 0.04 * film,
            height_scale=0.0005,
        )
