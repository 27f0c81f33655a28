from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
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
    sign,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import (
    Grain,
    cells,
    dot,
    fractal,
    grid,
    lay,
    line_noise,
    noise,
    own_place,
    patches,
    pores,
    saturate,
    scratches,
    spots,
    stroke,
    terraces,
    vary,
    visibility,
    warm,
    wood_grain,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SILVER = RGB(0.27, 0.26, 0.245)
_IRON = RGB(0.09, 0.082, 0.074)
_RUST = RGB(0.075, 0.04, 0.022)
_DUST = RGB(0.16, 0.13, 0.1)


class Plank(SurfaceRecipe):
    """Long nailed boards, with grain that flows round their knots."""

    revision = 2
    tags = param.tags("wood boards timber deck floor fence")

    seed: int = param.seed(42)
    feature_size: float = param.feature_size(
        "140mm", "Width of a board, with its gap.", count=lambda p: p.plank_count
    )
    plank_count: int = param.integer(5, 2, 12, "Rows of boards down the tile.", limit=(1, 200), label="Rows")
    aspect: float = param.number(
        14.0, 2, 14, "A board's length over its width, where the tile has room.", limit=(1, 60), added=True
    )
    grain_scale: float = param.number(
        12.0, 4, 24, "Growth rings across a board.", limit=(1, 80), label="Rings"
    )
    joint_width: float = param.number(
        0.06, 0, 0.3, "The gap and its eased edges, as a share of a board's width.", limit=0.6
    )
    stagger: float = param.number(0.5, 0, 1, "How far the end joints shift from row to row.")
    knot_density: float = param.number(0.25, 0, 1, "The share of stretches of board that have a knot.")
    grain_warp: float = param.number(0.35, 0, 1, "How much the grain wanders.", limit=2)
    age: float = param.number(0.25, 0, 1, "From freshly planed to grey, split and ridged by the weather.")
    nails: float = param.number(0.85, 0, 1, "The share of nails that show.", added=True)
    paint: float = param.number(0.0, 0, 1, "The share that is still under paint.", added=True)
    color_wood_light: Color = param.color(0.72, 0.52, 0.30, "Colour of the spring wood.")
    color_wood_dark: Color = param.color(0.42, 0.26, 0.12, "Colour of the grain lines.")
    color_paint: Color = param.color(0.66, 0.67, 0.63, "Colour of the paint.", needs="paint", added=True)
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "barn": {
            "plank_count": 6,
            "age": 1.0,
            "joint_width": 0.09,
            "knot_density": 0.4,
            "grain_scale": 16,
            "color_wood_light": (0.5, 0.4, 0.29),
            "color_wood_dark": (0.2, 0.14, 0.09),
            "weathering": {"crevice_dirt": {"amount": 0.4}},
        },
        "pine": {
            "plank_count": 7,
            "age": 0.05,
            "joint_width": 0.04,
            "knot_density": 0.6,
            "grain_scale": 8,
            "color_wood_light": (0.92, 0.72, 0.44),
            "color_wood_dark": (0.66, 0.36, 0.14),
        },
        "walnut": {
            "age": 0.0,
            "joint_width": 0.02,
            "knot_density": 0.1,
            "grain_warp": 0.7,
            "color_wood_light": (0.3, 0.18, 0.11),
            "color_wood_dark": (0.11, 0.06, 0.04),
        },
        "deck": {
            "tile": "2.8m",
            "age": 0.6,
            "joint_width": 0.12,
            "knot_density": 0.15,
            "color_wood_light": "#a88a68",
            "color_wood_dark": "#6b5038",
        },
        "floorboards": {
            "tile": "2.1m",
            "age": 0.12,
            "joint_width": 0.03,
            "knot_density": 0.55,
            "color_wood_light": "#94693a",
            "color_wood_dark": "#5c3c1c",
        },
        "tarred": {"tile": "2.1m", "age": 0.4, "color_wood_light": "#4e463a", "color_wood_dark": "#26211a"},
        "peeling": {
            "tile": "2.1m",
            "age": 0.85,
            "paint": 0.7,
            "color_wood_light": "#b09c84",
            "color_wood_dark": "#6e5c48",
        },
        "barn_red": {
            "tile": "2.1m",
            "age": 0.8,
            "paint": 0.88,
            "color_paint": "#7a342a",
            "color_wood_light": "#b09c84",
            "color_wood_dark": "#6e5c48",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        board = _laid(p, uv)
        timber = _weathered(p, _sawn(p, board), board)
        timber = _split(p, timber, board)
        timber = _trodden(p, timber, board, uv)
        timber = when(p.paint > 0, _painted(p, timber, board), timber)
        timber = _nailed(p, timber, board, uv)
        near_gap = minimum(board.from_side, board.from_end) < 0.07 + p.joint_width + 2 * board.local.footprint
        timber = when(near_gap, _spaced(p, timber, board), timber)
        return replace(timber, height_scale=p.normal_strength * 0.035 / p.plank_count)


class _Board(NamedTuple):
    """Lengths are in board widths."""

    id: Field
    local: UV
    from_end: Field
    from_side: Field
    wood: Grain
    fibres: UV
    """A place of its own that follows the grain."""
    strands: Field
    """Signed bundles of fibres, which wear and split together."""
    damp: Field
    """Signed, and the same across the joints."""
    grit: Field


def _laid(p: Inputs, uv: UV) -> _Board:
    rows = p.plank_count
    floor_ = uv.shifted(0.13, 0.3 / rows)
    piece = lay(floor_, "running", rows, p.seed, aspect=p.aspect, offset=0.78 * p.stagger, stagger=p.stagger)
    local = piece.local.scaled(0.5 / piece.half_height)
    knots = p.knot_density * (2 - p.knot_density)
    # The more a branch leans to the saw, the longer its knot.
    cut = local.scaled(random(piece.id, 10, 0.6, 0.95), 1)
    wood = wood_grain(cut, piece.id, 1.25 * p.grain_scale, p.grain_warp, knots=knots, detail=0.9)
    # Pin knots would pass for stray nails.
    wood = replace(wood, crack=wood.crack * smoothstep(0.45, 0.6, wood.knot))
    fibres = own_place(wood.flow.shifted(0, 0.012 * wood.tone), scramble(piece.id, 1))
    return _Board(
        id=piece.id,
        local=local,
        from_end=0.5 * piece.half_width / piece.half_height - abs(local.u),
        from_side=0.5 - abs(local.v),
        wood=wood,
        fibres=fibres,
        strands=fractal(fibres, (1.6, 8), 4, 1, gain=0.85),
        damp=0.4 * noise(uv, rows / 9, p.seed)
        + 0.9 * fractal(uv, (rows / 2.5, rows / 1.5), 3, p.seed + 1, 0.8),
        grit=fractal(uv, rows * 24, 2, p.seed + 2, gain=1.1),
    )


def _sawn(p: Inputs, board: _Board) -> Surface:
    """Each board has its own tint, and cups and twists as it dries. About one in seven is an odd one."""
    wood, (u, v) = board.wood, (board.local.u, board.local.v)
    color = wood.color(warm(p.color_wood_light, 0.03) * 0.62, warm(p.color_wood_dark, 0.08) * 0.55)
    odd = random(board.id, 1) < 1 / 7
    # The saw's teeth score the face, and the plane misses them where the board is hollow.
    kerf = line_noise(u + 0.12 * v * v + 0.2 * v, 16, board.id, board.local.du)
    kerf *= smoothstep(0, 0.6, board.damp + random(board.id, 2, -0.6, 0.4)) * sqrt(p.age)
    cup = v * (v * random(board.id, 4, -0.1, 0.45) + random(board.id, 5, -0.08, 0.08))
    return Surface(
        height=random(board.id, 6, 0.6, 0.74) + cup + 0.02 * wood.knot - 0.12 * wood.crack + 0.03 * kerf,
        albedo=vary(color, board.id, select(odd, 0.6, 0.24), 0.07) * exp2(0.5 * kerf),
        roughness=0.56 - 0.08 * wood.late + 0.12 * wood.pore - 0.15 * wood.knot,
        piece=board.id,
    )


def _weathered(p: Inputs, timber: Surface, board: _Board) -> Surface:
    """Sun and rain wash out the soft spring wood and turn it silver. Ends and edges soak up dirt."""
    wood, strands, grit = board.wood, board.strands, board.grit
    exposure = 0.6 * board.damp + 0.55 * strands + 0.3 * grit - 0.4 * wood.late - wood.knot
    silvered = smoothstep(-0.25, 0.55, exposure + random(board.id, 7, -0.15, 0.15) + 1.0 * p.age - 0.36)
    grey = mix(saturate(timber.albedo, 0.15), _SILVER, 0.2)
    soaked = clamp(1 - board.from_end * (2.2 - 3 * strands)) ** 2 + 0.6 * clamp(1 - board.from_side * 7) ** 2
    dirt = clamp(soaked * (0.7 - board.damp)) + 0.6 * smoothstep(
        0.1, 0.7, 0.5 * (grit - strands) - board.damp
    )
    stops = (0.08 + 0.7 * p.age) * (strands + 1.2 * grit) - 1.35 * sqrt(p.age) * dirt
    ridges = (0.008 + 0.07 * p.age**0.7) * (wood.late + 0.9 * strands + 0.4 * wood.fibre + 0.2 * grit)
    return replace(
        timber,
        height=timber.height + ridges - 0.012 * wood.pore,
        albedo=mix(timber.albedo, grey, 0.92 * sqrt(p.age) * silvered) * exp2(stops),
        roughness=timber.roughness + sqrt(p.age) * (0.22 + 0.16 * silvered),
    )


def _split(p: Inputs, timber: Surface, board: _Board) -> Surface:
    """Drying opens many short checks along the fibres, and a few long splits that start from the ends."""

    def open_up(index: Field, opened: Field) -> Field:
        fineness = exp2(1.4 * index)
        check = spots(board.fibres.shifted(0.3 * index, 0), (0.35 * fineness, 2 * fineness), index, 0.35)
        strain = 0.75 * p.age**0.8 + sqrt(p.age) * (0.5 * clamp(1 - board.from_end) + 0.5 * board.damp)
        lens = clamp(strain - random(check.id)) * clamp(1 - abs(check.local.u) * 3.1)
        off = check.local.v + fineness * (0.02 * board.strands + 0.004 * board.grit)
        return maximum(opened, stroke(off, lens * (0.06 + 0.03 * index), check.local))

    end = scramble(board.id, sign(board.local.u))
    across = (board.local.v + 0.03 * board.strands + 0.03 * board.wood.tone) * 3 + random(end)
    lane = scramble(end, floor(across))
    taper = clamp(1 - board.from_end / (0.05 + 3.2 * sqrt(p.age) * random(lane, 1) ** 2))
    split = stroke((fract(across) - random(lane, 2, 0.2, 0.8)) / 3, 0.02 * sqrt(p.age) * taper, board.local)
    crack = loop(3, open_up, split)
    return replace(timber, height=timber.height - 0.22 * crack, albedo=timber.albedo * (1 - 0.72 * crack))


def _trodden(p: Inputs, timber: Surface, board: _Board, uv: UV) -> Surface:
    """Dragged things leave pale scratches across the joints, and grit leaves dark pits."""
    use = clamp(3 * p.age)
    cut = scratches(uv, p.plank_count * 0.7, p.seed + 3, 2, 0.003 / p.plank_count) * clamp(
        0.7 + 2 * board.grit
    )
    pit = pores(board.fibres, (7, 11), 2, use * clamp(-0.04 - 0.5 * board.damp))
    pit *= clamp(0.3 + 4 * board.grit)
    return replace(
        timber,
        height=timber.height - 0.025 * cut * use - 0.05 * pit,
        albedo=timber.albedo * (1 + 0.5 * cut * use - 0.75 * pit),
    )


def _painted(p: Inputs, timber: Surface, board: _Board) -> Surface:
    """Paint peels in strips along the grain, first from edges and hard late wood."""
    flake = cells(board.fibres.shifted(0.03 * board.grit, 0), (5, 22), 3, metric="chebyshev")
    chip = random(flake.id, 0, -0.25, 0.25) * visibility(flake.local.footprint) - 0.05
    loose = 0.8 * board.damp + 0.5 * board.strands + 0.3 * board.wood.late + chip
    coat = 1 - patches(loose + 0.4 * clamp(1 - board.from_side * 12), 1 - p.paint, 0.02 + board.local.dv * 4)
    # The film is thin enough for the dirt in the grain to show.
    shade = (timber.albedo.g / (0.4 * p.color_wood_light.g + 0.01)) ** 0.22
    film = replace(timber, height=timber.height + 0.025, albedo=p.color_paint * shade, roughness=0.6)
    return mix(timber, film, coat)


def _nailed(p: Inputs, timber: Surface, board: _Board, uv: UV) -> Surface:
    """Two nails at each end and over each joist. Iron blackens the wood along its fibres."""
    joists = grid(uv, p.plank_count / 4.3)
    joist = floor(joists.at.u)
    past = (joists.at.u - joist - 0.5) * joists.cell_width * p.plank_count
    # A joist that lies close to a board's end leaves the holding to the end's nails.
    at_end = (board.from_end < 0.6) | (board.from_end + past * sign(board.local.u) < 0.95)
    along, place = select(at_end, (board.from_end - 0.17, sign(board.local.u) - 2), (past, joist))
    nail = scramble(board.id, place, sign(board.local.v))
    at = board.local.at(
        along + random(nail, 1, -0.025, 0.025), abs(board.local.v) - random(nail, 2, 0.25, 0.3)
    )
    # Most heads are driven below the face, where they lie in a ring of crushed fibres and dirt.
    size = random(nail, 11, 0.021, 0.028)
    head = dot(at, size)
    crushed = at.shifted(random(nail, 3, -0.012, 0.012), 0.005).scaled(0.85, 1)
    hole = dot(crushed, size + 0.005 + 0.012 * board.wood.fibre + 0.008 * board.grit)
    bleed = clamp(1 - at.scaled(random(nail, 4, 2.5, 7), 15).radius + 0.8 * board.strands) ** 2 * sqrt(p.age)
    split = stroke(
        at.v + 0.015 * board.strands, maximum(random(nail, 7, -0.01, 0.012) - 0.03 * abs(at.u), 0), at
    )
    sunk = maximum(hole, split * sqrt(p.age))
    stained = replace(
        timber, height=timber.height - 0.16 * sunk, albedo=timber.albedo * exp2(-3 * bleed - 2.2 * sunk)
    )
    rust = clamp(random(nail, 8, -0.3, 0.9) + p.age + 1.5 * board.grit)
    iron = mix(_IRON, _RUST, rust) * exp2(2 * board.grit + random(nail, 9, -0.8, 0.2))
    level = timber.height + random(nail, 5, -0.11, -0.03) + at.u * random(nail, 10, -1, 1)
    driven = replace(timber, height=level, albedo=iron, roughness=0.45 + 0.4 * rust)
    return when(abs(along) < 0.5, when(random(nail, 6) < p.nails, mix(stained, driven, head), timber), timber)


def _spaced(p: Inputs, timber: Surface, board: _Board) -> Surface:
    """Boards shrink and bow, so gaps open and close. Splinters break from the edges, and dust packs in."""
    local, side = board.local, scramble(board.id, sign(board.local.v))
    bow = line_noise(local.u, 0.35, side)
    torn = terraces(line_noise(local.u, 1.3, side + 1) * 3 + board.strands, 0.1, 8 * local.du)
    splinter = maximum(torn - 0.2 + 0.4 * p.age, 0) * 0.035 * p.age**0.4
    half_gap = maximum(
        p.joint_width * (0.16 + 0.36 * bow) + 0.25 * splinter + 0.006 * sqrt(p.age) * board.grit, 0
    )
    butt = p.joint_width * maximum(random(board.id, 8, 0, 0.2) + local.v * random(board.id, 9, -0.2, 0.2), 0)
    butt += 0.03 * sqrt(p.age) * maximum(board.strands + 0.5 * board.grit, 0)
    gap = maximum(stroke(board.from_side, half_gap, local), stroke(board.from_end, butt, local))
    inside = minimum(board.from_side - half_gap - splinter, 1.5 * (board.from_end - butt))
    ease = (0.55 * p.joint_width + 0.006) * exp2(1.5 * board.strands)
    arris = clamp(1 - inside / (ease + local.footprint)) ** 2 * ease / (ease + 0.5 * local.footprint)
    # Feet rub an edge pale where it stands proud, and dirt darkens it elsewhere.
    rubbed = mix(timber.albedo, saturate(p.color_wood_light, 0.7) * 0.6, arris * clamp(0.3 - 2 * bow))
    eased = replace(
        timber, height=timber.height - 0.26 * arris, albedo=rubbed * exp2(-arris * clamp(2 * bow))
    )
    packed = smoothstep(-0.25, 0.25, board.damp + 0.15 * board.grit) * clamp(
        4 * p.age, 0, 1 / (0.7 + 80 * p.joint_width**2)
    )
    below = mix(p.color_wood_dark * 0.14, _DUST * exp2(0.8 * board.grit - 0.3), packed)
    return mix(eased, Surface(height=0.14 + 0.3 * packed, albedo=below, roughness=0.95, piece=0), gap)
