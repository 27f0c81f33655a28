from dataclasses import replace

from texelier.catalog.parts import NOTHING, backlit, leaf_stalk, overlay, pinnate_blade
from texelier.field import (
    PI,
    RGB,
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
    sqrt,
    when,
)
from texelier.patterns import dome, fill, line_noise, noise, stroke, vary
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_STALK = 0.03
_BARE = 0.14
"""The height up to which a whole frond's stem has no leaflets."""


def _leaflet(p: Inputs, at: UV) -> Surface:
    """A leaf drawn out into a strap, from the origin to v = 1, with a gently ruffled margin."""

    def half_width(along: Field) -> Field:
        taper: Field = (1 - along**4) ** p.tip_taper * p.width
        ruffle = 0.07 * line_noise(along, 11, p.seed) - 0.16 * along
        return (1.08 + ruffle) * along / sqrt(along * along + 0.007) * taper

    leaf = p.replace(
        color_base=p.color_base * RGB(0.9, 0.66, 0.7),
        color_edge=p.color_edge * RGB(0.8, 0.62, 0.4),
        midrib_width=p.midrib_width * 1.4,
        serration_strength=0.11 * minimum(p.vein_count, 1.0),
        vein_angle=maximum(3.8 - 4.2 * p.lobe_depth, 0.9),
        lobe_sharpness=0.25,
        venule_strength=0.38,
        micro_detail=0.3,
    )
    return pinnate_blade(leaf, at, half_width, p.width, stagger=0.03)


def _single(p: Inputs, uv: UV) -> Surface:
    """One leaflet, curved like a sickle, that hangs from the top of the cell."""
    sickle = random(p.seed, 1, -0.12, 0.12) * uv.v**3 + random(p.seed, 2, -0.16, 0.16) * uv.v * (1 - uv.v)
    at = uv.shifted(sickle - 0.5, -_STALK).scaled(1 / (0.98 - _STALK))
    return leaf_stalk(_leaflet(p, at), at, p.color_base * RGB(0.9, 0.66, 0.7), 0.05, 0.009)


def _stem_at(p: Inputs, up: Value) -> Field:
    return 0.5 + random(p.seed, 3, -0.3, 0.3) * (up * (up - 0.75) + 0.05)


def _add_leaflet(p: Inputs, uv: UV, index: Field, below: Surface) -> Surface:
    """Leaflets alternate up the stem. Toward its tip they are shorter, closer and swept further forward."""
    own, side = scramble(p.seed, index), 1 - 2 * (index % 2)
    rank = (floor(index / 2) + 0.3 * (index % 2) + random(own, 10, 0, 0.15)) / p.leaflet_pairs
    angle = p.leaflet_angle * (PI / 180)
    longest, last = minimum(0.46 / sin(angle), 0.55), mix(0.3, 0.02, p.narrowing)
    up = mix(_BARE, 0.98 - last, rank * (1 + 0.45 * p.narrowing * (1 - rank)))
    length = mix(longest, last, rank ** (2.4 - 1.3 * p.narrowing)) * minimum(0.8 + 2 * rank, 1.0)
    angle = angle * (1 - mix(0.85, 0.3, p.narrowing) * rank**2) + random(own, 11, -0.05, 0.05)
    length = minimum(length * random(own, 12, 0.9, 1.0), (0.985 - up) / maximum(cos(angle), 0.3))
    at = uv.shifted(-_stem_at(p, up), up - 1).rotated(side * angle - PI / 2).swapped().scaled(1 / length)
    # A fern's leaflets curve up toward the tip, and a palm's long ones droop.
    bow = side * (mix(-0.08, 0.1, p.narrowing) + random(own, 13, -0.06, 0.06))
    at = at.shifted(bow * at.v * at.v, 0).scaled(1 - 0.35 * rank * p.narrowing, 1)
    tint = vary(RGB(1, 1, 1), own, 0.18, 0.06) * (0.85 + 0.35 * rank)
    leaflet = _leaflet(
        p.replace(seed=own, color_base=p.color_base * tint, color_edge=p.color_edge * tint), at
    )
    roll = random(own, 14, -1.5, 1.5) * at.u
    lifted = replace(leaflet, height=0.3 + length * (leaflet.height - 0.3 + roll))
    near = (abs(at.u) < 1.2 * p.width + at.footprint) & (abs(at.v - 0.5) < 0.5)
    return when(near, overlay(lifted, below), below)


def _whole(p: Inputs, uv: UV) -> Surface:
    """Two rows of leaflets on a stem that stands on the bottom of the cell, brown at its foot."""
    leaflets = loop(2 * p.leaflet_pairs, lambda index, below: _add_leaflet(p, uv, index, below), NOTHING)
    up, top = 1 - uv.v, 0.98 - mix(0.3, 0.02, p.narrowing)
    across, width = uv.u - _stem_at(p, up), mix(0.008, 0.002, clamp(up / top))
    color = mix(RGB(0.07, 0.04, 0.015), p.color_edge * RGB(0.7, 0.5, 0.25), smoothstep(0, 0.4, up))
    stem = Surface(
        height=0.31 + 6 * width * dome(1 - abs(across) / width),
        albedo=color * (1 + 0.5 * noise(uv, (200, 40), p.seed)),
        roughness=0.6,
        alpha=stroke(across, width, uv) * fill(up - top, uv),
    )
    return overlay(stem, leaflets)


class Frond(SpriteRecipe):
    """One strap-shaped leaflet of a fern or palm, with paired veins, or a whole frond of them."""

    revision = 2
    tags = param.tags("fern palm foliage plant")

    color_base: Color = param.color(0.11, 0.3, 0.09, "Colour of the blade.")
    color_edge: Color = param.color(0.22, 0.42, 0.13, "Colour that the margin fades to.")
    width: float = param.number(
        0.13, 0.04, 0.3, "Half the blade's width, as a share of its length.", limit=(0.015, 0.3)
    )
    tip_taper: float = param.number(1.4, 0.4, 3, "Higher draws the tip out to a finer point.")
    midrib_width: float = param.number(0.16, 0.05, 0.5, "Thickness of the midrib.")
    vein_count: float = param.number(
        9.0, 0, 20, "Pairs of side veins. Every lobe has at least one.", limit=60
    )
    lobe_count: float = param.number(0.0, 0, 12, "Lobes along each side. 0 is unlobed.", limit=30)
    lobe_depth: float = param.number(
        0.0, 0, 0.6, "How far the gaps between lobes cut toward the midrib.", limit=1, needs="lobe_count"
    )
    blemishes: float = param.number(0.25, 0, 1, "How spotted and eaten the blade is. 0 is spotless.")
    normal_strength: float = param.normal_strength(1.3)
    whole: bool = param.switch(False, "Draws a stem with a row of leaflets on each side.", added=True)
    leaflet_pairs: int = param.integer(
        20, 6, 40, "Leaflets on each side of the stem.", limit=80, needs="whole", added=True
    )
    leaflet_angle: float = param.number(
        75.0, 25, 90, "Angle from the stem to the lowest leaflets, in degrees.", needs="whole", added=True
    )
    narrowing: float = param.number(
        1.0,
        0,
        1,
        "0 ends in a fan, as a palm does, and 1 in a point, as a fern does.",
        needs="whole",
        added=True,
    )

    presets = {
        "fern": {"lobe_count": 12, "lobe_depth": 0.6, "width": 0.17, "tip_taper": 1.7, "blemishes": 0},
        "palm": {"width": 0.06, "vein_count": 0, "midrib_width": 0.3, "tip_taper": 1.0},
        "lady_fern": {
            "whole": True,
            "lobe_count": 15,
            "lobe_depth": 0.85,
            "width": 0.085,
            "tip_taper": 1.5,
            "blemishes": 0.1,
        },
        "sword_fern": {
            "whole": True,
            "leaflet_pairs": 28,
            "leaflet_angle": 84,
            "width": 0.05,
            "vein_count": 16,
            "blemishes": 0.15,
            "color_base": (0.08, 0.22, 0.08),
        },
        "dead_bracken": {
            "whole": True,
            "leaflet_pairs": 14,
            "leaflet_angle": 68,
            "lobe_count": 12,
            "lobe_depth": 0.9,
            "width": 0.115,
            "color_base": (0.3, 0.13, 0.09),
            "color_edge": (0.22, 0.12, 0.08),
        },
        "coconut_palm": {
            "whole": True,
            "leaflet_pairs": 26,
            "leaflet_angle": 52,
            "narrowing": 0,
            "width": 0.022,
            "vein_count": 0,
            "midrib_width": 0.4,
            "tip_taper": 1.0,
            "blemishes": 0.1,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        frond = _whole(p, uv) if p.whole else _single(p, uv)
        return replace(backlit(frond), height_scale=0.1 * p.normal_strength)
