from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice
from texelier.catalog.parts.quick_noise import streaks
from texelier.field import (
    PI,
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    floor,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    sin,
    smoothstep,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_3
from texelier.patterns import fill, stroke
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


def _blade(along: Field, aside: Field, length: Value, width: Value) -> Field:
    """The distance out from a blade that widens toward a tip with the 120° corner of ice."""
    sides = aside - width * (0.45 + 0.55 * clamp(along * (1 / length)))
    return maximum(sides, 0.866 * (along - length) + 0.5 * aside, -along)


class Snowflake(VariedSpriteRecipe):
    """A branching ice crystal with a ridged plate at its heart. No two are alike."""

    translucent = True

    arms: int = param.integer(6, 3, 8, "Number of arms.")
    color: Color = param.color(0.92, 0.96, 1.0, "Colour of the ice.")
    core_radius: float = param.number(
        0.12, 0, 0.4, "Size of the central plate, as a share of the cell's radius."
    )
    arm_width: float = param.number(0.045, 0.01, 0.12, "Width of an arm, as a share of the cell's radius.")
    branch_pairs: int = param.integer(3, 0, 5, "Pairs of large branches on each arm.")
    branch_angle: float = param.number(1.05, 0.3, 1.4, "Angle between a branch and its arm, in radians.")
    branch_scale: float = param.number(0.45, 0.1, 1, "Length of the branches.")
    softness: float = param.number(0.02, 0.005, 0.08, "How far the outline is blurred.")
    normal_strength: float = param.normal_strength(1.5)

    presets = {
        "fern": {
            "core_radius": 0.05,
            "arm_width": 0.025,
            "branch_pairs": 5,
            "branch_scale": 0.6,
            "softness": 0.005,
        },
        "plate": {"core_radius": 0.33, "arm_width": 0.11, "branch_pairs": 2, "branch_scale": 0.4},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Everything is drawn once, on one side of one arm.
        seed, whole_flake, sector = p.seed, uv.centered(), TAU / p.arms
        at = whole_flake.rotated(random(seed, 1) * sector)
        at = at.at(at.u, abs(at.v))
        for angle in (minimum(2 * sector, PI), sector, 0.5 * sector):
            over = 2 * maximum(at.v * cos(angle) - at.u * sin(angle), 0.0)
            at = at.at(at.u + over * sin(angle), abs(at.v - over * cos(angle)))
        length, plump = random(seed, 2, 0.84, 0.92), random(seed, 3)
        width = p.arm_width * (0.45 + 0.7 * plump * plump)
        lean_u, lean_v = cos(p.branch_angle), sin(p.branch_angle)
        # Where along the arm a branch through this texel would start, and how far out along it this is.
        root, out = at.u - at.v * (lean_u / lean_v), at.v * (1 / lean_v)
        # A branch stops short of those of the next arm.
        room = sin(0.5 * sector) / maximum(sin(p.branch_angle - 0.5 * sector), 0.05)

        def teeth(along: Field, aside: Field, spacing: Field, reach: Field, key: Field) -> Field:
            """A comb of small blades on both sides of a stem."""
            place = (along - 0.577 * aside) * (1 / spacing)
            across = abs(place - floor(place) - 0.5) * (spacing * 0.866)
            length = reach * dice((key ^ to_int(floor(place)) * GOLDEN) * ROOT_3, 4, 0.3, 1.0)
            return maximum(across - 0.2 * spacing - 0.08 * aside, aside + 0.5 * across - 0.866 * length)

        def add_branch(index: Field, state: tuple[Value, Value]) -> tuple[Value, Value]:
            key = scramble(seed, index)
            shift, size, girth = (dice(key, draw) for draw in range(3))
            start = length * (0.24 + 0.62 * (index + 0.15 + 0.6 * shift) / p.branch_pairs)
            reach = minimum(
                p.branch_scale * (0.65 + 0.9 * size) * (1.12 * length - start) * 1.25,
                0.88 * start * room,
                length - start * 0.85,
            )
            across = (root - start) * lean_v
            along, aside = out + across * (lean_u / lean_v), abs(across)
            spur = minimum(0.5 * (reach - along), 0.6 * along, 0.27 / p.branch_pairs)
            blade = _blade(along, aside, reach, width * (0.6 + 0.9 * girth))
            blade = minimum(
                blade,
                maximum(
                    teeth(along, aside, 0.035 + 0.7 * width, maximum(spur, 0), key), along - reach, -along
                ),
            )
            drawn = minimum(state[0], blade), minimum(state[1], maximum(aside, along - reach + width))
            return when(aside < 0.24 / p.branch_pairs + 1.5 * width + 0.02, drawn, state)

        stem = _blade(at.u, at.v, length, width)
        fringe = teeth(at.u, at.v, 0.04 + 0.7 * width, clamp(0.7 * (length - at.u), 0, 0.11), seed)
        start: tuple[Value, Value] = (minimum(stem, maximum(fringe, at.u - length)), at.v)
        arm, middle = loop(p.branch_pairs, add_branch, start)

        from_centre = at.u * cos(0.5 * sector) + at.v * sin(0.5 * sector)
        plate = from_centre - p.core_radius * random(seed, 4, 0.9, 1.6)
        squared = whole_flake.u**2 + whole_flake.v**2
        crystal = maximum(minimum(arm, plate), 0.53 * (squared - 0.94**2)), to_float(middle), plate, at.u
        outside, spine, plate, along = when(squared < 0.96**2, crystal, (to_float(1),) * 4)
        cover = fill(outside, at, 0.2 * p.softness + 4 * p.softness**2)

        # Flat ice is half clear. Its rims, ribs, growth steps and trapped air are what catch the light.
        on_plate = fill(plate, at)
        depth = mix(-outside, -plate, on_plate)
        glint = streaks(along * 22 + 30 * depth, at.footprint * 30, seed)
        rim = stroke(depth - 0.002, 0.0035, at, 0.002) * (0.85 + 0.5 * glint)
        rib = stroke(spine - 0.004, 0.0016, at) * (0.65 - 0.7 * glint)
        growth = streaks(depth * 75, at.footprint * 75, seed + 1)
        steps = smoothstep(0.15, 0.55, growth) * smoothstep(0.008, 0.016, depth)
        bright = clamp(maximum(rim, rib, 0.4 * steps))
        body = 0.5 + 0.16 * glint + 0.25 * smoothstep(0.02, 0, depth)
        deep = p.color * p.color
        ice = Surface(
            height=0.2 + 0.4 * smoothstep(-0.005, 0.02, depth) + 0.1 * rib + 0.05 * growth + 0.1 * on_plate,
            albedo=p.color * mix(deep * deep * deep, RGB(1, 1, 1), bright),
            roughness=0.15 + 0.25 * bright,
            alpha=cover * mix(body, 1, bright),
        )
        return replace(when(cover > 0, ice, NOTHING), height_scale=p.normal_strength * 0.006)
