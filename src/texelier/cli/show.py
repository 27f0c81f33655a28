"""`texelier show`: a generator's parameters, or its recipe file."""

import argparse

from texelier.cli._common import add_json_flag, print_json
from texelier.cli._recipes import SOURCE_HELP, add_recipe_flags, recipe_from
from texelier.lengths import format_tile
from texelier.recipes.parameters import without_effect
from texelier.recipes.sizing import tile_of
from texelier.sources.recipe_files import format_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="NAME|FILE", help=SOURCE_HELP)
    add_recipe_flags(parser)
    parser.add_argument(
        "--recipe", action="store_true", help="print a recipe file: TOML, or JSON with --json"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    recipe = recipe_from(args.source, args).recipe
    if args.recipe:
        print(format_recipe(recipe, ".json" if args.json else ".toml"), end="")
    elif args.json:
        print_json(
            {
                "name": recipe.generator_name(),
                "family": recipe.family,
                "summary": recipe.summary(),
                "tile": tile_of(recipe) if recipe.family == "surface" else None,
                "presets": [*recipe.presets],
                "parameters": {path: {**vars(declared), "value": v} for path, declared, v in recipe.flat()},
            }
        )
    else:
        print(f"{recipe.generator_name()} ({recipe.family}): {recipe.summary()}")
        if recipe.family == "surface":
            print(f"Tile: {format_tile(tile_of(recipe))}")
        if recipe.presets:
            print(f"Presets: {', '.join(recipe.presets)}")
        rows = [(path, declared.format(value), declared) for path, declared, value in recipe.flat()]
        width = max(len(f"{path}={value}") for path, value, _ in rows)
        idle = without_effect(recipe)
        for path, value, declared in rows:
            label = f"{declared.label}: " if declared.label else ""
            note = f" ({idle[path]})" if path in idle and not path.startswith("weathering.") else ""
            print(f"  {f'{path}={value}':{width}}  {label}{declared.help} [{declared.allowed()}]{note}")
