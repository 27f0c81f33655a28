from dataclasses import replace
from itertools import product

from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    floor,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_5
from texelier.patterns import visibility, warp
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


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
        # Thin smoke at the rim is drawn out into wisps, while the thick middle keeps its lumps.
        swirled = mix(uv, warp(uv, 0.075 * p.warp, p.seed, 5, 1), 0.6 + 1.5 * radius * radius)
        billow, folds = _billows(swirled, p.noise_scale * 1.15, p.octaves, p.seed)
        mass = 0.88 - radius + (0.08 + 0.1 * p.contrast) * (billow + 0.6 * folds)
        thickness = clamp(mass * (1 / (0.08 + 0.3 * p.edge_falloff))) * smoothstep(0.98, 0.78, radius)
        holes = exp2(-(p.contrast**2) * 0.35 * maximum(0.1 - folds, 0))
        smoke = Surface(
            height=0.3 + 0.35 * (1 - minimum(radius, 1) ** 2) + 0.3 * billow * smoothstep(0.98, 0.6, radius),
            albedo=mix(p.color_shadow, p.color_base, clamp(0.6 + 0.9 * folds)),
            roughness=1.0,
            alpha=p.density * smoothstep(0, 1, thickness) * holes,
        )
        clear = Surface(height=0.3, albedo=mix(p.color_shadow, p.color_base, 0.6), roughness=1.0, alpha=0.0)
        return replace(when(radius < 0.97, smoke, clear), height_scale=p.normal_strength * 0.075)


def _billows(uv: UV, count: Field, octaves: Field, seed: Field) -> tuple[Field, Field]:
    """Signed heights of round lumps heaped on lumps, and the same with the small ones counting for more."""

    def heap(at: UV, key: Field) -> Field:
        """One lump near each corner of the texel's square. Each ends before the next square but one."""
        left, top = to_int(floor(at.u)) * GOLDEN, to_int(floor(at.v)) * ROOT_2 + key
        total = to_float(0.02)
        for right, down in product((0, 1), repeat=2):
            bits = (left + right * GOLDEN ^ top + down * ROOT_2) * ROOT_5
            u = at.u - floor(at.u) - right - to_float(bits) * (0.7 * 2.0**-32)
            v = at.v - floor(at.v) - down - to_float(bits << 9) * (0.7 * 2.0**-32)
            total += maximum(0.65**2 - (u * u + v * v), 0) ** 2 * 0.65**-4
        return total

    def add_octave(index: Field, state: tuple[UV, Field, Field]) -> tuple[UV, Field, Field]:
        at, height, folds = state
        seen = visibility(uv.footprint * count * 2 * 2.1**index)
        lump = (1.25 * sqrt(heap(at, scramble(seed, index))) - 0.76) * seen
        # Turning each level hides the grid that the lumps are scattered on. Bending it drags them into wisps.
        turned = at.at(1.68 * at.u + 1.26 * at.v + 0.25 * lump, 1.68 * at.v - 1.26 * at.u)
        return turned, height + 0.9 * 0.34**index * lump, folds + 0.7 * 0.53**index * lump

    start = uv.scaled(count).shifted(random(seed, 1), random(seed, 2))
    return loop(octaves, add_octave, (start, to_float(0), to_float(0)))[1:]
