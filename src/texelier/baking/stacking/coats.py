"""Lay one surface on another: as a coat that follows it, or as a fill that settles to a level.

Heights are in metres. The border is cut by the relief of both, and is no cross-fade.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from texelier.baking.stacking.planes import Members, Step, plane, read, written
from texelier.field import (
    Field,
    Image,
    Value,
    clamp,
    exp2,
    maximum,
    mix,
    select,
    smoothstep,
    texel_uv,
    to_float,
    variable,
)
from texelier.field.bundles import map_bundles
from texelier.field.coordinates import PERIOD
from texelier.field.image import source_image
from texelier.patterns import blur, dome, fractal, quantile
from texelier.patterns.filters import NEAR_RADIUS
from texelier.recipes import Surface

Over = Callable[[Surface, Surface, Field], Surface]
"""A generator's own way to lie on a surface, given that surface, its own, and its depth in metres."""
Soften = Callable[[Image, Value], Field]
"""Blurs a mask by a radius in classic tiles."""


class Way(NamedTuple):
    """All that decides the code that lays a layer."""

    below: Members
    top: Members
    fills: bool
    masked: bool
    channels: tuple[str, ...]


class _Lie(NamedTuple):
    height: Field
    highest: Value
    cover: Field


def _step_across(image: Image) -> Field:
    """How much a stored value changes from one texel to the next."""
    return 0.5 * (abs(image.near(1, 0) - image.near(-1, 0)) + abs(image.near(0, 1) - image.near(0, -1)))


def _masked(below: Surface, top: Surface) -> Field:
    """How much of the texel the mask covers."""
    stored = source_image("wanted", "uint16")
    wanted, softness = stored.near() * (1 / 65535), variable("mask.softness")
    # Where the mask is grey, the layer's own peaks come first, if its relief counts beside the other's.
    peaks = smoothstep(0.9, 0.1, top.height / maximum(top.height_scale, 1e-9))
    weight = 0.7 * top.height_scale / maximum(top.height_scale + 0.5 * below.height_scale, 1e-9)
    order = mix(source_image("order", "uint8").near() * (1 / 255), peaks, weight)
    width = 0.06 + _step_across(stored) * (1 / 65535) + 2 * softness * softness
    return clamp((wanted * (1 + width) - order) / width)


def _shoulder(top: Surface, soften: Soften) -> Field:
    """The share of its thickness that a coat keeps near its border. It cannot stand much taller than wide."""
    rise = maximum(variable("thickness"), 0.5 * top.height_scale) / variable("unit")
    around = soften(source_image("wanted", "uint16"), clamp(0.4 * rise, NEAR_RADIUS, maximum(*PERIOD)))
    return mix(1, 0.15 + 0.85 * dome(2.2 * around - 1), clamp(rise * (0.7 / NEAR_RADIUS)))


def coat_reach() -> Field:
    """How far a coat looks for its level, in classic tiles."""
    metres = 2.5 * variable("thickness") + 0.2 * variable("rigid")
    return clamp(metres / variable("unit"), NEAR_RADIUS, maximum(*PERIOD))


def levelling(rise: Field) -> Field:
    """How much of a rise to the surrounding level a coat makes up."""
    # Paint sinks into every pit, plaster bridges the joints, and a leaf spans what it lies across.
    thickness = variable("thickness")
    return clamp(rise, -0.8 * thickness, 1.5 * thickness + 0.1 * variable("rigid"))


def _coat(below: Surface, top: Surface, rise: Field) -> _Lie:
    bed = below.height + levelling(rise)
    lift = maximum(variable("thickness") - 0.5 * top.height_scale, 0.0)
    height = maximum(bed + lift + top.height, below.height)
    return _Lie(height, below.height_scale + lift + top.height_scale, to_float(1))


def _fill(below: Surface, top: Surface) -> _Lie:
    share = variable("fill")
    # A faint swell decides where the ground is dead level.
    swell = fractal(texel_uv(), 3, 2, 0) * (0.002 * below.height_scale + 1e-7)
    ground = below.height - top.height + swell
    level = quantile(ground, share)
    cover = clamp(0.5 + (level - ground) / (_step_across(plane("below", "height")) + 1e-9))
    cover = select(share <= 0, 0.0, select(share >= 1, 1.0, cover))
    return _Lie(maximum(level + top.height, below.height), below.height_scale + top.height_scale, cover)


def _with_common_glow(below: Surface, top: Surface) -> tuple[Surface, Surface]:
    strengths = [to_float(part.emissive_intensity if part.emissive else 0) for part in (below, top)]
    most = maximum(*strengths)
    lower, upper = (
        replace(
            part,
            emissive=part.emissive and part.emissive * (own / maximum(most, 1e-12)),
            emissive_intensity=most,
        )
        for part, own in zip((below, top), strengths, strict=True)
    )
    return lower, upper


def _bump(below: Surface, top: Surface, cover: Value, depth: Field) -> tuple[Value, Value] | None:
    """Fine relief shows through a film, and is gone under a millimetre or two."""
    if not (below.bump or top.bump):
        return None
    kept = mix(1, exp2(depth * (-1 / 0.0007)), cover)
    both: tuple[Value, Value] = map_bundles(
        lambda lower, upper: lower * kept + upper * cover, below.bump or (0.0, 0.0), top.bump or (0.0, 0.0)
    )
    return both


def lay(way: Way, over: Over | None, rise: Field, soften: Soften = blur) -> tuple[Surface, Field]:
    """The planes `top` on the planes `below`, and how much of them shows.

    `rise` is how far the mean height within `coat_reach` lies above each texel's.
    """
    below, top = _with_common_glow(read("below", way.below), read("top", way.top))
    lie = _fill(below, top) if way.fills else _coat(below, top, rise)
    inside = _masked(below, top) if way.masked else 1
    cover, depth = lie.cover * inside * top.alpha, lie.height - below.height
    shown = cover * variable("opacity")
    top = over(below, top, depth) if over else top

    mixed = mix(below, top, shown)
    changed = {name: getattr(mixed, name) for name in way.channels if name != "height"}
    laid = replace(below, **changed)
    if "height" in way.channels:
        height = below.height + depth * shown * (
            _shoulder(top, soften) if way.masked and not way.fills else 1
        )
        piece = mixed.piece if top.piece is not None else below.piece
        laid = replace(
            laid, height=height, height_scale=lie.highest, piece=piece, bump=_bump(below, top, shown, depth)
        )
    return laid, shown


def lay_step(way: Way, over: Over | None) -> Step:
    """Reads the planes `below` and `top`, and also makes `cover`, the layer's mask as it came out."""
    height = plane("below", "height")
    laid, shown = lay(way, over, blur(height, coat_reach()) - height.near())
    return written(laid, also={"cover": shown})
