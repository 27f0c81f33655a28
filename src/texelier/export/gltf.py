"""Baked maps as a GLB: the material on a mesh."""

from dataclasses import replace
from typing import Any

import numpy as np

from texelier.errors import InputError
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import decompress
from texelier.formats.gltf.container import pack
from texelier.formats.gltf.geometry import semantics, with_tangents
from texelier.formats.gltf.json_paths import Json
from texelier.formats.gltf.recoding import Format, Recoding
from texelier.formats.gltf.rematerial import Baked
from texelier.formats.gltf.writer import INDICES, VERTICES, Writer
from texelier.formats.writing import check_maps
from texelier.texture import Maps, Material, Mesh

__all__ = ["encode_glb"]

# The direction in which u grows on each face of a cube, and the face's normal.
_FACES = np.array(
    [
        [(1, 0, 0), (0, 0, 1)],
        [(0, 0, -1), (1, 0, 0)],
        [(-1, 0, 0), (0, 0, -1)],
        [(0, 0, 1), (-1, 0, 0)],
        [(1, 0, 0), (0, 1, 0)],
        [(1, 0, 0), (0, -1, 0)],
    ]
)
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def _usual_mesh(maps: Maps, name: str) -> Mesh:
    """A box with one tile on each upright face, or a card for maps that clamp, at the maps' real size."""
    is_card = maps.albedo.wrap == "clamp"
    faces = _FACES[:1] if is_card else _FACES
    right, out = np.repeat(faces, 4, axis=0).swapaxes(0, 1)
    uvs = np.tile(_CORNERS, (len(faces), 1))
    positions = (uvs[:, :1] - 0.5) * right + (0.5 - uvs[:, 1:]) * np.cross(out, right)
    width, height = maps.tile
    positions = (positions if is_card else positions + out / 2) * (width, height, width)
    # The top and the bottom are square, so an oblong tile repeats on them or is cut.
    uvs = np.where(out[:, 1:2] == 0, uvs, uvs * (1, width / height))
    indices = 4 * np.arange(len(faces))[:, None] + [0, 2, 1, 1, 2, 3]
    tangents = np.pad(right, [(0, 0), (0, 1)], constant_values=1)
    return Mesh(positions, indices, normals=out, tangents=tangents, uvs=uvs, name=name)


def _primitive(writer: Writer, mesh: Mesh) -> Json:
    attributes = {
        semantic: writer.accessor(rows, VERTICES)
        for key, semantic in semantics().items()
        if (rows := getattr(mesh, key)) is not None
    }
    return {"attributes": attributes, "indices": writer.accessor(mesh.indices.reshape(-1, 1), INDICES)}


def encode_glb(
    maps: Maps,
    name: str = "material",
    *,
    mesh: Mesh | None = None,
    format: Format | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    threads: int | None = None,
) -> bytes:
    """The bytes of a GLB that has `maps` as a material on `mesh`, or else on a cube or a card.

    The images are PNG, or coded by role as `optimize_model` does for the same `format` and `codec`.
    A mesh needs UVs; missing normals and tangents are made. glTF has no slot for the height map.
    """
    recoding = Recoding(format or ("basis" if codec else "png"), None, quality, codec, threads)
    check_maps(maps)
    if maps.albedo.alpha == "premultiplied":
        raise InputError("glTF takes straight alpha, and this albedo is premultiplied")
    mesh = with_tangents(mesh or _usual_mesh(maps, name))
    mesh.check_for(Material.from_maps(maps, name))

    writer = Writer({"asset": {"version": "2.0", "generator": "Texelier"}, "scene": 0})
    plain: dict[str, Any] = {kind: decompress(t.without_mips()) for kind, t in maps.textures().items()}
    writer.tree.update(
        materials=[Baked.of(replace(maps, **plain), name, recoding).add_to(writer)],
        meshes=[{"name": mesh.name or name, "primitives": [_primitive(writer, mesh) | {"material": 0}]}],
        nodes=[{"name": name, "mesh": 0}],
        scenes=[{"nodes": [0]}],
    )
    writer.finish()
    return pack(writer.tree, writer.binary)
