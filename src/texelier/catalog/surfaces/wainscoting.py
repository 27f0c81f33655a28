from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    linearstep,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import (
    Grain,
    Piece,
    bricks,
    dome,
    dot,
    fractal,
    grid,
    noise,
    pores,
    scratches,
    stroke,
    vary,
    warm,
    wood_grain,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_WAX = RGB(0.6, 0.47, 0.38)
_DUST = RGB(0.3, 0.24, 0.17)


class Wainscoting(SurfaceRecipe):
    """Waxed wall panelling: fielded panels sunk in moulded rails and stiles."""

    revision = 2
    tags = param.tags("panelling paneling wood wall")

    seed: int = param.seed(37)
    feature_size: float = param.feature_size(
        "550mm", "Width of a panel, with its stile.", count=lambda p: p.panels_x
    )
    panels_x: int = param.integer(1, 1, 4, "Panels across the tile.", limit=32, label="Columns")
    panels_y: int = param.integer(2, 1, 4, "Panels down the tile.", limit=32, label="Rows")
    frame_width: float = param.number(0.2, 0.05, 0.4, "Width of the rails and stiles, as a share of a cell.")
    panel_inset: float = param.number(0.06, 0, 0.2, "How far the panels are sunk.")
    grain_scale: float = param.number(10.0, 4, 28, "How close the grain lines are.", limit=(1, 80))
    grain_warp: float = param.number(0.3, 0, 1, "How much the grain wanders.", limit=2)
    paint: float = param.number(0.0, 0, 1, "How fully paint hides the wood. It wears off the edges first.")
    wear: float = param.number(0.5, 0, 1, "How rubbed, scratched, dusty and split it is.", added=True)
    color_wood_light: Color = param.color(0.65, 0.44, 0.2, "Colour of the spring wood.")
    color_wood_dark: Color = param.color(0.28, 0.16, 0.07, "Colour of the grain lines.")
    color_paint: Color = param.color(0.74, 0.72, 0.65, "Colour of the paint.", needs="paint")
    normal_strength: float = param.normal_strength(4.0)

    presets = {
        "mahogany": {
            "panels_x": 2,
            "panels_y": 1,
            "grain_warp": 0.6,
            "color_wood_light": (0.34, 0.13, 0.06),
            "color_wood_dark": (0.12, 0.04, 0.022),
        },
        "tudor": {
            "panels_x": 4,
            "panels_y": 3,
            "frame_width": 0.24,
            "grain_scale": 16,
            "color_wood_light": (0.3, 0.19, 0.1),
            "color_wood_dark": (0.1, 0.06, 0.03),
            "weathering": {"crevice_dirt": {"amount": 0.4}},
        },
        "painted": {"panels_x": 2, "panels_y": 1, "paint": 0.85, "color_paint": (0.36, 0.45, 0.4)},
        "library": {
            "tile": "2.2m",
            "panels_x": 2,
            "panels_y": 1,
            "wear": 0.3,
            "color_wood_light": "#8c6444",
            "color_wood_dark": "#4c3020",
        },
        "georgian": {
            "tile": "2.2m",
            "panels_x": 2,
            "panels_y": 1,
            "paint": 1.0,
            "wear": 0.1,
            "color_paint": "#e4e0d4",
        },
        "derelict": {
            "tile": "2.2m",
            "panels_x": 2,
            "panels_y": 2,
            "paint": 0.55,
            "wear": 1.0,
            "color_paint": "#8ca0a4",
            "color_wood_light": "#9c8468",
            "color_wood_dark": "#5c4834",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        frame = _framed(p, uv)
        board, wood = _cut(p, uv, frame)
        moulded = _moulded(frame.across, uv.footprint / frame.moulding)
        patina = 0.4 * noise(uv, 0.8, p.seed + 3) + 0.9 * fractal(uv, 2.5 * frame.boards, 4, p.seed + 4, 0.75)
        wall = _waxed(p, board, wood, moulded, patina)
        wall = when(p.paint > 0, _painted(p, wall, wood, moulded, patina), wall)
        wall = _knocked(p, wall, uv, frame, moulded, patina)
        wall = _jointed(p, wall, uv, frame, wood, patina)
        return replace(wall, height_scale=p.normal_strength * 0.34 * frame.moulding)


class _Frame(NamedTuple):
    cell: Piece
    width: Field
    """Half that of a rail or stile."""
    from_stile: Field
    from_rail: Field
    moulding: Field
    """Its width."""
    across: Field
    """From the frame's edge toward the panel's middle, in mouldings."""
    boards: Field
    """Board widths to the classic tile."""


class _Moulded(NamedTuple):
    depth: Value
    hollow: Value
    arris: Value


def _framed(p: Inputs, uv: UV) -> _Frame:
    cell = bricks(uv, p.panels_x, p.panels_y, p.seed, 0)
    bays = grid(uv, (p.panels_x, p.panels_y))
    short = 0.5 * minimum(bays.cell_width, bays.cell_height)
    width = p.frame_width * minimum(0.25 * (bays.cell_width + bays.cell_height), 1.4 * short)
    from_stile, from_rail = (
        cell.half_width - abs(cell.local.u) - width,
        cell.half_height - abs(cell.local.v) - width,
    )
    moulding = minimum(0.2 * (short - width), 0.04)
    across = minimum(from_stile, from_rail) / moulding
    return _Frame(cell, width, from_stile, from_rail, moulding, across, 2.8 * sqrt(p.panels_x * p.panels_y))


def _cut(p: Inputs, uv: UV, frame: _Frame) -> tuple[Field, Grain]:
    """Rails run the length of the wall, stiles stand between them, and mouldings meet in mitres."""
    cell, at = frame.cell, frame.cell.local
    rail = bricks(uv.shifted(0, cell.half_height), 1 / to_float(uv.period[0]), p.panels_y, p.seed + 1, 0)
    stile = bricks(uv.shifted(cell.half_width, 0), p.panels_x, p.panels_y, p.seed + 2, 0)
    framing = select(frame.from_rail < 0, (rail.local, rail.id), (stile.local.swapped(), stile.id))
    side = select(frame.from_stile < frame.from_rail, at.swapped(), at)
    strip = (
        side.at(side.u, frame.across * frame.moulding + 0.2),
        scramble(cell.id, frame.from_stile < frame.from_rail, sign(side.v)),
    )
    # A panel is glued up from two boards.
    panel = select(p.panels_x >= p.panels_y, at.swapped(), at).shifted(
        0, random(cell.id, 1, -0.3, 0.3) / frame.boards
    )
    leaf = panel.shifted(0, -0.3 * sign(panel.v) / frame.boards), scramble(cell.id, sign(panel.v) + 9)
    local, board = select(frame.across < 0, framing, select(frame.across < 1, strip, leaf))
    wood = wood_grain(
        local.scaled(frame.boards),
        board,
        p.grain_scale * 1.3,
        p.grain_warp,
        detail=1.25,
        taper=select(frame.across < 1, 0.0, 1.0),
        spread=select(frame.across < 0, 1.0, 0.35),
        repeat=frame.boards * uv.period[0],
    )
    return select(frame.across < 1, board, cell.id), wood


def _moulded(across: Field, texel: Field) -> _Moulded:
    """From the frame (0), over a bead and an ogee (to 1), and up the panel's bevel to its raised field."""

    def near(centre: float, reach: float) -> Field:
        return smoothstep(reach + 0.5 * texel, 0, abs(across - centre)) * reach / (reach + 0.5 * texel)

    quirk = 0.16 * smoothstep(-0.05 - texel, 0.04, across)
    bead = -0.2 * dome(1 - abs(across - 0.22) / 0.2) * linearstep(0, texel + 0.05, 0.2 - abs(across - 0.22))
    ogee = 0.62 * smoothstep(0.3, 0.92, across) + 0.22 * smoothstep(0.93 - texel, 1.02, across)
    field = 0.5 * linearstep(1.1, 2.6, across) + 0.24 * smoothstep(2.64 - texel, 2.78, across)
    shaped = _Moulded(
        depth=quirk + bead + ogee - field,
        hollow=maximum(near(1.0, 0.35), 0.7 * near(0.42, 0.15), 0.8 * near(2.62, 0.18)),
        arris=maximum(near(-0.06, 0.16), near(0.2, 0.12), near(2.8, 0.14)),
    )
    return when(
        (across > -0.25 - texel) & (across < 3 + texel),
        shaped,
        _Moulded(select(across > 0, 0.26, 0.0), 0.0, 0.0),
    )


def _waxed(p: Inputs, board: Field, wood: Grain, moulded: _Moulded, patina: Field) -> Surface:
    """Old wax darkens the hollows and the pores. Dusters rub through the stain on the edges, in patches."""
    color = vary(wood.color(p.color_wood_light * _WAX, p.color_wood_dark * _WAX, 0.72), board, 0.22, 0.05)
    rubbed = smoothstep(
        0.62, 0.85, 0.75 * moulded.arris + 0.6 * patina + 0.45 * wood.fibre + 0.4 * p.wear - 0.2
    )
    wax = moulded.hollow * clamp(0.7 - patina) + 0.7 * p.wear * smoothstep(
        0, 0.9, 0.8 * wood.pore - 0.7 * patina
    )
    sunk = 0.25 + 0.75 * sqrt(p.panel_inset * 5)
    return Surface(
        height=0.85 - 0.75 * sunk * moulded.depth - 0.004 * wood.pore + 0.004 * wood.late + 0.01 * patina,
        albedo=mix(
            warm(color, 0.06 + 0.08 * wax) * exp2(0.12 * patina - 0.9 * wax),
            p.color_wood_light * 0.62,
            0.65 * rubbed,
        ),
        roughness=0.4 + 0.09 * patina + 0.15 * wood.pore + 0.2 * moulded.hollow + 0.2 * rubbed,
        clearcoat=0.7 * (1 - rubbed) * (1 - 0.6 * moulded.hollow),
        clearcoat_roughness=0.2,
        piece=board,
    )


def _painted(p: Inputs, wall: Surface, wood: Grain, moulded: _Moulded, patina: Field) -> Surface:
    exposed = 0.7 * moulded.arris + 0.6 * patina + 0.3 * wood.fibre + 0.85 - 1.9 * p.paint
    color = p.color_paint * exp2(0.08 * patina + 0.05 * wood.fibre - 0.06 * wood.late - 0.25 * moulded.hollow)
    film = replace(
        wall,
        height=wall.height + 0.008,
        albedo=color,
        roughness=0.5 + 0.06 * (patina + wood.fibre),
        clearcoat=0.2,
    )
    return mix(wall, film, smoothstep(0.07, 0, exposed) * clamp(p.paint * 4))


def _knocked(p: Inputs, wall: Surface, uv: UV, frame: _Frame, moulded: _Moulded, patina: Field) -> Surface:
    """Furniture scratches it, beetles bore it, and dust settles on the ledges that face up."""
    cut = (
        sqrt(p.wear)
        * scratches(uv, frame.boards, p.seed + 5, 4, 0.003 / frame.boards)
        * clamp(0.7 + 1.5 * patina)
    )
    hole = pores(uv, frame.boards * 13, p.seed + 6, p.wear * clamp(-0.12 - 0.5 * patina))
    ledge = (frame.cell.local.v > 0) & (frame.from_rail < frame.from_stile) & (frame.across < 1.2)
    dust = p.wear * ledge * moulded.hollow * clamp(0.9 + patina)
    color = mix(wall.albedo * (1 - 0.75 * hole), p.color_wood_light * 0.7, 0.7 * cut)
    return replace(
        wall,
        height=wall.height - 0.01 * cut - 0.03 * hole,
        albedo=mix(color, _DUST, dust),
        roughness=mix(wall.roughness + 0.2 * cut, 0.95, dust),
    )


def _jointed(p: Inputs, wall: Surface, uv: UV, frame: _Frame, wood: Grain, patina: Field) -> Surface:
    """Pegs hold the tenons. The wood has shrunk since, so joints open unevenly and some panels split."""
    at, gape = frame.cell.local, frame.moulding * 0.02 * clamp(0.5 + p.wear - 2 * patina, 0.1, 2)
    shoulder = stroke(frame.from_rail, gape, uv) * (frame.from_stile < 0)
    mitre = stroke(frame.from_stile - frame.from_rail, gape, uv) * ((frame.across > 0) & (frame.across < 1))
    groove = stroke((frame.across - 1) * frame.moulding, 1.3 * gape, uv)
    fault = wood.flow.v + 0.02 * wood.tone + 0.006 * wood.fibre - random(frame.cell.id, 2, -0.4, 0.4)
    strain = clamp(p.wear - random(frame.cell.id, 3, 0, 1.5) + 0.25 * wood.flow.u) * (frame.across > 1)
    joint = maximum(shoulder, mitre, groove, stroke(fault, 0.008 * strain, wood.flow))
    peg = dot(
        at.at(frame.from_stile + 0.55 * frame.width, frame.from_rail + 0.4 * frame.width), 0.1 * frame.width
    )
    return replace(
        wall,
        height=wall.height - 0.04 * joint + 0.012 * peg,
        albedo=wall.albedo * (1 - 0.8 * joint - 0.45 * peg * (1 - p.paint)),
    )
