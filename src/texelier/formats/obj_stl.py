"""OBJ and STL meshes, turned into a GLB. Their shape, normals, UVs and materials' names are kept."""

import os
from pathlib import Path

import numpy as np

from texelier.errors import InputError
from texelier.files import PathLike, read_file
from texelier.formats.gltf.container import pack
from texelier.formats.gltf.json_paths import Json, located
from texelier.formats.gltf.limits import Limits
from texelier.formats.gltf.tangents import welded
from texelier.formats.gltf.writer import INDICES, VERTICES, Writer
from texelier.formats.obj import Corners, read_obj
from texelier.formats.stl import read_stl


def is_obj_or_stl(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and Path(path).suffix.lower() in (".obj", ".stl")


def _primitive(writer: Writer, material: str, corners: Corners) -> Json:
    if not all(np.isfinite(rows).all() for rows in corners.values()):
        raise InputError("not all of its numbers are finite")
    _, firsts, indices = np.unique(welded(*corners.values()), return_index=True, return_inverse=True)
    primitive = {
        "attributes": {name: writer.accessor(rows[firsts], VERTICES) for name, rows in corners.items()},
        "indices": writer.accessor(indices.astype(np.uint32).reshape(-1, 1), INDICES),
    }
    plain = {"name": material, "pbrMetallicRoughness": {"metallicFactor": 0}}
    return primitive | ({"material": writer.add("materials", plain)} if material else {})


def _stl_corners(content: bytes, most: int) -> Corners:
    """An STL stands on its XY plane, as CAD programs, slicers and Blender have it."""
    x, y, z = read_stl(content, most).T
    return {"POSITION": np.column_stack([x, z, -y])}


def to_glb(path: PathLike, limits: Limits, most_triangles: int) -> bytes:
    content, name = read_file(path, limits.file_bytes), Path(path).stem
    most, is_obj = min(most_triangles, limits.triangles), Path(path).suffix.lower() == ".obj"
    writer = Writer({"asset": {"version": "2.0", "generator": "Texelier"}, "scene": 0})
    with located(os.fspath(path)), np.errstate(over="ignore", invalid="ignore"):
        by_material = read_obj(content, most) if is_obj else {"": _stl_corners(content, most)}
        primitives = [_primitive(writer, material, corners) for material, corners in by_material.items()]
    writer.add("meshes", {"name": name, "primitives": primitives})
    writer.add("scenes", {"nodes": [writer.add("nodes", {"name": name, "mesh": 0})]})
    writer.finish()
    return pack(writer.tree, writer.binary)
