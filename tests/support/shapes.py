"""Meshes whose answers are known, and their texels."""

import numpy as np

from tests.support.gltf import Builder
from texelier.meshes.layout import lay_out
from texelier.meshes.scene import read_scene
from texelier.meshes.texels import rasterize


def sheet(place, columns=1, rows=1):
    """`place(u, v)` gives positions and normals. Its front is the side from which the image looks right."""
    v, u = np.mgrid[0 : 1 : (rows + 1) * 1j, 0 : 1 : (columns + 1) * 1j].reshape(2, -1)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    indices = first + np.array([0, columns + 1, 1, 1, columns + 1, columns + 2])
    positions, normals = (np.column_stack(np.broadcast_arrays(*axes, u)[:3]) for axes in place(u, v))
    return {
        "POSITION": positions,
        "NORMAL": normals,
        "TEXCOORD_0": np.column_stack([u, v]),
        "indices": indices,
    }


def floor(side=2.0):
    return sheet(lambda u, v: (((u - 0.5) * side, 0, (v - 0.5) * side), (0, 1, 0)))


def wall(side=1000.0, z=-1.0):
    return sheet(lambda u, v: (((u - 0.5) * side, (1 - v) * side, z), (0, 0, 1)))


def sphere(radius=1.0, rows=24, centre=(0, 0, 0)):
    def place(u, v):
        ring = np.sin(np.pi * v) * (v < 1)
        normals = np.array(
            [ring * np.sin(2 * np.pi * (u % 1)), np.cos(np.pi * v), ring * np.cos(2 * np.pi * (u % 1))]
        )
        return normals * radius + np.reshape(centre, (3, 1)), normals

    return sheet(place, 2 * rows, rows)


def dunes(count=48, height=0.04):
    """A floor of two metres, with waves."""

    def place(u, v):
        x, z = 2 * u - 1, 2 * v - 1
        return (x, height * np.sin(6 * x) * np.cos(4 * z), z), dune_normals(x, z, height).T

    return sheet(place, count, count)


def dune_normals(x, z, height=0.04):
    slopes = [
        -6 * height * np.cos(6 * x) * np.cos(4 * z),
        1 + 0 * x,
        4 * height * np.sin(6 * x) * np.sin(4 * z),
    ]
    return np.transpose(slopes / np.linalg.norm(slopes, axis=0))


def box(size=(1, 1, 1), centre=(0, 0, 0)):
    """Twelve triangles on eight vertices, with no normals or UVs."""
    corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    faces = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    return {"POSITION": corners * np.divide(size, 2) + centre, "indices": faces[:, [0, 1, 2, 0, 2, 3]]}


def add(model, shape, material=None, **node):
    attributes = {"NORMAL": None, "TEXCOORD_0": None} | {
        name: rows.astype(np.float32) if rows.itemsize == 8 else rows for name, rows in shape.items()
    }
    return model.quad(material, attributes.pop("indices").astype(np.uint32).ravel(), node, **attributes)


def model_of(*shapes, **node):
    model = Builder()
    for shape in shapes:
        add(model, shape, **node)
    return model


def texels_of(*shapes, size=48, **node):
    """A scene of all the shapes, and the texels of the first."""
    scene = read_scene(model_of(*shapes, **node).glb())
    return scene, rasterize(lay_out(scene, scene.parts[:1], size).triangles, size)
