from dataclasses import replace
from typing import Literal

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    minimum,
    mix,
    random,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import (
    Grain,
    Piece,
    fractal,
    lay,
    noise,
    own_place,
    saturate,
    scratches,
    stroke,
    vary,
    wood_grain,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_BONDS: dict[str, Literal["diagonal_herringbone", "basket", "running"]] = {
    "herringbone": "diagonal_herringbone",
    "basket": "basket",
    "brick": "running",
}
_DENSITY = {"herringbone": 2**0.5, "basket": 1.0, "brick": 1.0}
"""Board widths to a row. A herringbone's boards lie at 45°, so more of them fit."""


class Parquet(SurfaceRecipe):
    """A varnished floor of small boards, each cut from its own part of the tree."""

    revision = 2
    tags = param.tags("floor wood hardwood herringbone")

    seed: int = param.seed(43)
    feature_size: float = param.feature_size(
        "70mm", "Width of a board.", count=lambda p: p.scale * _DENSITY[p.layout]
    )
    layout: Literal["herringbone", "basket", "brick"] = param.choice(
        "herringbone", "How the boards are laid."
    )
    scale: int = param.integer(8, 2, 32, "Boards down the tile.", limit=200, label="Rows")
    aspect: float = param.number(4.0, 1, 12, "A board's length over its width.", limit=40)
    stagger: float = param.number(
        0.0, 0, 1, "How far the end joints stray from a half lap.", needs={"layout": "brick"}, added=True
    )
    joint_width: float = param.number(
        0.05, 0, 0.3, "The joint and its bevels, as a share of a board's width."
    )
    joint_depth: float = param.number(0.5, 0, 1.5, "How deep the joints are.", needs="joint_width")
    grain_lines: int = param.integer(7, 1, 32, "Strong grain lines across a board.", limit=80)
    grain_contrast: float = param.number(0.35, 0, 1, "How strongly the grain shows.", limit=2)
    grain_warp: float = param.number(0.22, 0, 1, "How much the grain wanders.", limit=2)
    board_variance: float = param.number(0.13, 0, 0.5, "How much the boards differ in colour.", limit=1)
    wear: float = param.number(0.35, 0, 1, "How scratched, dented and rubbed the varnish is.", added=True)
    color_wood: Color = param.color(0.36, 0.2, 0.09, "Colour of the wood.")
    color_grain: Color = param.color(0.19, 0.1, 0.04, "Colour of the grain lines.")
    color_joint: Color = param.color(0.07, 0.04, 0.02, "Colour of the joints.")
    gloss_roughness: float = param.number(0.32, 0, 1, "Roughness of the varnish.")
    normal_strength: float = param.normal_strength(1.6)

    presets = {
        "pale_oak": {
            "scale": 12,
            "aspect": 6,
            "joint_width": 0.035,
            "gloss_roughness": 0.48,
            "board_variance": 0.07,
            "color_wood": (0.62, 0.45, 0.27),
            "color_grain": (0.38, 0.25, 0.13),
            "color_joint": (0.16, 0.1, 0.05),
        },
        "mosaic": {
            "layout": "basket",
            "scale": 20,
            "aspect": 5,
            "grain_lines": 4,
            "board_variance": 0.22,
            "color_wood": (0.46, 0.23, 0.07),
            "weathering": {"crevice_dirt": {"amount": 0.3}},
        },
        "walnut": {
            "layout": "brick",
            "scale": 10,
            "aspect": 5,
            "grain_warp": 0.6,
            "grain_contrast": 0.5,
            "color_wood": (0.17, 0.088, 0.048),
            "color_grain": (0.06, 0.03, 0.018),
            "color_joint": (0.02, 0.012, 0.008),
        },
        "strip": {
            "tile": "2.1m",
            "layout": "brick",
            "aspect": 10,
            "stagger": 1.0,
            "joint_width": 0.03,
            "color_wood": "#b48c5c",
            "color_grain": "#8c6840",
        },
        "finger": {
            "tile": "1.92m",
            "feature_size": "24mm",
            "layout": "basket",
            "aspect": 5,
            "grain_lines": 3,
            "grain_contrast": 0.15,
            "joint_width": 0.02,
            "board_variance": 0.09,
            "color_wood": "#dca058",
            "color_grain": "#c08440",
            "color_joint": "#94622e",
        },
        "smoked": {
            "tile": "1.98m",
            "aspect": 5,
            "board_variance": 0.2,
            "gloss_roughness": 0.5,
            "color_wood": "#56442f",
            "color_grain": "#33281c",
        },
        "veneer": {
            "tile": "1.2m",
            "feature_size": "200mm",
            "layout": "brick",
            "aspect": 12,
            "stagger": 1.0,
            "joint_width": 0.0,
            "board_variance": 0.02,
            "grain_lines": 16,
            "wear": 0.0,
            "color_wood": "#6a4428",
            "color_grain": "#432814",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # The layout is moved a little, so that no joint lies on the tile's border.
        floor_ = uv.shifted(0.37 / p.scale, 0.213 / p.scale)
        board = lay(
            floor_, _BONDS[p.layout], p.scale * _DENSITY[p.layout], p.seed, aspect=p.aspect, stagger=p.stagger
        )
        # Lengths from here on are in board widths, with u along the board.
        local = board.local.scaled(0.5 / board.half_height)
        lines = p.grain_lines * random(board.id, 1, 0.8, 1.7)
        wood = wood_grain(local, board.id, lines, p.grain_warp, knots=0.025, detail=0.6)
        traffic = fractal(uv, p.scale / 3, 2, p.seed + 1, 0.8)
        grit = noise(uv, p.scale * 30, p.seed + 3)

        timber = _varnished(p, board, local, wood)
        timber = _walked_on(p, timber, uv, wood, traffic, grit)
        near_joint = board.edge < board.half_height * (0.06 + 1.4 * p.joint_width) + 1.5 * uv.footprint
        timber = when(near_joint, _jointed(p, timber, board, local, wood, traffic, grit), timber)
        return replace(timber, height_scale=p.normal_strength * 0.04 / p.scale)


def _varnished(p: Inputs, board: Piece, local: UV, wood: Grain) -> Surface:
    """Most boards match. About one in seven is darker or paler, and as many have a strip of sapwood."""
    # A ring of oak is a band of open pores. A board cut toward the pith shows slanting ray flakes instead.
    quartered = random(board.id, 7) < 0.2
    flow = wood.flow
    flakes = flow.at(flow.u + 0.9 * local.v, flow.v + 0.25 * local.u).scaled(0.38)
    lie = replace(select(quartered, flakes, flow), period=flow.period)
    dashes = noise(own_place(lie, board.id), (8, 42), 2)
    fleck = select(quartered, smoothstep(0.3, 0.42, 0.4 * wood.tone - 0.2 * wood.fibre + dashes), 0.0)
    vessels = select(quartered, 0.6 * wood.fibre, dashes)
    boldness = random(board.id, 10, 0.5, 1.1)
    porous = 0.6 * minimum(wood.late, 0.7) + 0.25 * wood.fibre + 0.25 * wood.tone
    pore = smoothstep(0.3, 0.62, vessels + porous + 0.4 * (boldness - 0.85))
    oak = replace(wood, late=wood.late * boldness * (1 + vessels), pore=0.6 * wood.pore + 0.6 * pore)
    color = oak.color(p.color_wood * 1.18, p.color_grain, 1.35 * sqrt(p.grain_contrast))
    spread = p.board_variance * select(random(board.id, 2) < 1 / 7, 4.5, 2.0)
    color = vary(color, board.id, spread, 0.2 * p.board_variance)
    heart = (
        local.v * sign(random(board.id, 3, -1, 1))
        + 0.15 * wood.tone
        + local.u * random(board.id, 4, -0.05, 0.05)
    )
    sap = smoothstep(0, 0.05 + local.footprint, heart - random(board.id, 5, 0.05, 2.4)) * clamp(
        5 * p.board_variance
    )
    color *= mix(RGB(1, 1, 1), RGB(1.3, 1.42, 1.55), sap)

    # Boards never lie quite level, which is what breaks up a floor's reflections.
    level = 0.7 + local.v * (random(board.id, 8, -0.16, 0.16) + 0.1 * local.v)
    return Surface(
        height=level - 0.016 * oak.pore + 0.008 * wood.late - 0.03 * wood.crack,
        albedo=color * (1 + 0.7 * p.grain_contrast * fleck),
        roughness=p.gloss_roughness + random(board.id, 9, -0.03, 0.03) + 0.14 * oak.pore + 0.03 * wood.fibre,
        piece=board.id,
    )


def _walked_on(p: Inputs, timber: Surface, uv: UV, wood: Grain, traffic: Field, grit: Field) -> Surface:
    """Feet dull the varnish and grind dirt into the pores, grit scratches it, and heels dent it."""
    rubbed = p.wear * smoothstep(-0.2, 0.8, traffic + 0.5 * wood.fibre + 0.3 * grit)
    cut = scratches(uv, p.scale * 0.9, p.seed + 2, 1, 0.005 / p.scale)
    cut *= sqrt(p.wear) * clamp(0.9 + traffic + 1.5 * grit)
    scuff = scratches(uv, p.scale * 0.7, p.seed + 4, 1, 0.045 / p.scale)
    scuff *= sqrt(p.wear) * clamp(0.7 + traffic + grit + wood.fibre)
    dent = sqrt(p.wear) * clamp(5 * (grit + 0.4 * traffic - 0.85))
    faded = mix(timber.albedo, saturate(timber.albedo, 0.6) * (1.3 - wood.pore), rubbed)
    return replace(
        timber,
        height=timber.height - 0.015 * cut - 0.03 * dent,
        albedo=faded * exp2(0.15 * traffic + 0.4 * p.wear * grit - 1.5 * dent - 1.6 * scuff) + 0.2 * cut,
        roughness=timber.roughness + 0.05 * traffic + 0.35 * rubbed + 0.3 * cut,
        clearcoat=(1 - rubbed) * (1 - cut) * clamp(1.2 - 1.5 * p.gloss_roughness),
        clearcoat_roughness=0.4 * p.gloss_roughness,
    )


def _jointed(
    p: Inputs, timber: Surface, board: Piece, local: UV, wood: Grain, traffic: Field, grit: Field
) -> Surface:
    """Each board sits a little askew, so a joint is tight at one end and holds crumbs at the other."""
    inside = board.edge * 0.5 / board.half_height
    side = scramble(board.id, sign(local.v))
    opening = random(side, 1, -0.4, 1.3) + local.u / p.aspect * random(side, 2, -2.2, 2.2) - traffic
    chip = p.wear * clamp(4 * (wood.fibre + 0.6 * grit) - 1.4)
    half_gap = p.joint_width * (0.26 * clamp(opening + 0.25 * grit, 0.1, 1.8) + 1.2 * chip)
    gap = stroke(inside, minimum(half_gap, 0.7 * p.joint_width), local)
    bevel = clamp(1 - inside / (0.5 * p.joint_width + local.footprint + 1e-6))
    bevel *= p.joint_width / (p.joint_width + local.footprint)
    # Mop water creeps in from an open joint and darkens the wood beside it.
    soaked = clamp(1 - inside / (0.03 + 0.7 * p.joint_width)) * clamp(opening + 2 * wood.fibre)
    eased = replace(
        timber,
        height=timber.height - 0.22 * p.joint_depth * bevel,
        albedo=timber.albedo
        * exp2(-0.4 * bevel * clamp(opening) - soaked * p.wear * clamp(25 * p.joint_width)),
        roughness=timber.roughness + 0.2 * bevel,
    )
    crumbs = sqrt(p.wear) * smoothstep(0.1, 0.6, 0.6 * grit + 1.2 * traffic)
    filling = mix(p.color_joint * 0.5, saturate(p.color_wood, 0.55), crumbs)
    return mix(eased, replace(eased, albedo=filling, roughness=0.85, clearcoat=0.0, piece=0), gap)
