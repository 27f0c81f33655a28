from dataclasses import replace

from texelier.field import UV, Field, exp2, maximum, mix, smoothstep
from texelier.patterns import fractal, saturate
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Water(SurfaceRecipe):
    """Still water. As a fill it makes puddles that show their bed, and as a thin coat it wets."""

    seed: int = param.seed(0)
    color: Color = param.color("#2b2a22", "Colour of the silt that it carries.")
    murk: float = param.number(0.3, 0, 1, "How soon the bed is lost from sight.")
    ripples: float = param.number(0.1, 0, 1, "How much a breeze ruffles it.", limit=10)
    roughness: float = param.number(0.03, 0, 1, "How blurred its reflections are.")
    feature_size: float = param.feature_size("125mm", "Length of a ripple.", count=8)

    revision = 2
    tags = param.tags("puddle wet pond")
    presets = {
        "muddy": {"color": "#6b563c", "murk": 0.9, "roughness": 0.06},
        "pond": {"color": "#1c2a1c", "murk": 0.5, "ripples": 0.8},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        breeze = 0.6 + fractal(uv, 2, 2, p.seed + 1)
        ripple = fractal(uv, (6, 9), 2, p.seed, gain=0.35) * breeze
        silt = fractal(uv, 3, 4, p.seed + 2)
        return Surface(
            height=0.5 + 0.4 * ripple,
            albedo=p.color * exp2(0.25 * (0.3 + p.murk) * silt),
            roughness=p.roughness,
            height_scale=0.003 * p.ripples,
        )

    @staticmethod
    def over(p: Inputs, below: Surface, water: Surface, depth: Field) -> Surface:
        """Wetting darkens and deepens a colour. Silt then hides it, by half every few millimetres."""
        wet = saturate(below.albedo, 1.15) * mix(0.5, 0.9, below.metallic)
        hidden = 1 - exp2(maximum(depth, 0.0) * (-400 * p.murk * p.murk))
        # A film takes on some of the roughness under it.
        standing = smoothstep(0, 0.0005, depth)
        return replace(
            water,
            albedo=mix(wet, water.albedo, hidden),
            roughness=water.roughness + 0.25 * below.roughness * (1 - standing),
            metallic=below.metallic * (1 - hidden),
            occlusion=mix(below.occlusion, 1, hidden),
        )
