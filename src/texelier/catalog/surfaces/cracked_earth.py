from texelier.field import TAU, UV, clamp, exp2, maximum, minimum, mix, random, select, smoothstep, when
from texelier.patterns import (
    cells,
    fill,
    fractal,
    noise,
    patches,
    saturate,
    smooth_min,
    stroke,
    vary,
    warm,
    warp,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class CrackedEarth(SurfaceRecipe):
    """Plates of dried mud with curled rims, parted by deep cracks that branch into fine ones."""

    seed: int = param.seed(11)
    scale: float = param.number(7.0, 2, 20, "Plates across the tile.")
    jitter: float = param.number(0.85, 0, 1, "How irregular the plates are. 0 is a grid.")
    crack_width: float = param.number(0.01, 0.001, 0.03, "Width of the main cracks, in tile widths.")
    crack_depth: float = param.number(0.55, 0, 1.5, "Depth of the cracks.")
    curl: float = param.number(0.22, 0, 0.8, "How high the rims lift.")
    curl_reach: float = param.number(0.035, 0.005, 0.12, "How far in the curl starts, in tile widths.")
    plate_variance: float = param.number(0.1, 0, 0.4, "How much the plates differ in colour and level.")
    grain_scale: float = param.number(26.0, 4, 64, "Frequency of the silt's grain.")
    grain_strength: float = param.number(0.12, 0, 0.5, "How gritty the plates are.")
    color_plate: Color = param.color(0.44, 0.33, 0.22, "Colour of the dry mud.")
    color_crack: Color = param.color(0.13, 0.09, 0.06, "Colour down in the cracks.")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "playa": {
            "scale": 11.0,
            "crack_width": 0.004,
            "curl": 0.08,
            "plate_variance": 0.05,
            "grain_strength": 0.07,
            "color_plate": (0.62, 0.56, 0.46),
            "color_crack": (0.24, 0.19, 0.14),
        },
        "riverbed": {
            "scale": 5.0,
            "crack_width": 0.022,
            "crack_depth": 1.0,
            "curl": 0.55,
            "curl_reach": 0.06,
            "color_plate": (0.27, 0.225, 0.175),
            "color_crack": (0.07, 0.055, 0.04),
        },
        "outback": {
            "scale": 9.0,
            "crack_width": 0.007,
            "grain_strength": 0.25,
            "color_plate": (0.46, 0.21, 0.1),
            "weathering": {"crevice_dirt": {"amount": 0.4, "color": (0.4, 0.24, 0.13)}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, count = p.seed, whole(p.scale)
        bent = warp(uv, (0.04 + 0.12 * p.jitter) / count, seed, count, 5, gain=0.5)
        plate = cells(bent, count, seed + 1, p.jitter, size_variance=p.jitter, rounding=0.05)
        cloud = fractal(uv, count * 0.8, 3, seed + 2, gain=0.6)
        own = uv.shifted(random(plate.id, 1), random(plate.id, 2))
        skin = fractal(own, count * 3, 4, seed + 3, gain=0.6)
        grain = fractal(uv, p.grain_scale * 5, 2, seed + 4, gain=0.9) * p.grain_strength

        # Lengths from here on are in plates. Crumbs have broken from the rims here and there.
        half_width = 0.5 * minimum(p.crack_width * count, 0.35)
        main = plate.edge - half_width * maximum(
            0.85 + 1.2 * cloud + 1.3 * maximum(skin + 2 * grain - 0.15, 0), 0.25
        )

        # Later cracks start square to a rim and run inward, and many give out before they get across.
        local = plate.local.rotated(random(plate.id, 3) * TAU)
        across = local.v + random(plate.id, 4, -0.15, 0.15) + 0.035 * skin + 0.25 * local.u * local.u
        along = local.u + random(plate.id, 5, -0.2, 0.2) - 0.035 * skin
        first = clamp(random(plate.id, 6, -0.5, 0.8) + 0.9 * local.u + 0.4 * cloud, 0, 0.6)
        second = clamp(random(plate.id, 7, -0.6, 0.2) + 1.1 * abs(across), 0, 0.35)
        second = select(across < 0, second, 0.0)
        split = maximum(
            stroke(across, half_width * first * 0.8, local, 0.004),
            stroke(along, half_width * second * 0.8, local, 0.004),
        )
        inside = smooth_min(main, abs(across) + 0.4 * (0.6 - first), 0.04)
        crazing = cells(bent.shifted(0.03 / count * skin, 0), count * 3.4, seed + 5)
        crazed = clamp(0.45 + 1.6 * noise(own, count * 1.5, seed + 6) - 1.2 * plate.edge)
        hairline = when(crazed > 0, stroke(crazing.edge, 0.02 * crazed, crazing.local, 0.01), 0.0)

        lift = clamp(1 - inside / (p.curl_reach * count * 1.7)) ** 2 * (1.35 + 1.0 * cloud)
        flaked = patches(skin + 0.25 * lift + 1.2 * grain, 0.22, 0.025)
        tilt = p.plate_variance * (0.9 * local.u + random(plate.id, 8, -0.25, 0.25))
        top = (
            0.42
            + 0.46 * p.curl / (0.4 + p.curl) * lift
            + tilt
            + 0.04 * cloud
            + 0.036 * skin
            + 0.1 * grain
            - 0.032 * flaked
        )
        top -= 0.05 * smoothstep(0.025, 0, main) + 0.035 * hairline
        gap = maximum(fill(main, local), 0.85 * split)
        wall = maximum(smoothstep(0.004, -0.7 * half_width - local.footprint, main), 0.5 * split)

        mud = vary(p.color_plate, plate.id, 1.2 * p.plate_variance, 0.2 * p.plate_variance)
        mud = saturate(mud, 1 - 0.15 * lift + 0.05 * flaked + 0.06 * cloud)
        mud = warm(mud, 0.015 * skin) * exp2(
            0.3 * lift - 0.25 * cloud + 0.18 * skin + 2.6 * grain - 0.2 * flaked - 0.2
        )
        opened = maximum(gap, 0.7 * hairline)
        deep = p.color_crack * exp2(0.9 + 7 * grain + 1.4 * skin - 1.7 * wall)
        return Surface(
            height=top - wall * p.crack_depth * (0.4 + 0.15 * skin),
            albedo=when(opened > 0, mix(mud, deep, opened), mud),
            roughness=0.84 + 0.1 * maximum(flaked, gap) + 0.1 * skin + 0.5 * grain,
            occlusion=1 - 0.6 * wall * clamp(2 * p.crack_depth),
            height_scale=p.normal_strength * 0.13 / count,
        )
