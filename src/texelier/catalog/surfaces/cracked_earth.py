from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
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
    Cell,
    Cracks,
    cells,
    clouds,
    cracks,
    dome,
    facets,
    fill,
    fractal,
    own_place,
    patches,
    pores,
    saturate,
    strew,
    tilt,
    vary,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class CrackedEarth(SurfaceRecipe):
    """Plates of dried mud with curled rims, parted by deep cracks that branch into fine ones."""

    revision = 2
    tags = param.tags("dry mud desert drought ground clay")

    seed: int = param.seed(11)
    scale: float = param.number(7.0, 2, 20, "Plates across the tile.", limit=150, label="Plates")
    jitter: float = param.number(0.85, 0, 1, "How irregular the plates are. 0 is a grid.")
    crack_width: float = param.number(
        0.01, 0.001, 0.03, "Width of the main cracks, in tile widths.", limit=(0.0001, 0.08)
    )
    crack_depth: float = param.number(0.55, 0, 1.5, "Depth of the cracks.")
    curl: float = param.number(0.22, 0, 0.8, "How high the rims lift.")
    curl_reach: float = param.number(
        0.035, 0.005, 0.12, "How far in the curl starts, in tile widths.", limit=(0.0005, 0.3), needs="curl"
    )
    plate_variance: float = param.number(0.1, 0, 0.4, "How much the plates differ in colour and level.")
    grain_scale: float = param.number(26.0, 4, 64, "Frequency of the silt's grain.", limit=500, label="Grain")
    grain_strength: float = param.number(0.12, 0, 0.5, "How gritty the plates are.")
    color_plate: Color = param.color(0.44, 0.33, 0.22, "Colour of the dry mud.")
    color_crack: Color = param.color(0.13, 0.09, 0.06, "Colour down in the cracks.")
    normal_strength: float = param.normal_strength(3.0)
    feature_size: float = param.feature_size("150mm", "Width of a plate.", count=lambda p: p.scale)

    presets = {
        "playa": {
            "scale": 11.0,
            "crack_width": 0.004,
            "curl": 0.08,
            "plate_variance": 0.05,
            "grain_strength": 0.07,
            "color_plate": (0.62, 0.56, 0.46),
            "color_crack": (0.24, 0.19, 0.14),
        },
        "riverbed": {
            "scale": 5.0,
            "crack_width": 0.022,
            "crack_depth": 1.0,
            "curl": 0.55,
            "curl_reach": 0.06,
            "color_plate": (0.27, 0.225, 0.175),
            "color_crack": (0.07, 0.055, 0.04),
        },
        "outback": {
            "scale": 9.0,
            "crack_width": 0.007,
            "grain_strength": 0.25,
            "color_plate": (0.46, 0.21, 0.1),
            "weathering": {"crevice_dirt": {"amount": 0.4, "color": (0.4, 0.24, 0.13)}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        plate = _shrunk(p, uv)
        grain = clouds(uv, p.grain_scale * 5, 3, p.seed + 6, gain=1.0)
        later = _split(p, uv, plate)
        mud = _peeled(p, uv, _curled(p, plate, later), plate, later, grain * p.grain_strength)
        return _parted(p, uv, mud, plate, later, grain)


class _Plate(NamedTuple):
    """Lengths are in plates."""

    cell: Cell
    inside: Field
    """The distance in from its rim."""
    half_gap: Field
    depth: Field
    """Signed: how thick the mud lay."""
    skin: Field
    """Signed and angular."""


def _shrunk(p: Inputs, uv: UV) -> _Plate:
    """The first cracks part the mud into plates. Each shrinks and slides, and crumbs break from its rim."""
    bent = warp(uv, (0.04 + 0.15 * p.jitter) / p.scale, p.seed, p.scale * 0.8, 5, gain=0.52)
    cell = cells(bent, p.scale, p.seed + 1, p.jitter, size_variance=p.jitter, rounding=0.035)
    depth = fractal(uv, p.scale * 0.12, 4, p.seed + 2, gain=0.9)
    skin = facets(own_place(uv, cell.id), p.scale * 5, 4, p.seed + 3, gain=0.7)
    half_gap = 0.5 * minimum(p.crack_width * p.scale, 0.35)
    shrinkage = maximum(1.05 + 1.0 * depth + tilt(cell.local, cell.id, 1.5) + 0.4 * skin, 0.15)
    inside = cell.edge - half_gap * (shrinkage + 2.4 * maximum(skin - 0.25, 0.0))
    return _Plate(cell, inside, half_gap, depth, skin)


def _split(p: Inputs, uv: UV, plate: _Plate) -> Cracks:
    """Later cracks start from a rim, and many give out on their way across. A few plates shatter."""
    extent = (
        0.25 + 0.6 * random(plate.cell.id, 1) ** 3 - 0.2 * plate.depth + 0.2 * clamp(1 - 4 * plate.inside)
    )
    own = own_place(uv, plate.cell.id).rescaled(p.scale)
    return cracks(own, 2.6, p.seed + 4, width=0.02 + 2.2 * plate.half_gap, extent=clamp(extent))


def _curled(p: Inputs, plate: _Plate, later: Cracks) -> Surface:
    """The top dries first and lifts the rims, more on one side. Salt then whitens them."""
    own, local = plate.cell.id, plate.cell.local
    rim = clamp(1 - plate.inside / (p.curl_reach * p.scale * 1.5))
    lift = rim * rim * maximum(random(own, 2, 0.7, 1.4) + tilt(local, own + 1, 1.2), 0.1)
    lift += 0.15 * smoothstep(0.14, -0.03, later.distance) * random(later.id, 2, -0.6, 1)
    level = p.plate_variance * (tilt(local, scramble(own), 0.9) + random(own, 3, -0.2, 0.2))
    color = vary(p.color_plate, own, 0.9 * p.plate_variance, 0.12 * p.plate_variance)
    color = warm(saturate(color, 0.94 - 0.1 * lift + 0.07 * plate.depth), 0.025 * plate.depth)
    return Surface(
        height=0.44 + 0.68 * p.curl / (0.4 + p.curl) * lift + level + 0.05 * plate.depth,
        albedo=color * exp2(0.26 * lift - 0.28 * plate.depth - 0.16),
        roughness=0.8,
        height_scale=p.normal_strength * 0.15 / p.scale,
        piece=own,
    )


def _peeled(p: Inputs, uv: UV, mud: Surface, plate: _Plate, later: Cracks, grain: Field) -> Surface:
    """The finest clay settled last, as a film. It peels from the gritty silt below, and rain pits it."""
    wear = fractal(own_place(uv, plate.cell.id), p.scale * 1.8, 2, p.seed + 5, gain=0.7)
    loose = wear + 0.55 * plate.skin + grain + random(later.id, 1, -0.15, 0.15)
    bare = patches(loose, 0.24, 0.01 + 2 * p.scale * uv.footprint)
    pits = pores(uv, p.scale * 9, p.seed + 7, clamp(0.15 + wear))
    tone = 0.26 * plate.skin - 0.1 * wear + grain * (3.4 + 2.5 * bare) - 0.12 * bare - 0.3 * pits
    return replace(
        mud,
        height=mud.height
        + 0.022 * plate.skin
        + 0.03 * wear
        + grain * (0.08 + 0.1 * bare)
        - 0.022 * (bare + pits),
        albedo=warm(mud.albedo, 0.025 * bare) * exp2(tone),
        roughness=mud.roughness + 0.14 * bare + 0.5 * grain,
    )


def _parted(p: Inputs, uv: UV, mud: Surface, plate: _Plate, later: Cracks, grain: Field) -> Surface:
    """The crust breaks back from the cracks, and bares a rough wall that goes down to damp soil."""
    local, depth = plate.cell.local, clamp(2 * p.crack_depth)
    # Taken from both rims, so that a gap narrower than a texel fades.
    gap = fill(plate.inside, local) - fill(2 * plate.cell.edge - plate.inside, local)
    broken = fill(plate.inside - plate.half_gap * (4.5 * plate.skin + 0.9 * grain + 0.45), local)
    broken *= plate.half_gap / (plate.half_gap + 0.5 * local.footprint)
    shoulder = smoothstep(0.022, -0.005, later.distance + 0.03 * plate.skin + 0.012 * grain)
    split = later.mask * clamp(0.65 + 1.6 * plate.skin + grain)
    crust = replace(
        mud,
        height=mud.height - depth * (broken * (0.05 - 0.045 * grain) + 0.018 * shoulder + 0.045 * split),
        albedo=mix(mud.albedo * exp2(broken * (0.8 * grain - 0.22)), p.color_crack, 0.42 * split),
        roughness=mix(mud.roughness, 0.95, broken),
        occlusion=1 - 0.3 * depth * split,
    )
    parted = when(gap > 0, mix(crust, _choked(p, uv, crust, plate, grain), gap), crust)
    return replace(parted, piece=select(plate.inside > 0, plate.cell.id, 0))


def _choked(p: Inputs, uv: UV, crust: Surface, plate: _Plate, grain: Field) -> Surface:
    """Down in a crack. Some stretches gape, and others have filled with dust and fallen crumbs."""
    across = clamp(-plate.inside / maximum(plate.cell.edge - plate.inside, 1e-4) + 0.35 * grain)
    silted = smoothstep(-0.25, 0.25, fractal(uv, p.scale * 1.3, 2, p.seed + 8, gain=0.8))
    crumb = strew(uv, p.scale * 12, p.seed + 9, 0.85, smallest=0.45)
    lump = dome(1 - crumb.local.radius - 0.6 * grain - 0.1) * crumb.within * crumb.sharpness
    deep = across * (1 - 0.66 * silted) * (1 - 0.6 * lump) - 0.22 * lump * silted
    soil = p.color_plate * exp2(0.9 * grain - 0.4 + 0.4 * lump)
    return replace(
        crust,
        height=crust.height - p.crack_depth * (0.05 + 0.42 * deep),
        albedo=mix(soil, p.color_crack, smoothstep(-0.1, 0.85, deep)),
        roughness=0.96,
        occlusion=1 - 0.45 * clamp(deep) * clamp(2 * p.crack_depth),
    )
