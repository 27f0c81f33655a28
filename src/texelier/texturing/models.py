"""`texture_model`: a model and recipes in, the same model with baked materials out."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from texelier.assets.model.opening import sidecars
from texelier.assets.model.optimizing import GLTF_SUFFIXES, check_gltf_name, gltf_files
from texelier.baking.maps import bake
from texelier.baking.memory import OutOfMemory
from texelier.baking.sizes import check_size
from texelier.baking.trims.strips import named_source
from texelier.errors import InputError, check_choice, unknown_name
from texelier.export.exporter import Exporter
from texelier.export.record import MaterialFiles
from texelier.field.evaluation import array_backend
from texelier.files import PathLike, make_folder, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.gltf.container import pack
from texelier.formats.gltf.limits import Limits
from texelier.formats.gltf.recoding import Format, Recoding
from texelier.formats.gltf.rematerial import Baked, Change, Rematerial
from texelier.formats.reading import Source
from texelier.lengths import format_length, parse_length
from texelier.meshes.layout import Layout, check_count, lay_out
from texelier.meshes.scene import Part, Scene, read_scene
from texelier.meshes.triangles import uv_areas
from texelier.outputs import claim_outputs
from texelier.recipes import Recipe
from texelier.recipes.sizing import classic_side, feature_count, tile_of
from texelier.recipes.stack import generators_in
from texelier.texture import Maps
from texelier.texturing.atlas import Atlas
from texelier.texturing.baker import ModelBaker, Projection, follows_shape
from texelier.texturing.shape import Shape

OTHERS = "*"
"""In a table of recipes by material, the key for all those that it does not name."""
_UNITS = 1e-6, 1e3
_LEAST_KEPT = 0.6
_MODEL_SUFFIXES = *GLTF_SUFFIXES, ".obj", ".stl", ".fbx", ".ply", ".dae", ".blend", ".usd", ".usda", ".usdz"
"""An output that ends so was not meant as a folder."""


@dataclass(frozen=True)
class Options:
    """How to bake. They are checked when they are made."""

    size: int = 1024
    projection: Projection = "space"
    unit: float | str = 1.0
    threads: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.size, tuple | list):
            raise InputError(f"a model's maps are square, so size is one number, not {self.size!r}")
        check_size(self.size)
        check_choice("projection", self.projection, get_args(Projection))
        if not _UNITS[0] <= self.metres <= _UNITS[1]:
            raise InputError(
                f"unit must be from {' to '.join(map(format_length, _UNITS))}, not {self.unit!r}"
            )

    @property
    def metres(self) -> float:
        try:
            return parse_length(self.unit)
        except ValueError as error:
            raise InputError(f"unit {error}") from None


class TextureSet(NamedTuple):
    """The parts that have one of the model's materials, or none. They get one set of maps."""

    name: str
    parts: Sequence[Part]
    recipe: Recipe


def material_names(scene: Scene) -> dict[int | None, str]:
    """By number. One with no name is `material2` or the like, and parts with no material have `material`."""
    return {
        part.material: part.material_name or f"material{'' if part.material is None else part.material}"
        for part in scene.parts
    }


def texture_sets(
    scene: Scene, material: Recipe | PathLike | Mapping[str, Recipe | PathLike]
) -> list[TextureSet]:
    table = material if isinstance(material, Mapping) else {OTHERS: material}
    recipes = {name: named_source(given).recipe for name, given in table.items()}
    groups: dict[int | None, list[Part]] = {}
    for part in scene.parts:
        groups.setdefault(part.material, []).append(part)
    names = material_names(scene)
    if not recipes:
        raise InputError("name a recipe for at least one of the model's materials")
    for name in recipes:
        if name != OTHERS and name not in names.values():
            raise InputError(unknown_name("material", name, dict.fromkeys(names.values())))
    chosen = {index: recipes.get(name, recipes.get(OTHERS)) for index, name in names.items()}
    sets = [
        TextureSet(names[index], groups[index], recipe)
        for index, recipe in chosen.items()
        if recipe is not None
    ]
    for each in sets:
        check_count(scene, each.parts)
    # A material that has only degenerate faces shows nowhere. If all are so, baking says it.
    return [each for each in sets if any(part.triangles.areas.any() for part in each.parts)] or sets


def _are_mapped(parts: Sequence[Part]) -> bool:
    given = [part.corners("TEXCOORD_0") for part in parts]
    return all(uvs is not None and uv_areas(uvs).any() for uvs in given)


def _unit_in_uvs(layout: Layout, recipe: Recipe) -> float:
    """The metres of a unit of the scene, were the square of its own UVs as large as the recipe's tile."""
    tiles = float(uv_areas(layout.triangles.source_uvs).sum()) or 1.0
    return math.sqrt(tiles * math.prod(tile_of(recipe)) / layout.triangles.areas.sum())


def _scale_note(recipe: Recipe, atlas: Atlas) -> str:
    base = generators_in(recipe)[0]
    feature, longest = classic_side(base) / feature_count(base), float(atlas.shape.sides.max())
    if feature >= 2 * atlas.spacing or longest < 10:
        return ""
    return (
        f"the model is {float(f'{longest:.3g}'):,g} m across, so a texel is too large to show "
        f"{base.generator_name()}; give the length of its unit, such as 1cm, a larger size, or projection uv"
    )


def _cutout_note(maps: Maps, atlas: Atlas) -> str:
    """Filtering keeps the mean of the alpha, but what is thinner than a texel falls below the cutoff."""
    if maps.albedo.alpha != "mask":
        return ""
    alpha = maps.albedo.levels[0].reshape(-1, 4)[atlas.samples, 3] / 255
    if (alpha >= 0.5).mean() >= _LEAST_KEPT * alpha.mean():
        return ""
    return "much of the cutout is thinner than a texel, and vanishes; choose a larger size, or projection uv"


def bake_sets(scene: Scene, sets: Iterable[TextureSet], options: Options) -> Iterator[tuple[Layout, Maps]]:
    size, shape = int(options.size), None
    for name, parts, recipe in sets:
        # Where nothing reads the shape, the tile itself follows the UVs, however they repeat or overlap.
        is_tile = options.projection == "uv" and not follows_shape(recipe)
        try:
            layout = (
                Layout(scene, parts, None, "")
                if is_tile and _are_mapped(parts)
                else lay_out(scene, parts, size)
            )
            notes = [layout.note]
            if is_tile:
                maps = bake(recipe, size, threads=options.threads)
            else:
                if options.projection == "uv":
                    shape = Shape(scene, _unit_in_uvs(layout, recipe))
                shape = shape or Shape(scene, options.metres)
                atlas = Atlas(array_backend("cpu", options.threads), shape, layout.triangles, size)
                notes += [_scale_note(recipe, atlas)] * (options.projection == "space")
                maps = ModelBaker(atlas, recipe, options.projection).maps()
                notes.append(_cutout_note(maps, atlas))
                del atlas
        except MemoryError as error:
            raise OutOfMemory(
                f"out of memory at {size}×{size}; choose a smaller size, or free some memory"
            ) from error
        if any("COLOR_0" in part.vertices.attributes for part in parts):
            notes.append("it has vertex colours, which tint the new material as they did the old")
        for note in filter(None, notes):
            warnings.warn(f"material {name!r}: {note}", stacklevel=3)
        yield layout, maps


def new_images(
    format: Format | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    threads: int | None = None,
) -> Recoding:
    """How to code them. PNG loses nothing at any quality, so only `best` spends seconds on its last bytes."""
    format = format or ("basis" if codec else "png")
    return Recoding(
        format, None, "fast" if (format, quality) == ("png", "default") else quality, codec, threads
    )


def _change(editor: Rematerial, layout: Layout, maps: Maps, name: str, recoding: Recoding) -> Change:
    layout.write(editor.writer)
    return Change([(part.mesh, part.primitive) for part in layout.parts], Baked.of(maps, name, recoding))


def textured_glb(scene: Scene, recipe: Recipe, options: Options) -> bytes:
    """The model with one recipe on all of it."""
    sets, editor, recoding = (
        texture_sets(scene, recipe),
        Rematerial(scene.document),
        new_images(),
    )
    baked = zip(sets, bake_sets(scene, sets, options), strict=True)
    writer = editor.finish(
        [_change(editor, layout, maps, each.name, recoding) for each, (layout, maps) in baked]
    )
    return pack(writer.tree, writer.binary)


def _file_stems(model: str, sets: Sequence[TextureSet]) -> list[str]:
    """One for each set, made of characters that any system takes, and distinct in any letter case."""
    stems: dict[str, str] = {}
    for each in sets:
        plain = stem = "_".join([model, re.sub(r"\W+", "_", each.name).strip("_")[:60] or "material"])
        for number in range(2, len(sets) + 2):
            if stem.casefold() in stems:
                stem = f"{plain}_{number}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def write_textured(
    scene: Scene,
    sets: Sequence[TextureSet],
    path: Path,
    options: Options,
    recoding: Recoding,
    target: str | None = None,
    inputs: Iterable[PathLike] = (),
    place: str | None = None,
) -> dict[str, Any]:
    """Nothing is written until all is baked. `inputs` are files that no output may replace.

    A caller that will move the files gives the subfolder that they are meant for as `place`.
    """
    # The target `gltf` is the model itself.
    exporter = None if target in (None, "gltf") else Exporter(target)
    if target and (path.is_dir() or path.suffix.lower() not in _MODEL_SUFFIXES):
        # The model is replaced only if it is named as the output.
        path, inputs = path / f"{Path(scene.document.name or 'model').stem}.glb", [*inputs, *scene.files]
    check_gltf_name(path)
    stems, inputs = _file_stems(path.stem, sets), [*inputs, *sidecars(scene.document).values()]
    names = [name for stem in stems for name in exporter.file_names(stem)] if exporter else []
    claim_outputs([path, *(path.with_name(name) for name in names)], inputs)

    editor, changes, exports, rows = Rematerial(scene.document), [], [], []
    for each, (layout, maps) in zip(sets, bake_sets(scene, sets, options), strict=True):
        changes.append(_change(editor, layout, maps, each.name, recoding))
        exports += [maps] if exporter else []
        size, triangles = (maps.albedo.width, maps.albedo.height), layout.triangles
        density = (
            np.sqrt(uv_areas(triangles.uvs).sum() * math.prod(size) / triangles.areas.sum()) / options.metres
        )
        rows.append(
            {
                "name": each.name,
                "size": size,
                "density": float(f"{density:.4g}"),
                "unwrapped": layout.unwrapped,
            }
        )

    files = gltf_files(editor.finish(changes), path, scene.document.other_chunks)
    if exporter and place is not None:
        for stem, maps in zip(stems, exports, strict=True):
            contents = exporter.encode(maps, stem, place=place, threads=options.threads)
            files |= {path.with_name(name): content for name, content in contents.items()}
    make_folder(path.parent)
    for file, content in files.items():
        write_file(file, content)
    written = [path, *(file for file in files if file != path)]
    if exporter and place is None:
        for stem, maps in zip(stems, exports, strict=True):
            with MaterialFiles(path.parent, stem, inputs=inputs) as into:
                written += exporter._write(maps, into, stem, None, options.threads)
    return {"files": list(map(str, written)), "materials": rows}


def texture_model(
    source: Source,
    path: PathLike,
    material: Recipe | PathLike | Mapping[str, Recipe | PathLike],
    *,
    size: int = 1024,
    projection: Projection = "space",
    unit: float | str = 1.0,
    target: str | None = None,
    format: Format | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    limits: Limits | None = None,
    root: PathLike | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Bake a recipe into the UVs of a glTF, OBJ or STL model, and write it as a `.glb` or `.gltf`.

    `material` is a recipe, its name, its file or a folder of maps. A table of them picks by the model's
    material names, with `"*"` for the rest. It is projected in space at its real size, where the model's
    `unit` is a length such as `"1cm"`, or with `projection="uv"` it follows the UVs. `target` also writes the
    maps for that engine, beside `path`. Images are PNG, or coded as by `optimize_model`. The result lists the
    `files` and the `materials`.
    """
    options = Options(size, projection, unit, threads)
    recoding = new_images(format, quality, codec, threads)
    scene = read_scene(source, limits, root)
    return write_textured(scene, texture_sets(scene, material), Path(path), options, recoding, target)
