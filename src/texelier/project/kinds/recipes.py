"""Recipes as items: their seeds and sampled parameters, and the files that they bake to."""

from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from texelier.baking.maps import bake, with_tile
from texelier.baking.memory import dry_run
from texelier.baking.sizes import check_density, check_size, size_for_codec
from texelier.errors import InputError, check_choice
from texelier.export import atlas_grid
from texelier.formats.writing import check_size_for
from texelier.project.entries import prefixing_errors
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._options import check_variants, export, exporter
from texelier.project.kinds._sources import inputs_of, under
from texelier.project.schema import Options
from texelier.recipes import Recipe
from texelier.recipes.genes import from_genes, to_genes
from texelier.recipes.paths import paths_from
from texelier.sources.recipe_files import recipe_to_dict
from texelier.sources.resolving import Named, resolve
from texelier.texture import Maps
from texelier.texture.channel_table import EXTRAS


def _size(recipe: Recipe, options: Options) -> tuple[int, int]:
    codec = exporter(options)._block_codec
    return size_for_codec(recipe, options.get("size", 1024), options.get("density"), codec)


def check(options: Options) -> None:
    check_variants(options)
    check_size_for(exporter(options)._block_codec, *check_size(options.get("size", 1024)))
    if "density" in options:
        check_density(options["density"])


def _draw(recipe: Recipe, name: str, span: Any, seed: int | None) -> Any:
    """One value from `span`. It depends only on its arguments, so more seeds or parameters keep it."""
    parameters = {path: parameter for path, parameter, _ in recipe.flat()}
    check_choice("parameter", name, parameters)
    parameter = parameters[name]
    listed = parameter.kind in ("choice", "switch")
    if not isinstance(span, list) or not span or not (listed or len(span) == 2):
        raise InputError(
            f"{name} must be {'a list to choose from' if listed else '[low, high]'}, not {span!r:.60}"
        )
    values = [{path: value for path, _, value in recipe.replace(**{name: end}).flat()}[name] for end in span]
    # Python promises that this stays the same in every version, which NumPy does not.
    share = Random(f"{recipe.generator_name()} {name} {seed}").random()
    if listed:
        return values[int(share * len(values))]
    if parameter.kind in ("integer", "seed"):
        return min(values) + int(share * (max(values) - min(values) + 1))
    ends = zip(*(to_genes(parameter, value) for value in values), strict=True)
    return from_genes(parameter, [low + share * (high - low) for low, high in ends])


def _named(item: Item, root: Path) -> Named:
    options, seed = item.options, item.options.get("seed", item.seed)
    with paths_from(root):
        name, recipe = resolve(under(root, item.source), options.get("set"))
    if recipe.family == "surface":
        recipe = with_tile(recipe, options.get("tile"))
    spans = options.get("sample", {})
    if seed is not None and (not spans or any(row[1].kind == "seed" for row in recipe.flat())):
        recipe = recipe.with_seed(seed)
    with prefixing_errors("sample"):
        recipe = recipe.replace(**{path: _draw(recipe, path, span, seed) for path, span in spans.items()})
    return Named(options.get("name", name) + item.seed_suffix(), recipe)


def _tiny_bake(recipe: Recipe) -> Maps:
    """Tiny maps with all that a bake of any size may have. An extra may vary only in larger ones."""
    maps, (finish, _, numbers, _) = bake(recipe, 4, threads=1), dry_run(recipe, (4, 4))
    extras: dict[str, Any] = {name: maps.orm for name in finish.contents(numbers)[0] if name in EXTRAS}
    return replace(maps, **extras)


def plan(item: Item, root: Path) -> ItemPlan:
    name, recipe = _named(item, root)
    _size(recipe, item.options)
    outputs = exporter(item.options)._file_names(name, _tiny_bake(recipe), bool(atlas_grid(recipe)))
    inputs, folders = inputs_of({item.source: recipe}, root)
    return ItemPlan(inputs, outputs, name, folders)


def make(item: Item, root: Path, into: Path, threads: int) -> dict[str, Any]:
    name, recipe = _named(item, root)
    maps = bake(recipe, _size(recipe, item.options), threads=threads)
    export(item, maps, name, atlas_grid(recipe), into, threads)
    return recipe_to_dict(recipe, root)
