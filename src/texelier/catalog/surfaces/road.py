from dataclasses import replace

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    exp2,
    floor,
    fract,
    maximum,
    mix,
    random,
    rounded,
    select,
    smoothstep,
)
from texelier.patterns import (
    Site,
    box,
    clouds,
    cracks,
    fill,
    flaking,
    fractal,
    grid,
    scatter,
    stroke,
    warm,
    warp,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHOULDERS = 0.36
"""Both together, in lanes."""


class Road(SurfaceRecipe):
    """The whole width of an asphalt road that runs down the tile, with its lines, wheel paths and repairs."""

    seed: int = param.seed(0)
    lanes: int = param.integer(2, 1, 6, "Lanes from one edge line to the other.", limit=12)
    dash: float = param.number(0.5, 0, 1, "Share of the centre line that is painted: 1 is a solid line.")
    double_line: float = param.number(0.0, 0, 3, "Above 0 the centre line is two, this many widths apart.")
    line_width: float = param.number(0.035, 0, 0.08, "Width of a line, as a share of a lane.")
    wear: float = param.number(0.3, 0, 1, "Worn paint, polished wheel paths and oil.")
    cracking: float = param.number(0.2, 0, 1, "How far cracks have spread.")
    repairs: float = param.number(0.0, 0, 1, "How many patches of newer asphalt there are.")
    color_asphalt: Color = param.color("#535352", "Colour of the road.")
    color_centre: Color = param.color("#dcdcd6", "Colour of the centre line.")
    color_lines: Color = param.color("#dcdcd6", "Colour of the edge lines, and of those between lanes.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("3.5m", "Width of a lane.", count=lambda p: p.lanes + _SHOULDERS)

    revision = 2
    tags = param.tags(
        "road street markings lines lane asphalt tarmac",
        highway="motorway freeway",
        no_passing="double yellow",
        patched="old damaged cracked",
    )
    presets = {
        "highway": {"lanes": 4, "dash": 1, "double_line": 1.5, "wear": 0.2, "cracking": 0,
                    "color_asphalt": "#424344"},
        "no_passing": {"dash": 1, "double_line": 0.8, "color_centre": "#d8a020", "wear": 0.5, "cracking": 0.4,
                       "repairs": 0.2, "color_asphalt": "#626260"},
        "patched": {"repairs": 0.8, "wear": 0.7, "cracking": 0.55, "color_centre": "#c89830",
                    "color_lines": "#c89830"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `ground` are in lanes. A wider tile holds more roads, side by side.
        width = p.lanes + _SHOULDERS
        ground = uv.rescaled(width)
        from_centre = (fract(grid(uv, 1).at.u) - 0.5) * width
        road = _driven(p, _asphalt(p, ground), ground, from_centre)
        road = _marked(p, _cracked(p, road, ground), ground, from_centre)
        return replace(_repaired(p, road, ground), height_scale=p.normal_strength * 0.006 / width)


def _asphalt(p: Inputs, ground: UV) -> Surface:
    """Chips in tar, which the paver left in faint bands."""
    chips = clouds(ground, 70, 4, p.seed + 1, gain=1.0)
    blotch = clouds(ground, 1.5, 6, p.seed + 2, gain=0.75)
    bands = fractal(ground, (9, 0.4), 3, p.seed + 3, gain=0.8)
    return Surface(
        height=0.55 + 0.08 * chips + 0.25 * clouds(ground, 14, 2, p.seed + 9) + 0.1 * blotch,
        albedo=warm(p.color_asphalt, 0.03 * blotch) * exp2(0.75 * chips + 0.2 * blotch + 0.12 * bands),
        roughness=0.88 + 0.1 * chips,
    )


def _driven(p: Inputs, road: Surface, ground: UV, from_centre: Field) -> Surface:
    """Wheels polish two paths in each lane, oil drips between them, and dust gathers at the edges."""
    in_lane = fract(from_centre + 0.5 * p.lanes)
    shoulder = smoothstep(0, 0.15, abs(from_centre) - 0.5 * p.lanes)
    use = p.wear * (1 - shoulder) * (1 + fractal(ground, (14, 0.7), 4, p.seed + 4, gain=0.8))
    paths = use * (0.5 - 0.5 * wave(2 * in_lane, 2 * ground.du))
    oil = use * smoothstep(0.14, 0, abs(in_lane - 0.5))
    color = mix(road.albedo * exp2(0.3 * paths - 0.45 * oil), RGB(0.2, 0.18, 0.15), 0.4 * p.wear * shoulder)
    return replace(
        road, height=road.height - 0.2 * paths, albedo=color, roughness=road.roughness - 0.2 * paths
    )


def _cracked(p: Inputs, road: Surface, ground: UV) -> Surface:
    crack = cracks(ground, (4, 3), p.seed + 5, width=0.018, extent=0.7 * p.cracking**0.4).mask
    return replace(road, height=road.height - 0.5 * crack, albedo=road.albedo * (1 - 0.8 * crack))


def _marked(p: Inputs, road: Surface, ground: UV, from_centre: Field) -> Surface:
    """Paint is thick enough to fill the grain, and wears off in flakes."""
    half = 0.5 * p.line_width
    along = grid(ground, 1 / 1.18).at

    def dashes(share: Value) -> Field:
        return maximum(stroke(fract(along.v) - 0.5, 0.5 * share, along), share >= 1)

    # With an odd number of lanes, one direction has the lane more.
    lane = from_centre + 0.5 * p.lanes
    border = rounded(lane)
    is_edge = (border < 0.5) | (border > p.lanes - 0.5)
    is_centre = (border == floor(0.5 * p.lanes)) & (border > 0.5)
    single = stroke(lane - border, half, ground)
    apart = half * (1 + p.double_line)
    double = stroke(lane - border - apart, half, ground) + stroke(lane - border + apart, half, ground)
    centre = select(is_centre, select(p.double_line > 0, double, single) * dashes(p.dash), 0.0)
    lines = select(is_centre, 0.0, single * select(is_edge, 1.0, dashes(0.35)))

    left = 1 - flaking(ground, 5, p.seed + 6, 0.4 * p.wear**2)
    painted = (centre + lines) * left
    soiled = mix(1.0, road.albedo.luminance / (p.color_asphalt.luminance + 1e-3), 0.3) * (1 - 0.35 * p.wear)
    return replace(
        road,
        height=mix(road.height, 0.5 * road.height + 0.42, painted),
        albedo=road.albedo * (1 - painted)
        + (p.color_centre * centre + p.color_lines * lines) * left * soiled,
        roughness=mix(road.roughness, 0.62, painted),
    )


def _repaired(p: Inputs, road: Surface, ground: UV) -> Surface:
    """Each patch is sawn square, filled and sealed round with tar. The newest are the blackest."""

    def patch(site: Site, state: tuple[Value, Value, Value]) -> tuple[Value, Value, Value]:
        outline = box(site.local, random(site.id, 1, 0.15, 0.5), random(site.id, 2, 0.15, 0.6), 0.04)
        dug = random(site.id, 3) < 0.7 * p.repairs
        seam = stroke(outline, 0.015, site.local) * dug
        cover, shade, seal = mix(
            state, (1.0, random(site.id, 4, 0.3, 0.95), 0.0), fill(outline, site.local) * dug
        )
        return cover, shade, maximum(seal, seam)

    start: tuple[Value, Value, Value] = (0.0, 1.0, 0.0)
    cover, shade, seal = scatter(warp(ground, 0.008, p.seed + 7, 9), (3.4, 2.8), p.seed + 8, patch, start)
    fresh = _asphalt(p, ground)
    road = mix(road, replace(fresh, height=fresh.height + 0.12, albedo=fresh.albedo * shade), cover)
    return replace(road, albedo=road.albedo * (1 - 0.5 * seal), roughness=road.roughness - 0.35 * seal)
