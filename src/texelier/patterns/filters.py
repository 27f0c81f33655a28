"""Patterns that read a field's neighbours. Lengths are in classic tiles, whatever the size.

Each stores its input in an earlier pass. Work that the input shares with the fields that use the result is
then done twice, so pass an `Image` that holds only what is needed, and read it back with `near()`.
"""

from texelier.field import Field, Image, Value, clamp, materialize, maximum, sqrt
from texelier.field.coordinates import PERIOD
from texelier.field.image import Border, storage_of
from texelier.patterns.resampling import at_most, enlarge, shrink

NEAR_RADIUS, FAR_RADIUS = 1 / 160, 1 / 32
"""The two scales at which occlusion and weathering look at the height."""


def _stored(source: Field | Image) -> Image:
    return source if isinstance(source, Image) else materialize(source)


def _unit(image: Image) -> float:
    """What one step of a stored number is worth, with narrow ints standing for 0 to 1."""
    return {"uint8": 1 / 255, "uint16": 1 / 65535}.get(storage_of(image.node), 1.0)


def soften(image: Image, radius: Value, wrap: Border) -> Image:
    """The small image that `blur` enlarges."""
    # One small texel per deviation. Enlarging adds a quarter of the variance, and this filter the rest.
    return shrink([image], at_most(1 / maximum(radius, 1e-4)), radius * (7 * 0.75) ** 0.5, wrap)[0]


def blur(source: Field | Image, radius: Value, wrap: Border = "repeat") -> Field:
    """A bell-shaped blur with a standard deviation of `radius`. The wider it is, the less it costs."""
    image = _stored(source)
    return enlarge([soften(image, radius, wrap)], wrap)[0] * _unit(image)


def curvature(height: Field | Image, radius: Value, wrap: Border = "repeat") -> Field:
    """How far each texel stands above its surroundings: positive on ridges and negative in hollows."""
    image = _stored(height)
    return image.near() * _unit(image) - blur(image, radius, wrap)


def occlusion(height: Field | Image, height_scale: Value, wrap: Border = "repeat") -> Field:
    """The share of the sky that each texel sees. `height_scale` is the height of 1, in tile widths."""
    image = _stored(height)
    near = soften(image, NEAR_RADIUS, wrap)
    far = soften(near, FAR_RADIUS, wrap)
    # The mean rise to the surroundings over their distance stands for the horizon's slope.
    horizon: Value = 0.0
    for around, radius in ((near, NEAR_RADIUS), (far, FAR_RADIUS)):
        rise = enlarge([around], wrap)[0] - image.near()
        horizon += maximum(rise, 0.0) * (height_scale * _unit(image) / radius)
    return clamp(1 / (1 + 1.4 * horizon))


def slope(height: Field | Image, wrap: Border = "repeat") -> tuple[Field, Field]:
    """The rise per tile width toward +u and toward +v, by central differences."""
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
