"""The long, narrow leaves of grasses and reeds. Lengths are in cells, with v running up from the ground."""

from collections.abc import Callable
from dataclasses import dataclass

from texelier.catalog.parts.cutouts import dice, overlay
from texelier.field import RGB, UV, Field, Value, clamp, hypot, maximum, minimum, mix, smoothstep, when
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
    level: Value
    """Its height in the relief."""


def add_strap(strap: Strap, at: UV, below: Surface, shown: Field) -> Surface:
    """`below` with a strap laid over it, unless `shown` is false. Nothing is drawn on the −u side of `at`."""
    u = at.u - 0.8 * strap.half_width
    squared = strap.reach * strap.reach + strap.rise * strap.rise
    along = (u * strap.reach + at.v * strap.rise) * (1 / squared)
    bow = strap.arch * minimum(strap.reach / strap.rise, 0.7)
    cubed = along * along * along
    off = (u * strap.rise - at.v * strap.reach) * (1 / squared) + bow * along * (1 - cubed)
    near = (off * off * squared < 4 * (strap.half_width + at.footprint) ** 2) & (along < 1) & shown

    across = off * hypot(strap.reach, strap.rise) / hypot(1, bow * (1 - 4 * cubed))
    grown = clamp(along)
    # A leaf twists as it grows, so it narrows where it turns edge on, and its halves swap the light.
    twist = dice(strap.id, 3, -1, 1) + (dice(strap.id, 4, -1.6, 1.6)) * grown
    width = strap.half_width * strap.taper(grown) * (1 - 0.4 * minimum(twist * twist, 1.0))
    side = clamp(across / maximum(width, 1e-5), -1, 1)
    ribs = (abs(2 * ((side * 3.5 + 4) % 1) - 1) - 0.5) * visibility(at.footprint * 7 / maximum(width, 1e-5))
    keel = stroke(across, 0.1 * width, at, 0.15 * width)
    leaf = Surface(
        height=strap.level + width * (2.2 * abs(side) + 2.2 * twist * side + 0.25 * ribs),
        albedo=strap.color(grown) * (0.95 + 0.22 * ribs + 0.3 * keel + 0.25 * side**6 + 0.12 * twist),
        roughness=0.52 + 0.1 * ribs,
        alpha=stroke(across, width, at),
        occlusion=mix(0.45, 1, smoothstep(0, 0.4, at.v + 0.4 * (strap.level - 0.5))),
    )
    return when(near, overlay(leaf, below), below)
