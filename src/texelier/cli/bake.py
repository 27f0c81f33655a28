"""`texelier bake`: recipes to texture files."""

import argparse
from pathlib import Path

from texelier.baking.maps import bake, check_size
from texelier.catalog.lookup import generators
from texelier.cli._common import add_json_flag, parse_size, print_json, with_progress
from texelier.cli._encoding import add_encoding_arguments, encoding_from
from texelier.cli._recipes import SOURCE_HELP, add_backend_flag, add_recipe_flags, recipe_from
from texelier.cli._targets import add_target_flags, exporter_from, listing
from texelier.errors import InputError
from texelier.export import Exporter, atlas_grid
from texelier.files import make_folder
from texelier.formats.writing import (
    FORMATS,
    MAP_FORMATS,
    check_options,
    check_size_for,
    maps_format,
    save_maps,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="NAME|FILE", help=SOURCE_HELP)
    parser.add_argument("--all", action="store_true", help="bake every generator")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    parser.add_argument("--size", type=parse_size, default="1024", metavar="N|WxH", help="default: 1024")
    add_recipe_flags(parser)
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


def _check_names(names: list[str], exporter: Exporter | None) -> None:
    owners: dict[str, int] = {}
    for index, name in enumerate(names):
        for file in exporter.file_names(name) if exporter else [f"{name}_*"]:
            if owners.setdefault(file.casefold(), index) != index:
                raise InputError(
                    f"two recipes would write the same files, {file}; bake them to different folders"
                )


def run(args: argparse.Namespace) -> None:
    sources = list(dict.fromkeys([*args.sources, *(generators() if args.all else [])]))
    if not sources:
        raise InputError("name what to bake, as in 'texelier bake brick', or pass --all")
    if args.output.suffix[1:].lower() in FORMATS and not args.output.is_dir():
        raise InputError(f"-o takes a folder, since a bake is several maps, and {args.output} names a file")
    size, jobs = check_size(args.size), [recipe_from(source, args) for source in sources]
    exporter = exporter_from(args) if args.target is not None or args.pack else None
    _check_names([job.name for job in jobs], exporter)
    format = maps_format(args.format, args.codec)
    if not exporter:
        check_options(format, args.codec, args.quality, args.zstd)
    check_size_for(args.codec, *size)
    folder, report = make_folder(args.output), []
    for name, recipe in with_progress(jobs, "Baking"):
        maps = bake(recipe, size, threads=args.threads, backend=args.backend)
        if exporter:
            written = exporter.write(maps, folder, name, grid=atlas_grid(recipe), threads=args.threads)
            paths, summary = {path.name: path for path in written}, listing(folder, written)
        else:
            paths = save_maps(maps, folder, name, format, **encoding_from(args))
            summary = f"{folder / name}_{{{','.join(paths)}}}.{format}"
        report.append(
            {
                "name": name,
                "fingerprint": recipe.fingerprint(),
                "size": size,
                "height_scale": maps.height_scale,
                "emissive_strength": maps.emissive_strength,
                "files": {kind: str(path) for kind, path in paths.items()},
            }
        )
        if not args.json:
            print(f"{summary}  {size[0]}×{size[1]}")
    if args.json:
        print_json(report)
