from texelier.field import RGB, UV, Field, clamp, exp2, hypot, maximum, minimum, mix, random, smoothstep
from texelier.patterns import cells, dot, fractal, noise, saturate, spots, stroke, vary, warp, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Chitin(SurfaceRecipe):
    """Glossy, domed shell plates with growth lines, fine sutures and pits."""

    seed: int = param.seed(37)
    scale: float = param.number(6.0, 2, 24, "Plates across the tile.")
    jitter: float = param.number(0.75, 0, 1, "How irregular the plates are.")
    softness: float = param.number(
        24.0, 2, 200, "Low melts the plates together, and high keeps them angular."
    )
    plate_fill: float = param.number(
        0.9, 0.05, 1, "How much of its place a plate fills. Membrane lies between."
    )
    plate_relief: float = param.number(0.55, 0, 1.5, "How high the plates are domed.")
    seam_width: float = param.number(0.006, 0.0005, 0.05, "Width of the sutures, as a share of the tile.")
    seam_depth: float = param.number(0.75, 0, 1, "How deep and dark the sutures are.")
    iridescence: float = param.number(0.22, 0, 0.6, "How far the hue shifts across and between plates.")
    color: Color = param.color(0.2, 0.34, 0.2, "Colour of the plates.")
    color_deep: Color = param.color(0.05, 0.09, 0.07, "Colour of their margins and the membrane.")
    gloss_roughness: float = param.number(0.28, 0, 1, "Roughness of the plates.")
    metallic: float = param.number(0.45, 0, 1, "How metallic the plates are.")
    pit_scale: float = param.number(40.0, 6, 96, "Pits across the tile.")
    normal_strength: float = param.normal_strength(2.0)

    presets = {
        "scarab": {
            "scale": 5,
            "iridescence": 0.55,
            "metallic": 0.85,
            "gloss_roughness": 0.34,
            "color": (0.08, 0.42, 0.36),
            "color_deep": (0.03, 0.03, 0.1),
        },
        "amber": {
            "scale": 4,
            "softness": 60,
            "iridescence": 0.05,
            "metallic": 0.0,
            "color": (0.42, 0.17, 0.035),
            "color_deep": (0.06, 0.018, 0.008),
        },
        "hive": {
            "scale": 9,
            "jitter": 0.4,
            "softness": 30,
            "plate_fill": 0.8,
            "plate_relief": 0.9,
            "metallic": 0.2,
            "color": (0.09, 0.065, 0.13),
            "color_deep": (0.05, 0.015, 0.02),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = whole(p.scale), p.seed
        grown = warp(uv, 0.15 / count, seed, count * 1.1, 2, gain=0.2)
        plate = cells(
            grown,
            count,
            seed,
            p.jitter,
            size_variance=0.6 * p.jitter,
            rounding=minimum(2.4 / p.softness, 0.5),
        )
        at, own = plate.local, uv.shifted(random(plate.id, 1), random(plate.id, 2))
        mottle = fractal(own, count * 2.5, 4, seed + 1, gain=0.65)
        leather = noise(uv, count * 34, seed + 2)

        inside = plate.edge - 0.28 * (1 - p.plate_fill) ** 1.5 + 0.005
        melted = 0.5 / p.softness
        shell = smoothstep(-0.01 - 0.4 * melted - at.footprint, 0.01 + 0.4 * melted, inside)
        # 0 at the plate's rim and 1 at the boss that it grew from, which lies toward its lower end.
        from_boss = at.shifted(0, -0.08).radius
        inward = maximum(inside, 0) / (maximum(inside, 0) + from_boss + 1e-3)
        dome = (1 - exp2(-8 * maximum(inside, 0))) * (1 - 0.75 * minimum(from_boss, 0.9) ** 2)
        # The shell grows at its rim, leaving lines that follow the outline and ribs that cross them.
        years = UV(inward * 0.25 + 0.004 * mottle, random(plate.id, 3), at.footprint * 0.6, at.dv * 0)
        lines = noise(years, (64, 64), seed + 3) * smoothstep(0.8, 0.25, inward)
        fan = UV(
            at.shifted(0, -0.08).angle * 0.15915494,
            inward * 0.1 + random(plate.id, 4),
            at.footprint * 0.4,
            at.dv * 0,
        )
        ribs = noise(fan, (46, 14), seed + 4) * smoothstep(0.7, 0.1, inward)

        pore = spots(own.shifted(0.1 * mottle / p.pit_scale, 0), p.pit_scale * 1.3, seed + 5, 0.62)
        size = random(pore.id, 1, 0.06, 0.17) * smoothstep(-0.5, 0.1, mottle + random(pore.id, 2, -0.4, 0.4))
        pit = dot(pore.local, 0.7 * size + 1e-4) * shell
        dimple = smoothstep(1.4 * size + 0.01, 0, pore.local.radius) * size * 7
        suture = stroke(inside + 0.003 * ribs, 0.5 * p.seam_width * count, at, 0.015) * p.seam_depth

        shift = p.iridescence * (
            random(plate.id, 5, -1, 1) + 3.2 * (0.62 - dome) + 0.5 * mottle + 0.3 * lines
        )
        color = vary(_turn_hue(saturate(p.color, 1.35), -1.6 * shift), plate.id, 0.3)
        color = mix(
            p.color_deep * 0.6,
            color * 0.75,
            smoothstep(-0.1, 1.05, dome + 0.45 * at.v + 0.16 * mottle + 0.2 * ribs + 0.2 * lines),
        )
        wrinkles = noise(years.at(plate.edge * 0.25 + 0.004 * mottle, years.v * 0), (150, 1), seed + 6)
        membrane = p.color_deep * exp2(0.6 * wrinkles + 0.5 * leather - 0.9)
        # A keel runs down each plate, and its lower end rides up over the next one.
        keel = clamp(1 - hypot(at.u + at.v * random(plate.id, 7, -0.25, 0.25), 0.02) * 2.6) ** 2
        relief = p.plate_relief * (dome * (0.36 + 0.16 * keel) + 0.17 * (at.v + 0.5)) + 0.02
        relief += 0.01 * lines + 0.011 * ribs + 0.005 * mottle + 0.0014 * leather - 0.014 * dimple
        return Surface(
            height=0.14 + mix(0.015 * wrinkles, relief, shell) - 0.08 * suture,
            albedo=mix(membrane, color, shell) * exp2(0.14 * leather - 1.6 * pit - 2 * suture),
            roughness=mix(
                0.7, p.gloss_roughness + 0.06 * mottle + 0.14 * (1 - dome) + 0.3 * pit, shell * (1 - suture)
            ),
            metallic=p.metallic * shell * (1 - suture),
            height_scale=p.normal_strength * 0.24 / count,
        )


def _turn_hue(color: RGB, angle: Field) -> RGB:
    """Rotate about the grey axis by roughly `angle` radians, as a film of changing thickness does."""
    grey = (color.r + color.g + color.b) * (1 / 3)
    ahead = RGB(color.b - color.g, color.r - color.b, color.g - color.r) * 3**-0.5
    turned = ((color - grey) + ahead * angle) * (1 + angle * angle) ** -0.5 + grey
    return RGB(*(clamp(channel, 0.004) for channel in turned))
