"""A wgpu device, with the checks that keep wgpu from aborting the process."""

import os
import sys
import tempfile
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import wgpu

from texelier.errors import TexelierError
from texelier.forking import new_lock

UNORM16 = "texture-format16bit-norm"
FILTERABLE_FLOAT32 = "float32-filterable"
_USEFUL_FEATURES = {
    *(f"texture-compression-{family}" for family in ("bc", "etc2", "astc")),
    *(UNORM16, FILTERABLE_FLOAT32),
}
_checked: ContextVar["SafeDevice | None"] = ContextVar("checked", default=None)
"""The device whose `working` block this is. Probing it again at every step would slow a bake."""
_opengl_devices: set[wgpu.GPUDevice] = set()
"""Never released: they share one context, and once one of them is gone the others draw nothing."""


class GpuError(TexelierError):
    """The device cannot do what was asked."""

    code = "gpu"


class NoAdapter(GpuError):
    """The machine has no GPU, and no software that stands in for one."""

    code = "no-adapter"


class DeviceLost(GpuError):
    """The device was destroyed. Attach a new one to the library."""

    code = "device-lost"


@cache
def _process_with_driver() -> int:
    return os.getpid()


def _check_not_forked() -> None:
    """A driver's threads stay in the parent, and a child would wait for them even on a new device."""
    if _process_with_driver() != os.getpid():
        raise GpuError("a forked process cannot use the GPU that its parent used; start it with 'spawn'")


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


def wanted_features(adapter: wgpu.GPUAdapter) -> list[str]:
    return sorted(_USEFUL_FEATURES & set(adapter.features))


def open_device() -> wgpu.GPUDevice:
    """A new device on the machine's best adapter."""
    _check_not_forked()
    try:
        with _quiet_wayland():
            adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except (RuntimeError, ValueError) as error:
        raise NoAdapter(
            "no GPU adapter was found; install your card's Vulkan, Metal or Direct3D 12 driver, "
            "or a software one (on Debian and Ubuntu: apt install mesa-vulkan-drivers)"
        ) from error
    return adapter.request_device_sync(required_features=wanted_features(adapter))


class SafeDevice:
    """A device and what is compiled for it. Programs see only its public face, `texelier.gpu.Device`."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        _check_not_forked()
        self.raw = device
        if device.adapter.info["backend_type"] == "OpenGL":
            _opengl_devices.add(device)
        self._destroyed = False
        self._modules: dict[str, wgpu.GPUShaderModule] = {}
        self._pipelines: dict[Hashable, Any] = {}

    @property
    def name(self) -> str:
        return str(self.raw.adapter.info["device"])

    @property
    def max_texture_size(self) -> int:
        return int(self.raw.limits["max-texture-dimension-2d"])

    @property
    def alive(self) -> bool:
        """False once the device is destroyed, even if the program did that itself."""
        _check_not_forked()
        if not self._destroyed and _checked.get() is not self:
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
        token = _checked.set(self)
        try:
            yield
        except wgpu.GPUError as error:
            raise GpuError(f"{self.name} refused the work: {' '.join(str(error).split())}") from error
        finally:
            _checked.reset(token)

    def submit(self, *encoders: wgpu.GPUCommandEncoder) -> None:
        """Queue the encoders' commands, after any writes that are waiting."""
        self.check_alive()
        self.raw.queue.submit([encoder.finish() for encoder in encoders])

    def wait(self) -> None:
        """Block until all submitted work is done."""
        self.check_alive()
        self.raw.queue.on_submitted_work_done_sync()

    def bind_group(self, layout: wgpu.GPUBindGroupLayout, *resources: Any) -> wgpu.GPUBindGroup:
        """A bind group with `resources` at bindings 0, 1 and so on."""
        entries = [{"binding": index, "resource": resource} for index, resource in enumerate(resources)]
        return self.raw.create_bind_group(layout=layout, entries=entries)

    def pipeline(self, key: Hashable, build: Callable[[], Any]) -> Any:
        """The render or compute pipeline known by `key`, built the first time."""
        if key not in self._pipelines:
            self._pipelines[key] = build()
        return self._pipelines[key]

    def module(self, source: str) -> wgpu.GPUShaderModule:
        if source not in self._modules:
            self._modules[source] = self.raw.create_shader_module(code=source)
        return self._modules[source]

    def compute_pipeline(
        self, source: str, entry: str
    ) -> tuple[wgpu.GPUComputePipeline, wgpu.GPUBindGroupLayout]:
        """The pipeline of some WGSL, compiled once, and the layout of its one bind group."""

        def build() -> tuple[wgpu.GPUComputePipeline, wgpu.GPUBindGroupLayout]:
            stage = {"module": self.module(source), "entry_point": entry}
            pipeline = self.raw.create_compute_pipeline(layout="auto", compute=stage)
            return pipeline, pipeline.get_bind_group_layout(0)

        built: tuple[wgpu.GPUComputePipeline, wgpu.GPUBindGroupLayout] = self.pipeline((source, entry), build)
        return built

    @property
    def pipeline_count(self) -> int:
        return len(self._pipelines)


_shared: SafeDevice | None = None
_lock = new_lock()


def shared_device() -> SafeDevice:
    """The process's own device. It is opened on first use, and again after a loss."""
    global _shared
    with _lock:
        if _shared is None or not _shared.alive:
            _shared = SafeDevice(open_device())
        return _shared
