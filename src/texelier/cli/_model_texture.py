"""`texelier model texture`: bake recipes into a model's UVs."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from texelier.assets.model import Limits
from texelier.baking.maps import with_tile
from texelier.catalog.lookup import generators
from texelier.cli._common import add_threads_flag, parse_count, print_json
from texelier.cli._recipes import SOURCE_HELP, add_recipe_flags, recipes_from
from texelier.errors import InputError
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS
from texelier.formats.gltf.recoding import Format
from texelier.formats.names import READ_SUFFIXES
from texelier.sources.resolving import Named, files_read

if TYPE_CHECKING:
    from texelier.texturing.models import Options

SUMMARY = "Bake a recipe or a stack into a model's UVs, at its real size and following its shape."
MODEL_SUFFIXES = ".glb", ".gltf", ".obj", ".stl"
MODEL_HELP = ".glb, .gltf, .obj or .stl file"


def add_projection_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--projection",
        type=str.lower,
        choices=("space", "uv"),
        help="default: space, at the material's real size; uv lays a tile on each square of the model's UVs",
    )
    parser.add_argument("--unit", metavar="LENGTH", help="of the model, such as 1cm (default: 1m)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help=f"a {MODEL_HELP}")
    parser.add_argument("output", type=Path, metavar="OUT", help="the .glb or .gltf file to write")
    parser.add_argument(
        "--material",
        action="append",
        required=True,
        metavar="[NAME=]RECIPE",
        help=f"{SOURCE_HELP}; or a folder of maps. With NAME, for that material alone; may be repeated",
    )
    parser.add_argument("--size", type=parse_count, default=1024, metavar="N", help="default: 1024")
    add_projection_flags(parser)
    add_recipe_flags(parser)
    parser.add_argument(
        "--target", type=str.lower, metavar="ENGINE", help="also write the maps for this engine, beside OUT"
    )
    parser.add_argument(
        "--format",
        type=lambda text: text.lower().replace("jpg", "jpeg"),
        choices=[format for format in get_args(Format) if format != "keep"],
        help="of the model's new images (default: png)",
    )
    parser.add_argument("--codec", type=str.lower, choices=BASIS_CODECS, help="one Basis codec for them all")
    parser.add_argument(
        "--quality", type=str.lower, choices=get_args(Quality), default="default", help="of lossy formats"
    )
    add_threads_flag(parser)


def options_from(args: argparse.Namespace, size: int, threads: int | None = None) -> "Options":
    from texelier.texturing.models import Options

    return Options(size, args.projection or "space", 1.0 if args.unit is None else args.unit, threads)


def _names_scan(source: str) -> bool:
    """A folder does not hide the generator of its name."""
    path = Path(source)
    return source not in generators() and (path.is_dir() or path.suffix.lower() in READ_SUFFIXES)


def materials_from(sources: Sequence[str], args: argparse.Namespace) -> list[Named]:
    """As `recipes_from`, where a source may also be an image or a folder of maps."""
    from texelier.baking.trims.strips import named_source

    def scan(source: str) -> Named:
        name, recipe = named_source(Path(source))
        settings = {f"layers.{name}.set.{key}": value for key, value in args.settings}
        return Named(name, with_tile(recipe.replace(**settings), args.tile))

    named = [source for source in sources if not _names_scan(source)]
    recipes = dict(zip(named, recipes_from(named, args), strict=True))
    return [recipes.get(source) or scan(source) for source in sources]


def _split(choice: str) -> tuple[str, str, str]:
    """A material's name and a file's may both have `=` in them, so a file that exists decides."""
    if Path(choice).exists():
        return "", "", choice
    for at in (at for at, character in enumerate(choice) if character == "="):
        if (source := choice[at + 1 :]) and Path(source).exists():
            return choice[:at], "=", source
    return choice.rpartition("=")


def _by_name(choices: Sequence[str], others: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for choice in choices:
        name, equals, source = _split(choice)
        if not source or (equals and not name):
            raise InputError(f"--material takes RECIPE or NAME=RECIPE, not {choice!r}")
        if table.setdefault(name or others, source) != source:
            raise InputError(f"two recipes are given for {repr(name) if name else 'all the materials'}")
    return table


def run(args: argparse.Namespace) -> None:
    from texelier.meshes.scene import read_scene
    from texelier.texturing.models import OTHERS, new_images, texture_sets, write_textured

    options, sources = options_from(args, args.size, args.threads), _by_name(args.material, OTHERS)
    recoding = new_images(args.format, args.quality, args.codec, args.threads)
    recipes = [recipe for _, recipe in materials_from(list(sources.values()), args)]
    scene = read_scene(args.source, Limits(**dict(args.limit)), args.root)
    sets = texture_sets(scene, dict(zip(sources, recipes, strict=True)))
    inputs = files_read(*sources.values(), recipes=recipes)
    report = write_textured(scene, sets, args.output, options, recoding, args.target, inputs)
    if args.json:
        print_json({"source": str(args.source), **report})
        return
    print(*report["files"], sep="\n")
    for row in report["materials"]:
        print(f"  {row['name']!r}: {row['size'][0]}×{row['size'][1]}, {row['density']:g} texels a metre")
