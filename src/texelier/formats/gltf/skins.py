"""Skinned meshes, set in the pose that their joints have in the file."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.accessors import stored_rows
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.tangents import normalized
from texelier.formats.gltf.vertices import Vertices

Array = NDArray[Any]


def is_skinned(gltf: schema.Gltf, node: schema.Node) -> bool:
    primitives = [] if node.mesh is None or node.skin is None else gltf.meshes[node.mesh].primitives
    return any("JOINTS_0" in primitive.attributes for primitive in primitives)


def joint_matrices(document: Document, node: int, world: Mapping[int, Array]) -> Array:
    """For each joint of a node's skin, the 3×4 matrix from the stored vertices to the scene's space."""
    skins, index = document.tree.get("skins"), document.gltf.nodes[node].skin
    if not isinstance(skins, list) or index not in range(len(skins)):
        raise InputError(f"nodes[{node}].skin: there is no skin {index!r:.20}")
    with located(f"skins[{index}]"):
        skin = schema.Skin.model_validate(skins[int(index)], context=document.tree)
        matrices = np.array([world[joint] for joint in skin.joints])
        if (number := skin.inverse_bind_matrices) is not None:
            accessor = document.gltf.accessors[number]
            if accessor.type != "MAT4" or accessor.count < len(matrices) or accessor.buffer_view is None:
                raise InputError(f"inverseBindMatrices: must store {len(matrices)} × MAT4")
            columns = stored_rows(document.gltf, number, document.view)[: len(matrices)]
            matrices = matrices @ columns.reshape(-1, 4, 4).swapaxes(1, 2)
        if not np.isfinite(matrices).all():
            raise InputError("not all of its matrices are finite")
    return matrices[:, :3]


def vertex_matrices(vertices: Vertices, joints: Array) -> Array:
    """Each vertex's weighted mean of its joints' matrices. One with no weight follows its first joint."""
    sets = list(takewhile(lambda n: {f"JOINTS_{n}", f"WEIGHTS_{n}"} <= vertices.attributes.keys(), count()))
    if not sets:
        raise InputError("a primitive has no JOINTS_0 or WEIGHTS_0")
    named, weights = (
        np.hstack([vertices.floats(f"{key}_{n}") for n in sets]) for key in ("JOINTS", "WEIGHTS")
    )
    if named.shape != weights.shape:
        raise InputError("a primitive has joints and weights in different numbers")
    weights = np.maximum(weights, 0)
    weights[~weights.any(axis=1), 0] = 1
    named = np.where(weights > 0, named, 0)
    if named.min() < 0 or named.max() >= len(joints):
        raise InputError(f"a vertex names a joint that is not among the skin's {len(joints)}")
    blended = np.zeros((len(named), 3, 4))
    for numbers, shares in zip(
        named.astype(np.intp).T, (weights / weights.sum(axis=1)[:, None]).T, strict=True
    ):
        blended += joints[numbers] * shares[:, None, None]
    return blended


def posed(attributes: dict[str, Array], triangles: Array, matrices: Array) -> tuple[dict[str, Array], Array]:
    """Vertices moved by one 3×4 matrix, or by one each. Mirrored triangles still face outward."""
    x, y, z, offset = np.broadcast_to(matrices, (len(attributes["positions"]), 3, 4)).transpose(2, 0, 1)

    def along(vectors: Array, *axes: Array) -> Array:
        return np.asarray(sum(vectors[:, [number]] * axis for number, axis in enumerate(axes)))

    moved = {"positions": along(attributes["positions"], x, y, z) + offset}
    handedness = np.where((np.cross(x, y) * z).sum(axis=1, keepdims=True) < 0, -1, 1)
    if (normals := attributes.get("normals")) is not None:
        turned = along(normals, np.cross(y, z), np.cross(z, x), np.cross(x, y))
        moved["normals"] = normalized(turned * handedness, (0, 0, 1))
    if (tangents := attributes.get("tangents")) is not None:
        turned = normalized(along(tangents, x, y, z), (1, 0, 0))
        moved["tangents"] = np.hstack([turned, tangents[:, 3:] * handedness])
    mirrored = handedness[triangles, 0].sum(axis=1, keepdims=True) < 0
    return attributes | moved, np.where(mirrored, triangles[:, ::-1], triangles)
