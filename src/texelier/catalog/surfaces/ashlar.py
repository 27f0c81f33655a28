from dataclasses import replace

from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.stone import bedded, lean, ledges, mortar, own_place, pores, scallops, stone_face
from texelier.field import UV, clamp, exp2, floor, maximum, mix, random, select, sign, smoothstep
from texelier.patterns import box, bricks, dome, fractal, noise, vary, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Ashlar(SurfaceRecipe):
    """Courses of dressed stone: blocks of unequal width, with tooled faces inside chiselled margins."""

    seed: int = param.seed(13)
    rows: int = param.integer(4, 2, 8, "Courses down the tile.")
    cols: int = param.integer(4, 2, 6, "Blocks in a course, give or take one.")
    mortar_size: float = param.number(0.04, 0, 0.15, "Width of the joints, as a share of a course.")
    bevel: float = param.number(0.4, 0, 1, "Rounding of the blocks' edges.")
    cell_variance: float = param.number(0.18, 0, 1, "How much the blocks differ in colour.")
    chisel_depth: float = param.number(0.4, 0, 1, "How deeply the margins are cut back and darkened.")
    roughness: float = param.number(0.45, 0, 1, "From sawn faces to ones left as the hammer broke them.")
    color_stone: Color = param.color(0.52, 0.5, 0.47, "Colour of the stone.")
    color_mortar: Color = param.color(0.72, 0.7, 0.65, "Colour of the mortar.")
    normal_strength: float = param.normal_strength(4.5)

    presets = {
        "castle": {
            "rows": 7,
            "cols": 4,
            "mortar_size": 0.09,
            "bevel": 0.9,
            "cell_variance": 0.45,
            "chisel_depth": 0.1,
            "roughness": 1,
            "color_stone": (0.42, 0.41, 0.38),
            "color_mortar": (0.4, 0.37, 0.3),
            "weathering": {
                "crevice_dirt": {"amount": 0.35, "color": (0.06, 0.07, 0.035)},
                "streaks": {"amount": 0.5},
            },
        },
        "limestone": {
            "rows": 6,
            "cols": 3,
            "mortar_size": 0.025,
            "bevel": 0.15,
            "cell_variance": 0.07,
            "chisel_depth": 0.05,
            "roughness": 0.12,
            "color_stone": (0.76, 0.68, 0.54),
            "color_mortar": (0.8, 0.74, 0.62),
        },
        "sandstone": {
            "rows": 5,
            "cols": 3,
            "chisel_depth": 0.9,
            "roughness": 0.75,
            "cell_variance": 0.12,
            "color_stone": (0.46, 0.28, 0.2),
            "color_mortar": (0.6, 0.52, 0.42),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        rows, seed = p.rows, p.seed
        laid = warp(uv, 0.009 / rows, seed, rows * 2, 4, gain=0.7)
        # The courses are a row of bricks on its side, so that their heights differ too.
        course = bricks(laid.swapped(), rows, 1, seed, 0, unevenness=0.4)

        columns = maximum(p.cols + floor(random(course.id, 1, -1, 1.6)), 2)
        block = bricks(laid, columns, 1, course.id, 0, stagger=1, unevenness=0.6)
        block = replace(block, id=steady(block.id))
        own = own_place(uv, block.id)
        face = stone_face(uv, own, rows, seed)

        # Lengths are in courses.
        local = uv.at(block.local.u, course.local.u).scaled(rows)
        gap = p.mortar_size * random(block.id, 3, 0.35, 0.7)
        half_width, half_height = block.half_width * rows - gap, course.half_width * rows - gap
        inside = -box(local, half_width, half_height, 0.01 + 0.05 * p.bevel)
        ragged = own.shifted((0.1 * face.cloud + 0.012 * face.skin) / rows, 0.02 * face.skin / rows)
        scars = scallops(ragged, (rows * 2.4, rows * 3.2), seed + 1, 0.9)
        chip = clamp(((0.2 - scars + 0.25 * face.cloud) * (0.12 + 0.25 * p.roughness) - inside) * 12)

        # The margin is drafted with a flat chisel, square to each edge. The panel is worked on the slant.
        panel = smoothstep(
            0.08, 0.125, inside + 0.015 * face.cloud + 0.012 * face.skin + 0.04 * (scars - 0.2)
        )
        upright = half_width - abs(local.u) < half_height - abs(local.v)
        slanted = local.rotated(random(block.id, 4, 0.5, 1.0) * sign(random(block.id, 5) - 0.3))
        cut = select(panel > 0.5, slanted, select(upright, local.swapped(), local))
        strokes = noise(own_place(cut.scaled(0.125), block.id), (250, 30), seed + 2) * abs(2 * panel - 1)
        tooling = strokes * mix(
            1.7 * p.chisel_depth**0.5, 0.8 * clamp(random(block.id, 6) + face.cloud), panel
        )
        rough = p.roughness * random(block.id, 7, 0.5, 1.3) * mix(1 - p.chisel_depth**0.3 * 0.9, 1, panel)
        flakes = ledges(2.5 * face.cloud + 0.6 * face.skin + 2 * scars)
        pit = pores(ragged, (rows * 13, rows * 17), seed + 3, 0.4 * random(block.id, 8) + 0.3 * face.cloud)
        top = (
            random(block.id, 9, 0.5, 0.6)
            + lean(local, block.id, 0.04)
            + 0.17 * p.chisel_depth * (panel - 0.4)
        )
        top += rough * (0.42 * (scars - 0.15) + 0.05 * flakes + 0.05 * face.skin) + 0.012 * face.skin
        top += 0.04 * tooling + 0.008 * face.grain - 0.04 * pit - 0.26 * chip
        height = mix(0.15, top, dome(inside / (0.01 + 0.05 * p.bevel)))

        spread = p.cell_variance**0.5
        beds = fractal(
            own.shifted(0, 0.06 * face.cloud / rows), (rows * 0.7, rows * 7), 2, seed + 4, gain=0.8
        )
        color = face.tint(vary(warm(p.color_stone, 0.08) * 0.72, block.id, 0.85 * spread, 0.1 * spread), 1.0)
        color = warm(color, 0.03 * beds) * exp2(-0.3 * beds * random(block.id, 10))
        grime = smoothstep(0.22, 0, inside - 0.2 * face.cloud + 0.06 * face.skin) * 0.3
        color *= exp2(
            0.2 * tooling
            + 0.35 * rough * (scars - 0.2)
            - 1.1 * pit
            + 0.4 * chip
            - grime
            - 0.6 * p.chisel_depth * (1 - panel)
        )

        stone = Surface(
            height=height,
            albedo=color,
            roughness=0.84 + 0.12 * face.skin - 0.2 * scars + 0.1 * chip,
            height_scale=p.normal_strength * 0.04 / rows,
        )
        return bedded(stone, mortar(p.color_mortar, 0.23, face.skin, face.grain), inside, local)
