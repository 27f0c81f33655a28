from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING, Blade, backlit, leaf_skin, leaf_stalk
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    atan2,
    clamp,
    fract,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import cover, dome, noise, stroke, vary, visibility
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class _Fan(NamedTuple):
    """How the lobes are spread. Angles are in radians from the middle vein."""

    spacing: Field
    middle: Field
    """The index of the middle lobe."""
    closed: Field
    """Where the blade closes onto the stalk, some way past its outermost lobes."""


class _Lobe(NamedTuple):
    number: Field
    id: Field
    axis: Field
    stagger: Field
    """How far the side veins of this half are moved along the main one."""


def _fan(p: Inputs) -> _Fan:
    fan, middle = p.fan_angle * (PI / 180), 0.5 * (p.lobe_count - 1)
    spacing = minimum(2 * fan / (p.lobe_count - 0.8), 1.9 * fan**0.3)
    return _Fan(
        spacing * random(p.seed, 3, 0.9, 1.03),
        middle,
        minimum(maximum(middle * spacing, 0.7 * fan) + 0.75 + 2.6 * p.base_notch, 3.3),
    )


def _lobe(p: Inputs, fan: _Fan, turn: Field) -> _Lobe:
    index = clamp(rounded(turn / fan.spacing + fan.middle), 0.0, 2 * fan.middle)
    own, axis = scramble(p.seed, index), (index - fan.middle) * fan.spacing
    return _Lobe(index, own, axis, select(turn < axis, random(own, 1), random(own, 2)))


def _side_veins(lobe: _Lobe, across: Field, radius: Field) -> Field:
    """Whole on each vein that branches from the lobe's main one."""
    return (radius - abs(across) * (0.7 + 0.03 / (abs(across) + 0.03))) * 7.5 + lobe.stagger


def _teeth(phase: Field) -> Field:
    """0 on each point, and 1 in the notch below the next."""
    return minimum(fract(phase) / 0.28, (1 - fract(phase)) / 0.72)


def _outline(p: Inputs, fan: _Fan, lobe: _Lobe, polar: UV, mottle: Field) -> Field:
    """Each lobe is as long as it grew. Its side veins end in large teeth, with small ones between."""
    angle, depth = polar.u / maximum(polar.v, 1e-4), p.lobe_depth * random(p.seed, 4, 0.85, 1.1)
    off = minimum(abs(angle - lobe.axis) * (2 / fan.spacing), 1.0)
    cut = off * (0.62 + off * off * (1.2 - 0.82 * off * off))
    plain = (1 - 0.09 * minimum(abs(angle) * 3, 1.0) * (1 - depth)) / (1 + 0.2 * angle * angle)
    plain *= sqrt(clamp((fan.closed - abs(angle)) * 1.1)) * (1 + random(p.seed, 5, -0.06, 0.06) * angle)
    reach = plain * (1 - minimum(depth, 0.82) * mix(random(lobe.id, 0, -0.05, 0.35), 1.1, cut))
    rank = _side_veins(lobe, (angle - lobe.axis) * polar.v, polar.v)
    teeth = 0.75 * _teeth(rank) + (0.3 + 0.4 * mottle) * _teeth(3 * rank)
    teeth = mix(0.5, teeth, visibility(polar.footprint * 50))
    toothed: Field = reach * (1 - teeth * p.serration_strength * minimum(off * 2.5, 0.9) * (0.4 + depth))
    return polar.v - toothed


def _palmate_blade(p: Inputs, fan: _Fan, at: UV) -> Surface:
    """The main veins wander out from the stalk, and the blade is pleated between them."""
    drift, mottle, radius = noise(at, 4, p.seed), noise(at, 19, p.seed + 11), at.radius
    turn = atan2(at.u, at.v) + 0.06 * drift
    lobe, polar = _lobe(p, fan, turn), at.at(turn * radius, radius)
    across = (turn - lobe.axis) * radius + 0.003 * mottle * minimum(4 * radius, 1.0)
    rank = _side_veins(lobe, across, radius)
    # Side veins thin out before they meet those of the next lobe.
    beyond = abs(turn) > fan.middle * fan.spacing
    share = minimum(abs(across) / mix(0.5 * fan.spacing * radius + 1e-4, 0.35, beyond), 1.0)
    rib = p.vein_width * 0.17 * clamp(1.15 - radius * (1 + 0.2 * lobe.axis**2)) / (1 + 0.3 * lobe.axis**2)
    to_side = abs(rank - rounded(rank)) * 0.1 + 0.03 * smoothstep(0.16, 0.08, radius)
    side_width = (0.0012 + 0.3 * rib) * sqrt(1 - share)
    folds = radius * (0.75 - 0.7 * radius + 0.25 * share * (2 - share)) + 0.12 * drift
    blade = Blade(
        at=at,
        mesh=UV(across * 27 + 13 * lobe.number, rank * 2.4 + 17 * lobe.number, at.du * 27, at.dv * 27),
        veins=maximum(stroke(across, rib, at, 0.002), 0.8 * stroke(to_side, side_width, at, 0.001)),
        from_veins=minimum(maximum(abs(across) - rib, 0.0), mix(to_side + 0.006, 0.04, share**4)),
        from_margin=-0.7 * _outline(p, fan, lobe, polar, mottle),
        form=0.25 + folds + 2.5 * rib * dome(1 - abs(across) / (rib + 1e-4)),
        drift=drift,
        mottle=mottle,
    )
    base, edge = vary(p.color_base, p.seed, 0.2, 0.08) * 0.85, p.color_edge * RGB(0.8, 0.72, 0.35)
    withering = clamp(p.withering * random(p.seed, 6, 0.7, 1.3))
    skin = leaf_skin(blade, p.seed, base, edge, blemishes=p.blemishes, withering=withering)
    alpha = cover(lambda point: _outline(p, fan, lobe, point, mottle), polar)
    return when(alpha > 0, replace(skin, alpha=alpha * skin.alpha), NOTHING)


class Broadleaf(SpriteRecipe):
    """A palmate leaf, like a maple's or a vine's, with veins fanning from the stalk."""

    revision = 2
    tags = param.tags("foliage plant tropical")

    color_base: Color = param.color(0.13, 0.26, 0.08, "Colour of the blade.")
    color_edge: Color = param.color(0.28, 0.38, 0.12, "Colour that the margin fades to.")
    lobe_count: int = param.integer(5, 1, 9, "Lobes, each with a main vein.", limit=13)
    lobe_depth: float = param.number(0.34, 0, 0.8, "How far the gaps between lobes cut toward the stalk.")
    fan_angle: float = param.number(78.0, 30, 110, "Half the angle that the lobes fan over, in degrees.")
    radius: float = param.number(0.92, 0.3, 1, "Size of the blade. 1 fills the cell.")
    base_notch: float = param.number(0.18, 0, 0.5, "Higher makes the base more heart-shaped.")
    vein_width: float = param.number(0.05, 0.01, 0.2, "Thickness of the main veins.")
    petiole_length: float = param.number(
        0.1, 0, 0.3, "Length of the stalk beyond the blade, as a share of the cell.", label="Stalk length"
    )
    serration_strength: float = param.number(0.12, 0, 0.35, "Depth of the teeth. 0 is a smooth margin.")
    blemishes: float = param.number(0.35, 0, 1, "How spotted and eaten the blade is. 0 is spotless.")
    withering: float = param.number(
        0.0, 0, 1, "0 is fresh, 0.3 is yellow, and from 0.6 it is brown.", added=True
    )
    normal_strength: float = param.normal_strength(1.4)

    presets = {
        "maple": {
            "lobe_count": 7,
            "lobe_depth": 0.65,
            "fan_angle": 110,
            "serration_strength": 0.08,
            "vein_width": 0.03,
            "color_base": (0.6, 0.06, 0.07),
            "color_edge": (0.55, 0.2, 0.03),
        },
        "ivy": {
            "fan_angle": 100,
            "lobe_depth": 0.38,
            "serration_strength": 0,
            "base_notch": 0.2,
            "blemishes": 0,
            "color_base": (0.04, 0.1, 0.07),
            "color_edge": (0.03, 0.08, 0.025),
        },
        "hazel": {"lobe_depth": 0, "base_notch": 0.45, "serration_strength": 0.1},
        "vine": {"fan_angle": 105, "lobe_depth": 0.25, "base_notch": 0.45, "serration_strength": 0.2},
        "fallen_maple": {
            "fan_angle": 100,
            "lobe_depth": 0.36,
            "serration_strength": 0.22,
            "blemishes": 0.4,
            "withering": 0.55,
            "variant_rows": 3,
            "variant_cols": 3,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        fan = _fan(p)
        shoulders = 0.26 * smoothstep(1.5, 2.9, fan.closed)
        size = p.radius * minimum(0.68, (0.97 - p.petiole_length) / (1.05 + shoulders))
        stalk = p.petiole_length / size + shoulders
        hung = uv.shifted(-0.5, 0).scaled(1 / size).shifted(0, -stalk)
        at = hung.shifted(hung.v * abs(hung.v) * random(p.seed, 1, -0.12, 0.12), 0)
        near = (at.radius < 0.8 + 0.3 * at.v) & (at.v > -0.06 - 1.3 * shoulders)
        blade = when(near, _palmate_blade(p, fan, at), NOTHING)
        swung = at.shifted(at.v * at.v * random(p.seed, 2, -0.4, 0.4), 0)
        color = mix(p.color_base, RGB(0.14, 0.0, 0.02), 0.25 + 0.75 * smoothstep(0.1, 0.7, p.withering))
        stalked = leaf_stalk(blade, swung, color, stalk, 0.012 + 0.06 * p.vein_width)
        return replace(backlit(stalked), height_scale=0.1 * size * p.normal_strength)
