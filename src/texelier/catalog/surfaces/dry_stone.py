from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import mortar
from texelier.field import RGB, UV, Field, clamp, exp2, mix, random, scramble, select, smoothstep
from texelier.patterns import (
    cells,
    clouds,
    dome,
    facets,
    fill,
    flakes,
    fractal,
    lay,
    own_place,
    patches,
    saturate,
    smooth_min,
    specks,
    tilt,
    vary,
    visibility,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ROWS = 8


class DryStone(SurfaceRecipe):
    """Rough stones fitted together, dry or in mortar: field walls, rubble and crazy paving."""

    seed: int = param.seed(0)
    layout: Literal["coursed", "polygonal"] = param.choice("coursed", "Whether the stones lie in rough rows.")
    aspect: float = param.number(2.0, 1, 5, "A stone's length over its height.", limit=10)
    joint: float = param.number(0.06, 0.01, 0.3, "Width of the gaps, as a share of a stone's height.")
    pointing: float = param.number(0.0, 0, 1, "How full of mortar or earth the gaps are. 0 is a dry wall.")
    rounding: float = param.number(0.3, 0, 1, "From split faces to worn boulders.")
    variation: float = param.number(0.5, 0, 1, "How much the stones differ in colour.")
    lichen: float = param.number(0.3, 0, 1, "Pale crusts on the faces, and moss in the gaps.")
    color_stone: Color = param.color("#8c8678", "Colour of the stone.")
    color_joint: Color = param.color("#9c9482", "Colour of the mortar or earth.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("15cm", "Height of a typical stone.", count=_ROWS)

    revision = 2
    tags = param.tags(
        "stone wall drystone rubble masonry rock",
        fieldstone="boulders mortar",
        crazy_paving="flagstone patio path floor",
        castle="medieval limestone",
        mossy="old ruin",
    )
    presets = {
        "fieldstone": {"tile": "2.2m", "aspect": 1.6, "rounding": 0.9, "pointing": 0.45, "joint": 0.1,
                       "variation": 1, "lichen": 0.1, "color_stone": "#8c7c6c", "color_joint": "#70645a"},
        "crazy_paving": {"tile": "3m", "feature_size": "35cm", "layout": "polygonal", "aspect": 1,
                         "pointing": 0.9, "rounding": 0, "joint": 0.07, "lichen": 0.05, "variation": 0.4,
                         "color_stone": "#94928c", "color_joint": "#6c665a", "normal_strength": 0.4},
        "castle": {"tile": "2.4m", "aspect": 1.8, "pointing": 0.85, "joint": 0.12, "variation": 0.45,
                   "lichen": 0.1, "color_stone": "#b8a688", "color_joint": "#c0b49c"},
        "mossy": {"tile": "2m", "feature_size": "18cm", "aspect": 1.5, "pointing": 0.5, "joint": 0.12,
                  "lichen": 1, "variation": 0.25, "color_stone": "#68675c", "color_joint": "#4c4838"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in stones.
        wall = uv.rescaled(_ROWS)
        weather = fractal(wall, 0.2, 4, p.seed + 1, gain=0.7)
        stone = _broken(p, _fitted(p, wall), wall)
        face = _face(p, stone, wall)
        half_gap = 0.5 * p.joint * random(stone.id, 1, 0.5, 1.5)
        gap = fill(stone.edge - half_gap, wall)
        gap = mix(clamp(0.05 + 1.8 * p.joint), gap, visibility(1.6 * wall.footprint))
        bed = _bed(p, wall, weather)
        buried = clamp((bed.height - face.height) * 20) * visibility(4 * wall.footprint)
        laid = mix(face, bed, gap + buried * (1 - gap))
        return replace(_overgrown(p, laid, wall, weather), height_scale=p.normal_strength * 0.42 / _ROWS)


class _Stone(NamedTuple):
    id: Field
    local: UV
    edge: Field


def _fitted(p: Inputs, wall: UV) -> _Stone:
    """Courses wander, and no side is square to the next."""
    wall = warp(wall, (0.3, 0.17), p.seed + 2, (0.4, 0.4), 2, gain=0.5)
    reach = 0.03 + 0.35 * p.rounding
    if p.layout == "polygonal":
        cell = cells(wall, (1 / p.aspect, 1), p.seed, size_variance=0.8, rounding=0.7 * reach)
        return _Stone(cell.id, cell.local.scaled(p.aspect, 1), cell.edge)
    block = lay(wall, "coursed", 1, p.seed, aspect=p.aspect, irregularity=1.0)
    u, v = block.local.u, block.local.v
    corner = scramble(block.id, (u > 0) + 2 * (v > 0))
    to_end, to_bed = block.half_width - abs(u), block.half_height - abs(v)
    knocked = mix(to_end, to_bed, random(corner, 1, 0.4, 0.85)) - 0.2 * random(corner, 2) ** 2
    return _Stone(block.id, block.local, smooth_min(smooth_min(to_end, to_bed, reach), 1.2 * knocked, 0.08))


def _broken(p: Inputs, stone: _Stone, wall: UV) -> _Stone:
    """The waller makes up one place in three from two smaller stones. Every outline is ragged."""
    upright = random(stone.id, 2) < 0.45
    cut = stone.local.rotated(select(upright, 1.57, 0.0) + random(stone.id, 3, -0.2, 0.2) / p.aspect)
    across = select(random(stone.id, 4) < 0.35, cut.v - random(stone.id, 5, -0.12, 0.12), 9.0)
    own = scramble(stone.id, across > 0)
    ragged = facets(own_place(wall, own), 2.2, 3, p.seed + 3, gain=0.5)
    edge = smooth_min(stone.edge, abs(across), 0.04 + 0.25 * p.rounding)
    return _Stone(own, stone.local, edge + 0.055 * ragged * clamp(edge * 30, 0.3, 1))


def _face(p: Inputs, stone: _Stone, wall: UV) -> Surface:
    """Each stone split along its own bed. Iron has stained some, and one in seven is of another rock."""
    face = own_place(wall, stone.id)
    split = flakes(face, (0.8, 1.7), 7, p.seed + 4)
    planes = facets(face, (1, 1.4), 4, p.seed + 5, gain=0.5)
    iron = clouds(face, (0.9, 1.6), 4, p.seed + 6, gain=0.7)
    grain = clouds(wall, 11, 4, p.seed + 7, gain=0.95)
    # A texel that lies across a joint holds two stones, so their difference counts for less there.
    own = p.variation * clamp(0.45 + stone.edge / wall.footprint) * visibility(wall.footprint)
    stray = (random(stone.id, 6) > 0.86) * random(stone.id, 7, -1.3, 0.7)
    color = warm(vary(p.color_stone, stone.id, 0.75 * own, 0.12 * own), (0.05 + 0.16 * p.variation) * iron)
    color *= exp2(own * stray + 0.35 * iron + 0.55 * split + 0.3 * planes + 0.6 * grain)

    shoulder = dome((stone.edge - 0.4 * p.joint) / (0.1 + 0.3 * p.rounding))
    proud = 0.68 + (random(stone.id, 8, -0.12, 0.12) + tilt(stone.local, stone.id, 0.14 / p.aspect))
    relief = (0.2 * planes + 0.13 * split) * (1 - 0.6 * p.rounding) + 0.014 * grain
    return Surface(
        height=proud + relief - (0.25 + 0.2 * p.rounding) * (1 - shoulder),
        albedo=color * (0.8 + 0.2 * shoulder),
        roughness=0.84 - 0.1 * p.rounding + 0.12 * grain,
        piece=stone.id,
    )


def _bed(p: Inputs, wall: UV, weather: Field) -> Surface:
    """An open gap is dark with the dirt and small stones of the wall's heart."""
    full = smoothstep(0, 0.6, p.pointing)
    color = p.color_joint * mix(0.09, 1.0, full) * exp2(0.4 * weather)
    bed = mortar(wall, 0.7, p.seed, color, 0.06 + p.pointing * (0.48 + 0.12 * weather))
    return replace(bed, occlusion=0.4 + 0.6 * full)


def _overgrown(p: Inputs, stones: Surface, wall: UV, weather: Field) -> Surface:
    """Lichen spots the faces. Moss starts in the damp gaps and creeps out over their edges."""
    crust = specks(wall, 1.5, p.seed + 8, share=0.12 * p.lichen)
    fuzz = clouds(wall, 4, 5, p.seed + 9, gain=0.85)
    moss = patches(0.7 * weather + 0.6 * fuzz + 1.1 * (0.55 - stones.height), 0.36 * p.lichen**2, 0.2)
    pale = saturate(RGB(0.42, 0.44, 0.3), random(crust.id, 1, 0.2, 1.3))
    color = mix(
        stones.albedo * exp2(-0.3 * weather), pale, 0.6 * crust.mask * smoothstep(0.4, 0.6, stones.height)
    )
    return replace(
        stones,
        height=stones.height + 0.04 * moss * (1 + fuzz),
        albedo=mix(color, RGB(0.07, 0.08, 0.02) * exp2(1.2 * fuzz), 0.85 * moss),
        roughness=mix(stones.roughness, 0.97, moss),
    )
