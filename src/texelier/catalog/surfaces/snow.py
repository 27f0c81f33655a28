from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, fract, hypot, mix, random, smoothstep, to_float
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
        drift = _drifted(p, at)
        clumps = clouds(at, 7, 4, p.seed + 2, gain=0.62)
        carving, packed = _scoured(p, at, drift, clumps)
        return _sparkling(p, at, _fallen(p, at, 0.28 * drift + carving, clumps, packed))


def _drifted(p: Inputs, at: UV) -> Field:
    """Snow piles up along soft crests, which run across the wind. The result is signed."""
    banks = noise(at, (0.2, 0.3), p.seed)
    swell = fractal(at, (0.9, 1.2), p.drift_octaves, p.seed + 1, gain=0.36)
    fold = noise(at.shifted(0.3 * swell, 0), (0.7, 1.5), p.seed + 6)
    return 0.6 * banks + (0.7 * swell + 0.25 - 0.8 * hypot(fold, 0.22)) * (0.9 + 0.8 * banks)


def _scoured(p: Inputs, at: UV, drift: Field, clumps: Field) -> tuple[Field, Field]:
    """Wind packs the exposed slopes and cuts tongues in their layers. Gives that relief, and where it is."""
    tongues = fractal(at, (1.3, 2), 3, p.seed + 3, gain=0.5)
    packed = patches(0.5 * drift + 0.8 * tongues, p.wind**0.6, 0.6)
    rows = grid(at, 3.2).at
    phase = fract(rows.v + 0.7 * drift + 0.55 * tongues + 0.1 * clumps)
    # Each ledge climbs slowly with the wind, and drops in its lee.
    ledge = smooth_min(phase * 1.45, (1 - phase) * 3.2, 0.15) ** 2 - 0.33
    return 0.07 * ledge * packed * visibility(5 * rows.dv), packed


def _fallen(p: Inputs, at: UV, relief: Field, clumps: Field, packed: Field) -> Surface:
    """Flakes cling together in crumbs. Light that comes back out of the pits between them is blue."""
    loose = 1 - 0.5 * packed
    grains = clouds(at, 80, 2, p.seed + 4, gain=1.1)
    pits = smoothstep(0.2, 0.8, -clumps - 0.5 * grains) * loose
    blue = clamp(0.26 - 0.6 * relief + 0.06 * pits - 0.36 * grains * loose)
    return Surface(
        height=0.5 + relief + (0.011 * clumps + 0.0022 * grains - 0.002 * pits) * loose,
        albedo=mix(p.color_snow, p.color_shadow, blue) * RGB(0.73, 0.75, 0.765),
        roughness=p.crust_roughness - 0.22 * packed + 0.2 * grains,
        height_scale=p.normal_strength * 0.32 / p.drift_scale,
    )


def _sparkling(p: Inputs, at: UV, snow: Surface) -> Surface:
    """A few crystals are large and flat enough to act as mirrors."""

    def glint(count: int) -> Field:
        crystal = spots(own_place(at, p.seed + count), count, p.seed + count, 0.45)
        face = dot(crystal.local, random(crystal.id, 1, 0.05, 0.2)) * (
            random(crystal.id, 2) < 2 * p.sparkle_density
        )
        return to_float(face * visibility(2.2 * crystal.local.footprint))

    sparkle = clamp(1.5 * (glint(43) + glint(88)))
    return mix(snow, replace(snow, albedo=RGB(1, 1, 1), roughness=0.04), sparkle)
