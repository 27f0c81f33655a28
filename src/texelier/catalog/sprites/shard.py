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
    sqrt,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN
from texelier.patterns import fill, noise, warm
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class _Stone(NamedTuple):
    inside: Value
    """The distance in from the outline."""
    height: Value
    """The lowest of the fracture planes."""
    facet: Value
    run: Value
    """The distance across the facet from the side where it was struck."""
    along: Value
    """The position along that side."""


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
        slim = 1 - minimum(uneven * random(seed, 2, 0.3, 1.35), 0.62)
        crowding = minimum(uneven * random(seed, 4, 0.2, 1.3), 0.6)
        step = cos(TAU / p.sides), sin(TAU / p.sides)
        lumps, knobs, grit = noise(uv, 6, seed), speckle(at, 13, seed + 1), speckle(at, 70, seed)
        # A crack wanders through the grain, so no ridge or edge is quite straight.
        wandering = minimum(uneven * (0.1 + 1.3 * p.grain), 0.4)
        broken = at.shifted(wandering * (0.09 * lumps + 0.012 * grit), wandering * 0.05 * knobs)

        def corner(spoke: Point, key: Field) -> Point:
            """A corner of the regular polygon, crowded toward the blunt end, pulled in and pushed aside."""
            spread = 1 / (1 + crowding * spoke[0])
            u, v = (spoke[0] + crowding) * spread, spoke[1] * sqrt(1 - crowding * crowding) * spread
            reach = 0.93 - uneven * (0.04 + 0.25 * dice(key, 0) ** 2)
            aside = dice(key, 1, -1, 1) * (uneven / p.sides) * reach * (1 - crowding)
            return reach * u - aside * v, slim * (reach * v + aside * u)

        def struck(stone: _Stone, plane: Field, key: Field, side: UV) -> _Stone:
            cut = _Stone(stone.inside, plane, key, side.v, side.u)
            return select(plane < stone.height, cut, stone)

        def add_side(index: Field, state: tuple[_Stone, Point, Point]) -> tuple[_Stone, Point, Point]:
            stone, (x, y), (u, v) = state
            key, spoke = scramble(seed + index), (u * step[0] - v * step[1], v * step[0] + u * step[1])
            end, other = corner(spoke, key), scramble(key)
            length = hypot(end[0] - x, end[1] - y)
            side = broken.shifted(-x, -y).along((end[0] - x) * (1 / length), (end[1] - y) * (1 / length))
            side = side.shifted(-0.5 * length, 0)
            along, run = side.u, side.v
            # Each side is a steep break, and a hollow flake scar runs in over it from one end.
            wall = run * dice(other, 0, 0.8, 2.1) + dice(other, 1, -0.3, 0.3) * along + 0.04
            tilt = run * dice(key, 2, 0.3, 0.8) + along * dice(key, 3, -0.5, 0.5)
            scar = dice(key, 4, 0.08, 0.26) + tilt + 0.25 * along * along
            stone = struck(struck(stone, wall, other, side), scar, key, side)
            return stone._replace(inside=minimum(stone.inside, run)), end, spoke

        block = _Stone(9.0, 0.5 + 0.2 * at.u + 0.3 * at.v, seed, at.u, at.v)
        last: Point = (1.0, 0.0)
        start = block, corner(last, scramble(seed + p.sides - 1)), last
        stone = when(
            at.u**2 + (at.v * (1 / slim)) ** 2 < 1,
            loop(p.sides, add_side, start)[0],
            block._replace(inside=-1.0),
        )
        facet = to_int(stone.facet)
        # Where a face dips to the ground, it takes a bite from the outline.
        inside = minimum(stone.inside, 0.6 * stone.height + 0.3 * maximum(0.4 - uneven, 0.0))

        # The shock of the blow leaves ripples across each face, and steps where the crack changed level.
        arc = stone.run + 0.9 * stone.along * stone.along
        ripples = streaks(arc * (9 + 10 * arc) + 0.7 * lumps, 22 * at.footprint, facet) * (1 - p.grain) ** 2
        level = stone.along * 5 + stone.run * dice(facet, 2, -6, 6) + 0.5 * lumps + 0.16 * knobs + 0.07 * grit
        past = level - floor(level)
        tread = dice((facet + to_int(floor(level))) * GOLDEN, 4) ** 2 * clamp(0.6 + 2 * lumps)
        ledge = minimum(past / (0.05 + 8 * at.footprint), 1 - past) * tread

        bedding = at.v + 0.45 * at.u + 0.6 * stone.height + 0.1 * lumps + 0.025 * knobs + 0.02 * grit
        bands = streaks(bedding * 9, at.footprint * 12, seed + 1)
        rim = smoothstep(p.edge_band, 0, inside + p.edge_band * (0.6 * lumps + 0.2 * knobs))
        body = mix(p.color_base, p.color_edge, maximum(0.75 * rim, clamp(0.2 + 0.5 * bands)))
        # Faces that broke long ago have weathered darker and browner than the fresh ones.
        age = dice(facet, 3) ** 2
        crystals = p.grain * (1.9 * grit + 0.7 * knobs)
        tone = 0.35 * lumps - 0.25 * bands + crystals - 0.55 * age + random(seed, 5, -0.7, -0.25)
        relief = 0.012 * ripples + 0.028 * ledge + p.grain * (0.04 * lumps + 0.018 * knobs + 0.008 * grit)
        chip = Surface(
            height=0.08 + 1.2 * (stone.height + relief),
            albedo=warm(body, p.grain * (0.25 * age + 0.1 * lumps - 0.05)) * exp2(tone),
            roughness=clamp(0.3 + 0.9 * p.grain, 0, 0.85) + 0.2 * crystals + 0.1 * age,
            alpha=fill(-inside, at),
        )
        return replace(when(inside > -at.footprint, chip, NOTHING), height_scale=p.normal_strength * 0.19)
