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
    when,
)
from texelier.patterns import (
    Grid,
    box,
    dome,
    dot,
    fill,
    fractal,
    grid,
    noise,
    stroke,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SOLDER = RGB(0.45, 0.45, 0.42)
_EPOXY = RGB(0.017, 0.017, 0.019)
_INK = RGB(0.5, 0.52, 0.48)
_CERAMIC = RGB(0.26, 0.16, 0.08)
_PITCH = 0.034
"""From one fine track to the next, in cells."""


class Truchet(SurfaceRecipe):
    """Glowing traces that run in buses from chip to chip over a crowded circuit board."""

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
        mottle = fractal(uv, p.mottle_scale / 2, 2, scramble(p.seed, 1), gain=0.75)
        fine = noise(uv, p.scale * 45, scramble(p.seed, 2))
        places = grid(uv.shifted(0.27 / p.scale, 0.27 / p.scale), p.scale)
        route, package = _routed(p, places, places.at), _package(p, places, places.at)
        board = _with_small_parts(p, places, _etched(p, route, mottle, fine), route)
        board = when(
            package.clear < 0.02 + 0.5 * places.at.footprint, _with_package(board, package, fine), board
        )
        board = when(route.has_chip, _chip(board, route.at, 0.22, 0.22, route.id, fine), board)
        return replace(
            _dusty(board, mottle, fine),
            emissive=_glow(p, uv, route, package, fine),
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.11 / p.scale,
        )


class _Route(NamedTuple):
    """Lengths are in cells."""

    id: Field
    at: UV
    """From where the cell's buses would cross."""
    has_chip: Field
    aside: Field
    """The distance from the middle of the nearest bus."""
    past: Field
    """How far beyond that bus's end the texel lies."""
    clear: Field
    """The distance from the bus's outermost track."""


class _Package(NamedTuple):
    """A large part. Lengths are in cells."""

    id: Field
    at: UV
    long: Field
    wide: Field
    clear: Field


def _routed(p: Inputs, places: Grid, place: UV) -> _Route:
    """A bus crosses each cell, straight or by two half turns. The others turn too, or dive through vias."""
    column, row = floor(places.at.u), floor(places.at.v)
    own, cell = places.id(column, row, p.seed), place.shifted(-column - 0.5, -row - 0.5)
    lane_u, lane_v = (scramble(p.seed, axis, index) for axis, index in enumerate(places.wrap(column, row)))
    at = cell.shifted(random(lane_u, 0, -0.16, 0.16), random(lane_v, 0, -0.16, 0.16))
    has_chip, kind = random(own, 4) >= p.density, random(own, 1)
    x, y = at.u * sign(random(own, 2) - 0.5), at.v * sign(random(own, 3) - 0.5)
    both = kind < 0.15
    x, y = select(both & (x + y < 0), (-x, -y), (x, y))
    turn = minimum(x, y, (x + y - select(both, 0.26, 0.1 + 0.35 * kind)) * 0.5**0.5)
    through = abs(select(kind < 0.45, turn, select(kind < 0.73, x, y)))
    stub = minimum(abs(x), abs(y))
    past = 0.39 - select(abs(x) > abs(y), abs(cell.u), abs(cell.v))
    dives = (through > stub + 0.01) & (through > 0.5 * p.trace_width + 3.5 * _PITCH) & ~both
    aside = select(has_chip | dives, stub, through)
    past = select(dives & ~has_chip, past, -1.0)
    clear = minimum(through, maximum(stub, 0.17 + select(has_chip, -1.0, past)))
    clear = select(has_chip, minimum(stub, box(at, 0.17, 0.17)), minimum(clear, maximum(aside, past + 0.17)))
    return _Route(own, at, has_chip, aside, past, clear - 0.5 * p.trace_width - 3.3 * _PITCH)


def _package(p: Inputs, places: Grid, place: UV) -> _Package:
    """Some of the islands between the buses hold a large part, wherever there was room for it."""
    column, row = floor(places.at.u + 0.5), floor(places.at.v + 0.5)
    own = places.id(column, row, scramble(p.seed, 4))
    long = random(own, 1, 0.1, 0.27)
    wide = select(random(own, 2) < 0.45, long * 0.45, minimum(long, 0.19))
    long = select(random(own, 2) < 0.45, long, wide)
    at = place.shifted(random(own, 3, -0.15, 0.15) - column, random(own, 4, -0.15, 0.15) - row)
    at = select(random(own, 6) < 0.5, at, at.at(at.v, at.u))
    clear = maximum(abs(at.u) - long, abs(at.v) - wide) - 0.06
    return _Package(own, at, long, wide, select(random(own) < 0.62, clear, 1.0))


def _etched(p: Inputs, route: _Route, mottle: Field, fine: Field) -> Surface:
    """Fine tracks and a ground plane under lacquer, and the bare trace in the middle of each bus."""
    at, half = route.at, 0.5 * p.trace_width
    lane = clamp(floor((route.aside - half) / _PITCH + 0.5), 1, 3)
    off = route.aside - half - lane * _PITCH
    # Vias are staggered, since they are wider than their tracks.
    end = route.past + 0.05 * abs(lane - 2) - 0.02
    via = at.at(off, end).radius
    sharp = visibility(6 * at.footprint)
    copper = mix(0.4 * fill(route.clear, at), stroke(off, 0.0085, at) * fill(end, at), sharp)
    poured = fill(0.012 - route.clear, at)
    color = mix(p.color_panel * (0.2 + 0.25 * poured), p.color_trace, 0.2 * copper + 0.04 * poured)
    board = Surface(
        height=0.16 + 0.015 * mottle + 0.004 * fine + 0.06 * (copper + poured),
        albedo=color * exp2(0.3 * mottle + 0.2 * fine),
        roughness=p.panel_roughness * (0.9 - 0.2 * copper - 0.15 * poured),
    )
    side = at.at(route.aside, maximum(route.past + 0.03, 0.0)).radius - half
    rail = 0.2 + p.trace_relief * (0.14 * clamp(-side * 70) + 0.012 * fine)
    tarnish = smoothstep(0.0, 0.45, mottle + 0.3 * fine)
    metal = warm(p.color_trace, 0.25 * tarnish) * exp2(0.25 * fine - 0.6 * tarnish - 1)
    trace = fill(side, at) - fill(side + 2 * half, at)
    board = _coated(board, trace, rail, metal, p.trace_roughness + 0.2 * tarnish, p.trace_metallic)
    return when(via < (0.02 + at.footprint) * sharp, _via(board, at.at(off, end)), board)


def _with_small_parts(p: Inputs, places: Grid, board: Surface, route: _Route) -> Surface:
    """Resistors, capacitors, vias and their printed names crowd whatever room is left."""
    column, row = floor(6 * places.at.u), floor(6 * places.at.v)
    at = places.at.shifted(-(column + 0.5) / 6, -(row + 0.5) / 6)
    middle = places.at.shifted(-at.u, -at.v)
    room = minimum(_routed(p, places, middle).clear, _package(p, places, middle).clear)
    key = scramble(route.id, column - 6 * floor(places.at.u), row - 6 * floor(places.at.v))
    kind = random(key)
    at = at.shifted(random(key, 1, -0.02, 0.02), random(key, 2, -0.02, 0.02))
    at = select(random(key, 3) < 0.5, at, at.swapped())
    fitted = when(kind < 0.52, _passives(board, at, key), board)
    fitted = when((kind > 0.52) & (kind < 0.66), _via(board, at.shifted(0.2 * kind - 0.1, 0.03)), fitted)
    name = _lettering(at.shifted(0, 0.025), 0.05, key) * fill(box(at, 0.055, 0.025), at)
    fitted = when(kind > 0.8, replace(board, albedo=mix(board.albedo, _INK, 0.8 * name)), fitted)
    fitted = when(route.clear > -0.03, when(room > 0.04, fitted, board), board)
    mean = replace(board, albedo=board.albedo + _SOLDER * (0.06 * clamp(route.clear * 12)))
    return mix(mean, fitted, visibility(14 * at.footprint))


def _with_package(board: Surface, part: _Package, fine: Field) -> Surface:
    board = _coated(board, 0.6 * stroke(part.clear - 0.008, 0.004, part.at), board.height, _INK, 0.8)
    is_can = random(part.id, 2) > 0.86
    board = when(is_can, _capacitor(board, part.at.scaled(0.52 / part.wide)), board)
    return when(~is_can, _chip(board, part.at, part.long, part.wide, part.id, fine), board)


def _dusty(board: Surface, mottle: Field, fine: Field) -> Surface:
    dust = 0.03 * smoothstep(0.1, 0.9, fine - 0.8 * mottle)
    color = mix(board.albedo, RGB(0.42, 0.39, 0.33), dust)
    return replace(board, albedo=color, roughness=board.roughness + 0.08 * mottle + 2 * dust)


def _glow(p: Inputs, uv: UV, route: _Route, package: _Package, fine: Field) -> RGB:
    """The light swells and fades along a thread in each trace, and passes under the parts."""
    surge = smoothstep(-0.35, 0.6, noise(uv, p.scale * 0.6, scramble(p.seed, 3)))
    core = stroke(route.aside, 0.11 * p.trace_width, route.at) * fill(route.past + 0.03, route.at)
    hidden = minimum(package.clear, select(route.has_chip, box(route.at, 0.28, 0.28), 1.0))
    light = (0.12 + 0.88 * surge * surge) * core * (0.92 + 0.15 * fine) * fill(-hidden, route.at)
    color: RGB = p.color_glow
    return color * clamp(light)


def _coated(
    below: Surface, cover: Value, height: Value, albedo: RGB, roughness: Value, metallic: Value = 0.0
) -> Surface:
    return mix(below, Surface(height=height, albedo=albedo, roughness=roughness, metallic=metallic), cover)


def _lettering(at: UV, size: Value, key: Field) -> Field:
    """Rows of characters `size` high, each some of the seven strokes of a figure 8."""
    text = at.scaled(1 / size)
    column, row = floor(text.u / 0.7), floor(text.v)
    u, v = text.u - 0.7 * column - 0.35, text.v - row - 0.5
    level = floor(v / 0.33 + 0.5)
    bar, post = abs(v - 0.33 * level), abs(abs(u) - 0.19)
    which = select(bar < post, level, 4 + sign(u) + 0.5 * sign(v) + 0.5)
    drawn = (random(scramble(key, column, row), which + 1) < 0.72) * fill(box(text.at(u, v), 0.26, 0.4), text)
    return mix(0.25, drawn * stroke(minimum(bar, post), 0.07, text), visibility(1.5 * text.footprint))


def _chip(board: Surface, at: UV, long: Value, wide: Value, key: Field, fine: Field) -> Surface:
    """A package with a dimple and rows of print. A square one has legs on all four sides."""
    package = box(at, long, wide, 0.008)
    along = select(abs(at.u) - long > abs(at.v) - wide, abs(at.v) + (long > wide + 0.01), abs(at.u))
    pitch = select(long > wide + 0.01, 0.055, _PITCH)
    pins = stroke(fract(along / pitch + 0.5) - 0.5, 0.25, at.scaled(1 / pitch)) * (along < 0.88 * long)
    pins = mix(0.33, pins, visibility(0.5 * at.footprint / pitch))
    leg = smoothstep(0.04, 0.01, package)
    board = _coated(
        board,
        pins * stroke(package - 0.02, 0.035, at),
        0.3 + 0.25 * leg,
        _SOLDER * (0.7 + 0.5 * leg),
        0.42,
        0.7,
    )
    dimple = fill(at.shifted(long - 0.04, wide - 0.04).radius - 0.017, at)
    printed = _lettering(at, 0.27 * long, key) * fill(box(at, 0.57 * long, 0.54 * wide), at)
    top = 0.55 + 0.25 * clamp(-package * 60) - 0.06 * dimple
    color = mix(_EPOXY * (random(key, 7, 0.6, 1.3) + 0.4 * fine), _INK, random(key, 5, 0.1, 0.45) * printed)
    return _coated(board, fill(package, at), top, color, 0.6 - 0.3 * dimple)


def _capacitor(board: Surface, at: UV) -> Surface:
    """An aluminium can on a plastic foot, scored on top and marked on its negative side."""
    board = _coated(board, fill(box(at, 0.62, 0.62, 0.14), at), 0.36, _EPOXY, 0.5)
    score = stroke(minimum(abs(at.u), abs(at.v)), 0.02, at, 0.03) * fill(at.radius - 0.4, at)
    top = 0.5 + 0.48 * dome((0.58 - at.radius) * 7) - 0.05 * score - 0.04 * smoothstep(0.47, 0.42, at.radius)
    mark = fill(0.3 - at.u, at)
    can = mix(_SOLDER * (1 - 0.5 * score), _EPOXY, mark)
    return _coated(board, fill(at.radius - 0.58, at), top, can, 0.45, 0.7 * (1 - mark))


def _passives(board: Surface, at: UV, key: Field) -> Surface:
    """One small part between two beads of solder, or a pair of smaller ones. A few were never fitted."""
    paired = random(key, 4) < 0.45
    own = select(paired, at.at(at.u, abs(at.v) - 0.03).scaled(1.45), at)
    pad, body = box(own, 0.058, 0.027, 0.01), box(own, 0.032, 0.025)
    board = _coated(board, fill(pad, own), 0.25 + 0.16 * dome(-pad * 40), _SOLDER, 0.4, 0.7)
    kind = random(key, 5)
    color = select(kind < 0.45, _CERAMIC * (0.5 + 1.5 * kind), _EPOXY)
    return _coated(board, fill(body, own), select(kind < 0.9, 0.45, 0.16), color, 0.55)


def _via(board: Surface, at: UV) -> Surface:
    eyelet = _coated(board, dot(at, 0.02), 0.25, warm(_SOLDER, 0.25) * 0.7, 0.4, 0.7)
    return _coated(eyelet, dot(at, 0.01), 0.1, _EPOXY, 0.9)
