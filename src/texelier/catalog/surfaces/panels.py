from dataclasses import replace

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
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
    Piece,
    box,
    clouds,
    dot,
    drips,
    fill,
    lay,
    own_place,
    scratches,
    stroke,
    tilt,
    vary,
    visibility,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ROWS = 6

_Relief = tuple[Value, Value]
"""A fitting's rise from the floor of its bay, and how much of it is in the dark."""


class Panels(SurfaceRecipe):
    """Science-fiction plating: bolted panels of many sizes, with hatches, vents and strip lights."""

    seed: int = param.seed(0)
    aspect: float = param.number(1.3, 1, 4, "A typical panel's length over its width.")
    fittings: float = param.number(0.6, 0, 1, "Share of the panels that have a hatch or a vent.")
    lights: float = param.number(0.12, 0, 1, "Share of the panels that have a strip light.")
    accents: float = param.number(0.12, 0, 1, "Share of the panels that are in the second colour.")
    wear: float = param.number(0.55, 0, 1, "Chipped paint, scratches and grime.")
    color_paint: Color = param.color("#6c7378", "Colour of most panels.")
    color_accent: Color = param.color("#986438", "Colour of the others.", needs="accents")
    color_light: Color = param.color("#70d8ff", "Colour of the lights.", needs="lights")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("50cm", "Width of a typical panel.", count=_ROWS)

    revision = 2
    tags = param.tags(
        "panels scifi sci fi spaceship plating futuristic tech",
        station="white clean",
        hull="armour plates",
        reactor="dark industrial",
    )
    presets = {
        "station": {"color_paint": "#dcdcd8", "color_accent": "#485870", "wear": 0.05, "aspect": 2,
                    "color_light": "#fff4e0", "fittings": 0.45},
        "hull": {"tile": "5m", "color_paint": "#989a98", "color_accent": "#747878", "accents": 0.3,
                 "fittings": 0.15, "lights": 0, "wear": 0.5},
        "reactor": {"color_paint": "#3c4044", "color_accent": "#b89820", "color_light": "#ff5020",
                    "fittings": 0.9, "lights": 0.3, "wear": 0.8},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `hull` are in panels.
        hull = uv.rescaled(_ROWS).shifted(0.3, 0.3)
        panel = lay(hull, "split", 1, p.seed, aspect=p.aspect, irregularity=0.75)
        bay = _bay(p, panel)
        plate = _bolted(_fitted(_plate(p, panel), panel, bay), panel)
        return _lit(p, _seamed(_worn(p, plate, panel, bay, hull), panel), panel)


def _chamfered(panel: Piece, inset: Field | float, corner: Field | float) -> Field:
    """The distance outside the panel's outline, drawn in by `inset` and with its corners cut off."""
    u = abs(panel.local.u) - panel.half_width + inset
    v = abs(panel.local.v) - panel.half_height + inset
    return maximum(u, v, (u + v + corner) * 0.707)


def _plate(p: Inputs, panel: Piece) -> Surface:
    """Panels were painted in different batches, and some stand proud of the rest."""
    own = clamp(0.5 + panel.edge / panel.local.footprint)
    color = mix(p.color_paint, p.color_accent, (random(panel.id, 1) < p.accents) * own)
    return Surface(
        height=0.6 + 0.2 * (random(panel.id, 2) > 0.65) + tilt(panel.local, panel.id, 0.1),
        albedo=vary(color, panel.id, 0.35 * own, 0.025),
        roughness=random(panel.id, 3, 0.32, 0.5),
        height_scale=p.normal_strength * 0.08 / _ROWS,
        piece=panel.id,
    )


def _bay(p: Inputs, panel: Piece) -> Field:
    """The distance outside a fitting's bay. On a long panel it keeps to one end."""
    at, margin = panel.local, 0.1 + 0.2 * panel.half_height * random(panel.id, 6)
    spare = maximum(panel.half_width - 0.3, 0.0) * random(panel.id, 10, -0.6, 0.6)
    radius = 0.015 + 0.08 * random(panel.id, 11) ** 2
    rim = box(
        at.shifted(spare, 0), panel.half_width - margin - abs(spare), panel.half_height - margin, radius
    )
    return select((random(panel.id, 4) < p.fittings) & (panel.half_height > 0.2), rim, 1.0)


def _fitted(plate: Surface, panel: Piece, bay: Field) -> Surface:
    """A bay holds louvres, a punched screen, pressed ribs or a hatch, each to its own pitch."""
    at, kind = panel.local, random(panel.id, 5)
    pitch = random(panel.id, 12, 8, 13)
    run, seen = select(random(panel.id, 13) < 0.7, at.v, at.u) * pitch, visibility(1.7 * pitch * at.footprint)
    slat = fract(run)
    holes = at.scaled(1.9 * pitch)
    holes = holes.at(fract(holes.u + 0.5 * (fract(holes.v / 2) > 0.5)) - 0.5, fract(holes.v) - 0.5)
    punched = mix(0.28, dot(holes, 0.3), visibility(2 * holes.footprint))
    latch = box(at.shifted(0, random(panel.id, 14, -0.3, 0.3) * panel.half_height), 0.06, 0.03, 0.02)
    grip = fill(latch, at, 0.01) * (1 - stroke(at.v, 0.008, at))

    louvres: _Relief = (
        mix(0.05, 0.3 * minimum(slat, 5 - 5 * slat) - 0.08, seen),
        mix(0.3, smoothstep(0.55, 0, slat), seen),
    )
    screen: _Relief = (0.1 - 0.15 * punched, punched)
    ribs: _Relief = (0.08 + 0.07 * clamp(1.6 * wave(0.6 * run, 0.6 * pitch * at.footprint), -1, 1), 0.0)
    hatch: _Relief = (0.26 - 0.2 * grip - 0.06 * fill(bay + 0.08, at, 0.015), 0.4 * grip)
    rise, dark = select(kind < 0.25, louvres, select(kind < 0.45, screen, select(kind < 0.68, ribs, hatch)))
    sunk, inner = fill(bay, at, 0.022), fill(bay + 0.028, at, 0.012)
    fitted = replace(
        plate,
        height=plate.height - 0.25 * sunk + rise * inner,
        albedo=plate.albedo * exp2(inner * (random(panel.id, 15, -0.7, 0.2) - 2.4 * dark)),
        occlusion=1 - 0.5 * dark * inner,
    )
    return when(bay < 0.02 + at.footprint, fitted, plate)


def _bolted(plate: Surface, panel: Piece) -> Surface:
    """Most panels have a countersunk bolt in each corner."""
    at = panel.local
    corner = at.at(abs(at.u) - panel.half_width + 0.065, abs(at.v) - panel.half_height + 0.065)
    has = random(panel.id, 7) < 0.7
    sink, head, socket = (dot(corner, radius) * has for radius in (0.022, 0.016, 0.007))
    color = mix(plate.albedo * (1 - 0.6 * sink), RGB(0.5, 0.5, 0.5) * (1 - 0.9 * socket), head)
    return replace(plate, height=plate.height - 0.1 * (sink - head + socket), albedo=color, metallic=head)


def _worn(p: Inputs, plate: Surface, panel: Piece, bay: Field, hull: UV) -> Surface:
    """Paint chips off the edges, through primer to metal. Dirt creeps out of the seams and runs down."""
    rough = clouds(own_place(hull, panel.id), 2.2, 6, p.seed + 1, gain=0.82)
    edge = minimum(panel.edge - 0.012, abs(bay - 0.008) + 0.006)
    knocked = sqrt(p.wear) * random(panel.id, 16, 0.7, 1.1) * (0.6 * rough + 0.88 * exp2(-38 * edge)) - 0.46
    blur, seen = 0.03 + 8 * hull.footprint, visibility(16 * hull.footprint)
    primer, chips = (clamp(0.5 + (knocked + lead) / blur) * seen * clamp(8 * p.wear) for lead in (0.16, 0.1))
    chips += (1 - seen) * 0.12 * p.wear
    bare = maximum(chips, p.wear * scratches(hull, 1.2, p.seed + 2, layers=4, half_width=0.002))
    trapped = smoothstep(0.16, 0, minimum(panel.edge, 2 * abs(bay + 0.02)))
    dirt = trapped * (0.7 + rough) + drips(hull, 5, p.seed + 3, 0.9) + 0.2 - 0.5 * rough
    color = mix(plate.albedo * (1 - 0.45 * primer), RGB(0.045, 0.035, 0.024), clamp(0.7 * p.wear * dirt))
    return replace(
        plate,
        height=plate.height - 0.015 * chips + 0.012 * p.wear * rough,
        albedo=mix(color, RGB(0.33, 0.33, 0.34) * exp2(0.6 * rough), bare),
        roughness=mix(plate.roughness + 0.4 * p.wear * dirt, 0.35, bare),
        metallic=maximum(plate.metallic, bare),
    )


def _seamed(plate: Surface, panel: Piece) -> Surface:
    """A bevel runs round each panel, down to a dark gasket."""
    at = panel.local
    inside = -_chamfered(panel, 0.0, 0.01 + 0.025 * (random(panel.id, 8) > 0.8))
    seam = clamp(stroke(inside, 0.004, at) + fill(inside + 0.004, at) * visibility(20 * at.footprint))
    gasket = Surface(height=0.2, albedo=RGB(0.035, 0.032, 0.03), roughness=0.8, occlusion=0.4)
    bevelled = replace(plate, height=plate.height - 0.25 * clamp(1 - inside / 0.036))
    return mix(bevelled, replace(gasket, height_scale=plate.height_scale), seam)


def _lit(p: Inputs, plate: Surface, panel: Piece) -> Surface:
    """A strip light lies along one side, in a dark frame."""
    at = panel.local.shifted(0, panel.half_height - 0.06)
    has = (random(panel.id, 9) < p.lights) & (panel.half_width > 0.22)
    half_length = minimum(panel.half_width - 0.14, 0.5)
    frame, lens = (
        stroke(at.v, half, at) * stroke(at.u, half_length + half, at) * has for half in (0.024, 0.013)
    )
    cells = 0.85 + 0.15 * wave(at.u * 25, at.footprint * 25)
    return replace(
        plate,
        height=plate.height + 0.08 * frame - 0.04 * lens,
        albedo=mix(plate.albedo * (1 - 0.85 * frame), p.color_light * 0.6, lens),
        roughness=mix(plate.roughness, 0.2, lens),
        metallic=plate.metallic * (1 - frame),
        emissive=p.color_light * lens * cells,
        emissive_intensity=3.0 * (p.lights > 0),
    )
