"""Get numbers out of fields: over a whole image, or at given points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import check_choice
from texelier.field.backends.reference import ReferenceBackend
from texelier.field.bundles import flatten, refill
from texelier.field.coordinates import FULL_SIZE, PERIOD, texel_uv
from texelier.field.expression import Field, as_field, floor, to_int
from texelier.field.image import Image, materialize_together, source_image
from texelier.field.kernel import Backend
from texelier.field.node import HEIGHT, WIDTH, X, Y, substitute
from texelier.field.program import Program


def array_backend(name: str, threads: int | None = None) -> Backend[Any]:
    """A back end that takes arrays as sources, and whose results `np.asarray` reads."""
    check_choice("back end", name, ("cpu", "gpu", "reference"))
    if name == "gpu":
        from texelier.field.backends.wgsl.backend import WgslBackend
        from texelier.field.backends.wgsl.device import shared_device

        return WgslBackend(shared_device())
    if name == "reference":
        return ReferenceBackend()
    from texelier.field.backends.cpu import CpuBackend

    return CpuBackend(threads)


def _arrays(
    fields: list[Field],
    image_size: tuple[Field, Field],
    backend: str,
    size: int | tuple[int, int],
    variables: Mapping[str, float] | None,
    sources: Mapping[str, NDArray[Any]],
) -> list[NDArray[Any]]:
    images = materialize_together(
        [(f, "float32" if f.node.kind == "float" else "int32") for f in fields], image_size
    )
    program = Program({str(index): image for index, image in enumerate(images)})
    results = program.run(
        array_backend(backend), size if isinstance(size, tuple) else (size, size), variables, sources
    )
    return [
        np.asarray(array, bool if field.node.kind == "bool" else None)
        for field, array in zip(fields, results.values(), strict=True)
    ]


def render(
    fields: Any,
    size: int | tuple[int, int],
    variables: Mapping[str, float] | None = None,
    backend: str = "cpu",
) -> Any:
    """A field as a (height, width) array, or a bundle of fields as the same bundle of arrays."""
    members = [as_field(member) for member in flatten(fields)]
    return refill(fields, _arrays(members, FULL_SIZE, backend, size, variables, {}))


def evaluate(
    fields: Any,
    u: ArrayLike,
    v: ArrayLike,
    size: int | tuple[int, int] = 1024,
    variables: Mapping[str, float] | None = None,
    backend: str = "cpu",
) -> Any:
    """As `render`, at the points (u, v) only, with the detail of an image of `size`.

    Whatever was stored with `materialize` is read at the texel that holds each point.
    """
    us, vs = np.broadcast_arrays(np.asarray(u, np.float32), np.asarray(v, np.float32))
    if us.size == 0:
        return refill(fields, [us.copy() for _ in flatten(fields)])
    given: list[Image] = [source_image("points.u"), source_image("points.v")]
    at_u, at_v = (image.near() for image in given)
    swaps = {
        texel_uv().u.node: at_u.node,
        texel_uv().v.node: at_v.node,
        X: to_int(floor(at_u / PERIOD[0] * FULL_SIZE[0])).node,
        Y: to_int(floor(at_v / PERIOD[1] * FULL_SIZE[1])).node,
        WIDTH: FULL_SIZE[0].node,
        HEIGHT: FULL_SIZE[1].node,
    }
    members = [
        Field(node) for node in substitute([as_field(member).node for member in flatten(fields)], swaps)
    ]
    sources = {"points.u": us.flatten()[None], "points.v": vs.flatten()[None]}
    arrays = _arrays(members, given[0].size, backend, size, variables, sources)
    return refill(fields, [array.reshape(us.shape) for array in arrays])
