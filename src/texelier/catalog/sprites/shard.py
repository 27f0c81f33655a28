from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING
from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    fract,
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
from texelier.patterns import facets, fill, line_noise, noise, own_place, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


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


_Point = tuple[Value, Value]


def _corner(p: Inputs, index: Value) -> _Point:
    """A corner of the regular polygon, crowded toward the blunt end, pulled in and pushed aside."""
    own, uneven, angle = scramble(p.seed, index), p.irregularity, (index + 1) * TAU / p.sides
    slim = 1 - minimum(uneven * random(p.seed, 2, 0.3, 1.35), 0.62)
    crowding = minimum(uneven * random(p.seed, 4, 0.2, 1.3), 0.6)
    spread = 1 / (1 + crowding * cos(angle))
    u, v = (cos(angle) + crowding) * spread, sin(angle) * sqrt(1 - crowding * crowding) * spread
    reach = 0.93 - uneven * (0.04 + 0.25 * random(own, 0) ** 2)
    aside = random(own, 1, -1, 1) * (uneven / p.sides) * reach * (1 - crowding)
    return reach * u - aside * v, slim * (reach * v + aside * u)


def _struck(stone: _Stone, plane: Field, facet: Field, side: UV) -> _Stone:
    return select(plane < stone.height, _Stone(stone.inside, plane, facet, side.v, side.u), stone)


def _broken(p: Inputs, at: UV) -> _Stone:
    """Each side is a steep break, and a hollow flake scar runs in over it from one end."""

    def add_side(index: Field, state: tuple[_Stone, _Point]) -> tuple[_Stone, _Point]:
        (stone, (u, v)), end = state, _corner(p, index)
        wall_id, scar_id = scramble(p.seed, index, 1), scramble(p.seed, index, 2)
        length = hypot(end[0] - u, end[1] - v)
        side = (
            at.shifted(-u, -v).along((end[0] - u) / length, (end[1] - v) / length).shifted(-0.5 * length, 0)
        )
        wall = side.v * random(wall_id, 0, 0.8, 2.1) + side.u * random(wall_id, 1, -0.3, 0.3) + 0.04
        scar = side.v * random(scar_id, 0, 0.3, 0.8) + side.u * (
            random(scar_id, 1, -0.5, 0.5) + 0.25 * side.u
        )
        stone = _struck(
            _struck(stone, wall, wall_id, side), scar + random(scar_id, 2, 0.08, 0.26), scar_id, side
        )
        return stone._replace(inside=minimum(stone.inside, side.v)), end

    block = _Stone(9.0, 0.5 + 0.2 * at.u + 0.3 * at.v, p.seed, at.u, at.v)
    return loop(p.sides, add_side, (block, _corner(p, p.sides - 1)))[0]


def _faces(p: Inputs, at: UV, stone: _Stone, inside: Field, lumps: Field) -> Surface:
    """A blow leaves ripples across a glassy face, and steps where the crack changed level."""
    facet, grit = to_int(stone.facet), noise(at, 60, p.seed)
    crags = facets(own_place(at.scaled(0.5), facet), 9, 3, p.seed, 0.65)
    arc = stone.run + 0.9 * stone.along * stone.along
    ripples = line_noise(arc * (9 + 10 * arc) + 0.7 * lumps, 1, facet, 22 * at.footprint) * (1 - p.grain) ** 2
    level = stone.along * 5 + stone.run * random(facet, 3, -6, 6) + 0.5 * lumps + (0.1 + p.grain) * crags
    tread = random(scramble(facet, level)) ** 2 * clamp(0.6 + 2 * lumps)
    ledge = minimum(fract(level) / (0.05 + 8 * at.footprint), 1 - fract(level)) * tread

    bands = line_noise(at.v + 0.45 * at.u + 0.6 * stone.height + 0.05 * crags, 12, p.seed + 1, at.footprint)
    rim = smoothstep(p.edge_band, 0, inside + p.edge_band * (0.3 * lumps + 0.5 * crags))
    body = mix(p.color_base, p.color_edge, maximum(0.75 * rim, clamp(0.25 + 0.3 * bands)))
    # Faces that broke long ago have weathered darker and browner than the fresh ones.
    age = random(facet, 4) ** 2 * (0.5 + 0.5 * smoothstep(-0.1, -0.02, crags + 0.5 * lumps))
    crystals = p.grain * (1.5 * grit + 0.6 * crags)
    tone = 0.15 * lumps - 0.15 * bands + crystals - 0.55 * age + 0.3 * ledge + random(p.seed, 5, -0.7, -0.25)
    relief = 0.012 * ripples + 0.028 * ledge + p.grain * (0.04 * crags + 0.005 * grit)
    return Surface(
        height=0.08 + 1.2 * (stone.height + relief),
        albedo=warm(body, p.grain * (0.4 * age + 0.1 * lumps - 0.05)) * exp2(tone),
        roughness=clamp(0.3 + 0.9 * p.grain, 0, 0.85) + 0.2 * crystals + 0.1 * age,
        alpha=fill(-inside, at),
    )


class Shard(SpriteRecipe):
    """An angular chip of stone or glass, with fracture facets and a darker rim."""

    revision = 2
    tags = param.tags("debris splinter glass particle")

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color_base: Color = param.color(0.46, 0.43, 0.4, "Colour of the faces.")
    color_edge: Color = param.color(0.24, 0.22, 0.21, "Colour of the rim.")
    sides: int = param.integer(5, 3, 9, "Sides of the outline.", limit=24)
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
        at, lumps = uv.centered().rotated(random(p.seed, 1) * TAU), noise(uv, 6, p.seed)
        # A crack wanders through the grain, so no ridge or edge is quite straight.
        wandering = minimum(p.irregularity * (0.1 + 1.3 * p.grain), 0.4)
        stone = _broken(
            p, at.shifted(wandering * 0.07 * lumps, wandering * 0.07 * facets(uv, 14, 2, p.seed + 1))
        )
        # Where a face dips to the ground, it takes a bite from the outline.
        inside = minimum(stone.inside, 0.6 * stone.height + 0.3 * maximum(0.4 - p.irregularity, 0.0))
        chip = when(inside > -at.footprint, _faces(p, at, stone, inside, lumps), NOTHING)
        return replace(when(at.radius < 1, chip, NOTHING), height_scale=p.normal_strength * 0.19)
