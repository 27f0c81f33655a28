from dataclasses import replace

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import speckle
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    floor,
    linearstep,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    to_int,
    when,
)
from texelier.field.expression import steady_floor
from texelier.patterns import box, fill, noise, stroke, visibility, warm
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param

_DIRT = RGB(0.2, 0.17, 0.12)


class Window(CardRecipe):
    """A painted timber window with glazing bars and old, grimy glass."""

    translucent = True

    seed: int = param.seed(42)
    frame_width: float = param.number(0.08, 0, 0.4, "Width of the frame, as a share of the card.")
    panes_x: int = param.integer(2, 1, 6, "Panes across.")
    panes_y: int = param.integer(3, 1, 8, "Panes down.")
    mullion_thickness: float = param.number(0.025, 0.005, 0.15, "Width of the glazing bars.")
    corner_radius: float = param.number(0.02, 0, 0.4, "Rounding of the opening's corners.")
    glass_opacity: float = param.number(0.3, 0, 1, "Alpha of clean glass.")
    grime_level: float = param.number(0.15, 0, 1, "How dirty the glass is, and how far the paint has flaked.")
    color_frame: Color = param.color(0.85, 0.82, 0.78, "Colour of the paint.")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "derelict": {"grime_level": 0.85, "frame_width": 0.1, "color_frame": (0.2, 0.36, 0.34)},
        "factory": {
            "panes_x": 4,
            "panes_y": 5,
            "frame_width": 0.04,
            "mullion_thickness": 0.014,
            "corner_radius": 0,
            "grime_level": 0.5,
            "color_frame": (0.05, 0.055, 0.06),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at, half = uv.shifted(-0.5, -0.5), 0.5 - p.frame_width
        radius = minimum(p.corner_radius, half)
        opening = when(
            abs(at.v) > half - radius, -box(at, half, half, radius), half - maximum(abs(at.u), abs(at.v))
        )
        width, tall = 2 * half / p.panes_x, 2 * half / p.panes_y
        bar = 0.5 * minimum(p.mullion_thickness, 0.7 * minimum(width, tall))
        column = clamp(steady_floor((at.u + half) / width), 0, p.panes_x - 1)
        row = clamp(floor((at.v + half) / tall), 0, p.panes_y - 1)
        local = at.shifted(half - (column + 0.5) * width, half - (row + 0.5) * tall)
        # The outermost panes run to the frame, with no bar of their own.
        from_upright = select(abs(at.u) > half - 0.4 * width, 1.0, 0.5 * width - abs(local.u) - bar)
        from_level = select(abs(at.v) > half - 0.4 * tall, 1.0, 0.5 * tall - abs(local.v) - bar)
        inside = minimum(opening, from_upright, from_level)
        pane = scramble(p.seed, row, column)
        blotch = noise(uv, 11, p.seed)
        speck = speckle(uv, 380, p.seed + 1)

        corner = maximum(0.5 * width - abs(local.u), 0) + maximum(0.5 * tall - local.v, 0)
        glass = _glass(p, uv, local, pane, inside, corner, blotch, speck)
        upright = select(opening < 0, abs(at.u) > abs(at.v), from_upright < from_level)
        timber = _timber(p, at, upright, opening, inside, bar, blotch, speck)
        glazed = when(inside > -uv.footprint, glass, Surface(height=0.1, albedo=_DIRT, roughness=1.0))
        window = when(inside < uv.footprint, mix(glazed, timber, fill(inside, uv)), glazed)
        return replace(window, height_scale=p.normal_strength * 0.012)


def _glass(
    p: Inputs, uv: UV, local: UV, pane: Field, inside: Field, corner: Field, blotch: Field, speck: Field
) -> Surface:
    """Dirt gathers along the putty and in the lower corners, and rain draws it into streaks."""
    # Drips run from the bar above, each for its own length, and dry to a pale line.
    lane = local.u * 75 + 0.22 * blotch + 50
    drip = scramble(pane + to_int(floor(lane)))
    wet = clamp((dice(drip, 0, -0.45, 0.2) - local.v) * 6) * dice(drip, 1)
    track = clamp(1 - abs(lane - floor(lane) - dice(drip, 2, 0.35, 0.65)) * 3) * visibility(uv.du * 150)
    runs = wet * track * (0.9 + speck)
    # A cloth has cleaned the middle, and never reached the corners.
    ragged = 0.25 * blotch + 0.1 * speck
    gathered = clamp(1 - inside * 45 + ragged) ** 3 + clamp(1 - corner * 5 + ragged) ** 3
    film = clamp(random(pane, 2, 0.12, 0.25) + 0.16 * blotch - 2 * inside) * (1 - track * wet)
    film += clamp(speck + 0.15 * blotch - 0.72) * 5
    dirt = (
        1 - clamp(1 - (1.2 * gathered + 0.6 * (film + runs)) * (0.6 + 0.2 * speck) * p.grime_level**0.7) ** 2
    )
    alpha = mix(p.glass_opacity, 1, 0.75 * dirt)
    # No two panes sit in quite the same plane, and old glass is never flat.
    tilt = local.u * random(pane, 3, -0.25, 0.25) + local.v * random(pane, 4, -0.25, 0.25)
    return Surface(
        height=0.12 + tilt + 0.004 * blotch,
        albedo=mix(
            warm(RGB(0.13, 0.21, 0.25), random(pane, 5, -0.04, 0.04)) * random(pane, 6, 0.88, 1.12),
            RGB(0.36, 0.33, 0.27),
            0.75 * dirt / maximum(alpha, 1e-3),
        ),
        roughness=0.05 + 0.75 * dirt,
        alpha=alpha,
    )


def _timber(
    p: Inputs, at: UV, upright: Field, opening: Field, inside: Field, bar: Field, blotch: Field, speck: Field
) -> Surface:
    """A moulded casing, the sash inside it, and bars with sloping putty."""
    along = select(upright, at.swapped(), at)
    brush = speckle(along, (22, 420), p.seed + 4)
    fibre = 0.8 * noise(along, (17, 100), p.seed + 3) + 0.55 * brush
    span = maximum(p.frame_width, 1e-3)
    # 0 at the card's border and 1 at the sash's inner edge.
    across = (0.5 - maximum(abs(at.u), abs(at.v))) / span
    texel = at.footprint / span
    putty = minimum(0.7 * bar, 0.012)
    sash = (
        0.14
        + 0.3 * linearstep(0, -putty, inside + 0.0005 * blotch)
        + 0.05 * smoothstep(-putty, -putty - 0.003, inside)
    )
    casing = (
        0.26 * smoothstep(0.56 + texel, 0.46, across)
        + 0.17 * smoothstep(0.3, 0.14, across)
        - 0.15 * smoothstep(0.06, 0, across)
    )
    gap = stroke((across - 0.58) * span, 0.018 * span, at)
    mitre = stroke(abs(at.u) - abs(at.v), 0.0008, at) * (across < 0.58)
    joint = maximum(
        gap, 0.7 * mitre, 0.5 * stroke(opening + putty + 0.002, 0.0005, at) * (inside < opening - 1e-4)
    )
    hollow = maximum(
        smoothstep(0.14, 0, abs(across - 0.6)),
        0.5 * smoothstep(0.1, 0, abs(across - 0.31)),
        smoothstep(-0.004, 0, inside),
    )
    edge = maximum(
        smoothstep(0.08, 0, abs(across - 0.46)),
        smoothstep(0.1, 0, across),
        smoothstep(0.003, 0, abs(inside + putty)),
    )

    # Paint lets go along the grain, first on edges and low down, where the rain sits.
    loose = (
        0.6 * fibre
        + 0.6 * blotch
        + 0.15 * speck
        + 0.22 * edge
        + 0.25 * at.v
        + 0.72 * p.grime_level**0.6
        - 0.77
    )
    bare = smoothstep(0, 0.04 + 12 * at.footprint, loose)
    # Before it flakes it splits along the grain, and dirt gets into the splits.
    split = clamp(1 - 9 * abs(fibre)) * smoothstep(-0.5, 0, loose) * visibility(at.footprint * 200)
    soiled = hollow * (1 + speck) + 0.4 + 0.7 * blotch + 0.35 * brush + 0.25 * speck + 0.5 * at.v
    dirt = clamp(soiled * (0.14 + 0.6 * p.grime_level**0.6) + 0.6 * split)
    paint = mix(p.color_frame * (0.84 + 0.04 * fibre), _DIRT * p.color_frame, dirt)
    wood = RGB(0.19, 0.155, 0.12) * (1.1 + 0.3 * speck - 0.6 * brush - 0.6 * fibre)
    return Surface(
        height=sash + casing - 0.15 * joint + 0.014 * fibre - 0.012 * split - 0.03 * bare,
        albedo=mix(paint, wood, bare) * (1 - 0.85 * joint),
        roughness=mix(0.42 + 0.4 * dirt + 0.05 * fibre, 0.9, bare),
    )
