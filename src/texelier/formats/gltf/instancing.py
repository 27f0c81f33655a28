"""`EXT_mesh_gpu_instancing`: a node that places its mesh many times."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.accessors import stored_rows, to_floats
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.scene import local_matrix

_TYPES = {"TRANSLATION": "VEC3", "ROTATION": "VEC4", "SCALE": "VEC3"}


def _path(node: int) -> str:
    return f"nodes[{node}].extensions.{schema.INSTANCING}"


def _accessors(document: Document, node: int) -> dict[str, int]:
    source = document.gltf.nodes[node]
    if source.mesh is None or (given := schema.extension(source.extensions, schema.INSTANCING)) is None:
        return {}
    with located(_path(node)):
        named = schema.Instancing.model_validate(given, context=document.tree).attributes
    return {key: number for key, number in named.items() if key in _TYPES}


def instance_count(document: Document, node: int) -> int:
    """0 for a node that places its mesh in the usual way."""
    accessors = {key: document.gltf.accessors[number] for key, number in _accessors(document, node).items()}
    count = max((accessor.count for accessor in accessors.values()), default=0)
    for key, accessor in accessors.items():
        if (accessor.count, accessor.type) != (count, _TYPES[key]):
            raise InputError(f"{_path(node)}.attributes.{key}: must be {count:,} × {_TYPES[key]}")
    return count


def instance_matrices(document: Document, node: int) -> list[NDArray[np.float64]]:
    """From each instance's space to the node's."""
    gltf = document.gltf
    columns: dict[str, Any] = {
        key.lower(): to_floats(stored_rows(gltf, number, document.view), gltf.accessors[number].normalized)
        for key, number in _accessors(document, node).items()
    }
    with located(_path(node)):
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [local_matrix(schema.Node(**dict(zip(columns, row, strict=True)))) for row in rows]
