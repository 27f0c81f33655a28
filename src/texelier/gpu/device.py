"""`Device`: a wgpu device, with the checks that keep wgpu from aborting the process."""

import os
import sys
import tempfile
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Self

import numpy as np
import wgpu
from numpy.typing import DTypeLike, NDArray

from texelier.gpu.errors import DeviceLost, GpuError, NoAdapter
from texelier.texture.codecs import CODECS, ranked_formats

UNORM16 = "texture-format16bit-norm"
FILTERABLE_FLOAT32 = "float32-filterable"


@contextmanager
def _quiet_wayland() -> Iterator[None]:
    """Mesa looks for a Wayland socket, and prints errors on a server that names no folder for one."""
    unset = sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ
    if unset:
        os.environ["XDG_RUNTIME_DIR"] = tempfile.gettempdir()
    try:
        yield
    finally:
        if unset:
            del os.environ["XDG_RUNTIME_DIR"]


class Device:
    """Wraps a program's own `wgpu.GPUDevice`, which stays available as `raw`. `Device.open()` makes one."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        self.raw = device
        self._destroyed = False
        self._shaders: dict[tuple[str, ...], wgpu.GPUShaderModule] = {}
        self._pipelines: dict[Hashable, Any] = {}

    @classmethod
    def open(cls) -> Self:
        """A new device on the machine's best adapter."""
        try:
            with _quiet_wayland():
                adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
        except (RuntimeError, ValueError) as error:
            raise NoAdapter(
                "no GPU adapter was found; install your card's Vulkan, Metal or Direct3D 12 driver, "
                "or a software one (on Debian and Ubuntu: apt install mesa-vulkan-drivers)"
            ) from error
        return cls(adapter.request_device_sync(required_features=cls.wanted_features(adapter)))

    @staticmethod
    def wanted_features(adapter: wgpu.GPUAdapter) -> list[str]:
        """The compression families and precise formats that `adapter` has, to ask of `request_device`."""
        useful = {codec.feature for codec in CODECS.values()} | {UNORM16, FILTERABLE_FLOAT32}
        return sorted(useful & set(adapter.features))

    @property
    def name(self) -> str:
        return str(self.raw.adapter.info["device"])

    @property
    def is_software(self) -> bool:
        return bool(self.raw.adapter.info["adapter_type"] == "CPU")

    @property
    def formats(self) -> tuple[str, ...]:
        """The codecs that this device samples, best first, as the variant loader takes them."""
        return ranked_formats(self.raw.features)

    @property
    def max_texture_size(self) -> int:
        return int(self.raw.limits["max-texture-dimension-2d"])

    @property
    def alive(self) -> bool:
        """False once the device is destroyed, even if the program did that itself."""
        if not self._destroyed:
            # wgpu reports no loss. Making a buffer then fails safely, where submitting would abort.
            try:
                self.raw.create_buffer(size=4, usage="COPY_DST")
            except wgpu.GPUError as error:
                self._destroyed = not isinstance(error, wgpu.GPUOutOfMemoryError)
        return not self._destroyed

    def check_alive(self) -> None:
        if not self.alive:
            raise DeviceLost("the GPU device was destroyed; attach a new one to the library")

    def destroy(self) -> None:
        if self.alive:
            self.wait()
            self._destroyed = True
            self.raw.destroy()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Check that the device is alive, and turn what wgpu raises in the block into a `GpuError`."""
        self.check_alive()
        try:
            yield
        except wgpu.GPUError as error:
            raise GpuError(f"{self.name} refused the work: {' '.join(str(error).split())}") from error

    def submit(self, *encoders: wgpu.GPUCommandEncoder) -> None:
        """Queue the encoders' commands, after any writes that are waiting."""
        self.check_alive()
        self.raw.queue.submit([encoder.finish() for encoder in encoders])

    def wait(self) -> None:
        """Block until all submitted work is done."""
        self.check_alive()
        self.raw.queue.on_submitted_work_done_sync()

    def read(self, texture: wgpu.GPUTexture, dtype: DTypeLike, channels: int, level: int = 0) -> NDArray[Any]:
        """One level of an uncompressed texture that has the usage `COPY_SRC`."""
        self.check_alive()
        width, height = max(1, texture.width >> level), max(1, texture.height >> level)
        layout = {"bytes_per_row": width * channels * np.dtype(dtype).itemsize}
        data = self.raw.queue.read_texture(
            {"texture": texture, "mip_level": level}, layout, (width, height, 1)
        )
        return np.frombuffer(data, dtype).reshape(height, width, channels)

    def bind_group(self, layout: wgpu.GPUBindGroupLayout, *resources: Any) -> wgpu.GPUBindGroup:
        """A bind group with `resources` at bindings 0, 1 and so on."""
        entries = [{"binding": index, "resource": resource} for index, resource in enumerate(resources)]
        return self.raw.create_bind_group(layout=layout, entries=entries)

    def shader(self, *names: str) -> wgpu.GPUShaderModule:
        """The named files of `shaders/`, joined and compiled once."""
        if names not in self._shaders:
            folder = files(__package__) / "shaders"
            code = "\n".join((folder / f"{name}.wgsl").read_text("utf-8") for name in names)
            self._shaders[names] = self.raw.create_shader_module(label=names[-1], code=code)
        return self._shaders[names]

    def pipeline(self, key: Hashable, build: Callable[[], Any]) -> Any:
        """The render or compute pipeline known by `key`, built the first time."""
        if key not in self._pipelines:
            self._pipelines[key] = build()
        return self._pipelines[key]

    @property
    def pipeline_count(self) -> int:
        return len(self._pipelines)

    def __repr__(self) -> str:
        return f"<Device {self.name}>"


_shared: Device | None = None


def default_device() -> Device:
    """The device that is used when none is given. It is opened on first use, and again after a loss."""
    global _shared
    if _shared is None or not _shared.alive:
        _shared = Device.open()
    return _shared
