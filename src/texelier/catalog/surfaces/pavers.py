from typing import Literal

from texelier.catalog.parts.stone import bedded, lean, ledges, mortar, own_place, stone_face
from texelier.field import TAU, UV, clamp, exp2, mix, random, smoothstep
from texelier.patterns import box, bricks, dome, hexagons, noise, patches, stroke, vary
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Pavers(SurfaceRecipe):
    """Square or hexagonal paving slabs, speckled, stained and chipped, in sandy grout."""

    seed: int = param.seed(23)
    scale: int = param.integer(5, 1, 16, "Rows of slabs down the tile.")
    aspect_ratio: float = param.number(1.0, 0.5, 3, "A square slab's width over its height.")
    row_offset: float = param.number(0.0, 0, 1, "Shift from one row of square slabs to the next.")
    grout_width: float = param.number(0.08, 0, 0.4, "Width of the joints, as a share of a slab.")
    bevel: float = param.number(0.5, 0, 1, "Rounding of the slabs' edges.")
    cell_variance: float = param.number(0.1, 0, 1, "How much the slabs differ in colour.")
    roughness: float = param.number(0.3, 0, 1, "How riven, chipped and cracked the slabs are.")
    color_stone: Color = param.color(0.48, 0.44, 0.4, "Colour of the slabs.")
    color_grout: Color = param.color(0.28, 0.27, 0.26, "Colour of the grout.")
    layout: Literal["square", "hexagonal"] = param.choice("square", "Shape of the slabs.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "terracotta": {
            "layout": "hexagonal",
            "grout_width": 0.06,
            "cell_variance": 0.2,
            "roughness": 0.15,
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
            edge = -box(local, slab.half_width * rows, 0.5, 0.04 + 0.06 * p.bevel + 0.3 * p.grout_width)
        else:
            slab = hexagons(uv, rows, seed)
            local, edge = slab.local.scaled(rows), slab.edge * rows
        own = own_place(uv, slab.id)
        cloud, skin, grain = face = stone_face(uv, own, rows, seed)
        stain = noise(uv, rows * 0.9, seed + 1)

        inside = edge - 0.4 * p.grout_width + lean(local, slab.id, 0.15 * p.grout_width) + 0.006 * skin
        chip = clamp(((0.3 + p.roughness) * (0.2 * cloud + 0.07 * skin - 0.005) - inside) * 14)
        across = local.rotated(random(slab.id, 3, 0, TAU)).u - 0.15 + 0.13 * cloud + 0.02 * skin
        crack = stroke(across, 0.004 + 0.005 * skin, local, 0.006) * (
            random(slab.id, 4) < 0.06 + 0.14 * p.roughness
        )
        riven = ledges(2.4 * cloud + 0.35 * skin + lean(local, slab.id, 3), 0.18) - lean(local, slab.id, 3)
        top = random(slab.id, 5, 0.68, 0.78) + lean(local, slab.id, 0.12) + 0.1 * p.roughness * riven
        pit = smoothstep(-0.5, -0.9, grain + 0.5 * skin + 0.3 * cloud + random(slab.id, 6, 0, 0.35))
        top += (0.015 + 0.04 * p.roughness) * skin + 0.014 * grain - 0.3 * chip - 0.15 * crack - 0.04 * pit
        height = mix(0.25, top, dome(inside / (0.012 + 0.08 * p.bevel)))

        spread = p.cell_variance**0.5
        color = face.tint(vary(p.color_stone * 0.74, slab.id, 1.0 * spread, 0.16 * spread), 0.75, 1.3)
        dirt = smoothstep(0.16, -0.05, inside - 0.12 * stain + 0.06 * skin)
        damp = patches(stain + 0.5 * cloud + 0.35 * skin, 0.25, 0.25)
        color *= exp2(
            0.45 * chip - 1.8 * crack - 0.8 * pit - 0.36 * damp + 0.12 * p.roughness * (riven - 2.4 * cloud)
        )
        color = mix(color, p.color_grout * 0.5, 0.4 * dirt)

        grout = mortar(p.color_grout * exp2(-0.9 * stain - 0.2), 0.33 - 0.1 * stain, skin, 1.6 * grain)
        stone = Surface(
            height=height,
            albedo=color,
            roughness=0.76 + 0.12 * skin + 0.15 * dirt - 0.12 * damp,
            height_scale=p.normal_strength * 0.034 / rows,
        )
        return bedded(stone, grout, inside, local)
