from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import Outline, bedded, mortar, outline
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    when,
)
from texelier.patterns import (
    Piece,
    clouds,
    dot,
    facets,
    fill,
    fractal,
    lay,
    noise,
    own_place,
    patches,
    spots,
    strew,
    stroke,
    terraces,
    tilt,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Pavers(SurfaceRecipe):
    """Square or hexagonal paving slabs, riven, stained and chipped, in sandy grout."""

    seed: int = param.seed(23)
    scale: int = param.integer(5, 1, 16, "Rows of slabs down the classic tile.", limit=256, label="Rows")
    aspect_ratio: float = param.number(
        1.0, 0.5, 3, "A square slab's width over its height.", limit=12, needs={"layout": "square"}
    )
    row_offset: float = param.number(
        0.0,
        0,
        1,
        "Shift from one row of square slabs to the next.",
        needs={"layout": "square", "bond": "running"},
    )
    grout_width: float = param.number(0.08, 0, 0.4, "Width of the joints, as a share of a slab.")
    bevel: float = param.number(0.5, 0, 1, "Rounding of the slabs' edges.")
    cell_variance: float = param.number(0.1, 0, 1, "How much the slabs differ in colour.")
    roughness: float = param.number(0.3, 0, 1, "How riven, chipped and cracked the slabs are.", label="Wear")
    moss: float = param.number(0.2, 0, 1, "Share of the joints that moss has covered.")
    color_stone: Color = param.color(0.48, 0.44, 0.4, "Colour of the slabs.")
    color_grout: Color = param.color(0.28, 0.27, 0.26, "Colour of the grout.")
    layout: Literal["square", "hexagonal"] = param.choice("square", "Shape of the slabs.")
    bond: Literal["running", "herringbone", "diagonal_herringbone", "basket", "ashlar"] = param.choice(
        "running", "How square slabs are laid.", needs={"layout": "square"}, added=True
    )
    aggregate: float = param.number(
        0.3, 0, 1, "Grit that shows in the face, as in concrete or granite.", added=True
    )
    accent: float = param.number(0.0, 0, 1, "Share of the slabs that have the second colour.", added=True)
    color_accent: Color = param.color(0.4, 0.2, 0.16, "The second colour.", needs="accent", added=True)
    normal_strength: float = param.normal_strength(3.5)
    feature_size: float = param.feature_size(
        "30cm", "Width of a slab, with its joint.", count=lambda p: p.scale
    )

    revision = 2
    tags = param.tags(
        "paving slab pavement floor patio",
        sidewalk="concrete street",
        basket_weave="brick",
        flagstones="stone",
    )
    presets = {
        "terracotta": {
            "layout": "hexagonal",
            "grout_width": 0.06,
            "cell_variance": 0.2,
            "roughness": 0.04,
            "moss": 0,
            "color_stone": (0.55, 0.22, 0.11),
            "color_grout": (0.62, 0.55, 0.45),
        },
        "slate": {
            "scale": 4,
            "aspect_ratio": 2,
            "row_offset": 0.5,
            "grout_width": 0.04,
            "bevel": 0.2,
            "roughness": 0.9,
            "moss": 0,
            "color_stone": (0.16, 0.168, 0.175),
            "color_grout": (0.4, 0.39, 0.36),
        },
        "garden": {
            "scale": 8,
            "aspect_ratio": 1.4,
            "row_offset": 0.5,
            "grout_width": 0.1,
            "bevel": 0.9,
            "cell_variance": 0.35,
            "roughness": 0.6,
            "moss": 0.7,
            "color_grout": (0.2, 0.2, 0.1),
            "weathering": {"crevice_dirt": {"amount": 0.3, "color": (0.05, 0.08, 0.02), "gravity": 0}},
        },
        "sidewalk": {
            "tile": "2m", "feature_size": "50cm", "grout_width": 0.025, "bevel": 0.15, "roughness": 0.04,
            "cell_variance": 0.02, "aggregate": 0.65, "moss": 0.3, "color_stone": "#929296",
        },
        "blended": {
            "tile": "2m", "feature_size": "10cm", "bond": "herringbone", "aspect_ratio": 2,
            "grout_width": 0.05, "roughness": 0.1, "cell_variance": 0.04, "moss": 0, "accent": 0.35,
            "color_stone": "#9c9ca2", "color_accent": "#b08484",
        },
        "basket_weave": {
            "tile": "1.6m", "feature_size": "10cm", "bond": "basket", "aspect_ratio": 2, "grout_width": 0.11,
            "roughness": 0.5, "cell_variance": 0.3, "color_stone": "#a87858", "color_grout": "#b0a48c",
        },
        "flagstones": {
            "tile": "3m", "feature_size": "375mm", "bond": "ashlar", "aspect_ratio": 1.33,
            "grout_width": 0.045, "roughness": 0.7, "cell_variance": 0.2, "aggregate": 0, "moss": 0.1,
            "color_stone": "#c0b49c",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `ground` are in slab widths.
        ground = uv.rescaled(p.scale)
        damp = fractal(ground, 0.35, 3, p.seed + 1, gain=0.75)
        # Slabs creep where the ground is soft.
        creep = (0.01 + 0.03 * p.roughness) * damp / p.scale
        slab = _laid(p, uv.shifted(0.6 * creep, creep))
        grain = _Grain(
            damp,
            broken=facets(own_place(ground, slab.id), 2.3, 3, p.seed + 2, gain=0.55),
            skin=fractal(ground, 12, 2, p.seed + 3, gain=0.8),
            sand=clouds(ground, 60, 1, p.seed + 4),
        )
        edge = outline(
            slab,
            p.scale,
            grain.broken + 0.22 * grain.skin,
            joint=0.7 * p.grout_width,
            bevel=0.008 + 0.04 * p.bevel,
            slop=(0.6 + 3 * p.roughness**0.7) / (1 + 4 * p.grout_width + p.roughness),
            chips=0.015 + 0.42 * p.roughness**0.7,
        )
        edge = replace(edge, inside=edge.inside + p.roughness * (0.03 * grain.broken + 0.016 * grain.skin))
        edge = _settled(p, slab, edge, grain)
        stone = _speckled(p, _riven(p, slab, edge, grain), slab, ground, grain)
        stone = _trodden(p, _chamfered(p, stone, edge, grain), edge, grain)
        joints = when(
            edge.inside < 0.07 + edge.local.footprint,
            _littered(p, _joints(p, ground, edge, grain), ground, grain),
            replace(stone, height=-1),
        )
        return bedded(stone, joints, edge.inside, edge.local)


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine. Only `broken` stops at the joints."""

    damp: Field
    broken: Field
    skin: Field
    sand: Field


def _laid(p: Inputs, uv: UV) -> Piece:
    if p.layout == "hexagonal":
        return lay(uv, "hexagons", p.scale, p.seed)
    # A square cannot be woven, and a weave needs room for two lengths.
    woven = minimum(maximum(p.aspect_ratio, 2), maximum(0.5 * p.scale * minimum(*uv.period), 1))
    aspect = p.aspect_ratio if p.bond in ("running", "ashlar") else woven
    return lay(uv, p.bond, p.scale, p.seed, aspect=aspect, offset=p.row_offset)


def _settled(p: Inputs, slab: Piece, edge: Outline, grain: _Grain) -> Outline:
    """A slab that rocks on its bed snaps across a corner. The loose part sinks and the break frays."""
    corner = floor(random(slab.id, 7, 0, 4)) + random(slab.id, 10, 0.3, 0.7)
    heading = edge.local.rotated(corner * (TAU / 4))
    across = heading.u - random(slab.id, 8, 0.25, 0.5) + 0.16 * grain.broken + 0.012 * grain.skin
    gape = maximum(0.003 + 0.003 * grain.skin + 0.012 * grain.broken, 0.001)
    sunk = 0.02 + random(slab.id, 11, 0, 0.5) * minimum(across, 0.25)
    snapped = replace(
        edge,
        chip=edge.chip + fill(-across, edge.local) * sunk,
        scar=maximum(edge.scar, stroke(across, 3 * gape, edge.local)),
        crack=0.7 * stroke(across, gape, edge.local),
    )
    return when(random(slab.id, 9) < 0.7 * p.roughness**0.7, snapped, edge)


def _riven(p: Inputs, slab: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Stone splits along its beds, so its face steps from layer to layer. A few slabs have sunk."""
    dip = tilt(edge.local, slab.id + 1, 3)
    bed = 1.9 * grain.broken + 0.22 * grain.skin + dip + random(slab.id, 1)
    riven = p.roughness * random(slab.id, 2, 0.3, 1.7)
    layer = random(slab.id, floor(bed) + 40, -1, 1) * clamp(riven) * visibility(12 * edge.local.footprint)
    odd = smoothstep(0.82, 1, random(slab.id, 3))
    level = (
        random(slab.id, 4, 0.62, 0.78)
        - 0.16 * odd
        + tilt(edge.local, slab.id, 0.1 + 0.15 * odd + 0.17 * clamp(4 * p.roughness))
    )
    relief = (
        riven
        / (0.75 + riven)
        * (0.18 * (terraces(bed, 0.06, 9 * edge.local.footprint) - dip) + 0.03 * grain.skin)
    )

    spread = p.cell_variance**0.5
    color = select(random(slab.id, 5) < p.accent, p.color_accent, p.color_stone) * 0.66
    color = warm(
        vary(color, slab.id, spread * (0.65 + odd), 0.08 * spread), 0.025 * layer + 0.04 * grain.broken
    )
    ledge = (fract(bed) - 0.5) * clamp(riven)
    return Surface(
        height=level + relief + 0.011 * (grain.skin + grain.sand) - 0.05 * edge.shoulder,
        albedo=color
        * exp2(0.2 * layer - 0.3 * ledge + 0.2 * grain.skin + 0.2 * grain.broken + 0.3 * grain.sand),
        roughness=0.78 + 0.1 * grain.skin + 0.04 * layer,
        height_scale=p.normal_strength * 0.045 / p.scale,
        piece=slab.id,
    )


def _chamfered(p: Inputs, stone: Surface, edge: Outline, grain: _Grain) -> Surface:
    """Edges are cut to a flat chamfer. Where a chip has come away, the break is rough and holds dirt."""
    width = (0.01 + 0.05 * p.bevel) * (1 + 0.5 * grain.broken)
    reach = width + edge.local.footprint
    chamfer = clamp(1 - edge.inside / reach) * width / reach
    lost = 0.36 * chamfer + 2.2 * edge.chip + edge.scar * (0.11 + 0.12 * grain.skin)
    tone = edge.scar * (0.7 * grain.skin - 0.12) + 0.5 * chamfer * (1 - chamfer)
    return replace(stone, height=stone.height - lost, albedo=stone.albedo * exp2(tone))


def _speckled(p: Inputs, stone: Surface, slab: Piece, ground: UV, grain: _Grain) -> Surface:
    """Wear bares the grit in a slab: pale quartz, dark basalt, and the holes that both leave."""
    grit = spots(ground.shifted(0.008 * grain.sand, 0.015 * grain.skin), 34, p.seed + 5, 0.5)
    bared = p.aggregate * random(slab.id, 6, 0.6, 1.4) * exp2(1.2 * grain.broken)
    shown = dot(grit.local, 0.3 * clamp(1.6 * bared - random(grit.id))) * visibility(
        0.7 * grit.local.footprint
    )
    tone = random(grit.id, 1, -1.6, 1.4)
    color = stone.albedo * exp2(shown * tone + 0.7 * bared * grain.sand)
    return replace(stone, height=stone.height + 0.02 * shown * tone, albedo=color)


def _trodden(p: Inputs, stone: Surface, edge: Outline, grain: _Grain) -> Surface:
    """Dirt creeps in from the joints, puddles leave a rim, silt covers what sank and lichen dots the rest."""
    fine = 0.3 * grain.skin + 0.2 * grain.sand
    beside = smoothstep(0.07, -0.05, edge.inside - 0.12 * grain.damp - 0.08 * grain.broken + 0.2 * fine)
    wet = grain.damp + 0.12 * grain.broken - 0.8 * fine
    puddle = smoothstep(0.05, 0.13, wet) * (0.45 + 0.55 * smoothstep(0.45, 0.12, wet))
    lichen = smoothstep(0.72, 0.84, grain.skin + 0.35 * grain.sand - 0.3 * wet) * clamp(4 * p.moss)
    soiled = clamp(0.45 + 2 * p.roughness)
    color = warm(stone.albedo, 0.06 * soiled * puddle) * exp2(
        0.3 * lichen - soiled * (0.45 * puddle + 0.55 * grain.damp)
    )
    silt = smoothstep(0.62, 0.36, stone.height + 0.4 * fine)
    color = mix(color, warm(p.color_grout, 0.2) * exp2(2 * fine + 0.6 * grain.sand - 0.65), 0.55 * silt)
    color = mix(color, p.color_grout * RGB(0.34, 0.33, 0.25), maximum(0.45 * beside, edge.crack))
    return replace(
        stone,
        height=stone.height - 0.25 * edge.crack,
        albedo=color,
        roughness=stone.roughness + 0.12 * beside - 0.08 * puddle,
    )


def _joints(p: Inputs, ground: UV, edge: Outline, grain: _Grain) -> Surface:
    """Sand fills some joints and has washed out of others. Moss grows in tufts, and browns at their rims."""
    filled = noise(ground, 2.2, p.seed + 6)
    color = warm(p.color_grout, 0.12 + 0.15 * filled) * exp2(1.1 * filled - 0.4 * grain.damp - 1)
    sand = mortar(
        ground, 1.5, p.seed, color, 0.33 + 0.36 * filled - 5 * maximum(edge.inside - edge.local.footprint, 0)
    )
    thrives = 0.6 * (grain.damp + filled) + 0.5 * grain.skin + 0.25 * grain.sand
    moss = patches(thrives, 0.9 * p.moss, 0.35)
    green = mix(RGB(0.075, 0.055, 0.025), RGB(0.062, 0.07, 0.032), clamp(moss - grain.skin)) * exp2(
        1.3 * grain.sand + grain.skin
    )
    tufts = replace(sand, height=sand.height + 0.18 + 0.1 * (grain.sand + grain.skin), albedo=green)
    return when(moss > 0, mix(sand, tufts, moss), sand)


def _littered(p: Inputs, joint: Surface, ground: UV, grain: _Grain) -> Surface:
    """Grit and bits of bark are swept into the joints, most of all where they stay damp."""
    bit = strew(ground.shifted(0.006 * grain.skin, 0.004 * grain.sand), 19, p.seed + 7, smallest=0.3)
    swept = clamp(0.7 + grain.damp)
    size = 0.8 * clamp(3 * (swept * clamp(3 * p.roughness) - random(bit.id, 1)))
    shape = bit.local.scaled(0.85, random(bit.id, 2, 1, 2))
    cover = dot(shape, size) * bit.within * bit.sharpness
    color = vary(warm(mix(p.color_stone, p.color_grout, 0.5), 0.12) * 0.55, bit.id, 1.1, 0.12)
    rise = cover * (0.06 + 0.1 * clamp(1 - shape.radius))
    return replace(joint, height=joint.height + rise, albedo=mix(joint.albedo, color, cover))
