"""The blade of a flower's petal."""

from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, dice
from texelier.catalog.parts.quick_noise import speckle, streaks
from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_3
from texelier.patterns import noise, visibility
from texelier.recipes import Inputs, Surface

_VEINS_A_SIDE = 5


class OnPetal(NamedTuple):
    """Where a texel lies on a petal."""

    id: Field
    out: Field
    """From the middle line, in half-widths."""
    along: Field
    fan: Field
    """The same all along each vein, and about ±1 at the margin."""
    pleats: Field
    outside: Field
    """Roughly the distance to the margin, negative inside."""


def petal_blade(petal: Inputs, uv: UV) -> Surface:
    """A petal that stands on (0.5, 1) and stays within 0 to 1, with its silhouette in `alpha`.

    `petal` holds the parameters of the `petal` generator: declare `petal: Petal = param.group(...)`, and pass
    `p.petal`, or `p.petal.replace(seed=...)` for one of its own. Move, turn and scale `uv` to place it.
    """
    place, near = place_on_petal(petal, scramble(petal.seed), uv)
    alpha = when(near, clamp(0.5 - place.outside / uv.footprint), 0.0)
    skin = when(alpha > 0, petal_skin(petal, place, uv.footprint), NOTHING)
    return replace(skin, alpha=alpha, height_scale=0.1 * petal.normal_strength)


def place_on_petal(petal: Inputs, own: Field, uv: UV) -> tuple[OnPetal, Field]:
    """The place on the petal with the scrambled id `own`, and a cheap test that holds wherever it is."""
    slimming = dice(own, 0, 1.0, 1.19)
    up = (1 - uv.v) * (dice(own, 1, 1.02, 1.09) * (1 / petal.length))
    lean = minimum(0.3 * petal.curl, 0.5 - 0.5 * petal.width) * dice(own, 2, -1, 1)
    out = (uv.u - 0.5 - lean * up * up) * (slimming * (2 / petal.width))
    skew = petal.asymmetry * dice(own, 3, -1, 1)
    peak = clamp(petal.peak + 0.5 * skew * clamp(out, -1, 1), 0.2, 0.92)
    fan = out / maximum(0.1 + up * (1.7 - 0.55 * up), 0.1)
    pleats = streaks(fan * 4.2 + 0.6 * up + 20, 0, own)

    frill = abs(fract(fan * 5.5 + 2 * pleats) - 0.5) * (4 * pleats)

    is_below = up < peak
    per_part = 1 / select(is_below, peak, 1 - peak)
    rise, cap = select(is_below, maximum(up * per_part, 0.0), 1.0), maximum(up - peak, 0.0) * per_part
    claw = (0.09 + 0.91 * rise * (0.55 + rise * (1.9 - 1.45 * rise))) * (1 - clamp(1 - 20 * up) ** 2)
    notch = clamp(1 - abs(out - skew) * (2.4 - 3 * petal.tip_notch)) ** 2
    crown = cap + cap * notch * per_part * petal.tip_notch * dice(own, 4, 0.5, 1.3)
    beyond = select(is_below, abs(out) - claw, sqrt(out * out + crown * crown) - 1)
    scale = mix(0.4 * petal.width, 0.85 * (1 - peak) * petal.length, minimum(crown * crown, 1.0))
    outside = maximum(scale * (beyond + (0.06 * pleats + 0.045 + 0.012 * frill) * rise * rise), -up)
    near = (abs(out) < minimum(0.2 + 1.7 * up / petal.peak, 1.0) + uv.du * (2 / petal.width)) & (up < 1.03)
    return OnPetal(own, out, up, fan, pleats, outside), near


def petal_skin(petal: Inputs, place: OnPetal, footprint: Value) -> Surface:
    own, out, along, fan, pleats, outside = place
    texel = footprint * (2 / petal.width)
    crumple = noise(UV(0.125 * fan + dice(own, 2), 0.25 * along, 0.125 * texel, 0.1 * texel), (34, 11), 0)
    grain = speckle(UV(out + 0.3 * along, along, texel, 0.4 * texel), (55, 130), own)
    fibres = streaks(fan * 42 + 1.5 * crumple + 0.25 * grain, texel * 42, own + 1) * clamp(2.5 * along - 0.2)

    # Veins fan out from the throat, and each forks twice on its way to the rim.
    phase = fan * _VEINS_A_SIDE + 0.2 * crumple + 0.5 * pleats * along
    vein = (to_int(floor(phase)) * GOLDEN ^ own) * ROOT_3
    aside, run = abs(phase - floor(phase) - 0.5), along + dice(vein, 4, -0.12, 0.12)
    aside = abs(abs(aside - 0.25 * smoothstep(0.2, 0.62, run)) - 0.125 * smoothstep(0.55, 0.95, run))
    veins = clamp(1 - aside * (9 + 9 * along)) ** 2 * dice(vein, 3, 0.5, 1.0)
    veins = mix(0.12, veins, visibility(texel * 45)) * minimum(1.25 - 0.7 * along, 5 * along)

    # The rim is crimped where the veins run out into it.
    from_margin = outside * (-2.3 / petal.width) + 0.02 * fibres
    blush = smoothstep(0.85, -0.1, from_margin + 0.2 * crumple)
    blush *= smoothstep(0.2, 0.85, along + 0.25 * pleats + 0.12 * fibres)
    color = mix(petal.color_base, petal.color_edge, blush)
    color = mix(petal.color_throat, color, smoothstep(0.03, 0.34, along + 0.07 * (veins + fibres + pleats)))
    # Light that passes through a fold or a vein twice comes out deeper in colour.
    deep = color * color * (0.86 / maximum(*color, 0.01))
    crease = abs(crumple) * along * along
    color = mix(color, deep, clamp(0.15 + 1.1 * veins - 0.4 * pleats - 0.14 * fibres - 0.25 * crumple))
    # The rim rolls over, and bruises here and there.
    rim = clamp(1 - from_margin * 7) ** 2
    color = mix(color, deep * petal.color_throat * 0.55, clamp(rim * rim * (0.15 + crumple + 0.5 * grain)))
    cup = 0.26 * out * out * smoothstep(1.5, 0.5, along) + 0.9 * (along - 0.45) ** 2 * (1.3 - along)
    folds = along * (0.07 * pleats * along + 0.035 * crumple + 0.003 * fibres) + 0.035 * crease
    return Surface(
        height=0.2 + (0.4 + petal.curl) * cup + folds - 0.005 * veins + 0.0012 * grain - 0.025 * rim,
        albedo=color * (0.89 + 0.035 * grain),
        roughness=0.6 + 0.08 * fibres + 0.06 * grain,
    )
