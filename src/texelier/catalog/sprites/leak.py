from texelier.field import UV, Field, clamp, exp2, mix, random, smoothstep
from texelier.patterns import clouds, drips, fractal, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Leak(SpriteRecipe):
    """A decal of the dirt that water leaves as it runs down a wall from a sill, a joint or a bolt."""

    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color: Color = param.color("#2e2a22", "Colour of the deposit.")
    width: float = param.number(0.7, 0.05, 0.85, "Width of the source, as a share of the cell.")
    length: float = param.number(0.7, 0.2, 1, "How far down the runs reach.")
    density: float = param.number(0.85, 0.1, 1, "Alpha of the thickest part.")
    roughness: float = param.number(0.85, 0, 1, "From running wet to dry.")

    revision = 2
    tags = param.tags(
        "leak decal streaks drips runs grime", rust="rusty", lime="salt white", algae="green wet"
    )
    presets = {
        "rust": {"color": "#844410", "width": 0.14, "length": 1.0, "density": 0.95},
        "lime": {"color": "#e4e0d4", "width": 0.5, "length": 0.6},
        "algae": {"color": "#2c3818", "width": 0.4, "length": 0.95, "roughness": 0.25},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        grain = clouds(uv, 30, 3, p.seed + 1, gain=0.9)
        deposit = _runs(p, uv) * (1 + 0.45 * grain) * smoothstep(0.99, 0.85, uv.v)
        return Surface(
            height=0.5 + 0.3 * deposit,
            albedo=warm(p.color, 0.15 * (0.6 - deposit)) * exp2(0.3 * grain + 0.5 * (0.6 - deposit)),
            roughness=p.roughness + 0.1 * grain,
            alpha=p.density * (1 - exp2(-3 * deposit)),
            height_scale=0.001,
        )


def _runs(p: Inputs, uv: UV) -> Field:
    """Water leaves the source as a sheet, and gathers into threads that each dry out at their own length."""
    sag = 0.03 * ((uv.u - 0.5) / (0.5 * p.width)) ** 2
    down = uv.v - 0.05 - sag + 0.012 * fractal(uv, (9, 1), 3, p.seed + 2)
    wall = uv.shifted(0.02 * down * fractal(uv, (7, 5), 3, p.seed + 3), 0)
    threads = fractal(wall, (11, 0.5), 5, p.seed + 4, gain=0.75)
    off_centre = abs(wall.u - 0.5) / (0.5 * p.width + 0.07 * uv.v)
    flow = smoothstep(1, 0.35, off_centre + 0.3 * threads) * smoothstep(0.5, 0.45, abs(uv.u - 0.5))
    reach = p.length * (0.2 + 0.55 * flow) * exp2(1.5 * threads + random(p.seed, 1, -0.2, 0.2))
    sheet = clamp(1 - down / reach) ** 1.6 * mix(1.0, 0.6 + threads, smoothstep(0, 0.2, down))
    beads = drips(wall, 16, p.seed + 5, length=0.6, share=0.6) * clamp(1 - down / p.length)
    return clamp(flow * (sheet + 0.6 * beads)) * smoothstep(-0.012, 0.012, down)
