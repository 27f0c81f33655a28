"""Images on a device. One that is larger than a texture may be lies in tiles, a layer for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import wgpu
from numpy.typing import DTypeLike, NDArray

from texelier.field.backends.wgsl.device import GpuError, SafeDevice

# Well under the largest buffer of any device.
_TRANSFER_TEXELS = 1 << 22
_CUBE_FACES = 6


def new_layers(device: SafeDevice, extent: tuple[int, int, int]) -> wgpu.GPUTextureView:
    """A plain texture for one layer, and an array for more.

    OpenGL fixes a texture's kind from its layer count, and reads zeros through a view of any other kind.
    """
    width, height, layers = extent
    layers += layers % _CUBE_FACES == 0
    if layers > device.raw.limits["max-texture-array-layers"]:
        raise GpuError(f"{device.name} cannot hold an image of {extent[2]} tiles")
    usage = "TEXTURE_BINDING|STORAGE_BINDING|COPY_SRC|COPY_DST"
    texture = device.raw.create_texture(size=(width, height, layers), format="r32uint", usage=usage)
    return texture.create_view(dimension="2d-array" if layers > 1 else "2d")


def is_layered(view: wgpu.GPUTextureView) -> bool:
    return bool(view.texture.depth_or_array_layers > 1)


def tiled_extent(width: int, height: int, tile: int) -> tuple[int, int, int]:
    return min(width, tile), min(height, tile), -(-width // tile) * -(-height // tile)


@dataclass(frozen=True, eq=False)
class Plane:
    """`np.asarray` reads it back."""

    device: SafeDevice
    width: int
    height: int
    dtype: np.dtype[Any]
    view: wgpu.GPUTextureView

    @classmethod
    def upload(cls, device: SafeDevice, array: NDArray[Any]) -> "Plane":
        height, width = array.shape
        view = new_layers(device, tiled_extent(width, height, device.max_texture_size))
        plane = cls(device, width, height, array.dtype, view)
        words = array.view(np.uint32) if array.itemsize == 4 else array.astype(np.uint32)
        for part, place, layout, extent in plane._transfers(words):
            device.raw.queue.write_texture(place, np.ascontiguousarray(part), layout, extent)
        return plane

    def _transfers(self, array: NDArray[Any]) -> Iterator[tuple[NDArray[Any], Any, Any, Any]]:
        """Bands of each tile of `array`, with wgpu's arguments for copying them."""
        tile, texture = self.device.max_texture_size, self.view.texture
        corners = ((y, x) for y in range(0, self.height, tile) for x in range(0, self.width, tile))
        for layer, (top, left) in enumerate(corners):
            whole = array[top : top + tile, left : left + tile]
            rows = _TRANSFER_TEXELS // whole.shape[1]
            for row in range(0, len(whole), rows):
                part = whole[row : row + rows]
                place = {"texture": texture, "origin": (0, row, layer)}
                yield part, place, {"bytes_per_row": part.shape[1] * 4}, (*part.shape[::-1], 1)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        array = np.empty((self.height, self.width), self.dtype)
        word = self.dtype if self.dtype.itemsize == 4 else np.dtype(np.uint32)
        with self.device.working():
            for part, *arguments in self._transfers(array):
                part[:] = np.frombuffer(self.device.raw.queue.read_texture(*arguments), word).reshape(
                    part.shape
                )
        return np.asarray(array, dtype)
