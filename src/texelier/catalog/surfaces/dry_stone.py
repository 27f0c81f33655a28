from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import mortar
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    when,
)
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
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ROWS = 10


class DryStone(SurfaceRecipe):
    """Rough stones fitted together, dry or in mortar: field walls, rubble and crazy paving."""

    seed: int = param.seed(0)
    layout: Literal["coursed", "polygonal"] = param.choice("coursed", "Whether the stones lie in rough rows.")
    aspect: float = param.number(2.4, 1, 5, "A stone's length over its height.", limit=10)
    joint: float = param.number(0.05, 0.01, 0.3, "Width of the gaps, as a share of a stone's height.")
    pointing: float = param.number(0.0, 0, 1, "How full of mortar or earth the gaps are. 0 is a dry wall.")
    rounding: float = param.number(0.12, 0, 1, "From split faces to worn boulders.")
    variation: float = param.number(0.5, 0, 1, "How much the stones differ in colour.")
    lichen: float = param.number(0.4, 0, 1, "Pale crusts on the faces, and moss in the gaps.")
    color_stone: Color = param.color("#827c70", "Colour of the stone.")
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
        "castle": {"tile": "2.4m", "aspect": 1.8, "rounding": 0.3, "pointing": 0.85, "joint": 0.12,
                   "variation": 0.45, "lichen": 0.1, "color_stone": "#b8a688", "color_joint": "#c0b49c"},
        "mossy": {"tile": "2m", "feature_size": "18cm", "aspect": 1.5, "rounding": 0.4, "pointing": 0.5,
                  "joint": 0.12, "lichen": 1, "variation": 0.25, "color_stone": "#68675c",
                  "color_joint": "#4c4838"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in stones.
        wall = uv.rescaled(_ROWS)
        weather = fractal(wall, 0.2, 4, p.seed + 1, gain=0.7)
        ragged = facets(wall, (1.3, 1.8), 4, p.seed + 3, gain=0.55)
        stone = _broken(p, _fitted(p, wall, ragged), ragged)
        # Stones bear on one another at their high spots, and the joint gapes between those.
        half_gap = 0.5 * p.joint * maximum(0.8 + 2.2 * ragged, 0.3 * p.pointing + 0.15)
        stone = stone._replace(edge=stone.edge - half_gap)
        face = _face(p, stone, wall)
        gap = mix(clamp(0.02 + 1.6 * p.joint), fill(stone.edge, wall), visibility(1.6 * wall.footprint))
        bed = when((gap > 0) | (face.height < 0.35 + 0.4 * p.pointing), _bed(p, wall, stone, weather), face)
        buried = clamp((bed.height - face.height) * 20) * visibility(4 * wall.footprint) * p.pointing**0.25
        laid = mix(face, bed, gap + buried * (1 - gap))
        return replace(_overgrown(p, laid, wall, weather), height_scale=p.normal_strength * 0.6 / _ROWS)


class _Stone(NamedTuple):
    id: Field
    local: UV
    edge: Field


def _fitted(p: Inputs, wall: UV, ragged: Field) -> _Stone:
    """Courses wander in straight runs, no side is square to the next, and corners are knocked off."""
    lean, sag = facets(wall, (0.4, 0.7), 1, p.seed + 2), facets(wall, (0.35, 0.45), 2, p.seed + 10, gain=0.4)
    wall = wall.shifted(0.42 * lean + 0.04 * ragged, 0.26 * sag + 0.03 * ragged)
    reach = 0.02 + 0.35 * p.rounding
    if p.layout == "polygonal":
        cell = cells(wall, (1 / p.aspect, 1), p.seed, size_variance=0.8, rounding=0.7 * reach)
        return _Stone(cell.id, cell.local.scaled(p.aspect, 1), cell.edge)
    block = lay(wall, "coursed", 1, p.seed, aspect=p.aspect, irregularity=1.0)
    u, v = block.local.u, block.local.v
    corner = scramble(block.id, (u > 0) + 2 * (v > 0))
    to_end, to_bed = block.half_width - abs(u), block.half_height - abs(v)
    slant = random(corner, 1, 0.08, 0.6)
    knocked = to_bed - minimum(0.75 * block.half_height * random(corner, 2) ** 2, slant * block.half_width)
    knocked += slant * to_end
    return _Stone(block.id, block.local, smooth_min(smooth_min(to_end, to_bed, reach), knocked, 0.5 * reach))


def _broken(p: Inputs, stone: _Stone, ragged: Field) -> _Stone:
    """The waller makes up many places from two or three stones, and levels others with a wedge."""
    for turn, share in ((0.0, 0.45), (1.57, 0.25)):
        cut = stone.local.rotated(turn + random(stone.id, 3, -0.3, 0.3) * (1 / p.aspect + turn))
        offset = random(stone.id, 5, -0.25, 0.25) + 0.05 * ragged
        across = select(random(stone.id, 4) < share, cut.v - offset, 9.0)
        edge = smooth_min(stone.edge, abs(across), 0.04 + 0.25 * p.rounding)
        stone = _Stone(scramble(stone.id, across > 0), stone.local, edge)
    return stone


def _face(p: Inputs, stone: _Stone, wall: UV) -> Surface:
    """Some stones are flaky, some craggy and some gritty. One in seven is of another rock."""
    face = own_place(wall, stone.id)
    flaky, craggy = 1.7 * random(stone.id, 9) ** 2, random(stone.id, 10, 0.5, 1.5)
    split = flakes(face, (0.9, 2.4), 6, p.seed + 4) * (0.25 + flaky)
    planes = facets(face, (1.1, 1.4), 4, p.seed + 5, gain=0.55)
    iron = clouds(face, (0.9, 1.8), 4, p.seed + 6, gain=0.75)
    grain = clouds(wall, 9, 3, p.seed + 7, gain=0.95) * (1.3 - 0.4 * flaky)
    # A texel that lies across a joint holds two stones, so their difference counts for less there.
    own = p.variation * clamp(0.45 + stone.edge / wall.footprint) * visibility(wall.footprint)
    stray = (random(stone.id, 6) > 0.86) * random(stone.id, 7, -1.3, 0.7)
    color = warm(vary(p.color_stone, stone.id, 0.7 * own, 0.1 * own), (0.05 + 0.14 * p.variation) * iron)
    color *= exp2(own * stray + 0.5 * iron + 0.5 * split + 0.3 * planes + 0.7 * grain)

    # An edge is sheer for a stretch, and then a flat spall has come off it.
    spall = maximum(0.06 + 0.4 * planes + 0.15 * iron - stone.edge, 0.0) * (1 - p.rounding)
    shoulder = dome(stone.edge / (0.035 + 0.38 * p.rounding + wall.footprint))
    proud = 0.7 + random(stone.id, 8, -0.13, 0.13) + tilt(stone.local, stone.id, 0.22 / p.aspect)
    relief = (0.16 * craggy * planes + 0.1 * split) * (1 - 0.6 * p.rounding) + 0.014 * grain
    return Surface(
        height=proud + relief - 0.9 * spall - (0.12 + 0.33 * p.rounding) * (1 - shoulder),
        albedo=color * (1 - 0.25 * (1 - shoulder) * visibility(2 * wall.footprint)),
        roughness=0.84 - 0.1 * p.rounding + 0.12 * grain,
        piece=stone.id,
    )


def _bed(p: Inputs, wall: UV, stone: _Stone, weather: Field) -> Surface:
    """Chips are driven into the wider gaps. Behind them lies mortar, or the dark heart of the wall."""
    full = smoothstep(0, 0.6, p.pointing)
    color = p.color_joint * mix(0.1, 1.0, full) * exp2(0.4 * weather)
    bed = mortar(wall, 0.7, p.seed, color, 0.2 + p.pointing * (0.29 + 0.1 * weather))
    chip = cells(wall, (2.6, 6), p.seed + 11)
    inside = minimum(chip.edge / 6, -stone.edge) - 0.012
    dirt = (0.5 + 0.3 * clamp(25 * inside)) * exp2(8 * (bed.height - 0.2) * (1 - full))
    packing = Surface(
        height=random(chip.id, 1, 0.36, 0.55) + tilt(chip.local, chip.id, 0.15) + minimum(2 * inside, 0.06),
        albedo=vary(p.color_stone, chip.id, 0.7, 0.08) * dirt,
        roughness=0.88,
    )
    packed = fill(-inside, wall) * (random(chip.id, 2) < 0.85) * (1 - full)
    return mix(replace(bed, occlusion=0.4 + 0.6 * full), packing, packed)


def _overgrown(p: Inputs, stones: Surface, wall: UV, weather: Field) -> Surface:
    """Lichen crusts the faces. Moss starts in the damp gaps and swells into cushions over their edges."""
    crust = specks(wall, 0.9, p.seed + 8, share=0.2 * p.lichen)
    fuzz = clouds(wall, 3, 5, p.seed + 9, gain=0.95)
    damp = weather + 0.5 * fuzz + 0.9 * (0.5 - stones.height)
    moss = patches(damp, 0.36 * p.lichen**2, 0.08)
    pale = saturate(RGB(0.42, 0.43, 0.32), random(crust.id, 1, 0.1, 1.3))
    crusted = crust.mask * clamp(0.6 + 1.2 * fuzz) * smoothstep(0.4, 0.6, stones.height)
    color = mix(stones.albedo * exp2(-0.45 * weather), pale, 0.8 * crusted)
    shoots = mix(RGB(0.035, 0.03, 0.012), RGB(0.1, 0.12, 0.028), clamp(0.45 + 1.3 * fuzz))
    return replace(
        stones,
        height=mix(stones.height, 0.3 + 0.6 * stones.height + 0.1 * fuzz, moss),
        albedo=mix(color, shoots, 0.9 * moss),
        roughness=mix(stones.roughness, 0.97, moss),
    )
