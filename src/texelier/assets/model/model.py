"""`Model`: an imported glTF, ready to draw."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf.images import Preparation
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.materials import preparation_for
from texelier.texture import Material, Mesh, Texture

Row = tuple[float, float, float, float]

_LARGEST_FLOAT = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Primitive:
    """Triangles with one material."""

    mesh: Mesh
    material: Material


@dataclass(frozen=True)
class Node:
    """A place in a model's tree. `parent` is an earlier node, and `mesh` indexes `Model.meshes`."""

    name: str
    parent: int | None
    mesh: int | None
    matrix: tuple[Row, Row, Row, Row]
    """The rows of the matrix from this node's space to its parent's."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A node tree, meshes, and the textures that their materials name. It never changes.

    A texture's id is a hash of its texels and its preparation, so it is the same in every model.
    """

    nodes: tuple[Node, ...]
    meshes: tuple[tuple[Primitive, ...], ...]
    textures: Mapping[str, Texture]
    image_names: Mapping[str, str] = field(default_factory=dict)
    """For each texture, what the glTF called its image."""

    def __post_init__(self) -> None:
        for name in ("textures", "image_names"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))
        for index, primitives in enumerate(self.meshes):
            for number, primitive in enumerate(primitives):
                with located(f"meshes[{index}][{number}]"):
                    self._check_primitive(primitive)
        for index, node in enumerate(self.nodes):
            if node.parent is not None and not 0 <= node.parent < index:
                raise InputError(f"nodes[{index}].parent: {node.parent} is not an earlier node")
            if node.mesh is not None and not 0 <= node.mesh < len(self.meshes):
                raise InputError(f"nodes[{index}].mesh: there is no mesh {node.mesh}")
            if node.matrix[3] != (0, 0, 0, 1):
                raise InputError(f"nodes[{index}].matrix: the last row must be 0, 0, 0, 1")
        for node, matrix in self._world_matrices():
            if not np.abs(matrix).max() <= _LARGEST_FLOAT:
                raise InputError(f"nodes: the transform of {node.name!r} is beyond the range of floats")

    def _check_primitive(self, primitive: Primitive) -> None:
        primitive.mesh.check_for(primitive.material)
        for slot, ref in primitive.material.textures().items():
            if ref.texture not in self.textures:
                raise InputError(f"its {slot} texture, {ref.texture!r}, is not in the model")
            if preparation_of(self.textures[ref.texture]) != preparation_for(primitive.material, slot):
                raise InputError(f"its {slot} texture was prepared for another use")

    def _world_matrices(self) -> Iterator[tuple[Node, NDArray[np.float64]]]:
        matrices: list[NDArray[np.float64]] = []
        for node in self.nodes:
            local = np.array(node.matrix, np.float64)
            matrices.append(local if node.parent is None else matrices[node.parent] @ local)
            yield node, matrices[-1]

    def parts(self) -> Iterator[tuple[Primitive, NDArray[np.float64]]]:
        """Each primitive wherever a node places it, with its 4×4 matrix in the model's space."""
        for node, matrix in self._world_matrices():
            if node.mesh is not None:
                yield from ((primitive, matrix.copy()) for primitive in self.meshes[node.mesh])

    @property
    def materials(self) -> tuple[Material, ...]:
        """The distinct materials, in the order of their first use."""
        return tuple(dict.fromkeys(primitive.material for mesh in self.meshes for primitive in mesh))

    def __repr__(self) -> str:
        return f"<Model: {len(self.nodes)} nodes, {len(self.meshes)} meshes, {len(self.textures)} textures>"


@dataclass(frozen=True)
class Pending:
    """A model that has passed every check that needs no decoding."""

    texture_bytes: Mapping[Any, int]
    """The mip bytes of each texture to come. Equal keys mean equal textures."""
    build: Callable[[], Model]


def preparation_of(texture: Texture) -> Preparation:
    return Preparation(texture.role, texture.alpha, texture.cutoff)


def texture_id(texture: Texture) -> str:
    """The hash of a prepared texture. How it is sampled, and where it came from, are no part of it."""
    digest = sha256(
        f"{texture.role} {texture.alpha} {texture.cutoff!r} {texture.width} {texture.height}\n".encode()
    )
    for level in texture.levels:
        digest.update(level.data)
    return digest.hexdigest()
