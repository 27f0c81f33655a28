from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import (
    Grid,
    box,
    bricks,
    clouds,
    facets,
    fill,
    fractal,
    grid,
    own_place,
    patches,
    pores,
    saturate,
    terraces,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Shingle(SurfaceRecipe):
    """Overlapping roof tiles, each hung a little askew, with moss along their lower edges."""

    seed: int = param.seed(42)
    scale: int = param.integer(
        5, 2, 12, "Roof tiles in each course of the classic tile.", limit=(1, 256), label="Tiles across"
    )
    shape_profile: float = param.number(0.5, 0, 1, "The lower edge, from square (0) to scalloped (1).")
    overlap: float = param.number(
        0.45, 0, 0.8, "Share of each roof tile that is hidden. More gives more courses."
    )
    stagger: float = param.number(0.5, 0, 1, "Shift from course to course, in roof tiles.")
    moss_level: float = param.number(0.18, 0, 1, "How much moss and lichen has grown.")
    color_tile: Color = param.color(0.4, 0.25, 0.18, "Colour of the roof tiles.")
    color_grout: Color = param.color(0.18, 0.14, 0.12, "Colour of the gaps, and of the dirt in them.")
    cell_variance: float = param.number(0.3, 0, 1, "How much the roof tiles differ in colour.", added=True)
    camber: float = param.number(0.0, 0, 1, "From flat to arched, as barrel tiles are.", added=True)
    split: float = param.number(
        0.0, 0, 1, "From moulded to split from logs, with grain and uneven widths.", added=True
    )
    normal_strength: float = param.normal_strength(5.0)
    feature_size: float = param.feature_size("18cm", "Width of a roof tile.", count=lambda p: p.scale)

    revision = 2
    tags = param.tags("roof tile", barrel="spanish terracotta", cedar_shakes="wood")
    presets = {
        "slate": {
            "scale": 7,
            "shape_profile": 0.03,
            "overlap": 0.5,
            "moss_level": 0.03,
            "color_tile": (0.15, 0.165, 0.19),
            "color_grout": (0.07, 0.07, 0.08),
        },
        "fishscale": {
            "scale": 8,
            "shape_profile": 1,
            "overlap": 0.55,
            "moss_level": 0,
            "color_tile": (0.56, 0.2, 0.1),
        },
        "mossy": {
            "scale": 8,
            "shape_profile": 0.2,
            "moss_level": 0.7,
            "color_tile": (0.3, 0.21, 0.16),
            "weathering": {"streaks": {"amount": 0.4}},
        },
        "barrel": {
            "tile": "2.16m", "camber": 1, "stagger": 0, "shape_profile": 0.35, "overlap": 0,
            "cell_variance": 0.5, "moss_level": 0.05, "color_tile": "#cc8c64",
        },
        "cedar_shakes": {
            "tile": "1.92m", "feature_size": "12cm", "split": 1, "shape_profile": 0, "overlap": 0.1,
            "cell_variance": 0.6, "moss_level": 0.04, "color_tile": "#a8947c",
        },
        "welsh_slate": {
            "tile": "3m", "feature_size": "25cm", "shape_profile": 0, "overlap": 0.56, "moss_level": 0.02,
            "color_tile": "#66646a", "color_grout": "#404044",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `roof` are in widths of a roof tile.
        roof = uv.rescaled(p.scale)
        grain = _Grain(
            growth=fractal(roof, 0.3, 3, p.seed + 1, gain=0.8),
            broken=facets(roof, 4, 3, p.seed + 2, gain=0.65),
            sand=clouds(roof, 42, 1, p.seed + 3),
        )
        sagging = uv.shifted(0, 0.03 * grain.growth / p.scale)
        courses = grid(sagging, (p.scale, p.scale / (1.5 * (1 - p.overlap))), multiple=(1, 2))
        above, upper, lower = (_hung(p, sagging, courses, step, grain) for step in (-1, 0, 1))
        lower = when(upper.inside < roof.footprint, lower, upper)
        tile = select(upper.inside > 0, upper, lower)
        # How far a texel is from the end of the roof tile that lies over it.
        lap = minimum(-above.inside, select(upper.inside > 0, 9.0, -upper.inside))
        laid = _lapped(p, _fired(p, roof, tile, grain), upper, lower, lap, grain)
        return when(p.moss_level > 0, _overgrown(p, laid, roof, tile, lap, grain), laid)


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine."""

    growth: Field
    broken: Field
    sand: Field


class _Hung(NamedTuple):
    id: Field
    local: UV
    """Across from the roof tile's middle, and up from its lower edge."""
    up: Field
    """The same way up, in courses."""
    inside: Field
    height: Field


def _hung(p: Inputs, uv: UV, courses: Grid, step: int, grain: _Grain) -> _Hung:
    """The roof tile `step` courses below. Each hangs askew, and some have slipped or snapped."""
    course, exposed = floor(courses.at.v) + step, courses.cell_height * p.scale
    line, rows = uv.at(uv.u, (course + 0.5) * courses.cell_height), 1 / courses.cell_height
    piece = bricks(
        line, p.scale, rows, p.seed, p.stagger, stagger=0.05 + p.split, unevenness=0.05 + 0.7 * p.split
    )
    fate, across = random(piece.id, 1), piece.local.u * p.scale
    slipped = smoothstep(0.09, 0, fate) + p.split * random(piece.id, 2, -0.3, 0.5)
    up = course + 0.82 - courses.at.v + 0.1 * slipped + 0.03 * random(piece.id, 3, -1, 1)
    skew = random(piece.id, 4, -0.04, 0.04) * (1 + slipped) * minimum(exposed, 0.6)
    local = uv.scaled(p.scale).at(across, up * exposed).along(1, skew)

    half_width = piece.half_width * p.scale - random(piece.id, 5, 0.004, 0.02)
    corner = mix(0.015, half_width, p.shape_profile)
    squash = maximum(corner / (0.7 * exposed), 1.0)
    inside = -box(local.at(local.u, local.v * squash - 9), half_width, 9, corner)
    snapped = local.v - 0.45 * exposed * (
        smoothstep(0.88, 1, fate) * (0.7 + local.u * random(piece.id, 6, -2.5, 2.5))
    )
    inside = minimum(
        inside - 0.05 * maximum(grain.broken - 0.3, 0.0), snapped + 0.04 * grain.broken * (fate > 0.88)
    )

    arch = (0.1 + 0.5 * p.camber) * (local.u / half_width) ** 2
    height = 0.85 - (0.3 - 0.17 * p.camber) * up - arch + random(piece.id, 7, -0.1, 0.1) * (local.u + 0.3)
    return _Hung(piece.id, local, up, inside, height)


def _fired(p: Inputs, roof: UV, tile: _Hung, grain: _Grain) -> Surface:
    """No two come from the kiln alike. Rain then streaks them, and frost lifts their skin in scales."""
    own = own_place(roof, tile.id)
    cloud = fractal(own, (2, 1.4), 2, p.seed + 4, gain=0.7)
    streaks = fractal(own.shifted(0.02 * cloud, 0), (14, 1), 2, p.seed + 5, gain=0.9)
    layers = (1.5 * cloud + 0.7 * grain.broken + 0.05 * grain.sand) * random(tile.id, 8, 0.3, 1.4)
    scales = (0.5 - fract(layers)) * visibility(10 * roof.footprint)
    spread = p.cell_variance**0.5 * (1 + smoothstep(0.8, 0.9, random(tile.id, 9)))
    color = vary(saturate(p.color_tile, 1.1) * 0.62, tile.id, 0.55 * spread, 0.07 * spread)
    grime = patches(
        0.5 * (cloud + grain.growth) + 0.4 * (streaks - grain.sand - grain.broken) + 0.25 * (tile.up - 0.6),
        0.35,
        0.32,
    )
    color = mix(warm(color, 0.06 * cloud), saturate(color, 0.45) * 0.42, 0.75 * grime)
    color *= exp2(-1.5 * p.camber * (2 * tile.local.u) ** 4)
    rubbed = smoothstep(0.035, 0.01, tile.inside + 0.03 * grain.broken) * visibility(20 * roof.footprint)
    tone = (
        (0.24 + 0.7 * p.split) * streaks
        + 0.3 * scales
        + 0.28 * grain.broken
        + 0.3 * grain.sand
        + 0.25 * rubbed
    )
    relief = 0.035 * terraces(layers, 0.08, 6 * roof.footprint) + (0.006 + 0.07 * p.split) * streaks
    return Surface(
        height=relief + 0.012 * grain.broken + 0.006 * grain.sand,
        albedo=color * exp2(tone),
        roughness=random(tile.id, 10, 0.62, 0.8) + 0.15 * grime + 0.08 * grain.sand,
        height_scale=p.normal_strength * (0.04 + 0.08 * p.camber) / p.scale,
        piece=tile.id,
    )


def _lapped(p: Inputs, face: Surface, upper: _Hung, lower: _Hung, lap: Field, grain: _Grain) -> Surface:
    """The course below shows between the roof tiles. Dirt lodges in the slot and under the lap."""
    on_upper, on_lower = (fill(-tile.inside, tile.local, 0.008) for tile in (upper, lower))
    gap = (1 - on_upper) * maximum(1 - on_lower, smoothstep(1.3, 1.8, lower.up))
    texel = upper.local.footprint
    lodged = exp(-maximum(lap, 0.0) / (0.035 * exp2(2 * grain.broken) + texel)) * 0.04 / (0.04 + texel)
    return replace(
        face,
        height=face.height + mix(mix(0.05, lower.height, on_lower), upper.height, on_upper),
        albedo=mix(face.albedo, p.color_grout * 0.17, maximum(0.9 * gap, 0.85 * lodged)),
        roughness=mix(face.roughness, 0.97, gap),
        occlusion=1 - 0.5 * maximum(gap, lodged),
        piece=select(gap > 0.5, 0, face.piece),
    )


def _overgrown(p: Inputs, laid: Surface, roof: UV, tile: _Hung, lap: Field, grain: _Grain) -> Surface:
    """Lichen spots the open faces, grey or yellow. Moss swells in cushions from the damp under each lap."""
    ragged = roof.shifted(0.05 * grain.broken, 0.018 * grain.sand)
    crowd = p.moss_level**0.5 * exp2(2.5 * grain.growth) * random(tile.id, 11)
    lichen = maximum(pores(ragged, 3.7, p.seed + 6, 0.5 * crowd), pores(ragged, 11, p.seed + 7, crowd))
    crust = mix(RGB(0.33, 0.34, 0.27), RGB(0.42, 0.3, 0.07), smoothstep(0.3, 0.5, grain.broken))
    laid = replace(laid, albedo=mix(laid.albedo, crust, lichen * (0.55 + 0.6 * grain.sand)))

    damp = maximum(exp(-9 * abs(lap)), 0.8 * exp(-25 * abs(tile.inside)))
    thrives = (
        0.8 * damp
        + 0.6 * grain.growth
        + 0.5 * grain.broken
        + 0.25 * grain.sand
        - 1.45
        + 1.3 * p.moss_level**0.5
    )
    green = mix(RGB(0.045, 0.036, 0.016), RGB(0.1, 0.115, 0.028), clamp(2 * thrives + grain.sand)) * exp2(
        grain.sand
    )
    cushion = replace(
        laid,
        height=laid.height + 0.2 * sqrt(clamp(thrives)) + 0.04 * grain.sand,
        albedo=green,
        roughness=0.97,
    )
    return mix(laid, cushion, smoothstep(-0.03, 0.06, thrives))
