from dataclasses import replace

from texelier.catalog.parts import Strap, backlit, overlay, tuft
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    floor,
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
    when,
)
from texelier.patterns import box, dome, fill, line_noise, noise, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_LIVING = RGB(0.6, 0.78, 0.52)


def _spread(p: Inputs) -> Field:
    return minimum(0.04 * (p.blade_count - 1), 0.3)


def _root(p: Inputs, shoot: Field) -> Field:
    return (fract(random(p.seed) + shoot * 0.618) - 0.5) * _spread(p)


def _height(p: Inputs, share: Value) -> Field:
    return mix(minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max), share)


def _leaf(p: Inputs, index: Field) -> Strap:
    """Each shoot has a tall pair of leaves, then a short pair, and at its foot one dead from last year."""
    pair, side, own = floor(index / 2), 1 - 2 * (index % 2), scramble(p.seed, index)
    is_tall, is_old = pair < p.blade_count, pair >= 2 * p.blade_count
    foot = _root(p, select(is_old, index, pair % p.blade_count)) + 0.25 * side * p.blade_width
    stature = select(
        is_tall, 0.98, select(is_old, random(own, 5, 0.07, 0.25), 1.2 - 0.38 * pair / p.blade_count)
    )
    height = _height(p, random(own, 0)) * stature
    lean = select(is_old, 1.0, random(own, 2, 0.15, 1.0) ** 2 * select(is_tall, 0.85, 1.1))
    reach = minimum(2.6 * (0.02 + p.lean) * lean, select(is_old, 1.6, 0.6) * height)

    def taper(grown: Field) -> Field:
        """The foot is rolled into a sheath."""
        return minimum(0.4 + 3 * grown, 1.0) * (1 - clamp(1 - (1 - grown) / p.tip_fraction) ** 2)

    return Strap(
        id=own,
        root=foot,
        side=side,
        reach=minimum(reach, 0.45 - 0.5 * p.blade_width - side * foot),
        rise=height,
        arch=minimum(lean * random(own, 3, 0.3, 1.2), 1.0),
        half_width=p.blade_width * random(own, 4, 0.4, 0.65) * select(is_old, 0.55, 1.0),
        taper=taper,
        withered=select(is_old, 1.3, 1.3 * random(own, 1) ** 10 + random(own, 6, -0.1, 0.1)),
        nearness=select(is_old, 0.3, (pair + 1) * (0.5 / p.blade_count)),
    )


def _head(p: Inputs, at: UV, own: Field, half_length: Field, nap: Field, blotch: Field) -> Surface:
    """A sausage of brown velvet round the origin. Ripe seed may burst out through it in a ragged tuft."""
    swell = line_noise(at.v, 20, own)
    radius = minimum(p.catkin_width * (random(own, 2, 0.75, 1.0) + 0.1 * swell - 0.6 * at.v), half_length)
    burst = at.shifted(radius * random(own, 3, -1.2, 1.2), half_length * random(own, 4, -0.8, 0.5))
    ripe = random(own, 5, -0.6, 1.1) - hypot(burst.u * 0.6, burst.v * 0.3) / (radius + 1e-4)
    fluff = smoothstep(0, 0.8, ripe + 0.3 * blotch + 0.25 * nap)
    fuzz = 0.17 * nap + 0.04 * blotch + fluff * (0.45 + 0.25 * nap)
    inside = radius * fuzz - box(at, radius, half_length, 0.9 * radius)
    plump = dome(inside / (radius + 1e-4))
    # The pile is dark where the eye looks down into it, and pale where it is seen from the side.
    pile = 0.3 + 0.8 * (1 - plump) + 0.6 * nap + 0.2 * blotch + 0.25 * swell + random(own, 6, 0, 0.2)
    velvet = p.color_catkin * mix(RGB(0.07, 0.055, 0.06), RGB(0.62, 0.55, 0.55), maximum(pile, 0.0))
    return Surface(
        height=0.5 + 5 * radius * plump + 0.004 * nap + 0.003 * blotch + 0.015 * fluff,
        albedo=mix(velvet, (p.color_catkin + RGB(0.3, 0.31, 0.25)) * (1 + 0.5 * nap), 0.9 * fluff),
        roughness=1.0,
        alpha=fill(-inside, at, 0.12 * radius) * minimum(200 * half_length, 1.0),
    )


def _add_cattail(p: Inputs, ground: UV, index: Field, below: Surface) -> Surface:
    """A stalk that rises to a head, and on to the bare spike that carried the pollen."""
    own, root = scramble(p.seed, index, 1), _root(p, index)
    sway = p.lean * (random(own, 0, -0.45, 0.45) + root / (_spread(p) + 0.01))
    height = _height(p, 1 - 0.75 * fract(index * 0.382)) * random(own, 7, 0.93, 0.99)
    at = ground.shifted(-root - sway * ground.v * (0.4 + 0.6 * ground.v), 0)
    half_length = minimum(0.5 * p.catkin_length * random(own, 1, 0.75, 1.05), 0.3 * height)
    head_at = at.shifted(0, half_length * 1.8 - height)
    nap, blotch = noise(at, 430, own) + 0.6 * noise(at, 190, own + 2), noise(at, (90, 55), own + 1)

    is_spike = head_at.v > 0
    taper = select(is_spike, 0.3 + 5 * (height - at.v) + 0.3 * (nap + blotch), 1.2 - 0.45 * at.v)
    width = maximum((0.002 + 0.14 * p.blade_width) * taper, 0.0)
    green = mix(p.color_base, p.color_tip, 0.1 + 0.5 * at.v) * RGB(0.75, 0.72, 0.45)
    green = mix(green, p.color_catkin, clamp(0.2 + 0.3 * blotch + smoothstep(0.2, 0, at.v) * 0.6))
    stalk = Surface(
        height=0.49 + 6 * width * dome(1 - abs(at.u) / maximum(width, 1e-4)),
        albedo=select(is_spike, p.color_catkin + RGB(0.04, 0.05, 0.03), green) * (1 + 0.35 * nap),
        roughness=0.55,
        alpha=stroke(at.u, width, at) * fill(at.v - height, at),
    )
    bulge = select(abs(head_at.v) < half_length + 0.02, p.catkin_width * 1.8, 0.0)
    near = (at.v < height + at.dv) & (abs(at.u) < bulge + 0.25 * p.blade_width + 0.005 + at.du)
    return when(near, overlay(overlay(_head(p, head_at, own, half_length, nap, blotch), stalk), below), below)


class Reed(SpriteRecipe):
    """A clump of upright, strap-like leaves, some with a cattail head."""

    revision = 2
    tags = param.tags("cattail rush marsh foliage")

    blade_count: int = param.integer(
        6, 1, 12, "Shoots, each with two tall leaves and two short ones.", limit=40, label="Shoots"
    )
    color_base: Color = param.color(0.1, 0.16, 0.06, "Colour near the water.")
    color_tip: Color = param.color(0.38, 0.44, 0.16, "Colour of the tips.")
    color_catkin: Color = param.color(0.24, 0.13, 0.05, "Colour of the heads.")
    blade_width: float = param.number(0.022, 0.008, 0.08, "Width of a leaf, as a share of the cell.")
    height_min: float = param.number(0.62, 0.3, 1, "Height of the shortest shoot, as a share of the cell.")
    height_max: float = param.number(0.98, 0.3, 1, "Height of the tallest shoot.")
    lean: float = param.number(0.09, 0, 0.3, "How far the shoots lean to the side.")
    tip_fraction: float = param.number(0.28, 0.05, 0.8, "Share of a leaf over which it tapers.")
    catkin_share: float = param.number(0.4, 0, 1, "Share of the shoots that have a head.")
    catkin_length: float = param.number(0.2, 0, 0.4, "Length of a head.", needs="catkin_share")
    catkin_width: float = param.number(0.022, 0.005, 0.06, "Half the width of a head.", needs="catkin_share")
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
        straw = mix(p.color_catkin, p.color_tip, 0.5) * RGB(1.12, 1.02, 1.0)
        leaves = tuft(
            at,
            5 * p.blade_count,
            p.seed,
            lambda index: _leaf(p, index),
            base=p.color_base * _LIVING,
            tip=p.color_tip * _LIVING,
            straw=straw,
        )
        heads = rounded(p.catkin_share * p.blade_count + 0.25)
        clump = loop(heads, lambda index, below: _add_cattail(p, at, index, below), backlit(leaves))
        return replace(clump, height_scale=0.1 * p.normal_strength)
