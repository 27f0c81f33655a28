from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import Outline, bedded, mortar, outline
from texelier.field import RGB, UV, Field, clamp, exp2, loop, maximum, mix, random, smoothstep, to_float, when
from texelier.patterns import (
    Piece,
    clouds,
    facets,
    fill,
    fractal,
    lay,
    noise,
    own_place,
    patches,
    pores,
    spots,
    tilt,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Ashlar(SurfaceRecipe):
    """Courses of dressed stone: blocks of unequal width, with tooled faces inside chiselled margins."""

    seed: int = param.seed(13)
    rows: int = param.integer(4, 2, 8, "Courses down the classic tile.", limit=(1, 256))
    cols: int = param.integer(
        4, 2, 6, "Blocks in a course, give or take one.", limit=(1, 256), label="Blocks"
    )
    mortar_size: float = param.number(0.04, 0, 0.15, "Width of the joints, as a share of a course.")
    bevel: float = param.number(0.4, 0, 1, "Rounding of the blocks' edges.")
    cell_variance: float = param.number(0.18, 0, 1, "How much the blocks differ in colour.")
    chisel_depth: float = param.number(0.4, 0, 1, "How deeply the margins are cut back and darkened.")
    roughness: float = param.number(
        0.45, 0, 1, "From sawn faces to ones left as the hammer broke them.", label="Rock face"
    )
    color_stone: Color = param.color(0.52, 0.5, 0.47, "Colour of the stone.")
    color_mortar: Color = param.color(0.72, 0.7, 0.65, "Colour of the mortar.")
    bond: Literal["coursed", "ashlar"] = param.choice(
        "coursed", "In level courses, or as random ashlar, which has none.", added=True
    )
    rubble: float = param.number(0.0, 0, 1, "From squared blocks to stones laid as they came.", added=True)
    normal_strength: float = param.normal_strength(4.5)
    feature_size: float = param.feature_size(
        "30cm", "Height of a course, with its joint.", count=lambda p: p.rows
    )

    revision = 2
    tags = param.tags(
        "stone wall masonry block",
        rubble="medieval fieldstone",
    )
    presets = {
        "castle": {
            "rows": 7,
            "cols": 4,
            "mortar_size": 0.09,
            "bevel": 0.9,
            "cell_variance": 0.45,
            "chisel_depth": 0.1,
            "roughness": 1,
            "color_stone": (0.42, 0.41, 0.38),
            "color_mortar": (0.4, 0.37, 0.3),
            "weathering": {
                "crevice_dirt": {"amount": 0.35, "color": (0.06, 0.07, 0.035)},
                "streaks": {"amount": 0.5},
            },
        },
        "limestone": {
            "rows": 6,
            "cols": 3,
            "mortar_size": 0.025,
            "bevel": 0.15,
            "cell_variance": 0.07,
            "chisel_depth": 0.05,
            "roughness": 0.12,
            "color_stone": (0.76, 0.68, 0.54),
            "color_mortar": (0.8, 0.74, 0.62),
        },
        "sandstone": {
            "rows": 5,
            "cols": 3,
            "chisel_depth": 0.9,
            "roughness": 0.75,
            "cell_variance": 0.12,
            "color_stone": (0.46, 0.28, 0.2),
            "color_mortar": (0.6, 0.52, 0.42),
        },
        "rubble": {
            "tile": "2m", "feature_size": "20cm", "bond": "ashlar", "rows": 5, "cols": 3, "rubble": 1,
            "roughness": 1, "chisel_depth": 0, "mortar_size": 0.08, "cell_variance": 0.4,
            "color_stone": "#b8ac98",
        },
        "dry_stone": {
            "tile": "1.44m", "feature_size": "9cm", "rows": 8, "cols": 3, "rubble": 0.8, "roughness": 1,
            "chisel_depth": 0, "mortar_size": 0.07, "cell_variance": 0.5, "color_stone": "#a8a69c",
            "color_mortar": "#34302a",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        block = lay(
            _askew(p, uv), p.bond, p.rows, p.seed, aspect=p.rows / p.cols, irregularity=0.62 + 0.35 * p.rubble
        )
        # Lengths in `wall` are in courses.
        wall = uv.rescaled(p.rows)
        grain = _grain(p, wall, block)
        edge = outline(
            block,
            p.rows,
            0.2 * grain.skin - grain.broken,
            joint=p.mortar_size,
            bevel=0.008 + 0.05 * p.bevel + 0.1 * p.rubble,
            slop=0.5 + 0.5 * p.roughness + 0.5 * p.rubble,
            chips=0.025 + 0.2 * p.roughness**0.6 + 0.06 * p.rubble,
            cracked=0.12 * p.roughness,
        )
        stone = _dressed(p, _quarried(p, block, edge, grain), block, edge, grain)
        stone = _aged(p, stone, block, wall, edge, grain)
        joints = when(edge.inside < 0.3, _joints(p, wall, edge, grain), replace(stone, height=-1))
        return bedded(stone, joints, edge.inside, edge.local)


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine. `face` is where the block lay in the quarry."""

    face: UV
    weather: Field
    broken: Field
    skin: Field
    sand: Field


def _askew(p: Inputs, uv: UV) -> UV:
    """Rubble breaks along straight lines, at any angle."""
    u, v = (facets(uv, (p.rows * 0.7, p.rows * 1.1), 1, p.seed + 20 + axis) for axis in (0, 1))
    kinked = uv.shifted(0.24 * p.rubble * u / p.rows, 0.13 * p.rubble * v / p.rows)
    return when(p.rubble > 0, kinked, uv).shifted(0, 0.01 * noise(uv, p.rows / 2, p.seed) / p.rows)


def _grain(p: Inputs, wall: UV, block: Piece) -> _Grain:
    face = own_place(wall, block.id)
    return _Grain(
        face,
        weather=fractal(wall, (0.5, 0.3), 2, p.seed + 1, gain=0.8),
        broken=facets(face, 1.8, 4, p.seed + 2, gain=0.55),
        skin=facets(face, (12, 15), 2, p.seed + 3, gain=0.85),
        sand=clouds(wall, 58, 1, p.seed + 4),
    )


def _quarried(p: Inputs, block: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Each block has its own beds, stained by iron, and its own share of hollows where shells dissolved."""
    dip = tilt(edge.local, block.id + 1, 0.25)
    layers = grain.face.shifted(0, dip + 0.06 * grain.broken + 0.012 * grain.skin)
    beds = fractal(layers, (0.5, 5), 2, p.seed + 5, gain=0.9) * random(block.id, 1) ** 2
    shelly = random(block.id, 2) ** 2 * exp2(2 * grain.broken + 3 * beds)
    hollow = pores(layers.shifted(0.05 * grain.skin, 0.016 * grain.sand), (8, 12), p.seed + 6, 0.45 * shelly)
    spread = p.cell_variance**0.5 * (1 + smoothstep(0.8, 0.9, random(block.id, 3)))
    color = vary(warm(p.color_stone, 0.08) * 0.64, block.id, 0.6 * spread, 0.05 * spread)
    iron = smoothstep(0.1, 0.7, beds + 0.6 * grain.broken + 0.3 * grain.skin + random(block.id, 4, -0.5, 0.2))
    tone = 0.28 * grain.skin + random(block.id, 5, 0.25, 0.5) * grain.sand - 0.5 * beds - 0.8 * hollow
    level = 0.58 + (0.03 + 0.1 * p.rubble) * random(block.id, 6, -1, 1) + tilt(edge.local, block.id, 0.05)
    return Surface(
        height=level
        + 0.014 * grain.sand
        + 0.03 * beds
        - 0.05 * hollow
        - (0.12 + 0.2 * p.roughness) * edge.shoulder
        - 2 * edge.chip,
        albedo=warm(color, 0.08 * iron) * exp2(tone - 0.15 * iron + 0.2 * edge.scar),
        roughness=0.84 + 0.1 * grain.skin + 0.08 * edge.scar,
        height_scale=p.normal_strength * 0.062 / p.rows,
        piece=block.id,
    )


def _dressed(p: Inputs, stone: Surface, block: Piece, edge: Outline, grain: _Grain) -> Surface:
    """A hammer breaks flakes off the face. A chisel then cuts the margin back, and combs some faces flat."""
    drafted = random(block.id, 13, 0.04, 0.16) + 0.13 * grain.broken + 0.02 * grain.skin - edge.inside
    margin = smoothstep(-0.04, 0.04, drafted) * p.chisel_depth**0.5
    rough = p.roughness / (0.55 + 1.05 * p.roughness) * random(block.id, 7, 0.55, 1.5) * (1 - 0.75 * margin)
    # One mason strikes a few heavy blows, and another pecks the whole face.
    blows = exp2(random(block.id, 11, 0.3, 1.6))
    local = edge.local.rotated(random(block.id, 8, -0.9, 0.9))
    struck = own_place(local.scaled(blows / 64).rescaled(64), block.id)
    scars = _scars(struck.shifted(0.22 * grain.broken, 0.035 * grain.skin), p.seed + 7)
    boss = clamp(3.5 * edge.inside + grain.broken) - 0.6
    strokes = noise(own_place(local.scaled(1 / 16), block.id), (16 * 30, 16 * 4), p.seed + 8)
    combed = strokes * clamp(0.5 * margin + 1.2 * grain.broken + random(block.id, 9, -0.8, 0.8))
    relief = (
        rough * (0.6 * grain.broken + 0.7 * scars / blows + 0.1 * grain.skin + 0.2 * boss) + 0.022 * combed
    )
    tone = (0.15 + 0.4 * rough) * (0.5 * grain.broken + 0.4 * scars) + 0.15 * combed
    return replace(
        stone,
        height=stone.height + relief - 0.12 * p.chisel_depth * margin,
        albedo=stone.albedo * exp2(tone - 0.25 * p.chisel_depth * margin),
    )


def _scars(at: UV, seed: Field) -> Field:
    """Signed. Each blow leaves a step, and a face behind it that runs out to nothing."""

    def strike(index: Field, relief: Field) -> Field:
        blow = spots(at.shifted(0.37 * index, 0.61 * index), 0.8 + 0.6 * index, seed + index, 0)
        u, v = blow.local.u, blow.local.v
        behind = fill(
            tilt(blow.local, blow.id, 1) + 0.4 * abs(u + v) - 0.1, blow.local, 0.01 + 0.1 * abs(u - v)
        )
        depth = maximum(1 - 4 * (u * u + v * v), 0) * random(blow.id, 1, -1, 1) / (1 + 0.5 * index)
        return relief + behind * depth * visibility(2 * blow.local.footprint)

    return loop(3, strike, to_float(0))


def _aged(p: Inputs, stone: Surface, block: Piece, wall: UV, edge: Outline, grain: _Grain) -> Surface:
    """A dark crust grows where the wall stays damp and scales off in flakes. Lichen dots the rest."""
    runs = noise(wall, (5, 0.6), p.seed + 9)
    fine = 0.35 * (grain.skin + grain.sand)
    damp = patches(0.7 * grain.weather + 0.25 * runs - fine, 0.2 + 0.2 * p.roughness, 0.6)
    crust = damp * smoothstep(0.6, -0.3, grain.broken + 1.2 * fine)
    lichen = (
        smoothstep(0.5, 0.6, 2 * fine - 0.3 * grain.weather + random(block.id, 10, -0.3, 0.1)) * p.roughness
    )
    color = mix(stone.albedo, stone.albedo * RGB(0.4, 0.41, 0.4), crust * (0.45 + 0.3 * p.roughness))
    color = mix(color, RGB(0.5, 0.5, 0.42), 0.6 * lichen) * (1 - 0.7 * edge.crack)
    return replace(stone, height=stone.height + 0.012 * crust - 0.12 * edge.crack, albedo=color)


def _joints(p: Inputs, wall: UV, edge: Outline, grain: _Grain) -> Surface:
    """The pointing is nearly flush, except where it has dropped out."""
    fullness = noise(wall, 1.6, p.seed + 10) - 0.6 * grain.weather
    lost = smoothstep(-0.4, -0.46, fullness + 0.3 * grain.skin) * maximum(p.roughness, p.rubble)
    color = warm(p.color_mortar, 0.09) * exp2(0.25 * fullness - 0.4 * lost - 0.9)
    return mortar(
        wall,
        1.6,
        p.seed,
        color,
        0.44
        - 0.17 * maximum(p.roughness, p.rubble)
        + 0.05 * fullness
        + 0.02 * grain.sand
        - 0.16 * lost
        - 3 * maximum(edge.inside - edge.local.footprint - 0.01, 0),
    )
