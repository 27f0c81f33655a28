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
    smoothstep,
    when,
)
from texelier.field.expression import steady_floor
from texelier.patterns import cells, fill, fractal, noise, spots, vary
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


def _wires(position: Field, footprint: Field, count: Field, width: Value) -> Field:
    """How much of a texel is covered by `count` even lines per unit, however many of them it spans."""
    share = minimum(width * count, 1.0)

    def covered_up_to(end: Field) -> Field:
        start = end * count + 0.5 * share - 0.5
        return floor(start) * share + minimum(fract(start), share)

    reach = 0.75 * footprint
    return (covered_up_to(position + reach) - covered_up_to(position - reach)) / (
        2 * reach * maximum(count, 1)
    )


class SolarPanel(SurfaceRecipe):
    """Chamfered silicon cells with busbars and hair-thin fingers, under dusty glass."""

    seed: int = param.seed(41)
    cells_x: int = param.integer(4, 1, 16, "Cells across the tile.")
    cells_y: int = param.integer(4, 1, 16, "Cells down the tile.")
    cell_gap: float = param.number(0.06, 0, 0.4, "Gap between cells, as a share of a cell.")
    corner_cut: float = param.number(0.14, 0, 0.5, "Chamfer of the corners, as a share of a cell.")
    busbars: int = param.integer(3, 0, 8, "Upright ribbons on each cell.")
    busbar_width: float = param.number(0.014, 0, 0.2, "Width of a ribbon, as a share of a cell.")
    fingers: int = param.integer(18, 0, 60, "Level hairlines on each cell.")
    finger_width: float = param.number(0.003, 0, 0.1, "Width of a hairline, as a share of a cell.")
    color_cell: Color = param.color(0.02, 0.03, 0.075, "Colour of the silicon.")
    color_backing: Color = param.color(0.72, 0.72, 0.7, "Colour of the sheet behind the cells.")
    color_wire: Color = param.color(0.62, 0.63, 0.65, "Colour of the busbars and fingers.")
    cell_variance: float = param.number(0.18, 0, 0.3, "How much the cells differ in colour.")
    crystal_mottle: float = param.number(0.3, 0, 1, "How strongly the silicon's crystals show.")
    crystal_scale: float = param.number(22.0, 4, 64, "Frequency of the crystals.")
    glass_roughness: float = param.number(0.1, 0, 1, "How dull the glass is where it is clean.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "polycrystalline": {
            "cell_gap": 0.025,
            "corner_cut": 0.015,
            "busbars": 2,
            "fingers": 36,
            "finger_width": 0.0015,
            "color_cell": (0.012, 0.04, 0.18),
            "crystal_mottle": 0.9,
        },
        "black": {
            "cells_x": 6,
            "cells_y": 6,
            "cell_gap": 0.035,
            "corner_cut": 0.08,
            "busbars": 5,
            "busbar_width": 0.006,
            "finger_width": 0.0006,
            "color_cell": (0.022, 0.026, 0.045),
            "color_wire": (0.3, 0.3, 0.32),
            "color_backing": (0.003, 0.003, 0.004),
            "crystal_mottle": 0.0,
        },
        "desert": {
            "cell_gap": 0.03,
            "glass_roughness": 0.3,
            "weathering": {"streaks": {"amount": 0.35, "color": (0.36, 0.27, 0.16), "density": 0.5}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        grid = uv.at(fract(uv.u), fract(uv.v)).scaled(p.cells_x, p.cells_y)
        column, row = steady_floor(grid.u), floor(grid.v)
        cell = scramble(p.seed, column, row)
        half = 0.5 - 0.5 * p.cell_gap
        # The machine that lays the cells is a hair out each time.
        slip = 0.08 * p.cell_gap
        at = grid.shifted(
            random(cell, 1, -slip, slip) - column - 0.5, random(cell, 2, -slip, slip) - row - 0.5
        )
        x, y = abs(at.u), abs(at.v)
        outside = maximum(maximum(x, y) - half, (x + y - 2 * half * (1 - 0.5 * p.corner_cut)) * 0.5**0.5)
        on_cell = fill(outside, at)

        cloud = fractal(uv, 5, 3, p.seed + 1, gain=0.65)
        runs = noise(uv, (50, 3), p.seed + 2)
        fine = noise(uv, 260, p.seed + 3)
        # Each wafer is its own slice through a block of long, splintery crystals.
        wafer = uv.shifted(random(cell, 3), random(cell, 4))
        grain = cells(
            wafer.shifted(0.008 * cloud, 0.003 * runs),
            (p.crystal_scale * 2.2, p.crystal_scale * 1.5),
            p.seed + 4,
        )
        twin = grain.local.u * random(grain.id, 1, -1, 1) + grain.local.v * random(grain.id, 2, -1, 1)
        glint = (random(grain.id, 3, -1, 1) + clamp(twin * 12, -0.4, 0.4)) * p.crystal_mottle
        # The anti-reflective film is thinner, and so more violet, toward a cell's rim.
        rim = smoothstep(-0.2, 0, outside)
        silicon = vary(p.color_cell, cell, 1.6 * p.cell_variance, 0.6 * p.cell_variance)
        silicon *= RGB(0.7 + 0.2 * rim, 0.8 + 0.12 * glint, 1.05) * exp2(glint + 0.2 * rim + 0.1 * fine)

        fingers = _wires(at.v / (2 * half) + 0.5, at.dv / (2 * half), p.fingers, p.finger_width) * fill(
            outside + 0.012, at
        )
        # Ribbons run on across the gaps, and dive behind the next cell.
        ribbon = _wires(
            (grid.u - column - 0.5) / (2 * half) + 0.5, at.du / (2 * half), p.busbars, p.busbar_width
        ) * fill(x - half, at)
        ribbon *= 1 - fill(abs(at.v + half - 0.015) - 0.015, at)
        wire = maximum(0.6 * fingers, ribbon)
        backing = p.color_backing * (0.88 + 0.1 * cloud + 0.05 * fine)
        under = when(on_cell > 0, mix(backing, silicon, on_cell), backing)
        under = mix(under, p.color_wire * (1 + 0.25 * runs + 0.2 * fine), wire)

        drop = spots(uv, 41, p.seed + 5, 0.5)
        dried = smoothstep(0.08, 0, abs(drop.local.radius - 0.17 + 0.5 * random(drop.id) + 0.05 * fine))
        dust = clamp(0.2 + 0.45 * cloud + 0.2 * runs + 0.2 * fine) * (1 + 2 * dried)
        return Surface(
            height=0.35 + 0.1 * cloud + 0.2 * smoothstep(0.015, -0.015, outside) + 0.15 * ribbon,
            albedo=mix(under, RGB(0.4, 0.36, 0.3), dust * (0.015 + 0.15 * p.glass_roughness)),
            roughness=mix(p.glass_roughness, 1, 0.16 * dust + 0.15 * wire),
            metallic=0.35 * wire,
            height_scale=p.normal_strength * 0.005,
        )
