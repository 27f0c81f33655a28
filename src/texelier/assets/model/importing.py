"""From a glTF to a `Model`: first every check that the JSON and the image headers allow, then decoding."""

import warnings
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.assets.model.model import Model, Node, Pending, Primitive, texture_id
from texelier.errors import InputError, needs_extra
from texelier.files import PathLike
from texelier.forking import cached_property
from texelier.formats.gltf import admission, schema
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.geometry import check_primitive, missing_uvs, read_mesh
from texelier.formats.gltf.images import EncodedImage, Images, Preparation, chain_bytes
from texelier.formats.gltf.instancing import instance_count, instance_matrices
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.gltf.materials import ReadMaterial, preparation_for, read_material
from texelier.formats.gltf.scene import local_matrix, shown_nodes, world_matrices
from texelier.formats.gltf.skins import is_skinned, joint_matrices, vertex_matrices
from texelier.formats.gltf.specular import CONVERTED_SLOTS, ConvertedImage
from texelier.formats.gltf.vertices import Vertices, is_drawn
from texelier.formats.reading import Source
from texelier.texture import Material, Mesh, Texture
from texelier.texture.material import SLOTS

Use = tuple[str, Preparation]
"""The hash of an image file, and how it is prepared."""
Shape = tuple[int, int | None]
"""A mesh, and the node whose skin poses it, if any."""


def _rows(matrix: NDArray[Any]) -> Any:
    return tuple(map(tuple, matrix.tolist()))


class _Import:
    def __init__(self, document: Document, strict: bool) -> None:
        self.document, self.gltf, self.images = document, document.gltf, Images(document)
        self.left_out = dict.fromkeys(name for _, name in admission.left_out(document))
        self.parents = shown_nodes(self.gltf)
        self.shapes: dict[int, Shape] = {
            index: (node.mesh, index if is_skinned(self.gltf, node) else None)
            for index in self.parents
            if (node := self.gltf.nodes[index]).mesh is not None
        }
        drawn = {mesh: self._drawn(mesh) for mesh in dict.fromkeys(mesh for mesh, _ in self.shapes.values())}
        self.meshes = {shape: drawn[shape[0]] for shape in self.shapes.values()}
        numbers = dict.fromkeys(primitive.material for mesh in drawn.values() for primitive in mesh.values())
        self.materials = {number: read_material(self.gltf, number) for number in numbers}
        self.without_uvs: dict[str, str] = {}
        self._check_geometry(strict)

        self.sources: dict[Use, tuple[int, EncodedImage | ConvertedImage]] = {}
        self.uses = {number: self._uses(read) for number, read in self.materials.items()}
        self.texture_bytes = {
            use: chain_bytes(image.width, image.height) for use, (_, image) in self.sources.items()
        }
        with located("images"):
            check_limit(
                document.limits, "model_bytes", sum(self.texture_bytes.values()), "bytes of mip levels"
            )

    def _check_geometry(self, strict: bool) -> None:
        document, triangles = self.document, 0
        placed = sum(
            max(instance_count(document, index), 1) * max(len(self.meshes[shape]), 1)
            for index, shape in self.shapes.items()
        )
        with located("nodes"):
            check_limit(document.limits, "objects", placed, "placed primitives")
        for path, primitive in (item for mesh in self.meshes.values() for item in mesh.items()):
            material = self.materials[primitive.material]
            triangles += check_primitive(document, primitive, material, path)
            with located(path):
                check_limit(document.limits, "triangles", triangles, "triangles so far")
            lacking = missing_uvs(primitive, material)
            # Where only an extension's texture lacks its UVs, the caller tries again without the extension.
            if strict or not lacking.keys() & SLOTS:
                admission.check_uvs(primitive, material, path)
            for semantic in lacking.values():
                self.without_uvs.setdefault(path, semantic)

    def _drawn(self, mesh: int) -> dict[str, schema.Primitive]:
        return {
            f"meshes[{mesh}].primitives[{number}]": primitive
            for number, primitive in enumerate(self.gltf.meshes[mesh].primitives)
            if is_drawn(primitive)
        }

    def _source(self, texture: int) -> int:
        sources = self.images.sources(texture)
        if len(sources) > 1 and schema.BASISU in sources and not find_spec("opengl_basisu"):
            self.left_out[f"{schema.BASISU} (it {needs_extra('basis')})"] = None
            del sources[schema.BASISU]
        if not sources:
            raise InputError(f"textures[{texture}].source: it names no image that can be read")
        return next(iter(sources.values()))

    def _converted(self, slot: str, older: schema.SpecularGlossiness) -> ConvertedImage:
        infos = older.diffuse_texture, older.specular_glossiness_texture
        diffuse, specular = (self.images[self._source(info.index)] if info else None for info in infos)
        return ConvertedImage(slot, older, diffuse, specular)

    def _uses(self, read: ReadMaterial) -> dict[str, Use]:
        uses = {}
        for slot, ref in read.material.textures().items():
            index, older = self._source(int(ref.texture)), read.to_convert
            image = self._converted(slot, older) if older and slot in CONVERTED_SLOTS else self.images[index]
            uses[slot] = image.digest, preparation_for(read.material, slot)
            self.sources.setdefault(uses[slot], (index, image))
        return uses

    def _nodes(self) -> tuple[Node, ...]:
        node_numbers: dict[int | None, int] = {index: number for number, index in enumerate(self.parents)}
        mesh_numbers: dict[Shape | None, int] = {shape: number for number, shape in enumerate(self.meshes)}
        nodes: list[Node] = []
        added: list[Node] = []
        for index, parent in self.parents.items():
            source, shape = self.gltf.nodes[index], self.shapes.get(index)
            with located(f"nodes[{index}]"):
                rows = _rows(local_matrix(source))
            node = Node(source.name or "", node_numbers.get(parent), mesh_numbers.get(shape), rows)
            if shape and shape[1] is not None:
                # Joints place a skinned mesh in the scene itself. Its node moves only its children.
                places = [replace(node, parent=None, matrix=_rows(np.eye(4)))]
                if not source.children:
                    node, places = places[0], []
            else:
                instances = instance_matrices(self.document, index)
                places = [replace(node, parent=len(nodes), matrix=_rows(matrix)) for matrix in instances]
            nodes.append(replace(node, mesh=None) if places else node)
            added += places
        return (*nodes, *added)

    @cached_property
    def _world(self) -> dict[int, NDArray[np.float64]]:
        return world_matrices(self.gltf)

    def _pose(self, node: int, vertices: Vertices) -> NDArray[Any]:
        try:
            return vertex_matrices(vertices, joint_matrices(self.document, node, self._world))
        except InputError as error:
            self.left_out[f"a skin's pose ({error})"] = None
            return self._world[node][:3]

    def _mesh(self, shape: Shape, path: str) -> Mesh:
        (index, skinned), primitive = shape, self.meshes[shape][path]
        name, pose = (
            self.gltf.meshes[index].name or "",
            None if skinned is None else partial(self._pose, skinned),
        )
        return read_mesh(self.document, primitive, self.materials[primitive.material], path, name, pose)

    def _with_ids(self, number: int | None, ids: dict[Use, str]) -> Material:
        read: ReadMaterial = self.materials[number]
        refs: dict[str, Any] = {
            f"{slot}_texture": replace(ref, texture=ids[self.uses[number][slot]])
            for slot, ref in read.material.textures().items()
        }
        return replace(read.material, **refs)

    def _textures(self) -> tuple[dict[Use, str], dict[str, Texture], dict[str, str]]:
        ids: dict[Use, str] = {}
        textures: dict[str, Texture] = {}
        names: dict[str, str] = {}
        for use, (index, image) in self.sources.items():
            with located(f"images[{index}]"):
                texture = image.prepare(use[1])
            ids[use] = key = texture_id(texture)
            textures.setdefault(key, texture)
            names.setdefault(key, self.images.label(index))
        return ids, textures, names

    def build(self) -> Model:
        # Overflow in a transform shows as infinity, which the model refuses.
        with located(self.document.name), np.errstate(over="ignore", invalid="ignore"):
            nodes = self._nodes()
            read = {
                (shape, path): self._mesh(shape, path) for shape, mesh in self.meshes.items() for path in mesh
            }
            ids, textures, names = self._textures()
            materials = {number: self._with_ids(number, ids) for number in self.materials}
            meshes = tuple(
                tuple(Primitive(read[shape, path], materials[item.material]) for path, item in mesh.items())
                for shape, mesh in self.meshes.items()
            )
            model = Model(nodes, meshes, textures, names)
        subject = self.document.name or "the model"
        if self.without_uvs:
            (path, semantic), *others = self.without_uvs.items()
            more = f" (and {len(others):,} more)" * bool(others)
            warnings.warn(
                f"{subject}: {path}{more} has no {semantic}, so its textures are read at (0, 0)", stacklevel=3
            )
        if self.left_out:
            warnings.warn(f"{subject} is imported without: {', '.join(self.left_out)}", stacklevel=3)
        return model


def limits_for(strict: bool, limits: Limits | None) -> Limits:
    return limits or (Limits.strict() if strict else Limits())


def plan_import(source: Source, strict: bool, limits: Limits, root: PathLike | None) -> Pending:
    document = Document(source, limits, root)
    with located(document.name):
        admission.check_required(document)
        if strict:
            admission.check_strict(document)
        try:
            plan = _Import(document, strict)
        except InputError:
            # An extension's texture may want a UV set that is missing, or pass a limit. The rest still draws.
            for material in document.gltf.materials:
                material.extra_channels = None
            plan = _Import(document, strict)
    return Pending(plan.texture_bytes, plan.build)


def import_model(
    source: Source, *, strict: bool = False, limits: Limits | None = None, root: PathLike | None = None
) -> Model:
    """Read the default scene of a `.glb` or `.gltf`, from a path or bytes, and prepare its images.

    `strict` admits only self-contained runtime content, within `Limits.strict()` unless `limits` is given.
    Sidecar files must be in the model's folder, or under `root`.
    """
    return plan_import(source, strict, limits_for(strict, limits), root).build()
