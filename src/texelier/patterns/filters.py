"""Patterns that read a field's neighbours. Lengths are in classic tiles, whatever the size.

Each stores its input in an earlier pass. Work that the input shares with the fields that use the result is
then done twice, so pass an `Image` that holds only what is needed, and read it back with `near()`.
Given the `uv` that the input was made from, they work in its tile and its units: see `canvas`.
"""

from collections.abc import Sequence
from typing import Any, overload

from texelier.field import (
    RGB,
    UV,
    Field,
    Image,
    Value,
    clamp,
    linearstep,
    materialize,
    maximum,
    mix,
    sqrt,
    texel_uv,
    when,
)
from texelier.field.bundles import flatten, refill
from texelier.field.coordinates import PERIOD
from texelier.field.image import Border, storage_of
from texelier.patterns.canvas import Canvas, is_uniform
from texelier.patterns.resampling import at_most, enlarge, shrink

NEAR_RADIUS, FAR_RADIUS = 1 / 160, 1 / 32
"""The two scales at which occlusion and weathering look at the height."""
_REACH = (7 * 0.75) ** 0.5
"""Of a blur's filter, in deviations. It leaves a texel for each, and enlarging adds ¼ of the variance."""
_LEVELS = tuple(2.0**power for power in range(-9, -1))
_MOST = 2048


def _stored(source: Field | Image) -> Image:
    return source if isinstance(source, Image) else materialize(source)


def _unit(image: Image) -> float:
    """What one step of a stored number is worth, with narrow ints standing for 0 to 1."""
    return {"uint8": 1 / 255, "uint16": 1 / 65535}.get(storage_of(image.node), 1.0)


def _as_field(source: Field | Image) -> Field:
    return source.near() * _unit(source) if isinstance(source, Image) else source


def soften(image: Image, radius: Value, wrap: Border) -> Image:
    """The small image that `blur` enlarges."""
    return shrink([image], at_most(1 / maximum(radius, 1e-4)), radius * _REACH, wrap)[0]


def _even_blur(fields: Sequence[Field], radius: Value, canvas: Canvas) -> list[Field]:
    texels = 1 / maximum(radius, 1e-4)
    size = at_most(texels, canvas.size, canvas.period)
    small = shrink(canvas.draw(*fields), size, radius * _REACH, canvas.wrap, canvas.period)
    return list(map(canvas.sample, canvas.enlarged(small, at_most(8 * texels, canvas.size, canvas.period))))


def _varying_blur(fields: Sequence[Field], radius: Value, canvas: Canvas) -> list[Field]:
    """Mix the two blurs of a doubling series that lie on either side of the radius, to its variance."""
    images, found, last = canvas.draw(*fields), tuple(fields), 0.0
    for level in _LEVELS:
        size = at_most(2 / level, canvas.size, canvas.period)
        images = shrink(images, size, (7 * (level**2 - last**2)) ** 0.5, canvas.wrap, canvas.period)
        weight = linearstep(last**2, level**2, radius * radius)
        found, last = when(weight > 0, mix(found, tuple(map(canvas.sample, images)), weight), found), level
    return list(found)


@overload
def blur(source: Field | Image, radius: Value, wrap: Border = "repeat", *, uv: UV | None = None) -> Field: ...
@overload
def blur(source: RGB, radius: Value, wrap: Border = "repeat", *, uv: UV | None = None) -> RGB: ...
def blur(source: Any, radius: Value, wrap: Border = "repeat", *, uv: UV | None = None) -> Any:
    """A bell-shaped blur of a field or a colour, with a standard deviation of `radius`.

    The wider it is, the less it costs. A radius that varies from texel to texel may be up to ¼.
    """
    if uv is None and is_uniform(radius) and not isinstance(source, RGB):
        image = _stored(source)
        return enlarge([soften(image, radius, wrap)], wrap)[0] * _unit(image)
    source = _as_field(source) if isinstance(source, Image) else source
    canvas = Canvas(uv or texel_uv(), flatten(source), wrap, _MOST)
    spread = _even_blur if is_uniform(radius) else _varying_blur
    return refill(source, spread(flatten(source), radius, canvas))


def curvature(
    height: Field | Image, radius: Value, wrap: Border = "repeat", *, uv: UV | None = None
) -> Field:
    """How far each texel stands above its surroundings: positive on ridges and negative in hollows."""
    source = _stored(height) if uv is None else height
    return _as_field(source) - blur(source, radius, wrap, uv=uv)


def occlusion(
    height: Field | Image, height_scale: Value, wrap: Border = "repeat", *, uv: UV | None = None
) -> Field:
    """The share of the sky that each texel sees. `height_scale` is the height of 1, in tile widths."""
    if uv is not None:
        hollows = [-curvature(height, radius, wrap, uv=uv) for radius in (NEAR_RADIUS, FAR_RADIUS)]
        return _open_sky(hollows, height_scale)
    image = _stored(height)
    near = soften(image, NEAR_RADIUS, wrap)
    far = soften(near, FAR_RADIUS, wrap)
    rises = [enlarge([around], wrap)[0] - image.near() for around in (near, far)]
    return _open_sky(rises, height_scale * _unit(image))


def _open_sky(rises: Sequence[Field], height_scale: Value) -> Field:
    # The mean rise to the surroundings over their distance stands for the horizon's slope.
    horizon: Value = 0.0
    for rise, radius in zip(rises, (NEAR_RADIUS, FAR_RADIUS), strict=True):
        horizon += maximum(rise, 0.0) * (height_scale / radius)
    return clamp(1 / (1 + 1.4 * horizon))


def slope(height: Field | Image, wrap: Border = "repeat", *, uv: UV | None = None) -> tuple[Field, Field]:
    """The rise per tile width toward +u and toward +v, by central differences."""
    if uv is not None:
        return Canvas(uv, [_as_field(height)], wrap, _MOST).slope(_as_field(height))
    image = _stored(height)
    width, rows = image.size
    return (
        (image.near(1, 0, wrap) - image.near(-1, 0, wrap)) * (width / PERIOD[0] * (0.5 * _unit(image))),
        (image.near(0, 1, wrap) - image.near(0, -1, wrap)) * (rows / PERIOD[1] * (0.5 * _unit(image))),
    )


def normals(
    height: Field | Image, height_scale: Value, wrap: Border = "repeat"
) -> tuple[Field, Field, Field]:
    """The unit normal of `height × height_scale`, with +Y toward row 0."""
    right, down = (rise * height_scale for rise in slope(height, wrap))
    z = 1 / sqrt(right * right + down * down + 1)
    return -right * z, down * z, z
