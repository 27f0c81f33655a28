"""`texelier export`: a folder of maps, repacked for an engine."""

import argparse
from pathlib import Path

from texelier.cli._common import add_json_flag, maps_report, parse_bake_size, parse_size, print_json
from texelier.cli._encoding import add_encoding_arguments
from texelier.cli._targets import add_target_flags, listing, target_options
from texelier.errors import InputError
from texelier.export import Exporter
from texelier.export.green import load_green_up
from texelier.export.record import MaterialFiles
from texelier.formats.map_set import find_maps, resized
from texelier.formats.writing import MAP_FORMATS
from texelier.outputs import claim_outputs, identities

_USUAL_MAPS = ("albedo", "normal", "occlusion", "roughness", "metallic", "height")


def _choice(text: str) -> tuple[str, str]:
    channel, equals, file = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not CHANNEL=FILE, as in albedo=wall.png")
    return channel.strip(), file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="DIR", help="a folder of maps, or DIR/NAME for one set in it")
    add_target_flags(parser)
    add("-o", "--output", type=Path, metavar="DIR", help="default: a new folder here, NAME_TARGET")
    add("--name", help="what to call the material (default: what the maps' names begin with)")
    add(
        "--map",
        type=_choice,
        action="append",
        default=[],
        metavar="CHANNEL=FILE",
        help="the file for albedo, normal, orm, gloss and so on, whatever its name; may be repeated",
    )
    add("--size", type=parse_bake_size, help="the longer side, or WxH (default: that of the largest map)")
    add("--flip-green", action="store_true", help="the normal map is DirectX, whatever its name says")
    add(
        "--grid",
        type=parse_size,
        metavar="COLSxROWS",
        help="the maps are an atlas; write a JSON of its cells",
    )
    add("--format", type=str.lower, choices=MAP_FORMATS, help="default: what the target takes")
    add_encoding_arguments(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    if len(dict(args.map)) < len(args.map):
        raise InputError("two of the --map files are for one channel")
    exporter, found = Exporter(**target_options(args)), find_maps(args.source, dict(args.map))
    name = found.name if args.name is None else args.name
    folder = args.output or Path(f"{name}_{args.target or 'packed'}")
    outputs, inputs = [folder / file for file in exporter.file_names(name)], list(found.files.values())
    # A set's other files, such as its second normal map, are as much the user's as those that are read.
    if identities([folder]) & identities(path.parent for path in inputs):
        for path in filter(Path.exists, outputs):
            raise InputError(f"{path} is among the maps and would be replaced; choose another -o")
    claim_outputs(outputs, inputs)

    maps = load_green_up(found, args.flip_green)
    maps = maps if args.size is None else resized(maps, args.size)
    with MaterialFiles(folder, name, inputs=inputs) as files:
        paths = exporter._write(maps, files, name, args.grid, args.threads)
    neutral = [kind for kind in _USUAL_MAPS if kind not in found.files]
    size = maps.albedo.width, maps.albedo.height
    if args.json:
        print_json(
            {
                "name": name,
                "size": size,
                **maps_report(maps),
                "sources": {kind: str(path) for kind, path in found.files.items()},
                "neutral": neutral,
                "skipped": [str(path) for path in found.skipped],
                "files": {path.name: str(path) for path in paths},
            }
        )
        return
    width = max(10, *map(len, found.files))
    for kind, path in found.files.items():
        print(f"{kind:<{width}} {path.name}")
    for kind in neutral:
        print(f"{kind:<{width}} not found, so neutral")
    for path in found.skipped:
        print(f"{'skipped':<{width}} {path.name}")
    print(f"{listing(folder, paths)}  {size[0]}×{size[1]}")
