from texelier.catalog.parts.scattered import glints
from texelier.field import RGB, UV, clamp, floor, mix, smoothstep
from texelier.patterns import fractal, noise, patches
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Snow(SurfaceRecipe):
    """Soft drifts with wind-cut ledges, blue hollows and sparkling crystals."""

    seed: int = param.seed(73)
    drift_scale: float = param.number(2.5, 1, 6, "Frequency of the drifts.")
    drift_octaves: int = param.integer(4, 2, 6, "Levels of detail in the drifts.")
    sparkle_density: float = param.number(0.08, 0, 0.5, "How many crystals catch the light.")
    crust_roughness: float = param.number(0.85, 0.5, 1, "Roughness, from an icy crust to powder.")
    wind: float = param.number(0.45, 0, 1, "Share of the snow that wind has cut into ledges.")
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
        drift = fractal(uv, (scale * 0.9, scale * 1.3), p.drift_octaves, seed, gain=0.36)
        clumps = fractal(uv, 22, 3, seed + 1, gain=0.65)
        crystals = fractal(uv, 150, 2, seed + 2, gain=0.9)

        # Wind strips the pack layer by layer, and leaves tongues that point along it.
        tongues = fractal(
            uv.shifted(0, 0.16 / scale * drift), (scale * 1.6, scale * 4), 4, seed + 3, gain=0.42
        )
        scoured = patches(noise(uv, scale * 1.2, seed + 4), p.wind, 0.7)
        level = 1.6 * drift + 1.5 * tongues + 0.07 * clumps
        within = level - floor(level)
        ledge = (smoothstep(0, 0.3, within) - smoothstep(0, 1, within) - 0.3) * scoured
        loose = 1 - 0.65 * scoured

        hollow = clamp(0.36 - 0.45 * drift - 0.5 * ledge - (0.2 * clumps + 0.25 * crystals) * loose)
        snow = mix(p.color_snow, p.color_shadow, hollow) * RGB(0.84, 0.87, 0.9) * (1 + 0.07 * crystals)
        sparkle, _ = glints(uv, 80, seed + 5, p.sparkle_density * 2)
        grain = (0.007 * clumps + 0.003 * crystals) * loose * (scale / 2.5)
        return Surface(
            height=0.5 + 0.34 * drift + 0.04 * tongues * scoured + 0.031 * ledge + grain,
            albedo=mix(snow, RGB(1, 1, 1), sparkle),
            roughness=mix(p.crust_roughness - 0.2 * scoured + 0.15 * crystals, 0.04, clamp(1.5 * sparkle)),
            height_scale=p.normal_strength * 0.2 / scale,
        )
