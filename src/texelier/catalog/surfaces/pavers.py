from dataclasses import replace
from typing import Literal

from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.stone import bedded, lean, ledges, mortar, own_place, stone_face
from texelier.field import RGB, TAU, UV, clamp, exp2, floor, fract, mix, random, smoothstep, when
from texelier.patterns import box, bricks, dome, hexagons, noise, patches, stroke, vary, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Pavers(SurfaceRecipe):
    """Square or hexagonal paving slabs, riven, stained and chipped, in sandy grout."""

    seed: int = param.seed(23)
    scale: int = param.integer(5, 1, 16, "Rows of slabs down the tile.")
    aspect_ratio: float = param.number(1.0, 0.5, 3, "A square slab's width over its height.")
    row_offset: float = param.number(0.0, 0, 1, "Shift from one row of square slabs to the next.")
    grout_width: float = param.number(0.08, 0, 0.4, "Width of the joints, as a share of a slab.")
    bevel: float = param.number(0.5, 0, 1, "Rounding of the slabs' edges.")
    cell_variance: float = param.number(0.1, 0, 1, "How much the slabs differ in colour.")
    roughness: float = param.number(0.3, 0, 1, "How riven, chipped and cracked the slabs are.")
    moss: float = param.number(0.2, 0, 1, "Share of the joints that moss has covered.")
    color_stone: Color = param.color(0.48, 0.44, 0.4, "Colour of the slabs.")
    color_grout: Color = param.color(0.28, 0.27, 0.26, "Colour of the grout.")
    layout: Literal["square", "hexagonal"] = param.choice("square", "Shape of the slabs.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "terracotta": {
            "layout": "hexagonal",
            "grout_width": 0.06,
            "cell_variance": 0.2,
            "roughness": 0.04,
            "moss": 0,
            "color_stone": (0.55, 0.22, 0.11),
            "color_grout": (0.62, 0.55, 0.45),
        },
        "slate": {
            "scale": 4,
            "aspect_ratio": 2,
            "row_offset": 0.5,
            "grout_width": 0.04,
            "bevel": 0.2,
            "roughness": 0.9,
            "moss": 0,
            "color_stone": (0.16, 0.168, 0.175),
            "color_grout": (0.4, 0.39, 0.36),
        },
        "garden": {
            "scale": 8,
            "aspect_ratio": 1.4,
            "row_offset": 0.5,
            "grout_width": 0.1,
            "bevel": 0.9,
            "cell_variance": 0.35,
            "roughness": 0.6,
            "moss": 0.7,
            "color_grout": (0.2, 0.2, 0.1),
            "weathering": {"crevice_dirt": {"amount": 0.3, "color": (0.05, 0.08, 0.02), "gravity": 0}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        rows, seed = p.scale, p.seed
        # Lengths are in rows.
        if p.layout == "square":
            slab = bricks(uv, rows / p.aspect_ratio, rows, seed, p.row_offset)
            local = slab.local.scaled(rows)
            edge = -box(local, slab.half_width * rows, 0.5, 0.02 + 0.04 * p.bevel + 0.2 * p.grout_width)
        else:
            slab = hexagons(uv, rows, seed)
            local, edge = slab.local.scaled(rows), slab.edge * rows
        slab = replace(slab, id=steady(slab.id))
        own = own_place(uv, slab.id)
        cloud, skin, grain = face = stone_face(uv, own, rows, seed)
        stain = noise(uv, rows * 1.3, seed + 1)

        inside = edge - 0.4 * p.grout_width + lean(local, slab.id, 0.22 * p.grout_width) + 0.007 * skin
        chip = clamp(((0.3 + p.roughness) * (0.17 * cloud + 0.11 * skin + 0.012) - inside) * 16)
        across = local.rotated(random(slab.id, 3, 0, TAU)).u - 0.15 + 0.07 * cloud + 0.016 * skin
        cracked = random(slab.id, 4) < 0.03 + 0.14 * p.roughness
        crack = when(cracked, stroke(across, 0.003 + 0.005 * skin, local, 0.005), 0.0)
        # The stone splits along its beds, so its face steps from one thin layer to the next.
        dip = lean(local, slab.id, 4.5)
        bed = 1.7 * cloud + 0.3 * skin + 0.05 * grain + dip + random(slab.id, 7)
        riven = ledges(bed, 0.1) - dip
        layer = random(slab.id, floor(bed) + 40, -1, 1)
        top = random(slab.id, 5, 0.66, 0.8) + lean(local, slab.id, 0.16) + 0.11 * p.roughness**0.6 * riven
        pit = smoothstep(-0.65, -0.95, grain + 0.6 * skin + random(slab.id, 6, 0, 0.3))
        top += (0.008 + 0.03 * p.roughness) * skin + 0.012 * grain - 0.26 * chip - 0.15 * crack - 0.04 * pit
        arris = clamp(inside / (0.01 + 0.05 * p.bevel))
        height = mix(0.3, top, mix(arris, dome(arris), 0.5))

        spread = p.cell_variance**0.5
        color = face.tint(
            vary(warm(p.color_stone, 0.03) * 0.72, slab.id, 1.15 * spread, 0.13 * spread), 0.65, 1.5
        )
        color = warm(color, 0.05 * layer * p.roughness**0.5)
        # Dirt creeps in from the joints and lodges under each step, and feet scuff the edges pale.
        dirt = smoothstep(0.2, -0.1, inside - 0.15 * stain + 0.13 * skin + 0.08 * grain)
        lodged = smoothstep(0.7, 1, fract(bed)) * p.roughness**0.5
        damp = patches(0.7 * stain + 0.4 * cloud + 0.5 * skin + 0.3 * grain, 0.25, 0.12)
        scuffed = clamp(1 - abs(arris - 0.75) * 4) * clamp(0.5 + 2 * skin)
        crust = smoothstep(0.68, 0.76, skin + 0.3 * grain - 0.3 * stain)
        color *= exp2(
            0.3 * clamp(4 * chip)
            + 0.4 * (scuffed + crust)
            + 0.22 * layer * p.roughness**0.5
            - 1.8 * crack
            - 0.9 * pit
            - 0.22 * damp
            - 0.4 * lodged
        )
        color = mix(color, p.color_grout * RGB(0.45, 0.43, 0.34), 0.5 * dirt)

        mossy = patches(0.7 * stain + 0.6 * skin + 0.4 * grain, p.moss, 0.15)
        sand = mix(warm(p.color_grout, 0.06) * 0.75, RGB(0.11, 0.135, 0.045), mossy)
        grout = mortar(sand, 0.3 + 0.1 * mossy, 1.5 * skin, 2.4 * grain)
        stone = Surface(
            height=height,
            albedo=color,
            roughness=0.76 + 0.12 * skin + 0.15 * dirt - 0.12 * damp + 0.04 * layer,
            height_scale=p.normal_strength * 0.034 / rows,
        )
        return bedded(stone, grout, inside, local)
