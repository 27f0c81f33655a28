"""A bake as lists of commands, with the images that they use. Other numbers change only its uniforms."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import wgpu

from texelier.field.backends.reference import ReferenceBackend
from texelier.field.backends.wgsl.backend import Recorder
from texelier.field.backends.wgsl.check import check_once
from texelier.field.backends.wgsl.commands import Command, copy, submit
from texelier.field.backends.wgsl.device import SafeDevice
from texelier.field.backends.wgsl.numbers import Numbers
from texelier.field.color import pack_bytes
from texelier.field.coordinates import CLASSIC_PERIOD, TEXEL_X, TEXEL_Y
from texelier.field.image import materialize
from texelier.field.program import Program
from texelier.gpu.mip_chains import record_mips
from texelier.gpu.scratch import RecordedBakes
from texelier.gpu.upload import BakedMap
from texelier.texture.mips import mip_chain
from texelier.texture.pixels import mip_count, mip_size

Variables = Mapping[str, float]
Run = Callable[[Recorder], Mapping[str, Any]]
"""Records some passes, and gives their images by name."""


class _RecordedBake:
    def __init__(self, device: SafeDevice, size: tuple[int, int], run: Run) -> None:
        self._device, self._recorder = device, Recorder(device)
        self._planes = run(self._recorder)
        self._passes, self._uniforms = self._recorder.take()
        self._baked: Variables | None = None
        """The numbers whose maps the planes hold."""
        self._extents = [(*mip_size(*size, level), 1) for level in range(mip_count(*size))]
        self._mips: dict[str, list[Command]] = {}
        # Commands cannot bind a texture that does not exist yet, so they fill these, which are copied.
        self._staging: dict[str, wgpu.GPUTexture] = {}
        self._staging_bytes = sum(4 * width * height for width, height, _ in self._extents)

    @property
    def nbytes(self) -> int:
        return self._recorder.nbytes + len(self._staging) * self._staging_bytes

    def _texture(self, format: str, usage: str) -> wgpu.GPUTexture:
        return self._device.raw.create_texture(
            size=self._extents[0], mip_level_count=len(self._extents), format=format, usage=usage
        )

    def _commands_for(self, map: BakedMap, texture: wgpu.GPUTexture) -> Iterator[Command]:
        format = map.format.removesuffix("-srgb")  # A shader cannot store sRGB, and a copy keeps the bytes.
        if format not in self._staging:
            self._staging[format] = self._texture(format, "STORAGE_BINDING|COPY_SRC")
        staging = self._staging[format]
        if map.key not in self._mips:
            top = self._planes[map.key]
            self._mips[map.key] = record_mips(self._device, self._recorder, top, map.role, map.alpha, staging)
        yield from self._mips[map.key]
        for level, extent in enumerate(self._extents):
            yield copy(
                {"texture": staging, "mip_level": level}, {"texture": texture, "mip_level": level}, extent
            )

    def make(self, variables: Variables, maps: Sequence[BakedMap]) -> list[wgpu.GPUTexture]:
        commands, textures = [], []
        if variables is not self._baked:
            for uniforms in self._uniforms:
                uniforms.change(self._device, variables)
            commands += self._passes
        for map in maps:
            textures.append(self._texture(map.format, "TEXTURE_BINDING|COPY_SRC|COPY_DST"))
            commands += self._commands_for(map, textures[-1])
        submit(self._device, commands)
        self._baked = variables
        return textures


def _mips_agree(device: SafeDevice) -> bool:
    """Whether a small cutout comes out with the levels that the reference back end gives it."""
    x, y, size = TEXEL_X / 15, TEXEL_Y / 7, (16, 8)
    program = Program({"card": materialize(pack_bytes(x, y, 1 - x * y, (x + y * y) / 2), storage="int32")})
    bake = partial(bake_maps, program, size, {})
    card = BakedMap(*size, mip_count(*size), "rgba8unorm-srgb", "color", "mask", key="card", bake=bake)
    (texture,) = _RecordedBake(device, size, partial(program.run, size=size)).make({}, [card])

    top = program.run(ReferenceBackend(), size)["card"][..., None].view(np.uint8)
    for level, wanted in enumerate(mip_chain(top, "color", "mask", 0.5, ReferenceBackend())):
        height, width, _ = wanted.shape
        place, layout = {"texture": texture, "mip_level": level}, {"bytes_per_row": 4 * width}
        found = np.frombuffer(device.raw.queue.read_texture(place, layout, (width, height, 1)), np.uint8)
        # Rounding moves a byte by 1, and remapping alpha around the cutoff magnifies that.
        if (np.abs(found.reshape(wanted.shape).astype(int) - wanted) > (1, 1, 1, 3)).any():
            return False
    return True


@lru_cache(maxsize=32)
def _image_sides(program: Program) -> Numbers:
    images = [*program.outputs.values(), *(image for kernel in program.kernels for image in kernel.images)]
    return Numbers(list(dict.fromkeys(side for image in images for side in image.args[:2])))


def bake_maps(
    program: Program,
    size: tuple[int, int],
    variables: Variables,
    device: SafeDevice,
    scratch: RecordedBakes,
    maps: Sequence[BakedMap],
) -> list[wgpu.GPUTexture]:
    """Some of a program's images, with mips, from one submit."""
    # A number, such as a blur's radius, may set the size of an image. The commands then differ.
    given = {**CLASSIC_PERIOD, **variables, "size.width": size[0], "size.height": size[1]}
    sides = _image_sides(program)(given, *size)
    run = partial(program.run, size=size, variables=variables)
    return bake_recorded((program, sides), size, run, variables, device, scratch, maps)


def bake_recorded(
    key: Hashable,
    size: tuple[int, int],
    run: Run,
    variables: Variables,
    device: SafeDevice,
    scratch: RecordedBakes,
    maps: Sequence[BakedMap],
) -> list[wgpu.GPUTexture]:
    """As `bake_maps`, for any passes. Bakes with one `key` may differ only in `variables`."""
    with device.working():
        check_once(device, "mips", lambda: _mips_agree(device))
        return scratch.get((key, size), lambda: _RecordedBake(device, size, run)).make(variables, maps)
