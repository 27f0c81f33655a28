"""The GPU back end: each pass is a compute shader, and its images stay on the device.

WGSL may round divisions and roots differently, fuse multiplies with adds, and assume that there is no NaN or
infinity. So floats are close to the reference's, and not equal.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any
from weakref import WeakKeyDictionary, finalize

import numpy as np
import wgpu
from numpy.typing import NDArray

from texelier.field.backends.wgsl.check import check_once, passes_agree
from texelier.field.backends.wgsl.commands import Command, copy, dispatch, submit
from texelier.field.backends.wgsl.device import SafeDevice
from texelier.field.backends.wgsl.numbers import Numbers
from texelier.field.backends.wgsl.planes import Plane, is_layered, new_layers, tiled_extent
from texelier.field.backends.wgsl.source import Target, tiling_words, translate
from texelier.field.image import Storage
from texelier.field.kernel import Kernel

Buffer = Plane | NDArray[Any]
"""Arrays may be given as sources, and are uploaded."""


@dataclass
class Uniforms:
    """The buffer that one dispatch reads: the layouts of its images, then its numbers."""

    buffer: wgpu.GPUBuffer
    layouts: bytes
    numbers: Numbers
    size: tuple[int, int]
    variables: Mapping[str, float]

    def write(self, device: SafeDevice) -> None:
        """Takes effect from the next submit on."""
        device.raw.queue.write_buffer(self.buffer, 0, self.layouts + self.numbers(self.variables, *self.size))

    def change(self, device: SafeDevice, variables: Mapping[str, float]) -> None:
        """Give other values to some variables. Most passes read none of them, and cost nothing."""
        if names := self.variables.keys() & variables.keys():
            self.variables = {**self.variables, **{name: variables[name] for name in names}}
            self.write(device)


_shaders: WeakKeyDictionary[Kernel, dict[Hashable, tuple[str, Numbers]]] = WeakKeyDictionary()


class WgslBackend:
    """Runs passes on `device`, split wherever they would pass one of its limits.

    An adapter must first get a known bake right. `on_trial` is for the back end that runs that bake.
    """

    writes_in_place = False

    def __init__(self, device: SafeDevice, *, on_trial: bool = False) -> None:
        if not on_trial:
            check_once(device, "passes", lambda: passes_agree(WgslBackend(device, on_trial=True)))
        self.device, self._tile = device, device.max_texture_size
        self._most_images = int(device.raw.limits["max-sampled-textures-per-shader-stage"])
        self._most_targets = int(device.raw.limits["max-storage-textures-per-shader-stage"])
        self._spare: dict[tuple[int, int, int], list[wgpu.GPUTextureView]] = defaultdict(list)
        self._commands: list[Command] = []
        self._uniforms: list[Uniforms] = []
        self.nbytes = 0
        """Of all the images made so far."""

    def _new_layers(self, extent: tuple[int, int, int]) -> wgpu.GPUTextureView:
        with self.device.working():
            view = new_layers(self.device, extent)
        self.nbytes += 4 * prod(view.texture.size)
        return view

    def allocate(self, width: int, height: int, storage: Storage) -> Plane:
        extent = tiled_extent(width, height, self._tile)
        spare = self._spare[extent]
        view = spare.pop() if spare else self._new_layers(extent)
        plane = Plane(self.device, width, height, np.dtype(storage), view)
        # The host runs ahead of the queue, so without reuse every pass's images would exist at once.
        finalize(plane, spare.append, view)
        return plane

    def size_of(self, buffer: Buffer) -> tuple[int, int]:
        return (buffer.width, buffer.height) if isinstance(buffer, Plane) else buffer.shape[::-1]

    def execute(
        self, kernel: Kernel, variables: NDArray[np.int32], images: Sequence[Buffer], targets: Sequence[Plane]
    ) -> None:
        device, size = self.device, self.size_of(targets[0])
        given = {
            node.detail: word.view(np.float32) if node.kind == "float" else word
            for node, word in zip(kernel.variables, variables, strict=True)
        }
        with device.working():
            planes = [image if isinstance(image, Plane) else Plane.upload(device, image) for image in images]
            views, first_layers = self._bindable([plane.view for plane in planes])
            words = tiling_words(*size, self._tile)
            for plane, first_layer in zip(planes, first_layers, strict=True):
                words += tiling_words(plane.width, plane.height, self._tile, first_layer)
            layouts = np.array(words, np.uint32).tobytes()

            formats = [Target(i, t.view.texture.format, is_layered(t.view)) for i, t in enumerate(targets)]
            extent = tiled_extent(*size, self._tile)
            for first in range(0, len(targets), self._most_targets):
                some = tuple(formats[first : first + self._most_targets])
                source, numbers = self._shader(kernel, some, tuple(map(is_layered, views)))
                nbytes = len(layouts) + (numbers.nbytes // 16 + 1) * 16
                buffer = device.raw.create_buffer(size=nbytes, usage="UNIFORM|COPY_DST")
                self._uniforms.append(Uniforms(buffer, layouts, numbers, size, given))
                self._uniforms[-1].write(device)
                written = (targets[target.slot].view for target in some)
                self._commands.append(dispatch(device, source, "main", extent, buffer, *views, *written))

    def finish(self) -> None:
        commands, _ = self.take()
        with self.device.working():
            submit(self.device, commands)

    def take(self) -> tuple[list[Command], list[Uniforms]]:
        """The commands that wait, which the back end then forgets, and the uniforms that they read."""
        taken = self._commands, self._uniforms
        self._commands, self._uniforms = [], []
        return taken

    def _shader(
        self, kernel: Kernel, targets: tuple[Target, ...], layered: tuple[bool, ...]
    ) -> tuple[str, Numbers]:
        known, key = _shaders.setdefault(kernel, {}), (targets, layered, self._tile)
        if key not in known:
            source, numbers = translate(kernel, *key)
            known[key] = source, Numbers(numbers)
        return known[key]

    def _bindable(self, views: list[wgpu.GPUTextureView]) -> tuple[list[wgpu.GPUTextureView], list[int]]:
        """As many textures as a shader may read, the surplus copied into the last, and each image's layer."""
        if len(views) <= self._most_images:
            return views, [0] * len(views)
        own, surplus = views[: self._most_images - 1], [v.texture for v in views[self._most_images - 1 :]]
        widths, heights, layers = zip(*(texture.size for texture in surplus), strict=True)
        stack = self._new_layers((max(widths), max(heights), sum(layers)))
        firsts = [sum(layers[:index]) for index in range(len(surplus))]
        for texture, first in zip(surplus, firsts, strict=True):
            place = {"texture": stack.texture, "origin": (0, 0, first)}
            self._commands.append(copy({"texture": texture}, place, texture.size))
        return [*own, stack], [0] * len(own) + firsts


class Recorder(WgslBackend):
    """Runs nothing: its commands wait for `take`."""

    destination: wgpu.GPUTextureView | None = None
    """If set, the next image of whole numbers is stored here: RGBA8 texels, or 16-bit ones as floats."""

    def allocate(self, width: int, height: int, storage: Storage) -> Plane:
        if self.destination is None or storage == "float32":
            return super().allocate(width, height, storage)
        view, self.destination = self.destination, None
        return Plane(self.device, width, height, np.dtype(storage), view)

    def finish(self) -> None:
        pass
