from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, mix
from texelier.patterns import clouds, fractal, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Dust(SurfaceRecipe):
    """Fine, dry dust. As a layer it dulls what it lies on, and hides it only where it has gathered."""

    seed: int = param.seed(0)
    color: Color = param.color("#a39682", "Colour of the dust.")
    grit: float = param.number(0.4, 0, 1, "How many coarser grains lie in it.")
    feature_size: float = param.feature_size("125mm", "Width of a drift.", count=4)

    revision = 2
    tags = param.tags("powder grime dirt")
    presets = {"soot": {"color": "#1e1c1a", "grit": 0.15}, "ochre": {"color": "#b07a48", "grit": 0.7}}

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        drifts = fractal(uv, 4, 5, p.seed, gain=0.65)
        clumps = clouds(uv, 45, 1, p.seed + 2)
        grains = clouds(uv, 110, 2, p.seed + 1, gain=0.9) * (0.25 + p.grit)
        return Surface(
            height=0.5 + 0.35 * drifts + 0.22 * clumps + 0.16 * grains,
            albedo=warm(p.color, 0.03 * drifts) * exp2(0.12 * drifts + 0.35 * grains),
            roughness=0.96,
            height_scale=0.0008,
        )

    @staticmethod
    def over(p: Inputs, below: Surface, dust: Surface, depth: Field) -> Surface:
        """A few tenths of a millimetre hide a colour, and far less takes away a shine."""
        hidden = clamp(1 - exp2(depth * (-1 / 0.0002)))
        dulled = 1 - (1 - hidden) ** 2
        return replace(
            dust,
            albedo=mix(below.albedo, dust.albedo, hidden),
            roughness=mix(below.roughness, dust.roughness, dulled),
            metallic=below.metallic * (1 - dulled),
            occlusion=below.occlusion,
        )
