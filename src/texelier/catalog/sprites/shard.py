from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, dice
from texelier.catalog.parts.quick_noise import speckle, streaks
from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    floor,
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
    to_int,
    when,
)
from texelier.patterns import fill, noise, stroke, warm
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
    along: Value
    """The position along that side."""
    edge: Value
    """The position along the outline."""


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
        "brick": {
            "color_base": (0.5, 0.19, 0.09),
            "color_edge": (0.3, 0.11, 0.06),
            "sides": 7,
            "grain": 0.9,
        },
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
            facet: tuple[Value, Value, Value] = (key, run + along * along, along)
            facet = select(scar < stone.height, facet, (stone.facet, stone.run, stone.along))
            above = minimum(stone.above, maximum(scar, stone.height))
            edge = select(run < stone.inside, along + 3 * index, stone.edge)
            cut = _Stone(minimum(stone.inside, run), minimum(scar, stone.height), above, *facet, edge)
            return cut, end, spoke

        block = _Stone(9.0, 0.4 + 0.15 * at.u, 9.0, seed, at.u, at.v, 0.0)
        last: Point = (1.0, 0.0)
        start = block, corner(last, scramble(seed + p.sides - 1)), last
        stone = when(
            at.u**2 + (at.v * (1 / slim)) ** 2 < 1,
            loop(p.sides, add_side, start)[0],
            block._replace(inside=-1.0),
        )
        lumps, grit = noise(uv, 8, seed), speckle(at, 120, seed)

        # Small flakes have spalled from the edge. Each leaves a hollow and takes a bite from the outline.
        place = stone.edge * 6.5 + 0.7 * lumps
        flake = scramble(seed + to_int(floor(place)))
        scallop = (1 - (2 * (place - floor(place)) - 1) ** 2) * dice(flake, 0) ** 2
        inside = stone.inside - uneven * (0.05 * scallop + 0.012 * p.grain * (grit + 1))
        wall = 1.25 * stone.inside - 0.085 * scallop + 0.02 * lumps

        # The shock of the blow leaves ripples across each scar, and fine steps that run along it.
        ripples = streaks(stone.run * (12 + 14 * stone.run) + 0.7 * lumps, 25 * at.footprint, stone.facet)
        fanned = stone.along * (48 - 30 * stone.run) + 0.6 * lumps + 0.5 * p.grain * grit
        hackles = streaks(fanned, 48 * at.footprint, stone.facet + 1) * clamp(0.1 - 2 * lumps)
        from_ridge = minimum(stone.above - stone.height, 0.6 * abs(wall - stone.height))
        ridge = smoothstep(0.004 + at.footprint, 0, from_ridge + 0.006 * grit + 0.004 * lumps)

        # The stone's own bands and veins run through it, whichever way it broke.
        bedding = at.v + 0.45 * at.u + 0.6 * stone.height + 0.06 * lumps + 0.012 * grit
        bands = streaks(bedding * 7, 0, seed + 1) + 0.55 * streaks(bedding * 31, at.footprint * 40, seed + 2)
        bands *= 1 - p.grain**2
        seam = (
            at.u - 0.5 * at.v + 0.5 * stone.height + 0.05 * lumps + 0.01 * grit - random(seed, 3, -0.2, 0.5)
        )
        vein = stroke(seam, maximum(0.005 + 0.014 * bands, 0.0), at, 0.004)
        rim = smoothstep(p.edge_band, 0, inside + 0.3 * p.edge_band * lumps)
        body = mix(p.color_base, p.color_edge, maximum(rim, clamp(0.3 + 0.9 * bands)))
        tone = 0.3 * lumps - 0.5 * bands + 1.7 * p.grain * grit + dice(to_int(stone.facet), 0, -0.85, -0.45)
        relief = (
            0.005 * ripples * clamp(0.8 + 2 * lumps)
            + 0.004 * hackles
            + p.grain * (0.012 * lumps + 0.002 * grit)
        )
        chip = Surface(
            height=0.15 + 1.4 * maximum(minimum(stone.height, wall) + relief, -0.1),
            albedo=mix(
                warm(body, 0.05 * (lumps - bands)) * exp2(tone),
                p.color_base * 1.25,
                maximum(0.7 * vein, ridge * (0.35 + 0.5 * lumps)),
            ),
            roughness=clamp(0.2 + 0.7 * p.grain, 0, 0.85) + 0.15 * grit + 0.15 * ridge,
            alpha=fill(-inside, at),
        )
        return replace(
            when(stone.inside > -at.footprint, chip, NOTHING), height_scale=p.normal_strength * 0.16
        )
