from texelier.catalog.parts.scattered import glints
from texelier.field import RGB, UV, clamp, fract, mix, smoothstep, sqrt
from texelier.patterns import fractal, patches, ridged, visibility
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Snow(SurfaceRecipe):
    """Soft drifts with wind ripples, blue hollows and sparkling crystals."""

    seed: int = param.seed(73)
    drift_scale: float = param.number(2.5, 1, 6, "Frequency of the drifts.")
    drift_octaves: int = param.integer(4, 2, 6, "Levels of detail in the drifts.")
    sparkle_density: float = param.number(0.08, 0, 0.5, "How many crystals catch the light.")
    crust_roughness: float = param.number(0.85, 0.5, 1, "Roughness, from an icy crust to powder.")
    wind: float = param.number(0.3, 0, 1, "Share of the snow that wind has packed and rippled.")
    color_snow: Color = param.color(0.93, 0.95, 0.99, "Colour of the drifts.")
    color_shadow: Color = param.color(0.62, 0.7, 0.86, "Colour of the hollows.")
    normal_strength: float = param.normal_strength(1.8)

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
        scale, seed = p.drift_scale, p.seed
        swell = fractal(uv, (scale * 1.1, scale * 1.5), p.drift_octaves, seed, gain=0.3)
        # Snow piles up along soft crests, which run across the wind.
        fold = fractal(uv.shifted(0.3 / scale * swell, 0), (scale * 0.8, scale * 1.6), 2, seed + 6, gain=0.25)
        drift = 0.75 * swell + 0.3 - sqrt(fold * fold + 0.02)
        lumps = fractal(uv, 11, 3, seed + 1, gain=0.55)
        clumps = -ridged(uv, 38, 2, seed + 7, gain=0.8)
        crystals = fractal(uv, 150, 2, seed + 2, gain=1.0)

        # Wind packs the exposed slopes, and leaves them in small tongues with steep lee sides.
        tongues = fractal(uv.shifted(0, 0.2 / scale * drift), (scale * 3, scale * 6), 3, seed + 3, gain=0.4)
        scoured = patches(0.8 * swell - 0.6 * fold, p.wind, 0.6)
        within = fract(1.5 * drift + 1.5 * tongues + 0.1 * clumps + 0.06 * crystals)
        ripple = (smoothstep(0, 0.42, within) - smoothstep(0, 1, within) - 0.29) * scoured
        loose = (1 - 0.6 * scoured) * (0.9 + 0.4 * lumps)

        # Light wanders inside snow, so its small forms show as blue more than as shadow.
        pockets = (0.25 * lumps + 0.3 * clumps + 0.5 * crystals) * loose
        hollow = clamp(0.33 - 0.42 * drift - 0.3 * ripple - pockets)
        snow = mix(p.color_snow, p.color_shadow * RGB(0.94, 1, 1.04), hollow) * RGB(0.85, 0.89, 0.93)
        coarse, fine = (
            glints(uv, count, seed + count, p.sparkle_density * 2)[0] * visibility(1.6 * count * uv.footprint)
            for count in (56, 113)
        )
        sparkle = clamp(2 * (coarse + fine))
        grain = (0.016 * lumps + 0.0045 * clumps + 0.003 * crystals) * loose * (scale / 2.5)
        return Surface(
            height=0.5 + 0.27 * drift + 0.012 * tongues * scoured + 0.014 * ripple + grain,
            albedo=mix(snow * (1 + 0.08 * crystals), RGB(1, 1, 1), sparkle),
            roughness=mix(p.crust_roughness - 0.2 * scoured + 0.15 * crystals, 0.04, sparkle),
            height_scale=p.normal_strength * 0.2 / scale,
        )
