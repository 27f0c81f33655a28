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
from texelier.cli._targets import add_target_flags, check_output_folder, listing, target_options
from texelier.errors import InputError
from texelier.export.arrays import array_names, encode_arrays
from texelier.export.atlas import atlas_grid
from texelier.export.exporter import Exporter, exporter_for
from texelier.export.record import MaterialFiles
from texelier.export.storing import Encoding
from texelier.export.targets import PLAIN_MAPS
from texelier.files import make_folder
from texelier.formats.names import check_name
from texelier.formats.writing import CONTAINERS, MAP_FORMATS, check_options
from texelier.outputs import claim_outputs
from texelier.sources.resolving import files_read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="NAME|FILE", help=SOURCE_HELP)
    parser.add_argument("--all", action="store_true", help="bake every generator")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    parser.add_argument("--name", help="how the files of one recipe begin (default: the recipe's name)")
    add_size_flags(parser, 1024)
    add_recipe_flags(parser)
    parser.add_argument("--masks", action="store_true", help="also write NAME_mask_LAYER.png for a stack")
    parser.add_argument(
        "--array", metavar="NAME", help="write one texture array for each map, with a layer for each recipe"
    )
    add_target_flags(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=MAP_FORMATS,
        help="ktx2 and dds hold full mip chains (default: png; ktx2 with --codec, --array or --target bevy)",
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


def _bake_arrays(sources: list[str], args: argparse.Namespace) -> None:
    name, format = args.array, args.format or "ktx2"
    check_name("name", name)
    if args.target or args.pack or args.masks:
        raise InputError("--array writes plain maps, so it takes no --target, --pack or --masks")
    if format not in CONTAINERS:
        raise InputError(f"{format.upper()} cannot hold an array; write ktx2 or dds")
    check_options(format, args.codec, args.quality, args.zstd)
    if args.codec == "etc1s":
        raise InputError("the etc1s encoder takes one 2-D image; for an array choose uastc")
    jobs = recipes_from(sources, args)
    # Layers share one size, so the largest that any recipe asks for is that of all.
    widths, heights = zip(
        *(size_for_codec(job.recipe, args.size, args.density, args.codec) for job in jobs), strict=True
    )
    size, possible = (max(widths), max(heights)), array_names(name, format)
    inputs = files_read(*sources, recipes=[job.recipe for job in jobs])
    claim_outputs([args.output / file for file in possible], inputs)
    layers = [
        (layer, bake(recipe, size, threads=args.threads, backend=args.backend))
        for layer, recipe in with_progress(jobs, "Baking")
    ]
    encoding = Encoding(format, args.codec, args.quality, args.zstd)
    with explaining_memory(jobs[0].recipe, size, writing=True):
        contents = encode_arrays(layers, name, encoding, args.threads)
    with MaterialFiles(make_folder(args.output), name, inputs=inputs) as files:
        written = files.write(contents, possible)
    names = [job.name for job in jobs]
    if args.json:
        print_json(
            [{"name": name, "size": size, "layers": names, "files": {p.name: str(p) for p in written}}]
        )
    else:
        print(f"{listing(args.output, written)}  {size[0]}×{size[1]}, layers {', '.join(names)}")


def run(args: argparse.Namespace) -> None:
    named = [*args.sources, *(generators() if args.all else [])]
    sources = list(dict.fromkeys(named))
    if not sources:
        raise InputError("name what to bake, as in 'texelier bake brick', or pass --all")
    check_output_folder(args.output, "bake")
    if args.name is not None and (len(sources) > 1 or args.array is not None):
        raise InputError("--name is for one recipe; several keep their own names, and --array takes its own")
    if args.array is not None:
        _bake_arrays(named, args)  # A recipe that is named twice keeps both of its layers.
        return
    jobs = recipes_from(sources, args)
    if args.name is not None:
        jobs = [jobs[0]._replace(name=args.name)]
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
