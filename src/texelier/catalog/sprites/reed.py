from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice, overlay
from texelier.catalog.parts.quick_noise import speckle, streaks
from texelier.catalog.parts.straps import Clump, Strap, add_strap, colored
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    fract,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    to_float,
    when,
)
from texelier.field.hashing import GOLDEN
from texelier.patterns import box, dome, fill, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _cattail(p: Inputs, at: UV, own: Field, height: Field) -> tuple[Surface, Field]:
    """A stalk that rises from the origin to a velvet head and a bare spike, and how far aside it reaches."""
    half_length = minimum(0.5 * p.catkin_length * dice(own, 1, 0.75, 1.05), 0.3 * height)
    head_at = at.shifted(0, half_length * 1.7 - height)
    nap = speckle(at, (640, 560), own) + 0.6 * speckle(at, (270, 230), own + 2)
    blotch = speckle(at, (120, 75), own + 1)
    swell = streaks(at.v * 24, 0, own)
    radius = minimum(p.catkin_width * (dice(own, 2, 0.82, 1.0) + 0.13 * swell - 0.6 * head_at.v), half_length)
    # Ripe seed bursts out through the pile on one side, in a ragged tuft.
    burst = head_at.shifted(radius * dice(own, 3, -1, 1) * 1.2, half_length * dice(own, 4, -0.8, 0.5))
    ripe = dice(own, 0, -0.1, 1.1) - hypot(burst.u * 0.6, burst.v * 0.4) / (radius + 1e-4)
    fluff = smoothstep(0, 0.8, ripe + 0.3 * blotch + 0.25 * nap)
    fuzz = 0.17 * nap + 0.04 * blotch + fluff * (0.45 + 0.25 * nap)
    inside = radius * fuzz - box(head_at, radius, half_length, 0.8 * radius)
    plump = dome(inside / (radius + 1e-4))
    # The pile is dark where the eye looks down into it, and pale where it is seen from the side.
    pile = 0.25 + 1.2 * (1 - plump) + 0.8 * nap + 0.2 * blotch + 0.25 * swell + dice(own, 3, 0, 0.2)
    velvet = p.color_catkin * mix(RGB(0.07, 0.055, 0.06), RGB(0.62, 0.55, 0.55), maximum(pile, 0.0))
    head = Surface(
        height=0.5 + 5 * radius * plump + 0.004 * nap + 0.003 * blotch + 0.015 * fluff,
        albedo=mix(velvet, (p.color_catkin + RGB(0.3, 0.31, 0.25)) * (1 + 0.5 * nap), 0.9 * fluff),
        roughness=1.0,
        alpha=fill(-inside, at, 0.12 * radius) * minimum(200 * half_length, 1.0),
    )
    is_spike = head_at.v > 0
    taper = select(is_spike, 0.3 + 5 * (height - at.v) + 0.3 * nap + 0.3 * blotch, 1.3 - 0.5 * at.v)
    width = (0.002 + 0.14 * p.blade_width) * taper
    green = mix(p.color_base, p.color_tip, 0.1 + 0.5 * at.v) * RGB(0.75, 0.72, 0.45)
    green = mix(green, p.color_catkin, clamp(0.2 + 0.5 * swell + 0.3 * blotch))
    stalk = Surface(
        height=0.49 + 6 * width * dome(1 - abs(at.u) / maximum(width, 1e-4)),
        albedo=select(is_spike, p.color_catkin + RGB(0.04, 0.05, 0.03), green) * (1 + 0.35 * nap),
        roughness=0.55,
        alpha=stroke(at.u, maximum(width, 0.0), at) * fill(at.v - height, at),
    )
    bulge = select(abs(head_at.v) < half_length + 0.02, p.catkin_width * 1.8, 0.0)
    return overlay(head, stalk), select(
        at.v < height + at.dv, bulge + 0.25 * p.blade_width + 0.005 + at.du, -1.0
    )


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
            "color_tip": (0.62, 0.44, 0.24),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.at(uv.u - 0.5, 1 - uv.v)
        low, high = minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max)
        start, spread = random(p.seed), minimum(0.045 * (p.blade_count - 1), 0.3)
        farthest = 2.6 * (0.02 + p.lean)

        def root(shoot: Field) -> Field:
            return (fract(start + shoot * 0.618) - 0.5) * spread

        def add_leaf(index: Field, below: Clump) -> Clump:
            pair, side, own = index >> 1, 1 - 2 * to_float(index & 1), scramble(p.seed, index)
            is_tall = pair < p.blade_count
            foot = root(select(is_tall, pair, pair - p.blade_count)) + 0.4 * side * p.blade_width
            height = mix(low, high, dice(own, 0)) * select(is_tall, 0.98, 1.2 - 0.38 * pair / p.blade_count)
            lean = dice(own, 2, 0.15, 1.0) ** 2 * select(is_tall, 0.8, 1.0)
            leaf = Strap(
                id=own * GOLDEN,
                root=foot,
                side=side,
                reach=minimum(farthest * lean, 0.6 * height, 0.45 - 0.5 * p.blade_width - side * foot),
                rise=height,
                arch=lean * dice(own, 3, 0.3, 1.0),
                half_width=p.blade_width * dice(own, 4, 0.45, 0.68),
                taper=lambda grown: 1 - clamp(1 - (1 - grown) * (1 / p.tip_fraction)) ** 2,
                withered=1.3 * dice(own, 1) ** 10 + dice(own, 3, -0.1, 0.1),
                nearness=(pair + 1) * (0.5 / p.blade_count),
            )
            return add_strap(leaf, at, below)

        def add_cattail(index: Field, below: Surface) -> Surface:
            own = scramble(p.seed, index, 1)
            sway = p.lean * (dice(own, 0, -0.3, 0.3) + root(index) / (spread + 0.01))
            height = mix(high, low, 0.75 * fract(index * 0.382)) * dice(own, 4, 0.95, 0.99)
            upright = at.shifted(-root(index) - sway * at.v * (0.5 + 0.5 * at.v), 0)
            cattail, reach = _cattail(p, upright, own, height)
            return when(abs(upright.u) < reach, overlay(cattail, below), below)

        reach = (
            0.5 * spread + 1.5 * p.blade_width + at.du + 0.02 + farthest * minimum(at.v / (0.36 * low), 1.0)
        )
        clump = when(abs(at.u) < reach, loop(4 * p.blade_count, add_leaf, Clump()), Clump())
        living, straw = RGB(0.6, 0.78, 0.52), mix(p.color_catkin, p.color_tip, 0.5) * RGB(1.12, 1.02, 1.0)
        skin = colored(clump, at, p.seed, p.color_base * living, p.color_tip * living, straw)
        leaves = when(clump.alpha > 0, skin, NOTHING)
        whole_clump = loop(rounded(p.catkin_share * p.blade_count + 0.25), add_cattail, leaves)
        return replace(whole_clump, height_scale=0.1 * p.normal_strength)
