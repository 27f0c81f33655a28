"""A glTF primitive as a `Mesh`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.materials import ReadMaterial
from texelier.formats.gltf.skins import posed
from texelier.formats.gltf.tangents import corner_tangents, normalized, split_vertices
from texelier.formats.gltf.vertices import Vertices, count_triangles
from texelier.texture import Mesh

_UV_NAMES = ("uvs", "uvs2")
_TYPES = {"positions": ["VEC3"], "normals": ["VEC3"], "tangents": ["VEC4"], "colors": ["VEC3", "VEC4"]}

Attributes = dict[str, NDArray[Any]]


def semantics(uv_sets: Sequence[int] = (0, 1)) -> dict[str, str]:
    """glTF's name for each attribute of a `Mesh`."""
    uvs = {name: f"TEXCOORD_{number}" for name, number in zip(_UV_NAMES, uv_sets, strict=False)}
    return {"positions": "POSITION", "normals": "NORMAL", "tangents": "TANGENT", **uvs, "colors": "COLOR_0"}


def missing_uvs(primitive: schema.Primitive, material: ReadMaterial) -> dict[str, str]:
    """For each slot whose UV set the primitive lacks, that set's name."""
    refs = material.material.textures()
    wanted = {slot: f"TEXCOORD_{material.uv_sets[ref.uv_set]}" for slot, ref in refs.items()}
    return {slot: semantic for slot, semantic in wanted.items() if semantic not in primitive.attributes}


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
    return count_triangles(document, primitive, path)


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
    corners, indices = split_vertices(triangles, tangents)
    split = {name: rows[triangles.ravel()[corners]] for name, rows in attributes.items()}
    return split | {"tangents": tangents[corners]}, indices


def with_tangents(mesh: Mesh) -> Mesh:
    """The mesh itself if it has them or lacks UVs. One without normals is made flat, as glTF says."""
    if mesh.uvs is None or (mesh.normals is not None and mesh.tangents is not None):
        return mesh
    attributes = {key: rows for key in semantics() if (rows := getattr(mesh, key)) is not None}
    triangles: NDArray[Any] = mesh.indices
    if mesh.normals is None:
        attributes, triangles = _with_flat_normals(attributes, triangles)
    attributes, triangles = _with_tangents(attributes, triangles, "uvs")
    return Mesh(indices=triangles, name=mesh.name, **attributes)


def read_mesh(
    document: Document,
    primitive: schema.Primitive,
    material: ReadMaterial,
    path: str,
    name: str,
    pose: Callable[[Vertices], NDArray[Any]] | None = None,
) -> Mesh:
    """The triangles of a primitive that `check_primitive` has passed, with all that its material needs.

    `pose` gives the matrices that move its vertices. UVs that it lacks are all (0, 0), as in viewers.
    """
    vertices, lacking = Vertices(document, primitive, path), missing_uvs(primitive, material).values()
    attributes: Attributes = {}
    for key, semantic in semantics(material.uv_sets).items():
        if semantic in primitive.attributes:
            attributes[key] = vertices.floats(semantic)
        elif semantic in lacking:
            attributes[key] = np.zeros((len(attributes["positions"]), 2), np.float32)

    triangles = vertices.triangles
    if pose:
        attributes, triangles = posed(attributes, triangles, pose(vertices))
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
