from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sin,
    smoothstep,
    when,
)
from texelier.patterns import fill, fractal, vary, wave
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class _Stone(NamedTuple):
    inside: Value
    """The distance in from the outline."""
    height: Value
    """The lowest of the fracture planes."""
    above: Value
    """The next lowest, which meets it along a ridge."""
    facet: Value
    run: Value
    """The distance across the facet from the side where it was struck."""


Point = tuple[Value, Value]


class Shard(VariedSpriteRecipe):
    """An angular chip of stone or glass, with fracture facets and a darker rim."""

    color_base: Color = param.color(0.46, 0.43, 0.4, "Colour of the faces.")
    color_edge: Color = param.color(0.24, 0.22, 0.21, "Colour of the rim.")
    sides: int = param.integer(5, 3, 9, "Sides of the outline.")
    irregularity: float = param.number(0.45, 0, 0.9, "How uneven the outline is. 0 is a regular polygon.")
    edge_band: float = param.number(0.18, 0.02, 0.5, "Width of the rim, as a share of the chip's radius.")
    grain: float = param.number(0.35, 0, 1, "How coarse the stone is. 0 is glassy.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "flint": {
            "color_base": (0.05, 0.05, 0.06),
            "color_edge": (0.2, 0.15, 0.1),
            "irregularity": 0.8,
            "grain": 0.1,
        },
        "ice": {
            "color_base": (0.4, 0.65, 0.82),
            "color_edge": (0.85, 0.93, 0.97),
            "sides": 4,
            "irregularity": 0.85,
            "grain": 0.0,
        },
        "brick": {"color_base": (0.5, 0.19, 0.09), "color_edge": (0.3, 0.11, 0.06), "sides": 7, "grain": 0.9},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, uneven = p.seed, p.irregularity
        at = uv.centered().rotated(random(seed, 1) * TAU)
        slim = 1 - uneven * random(seed, 2, 0.35, 0.85)
        step = cos(TAU / p.sides), sin(TAU / p.sides)

        def corner(spoke: Point, key: Field) -> Point:
            """A corner of the regular polygon, pulled in and pushed sideways."""
            reach = 0.93 - uneven * (0.04 + 0.45 * dice(key, 0) ** 2)
            aside = dice(key, 1, -1.2, 1.2) * (uneven / p.sides) * reach
            return reach * spoke[0] - aside * spoke[1], slim * (reach * spoke[1] + aside * spoke[0])

        def add_side(index: Field, state: tuple[_Stone, Point, Point]) -> tuple[_Stone, Point, Point]:
            stone, (x, y), (u, v) = state
            key, spoke = scramble(seed + index), (u * step[0] - v * step[1], v * step[0] + u * step[1])
            end = corner(spoke, key)
            length = hypot(end[0] - x, end[1] - y)
            side = at.shifted(-x, -y).along((end[0] - x) * (1 / length), (end[1] - y) * (1 / length))
            along, run = side.u - 0.5 * length, side.v
            # A shallow, hollow flake scar runs in from each side.
            tilt = run * dice(key, 2, 0.2, 0.5) + along * dice(key, 3, -0.22, 0.22)
            scar = dice(key, 4, 0, 0.2) + tilt + 0.15 * run * run + 0.12 * along * along
            facet, swell = select(scar < stone.height, (key, run + along * along), (stone.facet, stone.run))
            above = minimum(stone.above, maximum(scar, stone.height))
            cut = _Stone(minimum(stone.inside, run), minimum(scar, stone.height), above, facet, swell)
            return cut, end, spoke

        block = _Stone(9.0, 0.4 + 0.15 * at.u, 9.0, seed, at.u)
        last: Point = (1.0, 0.0)
        start = block, corner(last, scramble(seed + p.sides - 1)), last
        stone = when(
            hypot(at.u, at.v / slim) < 1, loop(p.sides, add_side, start)[0], block._replace(inside=-1.0)
        )
        lumps = fractal(uv, 7, 3, seed, gain=0.55)
        grit = fractal(uv, 45, 3, seed + 1, gain=0.85)

        inside = stone.inside - uneven * (0.05 * maximum(lumps - 0.1, 0) + 0.012 * p.grain * grit)
        # The shock of the blow leaves ripples across each scar.
        ripples = wave(stone.run * (7 + 5 * stone.run) + 0.4 * lumps, 12 * at.footprint) * clamp(0.5 + lumps)
        # Smaller flakes have crumbled from the edge.
        wall = 1.5 * inside + 0.1 * abs(lumps) - 0.02
        from_ridge = minimum(stone.above - stone.height, 0.6 * abs(wall - stone.height))
        ridge = smoothstep(0.012 + at.footprint, 0, from_ridge + 0.012 * grit + 0.01 * lumps)
        rim = smoothstep(p.edge_band, 0, inside + 0.3 * p.edge_band * lumps)
        face = vary(p.color_base, stone.facet, 0.25, 0.03)
        speckle = p.grain * (1.2 * grit + 1.2 * lumps) + 0.04 * ripples
        relief = 0.0016 * ripples + p.grain * (0.04 * lumps + 0.009 * grit)
        chip = Surface(
            height=0.15 + 1.4 * maximum(minimum(stone.height, wall) + relief, -0.1),
            albedo=mix(face, p.color_edge, rim) * exp2(speckle + 0.4 * ridge - 0.3),
            roughness=clamp(0.2 + 1.1 * p.grain, 0, 0.85) + 0.1 * grit + 0.12 * ridge,
            alpha=fill(-inside, at),
        )
        around = Surface(height=0.01, albedo=p.color_edge * 0.8, roughness=0.6, alpha=0.0)
        return replace(when(stone.inside > -0.07, chip, around), height_scale=p.normal_strength * 0.16)
