from dataclasses import replace
from typing import Literal

from texelier.catalog.parts.wood import grain
from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    floor,
    fract,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
)
from texelier.patterns import bricks, noise, stroke, vary, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Parquet(SurfaceRecipe):
    """A varnished floor of small boards, each cut from its own part of the tree."""

    seed: int = param.seed(43)
    layout: Literal["herringbone", "basket", "brick"] = param.choice(
        "herringbone", "How the boards are laid."
    )
    scale: int = param.integer(8, 2, 32, "Boards down the tile.")
    aspect: float = param.number(4.0, 1, 12, "A board's length over its width.")
    joint_width: float = param.number(
        0.05, 0, 0.3, "The joint and its bevels, as a share of a board's width."
    )
    joint_depth: float = param.number(0.5, 0, 1.5, "How deep the joints are.")
    grain_lines: int = param.integer(7, 1, 32, "Strong grain lines across a board.")
    grain_contrast: float = param.number(0.35, 0, 1, "How strongly the grain shows.")
    grain_warp: float = param.number(0.22, 0, 1, "How much the grain wanders.")
    board_variance: float = param.number(0.13, 0, 0.5, "How much the boards differ in colour.")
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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # The layout is moved a little, so that no joint lies on the tile's border.
        lay = {"herringbone": _herringbone, "basket": _basket, "brick": _running}[p.layout]
        # Lengths from here on are in board widths, with u along the board.
        local, length, board = lay(p, uv.shifted(0.37 / p.scale, 0.213 / p.scale))
        inside = minimum(0.5 * length - abs(local.u), 0.5 - abs(local.v))
        lines = p.grain_lines * random(board, 1, 0.9, 1.9)
        wood = grain(local, board, lines, p.grain_warp, detail=minimum(3.2 / p.scale, 0.8))
        scuffed = noise(uv, 3, p.seed)

        color = wood.color(p.color_wood * 1.2, p.color_grain, 1.6 * p.grain_contrast**0.5)
        color = vary(color, board, 3 * p.board_variance, 0.35 * p.board_variance)
        # Boards never lie quite level, which is what breaks up a floor's reflections.
        face = 0.7 + local.v * random(board, 2, -0.1, 0.1) - 0.015 * wood.pore + 0.008 * wood.late
        bevel = clamp(1 - inside / (0.5 * p.joint_width + local.footprint))
        bevel *= p.joint_width / (p.joint_width + 2 * local.footprint)
        gap = stroke(inside, p.joint_width * random(board, 3, 0.16, 0.36), local)
        polish = random(board, 4, -0.03, 0.03) + 0.07 * scuffed + 0.16 * wood.pore + 0.03 * wood.fibre
        timber = Surface(
            height=face - 0.4 * p.joint_depth * bevel,
            albedo=color * exp2(0.1 * scuffed - 0.25 * clamp(1 - inside * 9) ** 2),
            roughness=p.gloss_roughness + polish + 0.3 * bevel,
        )
        joint = replace(timber, albedo=p.color_joint * 0.45, roughness=0.85)
        return replace(mix(timber, joint, gap), height_scale=p.normal_strength * 0.04 / p.scale)


def _herringbone(p: Inputs, uv: UV) -> tuple[UV, Field, Field]:
    """Zigzags that run down the tile. In a frame turned by 45°, boards lie or stand in staircases."""
    pairs = whole(p.scale / p.aspect)
    length = p.scale / pairs
    u, v = fract(uv.u), fract(uv.v)
    x, y = (v + u) * p.scale, (v - u) * p.scale
    pair = rounded((x - y - 0.5 * (length - 1)) * (0.5 / length))
    step = floor(y + pair * length)
    along = x - pair * length - step
    lying = (along - 0.5 * length, y + pair * length - step - 0.5, pair, step, 0)

    pair = select(along < 0, pair - 1, pair)
    across = x - (pair + 1) * length
    step = floor(across)
    standing = (y + (pair + 0.5) * length - step - 1, across - step - 0.5, pair, step, 1)
    along, across, pair, step, side = select((along >= 0) & (along < length), lying, standing)
    footprint = uv.footprint * p.scale * 2**0.5
    board = scramble(p.seed, (pair % pairs) * 2 + side, step % p.scale)
    return UV(along, across, footprint, footprint), length, board


def _basket(p: Inputs, uv: UV) -> tuple[UV, Field, Field]:
    """Squares of parallel boards, each square turned from its neighbours."""
    squares = 2 * whole(0.5 * p.scale / p.aspect)
    length = whole(p.scale / squares)
    square = bricks(uv, squares, squares, p.seed, 0)
    at = square.local.scaled(squares * length)
    at = select(fract((square.column + square.row) * 0.5) > 0.25, at.swapped(), at)
    across = at.v + 0.5 * length
    return at.at(at.u, fract(across) - 0.5), length, scramble(square.id, floor(across))


def _running(p: Inputs, uv: UV) -> tuple[UV, Field, Field]:
    columns = whole(p.scale / p.aspect)
    board = bricks(uv, columns, p.scale, p.seed)
    return board.local.scaled(p.scale), p.scale / columns, board.id
