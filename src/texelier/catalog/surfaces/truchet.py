from dataclasses import replace

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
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
from texelier.field.expression import steady_floor
from texelier.patterns import box, dome, fill, fractal, noise, stroke, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SOLDER = RGB(0.56, 0.55, 0.5)
_EPOXY = RGB(0.017, 0.017, 0.019)
_INK = RGB(0.5, 0.52, 0.48)
_CERAMIC = RGB(0.33, 0.19, 0.08)


def _coated(
    below: Surface, cover: Value, height: Value, albedo: RGB, roughness: Value, metallic: Value = 0.0
) -> Surface:
    return mix(below, Surface(height=height, albedo=albedo, roughness=roughness, metallic=metallic), cover)


def _chip(board: Surface, at: UV, size: Value, pins: Field, fine: Field) -> Surface:
    """A square package with a dimple and rows of print. `pins` masks the strips that its legs lie on."""
    package = box(at, size, size, 0.012)
    leg = smoothstep(0.055, 0.015, package)
    board = _coated(
        board, pins * fill(package - 0.075, at), 0.3 + 0.25 * leg, _SOLDER * (0.7 + 0.5 * leg), 0.42, 0.7
    )
    dimple = fill(at.shifted(0.62 * size, 0.62 * size).radius - 0.14 * size, at)
    lettering = clamp(0.4 + 3 * fine) * clamp(3 * wave(at.v * 3 / size, at.dv * 3 / size))
    printed = lettering * fill(box(at, 0.62 * size, 0.45 * size), at)
    top = 0.55 + 0.25 * clamp(-package * 45) - 0.06 * dimple
    return _coated(
        board,
        fill(package, at),
        top,
        mix(_EPOXY * (1 + 0.4 * fine), _INK, 0.3 * printed),
        0.55 - 0.3 * dimple,
    )


def _capacitor(board: Surface, at: UV) -> Surface:
    """An aluminium can on a plastic foot, scored on top and marked on its negative side."""
    board = _coated(board, fill(box(at, 0.62, 0.62, 0.14), at), 0.36, _EPOXY, 0.5)
    score = stroke(minimum(abs(at.u), abs(at.v)), 0.02, at, 0.03) * fill(at.radius - 0.4, at)
    top = 0.5 + 0.48 * dome((0.58 - at.radius) * 7) - 0.05 * score - 0.04 * smoothstep(0.47, 0.42, at.radius)
    mark = fill(0.3 - at.u, at)
    can = mix(_SOLDER * (1 - 0.5 * score), _EPOXY, mark)
    return _coated(board, fill(at.radius - 0.58, at), top, can, 0.45, 0.7 * (1 - mark))


def _resistors(board: Surface, at: UV, key: Field) -> Surface:
    """Three small parts side by side, each between two beads of solder."""
    row = clamp(floor(at.v * 2.5 + 0.5), -1, 1)
    own = at.shifted(0, -0.4 * row)
    board = _coated(board, 0.7 * stroke(box(at, 0.62, 0.66, 0.05), 0.014, at), board.height, _INK, 0.8)
    pad, body = box(own, 0.5, 0.15, 0.07), box(own, 0.24, 0.125)
    board = _coated(board, fill(pad, at), 0.25 + 0.2 * dome(-pad * 7), _SOLDER, 0.4, 0.7)
    color = select(random(key, row + 8) < 0.5, _CERAMIC, _EPOXY)
    return _coated(board, fill(body, at), 0.45 + 0.1 * dome(-body * 20), color, 0.55)


def _via(board: Surface, at: UV) -> Surface:
    eyelet = _coated(
        board, fill(at.radius - 0.26, at), 0.25 + 0.1 * dome((0.26 - at.radius) * 12), _SOLDER, 0.4, 0.7
    )
    return _coated(eyelet, fill(at.radius - 0.13, at), 0.02, _EPOXY, 0.9)


class Truchet(SurfaceRecipe):
    """Glowing quarter-circle traces that wind from chip to chip over a circuit board."""

    seed: int = param.seed(47)
    scale: int = param.integer(6, 1, 32, "Cells across the tile.")
    trace_width: float = param.number(0.09, 0.01, 0.45, "Width of a trace, as a share of a cell.")
    trace_relief: float = param.number(0.6, 0, 1.5, "How far the traces stand above the panel.")
    density: float = param.number(0.85, 0, 1, "Share of the cells with traces. The others hold a chip.")
    color_panel: Color = param.color(0.035, 0.055, 0.05, "Colour of the panel.")
    color_trace: Color = param.color(0.16, 0.42, 0.34, "Colour of the traces' metal.")
    color_glow: Color = param.color(0.1, 0.85, 0.6, "Colour of the light in the traces.")
    emissive_intensity: float = param.number(1.0, 0, 4, "Brightness of the light. 0 gives no emissive map.")
    panel_roughness: float = param.number(0.72, 0, 1, "How dull the panel is.")
    trace_roughness: float = param.number(0.3, 0, 1, "How dull the traces are.")
    trace_metallic: float = param.number(0.65, 0, 1, "How metallic the traces are.")
    mottle_scale: float = param.number(18.0, 2, 48, "Frequency of the panel's mottling.")
    normal_strength: float = param.normal_strength(1.4)

    presets = {
        "circuit": {
            "scale": 8,
            "density": 0.75,
            "color_panel": (0.008, 0.1, 0.035),
            "color_trace": (0.9, 0.62, 0.22),
            "emissive_intensity": 0.0,
            "panel_roughness": 0.35,
            "trace_metallic": 1.0,
        },
        "reactor": {
            "scale": 5,
            "trace_width": 0.17,
            "density": 1.0,
            "color_panel": (0.04, 0.036, 0.035),
            "color_trace": (0.3, 0.25, 0.22),
            "color_glow": (1.0, 0.22, 0.02),
            "emissive_intensity": 2.5,
            "weathering": {"crevice_dirt": {"amount": 0.4}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths are in cells.
        count, half = p.scale, 0.5 * p.trace_width
        grid = uv.at(fract(uv.u), fract(uv.v)).scaled(count).shifted(0.27, 0.27)
        column, row = steady_floor(grid.u), floor(grid.v)
        at = grid.shifted(-column - 0.5, -row - 0.5)

        def cell_id(right: Field | int, down: Field | int) -> Field:
            wrapped = (index - floor((index + 0.5) / count) * count for index in (column + right, row + down))
            return scramble(p.seed, *wrapped)

        cell = cell_id(0, 0)
        routed = random(cell, 4) < to_float(p.density)
        turned = at.u * sign(random(cell, 1) - 0.5)
        toward = sign(turned + at.v)
        arc = abs(at.at(turned - 0.5 * toward, at.v - 0.5 * toward).radius - 0.5)
        # A trace and the finer tracks beside it run straight into a chip, and close up to meet its pins.
        along, out = minimum(abs(at.u), abs(at.v)), maximum(abs(at.u), abs(at.v))
        necked = select(routed, 0.0, clamp((0.46 - out) * 9))
        aside = select(routed, arc, along)
        width = mix(half, minimum(half, 0.017), necked)
        clear = aside - width
        trace, core = fill(clear, at), fill(aside - 0.38 * width, at, 0.2 * half)
        tracks = stroke(abs(clear - 0.075) - 0.028, 0.011, at)

        # A part sits at each corner, in what room the tracks leave, and is wired to the outer ones.
        key, room = cell_id(at.u > 0, at.v > 0), 0.38 - half
        corner = at.shifted(-0.5 * sign(at.u), -0.5 * sign(at.v)).scaled(1 / room)
        corner = select((key & 1) == 0, corner, corner.swapped())
        kind = random(key, 2)
        lead = abs(corner.v) - select((kind < 0.45) & (abs(corner.v) > 0.2), 0.4, 0.0)
        wired = stroke(lead, 0.011 / room, corner) * fill(0.103 - clear, at)
        poured = fill(0.14 - clear, at) * fill(0.1 - abs(lead), corner)

        mottle = fractal(uv, p.mottle_scale / 2, 2, p.seed + 1, gain=0.7)
        fine = noise(uv, 240, p.seed + 2)
        copper = maximum(tracks, wired)
        board = Surface(
            height=0.16 + 0.02 * mottle + 0.008 * fine + 0.09 * copper + 0.05 * poured,
            albedo=mix(p.color_panel * (0.42 + 0.4 * poured), p.color_trace, 0.42 * copper)
            * exp2(0.4 * mottle + 0.25 * fine),
            roughness=p.panel_roughness * (1 - 0.3 * copper - 0.15 * poured),
        )
        rail = 0.2 + p.trace_relief * (0.4 * dome(-clear / (0.6 * half)) - 0.1 * core)
        metal = p.color_trace * exp2(0.35 * mottle + 0.2 * fine)
        board = _coated(board, trace, rail, metal, p.trace_roughness, p.trace_metallic)

        near = corner.radius < 0.92
        board = when(near & (kind < 0.45), _resistors(board, corner, key), board)
        board = when(near & (kind >= 0.45) & (kind < 0.72), _capacitor(board, corner), board)
        board = when(near & (kind >= 0.72), _via(board, corner), board)
        pins = stroke(fract(along / 0.061 + 0.5) - 0.5, 0.28, at.scaled(1 / 0.061)) * fill(along - 0.21, at)
        board = when(~routed, _chip(board, at, 0.235, pins, fine), board)

        # The light swells and fades along the traces, and spills a little on the board.
        surge = smoothstep(-0.55, 0.55, noise(uv, count * 0.8, p.seed + 3))
        spill = 0.07 * clamp(1 - 9 * clear) ** 3 + 0.1 * tracks * surge
        bare = select(routed, 1.0, fill(0.305 - out, at))
        light = (0.15 + 0.85 * surge) * (core * (0.92 + 0.15 * fine) + spill) * bare
        return replace(
            board,
            roughness=board.roughness + 0.08 * mottle + 0.05 * fine,
            emissive=mix(p.color_glow, RGB(*map(sqrt, p.color_glow)), 0.6 * core * surge * surge)
            * clamp(light),
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.11 / count,
        )
