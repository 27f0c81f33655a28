from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.wood import grain
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    linearstep,
    maximum,
    minimum,
    mix,
    scramble,
    select,
    sign,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import bricks, dome, fractal, stroke, vary, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_BOARDS = 4
"""Board widths to a tile. It is whole, so that the grain of the rails closes."""
_WAX = RGB(0.66, 0.53, 0.45)


class Wainscoting(SurfaceRecipe):
    """Waxed wall panelling: fielded panels sunk in moulded rails and stiles."""

    seed: int = param.seed(37)
    panels_x: int = param.integer(1, 1, 4, "Panels across the tile.")
    panels_y: int = param.integer(2, 1, 4, "Panels down the tile.")
    frame_width: float = param.number(0.2, 0.05, 0.4, "Width of the rails and stiles, as a share of a cell.")
    panel_inset: float = param.number(0.06, 0, 0.2, "How far the panels are sunk.")
    grain_scale: float = param.number(10.0, 4, 28, "How close the grain lines are.")
    grain_warp: float = param.number(0.3, 0, 1, "How much the grain wanders.")
    paint: float = param.number(0.0, 0, 1, "How fully paint hides the wood. It wears off the edges first.")
    color_wood_light: Color = param.color(0.65, 0.44, 0.2, "Colour of the spring wood.")
    color_wood_dark: Color = param.color(0.28, 0.16, 0.07, "Colour of the grain lines.")
    color_paint: Color = param.color(0.74, 0.72, 0.65, "Colour of the paint.")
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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        cell = bricks(uv, p.panels_x, p.panels_y, p.seed, 0)
        half_width, half_height = 0.5 / p.panels_x, 0.5 / p.panels_y
        at, short = cell.local, minimum(half_width, half_height)
        frame = p.frame_width * minimum(0.5 * (half_width + half_height), 1.4 * short)
        from_stile, from_rail = half_width - abs(at.u) - frame, half_height - abs(at.v) - frame
        inside = minimum(from_stile, from_rail)
        moulding = minimum(0.2 * (short - frame), 0.04)
        across = inside / moulding

        # Rails run the whole length of the wall. Stiles stand between them, and mouldings meet in mitres.
        rail = bricks(uv.shifted(0, half_height), 1, p.panels_y, p.seed + 1, 0)
        stile = bricks(uv.shifted(half_width, 0), p.panels_x, p.panels_y, p.seed + 2, 0)
        upright = from_stile < from_rail
        strip = (
            select(upright, at.swapped(), at),
            scramble(cell.id, upright, sign(select(upright, at.u, at.v))),
        )
        strip = strip[0].at(strip[0].u, inside + 0.2), strip[1]
        panel = select(p.panels_x >= p.panels_y, at.swapped(), at), cell.id
        framing = select(from_rail < 0, (rail.local, rail.id), (stile.local.swapped(), stile.id))
        local, board = select(inside < 0, framing, select(across < 1, strip, panel))
        board = steady(board)
        wood = grain(
            local.scaled(_BOARDS),
            board,
            p.grain_scale * 2.6,
            p.grain_warp,
            taper=select(across < 1, 0.0, 1.0),
            repeat=_BOARDS,
            detail=4.8 / _BOARDS,
            spread=select(inside < 0, 1.0, 0.3),
        )

        sunk = 0.25 + 0.75 * (p.panel_inset * 5) ** 0.5
        texel = uv.footprint / moulding
        shoulder = stroke(from_rail, 0.0007, uv) * (from_stile < 0)
        mitre = stroke(from_stile - from_rail, 0.0006, uv) * ((across > 0) & (across < 1))
        joint = maximum(shoulder, mitre, stroke(inside, 0.0008, uv), stroke(inside - moulding, 0.0014, uv))
        patina = fractal(uv, 4, 5, p.seed + 3, gain=0.7)
        # Wax and dust darken the hollows, and hands and dusters rub the edges pale.
        hollow = maximum(
            _near(across, 1.0, 0.55), 0.6 * _near(across, 0.42, 0.2), 0.8 * _near(across, 2.62, 0.22)
        )
        edge = maximum(_near(across, -0.06, 0.14), _near(across, 0.2, 0.12), _near(across, 2.82, 0.14))
        flat = select(across > 0, _profile(to_float(3), to_float(0)), 0.0), to_float(0), to_float(0)
        shaped = (across > -0.2 - texel) & (across < 3)
        depth, hollow, edge = when(shaped, (_profile(across, texel), hollow, edge), flat)
        height = 0.85 - 0.75 * sunk * depth
        rubbed = edge * clamp(0.55 + patina + 0.5 * wood.fibre)

        color = wood.color(p.color_wood_light * _WAX, p.color_wood_dark * _WAX, 0.95)
        color = vary(warm(color, 0.07) * 0.88, board, 0.3, 0.05) * exp2(
            0.32 * patina + 0.7 * rubbed - hollow * (0.9 + 0.5 * patina)
        )
        bare = smoothstep(0, 0.12, rubbed + 0.5 * patina + 0.25 * wood.fibre + 0.75 - 1.9 * p.paint)
        coat = (1 - bare) * clamp(p.paint * 4)
        paint = p.color_paint * exp2(0.06 * patina + 0.04 * wood.fibre - 0.07 * wood.late - 0.4 * hollow)
        return Surface(
            height=height - 0.04 * joint - 0.004 * wood.pore + 0.003 * wood.late + 0.008 * coat,
            albedo=when(coat > 0, mix(color, paint, coat), color) * exp2(-2.2 * joint),
            roughness=0.42 + 0.07 * patina + 0.15 * wood.pore + 0.2 * hollow - 0.08 * rubbed + 0.1 * coat,
            height_scale=p.normal_strength * 0.34 * moulding,
        )


def _near(position: Field, centre: float, reach: float) -> Field:
    return smoothstep(reach, 0, abs(position - centre))


def _profile(across: Field, texel: Field) -> Field:
    """Depth from the frame (0), over the moulding (to 1) and up the panel's bevel to its raised field."""
    quirk = 0.16 * smoothstep(-0.05 - texel, 0.04, across)
    bead = -0.2 * dome(1 - abs(across - 0.22) / 0.2) * linearstep(0, texel + 0.05, 0.2 - abs(across - 0.22))
    ogee = 0.62 * smoothstep(0.3, 0.92, across) + 0.22 * smoothstep(0.93 - texel, 1.02, across)
    field = 0.5 * linearstep(1.1, 2.6, across) + 0.24 * smoothstep(2.64 - texel, 2.78, across)
    return quirk + bead + ogee - field
