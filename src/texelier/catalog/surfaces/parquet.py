from dataclasses import replace
from typing import Literal

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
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
    pores,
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
        traffic = 0.5 * noise(uv, p.scale / 12, p.seed) + 0.85 * fractal(uv, p.scale / 3, 3, p.seed + 1, 0.7)

        timber = _varnished(p, board, local, wood)
        timber = _walked_on(p, timber, uv, wood, traffic)
        near_joint = board.edge < board.half_height * (0.12 + p.joint_width) + 2 * uv.footprint
        timber = when(near_joint, _jointed(p, timber, board, local, wood, traffic), timber)
        return replace(timber, height_scale=p.normal_strength * 0.04 / p.scale)


def _varnished(p: Inputs, board: Piece, local: UV, wood: Grain) -> Surface:
    """Most boards match. About one in seven is darker or paler, and as many have a strip of sapwood."""
    color = wood.color(p.color_wood * 1.2, p.color_grain, 1.35 * sqrt(p.grain_contrast))
    spread = p.board_variance * select(random(board.id, 2) < 1 / 7, 4.5, 2.0)
    color = vary(color, board.id, spread, 0.3 * p.board_variance)
    heart = (
        local.v * sign(random(board.id, 3, -1, 1))
        + 0.15 * wood.tone
        + local.u * random(board.id, 4, -0.05, 0.05)
    )
    sap = smoothstep(0, 0.05 + local.footprint, heart - random(board.id, 5, 0.05, 2.4)) * clamp(
        5 * p.board_variance
    )
    color = (
        color
        * mix(RGB(1, 1, 1), RGB(1.3, 1.42, 1.55), sap)
        * exp2(0.1 * local.u * random(board.id, 6, -1, 1) / sqrt(p.aspect))
    )

    # Oak that is cut toward the pith shows its rays, as pale flakes across the grain.
    rays = noise(own_place(wood.flow.shifted(0.9 * local.v + 0.1 * wood.tone, 0), board.id), (4, 21), 1)
    fleck = when(random(board.id, 7) < 0.25, smoothstep(0.3, 0.55, rays + 0.4 * wood.tone), 0.0)
    # Boards never lie quite level, which is what breaks up a floor's reflections.
    level = 0.7 + local.v * (random(board.id, 8, -0.16, 0.16) + 0.1 * local.v)
    return Surface(
        height=level - 0.012 * wood.pore + 0.008 * wood.late - 0.03 * wood.crack,
        albedo=color * (1 + 0.7 * p.grain_contrast * fleck),
        roughness=p.gloss_roughness + random(board.id, 9, -0.03, 0.03) + 0.14 * wood.pore + 0.03 * wood.fibre,
        piece=board.id,
    )


def _walked_on(p: Inputs, timber: Surface, uv: UV, wood: Grain, traffic: Field) -> Surface:
    """Feet dull the varnish and grind dirt into the pores, grit scratches it, and heels dent it."""
    rubbed = p.wear * smoothstep(-0.2, 0.8, traffic + 0.4 * wood.fibre)
    cut = (
        scratches(uv, p.scale * 0.5, p.seed + 2, 3, 0.003 / p.scale)
        * sqrt(p.wear)
        * clamp(0.7 + traffic + wood.fibre)
    )
    dent = pores(uv, p.scale * 7, p.seed + 3, p.wear * clamp(0.7 * traffic))
    faded = mix(timber.albedo, saturate(timber.albedo, 0.6) * (1.3 - wood.pore), rubbed)
    return replace(
        timber,
        height=timber.height - 0.015 * cut - 0.03 * dent,
        albedo=faded * exp2(0.15 * traffic - 0.6 * dent) + 0.1 * cut,
        roughness=timber.roughness + 0.05 * traffic + 0.35 * rubbed + 0.3 * cut,
        clearcoat=(1 - rubbed) * (1 - cut) * clamp(1.2 - 1.5 * p.gloss_roughness),
        clearcoat_roughness=0.4 * p.gloss_roughness,
    )


def _jointed(p: Inputs, timber: Surface, board: Piece, local: UV, wood: Grain, traffic: Field) -> Surface:
    """Each board sits a little askew, so a joint is tight at one end and holds old wax at the other."""
    inside = board.edge * 0.5 / board.half_height
    side = scramble(board.id, sign(local.v))
    opening = (
        random(side, 1, -0.3, 1)
        + local.u / p.aspect * random(side, 2, -1.5, 1.5)
        + 0.5 * wood.fibre
        - traffic
    )
    gap = stroke(inside, p.joint_width * 0.2 * clamp(opening, 0.1, 1.6), local)
    bevel = clamp(1 - inside / (0.5 * p.joint_width + local.footprint + 1e-6))
    bevel *= p.joint_width / (p.joint_width + local.footprint)
    eased = replace(
        timber,
        height=timber.height - 0.22 * p.joint_depth * bevel,
        albedo=timber.albedo * exp2(-0.5 * bevel * clamp(opening)),
        roughness=timber.roughness + 0.2 * bevel,
    )
    return mix(eased, replace(eased, albedo=p.color_joint * 0.7, roughness=0.85, clearcoat=0.0, piece=0), gap)
