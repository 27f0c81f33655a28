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
    rounded,
    scramble,
    select,
    smoothstep,
    to_float,
    to_int,
    when,
)
from texelier.patterns import Grid, box, dome, dot, fill, fractal, grid, noise, stroke, vary, visibility, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SOLDER = RGB(0.55, 0.55, 0.53)
_EPOXY = RGB(0.017, 0.017, 0.019)
_INK = RGB(0.42, 0.45, 0.41)
_CERAMIC = RGB(0.26, 0.16, 0.08)
_PITCH = 0.038
"""From one fine track to the next, in cells."""
_FONT = """
.###. ..#.. ####. ####. ...#. ##### .###. ##### .###. .###. .#### #...# ####. #...# .....
#...# .##.. ....# ....# ..##. #.... #.... ....# #...# #...# #.... #...# #...# #...# .....
#...# ..#.. ...#. .###. .#.#. ####. ####. ...#. .###. #...# #.... ##### #...# #...# .....
#...# ..#.. ..#.. ....# #..#. ....# #...# ..#.. #...# .#### #.... #...# ####. .#.#. .....
#...# ..#.. .#... ....# ##### ....# #...# ..#.. #...# ....# #.... #...# #..#. .#.#. .....
.###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###. .#### #...# #...# ..#.. ..#..
"""
_GLYPHS = {" ": 0} | {
    name: sum(2**dot for dot, mark in enumerate("".join(rows)) if mark == "#")
    for name, *rows in zip("0123456789CHRV.", *map(str.split, _FONT.strip().splitlines()), strict=True)
}
"""One bit to a dot, row by row."""


class Truchet(SurfaceRecipe):
    """Glowing traces that run in buses from chip to chip over a crowded circuit board."""

    revision = 2
    tags = param.tags("circuit board pcb electronics")

    seed: int = param.seed(47)
    scale: int = param.integer(6, 1, 32, "Cells across the tile.", limit=200, label="Cells")
    trace_width: float = param.number(
        0.09, 0.01, 0.45, "Width of the bare trace down each bus, as a share of a cell."
    )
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
        route, island = _routed(p, places, places.at), _island(p, places, places.at)
        board, bare = _etched(p, route, mottle)
        board = when(route.clear > 0, _with_small_parts(p, places, board, route), board)
        board = when(island.clear < 0.02 + 0.5 * island.at.footprint, _with_large_part(board, island), board)
        board = when(route.from_chip < 0.08 + 0.5 * route.at.footprint, _with_chip(board, route), board)
        return replace(
            _dusty(board, mottle, fine),
            emissive=_glow(p, uv, bare),
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.11 / p.scale,
        )


class _Route(NamedTuple):
    """Lengths are in cells."""

    id: Field
    at: UV
    """From where the cell's buses would cross."""
    chip: UV
    """The same, turned to lie along the chip."""
    long: Field
    wide: Field
    from_chip: Field
    aside: Field
    """The distance from the middle of the nearest bus."""
    past: Field
    """How far the texel lies beyond the vias at which spare pins end."""
    clear: Field
    """The distance from all of that."""


class _Island(NamedTuple):
    """The room for a large part between the buses. Lengths are in cells."""

    id: Field
    at: UV
    clear: Field


def _routed(p: Inputs, places: Grid, place: UV) -> _Route:
    """Buses follow the borders between two kinds of corner, so none ends but on the pins of a chip."""
    column, row = floor(places.at.u), floor(places.at.v)
    own, cell = places.id(column, row, p.seed), place.shifted(-column - 0.5, -row - 0.5)
    lane_u, lane_v = (scramble(p.seed, axis, index) for axis, index in enumerate(places.wrap(column, row)))
    at = cell.shifted(random(lane_u, 0, -0.08, 0.08), random(lane_v, 0, -0.08, 0.08))
    a, b, c, d = (places.id(column + u, row + v, p.seed + 1) > 0 for v in (0, 1) for u in (0, 1))
    top, bottom, left, right = a != b, c != d, a != c, b != d
    turns, both = top != bottom, top & bottom & left
    x, y = select(left, -at.u, at.u), select(top, -at.v, at.v)
    x, y = select(both & (x + y < 0), (-x, -y), (x, y))
    turn = minimum(x, y, (x + y - 0.3) * 0.5**0.5)
    through = abs(select(turns | both, turn, select(top, x, select(left, y, 1.0))))

    # A square chip has pins on four sides. A narrow one stands across a straight bus, or alone.
    is_square = random(own, 4) >= p.density
    has_chip = is_square | (~turns & ~both & (random(own, 5) < select(top | left, 0.7, 2.0)))
    chip = select(left & ~is_square, at.at(-at.v, at.u), at)
    long, wide = select(is_square, 0.22, 0.2), select(is_square, 0.22, random(own, 6, 0.09, 0.13))
    from_chip = select(has_chip, maximum(abs(chip.u) - long, abs(chip.v) - wide), 1.0)
    sideways = is_square & (abs(at.u) > abs(at.v))
    is_linked = select(
        sideways, select(at.u < 0, left, right), select(at.v < 0, top, bottom) | (left & ~is_square)
    )
    aside = select(has_chip, select(sideways, abs(chip.v), abs(chip.u)), through)
    past = select(has_chip & ~is_linked, from_chip - 0.16, -1.0)
    clear = minimum(maximum(aside - 4.5 * _PITCH, past + 0.03), from_chip - 0.05)
    return _Route(own, at, chip, long, wide, from_chip, aside, past, clear)


def _island(p: Inputs, places: Grid, place: UV) -> _Island:
    column, row = floor(places.at.u + 0.5), floor(places.at.v + 0.5)
    own = places.id(column, row, scramble(p.seed, 4))
    at = place.shifted(random(own, 3, -0.05, 0.05) - column, random(own, 4, -0.04, 0.04) - row)
    at = select(random(own, 6) < 0.6, at, at.at(-at.v, at.u))
    return _Island(own, at, select(random(own) < 0.48, box(at, 0.2, 0.2, 0.06), 1.0))


def _etched(p: Inputs, route: _Route, mottle: Field) -> tuple[Surface, Field]:
    """Tracks and a ground plane under lacquer, and the mask of the bare tracks in the middle of a bus."""
    at, lane = route.at, minimum(rounded(route.aside / _PITCH), 4)
    # Vias are staggered, since they are wider than their tracks.
    off, end = route.aside - lane * _PITCH, route.past + 0.1 * fract(lane / 2)
    sharp = visibility(0.5 * at.footprint / _PITCH)
    track = mix(0.45 * fill(route.clear, at), stroke(off, 0.009, at), sharp) * fill(end, at)
    poured = fill(0.012 - route.clear, at)
    copper = track + 0.5 * poured
    tint = p.color_trace * (1.2 / (p.color_trace.luminance + 0.02))
    lacquer = p.color_panel * (tint * copper + 0.15)
    board = Surface(
        height=0.16 + 0.012 * mottle + 0.035 * (track + poured),
        albedo=lacquer * exp2(0.25 * mottle),
        roughness=p.panel_roughness * (0.7 - 0.15 * copper),
    )
    # A trace that is wider than its bus is solid metal.
    solid = clamp((p.trace_width - 0.28) / 0.08)
    bare = (
        maximum(track, solid)
        * stroke(route.aside, 0.5 * p.trace_width, at)
        * fill(0.075 - route.from_chip, at)
    )
    bare *= route.past < -0.5
    metal = p.color_trace * exp2(0.7 * mottle - 0.5)
    board = _coated(board, bare, 0.18 + 0.08 * p.trace_relief, metal, p.trace_roughness, p.trace_metallic)
    via = at.at(off, end)
    return when(via.radius < (0.02 + at.footprint) * sharp, _via(board, via), board), bare


def _with_small_parts(p: Inputs, places: Grid, board: Surface, route: _Route) -> Surface:
    """Resistors and capacitors, each under its name, and vias crowd whatever room is left."""
    column, row = floor(5 * places.at.u), floor(5 * places.at.v)
    at = places.at.shifted(-(column + 0.5) / 5, -(row + 0.5) / 5)
    middle = places.at.shifted(-at.u, -at.v)
    room = minimum(_routed(p, places, middle).clear, _island(p, places, middle).clear + 0.015)
    key = scramble(route.id, column - 5 * floor(places.at.u), row - 5 * floor(places.at.v))
    at = select(random(route.id, 9) + 0.4 * random(key, 3) < 0.8, at, at.at(-at.v, at.u))
    fits = (room > 0.075) & (random(key) < 0.62)
    fitted = when(fits, _passive(board, at, key), board)
    fitted = when(~fits & (room > 0.06), _jumper(p, board, at, key), fitted)
    mean = replace(board, albedo=board.albedo + _SOLDER * (0.1 * clamp(route.clear * 16)))
    return mix(mean, fitted, visibility(16 * at.footprint))


def _jumper(p: Inputs, board: Surface, at: UV, key: Field) -> Surface:
    """A track that comes up through one via, bends, and goes down another."""
    start, end = random(key, 1, 0.0, 0.065), random(key, 2, 0.0, 0.06)
    bent = at.at(at.u, at.v - clamp(at.u, 0, end) + 0.03)
    beyond = at.at(at.u - clamp(at.u, -start, end), bent.v)
    moat = stroke(beyond.radius - 0.018, 0.009, at)
    board = replace(
        board, height=board.height - 0.03 * moat, albedo=mix(board.albedo, p.color_panel * 0.15, moat)
    )
    return _via(board, at.at(minimum(abs(at.u + start), abs(at.u - end)), bent.v))


def _passive(board: Surface, at: UV, key: Field) -> Surface:
    """One small part between two fillets of solder. None sits quite straight, and a few were never fitted."""
    board = _inked(board, _printed(at.shifted(0, 0.045), 0.052, key, "?##"))
    own = at.shifted(0, -0.035).scaled(random(key, 4, 1, 1.5))
    board = _soldered(board, box(own.at(abs(own.u) - 0.06, own.v), 0.03, 0.04, 0.012), own)
    own = own.shifted(0, own.u * random(key, 6, -0.08, 0.08))
    body = fill(box(own, 0.062, 0.031), own) * (random(key, 7) < 0.9)
    color, cap = (
        select(_is_ceramic(key), vary(_CERAMIC, key, 0.5, 0.1), _EPOXY),
        fill(0.042 - abs(own.u), own),
    )
    return _coated(board, body, 0.42, mix(color, _SOLDER, cap), 0.5, 0.6 * cap)


def _with_chip(board: Surface, route: _Route) -> Surface:
    """Gull-wing legs, one to a track, and an etched package with a dimple at the first pin."""
    at, key, out = route.chip, route.id, route.from_chip
    off = route.aside - minimum(rounded(route.aside / _PITCH), 4) * _PITCH
    sharp = visibility(0.5 * at.footprint / _PITCH)
    pins = mix(0.58 * fill(route.aside - 4.5 * _PITCH, at), stroke(off, 0.011, at), sharp)
    pins *= stroke(out - 0.02, 0.055, at)
    knee = smoothstep(0.045, 0.015, out)
    leg = 0.25 + 0.2 * knee + 0.08 * dome((0.075 - out) * 40)
    board = _inked(board, stroke(out - 0.025, 0.005, at) * (route.aside > 5 * _PITCH))
    board = _coated(board, pins, leg, _SOLDER * mix(1.0, 0.7 + 1.2 * abs(knee - 0.5), sharp), 0.38, 0.6)
    dimple = dot(at.shifted(route.long - 0.04, 0.04 - route.wide), 0.018)
    is_square = route.wide > 0.2
    marking = when(is_square, _printed(at, 0.068, key, "80C##", "H#R##", "2### "), 0.0)
    marking = when(~is_square, _printed(at, 0.056, key, "74HC###"), marking)
    color = mix(_EPOXY * random(key, 7, 0.8, 1.5), _INK, random(key, 8, 0.3, 0.7) * marking)
    top = 0.5 + 0.15 * clamp(-out * 60) - 0.05 * dimple
    return _coated(board, fill(out, at), top, color, 0.6 - 0.3 * dimple)


def _with_large_part(board: Surface, island: _Island) -> Surface:
    """A capacitor, a coil or a crystal, between two broad pads."""
    at, key, kind = island.at, island.id, random(island.id, 2)
    board = _soldered(board, box(at, 0.2, select(kind < 0.4, 0.03, 0.055), 0.015), at)
    board = when(kind < 0.4, _capacitor(board, at.scaled(random(key, 5, 1, 1.25)), key), board)
    board = when((kind >= 0.4) & (kind < 0.85), _coil(board, at.scaled(random(key, 5, 1, 1.2)), key), board)
    return when(kind >= 0.85, _crystal(board, at, key), board)


def _capacitor(board: Surface, at: UV, key: Field) -> Surface:
    """An aluminium can on a plastic foot, printed with its value and a black band on its negative side."""
    foot = maximum(box(at, 0.17, 0.17), 0.7 * (at.u + abs(at.v) - 0.28))
    board = _coated(board, fill(foot, at), 0.33, _EPOXY, 0.5)
    ink = maximum(fill(at.u + 0.085, at), _printed(at.shifted(-0.025, 0), 0.066, key, "470", "16V"))
    top = 0.6 + 0.3 * dome((0.16 - at.radius) * 35)
    return _coated(
        board, fill(at.radius - 0.16, at), top, mix(_SOLDER * 0.75, _EPOXY, ink), 0.4, 0.8 * (1 - ink)
    )


def _coil(board: Surface, at: UV, key: Field) -> Surface:
    body = box(at, 0.15, 0.15, 0.04)
    color = mix(RGB(0.075, 0.075, 0.08), _EPOXY * 0.5, _printed(at, 0.09, key, "#R#"))
    return _coated(board, fill(body, at), 0.5 + 0.2 * dome(-body * 50), color, 0.75)


def _crystal(board: Surface, at: UV, key: Field) -> Surface:
    can = box(at, 0.175, 0.085, 0.08)
    board = _coated(board, fill(box(at, 0.18, 0.095), at), 0.26, _EPOXY, 0.5)
    color = _SOLDER * (0.7 - 0.55 * _printed(at, 0.055, key, "1#.000"))
    return _coated(board, fill(can, at), 0.33 + 0.3 * dome((-can - 0.012) * 40), color, 0.38, 0.8)


def _via(board: Surface, at: UV) -> Surface:
    eyelet = _coated(board, dot(at, 0.02), 0.22, warm(_SOLDER, 0.25) * 0.7, 0.4, 0.7)
    return _coated(eyelet, dot(at, 0.01), 0.1, _EPOXY, 0.9)


def _dusty(board: Surface, mottle: Field, fine: Field) -> Surface:
    dust = 0.04 * smoothstep(0.1, 0.9, fine - 0.8 * mottle)
    color = mix(board.albedo * (1 + 0.2 * fine), RGB(0.42, 0.39, 0.33), dust)
    return replace(board, albedo=color, roughness=board.roughness + 0.1 * mottle + 2 * dust)


def _glow(p: Inputs, uv: UV, bare: Field) -> RGB:
    """The light swells and fades along the bare tracks."""
    surge = smoothstep(-0.2, 0.7, noise(uv, p.scale * 0.6, scramble(p.seed, 3)))
    color: RGB = p.color_glow
    return color * when(bare > 0, (0.04 + 0.5 * surge * surge) * bare, 0.0)


def _printed(at: UV, size: Value, key: Field, *lines: str) -> Field:
    """The ink of equally long lines, `size` high and centred. # is any figure, and ? is C or R."""
    length = len(lines[0])
    dots = at.scaled(7.5 / size, 6 / size).shifted(3 * length, 4.5 * len(lines))
    column, row = floor(dots.u / 6), floor(dots.v / 9)
    place = column + length * row
    figure = random(key, place + 20, 1, 10)
    glyph: Value = _GLYPHS["1"]
    for number in range(2, 10):
        glyph = select(figure >= number, _GLYPHS[str(number)], glyph)
    glyphs = _GLYPHS | {"?": select(_is_ceramic(key), _GLYPHS["C"], _GLYPHS["R"])}
    for index, name in enumerate("".join(lines)):
        if name != "#":
            glyph = select(place == index, glyphs[name], glyph)

    # Blending the four nearest dots joins them into strokes.
    u, v = dots.u - 6 * column - 1, dots.v - 9 * row - 2
    ink = to_float(0)
    for y in (floor(v), floor(v) + 1):
        for x in (floor(u), floor(u) + 1):
            is_inked = (to_int(glyph) & to_int(exp2(clamp(x + 5 * y, 0, 29)))) > 0
            ink += (is_inked & (abs(x - 2) < 3) & (abs(y - 2.5) < 3)) * (1 - abs(u - x)) * (1 - abs(v - y))
    ink = mix(0.28, clamp(1.7 * ink - 0.3), visibility(0.27 * dots.footprint))
    return when((column >= 0) & (column < length) & (row >= 0) & (row < len(lines)), ink, 0.0)


def _is_ceramic(key: Field) -> Field:
    return random(key, 5) < 0.5


def _coated(
    below: Surface, cover: Value, height: Value, albedo: RGB, roughness: Value, metallic: Value = 0.0
) -> Surface:
    return mix(below, Surface(height=height, albedo=albedo, roughness=roughness, metallic=metallic), cover)


def _inked(board: Surface, cover: Field) -> Surface:
    return replace(board, albedo=mix(board.albedo, _INK, cover))


def _soldered(board: Surface, pad: Field, at: UV) -> Surface:
    return _coated(
        board, fill(pad, at) * visibility(6 * at.footprint), 0.2 + 0.16 * dome(-pad * 35), _SOLDER, 0.3, 0.7
    )
