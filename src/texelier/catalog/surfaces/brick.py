from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import Outline, bedded, mortar, outline
from texelier.field import RGB, UV, Field, clamp, exp2, fract, maximum, minimum, mix, random, smoothstep, when
from texelier.patterns import (
    Piece,
    facets,
    fractal,
    lay,
    noise,
    own_place,
    patches,
    pores,
    saturate,
    stroke,
    tilt,
    vary,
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
            grain.broken + 0.3 * grain.skin,
            joint=joint,
            bevel=0.012 + 0.7 * joint * p.bevel,
            slop=0.2 + 0.9 * p.roughness,
            chips=0.02 + 0.3 * p.roughness,
            cracked=0.14 * p.roughness,
        )
        edge = _crumbled(p, edge, grain, joint)
        clay = _fired(p, brick, edge, grain)
        clay = _pitted(p, _creased(p, clay, brick, edge, grain), brick, grain)
        clay = _spalled(p, clay, brick, edge, grain)
        clay = _smeared(p, clay, brick, edge, grain)
        held = random(brick.id, 14, -0.25, 0.25) + 0.6 * grain.broken - 0.4 * grain.sand - 0.35 * grain.skin
        near = edge.inside < 0.15 + edge.local.footprint
        joints = when(near, _joints(p, wall, brick, edge, weather), replace(clay, height=-1))
        pointed = bedded(clay, joints, edge.inside, edge.local)
        return _stained(p, pointed, wall, weather, held * clamp(edge.inside * 50))


class _Grain(NamedTuple):
    """The clay of one brick, from coarse to fine."""

    face: UV
    blotch: Field
    broken: Field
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
    dragged = face.scaled(size * random(brick.id, 17, 0.6, 1.6), size)
    sanded = smoothstep(-0.5, 0.6, blotch + random(brick.id, 5, -0.6, 0.5))
    return _Grain(
        face,
        blotch,
        broken=facets(face, (2.2, 2.8), 4, p.seed + 3, gain=0.55),
        skin=fractal(dragged, (7, 11), 2, p.seed + 4, gain=0.95),
        sand=fractal(wall, 30, 2, p.seed + 5, gain=1.3) * (0.65 + 0.55 * sanded),
    )


def _crumbled(p: Inputs, edge: Outline, grain: _Grain, joint: Field) -> Outline:
    """Soft clay slumps before it is fired, and its edges crumble afterwards."""
    bulge = 0.045 * grain.blotch + 0.03 * grain.broken + 0.022 * grain.skin + 0.012 * grain.sand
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
        saturate(p.color_brick, 1.02) * RGB(0.55, 0.525, 0.51), brick.id, 0.4 * spread, 0.07 * spread
    )
    color = saturate(color, clamp(1 - 0.5 * heat, 0.25, 1.05)) * exp2(-1.1 * heat)
    coarse = random(brick.id, 18, 0.1, 1)
    lumps = 0.04 * grain.blotch + (0.008 + 0.16 * p.roughness) * (grain.broken + 0.35 * coarse * grain.skin)
    level = 0.76 + (0.02 + 0.1 * p.roughness) * random(brick.id, 6, -1, 1) + tilt(edge.local, brick.id, 0.07)
    return Surface(
        height=level + lumps + 0.018 * grain.sand - 0.25 * edge.shoulder,
        albedo=warm(color, 0.07 * grain.skin) * exp2(0.35 * coarse * grain.skin + 0.5 * grain.sand),
        roughness=0.84 - 0.14 * clamp(heat) + 0.08 * grain.skin,
        height_scale=p.normal_strength * 0.035 / p.scale,
        piece=brick.id,
    )


def _creased(p: Inputs, clay: Surface, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Clay folds as it is thrown into the mould, and the folds hold the moulding sand."""
    local = edge.local
    sag = local.v + local.u**2 * random(brick.id, 7, -0.05, 0.2) + 0.2 * grain.blotch + 0.07 * grain.broken
    fold = fract(sag * 3.7 + random(brick.id, 8)) - 0.5
    opens = noise(grain.face, (1.6, 4), p.seed + 6) + random(brick.id, 9, -0.5, 0.2)
    folded = smoothstep(0.05, 0.5, opens) * minimum(2 * p.roughness, 1)
    crease = stroke(fold / 3.7, folded * (0.008 + 0.012 * grain.skin), local, 0.004)
    lip = (smoothstep(-0.04, 0.04, fold) - fold - 0.5) * folded
    color = clay.albedo * exp2(-1.1 * crease - 0.25 * lip)
    return replace(clay, height=clay.height + 0.07 * lip - 0.07 * crease, albedo=color)


def _pitted(p: Inputs, clay: Surface, brick: Piece, grain: _Grain) -> Surface:
    """Ash in the clay burns out to holes. Iron leaves black spots, and crushed stone pale ones."""
    ragged = grain.face.shifted(
        0.05 * grain.skin + 0.016 * grain.sand, 0.06 * grain.broken - 0.012 * grain.sand
    )
    porous = p.roughness * (0.15 + random(brick.id, 10) ** 2) * exp2(3 * grain.blotch)
    pit = maximum(
        pores(ragged, (2.6, 3.6), p.seed + 7, 0.5 * porous), pores(ragged, (8, 12), p.seed + 8, porous)
    )
    iron = pores(ragged, 6.3, p.seed + 9, 0.6 * random(brick.id, 11) ** 3)
    grog = pores(ragged, 13, p.seed + 10, 0.5 * random(brick.id, 12) ** 2)
    color = mix(
        clay.albedo * exp2(pit * (1.5 * grain.sand - 1.1) - 1.5 * iron), RGB(0.55, 0.45, 0.33), 0.6 * grog
    )
    return replace(clay, height=clay.height - 0.14 * pit + 0.015 * grog, albedo=color)


def _spalled(p: Inputs, clay: Surface, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Frost lifts the fired skin off soft bricks, and knocks chip the edges. The core is brighter."""
    soft = p.roughness * (0.01 + 1.1 * smoothstep(0.6, 1, random(brick.id, 13)) ** 2)
    spall = patches(
        0.7 * grain.broken - 0.7 * grain.blotch + 0.12 * grain.skin, soft, 0.015 + edge.local.footprint
    )
    bared = maximum(spall, edge.scar)
    core = warm(p.color_brick, 0.1) * exp2(0.6 * grain.skin + 0.6 * grain.sand - 0.75)
    lost = spall * (0.07 + 0.1 * abs(grain.broken)) + 2.6 * edge.chip + 0.03 * edge.scar + 0.2 * edge.crack
    return replace(
        clay,
        height=clay.height - lost + 0.04 * bared * grain.skin,
        albedo=mix(clay.albedo, core, 0.65 * bared) * (1 - 0.7 * edge.crack),
        roughness=mix(clay.roughness, 0.95, bared),
    )


def _smeared(p: Inputs, clay: Surface, brick: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Mortar that was wiped off the face stays in its hollows, mostly beside the joints."""
    near = smoothstep(0.13, 0, edge.inside)
    lodged = 0.45 * grain.blotch - 0.6 * grain.broken - 0.3 * grain.skin + 0.3 * grain.sand + 0.5 * near
    lodged += random(brick.id, 15, -0.55, 0.15)
    film = patches(lodged, 0.5 * p.bloom, 0.5)
    crust = patches(lodged, 0.11 * p.bloom, 0.1 + 2 * edge.local.footprint)
    lime = warm(p.color_mortar, 0.1) * exp2(0.6 * grain.sand + 0.4 * grain.skin - 1.05)
    color = mix(clay.albedo, lime, 0.22 * film + 0.55 * crust)
    return replace(clay, height=clay.height + 0.025 * crust, albedo=color)


def _joints(p: Inputs, wall: UV, brick: Piece, edge: Outline, weather: Field) -> Surface:
    """The jointer hollows the mortar. It bulges here, has broken out there, and shrinks from the bricks."""
    set_in = facets(wall, 1.5, 3, p.seed + 11, gain=0.65)
    fullness = set_in + 0.6 * weather
    lost = smoothstep(-0.3, -0.42, fullness) * p.roughness
    beside = smoothstep(-0.045, 0, edge.inside) * clamp(1 - 8 * edge.local.footprint)
    # The two halves of a joint meet level, however thin it is.
    beside *= clamp(50 * brick.edge * p.scale)
    shrunk = beside**3 * smoothstep(0.2, -0.2, fullness)
    level = 0.54 - 0.5 * p.recess + (0.04 + 0.4 * p.roughness) * fullness + 0.13 * beside
    level -= 4 * maximum(edge.inside - edge.local.footprint - 0.03, 0)
    color = mix(warm(p.color_mortar, 0.1), p.color_brick, 0.25 * beside * p.roughness)
    color *= exp2(0.5 * fullness - 0.9 * lost - 1.5 * shrunk - 0.95)
    return mortar(wall, 1, p.seed, color, level - 0.22 * lost - 0.2 * shrunk)


def _stained(p: Inputs, bricks: Surface, wall: UV, weather: Field, held: Field) -> Surface:
    """Soot stays where rain does not wash, and salts bloom where the wall dries. Both cross the joints."""
    runs = fractal(wall, (1.1, 0.25), 2, p.seed + 12, gain=0.8)
    soot = patches(-0.6 * weather + 0.35 * runs + held, 0.9 * p.soot, 0.28)
    salt = patches(0.6 * weather + 0.2 * runs - 1.2 * held, 0.4 * p.bloom**2, 0.45)
    color = mix(bricks.albedo * exp2(0.2 * weather), RGB(0.035, 0.033, 0.03), (0.3 + 0.55 * p.soot) * soot)
    return replace(bricks, albedo=mix(color, RGB(0.6, 0.57, 0.5), 0.45 * salt))
