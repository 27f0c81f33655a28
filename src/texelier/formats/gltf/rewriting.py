"""Replacing some of a primitive's vertex attributes, and keeping the others consistent."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.json_paths import Json
from texelier.formats.gltf.tangents import split_vertices
from texelier.formats.gltf.vertices import TRIANGLES, Vertices
from texelier.formats.gltf.writer import INDICES, VERTICES, Writer

# These hold the old vertices, or name them by their old numbers.
_OUTDATED = (schema.DRACO, "CESIUM_primitive_outline", "EXT_mesh_manifold")


def set_corners(
    document: Document, writer: Writer, primitive: Json, vertices: Vertices, new: Mapping[str, NDArray[Any]]
) -> None:
    """Set attributes that are given for each corner of `vertices.triangles`.

    A vertex whose corners now differ is split, and its other attributes and morph targets go to each half.
    """
    rows = {name: values.reshape(vertices.triangles.size, -1) for name, values in new.items()}
    corners, indices = split_vertices(vertices.triangles, *rows.values())
    sources, accessors = vertices.triangles.ravel()[corners], document.gltf.accessors

    def carried(number: int, values: NDArray[Any]) -> int:
        return writer.accessor(values[sources], VERTICES, accessors[number].normalized)

    if not vertices.are_as_stored or not np.array_equal(indices, vertices.triangles):
        primitive["attributes"] = {
            name: carried(number, vertices.rows(name))
            for name, number in vertices.attributes.items()
            if name not in new
        }
        for target in primitive.get("targets", []):
            if not isinstance(target, dict) or any(n not in range(len(accessors)) for n in target.values()):
                raise InputError("targets: each must name accessors")
            target.update({name: carried(int(n), vertices.rows_of(int(n))) for name, n in target.items()})
        narrow = np.uint16 if len(corners) < np.iinfo(np.uint16).max else np.uint32
        primitive.update(
            mode=TRIANGLES, indices=writer.accessor(indices.reshape(-1, 1).astype(narrow), INDICES)
        )
        if (
            isinstance(extensions := primitive.pop("extensions", None), dict)
            and extensions.keys() - _OUTDATED
        ):
            primitive["extensions"] = {
                key: value for key, value in extensions.items() if key not in _OUTDATED
            }
    for name, values in rows.items():
        primitive["attributes"][name] = writer.accessor(values[corners].astype(np.float32), VERTICES)
