"""Shapes as signed distances, negative inside, and the masks that they give without jagged edges."""

from collections.abc import Callable

from texelier.field import (
    PI,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    fract,
    hypot,
    maximum,
    minimum,
    sqrt,
    to_float,
    when,
)


def circle(uv: UV, radius: Value) -> Field:
    return uv.radius - radius


def box(uv: UV, half_width: Value, half_height: Value, corner_radius: Value = 0.0) -> Field:
    u, v = abs(uv.u) - (half_width - corner_radius), abs(uv.v) - (half_height - corner_radius)
    return hypot(maximum(u, 0.0), maximum(v, 0.0)) + minimum(maximum(u, v), 0.0) - corner_radius


def segment(uv: UV, start: tuple[Value, Value], end: tuple[Value, Value]) -> tuple[Field, Field]:
    """The distance to a line segment, and how far along it (0 to 1) the nearest point lies."""
    run_u, run_v = end[0] - start[0], end[1] - start[1]
    u, v = uv.u - start[0], uv.v - start[1]
    along = clamp((u * run_u + v * run_v) * (1 / maximum(run_u * run_u + run_v * run_v, 1e-12)))
    return hypot(u - along * run_u, v - along * run_v), along


def polygon(uv: UV, sides: Value, radius: Value) -> Field:
    """A regular polygon with a side facing +u, `radius` from the centre. Corners stay sharp outside it."""
    sector = TAU / to_float(sides)
    return uv.radius * cos((fract(uv.angle / sector + 0.5) - 0.5) * sector) - radius


def fill(distance: Field, uv: UV, softness: Value = 0.0) -> Field:
    """How much of the texel lies inside a shape. `uv` must be in the distance's units."""
    return clamp(0.5 - distance * (1 / (uv.footprint + softness)))


def cover(outline: Callable[[UV], Field], at: UV) -> Field:
    """As `fill`, for an outline that is negative inside but not a true distance. Its slope is measured.

    Keep that slope under 8 or so, since the outline is read only once at texels that seem far from it.
    """
    here = outline(at)
    step = hypot(outline(at.shifted(at.du, 0)) - here, outline(at.shifted(0, at.dv)) - here)
    return when(abs(here) < 4 * at.footprint, clamp(0.5 - here / maximum(step, 1e-9)), to_float(here < 0))


def stroke(distance: Field, half_width: Value, uv: UV, softness: Value = 0.0) -> Field:
    """How much of the texel a line along distance 0 covers. A line thinner than a texel fades."""
    return fill(abs(distance) - half_width, uv, softness) - fill(abs(distance) + half_width, uv, softness)


def dot(uv: UV, radius: Value) -> Field:
    """How much of the texel a disc at the origin covers. A disc smaller than a texel fades."""
    drawn = maximum(radius, uv.footprint / PI**0.5)
    return fill(circle(uv, drawn), uv) * (radius / drawn) ** 2


def dome(depth: Value) -> Field:
    """A quarter circle: rises steeply from 0 at depth 0, and is level at 1 from depth 1 on."""
    return sqrt(1 - (1 - clamp(depth)) ** 2)


def smooth_min(a: Value, b: Value, reach: Value) -> Field:
    """The smaller, rounded off where the two are within `reach`: a smooth union of shapes."""
    overlap = maximum(reach - abs(to_float(a) - b), 0.0)
    return minimum(a, b) - overlap * overlap * (0.25 / maximum(reach, 1e-9))


def smooth_max(a: Value, b: Value, reach: Value) -> Field:
    return -smooth_min(-a, -b, reach)
