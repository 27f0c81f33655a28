from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice, overlay
from texelier.catalog.parts.straps import Strap, add_strap
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    when,
)
from texelier.patterns import box, dome, fill, noise, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _cattail(p: Inputs, at: UV, own: Field, height: Field, below: Surface) -> Surface:
    """A round stalk that rises from the origin, with a velvet head and a bare spike above that."""
    half_length = minimum(0.5 * p.catkin_length * dice(own, 1, 0.75, 1.05), 0.3 * height)
    head_at = at.shifted(0, half_length * 1.7 - height)
    nap, blotch = noise(at, (330, 300), own), noise(at, (40, 22), own + 1)
    radius = minimum(p.catkin_width * dice(own, 2, 0.85, 1.05), half_length)
    inside = -box(head_at, radius, half_length, 0.9 * radius) + radius * (0.04 * nap + 0.04 * blotch)
    plump = dome(inside / (radius + 1e-4))
    velvet = exp2(0.45 * nap + 0.3 * blotch + 0.5 * (1 - plump) + dice(own, 3, -0.3, 0.2))
    head = Surface(
        height=0.5 + 8 * radius * plump + 0.0015 * nap,
        albedo=p.color_catkin * RGB(0.46, 0.37, 0.35) * velvet,
        roughness=0.95,
        alpha=fill(-inside, at) * minimum(200 * half_length, 1.0),
    )
    is_spike = head_at.v > 0
    taper = select(is_spike, 0.4 + 4 * (height - at.v) + 0.2 * nap, 1.3 - 0.5 * at.v)
    width = (0.002 + 0.14 * p.blade_width) * taper
    green = mix(p.color_base, p.color_tip, 0.2 + 0.6 * at.v) * RGB(0.8, 0.8, 0.5)
    stalk = Surface(
        height=0.49 + 6 * width * dome(1 - abs(at.u) / maximum(width, 1e-4)),
        albedo=select(is_spike, p.color_catkin + RGB(0.1, 0.1, 0.05), green) * (1 + 0.25 * blotch),
        roughness=0.55,
        alpha=stroke(at.u, maximum(width, 0.0), at) * fill(at.v - height, at),
    )
    bulge = select(abs(head_at.v) < half_length + 0.01, p.catkin_width * 1.2, 0.0)
    near = abs(at.u) < bulge + 0.25 * p.blade_width + 0.005 + at.du
    return when(near, overlay(head, overlay(stalk, below)), below)


class Reed(SpriteRecipe):
    """A clump of upright, strap-like leaves, some with a cattail head."""

    blade_count: int = param.integer(6, 1, 12, "Shoots, each with two tall leaves and two short ones.")
    color_base: Color = param.color(0.1, 0.16, 0.06, "Colour near the water.")
    color_tip: Color = param.color(0.38, 0.44, 0.16, "Colour of the tips.")
    color_catkin: Color = param.color(0.24, 0.13, 0.05, "Colour of the heads.")
    blade_width: float = param.number(0.022, 0.008, 0.08, "Width of a leaf, as a share of the cell.")
    height_min: float = param.number(0.62, 0.3, 1, "Height of the shortest shoot, as a share of the cell.")
    height_max: float = param.number(0.98, 0.3, 1, "Height of the tallest shoot.")
    lean: float = param.number(0.09, 0, 0.3, "How far the shoots lean to the side.")
    tip_fraction: float = param.number(0.28, 0.05, 0.8, "Share of a leaf over which it tapers.")
    catkin_share: float = param.number(0.4, 0, 1, "Share of the shoots that have a head.")
    catkin_length: float = param.number(0.2, 0, 0.4, "Length of a head.")
    catkin_width: float = param.number(0.022, 0.005, 0.06, "Half the width of a head.")
    normal_strength: float = param.normal_strength(1.2)

    presets = {
        "iris": {
            "catkin_share": 0,
            "blade_count": 4,
            "blade_width": 0.05,
            "tip_fraction": 0.5,
            "color_tip": (0.24, 0.38, 0.16),
        },
        "winter": {
            "catkin_share": 0.7,
            "lean": 0.14,
            "color_base": (0.3, 0.18, 0.11),
            "color_tip": (0.7, 0.42, 0.25),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.at(uv.u - 0.5, 1 - uv.v)
        low, high = minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max)
        wear, start = noise(at, (45, 7), p.seed), random(p.seed)
        spread = minimum(0.045 * (p.blade_count - 1), 0.3)

        def root(shoot: Field) -> Field:
            return (fract(start + shoot * 0.618) - 0.5) * spread

        def add_leaves(index: Field, below: Surface) -> Surface:
            is_tall = index < p.blade_count
            foot = root(select(is_tall, index, index - p.blade_count))
            is_right = at.u > foot
            own = scramble(p.seed, 2 * index + is_right)
            look, outward = scramble(own), select(is_right, foot, -foot)
            stature = select(is_tall, 0.99, 1.2 - 0.38 * index / p.blade_count)
            height = mix(low, high, dice(own, 0)) * stature
            farthest = (0.02 + p.lean) * select(is_tall, 2.0, 2.6)
            reach = farthest * dice(own, 2, 0.15, 1.0) ** 2

            def color(grown: Field) -> RGB:
                green: RGB = mix(p.color_base, p.color_tip, grown * height * dice(look, 0, 0.5, 1.1))
                green *= RGB(0.62, 0.8, 0.55)
                browned = smoothstep(0, 0.2, grown + 0.1 * wear - 1.1 + 1.3 * dice(look, 1) ** 10)
                sheath = smoothstep(dice(look, 2, 0.08, 0.3), 0, at.v + 0.05 * wear)
                straw: RGB = mix(p.color_catkin, p.color_tip, 0.5) * RGB(1.1, 1.0, 0.7)
                return mix(green, straw, maximum(browned, 0.8 * sheath)) * (1 + 0.25 * wear)

            leaf = Strap(
                id=look,
                reach=minimum(reach, 0.6 * height, 0.45 - 0.5 * p.blade_width - outward),
                rise=height,
                arch=dice(own, 3, 0.4, 1.0),
                half_width=p.blade_width * dice(own, 4, 0.45, 0.68),
                taper=lambda grown: 1 - clamp(1 - (1 - grown) / p.tip_fraction) ** 2,
                color=color,
                nearness=0.5 * (index + 1) / p.blade_count,
            )
            out = abs(at.u - foot)
            limit = 1.5 * p.blade_width + at.du + farthest * minimum(at.v / (stature * low), 1.0)
            within = (at.v < stature * high + 0.02) & (out < limit)
            return when(within, add_strap(leaf, at.at(out, at.v), below), below)

        def add_cattail(index: Field, below: Surface) -> Surface:
            own = scramble(p.seed, index, 1)
            sway = p.lean * (dice(own, 0, -0.3, 0.3) + root(index) / (spread + 0.01))
            height = mix(high, low, 0.75 * fract(index * 0.382)) * dice(own, 4, 0.95, 0.99)
            upright = at.shifted(-root(index) - sway * at.v * (0.5 + 0.5 * at.v), 0)
            return _cattail(p, upright, own, height, below)

        leaves = loop(2 * p.blade_count, add_leaves, NOTHING)
        clump = loop(rounded(p.catkin_share * p.blade_count + 0.25), add_cattail, leaves)
        return replace(clump, height_scale=0.1 * p.normal_strength)
