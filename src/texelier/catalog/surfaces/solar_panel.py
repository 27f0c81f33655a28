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
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    when,
)
from texelier.patterns import (
    cells,
    fill,
    fractal,
    grid,
    noise,
    own_place,
    strew,
    stroke,
    tilt,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class SolarPanel(SurfaceRecipe):
    """Chamfered silicon cells with busbars and hair-thin fingers, under dusty glass."""

    revision = 2
    tags = param.tags("photovoltaic cells roof")

    seed: int = param.seed(41)
    cells_x: int = param.integer(4, 1, 16, "Cells across the tile.", limit=100, label="Cells across")
    cells_y: int = param.integer(4, 1, 16, "Cells down the tile.", limit=100, label="Cells down")
    cell_gap: float = param.number(0.06, 0, 0.4, "Gap between cells, as a share of a cell.")
    corner_cut: float = param.number(0.14, 0, 0.5, "Chamfer of the corners, as a share of a cell.")
    busbars: int = param.integer(3, 0, 8, "Upright ribbons on each cell.", limit=20)
    busbar_width: float = param.number(
        0.014, 0, 0.2, "Width of a ribbon, as a share of a cell.", needs="busbars"
    )
    fingers: int = param.integer(18, 0, 60, "Level hairlines on each cell.", limit=200)
    finger_width: float = param.number(
        0.003, 0, 0.1, "Width of a hairline, as a share of a cell.", needs="fingers"
    )
    color_cell: Color = param.color(0.02, 0.03, 0.075, "Colour of the silicon.")
    color_backing: Color = param.color(0.72, 0.72, 0.7, "Colour of the sheet behind the cells.")
    color_wire: Color = param.color(0.62, 0.63, 0.65, "Colour of the busbars and fingers.")
    cell_variance: float = param.number(0.18, 0, 0.3, "How much the cells differ in colour.")
    crystal_mottle: float = param.number(0.3, 0, 1, "How strongly the silicon's crystals show.")
    crystal_scale: float = param.number(
        22.0, 4, 64, "Frequency of the crystals.", limit=400, label="Crystals", needs="crystal_mottle"
    )
    glass_roughness: float = param.number(0.1, 0, 1, "How dull the glass is where it is clean.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size(
        "16cm", "Width of a cell, with its gap.", count=lambda p: p.cells_x
    )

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
        "half_cut": {
            "tile": "1.28m",
            "cells_y": 8,
            "cell_gap": 0.025,
            "corner_cut": 0.05,
            "busbars": 8,
            "busbar_width": 0.003,
            "finger_width": 0.0005,
            "color_cell": (0.01, 0.013, 0.03),
            "crystal_mottle": 0.0,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        cell = _laid_cells(p, uv)
        grain = _Grain(
            cloud=fractal(uv, (p.cells_x * 1.2, p.cells_y * 1.2), 3, scramble(p.seed, 1), gain=0.65),
            runs=fractal(uv, (45, 3), 2, scramble(p.seed, 2), gain=0.8),
            fine=noise(uv, 290, scramble(p.seed, 3)),
        )
        on_cell = fill(cell.outside, cell.at)
        backing = warm(p.color_backing, 0.03 + 0.05 * grain.cloud) * (
            0.74 + 0.1 * grain.cloud + 0.05 * grain.fine
        )
        laminate = when(on_cell > 0, mix(backing, _silicon(p, uv, cell, grain), on_cell), backing)
        fingers, ribbon = _contacts(p, cell)
        wire = mix(0.45 * fingers, 1, ribbon)
        dust = _dust(p, uv, grain)
        laminate = mix(laminate, p.color_wire * (0.8 + 0.3 * grain.runs + 0.25 * grain.fine), wire)
        return Surface(
            height=0.35 + 0.1 * grain.cloud + 0.2 * smoothstep(0.015, -0.015, cell.outside) + 0.15 * ribbon,
            albedo=mix(laminate, RGB(0.4, 0.36, 0.3), dust * (0.02 + 0.15 * p.glass_roughness)),
            roughness=mix(p.glass_roughness, 1, 0.16 * dust + 0.15 * wire),
            metallic=0.35 * wire,
            height_scale=p.normal_strength * 0.005,
            piece=select(on_cell > 0.5, cell.id, 0),
            clearcoat=1.0,
            clearcoat_roughness=p.glass_roughness,
        )


class _Grain(NamedTuple):
    """Signed noises, from coarse to fine."""

    cloud: Field
    runs: Field
    fine: Field


class _Cell(NamedTuple):
    """Lengths are in cells."""

    id: Field
    at: UV
    lane: Field
    """The position across the string of cells, which runs true however a cell has slipped."""
    half: Field
    outside: Field


def _laid_cells(p: Inputs, uv: UV) -> _Cell:
    """Wafers are squared off from a round ingot. The machine that lays them is a hair out each time."""
    places = grid(uv, (p.cells_x, p.cells_y))
    column, row = floor(places.at.u), floor(places.at.v)
    own, half, slip = places.id(column, row, p.seed), 0.5 - 0.5 * p.cell_gap, 0.08 * p.cell_gap
    at = places.at.shifted(
        random(own, 1, -slip, slip) - column - 0.5, random(own, 2, -slip, slip) - row - 0.5
    )
    at = at.shifted(at.v * random(own, 3, -slip, slip), -at.u * random(own, 3, -slip, slip))
    x, y = abs(at.u), abs(at.v)
    chamfer = (x + y - 2 * half * (1 - 0.5 * p.corner_cut)) * 0.5**0.5
    return _Cell(own, at, places.at.u - column - 0.5, half, maximum(maximum(x, y) - half, chamfer))


def _silicon(p: Inputs, uv: UV, cell: _Cell, grain: _Grain) -> RGB:
    """Each wafer is its own slice through a block of splintery crystals, under a blue film."""
    wafer = own_place(uv, cell.id).shifted(0.008 * grain.cloud, 0.003 * grain.runs)
    crystal = cells(wafer, (p.crystal_scale * 2.2, p.crystal_scale * 1.5), scramble(p.seed, 4))
    twin = clamp(tilt(crystal.local, crystal.id, 14), -0.5, 0.5)
    glint = (random(crystal.id, 3, -1, 1) + twin) * p.crystal_mottle * visibility(crystal.local.footprint)
    # The film is thinner and more violet at the rim and to one side. One cell in seven is off-colour.
    thin = smoothstep(-0.12, 0, cell.outside) + tilt(cell.at, cell.id, 5 * p.cell_variance)
    spread = p.cell_variance * select(random(cell.id, 4) < 0.14, 2.4, 1.2)
    color = vary(p.color_cell, cell.id, spread, 0.25 * spread)
    return (
        color
        * RGB(0.5 + 0.15 * thin, 0.7 + 0.12 * glint, 0.9)
        * exp2(glint + 0.15 * thin + 0.15 * grain.fine)
    )


def _contacts(p: Inputs, cell: _Cell) -> tuple[Field, Field]:
    """Printed fingers gather the current. Ribbons carry it across the gap, and dive behind the next cell."""
    face = cell.at.scaled(0.5 / cell.half).shifted(0.5, 0.5)
    fingers = _wires(face.v, 1.5 * face.dv, p.fingers, p.finger_width) * fill(cell.outside + 0.012, cell.at)
    ribbon = _wires(cell.lane * (0.5 / cell.half) + 0.5, face.du, p.busbars, p.busbar_width)
    ribbon *= fill(abs(cell.lane) - cell.half, cell.at)
    return fingers, ribbon * (1 - stroke(cell.at.v + cell.half - 0.015, 0.015, cell.at))


def _wires(position: Field, footprint: Field, count: Field, width: Value) -> Field:
    """How much of a texel is covered by `count` even lines per unit, however many of them it spans."""
    share, reach = minimum(width * count, 1.0), 0.5 * footprint

    def covered_up_to(end: Field) -> Field:
        start = end * count + 0.5 * share - 0.5
        return floor(start) * share + minimum(fract(start), share)

    return (covered_up_to(position + reach) - covered_up_to(position - reach)) / (
        2 * reach * maximum(count, 1)
    )


def _dust(p: Inputs, uv: UV, grain: _Grain) -> Field:
    """A film that rain has run through, and the rings that its drops left as they dried."""
    film = clamp(
        0.2 + 0.4 * grain.cloud + 0.25 * grain.runs + 0.2 * grain.fine + 0.3 * noise(uv, 0.6, p.seed)
    )

    def add_drops(layer: Field, rings: Field) -> Field:
        drop = strew(uv, 23 * exp2(1.2 * layer), scramble(p.seed, 5, layer), 0.3, smallest=0.15)
        out = drop.local.radius + 0.15 * grain.fine
        ring = (
            (0.25 + 0.75 * smoothstep(0.4, 0.75, out))
            * smoothstep(0.9, 0.75, out)
            * visibility(drop.local.du)
        )
        return when(drop.within, rings + ring * random(drop.id), rings)

    return film * (1 + 3 * loop(2, add_drops, 0.0))
