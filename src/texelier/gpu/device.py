"""`Device`: a wgpu device to keep textures on and draw with."""

from importlib.resources import files
from typing import Any

import numpy as np
import wgpu
from numpy.typing import DTypeLike, NDArray

from texelier.field.backends.wgsl_device import BaseDevice, shared_device
from texelier.texture.codecs import ranked_formats


class Device(BaseDevice):
    """Wraps a program's own `wgpu.GPUDevice`, which stays available as `raw`. `Device.open()` makes one."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        super().__init__(device)
        self._shaders: dict[tuple[str, ...], wgpu.GPUShaderModule] = {}

    @property
    def formats(self) -> tuple[str, ...]:
        """The codecs that this device samples, best first, as the variant loader takes them."""
        return ranked_formats(self.raw.features)

    def read(self, texture: wgpu.GPUTexture, dtype: DTypeLike, channels: int, level: int = 0) -> NDArray[Any]:
        """One level of an uncompressed texture that has the usage `COPY_SRC`."""
        self.check_alive()
        width, height = max(1, texture.width >> level), max(1, texture.height >> level)
        layout = {"bytes_per_row": width * channels * np.dtype(dtype).itemsize}
        data = self.raw.queue.read_texture(
            {"texture": texture, "mip_level": level}, layout, (width, height, 1)
        )
        return np.frombuffer(data, dtype).reshape(height, width, channels)

    def shader(self, *names: str) -> wgpu.GPUShaderModule:
        """The named files of `shaders/`, joined and compiled once."""
        if names not in self._shaders:
            folder = files(__package__) / "shaders"
            code = "\n".join((folder / f"{name}.wgsl").read_text("utf-8") for name in names)
            self._shaders[names] = self.raw.create_shader_module(label=names[-1], code=code)
        return self._shaders[names]


_shared: Device | None = None


def default_device() -> Device:
    """The device that is used when none is given. It is opened on first use, and again after a loss."""
    global _shared
    if _shared is None or not _shared.alive:
        _shared = Device(shared_device().raw)
    return _shared
