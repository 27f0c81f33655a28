from texelier.field import (
    RGB,
    UV,
    Field,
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


class Truchet(SurfaceRecipe):
    """Glowing quarter-circle traces that wind over a circuit board, between vias and chips."""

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

        def has_trace(cell: Field) -> Field:
            return random(cell, 4) < to_float(p.density)

        cell, sideways = cell_id(0, 0), abs(at.u) > abs(at.v)
        beside = cell_id(select(sideways, sign(at.u), 0.0), select(sideways, 0.0, sign(at.v)))
        turned = at.u * sign(random(cell, 1) - 0.5)
        toward = sign(turned + at.v)
        arc = select(
            has_trace(cell), abs(at.at(turned - 0.5 * toward, at.v - 0.5 * toward).radius - 0.5), 1.0
        )
        # A trace that has no neighbour to run into ends in a round pad.
        port = at.at(0.5 - maximum(abs(at.u), abs(at.v)), minimum(abs(at.u), abs(at.v))).radius
        pad = select(has_trace(cell) != has_trace(beside), port, 1.0)
        ring = 0.075 - 0.3 * half
        centre_line = minimum(maximum(arc, ring - pad), abs(pad - ring))
        trace = fill(centre_line - half, at)
        core = fill(centre_line - 0.38 * half, at, 0.2 * half)

        # Finer tracks lie under the lacquer on both sides, and vias join them to the far side.
        clear = minimum(arc - half, pad - ring - half)
        tracks = (stroke(arc - half - 0.055, 0.011, at) + stroke(arc - half - 0.11, 0.011, at)) * fill(
            0.03 - clear, at
        )
        corner = at.at(0.5 - abs(at.u), 0.5 - abs(at.v)).radius
        kind = random(cell_id(at.u > 0, at.v > 0), 2)
        via = when(corner < 0.08 + at.footprint, corner / (0.035 + 0.045 * kind), 1e3)
        eyelet, hole = (fill((via - size) * 0.06, at) for size in (1, 0.5))
        poured = fill(corner - 0.33 + half, at) * fill(0.115 - corner, at) * fill(0.135 - clear, at)

        size = random(cell, 3, 0.16, 0.23)
        package = when(~has_trace(cell), box(at, size, size, 0.015), 1.0)
        chip = fill(package, at)
        along = minimum(abs(at.u), abs(at.v))
        legs = (
            fill(package - 0.065, at)
            * fill(along - size + 0.025, at)
            * fill(abs(fract(along * 17) - 0.5) / 17 - 0.015, at)
        )
        solder = maximum(when(~has_trace(cell), legs * (1 - chip), 0.0), eyelet - hole)

        mottle = fractal(uv, p.mottle_scale / 2, 3, p.seed + 1, gain=0.7)
        fine = noise(uv, 240, p.seed + 2)
        weave = wave(grid.u * 17, grid.du * 17) * wave(grid.v * 17, grid.dv * 17)
        buried = maximum(tracks, poured)
        panel = (
            p.color_panel
            * exp2(0.3 * mottle + 0.2 * fine + 0.1 * weave - 0.55)
            * mix(RGB(1, 1, 1), RGB(1.8, 1.9, 1.8), buried)
        )
        panel = mix(panel, _EPOXY * (1 + 0.4 * fine), maximum(chip, hole))
        panel = mix(panel, _SOLDER * (0.85 + 0.4 * mottle), solder)
        board = (
            0.2
            + 0.02 * mottle
            + 0.006 * (fine + weave)
            + 0.05 * buried
            + 0.14 * solder * (1 - trace)
            - 0.18 * hole
        )
        rail = p.trace_relief * (0.45 * dome((half - centre_line) / (0.6 * half)) - 0.12 * core)

        # The light swells and fades along the traces, and spills a little on the board.
        surge = smoothstep(-0.55, 0.55, noise(uv, count * 0.8, p.seed + 3))
        spill = 0.1 * exp2((half - centre_line) * 26) * (1 - trace) + 0.08 * trace
        light = (0.2 + 0.8 * surge) * (core * (0.92 + 0.15 * fine) + spill)
        return Surface(
            height=board + rail + 0.35 * dome(-package * 40),
            albedo=mix(panel, p.color_trace * exp2(0.35 * mottle + 0.2 * fine), trace),
            roughness=mix(mix(p.panel_roughness * (1 - 0.15 * buried), 0.4, solder), p.trace_roughness, trace)
            + 0.08 * mottle
            + 0.05 * fine,
            metallic=mix(solder, p.trace_metallic, trace),
            emissive=mix(p.color_glow, RGB(*map(sqrt, p.color_glow)), 0.6 * core * surge * surge)
            * clamp(light),
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.06 / count,
        )
