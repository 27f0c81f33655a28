from texelier.catalog.parts.scattered import glints
from texelier.field import TAU, UV, atan2, clamp, exp2, fract, hypot, mix, random, smoothstep
from texelier.patterns import fractal, noise, saturate, smooth_min, visibility, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Sand(SurfaceRecipe):
    """Wind ripples that fork and merge, in fine sand with dark and glinting grains."""

    seed: int = param.seed(91)
    ripple_count: int = param.integer(10, 4, 24, "Crests down the tile.")
    ripple_warp: float = param.number(0.6, 0, 1.5, "How much the crests wander and fork. 0 is straight.")
    grain_density: float = param.number(0.12, 0, 0.5, "How many grains glint.")
    grain_scale: float = param.number(24.0, 8, 48, "Frequency of the grains.")
    color_crest: Color = param.color(0.86, 0.74, 0.52, "Colour of the crests.")
    color_trough: Color = param.color(0.62, 0.5, 0.34, "Colour of the troughs.")
    normal_strength: float = param.normal_strength(2.5)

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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.ripple_count, p.seed
        swell = noise(uv, (2, 3), seed)
        wobble = fractal(uv, (count * 0.8, count * 0.9), 3, seed + 1, gain=0.45)
        clumps = fractal(uv, p.grain_scale * 2, 2, seed + 2, gain=0.8)
        grain = fractal(uv, p.grain_scale * 8, 2, seed + 3, gain=1.1)

        # Two noises make a vector whose angle shifts the ripples. Where it vanishes, a crest gains a fork.
        x, y = (noise(uv, (count * 0.3, count * 0.36), seed + n) * (2.2 * p.ripple_warp) for n in (4, 5))
        x += 0.42
        bend = p.ripple_warp * (0.06 * count * swell + 0.26 * wobble)
        phase = fract(uv.v * count + atan2(y, x) * (1 / TAU) + bend + 0.012 * clumps)
        strength = smoothstep(-0.04, 0.36, hypot(x, y)) * (0.85 + 0.2 * swell)
        # The windward side is long and gentle, and the lee short and steep.
        rise = smooth_min(phase * (1 / 0.66), (1 - phase) * (1 / 0.34), 0.22)
        ripple = (rise * rise * (2.1 - 1.05 * rise) - 0.45) * strength * visibility(2 * count * uv.dv)

        # Wind sorts the grains: coarse ones ride the crests, and heavy dark ones trail in the troughs.
        coarse = 0.75 + 0.6 * ripple
        heavy = smoothstep(0.0, -0.7, ripple + 0.3 * wobble + 0.2 * clumps)
        sand = mix(p.color_trough, p.color_crest, clamp(0.55 + 0.6 * ripple + 0.15 * swell))
        sand = warm(saturate(sand, 1.1 - 0.17 * heavy), 0.05 + 0.06 * grain)
        sand *= exp2(0.42 * grain + 0.08 * clumps - 0.55 - 0.45 * smoothstep(0.5, 0.9, 0.4 * heavy - grain))
        speck, speck_id = glints(uv, p.grain_scale * 6, seed + 6, p.grain_density * 2)
        quartz = random(speck_id, 2) < 0.55
        glint = speck * quartz
        sand = mix(mix(sand, sand * 0.45, speck), 0.6 * p.color_crest + 0.35, glint)

        return Surface(
            height=0.48
            + 0.56 * ripple
            + 0.2 * swell
            + 0.012 * clumps
            + 0.02 * grain * coarse
            + 0.008 * speck,
            albedo=sand,
            roughness=mix(0.87 + 0.12 * grain - 0.08 * heavy, 0.15, glint),
            height_scale=p.normal_strength * 0.14 / count,
        )
