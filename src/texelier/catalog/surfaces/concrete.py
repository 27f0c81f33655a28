from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.stone import own_place, pores
from texelier.field import (
    UV,
    Field,
    clamp,
    exp,
    exp2,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import bricks, fill, fractal, noise, patches, stroke, vary, warm, wave, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Concrete(SurfaceRecipe):
    """A cast wall: cloudy cement with air holes, and thin seams where the shuttering met."""

    seed: int = param.seed(17)
    scale: float = param.number(5.0, 1, 16, "Frequency of the clouding.")
    octaves: int = param.integer(5, 1, 10, "Levels of detail in the clouding.")
    roughness: float = param.number(0.45, 0, 1, "How much of the smooth skin has worn to sand and stone.")
    formwork_lines: int = param.integer(4, 0, 12, "Horizontal seams down the tile. 0 gives none.")
    formwork_depth: float = param.number(0.12, 0, 1, "How strongly the seams show.")
    board_grain: float = param.number(0.0, 0, 1, "Imprint of sawn boards.")
    tie_holes: int = param.integer(0, 0, 8, "Holes left by form ties, across each panel.")
    pit_density: float = param.number(0.08, 0, 0.5, "How many air holes there are.")
    color_base: Color = param.color(0.55, 0.54, 0.52, "Colour of the cement.")
    color_pit: Color = param.color(0.35, 0.34, 0.33, "Colour of holes and stains.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "panels": {
            "formwork_lines": 2,
            "formwork_depth": 0.3,
            "tie_holes": 3,
            "roughness": 0.15,
            "pit_density": 0.04,
            "color_base": (0.6, 0.6, 0.59),
        },
        "boarded": {
            "formwork_lines": 8,
            "formwork_depth": 0.45,
            "board_grain": 0.8,
            "roughness": 0.3,
            "color_base": (0.52, 0.5, 0.46),
        },
        "bunker": {
            "formwork_lines": 3,
            "formwork_depth": 0.7,
            "roughness": 0.95,
            "pit_density": 0.25,
            "color_base": (0.46, 0.44, 0.39),
            "color_pit": (0.17, 0.16, 0.14),
            "weathering": {"streaks": {"amount": 0.35, "density": 0.5}, "crevice_dirt": {"amount": 0.4}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, lifts, formed = p.seed, whole(p.formwork_lines), minimum(to_float(p.formwork_lines), 1.0)
        skin = fractal(uv, 36, 3, seed + 1, gain=0.75)
        sand = fractal(uv, 250, 2, seed + 2, gain=0.8)
        swell = noise(uv, 7, seed + 3)
        panel = bricks(uv.shifted(0, 0.0007 * skin + 0.001 * swell + 0.5 / lifts), 1, lifts, seed, 0)
        panel_id = steady(select(p.formwork_lines > 1, panel.id, seed))
        own = own_place(uv, panel_id)
        cloud = fractal(own, (p.scale * 1.1, p.scale * 1.8), p.octaves, seed + 4, gain=0.88)
        runs = fractal(own, (30, 3), 3, seed + 5, gain=0.9)
        # Each load that was poured left a faint, sagging tide line, and the form's face left its own streaks.
        load = fract(
            (panel.local.v * lifts) * 2.3 + 0.55 * noise(own, (4, 3), seed + 12) + 0.12 * cloud + 0.05 * skin
        )
        tide = (smoothstep(0, 0.04, load) - smoothstep(0, 1, load) - 0.48) * formed * clamp(0.6 + 1.5 * swell)
        ply = fractal(own, (7, 75), 2, seed + 13, gain=0.9)

        # Cement paste squeezes into the seams and sets as a fin, which breaks off in lengths.
        seam = panel.half_height - abs(panel.local.v)
        marked = formed * p.formwork_depth**0.5
        leak = noise(uv, (22, lifts), seed + 6) + 0.5 * skin
        fin = stroke(seam, (0.0012 + 0.004 * marked) * clamp(0.6 + leak), uv, 0.0015) * marked
        line = stroke(seam - 0.0005, 0.0009, uv, 0.001) * marked**0.5 * clamp(0.8 - leak)
        damp = marked * exp(-seam / (0.014 * exp2(2 * cloud + leak)))
        drips = (
            marked * smoothstep(0.3, -0.6, panel.local.v * lifts - 0.5 * runs) * smoothstep(-0.1, 0.9, runs)
        )
        boards = when(p.board_grain > 0, _board_grain(own, cloud, skin, seed) * p.board_grain, 0.0)

        ragged = uv.shifted(0.004 * skin + 0.0014 * sand, 0.006 * cloud - 0.0014 * sand)
        trapped = p.pit_density**0.5 * exp2(1.6 * swell + 1.5 * cloud)
        holes = maximum(
            pores(ragged, (36, 30), seed + 7, 0.35 * trapped),
            0.8 * pores(ragged, 75, seed + 8, 0.7 * trapped),
        )
        worn = patches(0.45 * cloud + 0.7 * skin + 0.45 * sand + damp, 0.6 * p.roughness**2, 0.08)
        pebbles = when(worn > 0, smoothstep(0.2, 0.4, noise(ragged, 90, seed + 9)) * worn, 0.0)
        tie = hypot((fract(uv.u * p.tie_holes) - 0.5) / whole(p.tie_holes), abs(panel.local.v) - 0.25 / lifts)
        cone, bore = (fill(tie + 0.001 * skin - r, uv, 0.003) * (p.tie_holes > 0) for r in (0.018, 0.008))

        step = marked * (
            random(panel_id, 3, -0.2, 0.2) * smoothstep(0, 0.003, seam)
            + 0.1 * panel.local.v * lifts * smoothstep(0, 0.003, seam)
        )
        height = 0.6 + step + 0.1 * cloud + (0.015 + 0.05 * p.roughness) * (skin + 0.6 * sand) + 0.09 * boards
        height += 0.018 * ply - 0.025 * tide
        height += (
            0.3 * fin
            - 0.3 * line
            - 0.4 * holes
            + worn * (0.05 * sand - 0.08)
            + 0.07 * pebbles
            - 0.35 * cone
            - 0.2 * bore
        )

        color = vary(warm(p.color_base, 0.025 + 0.02 * swell) * 0.76, panel_id, 0.3 * marked, 0.02)
        stain = (
            0.36 * smoothstep(-0.4, 0.7, cloud + 0.3 * skin + 0.3 * sand)
            + 0.7 * damp
            + (0.3 + 1.5 * p.roughness) * drips
            + 0.14 * worn
            + 0.4 * cone
        )
        color = mix(color, p.color_pit * 0.55, clamp(stain))
        bloom = patches(-cloud + 0.4 * skin + 0.4 * runs, 0.15, 0.12)
        color *= exp2(
            0.15 * skin
            + (0.36 + 0.5 * worn) * sand
            + 0.14 * runs
            + 0.07 * ply
            - 0.28 * tide
            + 0.15 * bloom
            + 0.5 * fin
            + 0.45 * pebbles
            + 0.3 * boards
        )
        hollow = clamp(holes + bore + 1.5 * line)
        return Surface(
            height=height,
            albedo=mix(color, p.color_pit * 0.3, 0.7 * hollow),
            roughness=0.66 + 0.25 * p.roughness + 0.15 * maximum(worn, hollow) - 0.1 * cloud + 0.06 * sand,
            occlusion=1 - 0.5 * hollow - 0.25 * cone,
            height_scale=p.normal_strength * 0.004,
        )


def _board_grain(uv: UV, cloud: Field, skin: Field, seed: Field) -> Field:
    """Growth rings cut along the board, and the fibres between them."""
    rings = 7 * noise(uv, (2, 11), seed + 10) + 0.25 * cloud + 0.1 * skin
    return 0.45 * wave(rings, 90 * uv.dv) + fractal(uv, (5, 110), 2, seed + 11, gain=0.8)
