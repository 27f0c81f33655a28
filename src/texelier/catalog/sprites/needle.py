from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING, overlay
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sin,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import dome, noise, stroke, vary, visibility, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_ROWS_BEHIND, _ROWS_IN_FRONT = 3, 2


class _Shoot(NamedTuple):
    """Heights are measured up from the shoot's foot."""

    bottom: Field
    step: Field
    angle: Field
    last: Field
    """The length of the needles at the tip."""


class _Needle(NamedTuple):
    id: Field
    length: Field
    room: Field
    """How far it may reach to either side of its line."""
    youth: Value
    row: Value


def _add_needle(p: Inputs, needle: _Needle, at: UV, below: Surface) -> Surface:
    """Lay a needle along the u axis, from the origin. It is flat, and looks narrow where it twists."""
    own, along = needle.id, at.u / needle.length
    half_width = minimum(p.needle_width, 0.4 * needle.room + 0.001)
    stray = minimum(needle.room - half_width, 0.25 * needle.length)
    across = at.v - stray * along * (random(own, 1, -1, 0.5) + random(own, 2, 0, 0.5) * along)
    twist = random(own, 3, -1, 1) + random(own, 4, -0.8, 0.8) * along
    width = half_width * (0.9 - 0.45 * minimum(abs(twist), 1.0)) * clamp(0.45 + 4 * along)
    width *= 1 - clamp(1 - 3.5 * (1 - along)) ** 2
    side = minimum(abs(across) / maximum(width, 1e-5), 1.0)
    # A pale band of pores runs down each side of a groove.
    bands = (1.6 * side * (1 - side) - 0.27) * visibility(at.footprint * 2 / half_width)
    freckles = noise(at, (45, 110), own)
    green = mix(
        p.color_base, p.color_tip, clamp(0.35 * along + 0.6 * needle.youth + random(own, 5, -0.15, 0.4))
    )
    green = (
        vary(green, own, 0.3, 0.22)
        * RGB(0.9, 0.85, 0.45)
        * (0.8 + 0.06 * needle.row + bands + 0.3 * freckles)
    )
    # Each stands on a woody peg. Some have died back from the tip, and a few all the way.
    dead = smoothstep(0, 0.15, along - 0.93 + 1.2 * random(own, 6) ** 24 + 0.1 * freckles)
    dead = maximum(dead, smoothstep(0.1, 0.03, along))
    drawn = Surface(
        height=0.3 + 0.015 * needle.row + 0.05 * along + 2.2 * width * dome(1 - side) + 3 * twist * across,
        albedo=mix(green, p.color_shoot * RGB(1.1, 0.95, 0.5), dead),
        roughness=0.62 + 0.15 * dead + 0.15 * freckles,
        alpha=stroke(across, width, at),
        occlusion=clamp(0.4 + 0.1 * needle.row + 0.6 * along),
    )
    near = (abs(along - 0.5) < 0.5) & (abs(across) < half_width + 0.5 * at.footprint)
    return when(near, overlay(drawn, below), below)


def _add_row(p: Inputs, shoot: _Shoot, at: UV, row: Field, below: Surface) -> Surface:
    """Rows that point toward or away from the eye look shorter, and closer to the shoot."""
    splay = select(row < _ROWS_BEHIND, 0.7 + 0.33 * ((row + 2) % 3), 2.35 - 0.5 * row)
    slant, shortening = minimum(shoot.angle * splay, 1.5), select(row < _ROWS_BEHIND, 1.0, 1.45 - 0.17 * row)
    row_id = select(at.u > 0, scramble(p.seed, 2 * row + 1), scramble(p.seed, 2 * row))
    out, up, step = abs(at.u), at.v - shoot.bottom, shoot.step
    offset, sine, cosine = random(row_id), sin(slant), cos(slant)
    nearest = rounded((up - out * (cosine / sine)) / step - offset)

    def add_nearby(pick: Field, below: Surface) -> Surface:
        index = nearest + pick - 1
        own, grown = scramble(row_id, index), (index + offset) / p.pair_count
        length = mix(p.needle_length, shoot.last, grown * grown) * shortening * (1 - 0.35 * random(own) ** 2)
        local = at.at(out, up - (index + offset) * step).along(sine, cosine)
        # It may stray as far as the three that are looked at reach.
        needle = _Needle(own, length, room=1.5 * step * sine, youth=grown**3, row=row)
        return when((index >= 0) & (index < p.pair_count), _add_needle(p, needle, local, below), below)

    # No needle at this height is longer than one that starts as far below it as any can.
    oldest = clamp((up - p.needle_length * cosine - 1.5 * step) / (step * p.pair_count))
    longest = mix(p.needle_length, shoot.last, oldest * oldest) * shortening
    reach = sine * minimum(longest + 1.5 * step * cosine, (up + 1.5 * step + 2 * p.needle_width) / cosine)
    return when(out < reach + 2 * p.needle_width + at.du, loop(3, add_nearby, below), below)


def _crown(p: Inputs, shoot: _Shoot, at: UV) -> Surface:
    """The youngest needles close round the bud."""

    def add_young(index: Field, below: Surface) -> Surface:
        own = scramble(p.seed, index, 1)
        local = at.shifted(0, 0.5 * shoot.step - p.shoot_length).rotated(
            PI / 2 + (index - 3.5) * 0.22 * shoot.angle
        )
        needle = _Needle(
            own, shoot.last * random(own, 0, 0.65, 1), 0.1 * shoot.last + 0.02, youth=1.0, row=2.0
        )
        return _add_needle(p, needle, local, below)

    near = (at.v > p.shoot_length - shoot.step) & (abs(at.u) < shoot.last + 0.05)
    return when(near, loop(8, add_young, NOTHING), NOTHING)


def _wood(p: Inputs, at: UV, below: Surface) -> Surface:
    """A tapering shoot, rough with the scars of its needles, that ends in a bud."""
    out, top = abs(at.u), p.shoot_length
    scales = noise(at.shifted(0, 1.5 * out), (130, 45), p.seed)
    bud = clamp((at.v - top) / (0.012 + 1.6 * p.shoot_width), -1, 1)
    swelling = 1.3 * sqrt(1 - bud * bud) * (1 - 0.3 * bud)
    width = p.shoot_width * maximum((1.25 - 0.5 * at.v / top) * (at.v < top), swelling)
    wood = Surface(
        height=0.33 + 5 * width * dome(1 - out / maximum(width, 1e-5)) + 0.015 * scales,
        albedo=warm(p.color_shoot, 0.1 * (1 + bud)) * exp2(1.3 * scales - 0.4),
        roughness=0.75,
        alpha=stroke(at.u, width * (1 + 0.35 * scales), at),
    )
    return when(out < 1.9 * p.shoot_width + at.du, overlay(wood, below), below)


class Needle(SpriteRecipe):
    """A conifer shoot with paired needles in rows all round it, and a bud at its tip."""

    revision = 2
    tags = param.tags("pine fir conifer foliage")

    pair_count: int = param.integer(11, 1, 24, "Pairs of needles in each row along the shoot.", limit=80)
    color_base: Color = param.color(0.05, 0.13, 0.07, "Colour of old needles, and of each needle's base.")
    color_tip: Color = param.color(0.16, 0.31, 0.14, "Colour of young needles, and of each needle's tip.")
    color_shoot: Color = param.color(0.21, 0.13, 0.07, "Colour of the shoot.")
    needle_angle: float = param.number(42.0, 5, 85, "Angle from the shoot to the needles, in degrees.")
    needle_length: float = param.number(
        0.3, 0.05, 0.6, "Length of the longest needles, as a share of the cell."
    )
    needle_width: float = param.number(0.009, 0.002, 0.03, "Half the width of a needle.")
    length_taper: float = param.number(0.55, 0, 1, "How much shorter the needles get toward the tip.")
    shoot_length: float = param.number(0.9, 0.2, 1, "Length of the shoot.")
    shoot_width: float = param.number(0.009, 0.002, 0.04, "Half the width of the shoot.")
    normal_strength: float = param.normal_strength(1.2)

    presets = {
        "pine": {
            "pair_count": 10,
            "needle_length": 0.5,
            "needle_width": 0.003,
            "needle_angle": 40,
            "length_taper": 0.3,
            "shoot_length": 0.6,
        },
        "spruce": {
            "pair_count": 24,
            "needle_length": 0.2,
            "needle_width": 0.007,
            "needle_angle": 55,
            "length_taper": 0.35,
            "color_base": (0.07, 0.14, 0.16),
            "color_tip": (0.25, 0.36, 0.45),
        },
        "fir": {
            "pair_count": 30,
            "needle_length": 0.19,
            "needle_width": 0.008,
            "needle_angle": 66,
            "length_taper": 0.4,
            "color_base": (0.03, 0.09, 0.05),
        },
        "dead_pine": {
            "pair_count": 8,
            "needle_length": 0.5,
            "needle_width": 0.004,
            "needle_angle": 30,
            "length_taper": 0.3,
            "shoot_length": 0.6,
            "color_base": (0.2, 0.09, 0.07),
            "color_tip": (0.42, 0.22, 0.14),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        angle, top = p.needle_angle * (PI / 180), p.shoot_length
        shoot = _Shoot(
            0.07 * top, 0.93 * top / p.pair_count, angle, p.needle_length * (1 - 0.8 * p.length_taper)
        )
        widest = p.needle_length * sin(minimum(1.4 * angle + 0.25, PI / 2))
        # A shoot that would leave its cell is shrunk whole.
        fit = maximum((top + shoot.last) / 0.99, (widest + 0.05) / 0.48, 1.0)
        up = (1 - uv.v) * fit
        at = uv.scaled(fit).at((uv.u - 0.5) * fit - random(p.seed, 1, -0.25, 0.25) * up * (up - 0.8), up)

        behind = loop(
            _ROWS_BEHIND, lambda row, below: _add_row(p, shoot, at, row, below), _crown(p, shoot, at)
        )
        full = loop(
            _ROWS_IN_FRONT,
            lambda row, below: _add_row(p, shoot, at, row + _ROWS_BEHIND, below),
            _wood(p, at, behind),
        )
        return replace(
            when(abs(at.u) < widest + 0.05, full, NOTHING), height_scale=0.1 * p.normal_strength / fit
        )
