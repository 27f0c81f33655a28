from texelier.field import UV, Field, clamp, exp2, maximum, mix, smoothstep
from texelier.patterns import clouds, fill, fractal, specks, stroke, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Stain(SpriteRecipe):
    """A decal of a spill that has soaked in and dried, with tide marks and splashes round it."""

    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color: Color = param.color("#4a3c28", "Colour of what was spilled.")
    density: float = param.number(0.35, 0.1, 1, "Alpha of its middle.")
    tide_marks: float = param.number(0.7, 0, 1, "Dark rims, where it stopped as it dried.")
    bleed: float = param.number(0.15, 0, 1, "From a crisp outline to one that fades away.")
    splashes: float = param.number(0.3, 0, 1, "How many drops fell round it.")
    roughness: float = param.number(0.8, 0, 1, "From wet to dry.")

    revision = 2
    tags = param.tags("stain decal spill water mark", oil="grease", soot="scorch burn", splatter="paint")
    presets = {
        "oil": {"color": "#14120e", "density": 0.85, "tide_marks": 0.1, "bleed": 0.35, "roughness": 0.3},
        "soot": {"color": "#141414", "density": 0.95, "tide_marks": 0, "bleed": 1.0, "splashes": 0.1},
        "splatter": {"color": "#8c1410", "density": 1.0, "tide_marks": 0, "bleed": 0, "splashes": 1.0,
                     "roughness": 0.35},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.centered()
        lobes, grain = fractal(uv, 3, 6, p.seed + 1, gain=0.52), clouds(uv, 14, 5, p.seed + 2, gain=0.85)
        outside = at.radius - 0.55 + 0.3 * lobes + (0.015 + 0.15 * p.bleed) * grain
        pool = smoothstep(0, 1, fill(outside, at, 0.8 * p.bleed**2))
        drops = specks(uv, 7, p.seed + 3, share=0.2 * p.splashes * smoothstep(0.9, 0.4, at.radius)).mask
        body = maximum(pool, drops) * p.density * (1 + 1.2 * (1 - p.density) * (grain - lobes))
        rims = p.tide_marks * _tide_marks(p, uv, outside) * (1 + grain)
        return Surface(
            height=0.5 + 0.2 * body,
            albedo=warm(p.color, 0.15 * lobes) * exp2(0.3 * grain - 0.5 * rims),
            roughness=p.roughness + 0.15 * grain + 0.2 * (1 - pool),
            alpha=clamp(mix(body, 1, rims)) * smoothstep(0.98, 0.85, at.radius),
            height_scale=0.001,
        )


def _tide_marks(p: Inputs, uv: UV, outside: Field) -> Field:
    """The pool shrinks in stages, and each leaves a line that is sharp outside and fades inward."""
    marks: list[Field] = []
    for stage in range(3):
        drift = fractal(uv, 3, 3, p.seed + 4 + stage)
        rim = outside + stage * (0.13 + 0.16 * drift)
        inward = fill(rim, uv.centered()) * smoothstep(-0.09, 0, rim)
        marks.append(
            (0.55 * inward + 0.5 * stroke(rim, 0.005, uv.centered())) * clamp(0.8 - 0.2 * stage + drift)
        )
    return maximum(*marks) * smoothstep(0.04, 0.01, outside)
