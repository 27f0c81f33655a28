from dataclasses import replace
from typing import NamedTuple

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
    when,
)
from texelier.patterns import box, dome, fill, fractal, grid, noise, scratches, stroke, visibility, warm, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SOLDER = RGB(0.56, 0.55, 0.5)
_EPOXY = RGB(0.017, 0.017, 0.019)
_INK = RGB(0.5, 0.52, 0.48)
_CERAMIC = RGB(0.33, 0.19, 0.08)


class Truchet(SurfaceRecipe):
    """Glowing quarter-circle traces that wind from chip to chip over a circuit board."""

    revision = 2
    tags = param.tags("circuit board pcb electronics")

    seed: int = param.seed(47)
    scale: int = param.integer(6, 1, 32, "Cells across the tile.", limit=200, label="Cells")
    trace_width: float = param.number(0.09, 0.01, 0.45, "Width of a trace, as a share of a cell.")
    trace_relief: float = param.number(
        0.6, 0, 1.5, "How far the traces stand above the panel.", label="Trace height"
    )
    density: float = param.number(
        0.85, 0, 1, "Share of the cells with traces. The others hold a chip.", label="Routed share"
    )
    color_panel: Color = param.color(0.035, 0.055, 0.05, "Colour of the panel.")
    color_trace: Color = param.color(0.16, 0.42, 0.34, "Colour of the traces' metal.")
    color_glow: Color = param.color(
        0.1, 0.85, 0.6, "Colour of the light in the traces.", needs="emissive_intensity"
    )
    emissive_intensity: float = param.number(
        1.0, 0, 4, "Brightness of the light. 0 gives no emissive map.", limit=100
    )
    panel_roughness: float = param.number(0.72, 0, 1, "How dull the panel is.")
    trace_roughness: float = param.number(0.3, 0, 1, "How dull the traces are.")
    trace_metallic: float = param.number(0.65, 0, 1, "How metallic the traces are.")
    mottle_scale: float = param.number(
        18.0, 2, 48, "Frequency of the panel's mottling.", limit=300, label="Mottling"
    )
    normal_strength: float = param.normal_strength(1.4)
    feature_size: float = param.feature_size(
        "2cm", "Width of a cell, from one trace to the next.", count=lambda p: p.scale
    )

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
        mottle = fractal(uv, p.mottle_scale / 2, 3, scramble(p.seed, 1), gain=0.75)
        fine = noise(uv, p.scale * 45, scramble(p.seed, 2))
        route = _routed(p, uv)
        board = _with_parts(_etched(p, route, mottle, fine), route, fine)
        return replace(
            _dusty(p, uv, board, mottle, fine),
            emissive=_glow(p, uv, route, fine),
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.11 / p.scale,
        )


class _Route(NamedTuple):
    """Lengths are in cells."""

    id: Field
    at: UV
    has_chip: Field
    half: Field
    """Half the trace's width."""
    clear: Field
    """The distance from the trace's side."""
    core: Field
    tracks: Field
    """The fine ones that run beside the trace."""
    part: Field
    """The seed of the part at the nearest corner."""
    corner: UV
    """The position from that part, in units of the room that it has."""


def _routed(p: Inputs, uv: UV) -> _Route:
    """Each cell joins its four sides with two quarter circles, or runs them straight into a chip."""
    places, half = grid(uv.shifted(0.27 / p.scale, 0.27 / p.scale), p.scale), 0.5 * p.trace_width
    column, row = floor(places.at.u), floor(places.at.v)
    own, at = places.id(column, row, p.seed), places.at.shifted(-column - 0.5, -row - 0.5)
    has_chip = random(own, 4) >= p.density
    turned = at.u * sign(random(own, 1) - 0.5)
    toward = sign(turned + at.v)
    arc = abs(at.at(turned - 0.5 * toward, at.v - 0.5 * toward).radius - 0.5)
    aside = select(has_chip, minimum(abs(at.u), abs(at.v)), arc)
    # The trace and its tracks close up to meet a chip's pins.
    width = mix(half, minimum(half, 0.017), has_chip * clamp((0.46 - maximum(abs(at.u), abs(at.v))) * 9))
    core = fill(aside - 0.38 * width, at, 0.2 * half) * visibility(at.footprint)
    tracks = stroke(aside - width - 0.047, 0.011, at) + stroke(aside - width - 0.103, 0.011, at)
    part = places.id(column + (at.u > 0), row + (at.v > 0), scramble(p.seed, 4))
    corner = at.shifted(-0.5 * sign(at.u), -0.5 * sign(at.v)).scaled(1 / (0.38 - half))
    corner = select(random(part) < 0.5, corner, corner.swapped())
    return _Route(own, at, has_chip, width, aside - width, core, tracks, part, corner)


def _etched(p: Inputs, route: _Route, mottle: Field, fine: Field) -> Surface:
    """Copper under a lacquer that shows the glass cloth, and the bare trace on top."""
    at, corner, half = route.at, route.corner, 0.5 * p.trace_width
    lead = abs(corner.v) - select((random(route.part, 2) < 0.4) & (abs(corner.v) > 0.2), 0.4, 0.0)
    copper = mix(route.tracks, 1, stroke(lead, 0.032, corner) * fill(0.103 - route.clear, at))
    poured = fill(0.14 - route.clear, at) * fill(0.1 - abs(lead), corner)
    cloth = wave(at.u * 19, at.du * 19) * wave(at.v * 19, at.dv * 19) * (1 - copper)
    color = mix(p.color_panel * (0.42 + 0.4 * poured), p.color_trace, 0.34 * copper)
    board = Surface(
        height=0.16 + 0.015 * mottle + 0.004 * (fine + cloth) + 0.09 * copper + 0.05 * poured,
        albedo=color * exp2(0.4 * mottle + 0.25 * fine + 0.12 * cloth),
        roughness=p.panel_roughness * (1 - 0.3 * copper - 0.15 * poured),
    )
    rail = 0.2 + p.trace_relief * (0.4 * dome(-route.clear / (0.6 * half)) - 0.1 * route.core + 0.012 * fine)
    tarnish = smoothstep(0.15, 0.45, mottle + 0.3 * fine)
    metal = warm(p.color_trace, 0.25 * tarnish) * exp2(0.25 * fine - 0.8 * tarnish)
    trace = fill(route.clear, at) - fill(route.clear + 2 * route.half, at)
    return _coated(board, trace, rail, metal, p.trace_roughness + 0.2 * tarnish, p.trace_metallic)


def _with_parts(board: Surface, route: _Route, fine: Field) -> Surface:
    """A part sits at each corner, a little askew as it floated on its solder."""
    key, kind, near = route.part, random(route.part, 2), route.corner.radius < 0.95
    skew = random(key, 3, -0.06, 0.06)
    at = route.corner.shifted(skew * route.corner.v, -skew * route.corner.u)
    board = when(near & (kind < 0.4), _resistors(board, at, key), board)
    board = when(
        near & (kind >= 0.4) & (kind < 0.6), _capacitor(board, at.scaled(random(key, 4, 1, 1.5))), board
    )
    board = when(near & (kind >= 0.6) & (kind < 0.78), _chip(board, at.scaled(0.42), 0.17, key, fine), board)
    board = when(near & (kind >= 0.78), _vias(board, at, key), board)
    return when(route.has_chip, _chip(board, route.at, 0.235, route.id, fine), board)


def _dusty(p: Inputs, uv: UV, board: Surface, mottle: Field, fine: Field) -> Surface:
    lint = scratches(uv, p.scale * 2, scramble(p.seed, 5), 2, 0.002 / p.scale)
    dust = 0.03 * smoothstep(0.1, 0.9, fine - 0.8 * mottle) + 0.07 * lint
    color = mix(board.albedo, RGB(0.42, 0.39, 0.33), dust)
    return replace(board, albedo=color, roughness=board.roughness + 0.08 * mottle + 2 * dust)


def _glow(p: Inputs, uv: UV, route: _Route, fine: Field) -> RGB:
    """The light swells and fades along the traces, and spills a little on the board."""
    surge = smoothstep(-0.55, 0.55, noise(uv, p.scale * 0.8, scramble(p.seed, 3)))
    spill = 0.07 * clamp(1 - 9 * route.clear) ** 3 + 0.1 * route.tracks * surge
    bare = select(route.has_chip, fill(0.305 - maximum(abs(route.at.u), abs(route.at.v)), route.at), 1.0)
    light = (0.15 + 0.85 * surge) * (route.core * (0.92 + 0.15 * fine) + spill) * bare
    return mix(p.color_glow, RGB(*map(sqrt, p.color_glow)), 0.6 * route.core * surge * surge) * clamp(light)


def _coated(
    below: Surface, cover: Value, height: Value, albedo: RGB, roughness: Value, metallic: Value = 0.0
) -> Surface:
    return mix(below, Surface(height=height, albedo=albedo, roughness=roughness, metallic=metallic), cover)


def _chip(board: Surface, at: UV, size: Value, key: Field, fine: Field) -> Surface:
    """A square package with a dimple and rows of print.  Its legs stand out on all four sides."""
    package, along = box(at, size, size, 0.012), minimum(abs(at.u), abs(at.v))
    pins = stroke(fract(along / 0.061 + 0.5) - 0.5, 0.28, at.scaled(1 / 0.061)) * fill(
        along - 0.88 * size, at
    )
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
        mix(_EPOXY * (1 + 0.4 * fine), _INK, random(key, 5, 0.05, 0.4) * printed),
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
    """Three small parts side by side, each between two beads of solder. A few were never fitted."""
    row = clamp(floor(at.v * 2.5 + 0.5), -1, 1)
    own = at.shifted(0, -0.4 * row)
    board = _coated(board, 0.7 * stroke(box(at, 0.62, 0.66, 0.05), 0.014, at), board.height, _INK, 0.8)
    pad, body = box(own, 0.5, 0.15, 0.07), box(own, 0.24, 0.125)
    board = _coated(board, fill(pad, at), 0.25 + 0.2 * dome(-pad * 7), _SOLDER, 0.4, 0.7)
    kind = random(key, row + 8)
    color = select(kind < 0.5, _CERAMIC * (0.6 + kind), _EPOXY)
    return _coated(board, fill(body, at) * (kind < 0.85), 0.45 + 0.1 * dome(-body * 20), color, 0.55)


def _vias(board: Surface, at: UV, key: Field) -> Surface:
    """One plated hole, or four small ones."""
    at = select(random(key, 4) < 0.5, at, at.at(abs(at.u) - 0.3, abs(at.v) - 0.3).scaled(1.7))
    eyelet = _coated(
        board, fill(at.radius - 0.26, at), 0.25 + 0.1 * dome((0.26 - at.radius) * 12), _SOLDER, 0.4, 0.7
    )
    return _coated(eyelet, fill(at.radius - 0.13, at), 0.02, _EPOXY, 0.9)
