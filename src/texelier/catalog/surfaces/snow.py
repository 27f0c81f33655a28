from dataclasses import replace
from typing import NamedTuple

from texelier.field import RGB, UV, Field, Value, clamp, fract, mix, random, smoothstep, to_float
from texelier.patterns import (
    clouds,
    dot,
    fractal,
    grid,
    noise,
    own_place,
    patches,
    smooth_min,
    spots,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Snow(SurfaceRecipe):
    """Soft drifts with wind ripples, blue hollows and sparkling crystals."""

    revision = 2
    tags = param.tags("winter ground white")

    seed: int = param.seed(73)
    drift_scale: float = param.number(2.5, 1, 6, "Frequency of the drifts.", limit=(0.2, 50), label="Drifts")
    drift_octaves: int = param.integer(
        4, 2, 6, "Levels of detail in the drifts.", limit=(1, 10), label="Drift detail"
    )
    sparkle_density: float = param.number(
        0.08, 0, 0.5, "How many crystals catch the light.", limit=1, label="Sparkle"
    )
    crust_roughness: float = param.number(
        0.85, 0.5, 1, "Roughness, from an icy crust to powder.", limit=(0, 1)
    )
    wind: float = param.number(0.3, 0, 1, "Share of the snow that wind has packed and rippled.")
    color_snow: Color = param.color(0.93, 0.95, 0.99, "Colour of the drifts.")
    color_shadow: Color = param.color(0.62, 0.7, 0.86, "Colour of the hollows.")
    normal_strength: float = param.normal_strength(1.8)
    feature_size: float = param.feature_size("400mm", "Width of a drift.", count=lambda p: p.drift_scale)

    presets = {
        "powder": {"wind": 0.0, "sparkle_density": 0.16, "crust_roughness": 0.95, "drift_octaves": 5},
        "windswept": {"wind": 1.0, "drift_scale": 3.5, "crust_roughness": 0.65, "normal_strength": 2.0},
        "thawing": {
            "wind": 0.1,
            "drift_scale": 5.0,
            "drift_octaves": 5,
            "crust_roughness": 0.5,
            "color_snow": (0.95, 0.94, 0.93),
            "color_shadow": (0.6, 0.64, 0.68),
            "normal_strength": 1.7,
            "weathering": {"crevice_dirt": {"amount": 0.6, "color": (0.36, 0.29, 0.21)}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths from here on are in drifts.
        at = uv.rescaled(p.drift_scale)
        clumps = clouds(at, 9, 3, p.seed + 2, gain=0.7)
        drift = _drifted(p, at, clumps)
        return _sparkling(p, at, _fallen(p, at, drift, _scoured(p, at, drift, clumps), clumps))


class _Drift(NamedTuple):
    rise: Field
    lee: Field
    """1 on the sheltered side of a crest."""
    swell: Field
    """Signed: the small humps alone."""


class _Crust(NamedTuple):
    relief: Field
    packed: Field
    undercut: Field
    """1 right below a lip, and fading across the hollow in front of it."""


def _drifted(p: Inputs, at: UV, clumps: Field) -> _Drift:
    """Snow piles up in long slopes, and falls away behind crests that run across the wind."""
    banks = noise(at, (0.7, 0.6), p.seed)
    swell = fractal(at, (1.1, 1.4), p.drift_octaves, p.seed + 1, gain=0.4)
    rows = grid(at, 1.6).at
    phase = fract(rows.v + 0.55 * banks + 0.36 * swell + 0.036 * clumps)
    blowing = p.wind**0.3
    size = (0.45 + 0.7 * blowing) * clamp(0.7 + 0.5 * banks - 0.6 * swell) * visibility(3 * rows.dv)
    slope = smooth_min(phase * (1 / 0.64), (1 - phase) * (1 / 0.36), 0.3 - 0.25 * blowing)
    rise = size * (slope * slope * (2 - slope) - 0.45) + 0.25 * swell + 0.3 * banks
    return _Drift(rise, size * smoothstep(0.58, 0.7, phase) * smoothstep(1, 0.84, phase), swell)


def _scoured(p: Inputs, at: UV, drift: _Drift, clumps: Field) -> _Crust:
    """Wind packs the exposed slopes, then cuts their crust back into tongues with crumbling lips."""
    packed = patches(0.4 * drift.rise - 0.6 * drift.swell - 0.4 * drift.lee, p.wind**0.25, 0.6)
    blown = at.shifted(0.028 * clumps + 0.1 * drift.swell, 0.024 * clumps + 0.18 * drift.swell)
    relief: Value = 0.0
    undercut: Value = 0.0
    for layer, count in enumerate((2.3, 4.3)):
        tongue = spots(own_place(blown, p.seed + layer), (count, 2 * count), p.seed + layer, jitter=0.0)
        u, v = tongue.local.u, tongue.local.v
        thick = random(tongue.id, 1) * packed * visibility(3 * tongue.local.footprint)
        thick *= clamp(1 - 4 * u * u) * smoothstep(0.5, 0.15, abs(v))
        ahead = v + u * (random(tongue.id, 2, -0.4, 0.4) + 0.7 * u) - 0.1 + 0.1 * clumps
        lip = smoothstep(0.1 + tongue.local.footprint, -0.06, ahead)
        relief += thick * (lip - 0.4) * (0.1 / count)
        undercut += thick * (1 - lip)
    return _Crust(to_float(relief), packed, to_float(undercut))


def _fallen(p: Inputs, at: UV, drift: _Drift, crust: _Crust, clumps: Field) -> Surface:
    """Flakes cling together in crumbs. Light that comes back out of pits and sheltered hollows is blue."""
    loose = 1 - 0.4 * crust.packed
    grains = clouds(at, 70, 2, p.seed + 4, gain=1.0)
    pits = smoothstep(0.1, 0.8, -clumps - 0.5 * grains) * loose
    sheltered = 0.48 * drift.lee + 0.45 * crust.undercut - 0.05 * drift.rise
    blue = clamp(0.29 + sheltered + 0.12 * pits - 0.36 * grains * loose)
    crumbs = (0.0075 * clumps + 0.003 * grains - 0.002 * pits) * loose
    return Surface(
        height=0.5 + 0.18 * drift.rise + crust.relief + crumbs,
        albedo=mix(p.color_snow, p.color_shadow, blue) * RGB(0.73, 0.76, 0.78) * (1 + 0.1 * drift.lee),
        roughness=p.crust_roughness - 0.22 * crust.packed + 0.2 * grains,
        height_scale=p.normal_strength * 0.32 / p.drift_scale,
    )


def _sparkling(p: Inputs, at: UV, snow: Surface) -> Surface:
    """A few crystals are large and flat enough to act as mirrors."""
    crystal = spots(own_place(at, p.seed + 7), 60, p.seed + 7, 0.45)
    face = dot(crystal.local, random(crystal.id, 1, 0.05, 0.24)) * (
        random(crystal.id, 2) < 2 * p.sparkle_density
    )
    sparkle = clamp(2 * face * visibility(1.6 * crystal.local.footprint))
    return mix(snow, replace(snow, albedo=RGB(1, 1, 1), roughness=0.04), sparkle)
