"""Arguments of the commands that take a recipe."""

import argparse
import warnings

from texelier.catalog.sources import Named, resolve
from texelier.recipes.parameters import without_effect

SOURCE_HELP = "a generator (brick), a preset (brick.old), a recipe file (wall.toml) or file.py:ClassName"


def parse_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key.strip(), value.strip()


def add_recipe_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="pick another variation")
    parser.add_argument(
        "--set",
        type=parse_setting,
        action="append",
        default=[],
        dest="settings",
        metavar="KEY=VALUE",
        help="change a parameter, such as mortar_size=0.1, color_brick=#a04020 or leaf.lobe_count=0",
    )


def add_backend_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", type=str.lower, default="cpu", help="cpu (default), gpu or reference")


def recipe_from(source: str, args: argparse.Namespace) -> Named:
    """The recipe that `source` names, with `--seed` and `--set` applied."""
    name, recipe = resolve(source, dict(args.settings))
    for path, reason in without_effect(recipe).items():
        if path in dict(args.settings):
            warnings.warn(f"{path} has {reason}", stacklevel=2)
    return Named(name, recipe if args.seed is None else recipe.with_seed(args.seed))
