"""`write_mesh_maps`: a model's position, normal, occlusion, curvature and thickness, as image files."""

import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from math import inf
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from texelier.baking.sizes import check_size
from texelier.errors import InputError, check_choice, needs_extra
from texelier.files import PathLike, write_file
from texelier.formats.gltf.container import pack
from texelier.formats.gltf.json_paths import Json
from texelier.formats.gltf.limits import Limits
from texelier.formats.gltf.rematerial import Rematerial
from texelier.formats.names import check_name
from texelier.formats.writing import save
from texelier.meshes.curvature import curvature
from texelier.meshes.layout import Layout, check_count, lay_out, uv_fault
from texelier.meshes.occlusion import occlusion, thickness
from texelier.meshes.scene import Part, Scene, read_scene
from texelier.meshes.texels import Texels, rasterize
from texelier.meshes.transfer import transferred_normals
from texelier.meshes.triangles import Array, dot
from texelier.outputs import claim_outputs
from texelier.texture import Texture

VERSION = 1
MOST_SAMPLES = 4096
MapFormat = Literal["png", "exr"]

# As shares of the model's diagonal: the radius whose curvature is white, and how far detail is sought.
_TIGHTEST_RADIUS, _DETAIL_REACH = 0.05, 0.05
_TOLERATED_MISSES = 0.05


@dataclass(frozen=True)
class _Bake:
    scene: Scene
    detail: Scene | None
    samples: int
    reach: float
    distance: float
    threads: int | None

    def ranges(self) -> dict[str, tuple[Any, Any]]:
        """By the end of each map's name, the values that black and white stand for in a PNG."""
        (low, high), diagonal = self.scene.bounds, self.scene.diagonal
        tightest = 1 / (_TIGHTEST_RADIUS * diagonal)
        return {
            "position": (low.tolist(), high.tolist()),
            "normal" if self.detail else "world_normal": (-1, 1),
            "occlusion": (0, 1),
            "curvature": (-tightest, tightest),
            "thickness": (0, diagonal),
        }

    def _detail_normals(self, texels: Texels, detail: Scene) -> Array:
        normals = transferred_normals(self.scene, texels, detail, self.distance, self.threads)
        missed = dot(normals, normals) == 0
        if missed.mean() > _TOLERATED_MISSES:
            warnings.warn(
                f"{missed.mean():.0%} of the texels stay flat, as {detail.document.name} has no surface that "
                f"faces their way within {self.distance:.3g} m; line the meshes up, or raise the distance",
                stacklevel=2,
            )
        return texels.to_tangent_space(np.where(missed[:, None], texels.normal, normals))

    def values(self, kind: str, texels: Texels) -> Array:
        match kind:
            case "position":
                return texels.position
            case "occlusion":
                return occlusion(self.scene, texels, self.samples, self.reach, self.threads)
            case "curvature":
                return curvature(self.scene, texels)
            case "thickness":
                return thickness(self.scene, texels, self.threads)
        return self._detail_normals(texels, self.detail) if self.detail else texels.normal


def _in_16_bits(values: Array, black: Any, white: Any) -> Array:
    black, span = np.asarray(black, np.float32), np.subtract(white, black, dtype=np.float32)
    return np.asarray(np.rint(((values - black) / np.where(span > 0, span, 1)).clip(0, 1) * 65535), np.uint16)


def _texture_sets(scene: Scene, stem: str) -> dict[str, list[Part]]:
    """By their files' stem: one set for the model, unless its materials each have UVs of their own."""
    by_material: dict[int | None, list[Part]] = {}
    for part in scene.parts:
        if part.triangles.areas.any():
            by_material.setdefault(part.material, []).append(part)
    groups = list(by_material.values())
    together = [part for parts in groups for part in parts]
    if len(groups) < 2 or not uv_fault(together) or all(map(uv_fault, groups)):
        return {stem: together or scene.parts}
    sets: dict[str, list[Part]] = {}
    for parts in groups:
        label = re.sub(r"[^\w-]+", "_", parts[0].material_name)[:48].strip("_") or "material"
        name, repeats = f"{stem}_{label}", 1
        while name.casefold() in map(str.casefold, sets):
            name = f"{stem}_{label}_{(repeats := repeats + 1)}"
        sets[name] = parts
    return sets


def _unwrapped_model(scene: Scene, layouts: Sequence[Layout]) -> bytes:
    """The materials that were unwrapped become plain, since their textures no longer fit."""
    rewrite = Rematerial(scene.document)
    for layout in layouts:
        layout.write(rewrite.writer)
        for number in {part.material for part in layout.parts if part.material is not None}:
            materials = rewrite.writer.tree["materials"]
            materials[number] = _without_textures(materials[number])
    writer = rewrite.finish([])
    return pack(writer.tree, writer.binary, scene.document.other_chunks)


def _without_textures(holder: Json) -> Json:
    return {
        key: _without_textures(value) if isinstance(value, dict) and key != "extras" else value
        for key, value in holder.items()
        if not key.endswith("Texture")
    }


def _check_options(size: int, samples: int, format: str, **lengths: float | None) -> None:
    if not isinstance(size, Integral):
        raise InputError(f"a mesh's maps are square, so size is one whole number, not {size!r}")
    check_size(size)
    check_choice("format", format, get_args(MapFormat))
    if not isinstance(samples, Integral) or not 1 <= samples <= MOST_SAMPLES:
        raise InputError(f"samples must be from 1 to {MOST_SAMPLES}, not {samples!r}")
    for name, metres in lengths.items():
        if metres is not None and not metres > 0:
            raise InputError(f"{name} must be above 0, not {metres!r}")


def write_mesh_maps(
    source: PathLike,
    folder: PathLike,
    *,
    size: int = 1024,
    high: PathLike | None = None,
    samples: int = 64,
    reach: float | None = None,
    distance: float | None = None,
    format: MapFormat = "png",
    name: str | None = None,
    limits: Limits | None = None,
    root: PathLike | None = None,
    threads: int | None = None,
) -> list[Path]:
    """Write the five maps, `NAME.maps.json` to decode them by, and the model if it had to be unwrapped.

    With `high`, the normal map holds that mesh's normals in tangent space, sought up to `distance` metres
    away. Occlusion sends `samples` rays from each texel, as far as `reach` metres.
    """
    _check_options(size, samples, format, reach=reach, distance=distance)
    if name is not None:
        check_name("name", name)
    if distance and high is None:
        raise InputError("distance is how far to look for the high mesh, and there is none")
    scene, folder, stem = read_scene(source, limits, root), Path(folder), name or Path(source).stem
    check_count(scene, scene.parts)
    detail = None if high is None else read_scene(high, limits, root)
    layouts = {key: lay_out(scene, parts, size) for key, parts in _texture_sets(scene, stem).items()}
    bake = _Bake(scene, detail, samples, reach or inf, distance or _DETAIL_REACH * scene.diagonal, threads)

    ranges, unwrapped = bake.ranges(), [layout for layout in layouts.values() if layout.unwrapped]
    if not (can_trace := bool(detail or find_spec("embreex"))):
        del ranges["occlusion"], ranges["thickness"]
        warnings.warn(
            f"occlusion and thickness are left out, as tracing {needs_extra('meshes')}", stacklevel=2
        )
    images = {key: {kind: folder / f"{key}_{kind}.{format}" for kind in ranges} for key in layouts}
    model, record = folder / f"{stem}_unwrapped.glb", folder / f"{stem}.maps.json"
    outputs = [
        *(path for paths in images.values() for path in paths.values()),
        *[model] * bool(unwrapped),
        record,
    ]
    read = [one for one in (scene, detail) if one]
    claim_outputs(outputs, [file for one in read for file in one.files])
    # A damaged mesh or a missing library shows here, before the first file.
    _ = [one.tracer for one in read if can_trace]
    if unwrapped:
        write_file(model, _unwrapped_model(scene, unwrapped))

    for key, layout in layouts.items():
        if layout.note:
            warnings.warn(f"{key}: {layout.note}; its maps fit {model.name}", stacklevel=2)
        texels = rasterize(layout.triangles, size)
        for kind, path in images[key].items():
            values = bake.values(kind, texels)
            stored = _in_16_bits(values, *ranges[kind]) if format == "png" else values.astype(np.float32)
            save(Texture.from_levels([texels.image(stored)], "data", copy=False), path)

    sets = [
        {
            "materials": list(dict.fromkeys(part.material_name for part in layout.parts)),
            "files": {kind: path.name for kind, path in images[key].items()},
        }
        for key, layout in layouts.items()
    ]
    facts = {
        "version": VERSION,
        "model": model.name if unwrapped else Path(source).name,
        "ranges": ranges if format == "png" else dict.fromkeys(ranges, (0, 1)),
        "sets": sets,
    }
    write_file(record, json.dumps(facts, indent=2).encode() + b"\n")
    return outputs
