"""Split a graph into passes, and run them on a back end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from texelier.field.backends.reference import evaluate_numbers
from texelier.field.coordinates import CLASSIC_PERIOD
from texelier.field.expression import FieldError, Value, as_field
from texelier.field.image import Image, storage_of
from texelier.field.kernel import Backend, Kernel
from texelier.field.node import Node, X, Y, walk
from texelier.field.schedule import schedule

Buffer = TypeVar("Buffer")


@dataclass
class _Pass:
    targets: list[Node]
    kernel: Kernel
    last_reader_of: list[Node] = field(default_factory=list)
    overwrites: dict[Node, Node] = field(default_factory=dict)


def _loaded(values: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(node.detail[0] for node in walk(values) if node.op == "load"))


def _split(outputs: Sequence[Node]) -> list[_Pass]:
    """Put each image in the earliest pass that it can share with others of its size."""
    reads = lru_cache(maxsize=None)(_loaded)
    stage: dict[Node, int] = {}
    groups: dict[tuple[int, tuple[Node, ...]], list[Node]] = {}
    for image in walk(outputs, lambda node: reads(node.detail[1]) if node.op == "image" else ()):
        if image.op == "image":
            stage[image] = 1 + max((stage.get(read, 0) for read in reads(image.detail[1])), default=0)
            groups.setdefault((stage[image], image.args[:2]), []).append(image)
    passes: list[_Pass] = []
    wanted = set(outputs)
    for key in sorted(groups, key=lambda key: -key[0]):
        if targets := [image for image in groups[key] if image in wanted]:
            values = [image.args[2] for image in targets]
            kernel = Kernel(values, [storage_of(image) for image in targets], schedule(values), key[1][0])
            last_reads = [image for image in kernel.images if image not in wanted]
            passes.append(_Pass(targets, kernel, last_reads))
            wanted.update(last_reads)
    return passes[::-1]


def _reuse_memory(step: _Pass) -> None:
    """Let a pass write over an image that it is the last to read, and reads only where it writes."""
    elsewhere = {n.detail[0] for n in step.kernel.schedule.nodes if n.op == "load" and n.args != (X, Y)}
    spare = [image for image in step.last_reader_of if image.op == "image" and image not in elsewhere]
    for target in step.targets:
        for image in spare:
            if image.args[:2] == target.args[:2] and storage_of(image) == storage_of(target):
                step.overwrites[target] = image
                spare.remove(image)
                break


class Program:
    """The passes that make some images, and some `numbers` that do not vary from texel to texel."""

    def __init__(self, images: Mapping[str, Image], numbers: Mapping[str, Value] | None = None) -> None:
        self.outputs = {name: image.node for name, image in images.items()}
        self.number_nodes = {name: as_field(value).node for name, value in (numbers or {}).items()}
        for name, node in self.number_nodes.items():
            if node.varies_with:
                raise FieldError(f"{name} must be the same for every texel")
        self._passes = _split(list(self.outputs.values()))
        for step in self._passes:
            _reuse_memory(step)
        sides = [side for step in self._passes for side in step.targets[0].args[:2]]
        self._sizing = schedule(sides)
        self._numbering = schedule(list(self.number_nodes.values()))
        self._sizing_inputs = [node.detail for node in self._sizing.nodes if node.op == "input"]
        self._sizes = lru_cache(maxsize=64)(
            lambda *given: evaluate_numbers(self._sizing, dict(zip(self._sizing_inputs, given, strict=True)))
        )

    @property
    def kernels(self) -> list[Kernel]:
        return [step.kernel for step in self._passes]

    def numbers(self, variables: Mapping[str, float]) -> dict[str, float]:
        values = evaluate_numbers(self._numbering, {**CLASSIC_PERIOD, **variables})
        return {name: float(values[node]) for name, node in self.number_nodes.items()}

    def run(
        self,
        backend: Backend[Buffer],
        size: tuple[int, int],
        variables: Mapping[str, float] | None = None,
        sources: Mapping[str, Buffer] | None = None,
    ) -> dict[str, Buffer]:
        """Make the images, in the back end's own buffers. An array among the variables is a source."""
        arrays = {
            name: v for name, v in (variables or {}).items() if isinstance(v, np.ndarray) and v.ndim == 2
        }
        sources = {**cast("dict[str, Buffer]", arrays), **(sources or {})}
        if min(size) < 1:
            raise FieldError(f"a size must be at least 1×1, not {size[0]}×{size[1]}")
        given = {**CLASSIC_PERIOD, **(variables or {}), "size.width": size[0], "size.height": size[1]}
        for name, source in sources.items():
            given[f"{name}.width"], given[f"{name}.height"] = backend.size_of(source)
        sides = self._sizes(*(given[name] for name in self._sizing_inputs))
        buffers: dict[Node, Buffer] = {}
        for step in self._passes:
            width, height = (max(1, int(sides[side])) for side in step.targets[0].args[:2])
            for target in step.targets:
                if backend.writes_in_place and target in step.overwrites:
                    buffers[target] = buffers[step.overwrites[target]]
                else:
                    buffers[target] = backend.allocate(width, height, storage_of(target))
            backend.execute(
                step.kernel,
                _pack(step.kernel.variables, given),
                [sources[n.detail[1]] if n.op == "source" else buffers[n] for n in step.kernel.images],
                [buffers[target] for target in step.targets],
            )
            for image in step.last_reader_of:
                buffers.pop(image, None)
        backend.finish()
        return {name: buffers[image] for name, image in self.outputs.items()}


def _pack(variables: Sequence[Node], given: Mapping[str, Any]) -> NDArray[np.int32]:
    """Each variable as the 32 bits of its kind."""
    words = np.empty(len(variables), np.int32)
    floats, ints = words.view(np.float32), words.view(np.uint32)
    for index, node in enumerate(variables):
        # A late constant is named by its value.
        value = given.get(node.detail) if isinstance(node.detail, str) else node.detail
        if value is None:
            raise FieldError(f"no value was given for the variable {node.detail!r}")
        if node.kind == "float":
            floats[index] = value
        else:
            ints[index] = int(value) % 2**32
    return words
