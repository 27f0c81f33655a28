"""Read a textured GLB at points of its surface, as a shader would, with none of the project's readers."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
from scipy import ndimage

from tests.support.gltf import Written
from tests.support.needs import need_module
from texelier.texturing import texture_model

_TYPES = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rows_of(file, index):
    accessor = file["accessors"][index]
    dtype, width = np.dtype(_TYPES[accessor["componentType"]]), _WIDTHS[accessor["type"]]
    stride = file["bufferViews"][accessor["bufferView"]].get("byteStride", width * dtype.itemsize)
    content, start = file.view(accessor["bufferView"]), accessor.get("byteOffset", 0)
    return np.ndarray((accessor["count"], width), dtype, content, start, (stride, dtype.itemsize))


def corners_of(file, primitive, semantic):
    rows = rows_of(file, primitive["attributes"][semantic])
    order = rows_of(file, primitive["indices"])[:, 0] if "indices" in primitive else np.arange(len(rows))
    return rows[order].reshape(-1, 3, rows.shape[1])


class Probe:
    """Points spread evenly over a file's first primitive, in its own space."""

    def __init__(self, content, count=6000):
        self.file = Written(content)
        self.primitive = self.file["meshes"][0]["primitives"][0]
        self.material = self.file["materials"][self.primitive["material"]]
        corners, rng = self.corners("POSITION"), np.random.default_rng(1)
        areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
        self.triangle = rng.choice(len(areas), count, p=areas / areas.sum())
        self.weights = rng.dirichlet((1, 1, 1), count)
        self.position, self.normal = self.at("POSITION"), unit(self.at("NORMAL"))
        self.x, self.y, self.z = self.position.T

    def corners(self, semantic):
        return corners_of(self.file, self.primitive, semantic).astype(float)

    def at(self, semantic):
        return np.einsum("pc,pcx->px", self.weights, self.corners(semantic)[self.triangle])

    def image(self, slot):
        owners = (
            self.material,
            self.material["pbrMetallicRoughness"],
            *self.material.get("extensions", {}).values(),
        )
        return self.file.pixels_of(
            next(owner[f"{slot}Texture"] for owner in owners if f"{slot}Texture" in owner)
        )

    def read(self, slot, uvs=None):
        """Bilinearly, from 0 to 1. A colour is linear."""
        image, uvs = self.image(slot) / 255, self.at("TEXCOORD_0") if uvs is None else uvs
        if slot == "baseColor":
            image = np.where(image <= 0.04045, image / 12.92, ((image + 0.055) / 1.055) ** 2.4)
        places = (uvs[:, ::-1] * image.shape[:2] - 0.5).T
        planes = np.moveaxis(image, 2, 0)
        return np.column_stack(
            [ndimage.map_coordinates(one, places, order=1, mode="grid-wrap") for one in planes]
        )

    @property
    def color(self):
        return self.read("baseColor")[:, :3]

    @property
    def red(self):
        return self.color[:, 0]

    def in_space(self, vectors):
        """From tangent space, as glTF says."""
        tangent = self.at("TANGENT")
        along = unit(tangent[:, :3])
        across = np.cross(self.normal, along) * np.sign(tangent[:, 3:])
        return unit(along * vectors[:, :1] + across * vectors[:, 1:2] + self.normal * vectors[:, 2:3])

    @property
    def shading_normal(self):
        return self.in_space(self.read("normal") * 2 - 1)


def textured(model, material, size=128, **options):
    need_module("embreex"), need_module("xatlas")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*so it is unwrapped")
        texture_model(model, path := Path(folder, "out.glb"), material, size=size, **options)
        return Probe(path.read_bytes())
