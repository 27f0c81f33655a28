"""An uploaded model: as plain vertex arrays, which the viewport hands to WebGL, and with a recipe on it."""

import json
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from starlette.responses import Response

from texelier.baking.memo import Memo
from texelier.baking.memory import explaining_memory
from texelier.errors import InputError, TexelierError
from texelier.field.backends.cpu import CpuBackend
from texelier.files import write_file
from texelier.forking import new_lock
from texelier.formats.gltf.limits import Limits
from texelier.meshes.layout import Layout, lay_out
from texelier.meshes.scene import Scene, read_scene
from texelier.meshes.triangles import Array, uv_areas
from texelier.recipes import Recipe
from texelier.studio.refusals import without_folder
from texelier.studio.uploads import Reference, Uploads
from texelier.texture import Maps
from texelier.texturing.atlas import Atlas
from texelier.texturing.baker import ModelBaker
from texelier.texturing.shape import Shape

MOST_TRIANGLES = 1_000_000
_LAID_OUT_FOR = 1024
"""The size of texture whose texels set the gaps between new UV islands."""
_ORDER = ("positions", "normals", "tangents", "uvs")
_KEPT_BYTES, _BYTES_A_TRIANGLE, _BYTES_A_TEXEL = 1 << 29, 500, 100


def _scene(content: bytes, name: str) -> Scene:
    # The suffix tells OBJ and STL from glTF. Alone in its folder, a glTF can reach no other file.
    with TemporaryDirectory() as folder, without_folder(Path(folder)):
        write_file(file := Path(folder) / name, content)
        scene = read_scene(file, Limits(triangles=MOST_TRIANGLES))
        scene.document.name = name
        if (placed := len(scene.all_triangles.positions)) > MOST_TRIANGLES:
            raise InputError(f"{name} places {placed:,} triangles, and the studio shows {MOST_TRIANGLES:,}")
    return scene


def _laid_out(scene: Scene) -> Layout:
    try:
        return lay_out(scene, scene.parts, _LAID_OUT_FOR)
    except TexelierError as error:
        if find_spec("xatlas"):
            raise
        # Unwrapping is an extra. The viewport can still project the tile, which takes no UVs.
        return Layout(
            scene, scene.parts, [np.zeros((p.count, 3, 2), np.float32) for p in scene.parts], str(error)
        )


class Models:
    """Each is laid out once, for one texture, as `texelier model texture` lays out a material's parts."""

    def __init__(self, uploads: Uploads) -> None:
        self._uploads, self._lock = uploads, new_lock()
        self._layouts: Memo[Layout] = Memo(_KEPT_BYTES, 4)
        self._atlases: Memo[Atlas] = Memo(_KEPT_BYTES, 4)
        self._baking = new_lock()

    def layout(self, reference: Reference) -> Layout:
        with self._lock:
            if (layout := self._layouts.get(reference)) is None:
                scene = _scene(self._uploads.read(reference), reference.name)
                layout = _laid_out(scene)
                self._layouts.put(reference, layout, len(layout.part_of) * _BYTES_A_TRIANGLE)
            return layout

    def bake(self, backend: CpuBackend, reference: Reference, recipe: Recipe, size: int, unit: float) -> Maps:
        """`recipe` in the model's own layout. What the masks read of its shape is kept for the next bake."""
        if not (layout := self.layout(reference)).triangles.uvs.any():
            raise InputError(layout.note)
        with self._baking:
            backend._check_wanted()
            if (atlas := self._atlases.get(key := (reference, size, unit))) is None:
                atlas = Atlas(backend, Shape(layout.scene, unit), layout.triangles, size)
                self._atlases.put(key, atlas, size * size * _BYTES_A_TEXEL)
            atlas.backend = backend
            with explaining_memory(recipe, (size, size)):
                return ModelBaker(atlas, recipe, "space").maps()


def _every_placement(layout: Layout) -> dict[str, Array]:
    placed = [
        part.placed(part.local | {"uvs": uvs, "tangents": tangents}, placement)[0]
        for part, uvs, tangents in zip(layout.parts, layout._uvs, layout._tangents, strict=True)
        for placement in range(1 + len(part.copies()))
    ]
    return {name: np.concatenate([each[name] for each in placed]).astype("<f4") for name in _ORDER}


def mesh_response(layout: Layout) -> Response:
    """All the parts as one mesh in the scene's space: each attribute as floats in turn, then the indices."""
    corners, (low, high) = _every_placement(layout), layout.scene.bounds
    count, uv_area = len(corners["positions"]), float(uv_areas(layout.triangles.uvs).sum())
    facts = {
        "vertices": 3 * count,
        "triangles": count,
        "low": low.tolist(),
        "high": high.tolist(),
        "hasUvs": uv_area > 0,
        "metresPerUv": (float(layout.triangles.areas.sum()) / uv_area) ** 0.5 if uv_area else None,
        "note": layout.note,
    }
    body = b"".join(array.tobytes() for array in (*corners.values(), np.arange(3 * count, dtype="<u4")))
    return Response(body, media_type="application/octet-stream", headers={"Mesh-Layout": json.dumps(facts)})
