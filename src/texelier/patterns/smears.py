"""Filters that drag a field or a colour along a path: in a line, down a slope, or down a wall."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar, get_args

from texelier.errors import check_choice
from texelier.field import (
    RGB,
    UV,
    Field,
    Image,
    Value,
    cos,
    hypot,
    loop,
    maximum,
    minimum,
    rounded,
    sin,
    to_float,
    to_int,
)
from texelier.field.bundles import flatten, refill
from texelier.field.expression import late_constant
from texelier.field.image import Border
from texelier.patterns.canvas import Canvas, is_uniform

Source = TypeVar("Source", Field, RGB)
Mode = Literal["mean", "min", "max"]

_TAPS, _LINE_PASSES = 4, 4
_SLOPE_DENSITY = 512


def directional_blur(
    source: Source, length: Value, uv: UV, angle: Value = 0.0, wrap: Border = "repeat"
) -> Source:
    """The mean along a line of `length` through each texel, at `angle` radians from +u toward +v."""
    canvas = Canvas(uv, [*flatten(source), length, angle], wrap, 2048)
    images = canvas.draw(*flatten(source))
    run = canvas.drawn([length * cos(angle), length * sin(angle)])
    if not all(map(is_uniform, run)):
        run = [image.near() for image in canvas.store(run)]
    for depth in range(_LINE_PASSES):
        # Each pass fills the gaps between the taps of the one before.
        spacing = late_constant(float(_TAPS) ** -(depth + 1))
        right, down = (part * density * spacing for part, density in zip(run, canvas.density, strict=True))
        images = canvas.store(_mean_along(images, right, down, canvas))
    found: Source = refill(source, [canvas.sample(image) for image in images])
    return found


def _mean_along(images: Sequence[Image], right: Field, down: Field, canvas: Canvas) -> tuple[Field, ...]:
    def add_tap(tap: Field, sums: tuple[Field, ...]) -> tuple[Field, ...]:
        steps = tap - (_TAPS - 1) / 2
        taps = (canvas.beside(image, right * steps, down * steps) for image in images)
        return tuple(total + value * (1 / _TAPS) for total, value in zip(sums, taps, strict=True))

    return loop(_TAPS, add_tap, (to_float(0),) * len(images))


def _rise(height: Value, uv: UV, wrap: Border) -> tuple[Field, Field]:
    """The slope toward +u and +v. It is taken at one scale, since finer detail is ever steeper."""
    return Canvas(uv, [height], wrap, _SLOPE_DENSITY, _SLOPE_DENSITY).slope(height)


def _follow(
    source: Source,
    heading: tuple[Value, Value],
    length: Value,
    uv: UV,
    wrap: Border,
    doublings: int,
    join: Callable[[Field, Field, Field], Field],
) -> Source:
    """Gather `source` along the path that follows `heading` for `length`, in 2 ** `doublings` steps.

    Each pass joins a texel's path to the one that starts at its end: `join(own, further, share of length)`.
    """
    scale = length * 2.0**-doublings / maximum(hypot(*heading), 1e-4)
    step: list[Field] = [part * scale for part in heading]
    canvas = Canvas(uv, [*flatten(source), *step], wrap, 1024, 512)
    images = canvas.draw(*flatten(source))
    first = [part * n for part, n in zip(canvas.drawn(step), canvas.density, strict=True)]
    straight, ends = all(map(is_uniform, first)), canvas.store(first)
    for done in range(doublings):
        share = late_constant(2.0 ** (done - doublings))
        right, down = (
            (n * share * 2.0**doublings for n in first) if straight else (end.near() for end in ends)
        )
        images = canvas.store(
            [join(image.near(), canvas.beside(image, right, down), share) for image in images]
        )
        nearest = to_int(rounded(right)), to_int(rounded(down))
        ends = canvas.store([end.near() + end.near(*nearest, wrap) for end in ends])
    found: Source = refill(source, canvas.sample_averaged(images))
    return found


def slope_blur(
    source: Source, guide: Value, length: Value, uv: UV, mode: Mode = "mean", wrap: Border = "repeat"
) -> Source:
    """Drag `source` down the slopes of `guide` for `length`, or up them if that is negative.

    With a noise as the guide, `min` eats chips out of a shape and `max` makes it bleed.
    """
    check_choice("mode", mode, get_args(Mode))

    def join(own: Field, further: Field, _: Field) -> Field:
        return (
            (own + further) * 0.5 if mode == "mean" else (minimum if mode == "min" else maximum)(own, further)
        )

    return _follow(source, _rise(guide, uv, wrap), length, uv, wrap, 5, join)


def runoff(source: Field, length: Value, uv: UV, height: Value = 0.0, wrap: Border = "repeat") -> Field:
    """Let `source` run toward +v, fading by 1 over `length`. A `height` in units of `uv` turns it aside.

    For streaks of rust or dirt, give a `length` that varies quickly along u.
    """
    along_u, along_v = (0.0, 0.0) if is_uniform(height) else _rise(height, uv, wrap)
    # Water gets over any ledge in the end, so it is never sent back up.
    heading = along_u, minimum(along_v - 1, -0.3)
    return _follow(source, heading, length, uv, wrap, 8, lambda own, above, lost: maximum(own, above - lost))
