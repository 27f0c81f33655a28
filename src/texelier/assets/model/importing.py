"""From a glTF to a `Model`: first every check that the JSON and the image headers allow, then decoding."""

import warnings
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from texelier.assets.model.model import Model, Node, Pending, Primitive, texture_id
from texelier.errors import InputError, needs_extra
from texelier.files import PathLike
from texelier.formats.gltf import admission, schema
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.geometry import check_primitive, is_drawn, read_mesh
from texelier.formats.gltf.images import Images, Preparation, chain_bytes
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.gltf.materials import ReadMaterial, preparation_for, read_material
from texelier.formats.gltf.scene import local_matrix, shown_nodes
from texelier.formats.reading import Source
from texelier.texture import Material, Texture

Use = tuple[str, Preparation]
"""The hash of an image file, and how it is prepared."""


class _Import:
    def __init__(self, document: Document) -> None:
        self.document, self.gltf, self.images = document, document.gltf, Images(document)
        self.left_out = dict.fromkeys(name for _, name in admission.left_out(document))
        self.parents = shown_nodes(self.gltf)
        placed = [mesh for index in self.parents if (mesh := self.gltf.nodes[index].mesh) is not None]
        self.meshes = {index: self._drawn(index) for index in dict.fromkeys(placed)}
        primitives = {path: primitive for mesh in self.meshes.values() for path, primitive in mesh.items()}
        numbers = dict.fromkeys(primitive.material for primitive in primitives.values())
        self.materials = {number: read_material(self.gltf, number) for number in numbers}

        triangles = 0
        for path, primitive in primitives.items():
            triangles += check_primitive(document, primitive, self.materials[primitive.material], path)
            with located(path):
                check_limit(document.limits, "triangles", triangles, "triangles so far")
        with located("nodes"):
            check_limit(
                document.limits, "objects", sum(len(self.meshes[i]) for i in placed), "placed primitives"
            )

        self.sources: dict[Use, int] = {}
        self.uses = {number: self._uses(read.material) for number, read in self.materials.items()}
        self.texture_bytes = {
            use: chain_bytes(self.images[index].width, self.images[index].height)
            for use, index in self.sources.items()
        }
        with located("images"):
            check_limit(
                document.limits, "model_bytes", sum(self.texture_bytes.values()), "bytes of mip levels"
            )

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

    def _uses(self, material: Material) -> dict[str, Use]:
        uses = {}
        for slot, ref in material.textures().items():
            index = self._source(int(ref.texture))
            uses[slot] = self.images[index].digest, preparation_for(material, slot)
            self.sources.setdefault(uses[slot], index)
        return uses

    def _nodes(self) -> tuple[Node, ...]:
        node_numbers: dict[int | None, int] = {index: number for number, index in enumerate(self.parents)}
        mesh_numbers: dict[int | None, int] = {index: number for number, index in enumerate(self.meshes)}
        nodes = []
        for index, parent in self.parents.items():
            node = self.gltf.nodes[index]
            with located(f"nodes[{index}]"):
                rows: Any = tuple(map(tuple, local_matrix(node).tolist()))
            nodes.append(Node(node.name or "", node_numbers.get(parent), mesh_numbers.get(node.mesh), rows))
        return tuple(nodes)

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
        for use, index in self.sources.items():
            with located(f"images[{index}]"):
                texture = self.images[index].prepare(use[1])
            ids[use] = key = texture_id(texture)
            textures.setdefault(key, texture)
            names.setdefault(key, self.images.label(index))
        return ids, textures, names

    def build(self) -> Model:
        # Overflow in a transform shows as infinity, which the model refuses.
        with located(self.document.name), np.errstate(over="ignore", invalid="ignore"):
            nodes = self._nodes()
            shapes = {
                path: read_mesh(
                    self.document, item, self.materials[item.material], path, self.gltf.meshes[i].name or ""
                )
                for i, mesh in self.meshes.items()
                for path, item in mesh.items()
            }
            ids, textures, names = self._textures()
            materials = {number: self._with_ids(number, ids) for number in self.materials}
            meshes = tuple(
                tuple(Primitive(shapes[path], materials[item.material]) for path, item in mesh.items())
                for mesh in self.meshes.values()
            )
            model = Model(nodes, meshes, textures, names)
        if self.left_out:
            subject = self.document.name or "the model"
            warnings.warn(f"{subject} is imported without: {', '.join(self.left_out)}", stacklevel=3)
        return model


def limits_for(strict: bool, limits: Limits | None) -> Limits:
    return limits or (Limits.strict() if strict else Limits())


def plan_import(source: Source, strict: bool, limits: Limits, root: PathLike | None) -> Pending:
    document = Document(source, limits, root)
    with located(document.name):
        admission.check_required(document.gltf)
        if strict:
            admission.check_strict(document)
        try:
            plan = _Import(document)
        except InputError:
            # An extension's texture may want a UV set that is missing, or pass a limit. The rest still draws.
            for material in document.gltf.materials:
                material.extra_channels = None
            plan = _Import(document)
    return Pending(plan.texture_bytes, plan.build)


def import_model(
    source: Source, *, strict: bool = False, limits: Limits | None = None, root: PathLike | None = None
) -> Model:
    """Read the default scene of a `.glb` or `.gltf`, from a path or bytes, and prepare its images.

    `strict` admits only self-contained runtime content, within `Limits.strict()` unless `limits` is given.
    Sidecar files must be in the model's folder, or under `root`.
    """
    return plan_import(source, strict, limits_for(strict, limits), root).build()
