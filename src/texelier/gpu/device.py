"""`Device`: a wgpu device to keep textures on and draw with."""

from functools import lru_cache
from typing import Self

import wgpu

from texelier.field.backends.wgsl.device import SafeDevice, open_device, shared_device, wanted_features
from texelier.texture.checks import check_type
from texelier.texture.codecs import ranked_formats


class Device:
    """Wraps a program's own `wgpu.GPUDevice`. `Device.open()` makes one."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        check_type("device", device, wgpu.GPUDevice, "a wgpu.GPUDevice")
        self._safe = SafeDevice(device)

    @classmethod
    def open(cls) -> Self:
        """A new device on the machine's best adapter."""
        return cls(open_device())

    @staticmethod
    def wanted_features(adapter: wgpu.GPUAdapter) -> list[str]:
        """The compression families and precise formats that `adapter` has, to ask of `request_device`."""
        return wanted_features(adapter)

    @property
    def raw(self) -> wgpu.GPUDevice:
        return self._safe.raw

    @property
    def name(self) -> str:
        return self._safe.name

    @property
    def is_software(self) -> bool:
        return bool(self.raw.adapter.info["adapter_type"] == "CPU")

    @property
    def formats(self) -> tuple[str, ...]:
        """The codecs that this device samples, best first, as the variant loader takes them."""
        return ranked_formats(self.raw.features)

    @property
    def alive(self) -> bool:
        """False once the device is destroyed, even if the program did that itself."""
        return self._safe.alive

    def wait(self) -> None:
        """Block until all submitted work is done."""
        self._safe.wait()

    def destroy(self) -> None:
        """Wait for the work that is queued, and free all that is on the device."""
        self._safe.destroy()

    def __repr__(self) -> str:
        return f"<Device {self.name}>"


@lru_cache(maxsize=1)
def _wrapper_of(safe: SafeDevice) -> Device:
    device = Device(safe.raw)
    device._safe = safe  # So it shares its shaders with `bake(backend="gpu")`.
    return device


def default_device() -> Device:
    """The device that is used when none is given. It is opened on first use, and again after a loss."""
    return _wrapper_of(shared_device())
