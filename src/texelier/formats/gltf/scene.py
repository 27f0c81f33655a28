"""The node tree."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.schema import Gltf, Node


def _roots(gltf: Gltf) -> list[int]:
    children = {child for node in gltf.nodes for child in node.children}
    return [index for index in range(len(gltf.nodes)) if index not in children]


def _descend(gltf: Gltf, roots: Sequence[int]) -> Iterator[tuple[int, int | None]]:
    waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
    while waiting:
        yield (pair := waiting.pop())
        waiting += [(child, pair[0]) for child in reversed(gltf.nodes[pair[0]].children)]


def check_tree(gltf: Gltf) -> None:
    """Refuse cycles, and nodes with two parents."""
    parents: dict[int, int] = {}
    for index, node in enumerate(gltf.nodes):
        for child in node.children:
            if child in parents:
                raise InputError(
                    f"nodes[{index}].children: node {child} is already a child of node {parents[child]}, "
                    "and nodes must form trees, with no cycle or shared child"
                )
            parents[child] = index
    # With one parent each, a node that no root reaches hangs from a cycle.
    if stranded := parents.keys() - dict(_descend(gltf, _roots(gltf))):
        index = min(stranded)
        for _ in stranded:
            index = parents[index]
        raise InputError(f"nodes[{index}].children: the nodes form a cycle, so {index} is its own ancestor")
    for number, scene in enumerate(gltf.scenes):
        for index in scene.nodes:
            if index in parents:
                raise InputError(
                    f"scenes[{number}].nodes: node {index} is no root, but a child of node {parents[index]}"
                )


def shown_nodes(gltf: Gltf) -> dict[int, int | None]:
    """Each node of the default scene and its parent, parents first. With no scene, every node."""
    roots = gltf.scenes[gltf.scene or 0].nodes if gltf.scenes else _roots(gltf)
    return dict(_descend(gltf, list(dict.fromkeys(roots))))


def local_matrix(node: Node) -> NDArray[np.float64]:
    """From the node's space to its parent's, for column vectors."""
    if node.matrix is not None:
        matrix = np.array(node.matrix, np.float64).reshape(4, 4).T
        if not np.allclose(matrix[3], [0, 0, 0, 1], atol=1e-4):
            raise InputError("its matrix must have the last row 0, 0, 0, 1")
        return np.vstack([matrix[:3], [0, 0, 0, 1]])
    if not 0 < (length := math.hypot(*node.rotation)) < math.inf:
        raise InputError("its rotation must be a unit quaternion")
    x, y, z, w = (part / length for part in node.rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.scale
    matrix[:3, 3] = node.translation
    return matrix


def world_matrices(gltf: Gltf) -> dict[int, NDArray[np.float64]]:
    """Of every node, since a skin's joints need not be in the scene that is shown."""
    matrices: dict[int, NDArray[np.float64]] = {}
    for index, parent in _descend(gltf, _roots(gltf)):
        with located(f"nodes[{index}]"):
            local = local_matrix(gltf.nodes[index])
        matrices[index] = local if parent is None else matrices[parent] @ local
    return matrices
