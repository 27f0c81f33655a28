from dataclasses import replace
from typing import NamedTuple

from texelier.field import TAU, UV, Field, atan2, clamp, exp2, fract, hypot, mix, random, smoothstep
from texelier.patterns import (
    clouds,
    dot,
    fractal,
    grid,
    noise,
    saturate,
    smooth_min,
    spots,
    strew,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Sand(SurfaceRecipe):
    """Wind ripples that fork and merge, in fine sand with dark and glinting grains."""

    revision = 2
    tags = param.tags("beach desert dune ground")

    seed: int = param.seed(91)
    ripple_count: int = param.integer(10, 4, 24, "Crests down the tile.", limit=(1, 200), label="Ripples")
    ripple_warp: float = param.number(
        0.6, 0, 1.5, "How much the crests wander and fork. 0 is straight.", limit=3, label="Wander"
    )
    grain_density: float = param.number(0.12, 0, 0.5, "How many grains glint.", limit=1, label="Glints")
    grain_scale: float = param.number(24.0, 8, 48, "Frequency of the grains.", limit=500, label="Grain")
    color_crest: Color = param.color(0.86, 0.74, 0.52, "Colour of the crests.")
    color_trough: Color = param.color(0.62, 0.5, 0.34, "Colour of the troughs.")
    normal_strength: float = param.normal_strength(2.5)
    feature_size: float = param.feature_size(
        "90mm", "Distance from one ripple's crest to the next.", count=lambda p: p.ripple_count
    )

    presets = {
        "desert": {
            "ripple_count": 16,
            "grain_scale": 40.0,
            "color_crest": (0.8, 0.46, 0.22),
            "color_trough": (0.62, 0.32, 0.14),
        },
        "shore": {
            "ripple_count": 13,
            "ripple_warp": 1.2,
            "normal_strength": 1.8,
            "color_crest": (0.52, 0.45, 0.35),
            "color_trough": (0.36, 0.3, 0.23),
            "weathering": {"crevice_dirt": {"amount": 0.6, "color": (0.16, 0.13, 0.09), "roughness": 0.25}},
        },
        "volcanic": {
            "ripple_count": 7,
            "grain_density": 0.15,
            "grain_scale": 20.0,
            "color_crest": (0.1, 0.097, 0.095),
            "color_trough": (0.05, 0.05, 0.052),
        },
        "beach": {
            "tile": "2m",
            "ripple_warp": 1.5,
            "normal_strength": 0.7,
            "color_crest": "#e4d8bc",
            "color_trough": "#d2c4a4",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        swell = fractal(uv, p.ripple_count * 0.06, 3, p.seed, gain=0.9)
        clumps = clouds(uv, p.grain_scale * 2, 2, p.seed + 1, gain=0.9)
        ripples = _ripples(p, uv, swell, clumps)
        return _grains(p, uv, _sorted(p, ripples, swell, clumps), ripples, clumps)


class _Ripples(NamedTuple):
    rise: Field
    """Signed, and about ±0.5."""
    lee: Field
    """Signed: high at the foot of the steep side, where grains come to rest."""
    wobble: Field
    coarse: Field
    """0 in drifts of fine sand, and 1 where the wind has left only the coarse grains."""


def _ripples(p: Inputs, uv: UV, swell: Field, clumps: Field) -> _Ripples:
    """Hopping grains build crests with a long windward side and a short, steep lee."""
    count = p.ripple_count
    rows = grid(uv, count).at
    wobble = fractal(uv, count * 0.9, 3, p.seed + 2, gain=0.62)
    # Two noises make a vector whose angle shifts the ripples. Where it vanishes, a crest gains a fork.
    x, y = (noise(uv, (count * 0.3, count * 0.5), p.seed + n) * (2.2 * p.ripple_warp) for n in (3, 4))
    x += 0.27
    bend = p.ripple_warp * (0.9 * swell + 0.26 * wobble) + 0.03 * clumps
    phase = fract(rows.v + atan2(y, x) * (1 / TAU) + bend)
    strength = (
        smoothstep(-0.03, 0.2, hypot(x, y))
        * clamp(0.9 + 0.4 * swell + 0.15 * wobble)
        * visibility(2 * rows.dv)
    )
    crest = 0.62 + 0.14 * wobble
    slope = smooth_min(phase / crest, (1 - phase) / (1 - crest), 0.02 + 2 * rows.dv)
    rise = (slope * (0.55 + 0.45 * slope) - 0.42) * strength
    # Smaller ripples start up on the windward slopes, at a slant.
    minor = 2 * abs(fract(3 * rows.v + rows.u + 2 * bend + 0.5 * wobble + 0.15 * clumps) - 0.5) - 0.5
    rise += (
        0.08
        * minor
        * smoothstep(-0.1, 0.4, y - 0.4 * swell)
        * smoothstep(0.7, 0.5, phase)
        * visibility(8 * rows.dv)
    )
    coarse = smoothstep(-0.3, 0.65, 1.25 * rise + 0.3 * wobble + 0.35 * y + 0.25 * clumps)
    return _Ripples(rise, wave(phase - 0.9, rows.dv) * strength, wobble, coarse)


def _sorted(p: Inputs, ripples: _Ripples, swell: Field, clumps: Field) -> Surface:
    """Wind sorts the sand: pale, coarse grains ride the crests, and heavy dark ones trail in the lee."""
    heavy = smoothstep(0.1, 1.6, 1.05 * ripples.lee + 0.4 * ripples.wobble + 0.5 * clumps - 0.4 * swell)
    color = mix(p.color_trough, p.color_crest, clamp(0.5 + 0.55 * ripples.rise + 0.3 * swell + 0.12 * clumps))
    color = warm(
        saturate(color, 0.92 + 0.07 * ripples.lee),
        0.05 + 0.04 * ripples.lee - 0.03 * swell + 0.012 * ripples.wobble,
    )
    return Surface(
        height=0.45 + 0.62 * ripples.rise + 0.26 * swell + 0.05 * ripples.wobble + 0.022 * clumps,
        albedo=color * exp2(-0.68 - 0.15 * heavy),
        roughness=0.88 - 0.08 * heavy,
        height_scale=p.normal_strength * 0.145 / p.ripple_count,
    )


def _grains(p: Inputs, uv: UV, sand: Surface, ripples: _Ripples, clumps: Field) -> Surface:
    """Single grains of glassy quartz, pink feldspar and black ore, with a few granules and bits of shell."""
    grain = spots(uv.shifted(0.004 * clumps, 0.004 * ripples.wobble), p.grain_scale * 28, p.seed + 5)
    seen = visibility(0.62 * grain.local.footprint)
    kind, hue = random(grain.id, 1, -1, 1), random(grain.id, 2, -1, 1) * seen
    sugar = noise(uv, p.grain_scale * 11.5, p.seed + 6) * (0.8 + 1.1 * ripples.coarse)
    glint = (random(grain.id, 3) < 0.2 * p.grain_density) * seen + 0.2 * p.grain_density * (1 - seen)
    color = warm(sand.albedo, 0.06 * hue) * (1 + (0.08 * kind + 0.4 * kind**9) * seen + 0.26 * sugar)

    granule = strew(uv, p.grain_scale * 4.5, p.seed + 7, 0.9, smallest=0.3)
    size = 0.7 * clamp(random(granule.id, 1) ** 3 + 0.95 * ripples.coarse - 0.62)
    stray = dot(granule.local.scaled(0.75, 1.2), size) * granule.within * granule.sharpness
    color = mix(
        color,
        warm(sand.albedo, random(granule.id, 3, -0.1, 0.14)) * exp2(random(granule.id, 2, -1.2, 0.8)),
        stray,
    )
    return replace(
        sand,
        height=sand.height + 0.006 * sugar + 0.003 * kind * seen + 0.028 * stray,
        albedo=mix(color, 0.6 * p.color_crest + 0.25, 0.6 * glint),
        roughness=mix(sand.roughness + 0.12 * sugar, 0.15, glint),
    )
