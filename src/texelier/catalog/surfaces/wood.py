from dataclasses import replace
from typing import NamedTuple

from texelier.field import RGB, UV, Field, clamp, exp2, hypot, maximum, mix, random, select, smoothstep, when
from texelier.patterns import (
    bricks,
    fill,
    fractal,
    grid,
    growth_rings,
    line_noise,
    noise,
    own_place,
    saturate,
    spots,
    stroke,
    vary,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Wood(SurfaceRecipe):
    """An unbroken face of solid timber or veneer, or staves glued into a block."""

    seed: int = param.seed(5)
    boards: float = param.number(4, 1, 12, "Board widths across the classic tile.", limit=100)
    rings: float = param.number(18, 3, 40, "Growth rings across a board.", limit=100)
    figure: float = param.number(0.5, 0, 1, "From straight, quarter-sawn lines to wandering arches.")
    contrast: float = param.number(0.42, 0, 1, "How dark the late wood of each ring is.")
    streaks: float = param.number(0.5, 0, 1, "Light and dark streaks along the fibres.")
    pores: float = param.number(0.6, 0, 1, "Open pores: many in oak, none in maple.")
    mottle: float = param.number(0.2, 0, 1, "Blotches and ripples, where the fibres dip below the face.")
    knots: float = param.number(0, 0, 1, "How many knots there are.")
    staves: float = param.number(0, 0, 1, "How much glued staves differ in colour. 0 is one sheet.")
    stave_length: float = param.number(
        2.5, 1, 12, "A stave's length over its width.", limit=100, needs="staves"
    )
    varnish: float = param.number(0.3, 0, 1, "From bare wood to a full gloss.")
    age: float = param.number(0, 0, 1, "Greying, raised grain and splits from years outdoors.")
    upright: bool = param.switch(False, "Whether the grain runs up the tile.")
    color_early: Color = param.color("#be9a68", "Colour of the pale early wood.")
    color_late: Color = param.color("#86603a", "Colour of the dark late wood.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size(
        "20cm", "Width of a board or a leaf of veneer.", count=lambda p: p.boards
    )

    revision = 2
    tags = param.tags(
        "timber veneer oak grain furniture table lumber",
        pine="knotty softwood", plywood="fir rotary",
        wenge="dark ebony",
    )  # fmt: skip
    presets = {
        "maple": {
            "boards": 7, "contrast": 0.25, "streaks": 0.55, "pores": 0.15, "figure": 0.3, "rings": 10,
            "color_early": "#d0b488", "color_late": "#a88858",
        },
        "ash": {
            "upright": True, "boards": 7, "contrast": 0.22, "streaks": 0.36, "figure": 0.1, "rings": 8,
            "pores": 0.2, "color_early": "#b8a07c", "color_late": "#8c7050",
        },
        "pine": {
            "upright": True, "boards": 5, "rings": 14, "figure": 0.5, "contrast": 0.5, "streaks": 0.2,
            "pores": 0, "knots": 0.45, "varnish": 0, "color_early": "#cab094", "color_late": "#a47854",
        },
        "plywood": {
            "boards": 6, "rings": 11, "figure": 0.85, "contrast": 0.8, "streaks": 0.3, "pores": 0.1,
            "varnish": 0, "color_early": "#c4ac7c", "color_late": "#886c40",
        },
        "walnut": {
            "boards": 5, "figure": 0.45, "contrast": 0.2, "streaks": 0.35, "mottle": 0.75,
            "color_early": "#70543e", "color_late": "#443022",
        },
        "mahogany": {
            "upright": True, "figure": 0.12, "rings": 24, "contrast": 0.15, "streaks": 0.75, "varnish": 0.9,
            "color_early": "#58281e", "color_late": "#301210",
        },
        "cherry": {
            "rings": 20, "contrast": 0.35, "streaks": 1, "pores": 0.25, "mottle": 0.6, "varnish": 0.7,
            "color_early": "#bc7848", "color_late": "#8c4c28",
        },
        "wenge": {
            "figure": 0.1, "rings": 30, "contrast": 0.25, "streaks": 0.35, "pores": 0.7,
            "color_early": "#402c1e", "color_late": "#241810",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `sheet` are in board widths, with u along the fibres.
        sheet = (uv.swapped() if p.upright else uv).rescaled(p.boards)
        stave = bricks(sheet, 1 / p.stave_length, 1, p.seed, stagger=1, unevenness=0.8)
        log = select(p.staves > 0, own_place(sheet, stave.id), sheet)
        grain = _sawn(p, log)
        timber = _knotted(p, _planed(p, grain), grain)
        tinted = replace(timber, albedo=vary(timber.albedo, stave.id, p.staves, 0.1 * p.staves))
        # On a glue line a texel holds two staves, so it takes the colour of the species.
        line = (p.staves > 0) * clamp(1 - 2 * stave.edge / sheet.footprint)
        glue = Surface(height=0.55, albedo=mix(p.color_early, p.color_late, 0.45), roughness=0.66)
        glued = mix(tinted, glue, line)
        glued = when(p.age > 0, _weathered(p, glued, sheet), glued)
        return replace(
            _varnished(p, glued),
            piece=select(p.staves > 0, stave.id, 0),
            height_scale=p.normal_strength * 0.01 / p.boards,
        )


class _Grain(NamedTuple):
    fibres: UV
    """Coordinates that wander with the fibres."""
    late: Field
    band: Field
    """Signed runs of good and lean years."""
    streak: Field
    knot: UV
    """The position from the nearest knot, in its radii."""


def _branch(p: Inputs, log: UV) -> tuple[UV, Field]:
    """The position from a knot in its radii, and how much the trunk swells round it."""
    site = spots(log, (0.6, 0.8), p.seed + 1, 0.5)
    size = 0.016 + 0.035 * random(site.id, 1) ** 2
    present = random(site.id, 2) < p.knots
    knot = site.local.shifted(select(present, 0.0, 9.0), 0).scaled(0.9 / size, 1 / size)
    return knot, smoothstep(0.25, 0.05, site.local.radius) / (
        1 + 0.05 * knot.u**2 + 0.2 * knot.v**2
    ) * present


def _sawn(p: Inputs, log: UV) -> _Grain:
    """The cut nears the pith and leaves it again. Rings show as arches at each turn, and lines between."""

    def cut(at: UV) -> tuple[Field, Field]:
        drift = fractal(at, (0.3, 0.6), 3, p.seed + 2, gain=0.4) * (0.04 + 0.3 * p.figure)
        drift += 0.1 * _branch(p, at)[1]
        across = wave(grid(at.shifted(0, drift), (1, 0.6)).at.v, 0.0)
        bumps = fractal(at, (0.35, 1.3), 3, p.seed + 3, gain=0.33)
        return drift, 0.36 * across + (0.03 + 0.5 * p.figure**2) * bumps + 0.15 * _branch(p, at)[1]

    drift, radius = cut(log)
    per_texel = hypot(cut(log.shifted(0, log.dv))[1] - radius, 0.1 * log.du)
    fibres = log.shifted(0, 0.5 * drift)
    streak = fractal(fibres, (0.5, 6), 6, p.seed + 4, gain=1.02)
    band = line_noise(radius, 7, p.seed, per_texel)
    year = (radius + 0.035 * band + 0.014 * streak) * p.rings
    late = growth_rings(year, p.seed, (per_texel + 0.1 * log.dv) * p.rings, 3)
    return _Grain(fibres, late, band, streak, _branch(p, log)[0])


def _planed(p: Inputs, grain: _Grain) -> Surface:
    """The plane opens vessels as short dashes, most of them in the dark part of each ring."""
    dashes = fractal(grain.fibres, (7, 40), 3, p.seed + 5, gain=1.3)
    pore = p.pores * (0.4 + 1.4 * grain.late) * (0.15 + dashes * (1.3 + 1.5 * maximum(dashes, 0)))
    blotch = fractal(grain.fibres, (0.6, 1.1), 5, p.seed + 6, gain=0.7)
    ripple = noise(grain.fibres.shifted(0.15 * grain.streak, 0), (6, 1.5), p.seed + 7) * clamp(0.3 + blotch)
    shade = 0.3 + p.contrast * ((grain.late - 0.22) * (1.1 + blotch) + 0.3 * grain.band)
    shade += 0.65 * p.streaks * grain.streak + p.mottle * (0.6 * blotch + 0.25 * ripple) + 0.5 * pore
    swell = noise(grain.fibres, (0.8, 4), p.seed + 11)
    # Past either colour it goes on by multiplying, so that no channel falls below zero.
    color = mix(p.color_early, p.color_late, clamp(shade)) * exp2(0.1 - 0.35 * shade)
    return Surface(
        height=0.55 + 0.36 * swell + (0.02 + 0.2 * p.age) * (grain.streak + grain.late) - 0.05 * pore,
        albedo=warm(color, 0.04 * (grain.band - blotch)),
        roughness=0.66 + 0.2 * pore - 0.1 * grain.late,
    )


def _knotted(p: Inputs, timber: Surface, grain: _Grain) -> Surface:
    """A branch shows as dark end grain, in a stain of resin."""
    at = grain.knot
    radius = at.radius * (1 + 0.35 * grain.streak)
    core, halo = fill(radius - 1, at, 0.4), smoothstep(3.5, 0.5, radius)
    rings = growth_rings(radius * 3.5, p.seed, at.footprint * 3.5)
    color = mix(timber.albedo * exp2(-0.5 * halo), warm(p.color_late, 0.1) * exp2(-0.9 - 1.5 * rings), core)
    return when(radius < 3.5, replace(timber, albedo=color, height=timber.height - 0.1 * core), timber)


def _weathered(p: Inputs, timber: Surface, sheet: UV) -> Surface:
    """Sun bleaches the face to grey, and it splits along the fibres as it dries."""
    bleach = fractal(sheet, (1, 4), 5, p.seed + 8, gain=0.85)
    fault = noise(sheet.shifted(0, 0.01 * bleach), (0.25, 6), p.seed + 9)
    opens = smoothstep(0.1, 0.7, noise(sheet, (0.9, 3), p.seed + 10))
    split = stroke(fault / 7, 0.006 * p.age * opens, sheet) * visibility(6 * sheet.footprint)
    grey = saturate(timber.albedo, 0.2) * RGB(1.08, 1.05, 1.02) * exp2(0.6 * bleach)
    color = mix(timber.albedo, grey, p.age * clamp(0.8 + 0.5 * bleach)) * (1 - 0.8 * split)
    return replace(
        timber,
        albedo=color,
        height=timber.height - 0.25 * split,
        roughness=mix(timber.roughness, 0.92, p.age),
    )


def _varnished(p: Inputs, timber: Surface) -> Surface:
    """Varnish wets the fibres, fills the pores and lies on top as a clear coat."""
    return replace(
        timber,
        height=mix(timber.height, 0.55, 0.6 * p.varnish),
        roughness=timber.roughness - 0.3 * p.varnish,
        clearcoat=p.varnish,
        clearcoat_roughness=0.45 - 0.4 * p.varnish,
    )
