"""A bake as lists of commands, with the images that they use. Other numbers change only its uniforms."""

from collections.abc import Mapping
from functools import lru_cache

import wgpu

from texelier.field.backends.wgsl import WgslBackend
from texelier.field.backends.wgsl_commands import Command, copy, submit
from texelier.field.backends.wgsl_numbers import Numbers
from texelier.field.program import Program
from texelier.gpu.device import Device
from texelier.gpu.mip_chains import record_mips
from texelier.gpu.scratch import kept
from texelier.texture.pixels import mip_count, mip_size
from texelier.texture.roles import Alpha, Role

Variables = Mapping[str, float]


class _Recorder(WgslBackend):
    def finish(self) -> None:
        """The commands wait for `take`."""


class _RecordedBake:
    def __init__(self, device: Device, program: Program, size: tuple[int, int], variables: Variables) -> None:
        self._device, self._backend = device, _Recorder(device)
        self._planes = program.run(self._backend, size, variables)
        self._passes, self._uniforms = self._backend.take()
        self._baked: Variables | None = None
        """The numbers whose maps the planes hold."""
        self._extents = [(*mip_size(*size, level), 1) for level in range(mip_count(*size))]
        self._mips: dict[str, list[Command]] = {}
        # Commands cannot name a texture that is yet to be made, so they fill one of these, which is copied.
        self._staging: dict[str, wgpu.GPUTexture] = {}
        self._staging_bytes = sum(4 * width * height for width, height, _ in self._extents)

    @property
    def nbytes(self) -> int:
        return self._backend.nbytes + len(self._staging) * self._staging_bytes

    def _texture(self, format: str, usage: str, *view_formats: str) -> wgpu.GPUTexture:
        return self._device.raw.create_texture(
            size=self._extents[0],
            mip_level_count=len(self._extents),
            format=format,
            view_formats=view_formats,
            usage=usage,
        )

    def make(self, variables: Variables, key: str, role: Role, alpha: Alpha) -> wgpu.GPUTexture:
        format = "r32float" if self._planes[key].dtype == "uint16" else "rgba8unorm"
        if format not in self._staging:
            self._staging[format] = self._texture(format, "STORAGE_BINDING|COPY_SRC")
        staging = self._staging[format]
        if key not in self._mips:
            self._mips[key] = record_mips(
                self._device, self._backend, self._planes[key], role, alpha, staging
            )

        commands = []
        if variables is not self._baked:
            for uniforms in self._uniforms:
                uniforms.change(self._device, variables)
            commands += self._passes
        commands += self._mips[key]
        srgb = [f"{format}-srgb"] if role == "color" else []
        texture = self._texture(format, "TEXTURE_BINDING|COPY_SRC|COPY_DST", *srgb)
        for level, extent in enumerate(self._extents):
            commands.append(
                copy(
                    {"texture": staging, "mip_level": level}, {"texture": texture, "mip_level": level}, extent
                )
            )
        submit(self._device, commands)
        self._baked = variables
        return texture


@lru_cache(maxsize=32)
def _image_sides(program: Program) -> Numbers:
    images = [*program.outputs.values(), *(image for kernel in program.kernels for image in kernel.images)]
    return Numbers(list({side for image in images for side in image.args[:2]}))


def bake_map(
    device: Device,
    program: Program,
    size: tuple[int, int],
    variables: Variables,
    key: str,
    role: Role,
    alpha: Alpha,
) -> wgpu.GPUTexture:
    """One of a program's images, with mips. Colour must be viewed as sRGB."""
    # A number, such as a blur's radius, may set the size of an image. The commands then differ.
    sides = _image_sides(program)({**variables, "size.width": size[0], "size.height": size[1]}, *size)
    with device.working():
        bake = kept((program, size, sides), lambda: _RecordedBake(device, program, size, variables))
        return bake.make(variables, key, role, alpha)
