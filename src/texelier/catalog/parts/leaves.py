"""Leaves with one midrib and a row of side veins along each side of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING, cover, dice, overlay
from texelier.catalog.parts.leaf_tissue import Blade, tissue, vein_color
from texelier.field import (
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
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_3
from texelier.patterns import dome, fill, noise, stroke, visibility, warm
from texelier.recipes import Inputs, Surface


class _Place(NamedTuple):
    """Where a point lies among the side veins."""

    rank: Field
    """Whole on each main vein, counting from the base."""
    per_length: Field
    """How fast `rank` grows across the veins."""
    id: Field


def saw(phase: Field) -> Field:
    """Teeth that lean toward rising `phase`: 0 on their points, at whole numbers, and 1 between them."""
    return minimum(fract(phase) * (1 / 0.28), (1 - fract(phase)) * (1 / 0.72))


def pinnate_blade(
    p: Inputs, at: UV, half_width: Callable[[Field], Field], widest: Value, stagger: float
) -> Surface:
    """A blade from the origin to v = 1, with the parameters of `leaf`. `half_width` gives its plain outline.

    Each side's veins are moved along the midrib by up to `stagger` of their spacing.
    """
    lobed = (p.lobe_count > 0) & (p.lobe_depth > 0)
    mains = maximum(select(lobed, p.lobe_count, p.vein_count), 1.0)
    depth = select(lobed, p.lobe_depth * (1.75 - 0.83 * p.lobe_depth) * minimum(p.lobe_count, 1), 0.0)
    drift, mottle = noise(at, 5, p.seed), noise(at, 19, p.seed + 11)
    side_id = select(at.u < 0, scramble(p.seed, 1), scramble(p.seed, 2))
    slant = 0.3 * p.vein_angle

    def place(at: UV) -> _Place:
        # Veins peel off the midrib, curve toward the tip, and lie closer to the midrib higher up.
        out = abs(at.u)
        rise = slant * out * (0.8 + out * (0.4 / widest) + 0.035 / (out + 0.025))
        spread = 1 / (1 + 0.9 * rise)
        root = (at.v - 0.55 * rise) * spread + 0.1 * drift * out
        rank = root * (1.35 - 0.15 * root) * mains + dice(side_id, 0, -stagger, stagger) - 0.15
        return _Place(
            rank,
            1.2 * mains * spread * hypot(1, slant * (0.6 + at.v)),
            (side_id ^ to_int(rounded(rank)) * GOLDEN) * ROOT_3 >> 14,
        )

    def outline(at: UV) -> Field:
        rank, _, lobe = place(at)
        along = clamp(at.v)
        off = 2 * abs(rank - rounded(rank))
        cut = (off * (1.5 - 0.5 * off * off)) ** (2.4 * p.lobe_sharpness**-0.6)
        cut = when(lobed, cut, 0.0)
        away_from_ends = smoothstep(1.05, 0.8, along) * clamp(0.2 + 2.2 * along)
        lobing = depth * mix(dice(lobe, 0, -0.1, 0.3), 1, cut) * away_from_ends
        plain = half_width(along) * (dice(side_id, 1, 0.93, 1.0) + 0.04 * drift)
        teeth = maximum(rounded(27 / mains), 1.0)
        bite = mix(0.5, saw(rank * teeth), visibility(at.footprint * 60)) * (0.9 + 0.3 * drift)
        bite *= p.serration_strength * minimum(0.5 * plain, 0.14) * clamp(along * 5)
        width = plain * (1 - lobing) - bite
        return abs(at.u) - maximum(width, 0.06 * plain) + maximum(-at.v, at.v - 1, 0.0)

    out, along, (rank, per_length, vein_id) = abs(at.u), clamp(at.v), place(at)
    share = minimum(out * (1 / (half_width(along) + 0.01)), 1.0)
    wobble = mottle * minimum(out, 0.05) * 0.07
    off = rank - rounded(rank) + wobble * per_length
    # Each lobe has a vein to its point. Those left over run between them, and stop short.
    extra = select(lobed, maximum(p.vein_count / mains - 1, 0.0), 0.0)
    slots = 1 - floor(-extra)
    slot = rounded(off * slots)
    shortness = select(slot == 0, 0.8, 1 / (0.25 + 0.75 * extra / maximum(slots - 1, 1.0)))
    strength = clamp(1 - share * shortness) * select(slot == 0, 1.0, 0.7) * minimum(p.vein_count, 1.0)
    spacing = 1 / per_length
    to_side = abs(off - slot * (1 / slots)) * spacing
    rib = p.midrib_width * widest * 0.2 * (1.06 - along)
    side_width = (0.004 * sqrt(widest) + 0.12 * rib) * sqrt(strength) * (1.15 - 0.6 * along)
    to_main = abs(off) * spacing + 0.05 * (1 - minimum(p.vein_count, 1.0))
    from_veins = minimum(
        maximum(out - rib, 0.0), to_main + 0.012 * share, to_side + 0.05 * (1 - sqrt(strength))
    )

    # The halves rise from the midrib and roll over at the margin, which ripples from vein to vein.
    fold = widest * share * (1.1 - 0.75 * share) * minimum(half_width(along) / widest + 0.2, 1.0)
    ripple = (1 - 4 * minimum(off * off, 0.25)) ** 2 * dice(vein_id, 1, -0.6, 0.2) * out * share
    arch = 0.8 * along * (1 - along) + 0.06 * drift
    blade = Blade(
        at=at,
        mesh=UV(at.u * 27, rank * (15 / mains) + 9 * sign(at.u), at.du * 27, at.dv * 27),
        veins=maximum(stroke(out, rib, at, 0.002), 0.8 * stroke(to_side, side_width, at, 0.001)),
        from_veins=from_veins,
        from_margin=-outline(at) * (0.3 / widest) ** 0.5,
        form=0.3
        + arch
        + 1.1 * fold
        + ripple * minimum(3 / mains, 0.6)
        + 2.5 * rib * dome(1 - out * (1 / rib)),
        drift=drift,
        mottle=mottle,
    )
    skin = tissue(p, blade, p.venule_strength, p.micro_detail)
    alpha = cover(outline, at)
    near = out < half_width(along) * 1.06 + 2 * at.footprint - maximum(-at.v, at.v - 1, 0.0)
    return when(near, when(alpha > 0, replace(skin, alpha=alpha), NOTHING), NOTHING)


def with_stalk(blade: Surface, green: Inputs, at: UV, length: Value, half_width: Value) -> Surface:
    """`blade` on a stalk that ends at the origin and starts, thicker and browner, `length` above it."""
    back = clamp(-at.v / maximum(length, 1e-3))
    width = half_width * (0.8 + 0.2 * back + 0.5 * back**6) * smoothstep(0.1, -0.01, at.v)
    pale = vein_color(green.color_base)
    round_ = dome(1 - abs(at.u) / (width + 1e-4))
    stalk = Surface(
        height=0.3 + 3 * width * round_,
        albedo=mix(pale, warm(pale, 0.4) * 0.4, back) * (0.8 + 0.25 * round_),
        roughness=0.5,
        alpha=stroke(at.u, width, at) * fill(-length - at.v, at),
    )
    return when((abs(at.u) < 1.5 * half_width + at.footprint) & (at.v < 0.1), overlay(blade, stalk), blade)


def leaf_blade(leaf: Inputs, uv: UV) -> Surface:
    """A leaf that hangs from (0.5, 0) and stays within 0 to 1, with its silhouette in `alpha`.

    `leaf` holds the parameters of the `leaf` generator: declare `leaf: Leaf = param.group(...)`, and pass
    `p.leaf`, or `p.leaf.replace(seed=...)` for a leaf of its own. Move, turn and scale `uv` to place it.
    """
    length = 0.98 - leaf.petiole_length
    bend = uv.v * (random(leaf.seed, 1, -0.1, 0.1) * (1 - uv.v) + random(leaf.seed, 2, -0.05, 0.05) * uv.v**3)
    at = uv.shifted(bend - 0.5, -leaf.petiole_length).scaled(1 / length)
    widest = 0.3 + 0.14 * sqrt(leaf.lobe_depth * minimum(leaf.lobe_count, 1.0))

    def half_width(along: Field) -> Field:
        rest = 1 - along
        return widest * 1.5 * along / sqrt(along + 0.03) * rest * (0.9 + along * (0.85 + 2.6 * rest))

    blade = pinnate_blade(leaf, at, half_width, widest, stagger=0.2)
    stalked = with_stalk(blade, leaf, at, leaf.petiole_length / length, 0.5 * leaf.petiole_width)
    return replace(stalked, height_scale=0.12 * leaf.normal_strength)
