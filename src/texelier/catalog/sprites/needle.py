from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, dice, overlay
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    floor,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sin,
    smoothstep,
    sqrt,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_3
from texelier.patterns import dome, noise, stroke, visibility, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_ROWS = 5
_ROWS_BEHIND = 3


class _Needle(NamedTuple):
    id: Field
    length: Field
    room: Field
    """How far it may reach to either side of its line."""
    youth: Value
    row: Value


def _add_needle(p: Inputs, needle: _Needle, at: UV, below: Surface, grows: Field) -> Surface:
    """Lay a needle along the u axis, from the origin."""
    own, along = needle.id, at.u / needle.length
    half_width = minimum(p.needle_width, 0.4 * needle.room + 0.001)
    stray = minimum(needle.room - half_width, 0.2 * needle.length)
    across = at.v - stray * along * (dice(own, 1, -1, 0.3) + dice(own, 4, 0.05, 0.65) * along)
    width = half_width * sqrt(clamp((1 - along) * 6)) * clamp(0.35 + 4 * along) * dice(own, 2, 0.62, 0.95)
    side = minimum(abs(across) / maximum(width, 1e-5), 1.0)
    # A pale band of pores runs down each side of a groove.
    bands = (1.6 * side * (1 - side) - 0.27) * visibility(at.footprint * 1.5 / half_width)
    green = mix(p.color_base, p.color_tip, 0.5 * along + 0.45 * needle.youth + dice(own, 3, -0.25, 0.3))
    green *= RGB(0.8, 0.8, 0.5) * (0.62 + 0.13 * needle.row) * (1 + bands)
    dead = select(own >> 24 < 3, 0.85, smoothstep(0.1, 0.03, along) + 0.5 * smoothstep(0.95, 1, along))
    section = dome(1 - side) - 0.18 * smoothstep(0.3, 0, side)
    drawn = Surface(
        height=0.3 + 0.025 * needle.row + 0.08 * along + 4.5 * width * section,
        albedo=mix(green, p.color_shoot * RGB(1, 1, 0.5), dead),
        roughness=0.46 + 0.2 * dead,
        alpha=stroke(across, width, at),
        occlusion=clamp(0.4 + 0.1 * needle.row + 0.6 * along),
    )
    near = (abs(along - 0.5) < 0.5) & (abs(across) < half_width + 0.5 * at.footprint)
    return when(grows & near, overlay(drawn, below), below)


class Needle(SpriteRecipe):
    """A conifer shoot with paired needles in rows all round it, and a bud at its tip."""

    pair_count: int = param.integer(11, 1, 24, "Pairs of needles in each row along the shoot.")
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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        angle = p.needle_angle * (PI / 180)
        top, last = p.shoot_length, p.needle_length * (1 - 0.8 * p.length_taper)
        widest = p.needle_length * sin(minimum(1.4 * angle + 0.15, PI / 2))
        # A shoot that would leave its cell is shrunk whole.
        fit = maximum((top + last) / 0.99, (widest + 0.03) / 0.48, 1.0)
        up = (1 - uv.v) * fit
        at = uv.scaled(fit).at((uv.u - 0.5) * fit - random(p.seed, 1, -0.1, 0.1) * up * (up - 0.7), up)
        out, bottom = abs(at.u), 0.07 * top
        step = (top - bottom) / p.pair_count

        def add_row(row: Field, below: Surface) -> Surface:
            # Rows that point toward or away from the eye look shorter, and closer to the shoot.
            splay = select(row < _ROWS_BEHIND, 0.7 + 0.33 * ((row + 2) % 3), 2.35 - 0.5 * row)
            slant = minimum(angle * splay, 1.5)
            shortening = select(row < _ROWS_BEHIND, 1.0, 1.45 - 0.17 * row)
            row_id = select(at.u > 0, scramble(p.seed, 2 * row + 1), scramble(p.seed, 2 * row))
            offset, sine, cosine = dice(row_id, 0), sin(slant), cos(slant)
            nearest = floor((at.v - bottom - out * (cosine / sine)) * (1 / step) - offset)

            def add_needle(pick: Field, below: Surface) -> Surface:
                index = nearest + pick
                own, grown = (row_id ^ to_int(index) * GOLDEN) * ROOT_3, (index + offset) * (1 / p.pair_count)
                own ^= own >> 15
                length = mix(p.needle_length, last, grown * grown) * shortening * dice(own, 0, 0.8, 1.0)
                local = at.at(out, at.v - bottom - (index + offset) * step).along(sine, cosine)
                # It may stray as far as the next needle's line, since only two are looked at.
                needle = _Needle(own, length, room=step * sine, youth=grown**3, row=row)
                return _add_needle(p, needle, local, below, (index >= 0) & (index < p.pair_count))

            # No needle at this height is longer than one that starts as far below it as any can.
            oldest = clamp((at.v - bottom - p.needle_length * cosine - step) / (top - bottom))
            longest = mix(p.needle_length, last, oldest * oldest) * shortening
            reach = sine * minimum(
                longest + step * cosine, (at.v - bottom + step + 2 * p.needle_width) / cosine
            )
            return when(out < reach + 2 * p.needle_width + at.du, loop(2, add_needle, below), below)

        def add_crown(index: Field, below: Surface) -> Surface:
            own = scramble(p.seed, index, 1)
            local = at.shifted(0, 0.5 * step - top).rotated(PI / 2 + (index - 2.5) * 0.27 * angle)
            needle = _Needle(own, last * dice(own, 0, 0.8, 1.0), room=0.1 * last + 0.02, youth=1.0, row=2.0)
            return _add_needle(p, needle, local, below, at.v > top - step)

        scales = noise(at.shifted(0, 1.5 * out), (130, 45), p.seed)
        bud = clamp((at.v - top) / (0.012 + 1.6 * p.shoot_width), -1, 1)
        swelling = 1.3 * sqrt(1 - bud * bud) * (1 - 0.3 * bud)
        width = p.shoot_width * maximum((1.25 - 0.5 * at.v / top) * (at.v < top), swelling)
        shoot = Surface(
            height=0.36 + 7 * width * dome(1 - out / maximum(width, 1e-5)) + 0.015 * scales,
            albedo=warm(p.color_shoot, 0.1 * (1 + bud)) * exp2(0.9 * scales - 0.2),
            roughness=0.75,
            alpha=stroke(at.u, width * (1 + 0.25 * scales), at),
        )
        crown = when(
            (at.v > top - step) & (out < last * sin(minimum(0.7 * angle + 0.25, PI / 2)) + 0.05),
            loop(6, add_crown, NOTHING),
            NOTHING,
        )
        behind = loop(_ROWS_BEHIND, add_row, crown)
        bare = when(out < 1.8 * p.shoot_width + at.du, overlay(shoot, behind), behind)
        full = loop(_ROWS - _ROWS_BEHIND, lambda row, below: add_row(row + _ROWS_BEHIND, below), bare)
        return replace(when(out < widest + 0.05, full, NOTHING), height_scale=0.1 * p.normal_strength / fit)
