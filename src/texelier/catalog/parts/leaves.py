"""Leaves with one midrib and a row of side veins along each side of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, turned_over
from texelier.catalog.parts.foliage import leaf_skin, leaf_stalk
from texelier.catalog.parts.venules import Blade
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import cover, dome, noise, saturate, stroke, visibility
from texelier.recipes import Inputs, Surface


class _Place(NamedTuple):
    """Where a point lies among the side veins."""

    rank: Field
    """Whole on each main vein, counting from the base."""
    per_length: Field
    """How fast `rank` grows across the veins."""
    id: Field


class _Plan(NamedTuple):
    """What a blade's outline and veins share."""

    half_width: Callable[[Field], Field]
    widest: Value
    stagger: float
    lobed: Field
    mains: Field
    """The main veins on each side, one to a lobe."""
    side: Field
    """The id of this half of the blade."""
    drift: Field
    mottle: Field


def _withering(leaf: Inputs) -> Value:
    """A generator may declare the parameters of `leaf` for itself, and leave this one out."""
    return getattr(leaf, "withering", 0.0)


def _place(p: Inputs, plan: _Plan, at: UV) -> _Place:
    """Veins peel off the midrib at uneven steps, curve toward the tip, and lie closer to it higher up."""
    out, slant = abs(at.u), 0.3 * p.vein_angle
    rise = slant * out * (0.8 + out * (0.4 / plan.widest) + 0.035 / (out + 0.025))
    spread = 1 / (1 + 0.9 * rise)
    root = (at.v - 0.55 * rise) * spread + plan.drift * (0.06 * out + 0.025 * plan.stagger)
    rank = root * (1.35 - 0.15 * root) * plan.mains + random(plan.side, 0, -plan.stagger, plan.stagger) - 0.15
    per_length = 1.2 * plan.mains * spread * hypot(1, slant * (0.6 + at.v))
    return _Place(rank, per_length, scramble(plan.side, rounded(rank)))


def _outline(p: Inputs, plan: _Plan, at: UV) -> Field:
    """The plain shape, cut back between the main veins into lobes, and toothed."""
    (rank, _, lobe), along = _place(p, plan, at), clamp(at.v)
    depth = select(plan.lobed, p.lobe_depth * (1.75 - 0.83 * p.lobe_depth) * minimum(p.lobe_count, 1), 0.0)
    off = 2 * abs(rank - rounded(rank))
    cut = when(plan.lobed, (off * (1.5 - 0.5 * off * off)) ** (2.4 * p.lobe_sharpness**-0.6), 0.0)
    away_from_ends = smoothstep(1.05, 0.8, along) * clamp(0.2 + 2.2 * along)
    lobing = depth * mix(random(lobe, 0, -0.1, 0.3), 1, cut) * away_from_ends
    plain = plan.half_width(along) * (random(plan.side, 1, 0.9, 1.0) + 0.04 * plan.drift)
    # Teeth lean toward the tip, and no two are the same size.
    tooth = fract(rank * maximum(rounded(27 / plan.mains), 1.0))
    bite = mix(0.5, minimum(tooth / 0.28, (1 - tooth) / 0.72), visibility(at.footprint * 60))
    bite *= p.serration_strength * minimum(0.5 * plain, 0.14) * clamp(along * 5) * (0.9 + 0.7 * plan.mottle)
    return abs(at.u) - maximum(plain * (1 - lobing) - bite, 0.06 * plain) + maximum(-at.v, at.v - 1, 0.0)


def _veined(p: Inputs, plan: _Plan, at: UV) -> Blade:
    """The midrib, the side veins, and the folds that they hold the blade in."""
    out, along, (rank, per_length, vein_id) = abs(at.u), clamp(at.v), _place(p, plan, at)
    widest, mains, has_veins = plan.widest, plan.mains, minimum(p.vein_count, 1.0)
    share = minimum(out / (plan.half_width(along) + 0.01), 1.0)
    off = rank - rounded(rank) + plan.mottle * minimum(out, 0.06) * 0.05 * per_length
    # Each lobe has a vein to its point. Those left over run between them, and stop short.
    extra = select(plan.lobed, maximum(p.vein_count / mains - 1, 0.0), 0.0)
    slots = 1 - floor(-extra)
    slot = rounded(off * slots)
    shortness = select(slot == 0, 0.8, 1 / (0.25 + 0.75 * extra / maximum(slots - 1, 1.0)))
    strength = clamp(1 - share * shortness) * select(slot == 0, 1.0, 0.7) * has_veins
    to_side = abs(off - slot / slots) / per_length
    to_main = abs(off) / per_length + 0.05 * (1 - has_veins)
    rib = p.midrib_width * widest * 0.2 * (1.06 - along)
    side_width = (0.004 * sqrt(widest) + 0.12 * rib) * sqrt(strength) * (1.15 - 0.6 * along)

    # The halves rise from the midrib and roll over at the margin, which ripples from vein to vein.
    fold = widest * share * (1.1 - 0.75 * share) * minimum(plan.half_width(along) / widest + 0.2, 1.0)
    ripple = (1 - 4 * minimum(off * off, 0.25)) ** 2 * random(vein_id, 1, -0.6, 0.2) * out * share
    form = 0.3 + 0.8 * along * (1 - along) + 0.08 * plan.drift + random(plan.side, 2, 0.6, 1.4) * fold
    return Blade(
        at=at,
        mesh=UV(at.u * 27, rank * (15 / mains) + 9 * sign(at.u), at.du * 27, at.dv * 27),
        veins=maximum(stroke(out, rib, at, 0.002), 0.8 * stroke(to_side, side_width, at, 0.001)),
        from_veins=minimum(
            maximum(out - rib, 0.0), to_main + 0.012 * share, to_side + 0.05 * (1 - sqrt(strength))
        ),
        from_margin=-_outline(p, plan, at) * (0.3 / widest) ** 0.5,
        form=form + ripple * minimum(3 / mains, 0.6) + 2.5 * rib * dome(1 - out / rib),
        drift=plan.drift,
        mottle=plan.mottle,
    )


def pinnate_blade(
    p: Inputs, at: UV, half_width: Callable[[Field], Field], widest: Value, stagger: float
) -> Surface:
    """A blade from the origin to v = 1, with the parameters of `leaf`. `half_width` gives its plain outline.

    Each side's veins are moved along the midrib by up to `stagger` of their spacing.
    """
    lobed = (p.lobe_count > 0) & (p.lobe_depth > 0)
    mains = maximum(select(lobed, p.lobe_count, p.vein_count), 1.0)
    side = select(at.u < 0, scramble(p.seed, 1), scramble(p.seed, 2))
    plan = _Plan(
        half_width, widest, stagger, lobed, mains, side, noise(at, 5, p.seed), noise(at, 19, p.seed + 11)
    )
    skin = leaf_skin(
        _veined(p, plan, at),
        p.seed,
        p.color_base,
        p.color_edge,
        venules=p.venule_strength,
        grain=p.micro_detail,
        blemishes=p.blemishes,
        withering=_withering(p),
    )
    alpha = cover(lambda point: _outline(p, plan, point), at)
    near = abs(at.u) < half_width(clamp(at.v)) * 1.06 + 2 * at.footprint - maximum(-at.v, at.v - 1, 0.0)
    return when(near, when(alpha > 0, replace(skin, alpha=alpha * skin.alpha), NOTHING), NOTHING)


def _underside(face: Surface) -> Surface:
    """The back of a leaf is pale and matt."""
    return replace(face, albedo=saturate(face.albedo, 0.8) * 1.35 + RGB(0.025, 0.025, 0.015), roughness=0.75)


def leaf_blade(leaf: Inputs, uv: UV) -> Surface:
    """A leaf that hangs from (0.5, 0) and stays within 0 to 1, with its silhouette in `alpha`.

    `leaf` holds the parameters of the `leaf` generator: declare `leaf: Leaf = param.group(...)`, and pass
    `p.leaf`, or `p.leaf.replace(seed=...)` for a leaf of its own. Move, turn and scale `uv` to place it.
    """
    seed, length, withering = leaf.seed, 0.98 - leaf.petiole_length, _withering(leaf)
    bend = uv.v * (random(seed, 1, -0.16, 0.16) * (1 - uv.v) + random(seed, 2, -0.1, 0.1) * uv.v**3)
    at = uv.shifted(bend - 0.5, -leaf.petiole_length).scaled(1 / length)
    widest = 0.3 + 0.14 * sqrt(leaf.lobe_depth * minimum(leaf.lobe_count, 1.0))
    # Some leaves are broadest near the stalk, and others past the middle.
    shoulder = random(seed, 3, -0.35, 0.25)

    def half_width(along: Field) -> Field:
        along += shoulder * along * (1 - along)
        rest = 1 - along
        return widest * 1.5 * along / sqrt(along + 0.03) * rest * (0.9 + along * (0.85 + 2.6 * rest))

    # One margin may roll over, and does so further as the leaf dries.
    roll = 0.5 * random(seed, 4) ** 4 + 0.6 * withering * random(seed, 5)
    slope, middle = random(seed, 6, -0.3, 0.3), at.v - 0.5
    crease = widest * (1.1 - minimum(roll, 0.7)) + middle * (slope - 0.3 * middle)
    side = select(random(seed, 7) < 0.5, 1.0, -1.0)
    blade = turned_over(
        lambda point: pinnate_blade(leaf, point, half_width, widest, stagger=0.3),
        at,
        side,
        crease,
        _underside,
    )
    stalk = mix(leaf.color_base, RGB(0.12, 0.0, 0.02), smoothstep(0.2, 0.8, withering))
    stalked = leaf_stalk(blade, at, stalk, leaf.petiole_length / length, 0.55 * leaf.petiole_width)
    return replace(stalked, height_scale=0.12 * leaf.normal_strength)
