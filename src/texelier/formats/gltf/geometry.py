"""A glTF primitive as a `Mesh`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.accessors import COMPONENTS, stored_rows, to_floats
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.materials import ReadMaterial
from texelier.formats.gltf.tangents import corner_tangents, normalized, split_by_tangent
from texelier.texture import Mesh

TRIANGLES, _STRIP = 4, 5
_UV_NAMES = ("uvs", "uvs2")
_TYPES = {"positions": ["VEC3"], "normals": ["VEC3"], "tangents": ["VEC4"], "colors": ["VEC3", "VEC4"]}
# An accessor with no buffer view costs the file nothing, so only this many rows are taken on trust.
_FREE_ROWS = 1 << 16

Attributes = dict[str, NDArray[Any]]


def semantics(uv_sets: Sequence[int] = (0, 1)) -> dict[str, str]:
    """glTF's name for each attribute of a `Mesh`."""
    uvs = {name: f"TEXCOORD_{number}" for name, number in zip(_UV_NAMES, uv_sets, strict=False)}
    return {"positions": "POSITION", "normals": "NORMAL", "tangents": "TANGENT", **uvs, "colors": "COLOR_0"}


def is_drawn(primitive: schema.Primitive) -> bool:
    return primitive.mode >= TRIANGLES and "POSITION" in primitive.attributes


def check_primitive(
    document: Document, primitive: schema.Primitive, material: ReadMaterial, path: str
) -> int:
    """Refuse what the JSON alone shows to be wrong, and count the triangles."""
    accessors, attributes = document.gltf.accessors, primitive.attributes
    vertices = accessors[attributes["POSITION"]].count
    for name, semantic in semantics(material.uv_sets).items():
        if semantic in attributes:
            accessor, types = accessors[attributes[semantic]], _TYPES.get(name, ["VEC2"])
            if accessor.type not in types or accessor.count != vertices:
                raise InputError(
                    f"{path}.attributes.{semantic}: must be {vertices:,} × {' or '.join(types)}, "
                    f"not {accessor.count:,} × {accessor.type}"
                )
    for slot, ref in material.material.textures().items():
        if (semantic := f"TEXCOORD_{material.uv_sets[ref.uv_set]}") not in attributes:
            raise InputError(
                f"{path}.attributes: there is no {semantic}, "
                f"which the {slot} texture of materials[{primitive.material}] needs"
            )

    order = attributes["POSITION"] if primitive.indices is None else primitive.indices
    for number in (attributes["POSITION"], order):
        accessor = accessors[number]
        stored = accessor.sparse.count if accessor.sparse else 0
        if accessor.buffer_view is None and accessor.count > stored + _FREE_ROWS:
            raise InputError(f"accessors[{number}].count: it says {accessor.count:,}, and stores {stored:,}")
    accessor = accessors[order]
    if primitive.indices is not None and (
        accessor.type != "SCALAR" or COMPONENTS[accessor.component_type].kind != "u"
    ):
        raise InputError(f"{path}.indices: accessors[{order}] must hold unsigned whole numbers")
    if accessor.count < 3 or (primitive.mode == TRIANGLES and accessor.count % 3):
        raise InputError(
            f"{path}: the count of accessors[{order}], {accessor.count:,}, is not whole triangles"
        )
    return accessor.count // 3 if primitive.mode == TRIANGLES else accessor.count - 2


def _triangles(order: NDArray[Any], mode: int) -> NDArray[Any]:
    if mode == TRIANGLES:
        return order.reshape(-1, 3)
    step = np.arange(len(order) - 2)
    if mode == _STRIP:
        return np.asarray(order[np.stack([step, step + 1 + step % 2, step + 2 - step % 2], axis=1)])
    return np.asarray(order[np.stack([step + 1, step + 2, 0 * step], axis=1)])


def _unit_length(vectors: NDArray[Any], fallback: Sequence[float]) -> NDArray[Any]:
    """Quantised vectors made unit again. Those that already are keep their bits."""
    units = normalized(vectors.astype(np.float64), fallback)
    return np.where(np.abs(units - vectors).max(axis=1, keepdims=True) < 1e-5, vectors, units)


def _with_flat_normals(attributes: Attributes, triangles: NDArray[Any]) -> tuple[Attributes, NDArray[Any]]:
    # Tangents that came without normals are to be ignored.
    flat = {name: rows[triangles.ravel()] for name, rows in attributes.items() if name != "tangents"}
    first, second, third = flat["positions"].astype(np.float64).reshape(-1, 3, 3).swapaxes(0, 1)
    flat["normals"] = np.repeat(normalized(np.cross(second - first, third - first), (0, 0, 1)), 3, axis=0)
    return flat, np.arange(triangles.size).reshape(-1, 3)


def _with_tangents(
    attributes: Attributes, triangles: NDArray[Any], uvs: str
) -> tuple[Attributes, NDArray[Any]]:
    tangents = corner_tangents(attributes["positions"], attributes["normals"], attributes[uvs], triangles)
    corners, indices = split_by_tangent(triangles, tangents)
    split = {name: rows[triangles.ravel()[corners]] for name, rows in attributes.items()}
    return split | {"tangents": tangents[corners]}, indices


def read_mesh(
    document: Document, primitive: schema.Primitive, material: ReadMaterial, path: str, name: str
) -> Mesh:
    """The triangles of a primitive that `check_primitive` has passed, with all that its material needs."""
    gltf = document.gltf
    vertices = gltf.accessors[primitive.attributes["POSITION"]].count
    if primitive.indices is None:
        used = order = np.arange(vertices)
    else:
        # Primitives often share one long accessor, so each takes only the vertices that it uses.
        stored = stored_rows(gltf, primitive.indices, document.view)[:, 0]
        used, order = np.unique(stored, return_inverse=True)
        if used[-1] >= vertices:
            raise InputError(
                f"{path}.indices: index {used[-1]} is out of range: there are {vertices} vertices"
            )

    attributes: Attributes = {}
    for key, semantic in semantics(material.uv_sets).items():
        if (number := primitive.attributes.get(semantic)) is not None:
            rows = stored_rows(gltf, number, document.view)[used]
            attributes[key] = to_floats(rows, gltf.accessors[number].normalized)
            if not np.isfinite(attributes[key]).all():
                raise InputError(f"{path}.attributes.{semantic}: not all of its numbers are finite")

    triangles = _triangles(order, primitive.mode)
    if "normals" in attributes:
        attributes["normals"] = _unit_length(attributes["normals"], (0, 0, 1))
    else:
        attributes, triangles = _with_flat_normals(attributes, triangles)
    if (given := attributes.get("tangents")) is not None:
        signs = np.where(given[:, 3] < 0, -1, 1)
        attributes["tangents"] = np.column_stack([_unit_length(given[:, :3], (1, 0, 0)), signs])
    elif normal_map := material.material.normal_texture:
        attributes, triangles = _with_tangents(attributes, triangles, _UV_NAMES[normal_map.uv_set])
    return Mesh(indices=triangles, name=name, **attributes)
