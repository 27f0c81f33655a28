"""`Scene`: the primitives of a model, where its nodes and skins put them."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from texelier.assets.model.opening import sidecars
from texelier.errors import InputError
from texelier.files import PathLike
from texelier.forking import cached_property
from texelier.formats.gltf.admission import check_required
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.geometry import Attributes, check_primitive
from texelier.formats.gltf.instancing import instance_count, instance_matrices
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.gltf.materials import read_material
from texelier.formats.gltf.scene import shown_nodes, world_matrices
from texelier.formats.gltf.skins import is_skinned, joint_matrices, posed, vertex_matrices
from texelier.formats.gltf.tangents import normalized
from texelier.formats.gltf.vertices import Vertices, is_drawn
from texelier.formats.obj_stl import is_obj_or_stl, to_glb
from texelier.formats.reading import Source
from texelier.meshes.edges import Edges
from texelier.meshes.rays import Tracer
from texelier.meshes.triangles import Array, Triangles, area_vectors

MOST_TRIANGLES = 10_000_000
"""In a scene, counting every placement."""
# Areas and squared distances must fit in 32-bit floats.
_FARTHEST = 1e12
_UNREAD_SUFFIXES = ".fbx", ".blend", ".dae", ".ply", ".usd", ".usda", ".usdc", ".usdz"


class Part:
    """A drawn primitive. It is textured where it is first placed, and casts shadows from every place."""

    def __init__(self, scene: "Scene", mesh: int, primitive: int, nodes: Sequence[int]) -> None:
        document = scene.document
        self._scene, self._nodes, self.mesh, self.primitive = scene, nodes, mesh, primitive
        self.path = f"meshes[{mesh}].primitives[{primitive}]"
        self._source = document.gltf.meshes[mesh].primitives[primitive]
        self.material = self._source.material
        named = None if self.material is None else document.gltf.materials[self.material].name
        self.material_name = named or ""
        self.count = check_primitive(document, self._source, read_material(document.gltf, None), self.path)
        """Of its triangles."""

    @cached_property
    def vertices(self) -> Vertices:
        with located(self._scene.document.name):
            return Vertices(self._scene.document, self._source, self.path)

    def corners(self, semantic: str) -> Array | None:
        """An attribute at each corner, in the file's own space and winding."""
        vertices = self.vertices
        with located(self._scene.document.name):
            return vertices.floats(semantic)[vertices.triangles] if semantic in vertices.attributes else None

    @cached_property
    def local(self) -> Attributes:
        """The positions and normals of its corners. Without normals it is flat, as glTF says."""
        positions: Any = self.corners("POSITION")
        flat, given = normalized(area_vectors(positions), (0, 0, 1))[:, None], self.corners("NORMAL")
        normals = np.repeat(flat, 3, axis=1) if given is None else normalized(given, flat)
        return {"positions": positions, "normals": normals.astype(np.float32)}

    @cached_property
    def _poses(self) -> list[Array]:
        """For each placement, a 3×4 matrix, or one for each vertex."""
        document, world, poses = self._scene.document, self._scene.world, []
        for node in self._nodes:
            with located(document.name):
                if is_skinned(document.gltf, document.gltf.nodes[node]):
                    poses.append(vertex_matrices(self.vertices, joint_matrices(document, node, world)))
                else:
                    instances = instance_matrices(document, node) or [np.eye(4)]
                    poses += [(world[node] @ instance)[:3] for instance in instances]
        # A placement that is scaled to nothing is hidden, and says nothing of the mesh's shape.
        return sorted(poses, key=lambda pose: not pose[..., :3].any())

    def placed(self, corners: Attributes, placement: int = 0) -> tuple[Attributes, Array]:
        """Corners moved into the scene, where a mirror reverses them, and the number that each had."""
        pose, numbers = self._poses[placement], np.arange(3 * self.count).reshape(-1, 3)
        rows = {name: values.reshape(numbers.size, -1) for name, values in corners.items()}
        with np.errstate(over="ignore", invalid="ignore"):
            moved, order = posed(
                rows, numbers, pose if pose.ndim == 2 else pose[self.vertices.triangles.flat]
            )
        if not np.abs(moved["positions"]).max() < _FARTHEST:
            with located(self._scene.document.name):
                raise InputError(f"{self.path}: it lies over {_FARTHEST:g} metres from the origin")
        return {name: values.astype(np.float32)[order] for name, values in moved.items()}, order

    @cached_property
    def triangles(self) -> Triangles:
        return Triangles(**self.placed(self.local)[0])

    def copies(self) -> list[Triangles]:
        """Its placements after the first."""
        return [Triangles(**self.placed(self.local, number)[0]) for number in range(1, len(self._poses))]


class Scene:
    """The constructor checks the counts against the limits. Geometry is decoded when it is first used."""

    def __init__(self, document: Document) -> None:
        self.document, gltf = document, document.gltf
        placers: dict[int, list[int]] = {}
        for node in shown_nodes(gltf):
            if (mesh := gltf.nodes[node].mesh) is not None:
                placers.setdefault(mesh, []).append(node)
        self.parts = [
            Part(self, mesh, number, nodes)
            for mesh, nodes in placers.items()
            for number, primitive in enumerate(gltf.meshes[mesh].primitives)
            if is_drawn(primitive)
        ]
        if not self.parts:
            raise InputError("its scene has no triangles")
        copies = {
            mesh: sum(instance_count(document, n) or 1 for n in nodes) for mesh, nodes in placers.items()
        }
        check_limit(document.limits, "objects", sum(copies[p.mesh] for p in self.parts), "placed primitives")
        check_limit(document.limits, "triangles", sum(part.count for part in self.parts), "triangles")
        if (placed := sum(part.count * copies[part.mesh] for part in self.parts)) > MOST_TRIANGLES:
            raise InputError(
                f"it places {placed:,} triangles, and the limit for baking is {MOST_TRIANGLES:,}"
            )
        self.world = world_matrices(gltf)
        self.starts = dict(
            zip(self.parts, accumulate((p.count for p in self.parts), initial=0), strict=False)
        )
        """Where each part begins in `triangles`."""

    @property
    def files(self) -> list[Path]:
        """Those that it is read from."""
        return [Path(self.document.name)] * bool(self.document.name) + [*sidecars(self.document).values()]

    @cached_property
    def triangles(self) -> Triangles:
        """Of each part once."""
        return Triangles.joined([part.triangles for part in self.parts])

    @cached_property
    def all_triangles(self) -> Triangles:
        """Of every placement. They begin with `triangles`."""
        copies = [copy for part in self.parts for copy in part.copies()]
        return Triangles.joined([self.triangles, *copies]) if copies else self.triangles

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The minimum and maximum corners of the bounding box."""
        axes = self.all_triangles.positions.reshape(-1, 3).T
        return np.array([axis.min() for axis in axes]), np.array([axis.max() for axis in axes])

    @property
    def diagonal(self) -> float:
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.all_triangles.positions, self.bounds)

    @cached_property
    def edges(self) -> Edges:
        return Edges(self.triangles)


def read_scene(source: Source, limits: Limits | None = None, root: PathLike | None = None) -> Scene:
    """The default scene of a glTF, from a path or bytes, or the mesh in an OBJ or STL file."""
    limits = limits or Limits()
    if isinstance(source, bytes | bytearray | memoryview):
        document = Document(source, limits, root)
    elif is_obj_or_stl(source):
        document = Document(to_glb(source, limits, MOST_TRIANGLES), limits)
        document.name = str(source)
    elif (suffix := Path(source).suffix.lower()) in _UNREAD_SUFFIXES:
        raise InputError(f"{source}: {suffix} files are not read; export the model as glTF, OBJ or STL")
    else:
        document = Document(source, limits, root)
    with located(document.name):
        check_required(document)
        return Scene(document)
