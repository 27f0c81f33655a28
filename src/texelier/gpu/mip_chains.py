"""From a baked image on the device to a texture with mips, filtered by the same programs as on the CPU."""

import wgpu

from texelier.field.backends.wgsl import WgslBackend
from texelier.field.backends.wgsl_commands import Command, dispatch
from texelier.field.backends.wgsl_planes import Plane
from texelier.gpu.device import Device
from texelier.texture.mips import Layout, halving
from texelier.texture.pixels import mip_size
from texelier.texture.roles import Alpha, Role

_HEADER_BYTES, _HISTOGRAM_BYTES = 16, 4096 * 4


class _CoverageSearch:
    """Finds, on the device, where to cut each level of a mask so that it covers as much as level 0."""

    def __init__(self, device: Device, top: Plane) -> None:
        self._device, self._top = device, top
        self.buffer = device.raw.create_buffer(
            size=_HEADER_BYTES + _HISTOGRAM_BYTES, usage="STORAGE|COPY_DST"
        )

    def _step(self, entry: str, means: Plane, width: int, height: int) -> Command:
        shader, views = self._device.shader("mask", "coverage"), (self._top.view, means.view)
        return dispatch(self._device, shader, entry, (width, height, 1), self.buffer, *views)

    def measure_top(self) -> list[Command]:
        buffer, top = self.buffer, self._top
        return [
            lambda encoder: encoder.clear_buffer(buffer),
            self._step("measure", top, top.width, top.height),
        ]

    def find_threshold(self, means: Plane) -> list[Command]:
        return [self._step("count", means, means.width, means.height), self._step("pick", means, 1, 1)] * 2


def record_mips(
    device: Device, recorder: WgslBackend, top: Plane, role: Role, alpha: Alpha, texture: wgpu.GPUTexture
) -> list[Command]:
    """The commands that fill every level of `texture` from `top`, which holds RGBA8 or 16-bit heights."""
    is_height, size = top.dtype == "uint16", (top.width, top.height)
    layout = Layout(role, alpha, 1, "uint16") if is_height else Layout(role, alpha, 4, "int32")
    levels = [{"stored0": top}]
    for level in range(1, texture.mip_level_count):
        odd = [side > 1 and side % 2 == 1 for side in mip_size(*size, level - 1)]
        program = halving(layout, level == 1, *odd)
        levels.append(program.run(recorder, mip_size(*size, level), sources=levels[-1]))
    # All the halving comes first, since every change of pipeline costs the host time.
    commands, _ = recorder.take()

    search = _CoverageSearch(device, top) if alpha == "mask" else None
    commands += search.measure_top() if search else []
    for level, planes in enumerate(levels):
        view, words = texture.create_view(base_mip_level=level, mip_level_count=1), planes["stored0"].view
        entry, inputs = "height" if is_height else "bytes", list[object]((view, words))
        if search and level:
            commands += search.find_threshold(planes["mean3"])
            entry, inputs = "mask", [*inputs, planes["mean3"].view, search.buffer]
        commands.append(dispatch(device, device.shader("mask", "level"), entry, words.texture.size, *inputs))
    return commands
