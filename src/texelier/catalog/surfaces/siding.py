from dataclasses import replace
from typing import Literal

from texelier.field import RGB, UV, Field, clamp, exp2, fract, maximum, mix, random, smoothstep
from texelier.patterns import (
    Grain,
    Piece,
    bricks,
    clouds,
    dome,
    dot,
    fill,
    flaking,
    fractal,
    grid,
    own_place,
    saturate,
    stroke,
    vary,
    visibility,
    wood_grain,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_BOARDS = 10


class Siding(SurfaceRecipe):
    """Boards nailed over the outside of a wall, stained or painted."""

    seed: int = param.seed(0)
    profile: Literal["lap", "log", "batten"] = param.choice(
        "lap", "Level boards that overlap, half-round ones, or upright ones with strips over their joints."
    )
    color_wood: Color = param.color("#6e4c36", "Colour of the wood.")
    color_paint: Color = param.color("#e0ded4", "Colour of the paint.", needs="paint")
    paint: float = param.number(0.0, 0, 1, "Share of the wood that paint covers. The rest has peeled.")
    greying: float = param.number(0.2, 0, 1, "How far sun and rain have silvered the wood.")
    grime: float = param.number(0.5, 0, 1, "Dirt along the sheltered edges, and runs from the nails.")
    knots: float = param.number(0.12, 0, 1, "How many knots there are.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("15cm", "The width that a board shows.", count=_BOARDS)

    revision = 2
    tags = param.tags(
        "siding cladding weatherboard clapboard wood wall house",
        barn="red painted peeling batten",
        weathered="grey old shed",
    )
    presets = {
        "barn": {"tile": "2.4m", "feature_size": "24cm", "profile": "batten", "paint": 0.8, "greying": 0.7,
                 "color_paint": "#7c342c"},
        "weathered": {"tile": "3m", "color_wood": "#54463a", "greying": 0.3, "grime": 0.8},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Boards run along u of `wall`, and lengths are in their widths.
        wall = (uv.swapped() if p.profile == "batten" else uv).rescaled(_BOARDS)
        bowed = wall.shifted(0, 0.025 * fractal(wall, (0.15, 0.7), 2, p.seed + 1))
        board = bricks(bowed, 1 / 14, 1, p.seed, stagger=1, unevenness=0.7)
        grain = wood_grain(board.local, board.id, rings=7, knots=p.knots)
        wood = _painted(p, _sawn(p, board, grain, wall), board, grain, wall)
        return _nailed(p, _hung(p, wood, board, wall), board, wall)


def _sawn(p: Inputs, board: Piece, grain: Grain, wall: UV) -> Surface:
    """Weather greys the lower edge first, and wears the soft wood away between the rings."""
    bleach = fractal(own_place(wall, board.id), (0.2, 2), 4, p.seed + 2, gain=0.7)
    grey = clamp(p.greying * (1 + 1.5 * bleach + 0.7 * board.local.v))
    color = vary(p.color_wood, board.id, 0.3 * visibility(wall.footprint), 0.05)
    color = grain.color(color * 1.4, color * RGB(0.75, 0.68, 0.62), 0.65)
    return Surface(
        height=(0.01 + 0.03 * grey) * (grain.late + grain.fibre) - 0.06 * grain.crack,
        albedo=mix(color, saturate(color, 0.1) * 1.5 + 0.02, grey),
        roughness=0.66 + 0.25 * grey + 0.1 * grain.fibre,
        height_scale=p.normal_strength * (0.35 if p.profile == "log" else 0.16) / _BOARDS,
        piece=board.id,
    )


def _painted(p: Inputs, wood: Surface, board: Piece, grain: Grain, wall: UV) -> Surface:
    """Paint lets go in flakes that are long with the grain."""
    coat = 1 - flaking(own_place(wall, board.id), (0.3, 1.5), p.seed + 3, 1 - p.paint)
    chalk = clouds(wall, (0.3, 1), 4, p.seed + 4, gain=0.7)
    film = vary(p.color_paint, board.id, 0.04) * exp2(0.1 * grain.fibre + (0.08 + 0.5 * p.greying) * chalk)
    paint = replace(wood, height=0.6 * wood.height + 0.025, albedo=film, roughness=0.55 + 0.15 * chalk)
    return mix(wood, paint, coat)


def _section(p: Inputs, board: Piece) -> tuple[Field, Field]:
    """The height across a board, and the distance from the corner where dirt is sheltered."""
    down = board.local.v / (2 * board.half_height) + 0.5
    from_joint = 0.5 - abs(down - 0.5)
    if p.profile == "lap":
        return 0.15 + 0.7 * down - 0.12 * smoothstep(0.94, 1, down), down
    if p.profile == "log":
        return 0.85 * dome(0.04 + 1.92 * from_joint), 1.3 * from_joint
    return 0.25 + 0.55 * fill(from_joint - 0.11, board.local, 0.02), 3 * abs(from_joint - 0.11)


def _hung(p: Inputs, wood: Surface, board: Piece, wall: UV) -> Surface:
    """Rain never washes the strip under an edge. Boards meet end to end in a narrow gap."""
    section, from_corner = _section(p, board)
    seen = visibility(2 * wall.footprint)
    runs = fractal(wall, (3, 0.5), 3, p.seed + 5, gain=0.8)
    dirt = p.grime * mix(0.25, smoothstep(0.5, 0, from_corner), seen) * (1 + 0.6 * runs)
    along = board.half_height - abs(board.local.v) - (0.11 if p.profile == "batten" else 0.0)
    gap = maximum(stroke(along, 0.018, wall), stroke(board.half_width - abs(board.local.u), 0.008, wall))
    return replace(
        wood,
        height=wood.height + section - 0.1 * gap,
        albedo=wood.albedo * exp2(-1.7 * dirt + 0.2 * p.grime * runs) * (1 - 0.6 * gap),
        occlusion=1 - 0.6 * gap,
    )


def _nailed(p: Inputs, wood: Surface, board: Piece, wall: UV) -> Surface:
    """One nail goes through each board into each stud, and its iron stains the wood round it."""
    studs = grid(wall, (1 / 3.4, 1))
    along = (fract(studs.at.u) - 0.5) * studs.cell_width + random(board.id, 1, -0.08, 0.08)
    nail = wall.at(along, board.local.v - 0.22)
    head = dot(nail, 0.026)
    stain = p.grime * smoothstep(0.16, 0, nail.radius) * visibility(5 * wall.footprint)
    color = mix(wood.albedo * (1 - 0.5 * stain), RGB(0.05, 0.035, 0.03), head * (1 - 0.7 * p.paint))
    return replace(wood, height=wood.height - 0.04 * head, albedo=color)
