from dataclasses import replace

from texelier.field import RGB, UV, exp2, maximum, mix, smoothstep
from texelier.patterns import clouds, facets, fractal, ridged, scratches, smudges, specks, stains, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class PolishedMetal(SurfaceRecipe):
    """Bare metal in its true colour, with the fine scratches, smears and tarnish of use."""

    seed: int = param.seed(0)
    color: Color = param.color(0.56, 0.57, 0.58, "Reflectance of the clean metal, seen head on.")
    roughness: float = param.number(0.25, 0, 1, "From a mirror to a blasted finish.")
    brushing: float = param.number(0.0, 0, 1, "Strength of a satin grain that runs across the tile.")
    scratches: float = param.number(0.35, 0, 1, "How scratched it is.")
    smudges: float = param.number(0.35, 0, 1, "Wiped grease and dried water marks.")
    tarnish: float = param.number(0.1, 0, 1, "Clouds and spots of dark oxide.")
    crumple: float = param.number(0.0, 0, 1, "Creases, as in foil.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("10cm", "Length of a long scratch.", count=5)

    revision = 2
    tags = param.tags(
        "metal steel polished clean shiny smooth",
        aluminium="aluminum brushed satin",
        chrome="mirror",
        pewter="lead zinc tarnished dull",
        blackened="iron gunmetal dark",
    )
    presets = {
        "gold": {"seed": 1, "color": (1.0, 0.766, 0.336), "roughness": 0.18, "tarnish": 0, "smudges": 0.3},
        "silver": {"seed": 2, "color": (0.972, 0.96, 0.915), "roughness": 0.15, "tarnish": 0.22},
        "copper": {"seed": 3, "color": (0.955, 0.638, 0.538), "roughness": 0.28, "tarnish": 0.25},
        "brass": {"seed": 4, "color": (0.91, 0.778, 0.423), "roughness": 0.3, "tarnish": 0.45,
                  "scratches": 0.6},
        "aluminium": {"color": (0.913, 0.922, 0.924), "roughness": 0.38, "brushing": 0.8, "tarnish": 0,
                      "smudges": 0.1, "scratches": 0.15},
        "chrome": {"color": (0.55, 0.556, 0.554), "roughness": 0.04, "tarnish": 0, "smudges": 0.08,
                   "scratches": 0.05},
        "pewter": {"tile": "1m", "color": (0.45, 0.46, 0.48), "roughness": 0.5, "tarnish": 0.8,
                   "scratches": 0.8},
        "blackened": {"color": (0.07, 0.072, 0.08), "roughness": 0.42, "tarnish": 0.2, "scratches": 0.5},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        return _scratched(p, _smeared(p, _tarnished(p, _finished(p, uv), uv), uv), uv)


def _finished(p: Inputs, uv: UV) -> Surface:
    """No sheet is quite flat. A belt leaves lines along it, and crumpling leaves flat faces and creases."""
    lines = fractal(uv, (3, 90), 4, p.seed + 1, gain=0.95) * p.brushing
    peel = clouds(uv, 70, 3, p.seed + 2, gain=0.9) * p.roughness
    creases = facets(uv, 7, 3, p.seed + 3, gain=0.5) + 0.25 * ridged(uv, 4, 2, p.seed + 4)
    sag = fractal(uv, 2, 2, p.seed + 5)
    return Surface(
        height=0.5 + 0.13 * sag + 0.4 * p.crumple * creases + 0.003 * lines + 0.002 * peel,
        albedo=p.color * exp2(0.12 * lines + 0.06 * peel - 0.015),
        roughness=p.roughness * (1 + 0.12 * sag) + 0.12 * lines + 0.08 * peel,
        metallic=1.0,
        height_scale=p.normal_strength * (0.03 + 0.04 * p.crumple),
        anisotropy=0.8 * p.brushing,
        anisotropy_rotation=0.25,
    )


def _tarnished(p: Inputs, metal: Surface, uv: UV) -> Surface:
    """A film of oxide yellows the metal before it darkens it, and pits start where the film is thick."""
    cloud = clouds(uv, 3, 7, p.seed + 6, gain=0.92)
    pits = specks(uv, 24, p.seed + 7, share=0.03 * p.tarnish**3, clustering=0.6)
    film = p.tarnish * (smoothstep(-0.6, 0.9, cloud) + 0.4 * pits.halo)
    color = metal.albedo * mix(RGB(1, 1, 1), RGB(0.55, 0.52, 0.48), film) * (1 - 0.75 * pits.mask)
    return replace(
        metal,
        height=metal.height - 0.01 * pits.depth,
        albedo=color,
        roughness=metal.roughness + 0.2 * film + 0.4 * pits.mask,
        metallic=1 - pits.mask,
    )


def _smeared(p: Inputs, metal: Surface, uv: UV) -> Surface:
    """Grease and lime hardly change the colour, but they blur reflections."""
    grime = p.smudges * (smudges(uv, 2, p.seed + 8) + 0.8 * stains(uv, 3, p.seed + 9, share=0.3))
    grime *= 1 + 0.9 * fractal(uv, (16, 2.5), 4, p.seed + 13, gain=0.9)
    return replace(metal, albedo=metal.albedo * (1 - 0.26 * grime), roughness=metal.roughness + 0.3 * grime)


def _scratched(p: Inputs, metal: Surface, uv: UV) -> Surface:
    """A few long cuts go through the film. Wiping leaves a great many fine ones."""
    cuts = scratches(uv, 3, p.seed + 10, layers=6, half_width=0.0006)
    hairs = scratches(warp(uv, 0.02, p.seed + 11), 8, p.seed + 12, layers=6, half_width=0.0003)
    scored = p.scratches * maximum(cuts, 0.6 * hairs)
    return replace(
        metal,
        height=metal.height - 0.006 * scored,
        albedo=mix(metal.albedo, p.color * 0.75 + 0.2, scored),
        roughness=mix(metal.roughness, 0.6, scored),
    )
