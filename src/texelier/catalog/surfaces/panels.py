from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, maximum, minimum, mix, random, smoothstep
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
    vary,
    visibility,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ROWS = 6


class Panels(SurfaceRecipe):
    """Science-fiction plating: bolted panels of many sizes, with hatches, vents and strip lights."""

    seed: int = param.seed(0)
    aspect: float = param.number(1.3, 1, 4, "A typical panel's length over its width.")
    fittings: float = param.number(0.6, 0, 1, "Share of the panels that have a hatch or a vent.")
    lights: float = param.number(0.12, 0, 1, "Share of the panels that have a strip light.")
    accents: float = param.number(0.12, 0, 1, "Share of the panels that are in the second colour.")
    wear: float = param.number(0.35, 0, 1, "Chipped paint, scratches and grime.")
    color_paint: Color = param.color("#868c92", "Colour of most panels.")
    color_accent: Color = param.color("#c87428", "Colour of the others.", needs="accents")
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
        plate = _bolted(_fitted(p, _plate(p, panel), panel), panel)
        return _lit(p, _seamed(_worn(p, plate, panel, hull), panel), panel)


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
        height=0.55 + 0.2 * (random(panel.id, 2) > 0.65),
        albedo=vary(color, panel.id, 0.2 * own, 0.015),
        roughness=random(panel.id, 3, 0.38, 0.52),
        height_scale=p.normal_strength * 0.06 / _ROWS,
        piece=panel.id,
    )


def _fitted(p: Inputs, plate: Surface, panel: Piece) -> Surface:
    """A fitting is a sunken bay. It holds louvres, or a hatch with a handle, or stays empty."""
    at, kind = panel.local, random(panel.id, 5)
    has = (random(panel.id, 4) < p.fittings) & (panel.half_height > 0.2)
    rim = _chamfered(panel, 0.09 + 0.25 * panel.half_height * random(panel.id, 6), 0.06)
    bay = fill(rim, at, 0.015) * has
    inner = fill(rim + 0.03, at) * has
    louvres = wave(at.u * 14, at.footprint * 14)
    slots = inner * (kind < 0.35) * clamp(0.5 + 2 * louvres)
    hatch = inner * (kind > 0.6)
    handle = hatch * fill(box(at.shifted(-0.3 * panel.half_width, 0), 0.018, 0.06, 0.015), at)
    groove = stroke(rim + 0.02, 0.008, at) * has * (kind > 0.6)
    dark = maximum(slots, handle, 0.8 * groove)
    return replace(
        plate,
        height=plate.height - 0.22 * bay + 0.18 * hatch - 0.25 * dark,
        albedo=plate.albedo * (1 - 0.2 * (bay - hatch)) * (1 - 0.85 * dark),
        occlusion=1 - 0.6 * dark,
    )


def _bolted(plate: Surface, panel: Piece) -> Surface:
    """Most panels have a countersunk bolt in each corner."""
    at = panel.local
    corner = at.at(abs(at.u) - panel.half_width + 0.065, abs(at.v) - panel.half_height + 0.065)
    has = random(panel.id, 7) < 0.7
    sink, head, socket = (dot(corner, radius) * has for radius in (0.022, 0.016, 0.007))
    color = mix(plate.albedo * (1 - 0.6 * sink), RGB(0.5, 0.5, 0.5) * (1 - 0.9 * socket), head)
    return replace(plate, height=plate.height - 0.1 * (sink - head + socket), albedo=color, metallic=head)


def _worn(p: Inputs, plate: Surface, panel: Piece, hull: UV) -> Surface:
    """Paint chips off the edges down to the metal, and dirt creeps out of the seams and runs down."""
    rough = clouds(own_place(hull, panel.id), 3, 6, p.seed + 1, gain=0.8)
    seen = visibility(12 * hull.footprint)
    chips = fill(panel.edge - 0.015 - 0.07 * p.wear * rough, hull) * clamp(4 * p.wear) * seen
    bare = maximum(chips, p.wear * scratches(hull, 1.2, p.seed + 2, layers=4, half_width=0.002))
    dirt = smoothstep(0.2, 0, panel.edge) * (0.5 + rough) + drips(hull, 5, p.seed + 3, 0.9) + 0.5 * rough
    color = mix(plate.albedo, RGB(0.04, 0.035, 0.03), clamp(0.6 * p.wear * dirt))
    return replace(
        plate,
        albedo=mix(color, RGB(0.48, 0.48, 0.5), bare),
        roughness=mix(plate.roughness + 0.3 * p.wear * dirt, 0.35, bare),
        metallic=maximum(plate.metallic, bare),
    )


def _seamed(plate: Surface, panel: Piece) -> Surface:
    """A bevel runs round each panel, down to a dark gasket."""
    at = panel.local
    inside = -_chamfered(panel, 0.0, 0.02 + 0.05 * (random(panel.id, 8) > 0.6))
    seam = clamp(stroke(inside, 0.008, at) + fill(inside + 0.008, at) * visibility(20 * at.footprint))
    gasket = Surface(height=0.1, albedo=RGB(0.015, 0.015, 0.017), roughness=0.8, occlusion=0.4)
    bevelled = replace(plate, height=plate.height - 0.25 * clamp(1 - inside / 0.028))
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
