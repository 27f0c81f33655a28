"""Recipes as items: their seeds and sampled parameters, and the files that they bake to."""

from pathlib import Path
from random import Random
from typing import Any

from texelier.assets.variants import VARIANT_CODECS, save_variants
from texelier.baking.maps import bake, check_size
from texelier.catalog.recipe_files import recipe_to_dict
from texelier.catalog.scripts import split_script_name
from texelier.catalog.sources import Named, names_recipe_file, resolve
from texelier.errors import InputError, check_choice
from texelier.export import atlas_grid
from texelier.formats.writing import check_options, check_size_for, maps_format, save, save_maps
from texelier.project.entries import Options, blaming
from texelier.project.items import Item, Plan
from texelier.project.kinds._options import check_variants, export, exporter, picked, variant_files
from texelier.recipes import Recipe
from texelier.recipes.genes import from_genes, to_genes
from texelier.texture import Maps


def _format(options: Options) -> str:
    return "ktx2" if options.get("variants") else maps_format(options.get("format"), options.get("codec"))


def _size(options: Options) -> tuple[int, int]:
    return check_size(options.get("size", 1024))


def _exports(options: Options) -> bool:
    return "target" in options or "pack" in options


def check(options: Options) -> None:
    check_variants(options)
    codec = VARIANT_CODECS[0] if options.get("variants") else options.get("codec")
    if _exports(options):
        exporter(options)
    else:
        check_options(_format(options), codec, **picked(options, "quality", "zstd"))
    check_size_for(codec, *_size(options))


def _draw(recipe: Recipe, name: str, span: Any, seed: int | None) -> Any:
    """One value from `span`. It rests on nothing else, so more seeds or parameters leave it as it was."""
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


def _input_files(source: str) -> list[str]:
    """A script, a recipe file, both or neither."""
    if script := split_script_name(source):
        return [script[0], *filter(names_recipe_file, script[1:])]
    return [source] if names_recipe_file(source) else []


def _under(root: Path, source: str) -> str:
    parts = split_script_name(source) or (source,)
    return ":".join(str(root / part) if part in _input_files(source) else part for part in parts)


def _named(item: Item, root: Path) -> Named:
    options, seed = item.options, item.options.get("seed", item.seed)
    name, recipe = resolve(_under(root, item.source), options.get("set"))
    spans = options.get("sample", {})
    if seed is not None and (not spans or any(row[1].kind == "seed" for row in recipe.flat())):
        recipe = recipe.with_seed(seed)
    with blaming("sample"):
        recipe = recipe.replace(**{path: _draw(recipe, path, span, seed) for path, span in spans.items()})
    return Named(options.get("name", name) + ("" if item.seed is None else f"_{item.seed:04}"), recipe)


def _file_names(maps: Maps, name: str, options: Options) -> list[str]:
    if _exports(options):
        return exporter(options).file_names(name)
    if options.get("variants"):
        kinds = [kind for kind in maps.textures() if kind != "height"]
        return [f"{name}_height.png", *(file for kind in kinds for file in variant_files(f"{name}_{kind}"))]
    return [f"{name}_{kind}.{_format(options)}" for kind in maps.textures()]


def plan(item: Item, root: Path) -> Plan:
    name, recipe = _named(item, root)
    # Which maps a recipe has does not depend on the size.
    outputs = _file_names(bake(recipe, 4, threads=1), name, item.options)
    return Plan(_input_files(item.source), outputs)


def make(item: Item, root: Path, into: Path, threads: int) -> dict[str, Any]:
    (name, recipe), options = _named(item, root), item.options
    maps = bake(recipe, _size(options), threads=threads)
    encoding: Options = picked(options, "codec", "quality", "zstd") | {"threads": threads}
    if _exports(options):
        export(item, maps, name, atlas_grid(recipe), into, threads)
    elif options.get("variants"):
        for kind, texture in maps.textures().items():
            if kind == "height":  # The variants' 8 bits would show as terraces.
                save(texture, into / f"{name}_height.png", **picked(options, "quality"))
            else:
                save_variants(texture.with_mips(), into / f"{name}_{kind}.png", **encoding)
    else:
        save_maps(maps, into, name, _format(options), **encoding)
    return recipe_to_dict(recipe)
