"""`texelier bake`: recipes to texture files."""

import argparse
from pathlib import Path

from texelier.baking.maps import bake
from texelier.baking.memory import explaining_memory
from texelier.baking.sizes import size_for_codec
from texelier.catalog.lookup import generators
from texelier.cli._common import add_json_flag, maps_report, print_json, with_progress
from texelier.cli._encoding import add_encoding_arguments
from texelier.cli._recipes import (
    SOURCE_HELP,
    add_backend_flag,
    add_recipe_flags,
    add_size_flags,
    recipes_from,
)
from texelier.cli._targets import add_target_flags, listing, target_options
from texelier.errors import InputError
from texelier.export.atlas import atlas_grid
from texelier.export.exporter import Exporter, exporter_for
from texelier.export.record import MaterialFiles
from texelier.export.targets import PLAIN_MAPS
from texelier.files import make_folder
from texelier.formats.writing import FORMATS, MAP_FORMATS
from texelier.outputs import claim_outputs
from texelier.sources.resolving import files_read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="NAME|FILE", help=SOURCE_HELP)
    parser.add_argument("--all", action="store_true", help="bake every generator")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    add_size_flags(parser, 1024)
    add_recipe_flags(parser)
    parser.add_argument("--masks", action="store_true", help="also write NAME_mask_LAYER.png for a stack")
    add_target_flags(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=MAP_FORMATS,
        help="ktx2 and dds hold full mip chains (default: png, or ktx2 with --codec or --target bevy)",
    )
    add_encoding_arguments(parser)
    add_backend_flag(parser)
    add_json_flag(parser)


def _check_names(names: list[str], exporter: Exporter) -> list[str]:
    """Returns every file that may be written."""
    owners: dict[str, int] = {}
    files = [(index, file) for index, name in enumerate(names) for file in exporter.file_names(name)]
    for index, file in files:
        if owners.setdefault(file.casefold(), index) != index:
            raise InputError(
                f"two recipes would write the same files, {file}; bake them to different folders"
            )
    return [file for _, file in files]


def run(args: argparse.Namespace) -> None:
    sources = list(dict.fromkeys([*args.sources, *(generators() if args.all else [])]))
    if not sources:
        raise InputError("name what to bake, as in 'texelier bake brick', or pass --all")
    if args.output.suffix[1:].lower() in FORMATS and not args.output.is_dir():
        raise InputError(f"-o takes a folder, since a bake is several maps, and {args.output} names a file")
    jobs = recipes_from(sources, args)
    exporter, inputs = (
        exporter_for(**target_options(args)),
        files_read(*sources, recipes=[job.recipe for job in jobs]),
    )
    sizes = [size_for_codec(recipe, args.size, args.density, args.codec) for _, recipe in jobs]
    claim_outputs([args.output / file for file in _check_names([job.name for job in jobs], exporter)], inputs)
    folder, report = make_folder(args.output), []
    for (name, recipe), size in with_progress(list(zip(jobs, sizes, strict=True)), "Baking"):
        maps = bake(recipe, size, threads=args.threads, backend=args.backend, masks=args.masks)
        files = MaterialFiles(folder, name, recipe.fingerprint(), inputs)
        with explaining_memory(recipe, size, writing=True), files:
            written = exporter._write(maps, files, name, atlas_grid(recipe), args.threads)
        if exporter.target is PLAIN_MAPS:
            paths = exporter._image_paths(maps, folder, name)
            summary = f"{folder / name}_{{{','.join(maps.textures())}}}{written[0].suffix}"
            summary += f" and {name}_mask_{{{','.join(maps.masks)}}}.png" if maps.masks else ""
        else:
            paths, summary = {path.name: path for path in written}, listing(folder, written)
        report.append(
            {
                "name": name,
                "fingerprint": recipe.fingerprint(),
                "size": size,
                **maps_report(maps),
                "files": {kind: str(path) for kind, path in paths.items()},
            }
        )
        if not args.json:
            print(f"{summary}  {size[0]}×{size[1]}")
    if args.json:
        print_json(report)
