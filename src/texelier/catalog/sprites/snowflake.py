from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING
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
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    sin,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import fill, fractal, line_noise, pores, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class _Crystal(NamedTuple):
    outside: Value
    """The distance out from the ice."""
    spine: Value
    """The distance to the ridge along the nearest arm or branch."""


def _mirrored(p: Inputs, at: UV) -> UV:
    """All arms grew in the same air, so everything is drawn once, on one side of one arm along u."""
    sector = TAU / p.arms
    at = at.rotated(random(p.seed, 1) * sector)
    at = at.at(at.u, abs(at.v))
    for angle in (minimum(2 * sector, PI), sector, 0.5 * sector):
        over = 2 * maximum(at.v * cos(angle) - at.u * sin(angle), 0.0)
        at = at.at(at.u + over * sin(angle), abs(at.v - over * cos(angle)))
    return at


def _blade(along: Field, aside: Field, length: Value, width: Value) -> Field:
    """The distance out from a blade that widens toward a tip with the 120° corner of ice."""
    sides = aside - width * (0.45 + 0.55 * clamp(along / length))
    return maximum(sides, 0.866 * (along - length) + 0.5 * aside, -along)


def _comb(along: Field, aside: Field, spacing: Field, reach: Field, seed: Field) -> Field:
    """The distance out from small blades of uneven length on both sides of a stem."""
    place = (along - 0.577 * aside) / spacing
    across, length = abs(fract(place) - 0.5) * spacing * 0.866, reach * random(seed, floor(place), 0.2, 1.0)
    return maximum(across - 0.2 * spacing - 0.08 * aside, aside + 0.5 * across - 0.866 * length)


def _add_branch(p: Inputs, at: UV, length: Field, width: Field, index: Field, crystal: _Crystal) -> _Crystal:
    """A branch stops short of those of the next arm."""
    own, half_sector = scramble(p.seed, index), PI / p.arms
    start = length * (0.24 + 0.62 * (index + random(own, 0, 0.15, 0.75)) / p.branch_pairs)
    room = sin(half_sector) / maximum(sin(p.branch_angle - half_sector), 0.05)
    reach = p.branch_scale * random(own, 1, 0.6, 2.0) * (1.12 * length - start)
    reach = minimum(reach, 0.88 * start * room, length - start * 0.85)
    branch = at.shifted(-start, 0).rotated(p.branch_angle)
    along, aside = branch.u, abs(branch.v)
    spur = clamp(minimum(0.5 * (reach - along), 0.6 * along), 0, 0.27 / p.branch_pairs)
    fringe = maximum(_comb(along, aside, 0.035 + 0.7 * width, spur, scramble(own)), along - reach, -along)
    outside = minimum(crystal.outside, _blade(along, aside, reach, width * random(own, 2, 0.6, 1.5)), fringe)
    grown = _Crystal(outside, minimum(crystal.spine, maximum(aside, along - reach + width)))
    return when(aside < 0.24 / p.branch_pairs + 1.5 * width + 0.02, grown, crystal)


def _arm(p: Inputs, at: UV) -> _Crystal:
    """Moist air grows slender ferns, and drier air broad blades."""
    length, width = random(p.seed, 2, 0.8, 0.92), p.arm_width * (0.4 + 0.8 * random(p.seed, 3) ** 2)
    fringe = _comb(at.u, at.v, 0.04 + 0.7 * width, clamp(0.7 * (length - at.u), 0, 0.11), scramble(p.seed))
    stem = _Crystal(minimum(_blade(at.u, at.v, length, width), maximum(fringe, at.u - length)), at.v)
    return loop(p.branch_pairs, lambda index, grown: _add_branch(p, at, length, width, index, grown), stem)


def _ice(p: Inputs, cell: UV, at: UV, arm: _Crystal) -> Surface:
    """Flat ice is nearly clear. Its rims, ribs, growth steps and frozen droplets are what catch the light."""
    plate = at.rotated(PI / p.arms).u - p.core_radius * random(p.seed, 4, 0.9, 1.6)
    outside, on_plate = maximum(minimum(arm.outside, plate), cell.radius - 0.94), fill(plate, at)
    depth = mix(-outside, -plate, on_plate)
    # The light is the one thing that differs from arm to arm.
    glint = fractal(cell.scaled(0.5), 7, 3, p.seed, 0.8)
    rim = stroke(depth - 0.002, 0.003, at, 0.002) * (0.8 + 0.9 * glint)
    rib = stroke(to_float(arm.spine) - 0.004, 0.0015, at) * (0.6 - 0.7 * glint)
    growth = line_noise(depth, 70, p.seed + 1, at.footprint)
    steps = smoothstep(0.2, 0.5, growth) * smoothstep(0.008, 0.016, depth)
    rime = pores(cell.scaled(0.5), 45, p.seed, 0.25 + glint)
    bright = clamp(maximum(rim, rib, 0.35 * steps, 0.7 * rime))
    body = 0.17 + 0.1 * glint + 0.2 * smoothstep(0.014, 0, depth)
    cover = fill(outside, at, 0.1 * p.softness + 4 * p.softness**2)
    ice = Surface(
        height=0.1
        + 0.4 * smoothstep(-0.02, 0.05, depth)
        + 0.3 * (1 - cell.radius)
        + 0.04 * rib
        + 0.02 * growth
        + 0.1 * on_plate,
        albedo=p.color * mix(p.color * p.color * p.color * p.color * p.color, RGB(1, 1, 1), bright),
        roughness=0.15 + 0.25 * bright,
        alpha=cover * mix(body, 1, bright),
    )
    return when(cover > 0, ice, NOTHING)


class Snowflake(SpriteRecipe):
    """A branching ice crystal with a ridged plate at its heart. No two are alike."""

    revision = 2
    tags = param.tags("ice crystal particle")
    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    arms: int = param.integer(6, 3, 8, "Number of arms.")
    color: Color = param.color(0.92, 0.96, 1.0, "Colour of the ice.")
    core_radius: float = param.number(
        0.12, 0, 0.4, "Size of the central plate, as a share of the cell's radius."
    )
    arm_width: float = param.number(0.045, 0.01, 0.12, "Width of an arm, as a share of the cell's radius.")
    branch_pairs: int = param.integer(3, 0, 5, "Pairs of large branches on each arm.", limit=12)
    branch_angle: float = param.number(
        1.05, 0.3, 1.4, "Angle between a branch and its arm, in radians.", needs="branch_pairs"
    )
    branch_scale: float = param.number(0.45, 0.1, 1, "Length of the branches.", needs="branch_pairs")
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
        cell = uv.centered()
        at = _mirrored(p, cell)
        flake = when(cell.radius < 0.96, _ice(p, cell, at, _arm(p, at)), NOTHING)
        return replace(flake, height_scale=p.normal_strength * 0.012)
