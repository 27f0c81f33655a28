"""`texelier trim`: several materials as the strips of one trim sheet."""

import argparse
from hashlib import sha256
from pathlib import Path

from texelier.baking.sizes import check_density
from texelier.baking.trims.layout import DENSITY, PADDING, SUFFIX, describe, lay_out, strips_file
from texelier.baking.trims.sheet import bake_sheet
from texelier.baking.trims.strips import read_strips, split_request
from texelier.cli._common import add_json_flag, maps_report, parse_bake_size, print_json
from texelier.cli._encoding import add_encoding_arguments
from texelier.cli._targets import add_target_flags, check_output_folder, listing, target_options
from texelier.export.exporter import exporter_for
from texelier.export.record import MaterialFiles
from texelier.files import make_folder
from texelier.formats.writing import MAP_FORMATS, check_size_for
from texelier.outputs import claim_outputs
from texelier.sources.resolving import files_read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "strips",
        nargs="+",
        metavar="SOURCE:HEIGHT[:turn]",
        help="from the top down. SOURCE is what bake takes, an image or a folder of maps. HEIGHT is texels, "
        "or a length such as 45cm. turn lays an upright grain along the strip",
    )
    add("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    add("--name", default="trim", help="what the files are called (default: trim)")
    add(
        "--size",
        type=parse_bake_size,
        metavar="W|WxH",
        help="default: the power of two that holds the strips, and as wide, but at least 1024",
    )
    add("--density", type=float, default=DENSITY, metavar="N", help=f"texels a metre (default: {DENSITY})")
    add(
        "--padding",
        type=int,
        default=PADDING,
        metavar="N",
        help=f"rows on each side of a strip (default: {PADDING})",
    )
    add("--seed", type=int, help="pick another variation of every strip")
    add_target_flags(parser)
    add(
        "--format",
        type=str.lower,
        choices=MAP_FORMATS,
        help="default: png; ktx2 with --codec or --target bevy",
    )
    add_encoding_arguments(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    check_output_folder(args.output, "sheet")
    name, exporter = args.name, exporter_for(**target_options(args))
    strips = read_strips(args.strips, check_density(args.density), args.seed)
    layout = lay_out([strip.height for strip in strips], args.size, args.density, args.padding)
    check_size_for(args.codec, layout.width, layout.height)
    sources = (split_request(request)[0] for request in args.strips)
    inputs = files_read(*sources, recipes=[strip.recipe for strip in strips])
    claim_outputs([args.output / file for file in (*exporter.file_names(name), name + SUFFIX)], inputs)

    maps, description = bake_sheet(strips, layout, args.threads), describe(layout, strips)
    origin = sha256(repr([description, [strip.recipe.fingerprint() for strip in strips]]).encode())
    with MaterialFiles(make_folder(args.output), name, origin.hexdigest(), inputs) as files:
        written = exporter._write(maps, files, name, None, args.threads)
        written += files.write({name + SUFFIX: strips_file(description)}, ())
    if args.json:
        paths = {path.name: str(path) for path in written}
        print_json({"name": name, **description, **maps_report(maps), "files": paths})
        return
    print(f"{listing(args.output, written)}  {layout.width}×{layout.height}, {layout.tile[0]:.3g}m long")
    for strip in description["strips"]:
        _, top, _, bottom = strip["uv"]
        print(f"  v {top:.4f} to {bottom:.4f}  {strip['size'][1]:.3g}m  {strip['name']}")
