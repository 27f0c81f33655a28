from dataclasses import replace

from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.stone import bedded
from texelier.field import RGB, UV, clamp, exp2, fract, maximum, minimum, mix, random, smoothstep
from texelier.field.expression import steady_floor
from texelier.patterns import (
    box,
    bricks,
    dome,
    dot,
    fractal,
    noise,
    patches,
    ridged,
    saturate,
    spots,
    stroke,
    vary,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Brick(SurfaceRecipe):
    """Fired bricks in recessed, sandy mortar, with pits and chipped corners."""

    seed: int = param.seed(42)
    scale: int = param.integer(4, 1, 12, "Rows of bricks down the classic tile.", limit=256, label="Rows")
    row_offset: float = param.number(0.5, 0, 1, "Shift from row to row: 0 stacks, 0.5 is a running bond.")
    aspect_ratio: float = param.number(2.0, 0.1, 4, "A brick's width over its height.")
    mortar_size: float = param.number(
        0.05, 0, 0.4, "Mortar on each side of a brick, as a share of row height."
    )
    bevel: float = param.number(0.5, 0, 1, "Rounding of the edges, as a share of the mortar's size.")
    cell_variance: float = param.number(0.15, 0, 1, "How much the bricks differ in colour.")
    roughness: float = param.number(0.5, 0, 1, "How pitted and chipped the bricks are.", label="Pitting")
    color_brick: Color = param.color(0.56, 0.28, 0.18, "Colour of the clay.")
    color_mortar: Color = param.color(0.76, 0.73, 0.67, "Colour of the mortar.")
    normal_strength: float = param.normal_strength(4.0)
    feature_size: float = param.feature_size(
        "75mm", "Height of a course, with its joint.", count=lambda p: p.scale
    )

    presets = {
        "old": {
            "scale": 8,
            "aspect_ratio": 2.7,
            "mortar_size": 0.08,
            "cell_variance": 0.5,
            "roughness": 0.95,
            "color_brick": (0.42, 0.19, 0.11),
            "color_mortar": (0.5, 0.46, 0.38),
            "weathering": {"crevice_dirt": {"amount": 0.6}, "streaks": {"amount": 0.45}},
        },
        "red": {"scale": 10, "aspect_ratio": 3.3, "mortar_size": 0.07, "color_brick": (0.44, 0.15, 0.09)},
        "buff": {
            "scale": 12,
            "aspect_ratio": 3.0,
            "mortar_size": 0.07,
            "roughness": 0.25,
            "color_brick": (0.72, 0.56, 0.33),
            "color_mortar": (0.36, 0.35, 0.33),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        rows, seed = p.scale, p.seed
        laid = warp(uv, 0.015 / rows, seed, rows * 2, 4, gain=0.68)
        brick = bricks(laid, rows / p.aspect_ratio, rows, seed, p.row_offset, unevenness=0.04)
        brick = replace(
            brick, id=steady(brick.id), column=steady_floor(brick.column), row=steady_floor(brick.row)
        )
        own = uv.shifted(random(brick.id, 1), random(brick.id, 2))

        # Lengths from here on are in row heights. No brick sits quite square or fills its place.
        local = brick.local.scaled(rows).along(
            1, random(brick.id, 3, -0.012, 0.012) / (1 + p.aspect_ratio / 2)
        )
        half_width = brick.half_width * rows
        joint = p.mortar_size * minimum(2 * half_width, 1)
        gap = joint * random(brick.id, 4, 0.85, 1.25)
        inside = -box(local, half_width - gap, 0.5 - gap, joint * p.bevel + 0.01)

        blotch = fractal(own, rows * 1.5, 3, seed + 1, gain=0.65)
        skin = fractal(own, (rows * 5, rows * 8), 4, seed + 2, gain=0.75)
        sand = fractal(uv, rows * 50, 2, seed + 3, gain=0.8)

        # Flakes break from the edges here and there, and most readily from the corners.
        corner = smoothstep(0.35, 0, half_width - abs(local.u) + 0.5 - abs(local.v) - 2 * gap)
        break_line = ridged(own, rows * 2.5, 4, seed + 4)
        reach = (0.1 * corner - 0.3 * break_line - 0.035) * (0.25 + 1.1 * p.roughness)
        flake = clamp((reach - inside) * 7)
        broken = smoothstep(0, 0.1, flake)
        ragged = own.shifted((0.02 * skin + 0.1 * blotch) / rows, (0.008 * sand + 0.03 * break_line) / rows)
        pore = spots(ragged, (rows * 7, rows * 10), seed + 5, 0.6)
        pore_size = maximum(random(pore.id) + 0.2 * break_line - 0.78 + 0.55 * p.roughness, 0) ** 2
        pit = dot(pore.local, minimum(pore_size * 0.7, 0.2))

        # Clay creases as it is thrown into the mould. Frost later lifts its skin in patches.
        sag = local.v + 0.5 * local.u**2 * random(brick.id, 10, -0.2, 0.7) + 0.16 * blotch + 0.025 * skin
        fold = fract(sag * 3.3 + random(brick.id, 11)) - 0.5
        folded = smoothstep(0.05, 0.5, break_line + random(brick.id, 12, -0.35, 0.3)) * minimum(
            2 * p.roughness, 1
        )
        crease = stroke(fold * 0.3, 0.006 * folded, local, 0.008)
        lip = (smoothstep(-0.04, 0.04, fold) - fold - 0.5) * folded
        spalled = patches(0.5 * skin - 0.75 * blotch + 0.12 * sand + 0.3 * corner, 0.36 * p.roughness, 0.035)

        tilt = local.u / half_width * random(brick.id, 5, -0.05, 0.05) + local.v * random(
            brick.id, 6, -0.1, 0.1
        )
        face = random(brick.id, 7, 0.7, 0.82) + tilt + 0.035 * blotch + (0.015 + 0.05 * p.roughness) * skin
        face += 0.06 * lip - 0.06 * crease + spalled * (0.04 * skin - 0.06)
        shoulder = dome(inside / (joint * p.bevel * 1.6 + 0.012))
        clay_height = mix(0.3, face, shoulder) - 0.33 * flake * (1 + 0.4 * skin) - 0.11 * pit + 0.016 * sand
        lumps = fractal(uv, rows * 5, 2, seed + 6, gain=0.7)
        grit = noise(own, rows * 30, seed + 7)
        pale_grit, dark_grit = (smoothstep(0.5, 0.7, side + 0.3 * sand) for side in (grit, -grit))
        mortar_height = 0.26 + 0.1 * lumps + 0.03 * (sand + skin) + 0.1 * smoothstep(-joint - 0.01, 0, inside)
        mortar_height += 0.04 * pale_grit
        # The hotter a brick was fired, the darker and more purple it is. Steps of the golden ratio from one
        # brick to the next give even a wall of eight the kiln's whole range.
        spread = p.cell_variance**0.5
        fired = (
            fract(0.618 * brick.column + 0.27 * brick.row + random(seed) + 0.125 * rows * random(brick.id, 9))
            - 0.45
        ) * spread
        clay = vary(saturate(p.color_brick, 1.25) * 0.56, brick.id, 0.35 * spread, 0.08 * spread)
        clay = clay * RGB(exp2(-1.9 * fired), exp2(-2.15 * fired - 0.1), exp2(-1.3 * fired))
        toward_end = local.u / half_width * random(brick.id, 8, -0.45, 0.45)
        scorch = smoothstep(0, 1.1, 0.75 * blotch + toward_end + 0.4 * skin + 0.4 * sand + fired) * (
            1 - spalled
        )
        clay = mix(clay, saturate(clay, 0.5) * 0.42, scorch * 0.8)
        bared = maximum(broken, 0.7 * spalled)
        clay = mix(clay, warm(p.color_brick, 0.16) * 0.68, 0.5 * bared)
        clay = warm(clay, 0.06 * skin) * exp2(
            0.38 * skin + 0.42 * sand - 0.36 * blotch - 1.4 * pit - 1.2 * crease - 0.9 * dark_grit
        )
        # Lime that was wiped off the face stays in its hollows.
        lime = patches(
            0.55 * lumps - 0.45 * skin + 0.5 * sand + 0.55 * smoothstep(0.14, 0, inside), 0.07, 0.25
        )
        clay = mix(clay, p.color_mortar * 0.62, 0.36 * lime)
        clay = mix(clay, RGB(0.6, 0.48, 0.34), 0.3 * pale_grit)
        shrunk = smoothstep(-0.02, 0, inside) * smoothstep(-0.3, 0.3, skin - lumps)
        mortar = warm(p.color_mortar, 0.07) * exp2(
            0.7 * sand + 0.5 * lumps + 0.4 * pale_grit - 1.0 * dark_grit - 1.1 * shrunk - 0.85
        )

        fired_clay = Surface(
            height=clay_height,
            albedo=clay,
            roughness=0.82 - 0.2 * scorch + 0.1 * skin + 0.1 * maximum(bared, lime),
            height_scale=p.normal_strength * 0.03 / rows,
        )
        return bedded(fired_clay, Surface(height=mortar_height, albedo=mortar, roughness=0.95), inside, local)
