"""From a baked image on the device to a texture with mips, filtered by the same programs as on the CPU."""

from functools import cache

import wgpu

from texelier.field.backends.wgsl.backend import Recorder
from texelier.field.backends.wgsl.commands import Command, dispatch
from texelier.field.backends.wgsl.device import SafeDevice
from texelier.field.backends.wgsl.planes import Plane
from texelier.field.image import Storage, materialize, source_image
from texelier.field.program import Program
from texelier.gpu.sources import shader_source
from texelier.texture.mips import TexelFormat, halving
from texelier.texture.pixels import mip_size
from texelier.texture.roles import Alpha, Role

_HEADER_BYTES, _HISTOGRAM_BYTES = 16, 4096 * 4


class _Coverage:
    """Finds, on the device, the alpha threshold at which each level keeps level 0's coverage."""

    def __init__(self, device: SafeDevice, top: Plane) -> None:
        self._device, self._top = device, top
        self._buffer = device.raw.create_buffer(
            size=_HEADER_BYTES + _HISTOGRAM_BYTES, usage="STORAGE|COPY_DST"
        )

    def _step(self, entry: str, means: Plane, width: int, height: int) -> Command:
        shader, views = shader_source("mask", "coverage"), (self._top.view, means.view)
        return dispatch(self._device, shader, entry, (width, height, 1), self._buffer, *views)

    def measure_top(self) -> list[Command]:
        buffer, top = self._buffer, self._top
        return [
            lambda encoder: encoder.clear_buffer(buffer),
            self._step("measure", top, top.width, top.height),
        ]

    def store(self, words: Plane, means: Plane, level: wgpu.GPUTextureView) -> list[Command]:
        """Two rounds find the threshold. Then the level is stored with its alpha remapped to match."""
        search = [self._step("count", means, means.width, means.height), self._step("pick", means, 1, 1)]
        shader, inputs = shader_source("mask", "level"), (words.view, means.view, self._buffer)
        return [
            *search,
            *search,
            dispatch(self._device, shader, "main", words.view.texture.size, level, *inputs),
        ]


@cache
def _copying(storage: Storage) -> Program:
    return Program(
        {"copy": materialize(source_image("stored0", storage).near(wrap="clamp"), storage=storage)}
    )


def record_mips(
    device: SafeDevice, recorder: Recorder, top: Plane, role: Role, alpha: Alpha, texture: wgpu.GPUTexture
) -> list[Command]:
    """The commands that fill every level of `texture` from `top`, which holds RGBA8 or 16-bit heights."""
    size = top.width, top.height
    format = (
        TexelFormat(role, alpha, 1, "uint16")
        if top.dtype == "uint16"
        else TexelFormat(role, alpha, 4, "int32")
    )
    views = [
        texture.create_view(base_mip_level=level, mip_level_count=1)
        for level in range(texture.mip_level_count)
    ]
    planes, recorder.destination = {"stored0": top}, views[0]
    _copying(format.storage).run(recorder, size, sources=planes)
    commands, _ = recorder.take()
    mask = _Coverage(device, top) if alpha == "mask" else None
    commands += mask.measure_top() if mask else []
    for level in range(1, len(views)):
        odd = [side > 1 and side % 2 == 1 for side in mip_size(*size, level - 1)]
        recorder.destination = None if mask else views[level]
        planes = halving(format, level == 1, *odd).run(recorder, mip_size(*size, level), sources=planes)
        commands += recorder.take()[0]
        commands += mask.store(planes["stored0"], planes["mean3"], views[level]) if mask else []
    return commands
