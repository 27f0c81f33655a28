"""From a `Texture` to a GPU texture: the format that its role needs, and the copy of every level."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.field.backends.wgsl.device import FILTERABLE_FLOAT32, UNORM16, SafeDevice
from texelier.gpu.errors import UnsupportedFormat
from texelier.gpu.scratch import RecordedBakes
from texelier.texture.channels import gpu_channels, to_dtype, to_rgba
from texelier.texture.codecs import CODECS, level_bytes
from texelier.texture.kinds import Arrangement
from texelier.texture.pixels import mip_size
from texelier.texture.roles import Alpha, Role
from texelier.texture.texture import Texture

_PLAIN_FORMAT = re.compile(r"(r|rg|rgba)(8unorm|16unorm|16float|32float)(-srgb)?")
_SAMPLE_TYPES = {"8unorm": np.uint8, "16unorm": np.uint16, "16float": np.float16, "32float": np.float32}
_LARGEST_HALF = float(np.finfo(np.float16).max)


@dataclass(frozen=True, eq=False)
class DeviceTexture:
    """A texture's format and size on a device."""

    width: int
    height: int
    mip_count: int
    format: str
    """The WebGPU format in which it is sampled."""
    role: Role
    alpha: Alpha
    shape: Arrangement = field(default_factory=Arrangement)

    @property
    def channels(self) -> int:
        return self._layout[0]

    @property
    def nbytes(self) -> int:
        return self._layout[1]

    @property
    def view_dimension(self) -> str:
        return self.shape.kind.lower().replace("-", "").replace(" ", "-")

    @cached_property
    def _layout(self) -> tuple[int, int]:
        levels = [
            (*mip_size(self.width, self.height, i), self.shape.images_at(i)) for i in range(self.mip_count)
        ]
        for codec in CODECS.values():
            if codec.webgpu == self.format.removesuffix("-srgb"):
                return codec.channels, sum(level_bytes(codec.name, w, h) * count for w, h, count in levels)
        channels, dtype = _plain_layout(self.format)
        texels = sum(w * h * count for w, h, count in levels)
        return channels, texels * channels * dtype.itemsize


@dataclass(frozen=True, eq=False, kw_only=True)
class BakedMap(DeviceTexture):
    """One map of a bake in compute shaders. A library asks `bake` for all the maps that it lacks at once."""

    key: str
    bake: Callable[[SafeDevice, RecordedBakes, Sequence["BakedMap"]], list[wgpu.GPUTexture]]


Source = Texture | BakedMap


def _plain_layout(format: str) -> tuple[int, np.dtype[Any]]:
    match = _PLAIN_FORMAT.fullmatch(format)
    if not match:
        raise UnsupportedFormat(f"a library cannot hold the format {format!r}")
    return len(match[1]), np.dtype(_SAMPLE_TYPES[match[2]])


def gpu_format(texture: Texture, features: Collection[str]) -> str:
    """The WebGPU format for `texture`. Only colour is ever sRGB, so no shader has to decode it."""
    if texture.compressed:
        return CODECS[texture.compressed].webgpu_format(texture.role)
    dtype = texture.levels[0].dtype
    if texture.role == "color":
        return "rgba16float" if dtype.kind == "f" else "rgba8unorm-srgb"
    layout = "rgba"[: gpu_channels(texture.channels, texture.role)]
    if dtype == np.uint8:
        return f"{layout}8unorm"
    if dtype == np.uint16 and UNORM16 in features:
        return f"{layout}16unorm"
    return (
        f"{layout}32float" if dtype != np.float16 and FILTERABLE_FLOAT32 in features else f"{layout}16float"
    )


def _check_images(name: str, texture: Texture, device: SafeDevice) -> None:
    count, limits = len(texture.images), device.raw.limits
    if texture.kind != "3-D":
        if count > (most := limits["max-texture-array-layers"]):
            raise InputError(f"texture {name!r} has {count} images, and {device.name} takes at most {most}")
    elif texture.compressed:
        raise UnsupportedFormat(f"texture {name!r} is 3-D, and WebGPU takes no blocks there; decompress it")
    elif max(texture.width, texture.height, count) > (most := limits["max-texture-dimension-3d"]):
        raise InputError(f"texture {name!r} is 3-D, and {device.name} takes at most {most} a side there")


def for_device(name: str, source: Source, device: SafeDevice) -> DeviceTexture:
    """The format and size of `source` on `device`. An unsupported one is refused here, before any upload."""
    if max(source.width, source.height) > device.max_texture_size:
        raise InputError(
            f"texture {name!r} is {source.width}×{source.height}, "
            f"and {device.name} takes at most {device.max_texture_size} a side"
        )
    if isinstance(source, BakedMap):
        return source
    _check_images(name, source, device)
    if source.compressed:
        codec = CODECS[source.compressed]
        if codec.feature not in device.raw.features:
            raise UnsupportedFormat(
                f"texture {name!r} is {codec.name}, and {device.name} lacks {codec.feature}; "
                "load another variant, or decompress it"
            )
        try:
            codec.check_fits(source.width, source.height)
        except InputError as error:
            raise InputError(f"texture {name!r}: {error}") from None
    format = gpu_format(source, device.raw.features)
    return DeviceTexture(
        source.width,
        source.height,
        len(source.levels),
        format,
        source.role,
        source.alpha,
        source._arrangement,
    )


def _texels(level: NDArray[Any], role: Role, format: str) -> NDArray[Any]:
    """One level in the sample type and channel count of `format`."""
    channels, dtype = _plain_layout(format)
    if level.dtype == np.float32 and dtype == np.float16:
        level = np.clip(np.nan_to_num(level), -_LARGEST_HALF, _LARGEST_HALF)
    level = to_dtype(level, role, dtype)
    return np.ascontiguousarray(level if level.shape[2] == channels else to_rgba(level, role))


def upload(texture: Texture, format: str, device: SafeDevice) -> wgpu.GPUTexture:
    """A GPU texture with every level of `texture`, row 0 first. Blocks are copied untouched."""
    result = device.raw.create_texture(
        size=(texture.width, texture.height, len(texture.images)),
        dimension="3d" if texture.kind == "3-D" else "2d",
        mip_level_count=len(texture.levels),
        format=format,
        usage="TEXTURE_BINDING|COPY_DST|COPY_SRC",
    )
    grid = texture._by_level(lambda image: image.levels)
    for index, layer, level in ((i, *image) for i, images in enumerate(grid) for image in enumerate(images)):
        width, height = mip_size(texture.width, texture.height, index)
        if texture.compressed:
            # A level smaller than a block is still copied as a whole one.
            codec = CODECS[texture.compressed]
            across, rows = codec.blocks(width, height)
            data, width, height = level, across * codec.block[0], rows * codec.block[1]
        else:
            data, rows = _texels(level, texture.role, format), height
        device.raw.queue.write_texture(
            {"texture": result, "mip_level": index, "origin": (0, 0, layer)},
            data.reshape(-1).view(np.uint8),
            {"bytes_per_row": data.nbytes // rows, "rows_per_image": rows},
            (width, height, 1),
        )
    return result
