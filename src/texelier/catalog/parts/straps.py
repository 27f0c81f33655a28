"""The long, narrow leaves of grasses and reeds. Lengths are in cells, with v running up from the ground."""

from collections.abc import Callable
from dataclasses import dataclass

from texelier.catalog.parts.cutouts import dice, overlay
from texelier.field import RGB, UV, Field, Value, clamp, fract, maximum, minimum, mix, smoothstep, sqrt, when
from texelier.patterns import stroke, visibility
from texelier.recipes import Surface


@dataclass(frozen=True, eq=False, kw_only=True)
class Strap:
    """One leaf, which rises from the origin and leans toward +u."""

    id: Field
    reach: Value
    """How far to the side its tip lies."""
    rise: Value
    arch: Value
    """0 is straight. At 1 it starts upright and bends over as far as it can."""
    half_width: Value
    taper: Callable[[Field], Field]
    """The share of its width that is left, from the root (0) to the tip (1)."""
    color: Callable[[Field], RGB]
    nearness: Value
    """From 0 at the back of the clump to 1 at the front."""


def add_strap(strap: Strap, at: UV, below: Surface, grows: Field | bool = True) -> Surface:
    """`below` with a strap laid over it, if it `grows`. Nothing is drawn on the −u side of `at`."""
    u = at.u - 0.8 * strap.half_width
    squared = strap.reach * strap.reach + strap.rise * strap.rise
    along = (u * strap.reach + at.v * strap.rise) * (1 / squared)
    bow = strap.arch * minimum(strap.reach / strap.rise, 0.7)
    cubed = along * along * along
    off = (u * strap.rise - at.v * strap.reach) * (1 / squared) + bow * along * (1 - cubed)
    near = (off * off * squared < (1.3 * strap.half_width + 2 * at.footprint) ** 2) & (along < 1) & grows

    across = off * sqrt(squared / (1 + (bow * (1 - 4 * cubed)) ** 2))
    grown = clamp(along)
    # A leaf twists as it grows, so it narrows where it turns edge on, and its halves swap the light.
    twist = dice(strap.id, 3, -1, 1) + dice(strap.id, 4, -1.6, 1.6) * grown
    width = strap.half_width * strap.taper(grown) * (1 - 0.4 * minimum(twist * twist, 1.0))
    per_width = 1 / maximum(width, 1e-5)
    side = clamp(across * per_width, -1, 1)
    seen = visibility(at.footprint * 5 * per_width)
    ribs = (2 * abs(fract(side * 3.5) - 0.5) - 0.5) * seen
    keel = clamp(1 - 4 * abs(side)) * seen
    leaf = Surface(
        height=0.45 + 0.04 * strap.nearness + width * (2.2 * abs(side) + 2.2 * twist * side + 0.25 * ribs),
        albedo=strap.color(grown)
        * (0.75 + 0.3 * strap.nearness + 0.22 * ribs + 0.3 * keel + 0.25 * side**6 + 0.12 * twist),
        roughness=0.52 + 0.1 * ribs,
        alpha=stroke(across, width, at),
        occlusion=mix(0.45, 1, smoothstep(0, 0.4, at.v + 0.2 * (strap.nearness - 0.6))),
    )
    return when(near, overlay(leaf, below), below)
