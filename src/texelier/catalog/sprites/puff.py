from dataclasses import replace

from texelier.field import (
    PI,
    UV,
    Field,
    clamp,
    exp2,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import Site, scatter, visibility, warp
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_LUMP = 0.65
"""The radius of a lump, in cells of the grid that it is scattered on."""


def _lumps(at: UV, seed: Field) -> Field:
    """The signed height of round lumps that run together, about one to a unit square."""

    def add_lump(site: Site, total: Field) -> Field:
        return total + maximum(1 - (site.local.u**2 + site.local.v**2) / _LUMP**2, 0) ** 2

    heaped = scatter(replace(at, period=(1024, 1024)), 1, seed, add_lump, to_float(0.02), jitter=0.7, span=2)
    return (1.25 * sqrt(heaped) - 0.76) * visibility(2 * at.footprint)


def _billows(p: Inputs, uv: UV) -> tuple[Field, Field]:
    """Signed heights of lumps heaped on lumps, and the same with the small ones counting for more."""

    def add_octave(index: Field, state: tuple[UV, Field, Field]) -> tuple[UV, Field, Field]:
        at, height, folds = state
        lump = _lumps(at, scramble(p.seed, index))
        # Turning each level hides the grid that the lumps are scattered on. Bending it drags them into wisps.
        finer = at.along(0.8, 0.6).scaled(2.1).shifted(0.25 * lump, 0)
        return finer, height + 0.9 * 0.34**index * lump, folds + 0.7 * 0.53**index * lump

    start = uv.scaled(1.15 * p.noise_scale).shifted(random(p.seed, 1), random(p.seed, 2))
    return loop(p.octaves, add_octave, (start, to_float(0), to_float(0)))[1:]


def _thickness(p: Inputs, uv: UV, lumps: Field) -> Field:
    """Each puff is drawn out its own way, and thins to nothing before its cell ends."""
    stretched = uv.centered().rotated(random(p.seed, 3) * PI).scaled(1, random(p.seed, 4, 1, 1.35))
    mass = 0.9 - stretched.radius + (0.08 + 0.1 * p.contrast) * lumps
    return clamp(mass / (0.08 + 0.3 * p.edge_falloff)) * smoothstep(0.97, 0.78, uv.centered().radius)


class Puff(SpriteRecipe):
    """A billow of smoke that thins to nothing at its edge."""

    revision = 2
    tags = param.tags("smoke cloud steam particle")
    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color_base: Color = param.color(0.86, 0.86, 0.9, "Colour of the billows.")
    color_shadow: Color = param.color(0.52, 0.52, 0.58, "Colour of the folds between them.")
    noise_scale: float = param.number(3.0, 1, 8, "How small the billows are.", limit=24, label="Billows")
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
        # Thin smoke at the rim is drawn out into wisps, while the thick middle keeps its lumps.
        swirled = mix(uv, warp(uv, 0.075 * p.warp, p.seed, 5, 1), 0.6 + 1.5 * radius * radius)
        billow, folds = _billows(p, swirled)
        holes = exp2(-(p.contrast**2) * 0.35 * maximum(0.1 - folds, 0))
        smoke = Surface(
            height=0.3 + 0.35 * (1 - minimum(radius, 1) ** 2) + 0.3 * billow * smoothstep(0.97, 0.6, radius),
            albedo=mix(p.color_shadow, p.color_base, clamp(0.6 + 0.9 * folds)),
            roughness=1.0,
            alpha=p.density * smoothstep(0, 1, _thickness(p, uv, billow + 0.6 * folds)) * holes,
        )
        clear = Surface(height=0.3, albedo=mix(p.color_shadow, p.color_base, 0.6), roughness=1.0, alpha=0.0)
        return replace(when(radius < 0.97, smoke, clear), height_scale=p.normal_strength * 0.075)
