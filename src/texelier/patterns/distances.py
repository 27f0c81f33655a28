"""The distance from a mask's outline, by jump flooding."""

from itertools import product

from texelier.field import UV, Field, Image, Value, clamp, hypot, maximum, select, when
from texelier.field.coordinates import TEXEL_X, TEXEL_Y
from texelier.field.expression import late_constant
from texelier.field.image import Border
from texelier.patterns.canvas import Canvas, is_uniform

_MOST, _LEAST = 1024, 512
_JUMPS = (512, 256, 128, 64, 32, 16, 8, 4, 2, 1, 2, 1)
"""The last two mend the few texels that plain halving gets wrong."""
_NONE = 1e6


def _outline(mask: Image, canvas: Canvas) -> list[Field]:
    """The way to where the mask crosses ½, in the units of `uv`, for the texels on either side of that."""
    here, nearness = mask.near(), []
    for (right, down), density in zip(((1, 0), (0, 1)), canvas.density, strict=True):
        ahead, behind = (
            select((there > 0.5) != (here > 0.5), abs(there - here) / maximum(abs(here - 0.5), 1e-4), 0.0)
            for there in (mask.near(right * way, down * way, canvas.wrap) for way in (1, -1))
        )
        nearness.append(select(ahead > behind, ahead, -behind) * density)
    # The foot of the perpendicular on the line through both crossings.
    square = nearness[0] ** 2 + nearness[1] ** 2
    return [select(square > 0, part / maximum(square, 1e-30), _NONE) for part in nearness]


def _jump(ways: list[Image], step: Field, reach: Value, canvas: Canvas) -> list[Image]:
    def moved(axis: int, way: int) -> Field:
        place = (TEXEL_X, TEXEL_Y)[axis]
        held = clamp(place + step * way, 0, canvas.size[axis] - 1) - place
        return (step * way if canvas.wrap == "repeat" else held) * (1 / canvas.density[axis])

    own = best = ways[0].near(), ways[1].near()
    for right, down in product((-1, 0, 1), repeat=2):
        if right or down:
            u, v = (image.near(right and step * right, down and step * down, canvas.wrap) for image in ways)
            u, v = u + moved(0, right) if right else u, v + moved(1, down) if down else v
            best = select(u * u + v * v < best[0] ** 2 + best[1] ** 2, (u, v), best)
    return canvas.store(when(step <= reach * maximum(*canvas.density) + 1, best, own))


def distance(mask: Value, uv: UV, reach: Value = 0.5, wrap: Border = "repeat") -> Field:
    """The distance to the outline of `mask`, negative inside as for a shape, and held within ± `reach`.

    `fill(distance(mask, uv) - 0.01, uv)` grows the mask by 0.01. A short reach costs less.
    """
    canvas = Canvas(uv, [mask], wrap, _MOST, _LEAST)
    (stored,) = canvas.draw(mask)
    ways = canvas.store(_outline(stored, canvas))
    for step in _JUMPS:
        ways = _jump(ways, late_constant(step), reach if is_uniform(reach) else _NONE, canvas)
    away = hypot(ways[0].near(), ways[1].near())
    return clamp(canvas.sample(*canvas.store([select(stored.near() > 0.5, -away, away)])), -reach, reach)


def bevel(mask: Value, width: Value, uv: UV, wrap: Border = "repeat") -> Field:
    """A chamfer that rises from 0 at the mask's outline to 1 at `width` inside it. `dome` rounds it."""
    return maximum(-distance(mask, uv, width, wrap), 0.0) / maximum(width, 1e-9)
