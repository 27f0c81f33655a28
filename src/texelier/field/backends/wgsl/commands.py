"""Work for a device as a list of commands. Unlike a command buffer, it can be submitted again and again."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import wgpu

from texelier.field.backends.wgsl.device import SafeDevice
from texelier.field.backends.wgsl.source import GROUP_SIDE


class Dispatch(NamedTuple):
    pipeline: wgpu.GPUComputePipeline
    bind_group: wgpu.GPUBindGroup
    groups: tuple[int, int, int]


Command = Dispatch | Callable[[wgpu.GPUCommandEncoder], None]


def dispatch(
    device: SafeDevice, shader: str, entry: str, extent: Sequence[int], *resources: object
) -> Dispatch:
    """Run a shader's entry point over the texels of `extent`, with `resources` at bindings 0, 1 and so on."""
    pipeline, layout = device.compute_pipeline(shader, entry)
    width, height, layers = extent
    groups = -(-width // GROUP_SIDE), -(-height // GROUP_SIDE), layers
    return Dispatch(pipeline, device.bind_group(layout, *resources), groups)


def copy(source: Any, destination: Any, extent: Any) -> Command:
    return lambda encoder: encoder.copy_texture_to_texture(source, destination, extent)


def submit(device: SafeDevice, commands: Iterable[Command]) -> None:
    encoder = device.raw.create_command_encoder()
    for computes, alike in groupby(commands, lambda command: isinstance(command, Dispatch)):
        run: list[Any] = list(alike)
        if not computes:
            for command in run:
                command(encoder)
            continue
        computing, last = encoder.begin_compute_pass(), None
        for pipeline, bind_group, groups in run:
            if pipeline is not last:
                computing.set_pipeline(last := pipeline)
            computing.set_bind_group(0, bind_group)
            computing.dispatch_workgroups(*groups)
        computing.end()
    device.submit(encoder)
