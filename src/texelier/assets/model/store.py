"""Imported models on disk: `NAME.model.json` beside `blobs/`, whose files are named by their SHA-256."""

from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np

from texelier.assets.model.manifest import (
    WIDTHS,
    Manifest,
    PrimitiveEntry,
    TextureEntry,
    manifest_bytes,
    parse_manifest,
)
from texelier.assets.model.model import Model, Pending, Primitive, texture_id
from texelier.errors import InputError
from texelier.files import PathLike, read_file, write_file
from texelier.formats.gltf.images import chain_bytes
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.outputs import sweep
from texelier.texture import Mesh, Texture
from texelier.texture.pixels import mip_count, mip_size

SUFFIX = ".model.json"


def _blob_path(folder: Path, name: str) -> Path:
    return folder / "blobs" / f"{name}.bin"


def _put(folder: Path, parts: list[bytes]) -> str:
    content = b"".join(parts)
    name = sha256(content).hexdigest()
    write_file(_blob_path(folder, name), content)
    return name


def save_model(model: Model, folder: PathLike, name: str = "model") -> Path:
    """Write `model` into `folder`, and return its manifest's path. Models in one folder share equal blobs."""
    if not name or Path(name).name != name:
        raise InputError(f"a model's name must be a plain file name, not {name!r}")
    folder, numbers = Path(folder), {material: number for number, material in enumerate(model.materials)}
    sweep([folder, folder / "blobs"])

    def entry(primitive: Primitive) -> PrimitiveEntry:
        mesh = primitive.mesh
        attributes = [key for key in WIDTHS if getattr(mesh, key) is not None]
        parts = [getattr(mesh, key).astype("<f4").tobytes() for key in attributes]
        return PrimitiveEntry(
            blob=_put(folder, [*parts, mesh.indices.astype("<u4").tobytes()]),
            name=mesh.name,
            vertices=len(mesh.positions),
            triangles=len(mesh.indices),
            attributes=attributes,
            material=numbers[primitive.material],
        )

    textures = {
        key: TextureEntry(
            blob=_put(folder, [level.tobytes() for level in texture.levels]),
            image=model.image_names.get(key, ""),
            **{field: getattr(texture, field) for field in ("width", "height", "role", "alpha", "cutoff")},
        )
        for key, texture in sorted(model.textures.items())
    }
    meshes = [list(map(entry, mesh)) for mesh in model.meshes]
    manifest = Manifest(textures=textures, materials=list(numbers), meshes=meshes, nodes=list(model.nodes))
    # The manifest goes last, so it never names a blob that is not there.
    write_file(path := folder / f"{name}{SUFFIX}", manifest_bytes(manifest))
    return path


def _get(folder: Path, name: str, lengths: list[int]) -> list[memoryview]:
    """A checked blob, cut into parts of these lengths."""
    path, total = _blob_path(folder, name), sum(lengths)
    content = memoryview(read_file(path, total))
    if len(content) != total:
        raise InputError(f"{path} must be {total:,} bytes, and has {len(content):,}")
    if sha256(content).hexdigest() != name:
        raise InputError(f"{path} does not match its hash")
    return [content[end - length : end] for length, end in zip(lengths, np.cumsum(lengths), strict=True)]


def _texture(folder: Path, key: str, entry: TextureEntry) -> Texture:
    sizes = [mip_size(entry.width, entry.height, i) for i in range(mip_count(entry.width, entry.height))]
    parts = _get(folder, entry.blob, [4 * width * height for width, height in sizes])
    levels = [
        np.frombuffer(part, np.uint8).reshape(height, width, 4)
        for part, (width, height) in zip(parts, sizes, strict=True)
    ]
    if entry.alpha == "opaque" and any(level[..., 3].min() < 255 for level in levels):
        raise InputError("it is opaque, and its alpha is not all 255")
    texture = Texture.from_levels(levels, entry.role, alpha=entry.alpha, cutoff=entry.cutoff, copy=False)
    if texture_id(texture) != key:
        raise InputError("its id is not the hash of its texels and preparation")
    return texture


def _mesh(folder: Path, entry: PrimitiveEntry) -> Mesh:
    if entry.attributes != [key for key in WIDTHS if key in (*entry.attributes, "positions", "normals")]:
        raise InputError(f"its attributes must start with positions and normals, and follow {list(WIDTHS)}")
    lengths = [4 * WIDTHS[key] * entry.vertices for key in entry.attributes]
    *parts, indices = _get(folder, entry.blob, [*lengths, 12 * entry.triangles])
    attributes = {
        str(key): np.frombuffer(part, "<f4").reshape(entry.vertices, -1)
        for key, part in zip(entry.attributes, parts, strict=True)
    }
    mesh = Mesh(indices=np.frombuffer(indices, "<u4"), name=entry.name, **attributes)
    for key in attributes.keys() & {"normals", "tangents"}:
        if np.abs(np.linalg.norm(attributes[key][:, :3].astype(np.float64), axis=1) - 1).max() > 1e-3:
            raise InputError(f"its {key} are not all of unit length")
    return mesh


def _build(path: Path, manifest: Manifest) -> Model:
    with located(str(path)), np.errstate(over="ignore", invalid="ignore"):
        textures, meshes = {}, []
        for key, texture in manifest.textures.items():
            with located(f"textures.{key}"):
                textures[key] = _texture(path.parent, key, texture)
        for index, entries in enumerate(manifest.meshes):
            primitives = []
            for number, entry in enumerate(entries):
                with located(f"meshes[{index}][{number}]"):
                    if entry.material >= len(manifest.materials):
                        raise InputError(f"there is no material {entry.material}")
                    primitives.append(
                        Primitive(_mesh(path.parent, entry), manifest.materials[entry.material])
                    )
            meshes.append(tuple(primitives))
        names = {key: texture.image for key, texture in manifest.textures.items()}
        model = Model(tuple(manifest.nodes), tuple(meshes), textures, names)
        named = {ref.texture for material in model.materials for ref in material.textures().values()}
        if unused := textures.keys() - named:
            raise InputError(f"textures.{min(unused)}: no primitive uses it")
        return model


def manifests_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}"))


def plan_load(source: PathLike, limits: Limits) -> Pending:
    path = Path(source)
    if path.is_dir():
        if len(found := manifests_in(path)) != 1:
            names = ", ".join(manifest.name for manifest in found[:8])
            raise InputError(
                f"{path} holds {f'several models; name one, as: {names}' if found else f'no *{SUFFIX}'}"
            )
        path = found[0]
    content = read_file(path, limits.file_bytes)
    with located(str(path)):
        manifest = parse_manifest(content)
        entries = [entry for mesh in manifest.meshes for entry in mesh]
        counts = dict(enumerate(map(len, manifest.meshes)))
        sizes = {key: chain_bytes(entry.width, entry.height) for key, entry in manifest.textures.items()}
        placed = sum(counts.get(node.mesh, 0) for node in manifest.nodes if node.mesh is not None)
        check_limit(limits, "objects", placed, "placed primitives")
        check_limit(limits, "triangles", sum(entry.triangles for entry in entries), "triangles")
        check_limit(
            limits, "triangles", sum(entry.vertices for entry in entries) // 3, "triangles' worth of vertices"
        )
        check_limit(limits, "model_bytes", sum(sizes.values()), "bytes of mip levels")
    return Pending(sizes, partial(_build, path, manifest))


def load_model(path: PathLike, *, limits: Limits | None = None) -> Model:
    """Read what `save_model` wrote, given its manifest or a folder that has just one.

    Every hash is checked, and so are the structure and references, which new hashes cannot make right.
    """
    return plan_load(path, limits or Limits()).build()
