"""What a back end is given, and what it must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from texelier.field.backends.planes import empty_plane
from texelier.field.image import Storage
from texelier.field.node import Node
from texelier.field.schedule import Schedule
from texelier.forking import cached_property

Buffer = TypeVar("Buffer")


@dataclass(frozen=True, eq=False)
class Kernel:
    """One pass: compute `values` at every texel, and store each in its own image."""

    values: list[Node]
    storages: list[Storage]
    schedule: Schedule
    width: Node | None = None
    """Of the images that it fills."""

    @cached_property
    def variables(self) -> list[Node]:
        return [node for node in self.schedule.nodes if node.op == "input"]

    @cached_property
    def images(self) -> list[Node]:
        return list(dict.fromkeys(node.detail[0] for node in self.schedule.nodes if node.op == "load"))

    @cached_property
    def as_wide(self) -> list[bool]:
        """For each of `images`, whether an earlier pass stored it at this one's width."""
        return [image.op == "image" and image.args[0] is self.width for image in self.images]


class Backend(Protocol[Buffer]):
    writes_in_place: bool
    """Whether a target may also be one of the images, read only at the texel being written."""

    def allocate(self, width: int, height: int, storage: Storage) -> Buffer: ...

    def size_of(self, buffer: Buffer) -> tuple[int, int]: ...

    def execute(
        self,
        kernel: Kernel,
        variables: NDArray[np.int32],
        images: Sequence[Buffer],
        targets: Sequence[Buffer],
    ) -> None:
        """Fill `targets`, by the next `finish`. `variables` holds the bits of `kernel.variables`."""

    def finish(self) -> None:
        """Run the passes that wait, in order."""


class ArrayBackend:
    """Base of the back ends whose buffers are contiguous (height, width) arrays."""

    writes_in_place = True

    def allocate(self, width: int, height: int, storage: Storage) -> NDArray[Any]:
        return empty_plane(width, height, storage)

    def size_of(self, buffer: NDArray[Any]) -> tuple[int, int]:
        return buffer.shape[1], buffer.shape[0]

    def finish(self) -> None:
        pass
