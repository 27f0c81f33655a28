"""The GPU back end: each pass is a compute shader, and its images stay on the device.

WGSL may round divisions and roots differently, fuse multiplies with adds, and assume that there is no NaN or
infinity. So floats are close to the reference's, and not equal.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary, finalize

import numpy as np
import wgpu
from numpy.typing import NDArray

from texelier.field.backends.reference import evaluate_numbers
from texelier.field.backends.wgsl_device import BaseDevice
from texelier.field.backends.wgsl_planes import Plane, new_layers, tiled_extent
from texelier.field.backends.wgsl_source import GROUP_SIDE, Shader, layout_words, translate
from texelier.field.expression import variable
from texelier.field.image import Storage
from texelier.field.kernel import Kernel
from texelier.field.node import HEIGHT, WIDTH, Node, substitute
from texelier.field.schedule import schedule

Buffer = Plane | NDArray[Any]
"""Arrays may be given as sources, and are uploaded."""

_PASS_SIZE = {WIDTH: variable("pass.width", "int").node, HEIGHT: variable("pass.height", "int").node}


class _Translated:
    """A shader, and the means to work out its numbers."""

    def __init__(self, shader: Shader, variables: Sequence[Node]) -> None:
        self.source = shader.source
        self._variables = [*variables, *_PASS_SIZE.values()]
        self._numbers = substitute(shader.numbers, _PASS_SIZE)
        self._schedule = schedule(self._numbers)
        # Each level of a mip chain is an entry.
        self.numbers = lru_cache(maxsize=32)(self._evaluate)

    def _evaluate(self, *words: int) -> NDArray[np.uint32]:
        given: dict[str, Any] = {
            node.detail: np.int32(word).view(np.float32) if node.kind == "float" else word
            for node, word in zip(self._variables, words, strict=True)
        }
        values = evaluate_numbers(self._schedule, given)
        result = np.zeros((len(self._numbers) // 4 + 1) * 4, np.uint32)
        for index, node in enumerate(self._numbers):
            result.view(np.float32 if node.kind == "float" else np.int32)[index] = values[node]
        return result


_translations: WeakKeyDictionary[Kernel, dict[tuple[range, int, int], _Translated]] = WeakKeyDictionary()


class WgslBackend:
    """Runs passes on `device`, split wherever they would pass one of its limits."""

    writes_in_place = False

    def __init__(self, device: BaseDevice) -> None:
        self.device, self._tile = device, device.max_texture_size
        self._most_images = int(device.raw.limits["max-sampled-textures-per-shader-stage"])
        self._most_targets = int(device.raw.limits["max-storage-textures-per-shader-stage"])
        self._spare: dict[tuple[int, int, int], list[wgpu.GPUTextureView]] = defaultdict(list)

    def allocate(self, width: int, height: int, storage: Storage) -> Plane:
        extent = tiled_extent(width, height, self._tile)
        if spare := self._spare[extent]:
            view = spare.pop()
        else:
            with self.device.working():
                view = new_layers(self.device, extent)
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
        with device.working():
            encoder = device.raw.create_command_encoder()
            planes = [image if isinstance(image, Plane) else Plane.upload(device, image) for image in images]
            views, first_layers = self._bindable([plane.view for plane in planes], encoder)
            layouts = layout_words(*size, self._tile)
            for plane, first_layer in zip(planes, first_layers, strict=True):
                layouts += layout_words(plane.width, plane.height, self._tile, first_layer)

            computing = encoder.begin_compute_pass()
            width, height, layers = targets[0].view.texture.size
            for first in range(0, len(targets), self._most_targets):
                some = range(len(targets))[first : first + self._most_targets]
                shader = self._translated(kernel, some, len(views))
                words = np.append(np.array(layouts, np.uint32), shader.numbers(*variables.tolist(), *size))
                uniforms = device.raw.create_buffer(size=words.nbytes, usage="UNIFORM|COPY_DST")
                device.raw.queue.write_buffer(uniforms, 0, words)
                pipeline, layout = device.compute_pipeline(shader.source)
                computing.set_pipeline(pipeline)
                written = (targets[index].view for index in some)
                computing.set_bind_group(0, device.bind_group(layout, uniforms, *views, *written))
                computing.dispatch_workgroups(-(-width // GROUP_SIDE), -(-height // GROUP_SIDE), layers)
            computing.end()
            device.submit(encoder)

    def finish(self) -> None:
        """Each pass is on the device's queue already."""

    def _translated(self, kernel: Kernel, targets: range, textures: int) -> _Translated:
        known, key = _translations.setdefault(kernel, {}), (targets, textures, self._tile)
        if key not in known:
            known[key] = _Translated(translate(kernel, *key), kernel.variables)
        return known[key]

    def _bindable(
        self, views: list[wgpu.GPUTextureView], encoder: wgpu.GPUCommandEncoder
    ) -> tuple[list[wgpu.GPUTextureView], list[int]]:
        """As many textures as a shader may read, the surplus copied into the last, and each image's layer."""
        if len(views) <= self._most_images:
            return views, [0] * len(views)
        own, surplus = views[: self._most_images - 1], [v.texture for v in views[self._most_images - 1 :]]
        widths, heights, layers = zip(*(texture.size for texture in surplus), strict=True)
        stack = new_layers(self.device, (max(widths), max(heights), sum(layers)))
        firsts = [sum(layers[:index]) for index in range(len(surplus))]
        for texture, first in zip(surplus, firsts, strict=True):
            place = {"texture": stack.texture, "origin": (0, 0, first)}
            encoder.copy_texture_to_texture({"texture": texture}, place, texture.size)
        return [*own, stack], [0] * len(own) + firsts
