from dataclasses import replace

from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    loop,
    maximum,
    minimum,
    mix,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import Site, scatter, visibility, warp
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe

_GRID = 64
"""Lumps to a repeat: enough that no repeat shows in a cell."""


class Puff(VariedSpriteRecipe):
    """A billow of smoke that thins to nothing at its edge."""

    translucent = True

    color_base: Color = param.color(0.86, 0.86, 0.9, "Colour of the billows.")
    color_shadow: Color = param.color(0.52, 0.52, 0.58, "Colour of the folds between them.")
    noise_scale: float = param.number(3.0, 1, 8, "How small the billows are.")
    octaves: int = param.integer(4, 1, 8, "Levels of billows upon billows.")
    warp: float = param.number(0.45, 0, 1.5, "How much the smoke swirls.")
    density: float = param.number(0.9, 0, 1, "Alpha of the thickest part.")
    edge_falloff: float = param.number(2.0, 0.5, 6, "Higher fades the edge over a longer way.")
    contrast: float = param.number(1.3, 0.5, 4, "Higher tears the smoke into wisps.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "cloud": {
            "edge_falloff": 0.9,
            "density": 1.0,
            "warp": 0.2,
            "octaves": 5,
            "color_base": (0.95, 0.95, 0.95),
        },
        "soot": {"octaves": 5, "color_base": (0.16, 0.15, 0.14), "color_shadow": (0.03, 0.03, 0.03)},
        "steam": {"warp": 0.9, "noise_scale": 2.0, "density": 0.6, "contrast": 2.2, "edge_falloff": 3.0},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        radius = uv.centered().radius
        swirled = warp(uv, 0.085 * p.warp, p.seed, 4, 2, gain=0.5)
        # Thin smoke at the rim is drawn out into wisps, while the thick middle keeps its lumps.
        swirled = mix(uv, swirled, 0.6 + 1.5 * radius * radius)
        billow, folds = _billows(swirled, p.noise_scale * 1.15, p.octaves, p.seed)
        mass = 0.88 - radius + (0.08 + 0.1 * p.contrast) * (billow + 0.6 * folds)
        thickness = clamp(mass / (0.08 + 0.3 * p.edge_falloff)) * smoothstep(0.98, 0.78, radius)
        holes = exp2(-(p.contrast**2) * 0.35 * maximum(0.1 - folds, 0))
        smoke = Surface(
            height=0.3 + 0.35 * (1 - minimum(radius, 1) ** 2) + 0.3 * billow * smoothstep(0.98, 0.6, radius),
            albedo=mix(p.color_shadow, p.color_base, clamp(0.6 + 0.9 * folds)),
            roughness=1.0,
            alpha=p.density * smoothstep(0, 1, thickness) * holes,
        )
        clear = Surface(height=0.3, albedo=mix(p.color_shadow, p.color_base, 0.6), roughness=1.0, alpha=0.0)
        return replace(when(radius < 1, smoke, clear), height_scale=p.normal_strength * 0.075)


def _billows(uv: UV, count: Field, octaves: Field, seed: Field) -> tuple[Field, Field]:
    """Signed heights of round lumps heaped on lumps, and the same with the small ones counting for more."""

    def add_lump(site: Site, total: Field) -> Field:
        # A lump ends 0.65 from its point, which is as far as this jitter and span allow.
        return total + maximum(1 - (site.local.u**2 + site.local.v**2) * 0.65**-2, 0) ** 2

    def add_octave(index: Field, state: tuple[UV, Field, Field]) -> tuple[UV, Field, Field]:
        at, height, folds = state
        heap = scatter(at, _GRID, seed + index, add_lump, to_float(0.02), jitter=0.7, span=2)
        lump = (1.25 * sqrt(heap) - 0.76) * visibility(at.footprint * 2 * _GRID)
        # Turning each level hides the grid that the lumps are scattered on.
        turned = at.along(0.8, 0.6).scaled(2.1)
        return turned, height + 0.9 * 0.34**index * lump, folds + 0.7 * 0.53**index * lump

    return loop(octaves, add_octave, (uv.scaled(count / _GRID), to_float(0), to_float(0)))[1:]
