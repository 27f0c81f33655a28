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
    hypot,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import (
    Piece,
    clouds,
    cracks,
    facets,
    fill,
    grid,
    lay,
    noise,
    own_place,
    patches,
    pores,
    spots,
    strew,
    stroke,
    vary,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Concrete(SurfaceRecipe):
    """A cast wall: cement with air holes and runs of rain, and fins where the shuttering met."""

    seed: int = param.seed(17)
    scale: float = param.number(5.0, 1, 16, "Frequency of the clouding.", limit=100, label="Clouding")
    octaves: int = param.integer(5, 1, 10, "Levels of detail in the clouding.")
    roughness: float = param.number(
        0.45, 0, 1, "How much of the smooth skin has worn to sand and stone.", label="Wear"
    )
    formwork_lines: int = param.integer(
        4, 0, 12, "Horizontal seams down the classic tile. 0 gives none.", limit=100
    )
    formwork_depth: float = param.number(0.12, 0, 1, "How strongly the seams show.", needs="formwork_lines")
    board_grain: float = param.number(0.0, 0, 1, "Imprint of sawn boards.")
    tie_holes: int = param.integer(0, 0, 8, "Holes left by form ties, across each panel.", limit=32)
    pit_density: float = param.number(0.08, 0, 0.5, "How many air holes there are.")
    color_base: Color = param.color(0.55, 0.54, 0.52, "Colour of the cement.")
    color_pit: Color = param.color(0.35, 0.34, 0.33, "Colour of holes and stains.")
    stains: float = param.number(0.3, 0, 1, "Damp, mould and lime bloom.", added=True)
    cracks: float = param.number(0.0, 0, 1, "How far cracks have spread.", added=True)
    normal_strength: float = param.normal_strength(2.5)
    feature_size: float = param.feature_size("2m", "Height of one pour, which the seams divide.")

    revision = 2
    tags = param.tags("concrete cement wall", damp="dirty stained", garage_floor="cracked")
    presets = {
        "panels": {
            "formwork_lines": 2,
            "formwork_depth": 0.3,
            "tie_holes": 3,
            "roughness": 0.15,
            "pit_density": 0.04,
            "color_base": (0.6, 0.6, 0.59),
        },
        "boarded": {
            "formwork_lines": 8,
            "formwork_depth": 0.45,
            "board_grain": 0.8,
            "roughness": 0.3,
            "color_base": (0.52, 0.5, 0.46),
        },
        "bunker": {
            "formwork_lines": 3,
            "formwork_depth": 0.7,
            "roughness": 0.95,
            "pit_density": 0.25,
            "color_base": (0.46, 0.44, 0.39),
            "color_pit": (0.17, 0.16, 0.14),
            "weathering": {"streaks": {"amount": 0.35, "density": 0.5}, "crevice_dirt": {"amount": 0.4}},
        },
        "garage_floor": {
            "tile": "4m", "scale": 3, "octaves": 7, "formwork_lines": 0, "pit_density": 0.01, "stains": 0.6,
            "cracks": 0.35, "color_base": "#8c8a86",
        },
        "damp": {
            "tile": "2m", "scale": 3, "octaves": 7, "formwork_lines": 0, "roughness": 0.7, "stains": 1,
            "color_base": "#b0b0a4",
        },
        "narrow_boards": {
            "tile": "4m", "formwork_lines": 12, "formwork_depth": 0.3, "board_grain": 0.7,
            "pit_density": 0.01, "color_base": "#8c8884",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        form = _shuttering(p, uv)
        own = own_place(uv, form.id)
        grain = _Grain(
            own,
            drift=clouds(uv, 1.4, 2, p.seed + 1, gain=0.8),
            cloud=clouds(own, (p.scale * 0.55, p.scale * 1.5), p.octaves, p.seed + 2, gain=0.7),
            skin=facets(uv, 42, 3, p.seed + 3, gain=0.85),
            sand=clouds(uv, 250, 1, p.seed + 4),
        )
        wall = _boarded(p, _poured(p, form, grain), form, grain)
        wall = _stained(p, _pitted(p, _seamed(p, wall, form, grain), uv, grain), form, grain)
        wall = when(p.tie_holes > 0, _tied(p, wall, uv, grain), wall)
        return when(p.cracks > 0, _cracked(p, wall, uv), wall)


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine. `own` is a place for each panel's markings."""

    own: UV
    drift: Field
    cloud: Field
    skin: Field
    sand: Field


def _lifts(p: Inputs) -> Field:
    """Sheets in a pour. A wall with no seams still has the ties of two."""
    return select(p.formwork_lines > 0, to_float(p.formwork_lines), 2.0)


def _marked(p: Inputs) -> Field:
    return minimum(p.formwork_lines, 1.0) * sqrt(p.formwork_depth)


def _shuttering(p: Inputs, uv: UV) -> Piece:
    """Sheets stand one above another. Boards are butted wherever they end."""
    at = uv.shifted(0.25, 0.5 / _lifts(p))
    form = lay(at, "stack", _lifts(p), p.seed, aspect=1.2 * _lifts(p), stagger=to_float(p.board_grain > 0))
    return replace(form, id=select(p.formwork_lines > 0, form.id, p.seed))


def _poured(p: Inputs, form: Piece, grain: _Grain) -> Surface:
    """Wet cement sets pale and dry cement dark. Each wave of it leaves a tide mark, sharp on one side."""
    tides = 1.3 * grain.cloud + 2.5 * grain.drift + 0.07 * grain.skin + 0.04 * grain.sand
    tide = smoothstep(0, 0.05, fract(tides)) * (1 - fract(tides)) ** 2 - 0.3
    tide *= random(form.id, floor(tides) + 20, -0.7, 1) * visibility(90 * grain.own.footprint)
    color = vary(warm(p.color_base, 0.025 + 0.04 * grain.drift) * 0.62, form.id, 0.35 * _marked(p), 0.02)
    # Paste sticks to the form in places, and tears off the face when the form is struck.
    stuck = 0.8 * grain.cloud - 0.45 * grain.drift + 0.3 * grain.skin
    torn = patches(stuck, 0.4 * p.roughness, 0.015 + 14 * grain.own.footprint)
    tone = (
        0.2 * grain.drift - 0.13 * torn - 0.5 * tide + (0.17 + 0.2 * torn) * (grain.skin + 1.3 * grain.sand)
    )
    texture = (0.03 + 0.13 * p.roughness) * (0.7 + 1.3 * torn) * (grain.skin + 0.4 * grain.sand)
    # Coarse texels lose the finest grain, so what is left stands in for its slopes.
    texture *= minimum(0.8 + 260 * grain.own.footprint, 1.8)
    return Surface(
        height=0.6 + 0.15 * grain.cloud + 0.04 * tide + texture - 0.13 * torn,
        albedo=color * exp2(tone),
        roughness=0.66 + 0.25 * p.roughness + 0.1 * torn + 0.08 * tide + 0.06 * grain.sand,
        height_scale=p.normal_strength * 0.0045,
    )


def _boarded(p: Inputs, wall: Surface, form: Piece, grain: _Grain) -> Surface:
    """Sawn boards print their growth rings and the fibres between them. Plywood does so faintly."""
    rings = 7 * noise(grain.own, (2, 11), p.seed + 5) + 0.25 * grain.cloud + 0.1 * grain.skin
    fibres = noise(grain.own, (7, 110), p.seed + 6)
    printed = maximum(p.board_grain, _marked(p) * clamp(random(form.id, 2, 0.4, 1) - 1.2 * grain.cloud))
    imprint = printed * fibres + when(
        p.board_grain > 0, 0.3 * p.board_grain * wave(rings, 90 * grain.own.dv), 0.0
    )
    return replace(wall, height=wall.height + 0.1 * imprint, albedo=wall.albedo * exp2(0.3 * imprint))


def _seamed(p: Inputs, wall: Surface, form: Piece, grain: _Grain) -> Surface:
    """Paste sets in the seams as a fin, which breaks off in lengths. Leaks leave sandy, dark edges."""
    marked, seam = _marked(p), form.edge + 0.0016 * grain.skin + 0.0006 * grain.sand
    leak = grain.cloud + 0.3 * grain.skin
    fin = stroke(seam, (0.003 + 0.008 * marked) * clamp(0.45 + 1.6 * leak), form.local, 0.0015) * marked**0.5
    sandy = marked * exp(-form.edge / (0.012 * exp2(-3.5 * leak) + form.local.footprint))
    step = marked * random(form.id, 1, -0.25, 0.25) * smoothstep(0, 0.003, form.edge)
    color = mix(wall.albedo, p.color_pit * 0.4, clamp(sandy * (1.1 + 1.5 * grain.sand)))
    height = wall.height + step + 0.36 * fin + sandy * (0.3 * grain.sand - 0.15)
    return replace(wall, height=height, albedo=mix(color, wall.albedo * 1.15, fin))


def _pitted(p: Inputs, wall: Surface, uv: UV, grain: _Grain) -> Surface:
    """Air gathers in swarms where the mix was stiff. There too the skin wears off, and bares the stones."""
    ragged = uv.shifted(0.007 * grain.skin, 0.002 * grain.sand - 0.002 * grain.skin + 0.014 * grain.cloud)
    trapped = p.pit_density**0.5 * exp2(2 * grain.cloud - 2 * grain.drift - 0.6)
    void = spots(ragged, (27, 24), p.seed + 8, 0.6)
    radius = 0.18 * clamp(1 - random(void.id) / (1.2 * trapped + 1e-4)) ** 2
    bowl = sqrt(maximum(radius**2 - void.local.u**2 - void.local.v**2, 0.0)) * visibility(
        void.local.footprint
    )
    hole = maximum(6 * bowl, 0.5 * pores(ragged, (70, 58), p.seed + 7, minimum(trapped, 0.8)))

    loose = 0.6 * grain.cloud - 0.5 * grain.skin - 0.55 * grain.drift + 0.2 * grain.sand
    worn = patches(loose, 0.05 * p.roughness + 0.77 * p.roughness**6, 0.03 + 20 * uv.footprint)
    stone = strew(ragged.shifted(0.02 * grain.cloud, 0), 120, p.seed + 9, smallest=0.35)
    shown = clamp(0.5 + (0.95 - stone.local.scaled(1, 1.3).radius) / stone.local.footprint) * stone.sharpness
    bared = replace(
        wall,
        height=wall.height - 0.14 + 0.1 * grain.sand + 0.14 * shown,
        albedo=mix(wall.albedo * exp2(0.6 * grain.sand - 0.35), vary(wall.albedo, stone.id, 0.7, 0.1), shown),
        roughness=0.95 - 0.15 * shown,
    )
    wall = when(worn > 0, mix(wall, bared, worn), wall)
    color = mix(wall.albedo, p.color_pit * 0.4, 0.4 * hole)
    return replace(wall, height=wall.height - 0.5 * hole, albedo=color, occlusion=1 - 0.55 * hole)


def _stained(p: Inputs, wall: Surface, form: Piece, grain: _Grain) -> Surface:
    """Rain runs down from each seam, with dirt or with lime. Old damp is ochre, and dark with mould."""
    runs = clouds(grain.own.shifted(0.003 * grain.cloud, 0), (21, 1.5), 2, p.seed + 10, gain=0.8)
    below_seam = minimum(_marked(p), 0.45) * smoothstep(1, -1.2, form.local.v / form.half_height - abs(runs))
    flow = runs - 0.7 * grain.drift - 0.15 * (grain.skin + grain.sand)
    streak = below_seam * (1.1 + 0.4 * p.roughness) * smoothstep(0.05, 0.6, flow)
    damp = 0.5 * runs * _marked(p) - 0.7 * grain.drift + 0.55 * grain.cloud - 0.2 * (grain.skin + grain.sand)
    color = warm(
        wall.albedo, 0.09 * sqrt(p.stains) * patches(damp - 0.4 * grain.cloud, 0.6 * sqrt(p.stains), 0.4)
    )
    color = mix(color, p.color_pit * RGB(0.31, 0.3, 0.27), 1 - exp(-streak))
    mould, lime = patches(damp, 0.6 * p.stains, 0.5), below_seam * smoothstep(0.35, 0.6, -flow)
    return replace(wall, albedo=color * exp2(2 * p.stains * lime - (0.15 + 0.6 * p.stains) * mould))


def _tied(p: Inputs, wall: Surface, uv: UV, grain: _Grain) -> Surface:
    """Bolts held the two forms together. Each leaves a cone with a bore in it, and some a run of rust."""
    ties = grid(uv.shifted(0.25, 0), (p.tie_holes, 2 * _lifts(p)))
    u, v = (fract(ties.at.u) - 0.5) * ties.cell_width, (fract(ties.at.v) - 0.5) * ties.cell_height
    cone, bore = (fill(hypot(u, v) + 0.0012 * grain.skin - radius, uv, 0.002) for radius in (0.012, 0.0055))
    rusty = random(ties.id(floor(ties.at.u), floor(ties.at.v), p.seed)) ** 3
    run = smoothstep(0.011, 0, abs(u + 0.004 * grain.cloud)) * clamp(1 - 2 * v / ties.cell_height) * (v > 0)
    color = mix(wall.albedo, RGB(0.2, 0.11, 0.05), rusty * run * (0.6 + 0.5 * grain.skin))
    return replace(
        wall,
        height=wall.height - 0.35 * cone - 0.2 * bore,
        albedo=color * exp2(-0.4 * cone - 1.8 * bore),
        occlusion=wall.occlusion * (1 - 0.25 * cone - 0.4 * bore),
    )


def _cracked(p: Inputs, wall: Surface, uv: UV) -> Surface:
    """Cement shrinks as it cures, and the cracks draw in damp."""
    crack = cracks(uv, 3, p.seed + 11, width=0.005 + 0.008 * p.cracks, extent=0.85 * p.cracks**0.5)
    color = wall.albedo * exp2(-2 * crack.mask - 0.3 * smoothstep(0.012, 0, crack.distance))
    return replace(wall, height=wall.height - 0.4 * crack.mask, albedo=color)
