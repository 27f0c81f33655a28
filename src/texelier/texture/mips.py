"""Mip chains, filtered by role.

Each level is made from the unrounded floats of the one above, so rounding does not build up. A side halves
and rounds down. An odd side is weighted by area, and a side of 1 stays.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.field import Field, Value, maximum, select, sqrt, to_float
from texelier.field.color import decode_srgb, encode_srgb, pack_bytes, quantize, unpack_bytes
from texelier.field.coordinates import PASS_SIZE, TEXEL_X, TEXEL_Y
from texelier.field.evaluation import array_backend
from texelier.field.image import Storage, materialize_together, source_image
from texelier.field.kernel import Backend
from texelier.field.program import Program
from texelier.texture.coverage import keep_coverage, mask_coverage
from texelier.texture.pixels import finite_for_filtering, from_unit, mip_count, mip_size
from texelier.texture.roles import Alpha, Role

# Added to alpha as a weight, so that fully transparent colours still average.
CLEAR_WEIGHT = 1e-9
# A mean normal shorter than this has no direction but rounding error.
SHORTEST_NORMAL = 0.02


class TexelFormat(NamedTuple):
    """What a level's texels mean and how they are stored: RGBA8 as one int, all else a plane per channel."""

    role: Role
    alpha: Alpha
    channels: int
    storage: Storage

    @property
    def has_opacity(self) -> bool:
        return self.role == "color" and self.channels in (2, 4)

    @property
    def top(self) -> int:
        return 65535 if self.storage == "uint16" else 255

    def decode(self, x: Field, y: Field) -> list[Field]:
        """The values to average, from the stored level 0."""
        if self.storage == "int32":
            values = unpack_bytes(source_image("stored0", "int32").load(x, y, "clamp"))
        else:
            values = [
                source_image(f"stored{i}", self.storage).load(x, y, "clamp") for i in range(self.channels)
            ]
            values = values if self.storage == "float32" else [value * (1 / self.top) for value in values]
        if self.role == "normal":
            vector = [value * 2 - 1 for value in values[:3]]
            if self.channels == 2:
                vector.append(sqrt(maximum(1 - vector[0] ** 2 - vector[1] ** 2, 0.0)))
            return vector + values[3:]
        if self.role == "color" and self.storage != "float32":
            colors = self.channels - self.has_opacity
            return [*map(decode_srgb, values[:colors]), *values[colors:]]
        return values

    def encode(self, means: list[Field]) -> list[Field]:
        values: list[Value] = list(means)
        if self.role == "normal":
            length = sqrt(means[0] ** 2 + means[1] ** 2 + means[2] ** 2)
            for axis, flat in enumerate((0.5, 0.5, 1.0)):
                values[axis] = select(length < SHORTEST_NORMAL, flat, means[axis] * (0.5 / length) + 0.5)
        elif self.role == "color" and self.storage != "float32":
            colors = self.channels - self.has_opacity
            values[:colors] = map(encode_srgb, values[:colors])
        if self.storage == "int32":
            return [pack_bytes(*values)]
        stored = values[: self.channels]
        return [to_float(v) if self.storage == "float32" else quantize(v, self.top) for v in stored]


def _taps(axis: int, odd: bool) -> list[tuple[Field, Value]]:
    """The texels above that one texel covers along an axis, and the share that each has of it."""
    index, side = (TEXEL_X, TEXEL_Y)[axis], PASS_SIZE[axis]
    if not odd:
        return [(index * 2, 0.5), (index * 2 + 1, 0.5)]
    shares = (side - index, side, index + 1)
    return [(index * 2 + step, share / (2 * side + 1)) for step, share in enumerate(shares)]


@cache
def halving(format: TexelFormat, first: bool, odd_width: bool, odd_height: bool) -> Program:
    """Make a level's `stored<i>` and `mean<i>` planes from level 0's `stored<i>` or the `mean<i>` above."""
    count = len(format.decode(TEXEL_X, TEXEL_Y))
    by_opacity = format.has_opacity and format.alpha in ("straight", "mask")
    terms = []
    for y, row_share in _taps(1, odd_height):
        for x, column_share in _taps(0, odd_width):
            above = [source_image(f"mean{i}").load(x, y, "clamp") for i in range(count)]
            values, share = format.decode(x, y) if first else above, row_share * column_share
            weight = share * (values[-1] + CLEAR_WEIGHT) if by_opacity else share
            terms.append([*(value * weight for value in values[:-1]), values[-1] * share])
    means = [sum(column[1:], column[0]) for column in zip(*terms, strict=True)]
    if by_opacity:
        means[:-1] = [mean * (1 / (means[-1] + CLEAR_WEIGHT)) for mean in means[:-1]]
    planes: dict[str, tuple[Value, Storage]] = {f"mean{i}": (mean, "float32") for i, mean in enumerate(means)}
    planes |= {f"stored{i}": (plane, format.storage) for i, plane in enumerate(format.encode(means))}
    return Program(dict(zip(planes, materialize_together(list(planes.values())), strict=True)))


def _made_opaque(pixels: NDArray[Any]) -> NDArray[Any]:
    full = from_unit(np.ones(1), pixels.dtype)[0]
    if pixels.dtype == np.uint8 and pixels.shape[2] == 4 and pixels.view("<u4").min() >> 24 == full:
        return pixels
    result = pixels.copy()
    result[..., -1] = full
    return result


def mip_chain(
    pixels: NDArray[Any],
    role: Role,
    alpha: Alpha,
    cutoff: float,
    backend: Backend[NDArray[Any]] | None = None,
) -> list[NDArray[Any]]:
    """Every level of a (height, width, channels) array, largest first."""
    backend = backend or array_backend("cpu")
    height, width, channels = pixels.shape
    storage: Storage = (
        "float32" if pixels.dtype.kind == "f" else "uint8" if pixels.itemsize == 1 else "uint16"
    )
    format = TexelFormat(role, alpha, channels, "int32" if (storage, channels) == ("uint8", 4) else storage)
    if format.has_opacity and alpha == "opaque":
        pixels = _made_opaque(pixels)
    levels = [pixels]
    if width * height > 1:
        pixels = finite_for_filtering(pixels)
    is_mask = format.has_opacity and alpha == "mask"
    coverage = mask_coverage(pixels[..., -1], cutoff) if is_mask else 0.0

    stored = pixels.view(np.int32) if format.storage == "int32" else pixels
    planes = {
        f"stored{i}": np.ascontiguousarray(stored[..., i], format.storage) for i in range(stored.shape[2])
    }
    for index in range(1, mip_count(width, height)):
        odd = [side > 1 and side % 2 == 1 for side in mip_size(width, height, index - 1)]
        planes = halving(format, index == 1, *odd).run(
            backend, mip_size(width, height, index), sources=planes
        )
        if format.storage == "int32":
            level = planes["stored0"][..., None].view(np.uint8)
        else:
            level = np.stack([planes[f"stored{i}"] for i in range(channels)], axis=-1, dtype=pixels.dtype)
        if is_mask:
            level[..., -1] = keep_coverage(planes[f"mean{channels - 1}"], coverage, cutoff, pixels.dtype)
        levels.append(level)
    return levels
