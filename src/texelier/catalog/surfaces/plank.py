from dataclasses import replace

from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.wood import Knot, grain, knots, latewood
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    sign,
    smoothstep,
    when,
)
from texelier.patterns import bricks, dome, dot, fill, fractal, noise, saturate, stroke, vary, warm, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Plank(SurfaceRecipe):
    """Long nailed boards, with grain that flows round their knots."""

    seed: int = param.seed(42)
    plank_count: int = param.integer(5, 2, 12, "Rows of boards down the tile.")
    grain_scale: float = param.number(12.0, 4, 24, "Growth rings across a board.")
    joint_width: float = param.number(
        0.06, 0, 0.3, "The gap and its eased edges, as a share of a board's width."
    )
    stagger: float = param.number(0.5, 0, 1, "How far the end joints shift from row to row.")
    knot_density: float = param.number(0.25, 0, 1, "The share of stretches of board that have a knot.")
    grain_warp: float = param.number(0.35, 0, 1, "How much the grain wanders.")
    age: float = param.number(0.25, 0, 1, "From freshly planed to grey, split and ridged by the weather.")
    color_wood_light: Color = param.color(0.72, 0.52, 0.30, "Colour of the spring wood.")
    color_wood_dark: Color = param.color(0.42, 0.26, 0.12, "Colour of the grain lines.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "barn": {
            "plank_count": 6,
            "age": 1.0,
            "joint_width": 0.09,
            "knot_density": 0.4,
            "grain_scale": 16,
            "color_wood_light": (0.5, 0.4, 0.29),
            "color_wood_dark": (0.2, 0.14, 0.09),
            "weathering": {"crevice_dirt": {"amount": 0.4}},
        },
        "pine": {
            "plank_count": 7,
            "age": 0.05,
            "joint_width": 0.04,
            "knot_density": 0.6,
            "grain_scale": 8,
            "color_wood_light": (0.92, 0.72, 0.44),
            "color_wood_dark": (0.66, 0.36, 0.14),
        },
        "walnut": {
            "age": 0.0,
            "joint_width": 0.02,
            "knot_density": 0.1,
            "grain_warp": 0.7,
            "color_wood_light": (0.3, 0.18, 0.11),
            "color_wood_dark": (0.11, 0.06, 0.04),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        rows, seed = p.plank_count, p.seed
        row = floor(fract(uv.v) * rows)
        shift = p.stagger * 2 * fract(row * 0.39 + 0.2 * random(scramble(seed, row))) + 0.13
        board = bricks(uv.shifted(shift, 0), 1, rows, seed, 0)
        board = replace(board, id=steady(board.id))
        # Lengths from here on are in board widths.
        local = board.local.scaled(rows)
        own = uv.shifted(random(board.id, 1), random(board.id, 2))
        from_end, from_side = 0.5 * rows - abs(local.u), 0.5 - abs(local.v)

        knot = knots(local, board.id, p.knot_density * (2 - p.knot_density))
        wood = grain(
            knot.around,
            board.id,
            1.25 * p.grain_scale,
            p.grain_warp,
            swell=knot.swell,
            detail=minimum(3.6 / rows, 1),
            taper=minimum(6 / rows, 1),
        )
        stain = fractal(own, (rows * 0.6, rows * 2), 5, seed + 1, gain=0.72)
        fibres = own.shifted(0, (knot.around.v - local.v + 0.012 * wood.tone) / rows)
        strands = fractal(fibres, (rows * 0.5, rows * 9), 4, seed + 2, gain=0.7)

        grit = noise(own, (rows * 45, rows * 60), seed + 4)

        # Boards split along their fibres as they dry, first at the ends.
        strain = p.age * 0.55 + 0.6 * smoothstep(0.9, 0, from_end) * p.age**0.5 + 0.7 * stain - 0.5
        fault = noise(fibres, (rows * 0.25, rows * 4), seed + 3) + 0.07 * strands
        split = when(strain > 0, stroke(fault * 0.22, strain * 0.014, local), 0.0)
        worn = maximum(strands + stain - 0.1, 0) * p.age * 0.035
        inside = minimum(from_side, from_end + 0.08 * p.joint_width) - worn
        inside -= p.joint_width * random(board.id, 3, 0.15, 0.32)
        is_board = fill(-inside, local)
        unmarked: tuple[Value, Value] = (0.0, 0.0)
        nail, rust = when(from_end < 0.34 + 2 * local.footprint, _nails(local, from_end, board.id), unmarked)

        color = wood.color(warm(p.color_wood_light, 0.09) * 0.72, warm(p.color_wood_dark, 0.16) * 0.6)
        color = vary(color, board.id, 0.33, 0.07) * exp2(
            0.38 * stain + (0.15 + 0.4 * p.age) * strands + (0.12 + 0.25 * p.age) * grit
        )
        color = color * mix(RGB(1, 1, 1), RGB(0.5, 0.33, 0.22), minimum(knot.swell * 5, 1) ** 2)
        color, branch = when(
            knot.local.radius < 1.6, _branch(p, knot, color, stain, wood.fibre), (color, 0.0)
        )
        color = mix(
            color, saturate(color, 0.15) * 1.05, p.age**2 * smoothstep(-0.9, 0.5, stain + wood.late - 0.2)
        )
        grime = smoothstep(0.14, -0.04, inside + 0.08 * stain + 0.05 * strands) * (0.25 + p.age)
        color = color * exp2(-grime - 2.8 * split - rust * (0.4 + 1.3 * p.age))

        cup = local.v**2 * random(board.id, 4, -0.1, 0.4) + local.v * random(board.id, 5, -0.08, 0.08)
        ridges = (0.01 + 0.09 * p.age) * (wood.late + 0.7 * strands + 0.4 * wood.fibre) - 0.012 * wood.pore
        saw = when(stain > 0, wave(local.u * 11 + local.v**2 * 2 + 0.5 * stain, local.du * 11) * stain, 0.0)
        face = (
            random(board.id, 6, 0.62, 0.74)
            + cup
            + ridges
            + 0.025 * p.age * saw
            + branch
            + 0.012 * p.age * grit
        )
        face -= 0.2 * split + 0.08 * rust + 0.25 * (1 - dome(inside / (0.4 * p.joint_width + 0.008)))
        timber = Surface(
            height=face,
            albedo=color,
            roughness=0.52 + 0.36 * p.age**0.5 - 0.1 * wood.late + 0.12 * wood.pore + 0.08 * stain,
        )
        iron = Surface(height=face + 0.06, albedo=RGB(0.06, 0.045, 0.038) * exp2(wood.fibre), roughness=0.55)
        gap = Surface(height=0.08, albedo=p.color_wood_dark * 0.06, roughness=0.95)
        return replace(
            when(is_board > 0, mix(gap, when(nail > 0, mix(timber, iron, nail), timber), is_board), gap),
            height_scale=p.normal_strength * 0.035 / rows,
        )


def _nails(local: UV, from_end: Field, board: Field) -> tuple[Field, Field]:
    """Two nail heads at each end of a board, and the stain that creeps from them along the fibres."""
    nail = scramble(board, sign(local.u), sign(local.v))
    head = local.at(from_end - random(nail, 1, 0.13, 0.19), abs(local.v) - random(nail, 2, 0.23, 0.3))
    return dot(head, 0.024), smoothstep(0.065, 0.01, head.scaled(0.45, 1).radius) ** 2


def _branch(p: Inputs, knot: Knot, wood: RGB, stain: Field, fibre: Field) -> tuple[RGB, Field]:
    """The colour and relief of a knot: end grain with rings of its own, a dark rim and a drying crack."""
    at = knot.local
    radius = at.radius * (1 + 0.2 * stain + 0.05 * fibre)
    core = fill(radius - 1, at, 0.12)
    rings = latewood(radius * 4.5, at.footprint * 4.5, knot.id)
    rim = stroke(radius - 1, 0.07, at, 0.16) * random(knot.id, 5, 0.4, 1)
    turned = at.rotated(random(knot.id, 6, 0, 3))
    star = minimum(
        abs(turned.u + 0.08 * fibre + 0.3 * abs(turned.v)), abs(turned.v) + maximum(-turned.u, 0.015)
    )
    crack = stroke(star, maximum(random(knot.id, 7, 0.01, 0.07) - 0.06 * radius, 0), at)
    end_grain = warm(p.color_wood_dark, 0.15) * exp2(
        0.3 * radius + 0.5 * turned.u * radius - 1.5 - 1.1 * rings + 0.3 * fibre
    )
    return mix(wood, end_grain, core) * exp2(-2 * rim - 2.5 * crack), 0.02 * core - 0.05 * rim - 0.12 * crack
