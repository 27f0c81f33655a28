"""The blade of a flower's petal."""

from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, turned_over
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import fill, noise, visibility
from texelier.recipes import Inputs, Surface

_VEINS_A_SIDE = 6


class _Place(NamedTuple):
    """Where a texel lies on a petal."""

    out: Field
    """From the middle line, in half-widths."""
    along: Field
    fan: Field
    """The same all along each vein, and about ±1 at the margin."""
    pleats: Field
    outside: Field
    """Roughly the distance to the margin, negative inside."""


def _place(petal: Inputs, own: Field, at: UV) -> _Place:
    """A narrow claw widens to the peak and rounds off in a notched, ruffled crown. `at` is `out`, `along`."""
    out, up = at.u, at.v
    skew = petal.asymmetry * random(own, 3, -1, 1)
    peak = clamp(petal.peak + random(own, 5, -0.1, 0.05) + 0.7 * skew * clamp(out, -1, 1), 0.2, 0.92)
    fan = out / maximum(0.1 + up * (1.7 - 0.55 * up), 0.1)
    # Pleats are too broad to alias, so they never fade.
    pleats = noise(UV(fan + 0.15 * up, up, to_float(0), to_float(0), (8, 8)), (2.8, 0.6), own)
    frill = abs(fract(fan * 4.5 + 2.5 * pleats) - 0.5) * clamp(0.4 + 3 * pleats)

    is_below = up < peak
    per_part = 1 / select(is_below, peak, 1 - peak)
    rise, cap = select(is_below, maximum(up * per_part, 0.0), 1.0), maximum(up - peak, 0.0) * per_part
    swell = mix(rise * rise * (3 - 2 * rise), rise * (2 - rise), random(own, 6, 0.4, 1.0))
    claw = (0.07 + 0.93 * swell) * (1 - clamp(1 - 25 * up) ** 2)
    notch = clamp(1 - abs(out - 1.5 * skew) * (random(own, 7, 2.2, 5.0) - 3 * petal.tip_notch)) ** 2
    crown = cap + cap * notch * per_part * petal.tip_notch * random(own, 4, 0.3, 1.6)
    beyond = select(is_below, abs(out) - claw, hypot(out, crown) - 1)
    scale = mix(0.4 * petal.width, 0.85 * (1 - peak) * petal.length, minimum(crown * crown, 1.0))
    ruffle = (0.05 + 0.07 * pleats + 0.05 * frill) * rise * rise
    return _Place(out, up, fan, pleats, maximum(scale * (beyond + maximum(ruffle, 0.0)), -up))


def _veins(place: _Place, own: Field, wander: Field, texel: Field) -> Field:
    """Veins fan out from the throat, and each forks twice on its way to the rim."""
    along = place.along
    phase = place.fan * _VEINS_A_SIDE + wander + 0.5 * place.pleats * along
    vein = scramble(own, phase)
    aside, run = abs(fract(phase) - 0.5), along + random(vein, 0, -0.15, 0.15)
    aside = abs(abs(aside - 0.25 * smoothstep(0.2, 0.62, run)) - 0.125 * smoothstep(0.55, 0.95, run))
    veins = clamp(1 - aside * (9 + 11 * along)) ** 2 * random(vein, 1, 0.4, 1.0)
    return mix(0.1, veins, visibility(texel * 50)) * minimum(1.25 - 0.6 * along, 5 * along)


def _skin(petal: Inputs, own: Field, at: UV) -> Surface:
    """Tissue as thin as paper, which keeps the creases of the bud and browns where it is bruised."""
    place = out, along, fan, pleats, outside = _place(petal, own, at)
    flat = at.scaled(0.5 * petal.width, petal.length)
    fanned = UV(fan, along, at.du, at.dv, (8, 8))
    crumple = 0.8 * noise(fanned, (3, 3.5), own + 2) + 0.9 * abs(noise(fanned, (5, 5), own + 3)) - 0.25
    grain, mottle = noise(flat, 190, own), noise(flat, 22, scramble(own, 2))
    fibres = noise(fanned.shifted(0.02 * crumple + 0.012 * mottle, 0), (48, 2), own + 1) * clamp(
        2.5 * along - 0.2
    )
    veins = _veins(place, own, 0.15 * crumple + 0.07 * mottle, at.du)

    from_margin = outside * (-2.3 / petal.width)
    blush = smoothstep(random(own, 8, 0.5, 1.2), -0.1, from_margin + 0.12 * mottle + 0.1 * fibres)
    color = mix(petal.color_base, petal.color_edge, blush * smoothstep(0.2, 0.85, along + 0.3 * pleats))
    color = mix(
        petal.color_throat, color, smoothstep(0.02, 0.3, along + 0.1 * (veins + fibres) + 0.05 * mottle)
    )
    # Pigment gathers in the veins.
    deep = color * color * (0.86 / maximum(*color, 0.01))
    color = mix(color, deep, clamp(random(own, 9, 0.0, 0.3) + 1.0 * veins - 0.2 * fibres + 0.14 * mottle))
    rim = clamp(1 - from_margin * 9) ** 2
    bruise = rim * (0.45 + mottle - crumple) + 0.55 * (mottle - 1.5 * pleats * crumple) + 0.1 * grain
    bruise = smoothstep(0.5, 0.75, bruise + random(own, 10, -0.25, 0.1)) + smoothstep(0.04, 0.01, along)
    color = mix(color, color * RGB(0.55, 0.42, 0.24), 0.75 * clamp(bruise))

    cup = 0.26 * out * out * smoothstep(1.5, 0.5, along) + 0.9 * (along - 0.45) ** 2 * (1.3 - along)
    folds = along * (0.11 * pleats * along + 0.075 * crumple + 0.002 * fibres + 0.004 * mottle)
    skin = Surface(
        height=0.2 + (0.4 + petal.curl) * cup + folds - 0.004 * veins + 0.001 * grain - 0.012 * rim,
        albedo=color * (0.83 + 0.06 * grain),
        roughness=0.6 + 0.08 * fibres + 0.06 * grain,
        alpha=fill(outside, flat),
    )
    near = (abs(out) < minimum(0.2 + 2.6 * along / petal.peak, 1.0) + at.du) & (abs(along - 0.5) < 0.53)
    return when(near, when(skin.alpha > 0, skin, NOTHING), NOTHING)


def petal_blade(petal: Inputs, uv: UV) -> Surface:
    """A petal that stands on (0.5, 1) and stays within 0 to 1, with its silhouette in `alpha`.

    `petal` holds the parameters of the `petal` generator: declare `petal: Petal = param.group(...)`, and pass
    `p.petal`, or `p.petal.replace(seed=...)` for one of its own. Move, turn and scale `uv` to place it.
    """
    own = scramble(petal.seed)
    at = uv.at(uv.u - 0.5, 1 - uv.v).scaled(1, random(own, 1, 1.02, 1.1) / petal.length)
    lean = minimum(0.4 * petal.curl, 0.5 - 0.5 * petal.width) * random(own, 2, -1, 1)
    at = at.shifted(-lean * at.v * at.v, 0).scaled(random(own, 0, 1.0, 1.08) * 2 / petal.width, 1)
    # On some, one side has curled over and shows its paler back.
    roll = minimum(1.2 * petal.curl**2 * random(own, 11) ** 2, 0.6)
    crease = 1.1 - roll + (at.v - 0.6) * (random(own, 12, -0.5, 0.7) - 0.8 * (at.v - 0.6))
    blade = turned_over(
        lambda point: _skin(petal, own, point),
        at,
        select(random(own, 13) < 0.5, 1.0, -1.0),
        maximum(crease, 0.15),
        lambda face: replace(face, albedo=mix(face.albedo, petal.color_base, 0.5) + 0.03),
    )
    return replace(blade, height_scale=0.1 * petal.normal_strength)
