"""Arguments of the commands that take a recipe."""

import argparse
import warnings
from collections.abc import Sequence

from texelier.baking.maps import with_tile
from texelier.cli._common import parse_bake_size
from texelier.errors import InputError
from texelier.recipes.parameters import without_effect
from texelier.sources.resolving import Named, resolve

SOURCE_HELP = "a generator (brick), a preset (brick.old), a recipe file (wall.toml) or file.py:ClassName"


def parse_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key.strip(), value.strip()


def add_recipe_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="pick another variation")
    parser.add_argument(
        "--tile", metavar="LENGTH|WxH", help="a surface's real size, such as 3m or 6x1.5m (default: its own)"
    )
    parser.add_argument(
        "--set",
        type=parse_setting,
        action="append",
        default=[],
        dest="settings",
        metavar="KEY=VALUE",
        help="change a parameter, such as mortar_size=0.1, color_brick=#a04020 or leaf.lobe_count=0",
    )


def add_size_flags(parser: argparse.ArgumentParser, default: int) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--size",
        type=parse_bake_size,
        default=str(default),
        metavar="N|WxH",
        help=f"texels along the tile's longer side, or along each (default: {default})",
    )
    add_density_flag(either, "in place of --size")


def add_density_flag(parser: argparse._ActionsContainer, note: str) -> None:
    parser.add_argument("--density", type=float, metavar="N", help=f"texels a metre, {note}")


def add_backend_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", type=str.lower, default="cpu", help="cpu (default), gpu or reference")


def _with_settings(source: str, args: argparse.Namespace) -> Named:
    name, recipe = resolve(source, dict(args.settings))
    for path, reason in without_effect(recipe).items():
        if path in dict(args.settings):
            warnings.warn(f"{path} has {reason}", stacklevel=2)
    return Named(name, recipe if args.seed is None else recipe.with_seed(args.seed))


def recipes_from(sources: Sequence[str], args: argparse.Namespace) -> list[Named]:
    """The recipes that `sources` name, with `--seed` and `--set` applied, and `--tile` on the surfaces."""
    if args.tile is not None and "tile" in dict(args.settings):
        raise InputError("give --tile or --set tile=, not both")
    named = [_with_settings(source, args) for source in sources]
    # Cutouts beside a surface are left as they are. With no surface, `with_tile` says why not.
    has_surface = any(recipe.family == "surface" for _, recipe in named)
    return [
        Named(name, recipe if has_surface and recipe.family != "surface" else with_tile(recipe, args.tile))
        for name, recipe in named
    ]


def recipe_from(source: str, args: argparse.Namespace) -> Named:
    return recipes_from([source], args)[0]
