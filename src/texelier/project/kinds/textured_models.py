"""Models as items, each with recipes baked into its UVs."""

import warnings
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import Any
from unicodedata import normalize

from texelier.errors import check_choice
from texelier.export.targets import TARGETS
from texelier.formats.gltf.recoding import Recoding
from texelier.meshes.scene import Scene, read_scene
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._models import limits_of, model_inputs, reading
from texelier.project.kinds._options import picked
from texelier.project.kinds._sources import inputs_of, read_material
from texelier.project.schema import Options
from texelier.recipes import Recipe
from texelier.recipes.paths import paths_from
from texelier.sources.recipe_files import recipe_to_dict
from texelier.texturing import models


def _settings(options: Options, threads: int | None = None) -> tuple[models.Options, Recoding]:
    format = options.get("format", "").replace("jpg", "jpeg") or None
    return (
        models.Options(**picked(options, "size", "projection", "unit"), threads=threads),
        models.new_images(format, **picked(options, "quality", "codec"), threads=threads),
    )


def check(options: Options) -> None:
    _settings(options)
    limits_of(options)
    if "target" in options:
        check_choice("target", options["target"], TARGETS)


def _sources(options: Options, scene: Scene) -> dict[str, str]:
    """The rows of the entry's table that this model uses, since one table may serve many models."""
    names = list(models.material_names(scene).values())
    spelled = {normalize("NFC", name): name for name in names}
    table = {spelled.get(normalize("NFC", key), key): source for key, source in options["material"].items()}
    unlisted = [name for name in names if name not in table]
    for name in unlisted:
        near = {key.casefold(): key for key in table if key not in names}
        if close := get_close_matches(name.casefold(), near, 1, 0.85):
            warnings.warn(
                f"material {name!r} is not in the table, which has {near[close[0]]!r}", stacklevel=1
            )
    used = {key: table[key] for key in table if key in names or (key == models.OTHERS and unlisted)}
    # With no row at all, texturing says which materials there are.
    return used or table


def _recipe(source: str, item: Item, root: Path) -> Recipe:
    recipe, seed = read_material(source, root).recipe, item.options.get("seed", item.seed)
    with paths_from(root):
        recipe = recipe.replace(**item.options.get("set", {}))
    return recipe if seed is None else recipe.with_seed(seed)


def _read(item: Item, root: Path) -> tuple[Scene, dict[str, str], dict[str, Recipe]]:
    """The model, its recipes' sources by material, and the recipes by source."""
    scene = read_scene(root / item.source, **reading(item.options, root))
    sources = _sources(item.options, scene)
    return scene, sources, {source: _recipe(source, item, root) for source in sources.values()}


def _output_name(item: Item) -> str:
    return f"{PurePath(item.source).stem}{item.seed_suffix()}.glb"


def plan(item: Item, root: Path) -> ItemPlan:
    scene, _, recipes = _read(item, root)
    files, folders = inputs_of(recipes, root)
    inputs = [*model_inputs(item.source, scene.document, root), *files]
    return ItemPlan(inputs, [_output_name(item)], folders=folders, has_more_outputs=True)


def make(item: Item, root: Path, into: Path, threads: int) -> dict[str, Any]:
    scene, sources, recipes = _read(item, root)
    sets = models.texture_sets(scene, {name: recipes[source] for name, source in sources.items()})
    path, target = into / _output_name(item), item.options.get("target")
    models.write_textured(scene, sets, path, *_settings(item.options, threads), target, place=item.folder)
    return {each.name: recipe_to_dict(each.recipe, root) for each in sets}
