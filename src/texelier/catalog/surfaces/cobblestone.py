from texelier.catalog.parts.scattered import strew
from texelier.catalog.parts.stone import bedded, lean, ledges, own_place, pores, scallops, stone_face
from texelier.field import RGB, UV, Field, clamp, exp, exp2, maximum, mix, random, smoothstep, sqrt, when
from texelier.patterns import cells, dome, fill, fractal, patches, ridged, stroke, vary, warm, warp, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Cobblestone(SurfaceRecipe):
    """Rounded, foot-worn stones bedded in gritty mud."""

    seed: int = param.seed(7)
    scale: float = param.number(6.0, 2, 14, "Stones across the tile.")
    gap_width: float = param.number(0.12, 0.01, 0.3, "Mud between stones, as a share of their spacing.")
    cell_variance: float = param.number(0.2, 0, 1, "How much the stones differ in colour.")
    roundness: float = param.number(1.2, 0.3, 2.5, "Low is domed, and high is worn flat on top.")
    moss: float = param.number(0.1, 0, 1, "Share of the mud that moss has covered.")
    color_stone: Color = param.color(0.46, 0.43, 0.4, "Colour of the stones.")
    color_mud: Color = param.color(0.22, 0.18, 0.14, "Colour of the mud.")
    normal_strength: float = param.normal_strength(5.0)

    presets = {
        "river": {
            "scale": 11,
            "gap_width": 0.07,
            "roundness": 0.5,
            "moss": 0,
            "cell_variance": 0.7,
            "color_stone": (0.55, 0.47, 0.38),
            "color_mud": (0.3, 0.25, 0.18),
        },
        "basalt": {
            "scale": 8,
            "gap_width": 0.05,
            "roundness": 2.2,
            "moss": 0,
            "cell_variance": 0.08,
            "color_stone": (0.17, 0.18, 0.2),
            "color_mud": (0.42, 0.36, 0.27),
        },
        "mossy": {
            "scale": 7,
            "gap_width": 0.16,
            "color_stone": (0.38, 0.38, 0.34),
            "moss": 0.75,
            "weathering": {"crevice_dirt": {"amount": 0.6, "color": (0.04, 0.07, 0.015), "gravity": 0}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = whole(p.scale), p.seed
        laid = warp(uv, 0.2 / count, seed, count * 0.7, 3, gain=0.36)
        stone = cells(laid, count, seed, 0.9, size_variance=0.8, rounding=0.3)
        own = own_place(uv, stone.id)
        face = stone_face(uv, own, count, seed)
        scars = scallops(own.shifted(face.cloud * 0.06 / count, face.skin * 0.012 / count), count * 2.6, seed)

        # Lengths are in stone spacings. The stone goes on under the mud, which finds its own shoreline.
        inside = stone.edge - 0.45 * p.gap_width + 0.052 + 0.004 * face.skin
        swell = 1 - exp(-maximum(inside, 0.0) * (1.1 + 2.7 * p.roundness))
        crown = sqrt(swell * (2 - swell) + 0.01) - 0.1
        battered = random(stone.id, 3) ** 2
        flakes = ledges(2.2 * face.cloud + 0.45 * face.skin, 0.2)
        pit = pores(
            own.shifted(face.skin * 0.03 / count, face.grain * 0.01 / count), count * 11, seed, battered * 0.5
        )
        top = (
            random(stone.id, 6, 0.68, 0.88)
            + lean(stone.local, stone.id, 0.25)
            + (0.08 + 0.16 * battered) * scars
        )
        height = (
            crown * (top + (0.008 + 0.025 * battered) * flakes)
            + 0.016 * face.skin
            + 0.004 * face.grain
            - 0.025 * pit
        )

        spread = p.cell_variance**0.5
        color = vary(warm(p.color_stone, 0.03) * 0.52, stone.id, 1.6 * spread, 0.2 * spread)
        color = face.tint(color, random(stone.id, 7, 0.5, 1.3), random(stone.id, 8, 0.4, 1.9))
        # A few stones are crossed by a seam of quartz.
        across = stone.local.rotated(random(stone.id, 9, 0, 6.3)).u + 0.09 * face.cloud + 0.015 * face.skin
        seam = stroke(across - 0.1, maximum(0.007 + 0.012 * face.skin, 0.0), stone.local, 0.008)
        color = when(random(stone.id, 10) < 0.2, mix(color, p.color_stone * 1.2, 0.6 * seam), color)
        polish = smoothstep(0.7, 1.0, crown * 1.1 + 0.25 * face.skin + 0.2 * scars - 0.1)
        color = color * exp2(0.35 * polish - 0.9 * pit + 0.3 * scars - 0.2)

        bed = when(
            height < 0.52,
            _mud(p, uv, count, face.grain, height),
            Surface(height=0.0, albedo=p.color_mud, roughness=1.0),
        )
        film = smoothstep(0.6, 0.3, height + 0.2 * face.skin + 0.08 * face.grain)
        stones = Surface(
            height=height,
            albedo=mix(color, p.color_mud * (0.5 + 0.3 * face.grain), 0.75 * film),
            roughness=0.8 - polish * random(stone.id, 11, 0.15, 0.36) + 0.12 * face.skin + 0.1 * film,
            height_scale=p.normal_strength * 0.06 / count,
        )
        return bedded(stones, bed, 1.0, stone.local)


def _mud(p: Inputs, uv: UV, count: Field, sand: Field, stone: Field) -> Surface:
    """Packed earth, damp where it lies low, with grit trodden in."""
    level = fractal(uv, count, 2, p.seed + 1, gain=0.7)
    clods = -ridged(uv, count * 7, 2, p.seed + 3, gain=0.7)
    grit = strew(
        uv.shifted(clods * 0.014 / count, sand * 0.006 / count), count * 11, p.seed + 2, smallest=0.7
    )
    size = clamp(0.5 + 0.65 * grit.trait(0) - 0.6 * level, 0, 0.95)
    outline = grit.local.scaled(1, 1.4).radius
    chip = fill(outline - size, grit.local) * clamp(size * 8)
    damp = patches(-level - 0.4 * clods, 0.45, 0.4)
    # Drying has shrunk the mud away from the stones.
    shrunk = smoothstep(0.12, 0.3, stone) * smoothstep(-0.3, 0.3, level + clods)
    earth = warm(p.color_mud, 0.08) * exp2(1.2 * sand + 0.8 * clods - 0.2 - 1.2 * damp - 1.2 * shrunk)
    earth = mix(
        earth,
        RGB(0.06, 0.08, 0.022) * exp2(1.6 * sand + clods),
        patches(0.7 * level + 0.5 * clods + 0.4 * sand, p.moss, 0.2),
    )
    return Surface(
        height=0.3
        + 0.08 * level
        + 0.05 * clods
        + 0.02 * sand
        - 0.05 * shrunk
        + 0.08 * size * dome(1 - outline / (size + 1e-3)),
        albedo=mix(earth, vary(mix(p.color_stone, p.color_mud, 0.6) * 0.6, grit.id, 1.1, 0.15), chip),
        roughness=0.96 - 0.25 * maximum(damp, chip),
    )
