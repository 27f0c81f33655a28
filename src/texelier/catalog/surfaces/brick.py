from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import Outline, bedded, mortar, outline
from texelier.field import RGB, UV, Field, clamp, exp2, maximum, minimum, mix, random, smoothstep, sqrt, when
from texelier.patterns import (
    Piece,
    facets,
    fractal,
    lay,
    own_place,
    patches,
    pores,
    saturate,
    spots,
    stroke,
    tilt,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Brick(SurfaceRecipe):
    """Fired bricks in recessed, sandy mortar, with pits and chipped corners."""

    seed: int = param.seed(42)
    scale: int = param.integer(4, 1, 12, "Rows of bricks down the classic tile.", limit=256, label="Rows")
    row_offset: float = param.number(
        0.5, 0, 1, "Shift from row to row: 0 stacks, 0.5 is a running bond.", needs={"bond": "running"}
    )
    aspect_ratio: float = param.number(2.0, 0.1, 4, "A brick's width over its height.", limit=12)
    mortar_size: float = param.number(
        0.05, 0, 0.4, "Mortar on each side of a brick, as a share of row height."
    )
    bevel: float = param.number(0.5, 0, 1, "Rounding of the edges, as a share of the mortar's size.")
    cell_variance: float = param.number(0.15, 0, 1, "How much the bricks differ in colour.")
    roughness: float = param.number(0.5, 0, 1, "How pitted and chipped the bricks are.", label="Pitting")
    color_brick: Color = param.color(0.56, 0.28, 0.18, "Colour of the clay.")
    color_mortar: Color = param.color(0.76, 0.73, 0.67, "Colour of the mortar.")
    bond: Literal["running", "flemish", "english", "herringbone"] = param.choice(
        "running", "How the bricks are laid.", added=True
    )
    recess: float = param.number(0.5, 0, 1, "Depth of the joints, from flush to raked out.", added=True)
    bloom: float = param.number(0.3, 0, 1, "White smears of lime and salt.", added=True)
    soot: float = param.number(0.25, 0, 1, "Dark stains of smoke and damp.", added=True)
    normal_strength: float = param.normal_strength(4.0)
    feature_size: float = param.feature_size(
        "75mm", "Height of a course, with its joint.", count=lambda p: p.scale
    )

    revision = 2
    tags = param.tags(
        "brick wall masonry clay",
        whitewashed="white painted",
        cinder_block="concrete block",
        reclaimed="old",
    )
    presets = {
        "old": {
            "scale": 8,
            "aspect_ratio": 2.7,
            "mortar_size": 0.08,
            "cell_variance": 0.5,
            "roughness": 0.95,
            "color_brick": (0.42, 0.19, 0.11),
            "color_mortar": (0.5, 0.46, 0.38),
            "weathering": {"crevice_dirt": {"amount": 0.6}, "streaks": {"amount": 0.45}},
        },
        "red": {"scale": 10, "aspect_ratio": 3.3, "mortar_size": 0.07, "color_brick": (0.44, 0.15, 0.09)},
        "buff": {
            "scale": 12,
            "aspect_ratio": 3.0,
            "mortar_size": 0.07,
            "roughness": 0.25,
            "color_brick": (0.72, 0.56, 0.33),
            "color_mortar": (0.36, 0.35, 0.33),
        },
        "flemish": {
            "tile": "1.8m", "bond": "flemish", "aspect_ratio": 3.2, "mortar_size": 0.075,
            "cell_variance": 0.55, "recess": 0.25, "color_brick": "#a86450",
        },
        "reclaimed": {
            "tile": "1.35m", "bond": "english", "aspect_ratio": 3, "mortar_size": 0.1, "roughness": 1,
            "cell_variance": 0.8, "recess": 0.2, "bloom": 0.85, "color_brick": "#c48a68",
        },
        "whitewashed": {
            "tile": "1.35m", "aspect_ratio": 3, "mortar_size": 0.07, "roughness": 0.7, "cell_variance": 0,
            "soot": 0, "recess": 0.3, "color_brick": "#ffffff", "color_mortar": "#ffffff",
        },
        "herringbone": {
            "tile": "1.8m", "bond": "herringbone", "aspect_ratio": 3, "mortar_size": 0.06,
            "cell_variance": 0.3, "bloom": 0.15, "color_brick": "#b87058",
        },
        "cinder_block": {
            "tile": "2.4m", "feature_size": "20cm", "mortar_size": 0.025, "roughness": 0.15,
            "cell_variance": 0.01, "bloom": 0.1, "color_brick": "#c4c4c0", "color_mortar": "#b0aea8",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in courses.
        wall = uv.rescaled(p.scale)
        weather = fractal(wall, (0.14, 0.1), 2, p.seed + 1, gain=0.7)
        brick = _laid(p, uv.shifted(0, 0.07 * p.roughness * weather / p.scale))
        grain = _grain(p, wall, brick)
        joint = 4 * p.mortar_size * p.scale * minimum(brick.half_width, brick.half_height)
        edge = outline(
            brick,
            p.scale,
            0.2 * grain.skin - grain.broken - 0.3 * grain.mottle,
            joint=joint,
            bevel=0.012 + 0.7 * joint * p.bevel,
            slop=0.2 + 0.9 * p.roughness,
            chips=0.02 + 0.4 * minimum(p.roughness, 0.5),
            cracked=0.08 * p.roughness,
        )
        edge = _crumbled(p, edge, grain, joint)
        clay = _fired(p, brick, edge, grain)
        clay = _pitted(p, _spalled(p, clay, brick, edge, grain), brick, grain)
        clay = _smeared(p, clay, brick, edge, grain)
        clay = _stained(p, clay, brick, grain, weather)
        near = edge.inside < 0.15 + edge.local.footprint
        joints = when(near, _joints(p, wall, brick, edge, weather), replace(clay, height=-1))
        return bedded(clay, joints, edge.inside, edge.local)


class _Grain(NamedTuple):
    """The clay of one brick, from coarse to fine."""

    face: UV
    blotch: Field
    broken: Field
    mottle: Field
    skin: Field
    sand: Field


def _laid(p: Inputs, uv: UV) -> Piece:
    """Old bricks differ in length, so their joints wander from the plumb line."""
    by_eye = 0.16 * p.roughness
    # A herringbone repeats after two bricks' lengths, so a small tile has room only for short ones.
    room = 0.5 * p.scale * minimum(*uv.period)
    aspect = minimum(p.aspect_ratio, room) if p.bond == "herringbone" else p.aspect_ratio
    shape = {"aspect": aspect, "offset": p.row_offset}
    return lay(uv, p.bond, p.scale, p.seed, stagger=by_eye, irregularity=by_eye, **shape)


def _grain(p: Inputs, wall: UV, brick: Piece) -> _Grain:
    face = own_place(brick.local.scaled(p.scale / 64).rescaled(64), brick.id)
    blotch = fractal(face, (0.7, 1.1), 2, p.seed + 2, gain=0.6)
    # The wire drags some faces lengthwise, and each batch is sanded more or less coarsely.
    size = exp2(random(brick.id, 16, -0.7, 0.5))
    dragged = face.scaled(size * random(brick.id, 17, 0.8, 1.5), size)
    sanded = smoothstep(-0.5, 0.6, blotch + random(brick.id, 5, -0.6, 0.5))
    return _Grain(
        face,
        blotch,
        broken=facets(face, (2.2, 2.6), 4, p.seed + 3, gain=0.58),
        mottle=fractal(dragged, (2.6, 4.5), 2, p.seed + 6, gain=0.9),
        skin=facets(dragged, (13, 16), 2, p.seed + 4, gain=0.8),
        sand=fractal(wall, 36, 2, p.seed + 5, gain=1.3) * (0.65 + 0.55 * sanded),
    )


def _crumbled(p: Inputs, edge: Outline, grain: _Grain, joint: Field) -> Outline:
    """Soft clay slumps before it is fired, and its edges crumble afterwards."""
    bulge = 0.01 * grain.blotch + 0.02 * grain.skin + 0.01 * grain.sand
    return replace(edge, inside=edge.inside + minimum(p.roughness * bulge, 0.1 * joint))


def _fired(p: Inputs, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Heat takes clay from salmon through red to purple. One brick in seven lay next to the fire."""
    spread = p.cell_variance**0.42
    heat = spread * (random(brick.id, 1, -0.8, 0.5) + 1.1 * smoothstep(0.8, 1, random(brick.id, 2)))
    # Flames reached only what the bricks stacked on this one left bare.
    along = abs(edge.local.u - random(brick.id, 3, -1.2, 1.2)) + 0.3 * grain.blotch + 0.1 * grain.broken
    flash = smoothstep(0.3, 0.8, along + 0.2 * grain.sand) * random(brick.id, 4, -0.3, 0.6)
    heat += (0.3 + spread) * (flash + 0.5 * grain.blotch) + 0.25 * grain.broken
    color = vary(
        saturate(p.color_brick, 0.96) * RGB(0.55, 0.515, 0.51), brick.id, 0.4 * spread, 0.07 * spread
    )
    color = saturate(color, clamp(0.95 - 0.5 * heat, 0.25, 1.0)) * exp2(-1.1 * heat - 0.08)
    # Moulding sand clings in patches, and burns to buff or grey.
    clings = smoothstep(0, 0.2, 0.8 * grain.mottle + 0.5 * (grain.blotch + grain.skin) + 0.25 * grain.sand)
    color = mix(
        color,
        saturate(color, 0.7) * exp2(random(brick.id, 19, -1, 0.8)),
        0.6 * clings * minimum(3 * p.roughness, 1),
    )
    coarse = random(brick.id, 18, 0.1, 1)
    lumps = 0.05 * grain.blotch + (0.02 + 0.3 * minimum(p.roughness, 0.6)) * (
        1.2 * grain.broken + 0.3 * grain.mottle + 0.4 * coarse * grain.skin
    )
    level = 0.76 + (0.02 + 0.1 * p.roughness) * random(brick.id, 6, -1, 1) + tilt(edge.local, brick.id, 0.07)
    return Surface(
        height=level + lumps + 0.028 * grain.sand - 0.25 * edge.shoulder,
        albedo=warm(color, 0.07 * grain.skin) * exp2(0.45 * coarse * grain.skin + 0.5 * grain.sand),
        roughness=0.84 - 0.14 * clamp(heat) + 0.08 * grain.skin,
        height_scale=p.normal_strength * 0.042 / p.scale,
        piece=brick.id,
    )


def _pitted(p: Inputs, clay: Surface, brick: Piece, grain: _Grain) -> Surface:
    """Ash in the clay burns out to holes, and crushed stone shows as pale grains."""
    ragged = grain.face.shifted(
        0.035 * grain.skin + 0.06 * grain.mottle, 0.07 * grain.broken - 0.014 * grain.sand
    )
    porous = p.roughness * (0.3 + random(brick.id, 10) ** 2) * exp2(2.5 * grain.blotch)
    void = spots(ragged, (2.3, 3.4), p.seed + 7, 0.6)
    radius = 0.19 * clamp(1 - random(void.id) / (0.9 * porous + 1e-4))
    bowl = sqrt(maximum(radius**2 - void.local.u**2 - void.local.v**2, 0.0))
    pit = pores(ragged, (9, 12), p.seed + 8, 1.3 * porous)
    grog = pores(ragged, 11, p.seed + 10, 0.15 + 0.6 * random(brick.id, 12) ** 2)
    sunk = 1.3 * bowl * visibility(4 * void.local.footprint) + 0.12 * pit * clamp(0.7 + 1.5 * grain.skin)
    color = mix(clay.albedo * exp2(-5 * sunk), RGB(0.5, 0.41, 0.3), 0.6 * grog)
    return replace(clay, height=clay.height - sunk + 0.03 * grog, albedo=color, occlusion=1 - sunk)


def _spalled(p: Inputs, clay: Surface, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Frost lifts the fired skin off soft bricks, and knocks chip the edges. The core is brighter."""
    soft = p.roughness * (0.06 + 0.6 * random(brick.id, 13) ** 2)
    loose = (
        0.1 * grain.skin - 0.75 * grain.broken - 0.55 * grain.blotch + 0.22 * smoothstep(0.2, 0, edge.inside)
    )
    # A flake leaves a step on one side, and runs out to nothing on the other.
    stepped = clamp(0.55 + 1.2 * grain.mottle)
    spall = patches(loose, soft, 0.012 + 0.15 * (1 - stepped) ** 2 + 1.5 * edge.local.footprint)
    bared = maximum(spall * stepped, edge.scar)
    core = mix(clay.albedo, warm(p.color_brick, 0.05) * 0.62, 0.45) * exp2(0.5 * (grain.skin + grain.sand))
    lost = 0.16 * spall * stepped + 1.1 * edge.chip + 0.06 * edge.scar + 0.2 * edge.crack
    return replace(
        clay,
        height=clay.height - lost + bared * (0.1 * grain.skin + 0.015 * grain.sand),
        albedo=mix(clay.albedo, core, bared) * (1 - 0.6 * edge.crack),
        roughness=mix(clay.roughness, 0.95, bared),
    )


def _smeared(p: Inputs, clay: Surface, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Mortar that was wiped off the face stays in its hollows, mostly beside the joints."""
    near = smoothstep(0.12, 0, edge.inside)
    lodged = (
        0.5 * grain.blotch
        - 0.4 * (grain.broken + grain.mottle)
        - 0.3 * grain.skin
        + 0.1 * grain.sand
        + 0.4 * near
    )
    lodged += random(brick.id, 15, -0.5, 0.15)
    film = patches(lodged, 0.7 * p.bloom, 0.45)
    crust = patches(lodged, 0.13 * p.bloom, 0.04 + 2 * edge.local.footprint)
    lime = warm(p.color_mortar, 0.08) * exp2(0.6 * grain.sand + 0.4 * grain.skin - 1)
    color = mix(clay.albedo, lime, 0.24 * film + 0.5 * crust)
    return replace(clay, height=clay.height + 0.04 * crust, albedo=color)


def _stained(p: Inputs, clay: Surface, brick: Piece, grain: _Grain, weather: Field) -> Surface:
    """Soot stays where rain does not wash, and some bricks hold more of it than others."""
    held = (
        random(brick.id, 14, -0.3, 0.3)
        - 0.6 * weather
        - 0.35 * grain.blotch
        + 0.25 * (grain.skin - grain.sand)
    )
    soot = patches(held, 0.9 * p.soot, 0.6) * smoothstep(0.45, 0.75, clay.height)
    return replace(clay, albedo=mix(clay.albedo, RGB(0.04, 0.037, 0.035), (0.3 + 0.55 * p.soot) * soot))


def _joints(p: Inputs, wall: UV, brick: Piece, edge: Outline, weather: Field) -> Surface:
    """The jointer hollows the mortar. Crumbs break out of it, and it shrinks from the bricks in places."""
    fullness = facets(wall, 2.2, 4, p.seed + 11, gain=0.75)
    texel = edge.local.footprint
    lost = patches(-fullness, 0.16 * p.roughness, 0.02 + 4 * texel)
    # The two halves of a joint meet level, however thin it is.
    beside = smoothstep(-0.05, 0, edge.inside) * clamp(1 - 8 * texel) * clamp(50 * brick.edge * p.scale)
    shrunk = stroke(edge.inside, 0.02 * clamp(-fullness) * p.roughness, edge.local)
    level = 0.55 - 0.46 * p.recess + (0.04 + 0.12 * p.roughness) * fullness + 0.12 * beside**2
    level -= 4 * maximum(edge.inside - texel - 0.03, 0)
    color = mix(warm(p.color_mortar, 0.08), p.color_brick, 0.2 * beside * p.roughness)
    color *= exp2(0.2 * fullness + p.soot * weather - 0.35 * lost - 1.2 * shrunk - 0.95)
    bed = mortar(wall, 1.4, p.seed, color, 0)
    return replace(bed, height=level + 1.7 * bed.height - 0.13 * lost - 0.15 * shrunk)
