"""`texelier animate`: a recipe as its parameters change, as frames, a flipbook or an animated picture."""

import argparse
import math
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.maps import bake
from texelier.baking.sizes import LARGEST_SIDE, size_for_codec
from texelier.cli._common import add_json_flag, maps_report, print_json, with_progress
from texelier.cli._encoding import add_encoding_arguments
from texelier.cli._recipes import (
    SOURCE_HELP,
    add_backend_flag,
    add_recipe_flags,
    add_size_flags,
    parse_setting,
    recipe_from,
)
from texelier.errors import InputError, check_choice
from texelier.export.exporter import exporter_for
from texelier.export.record import MaterialFiles
from texelier.files import make_folder, write_file
from texelier.formats.names import READ_SUFFIXES
from texelier.formats.writing import MAP_FORMATS
from texelier.live import curves
from texelier.live.flipbooks import flipbook
from texelier.outputs import claim_outputs
from texelier.recipes import Recipe
from texelier.recipes.sizing import tile_of
from texelier.sources.resolving import files_read
from texelier.texture import Maps
from texelier.texture.channel_table import MAP_ROLES
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.maps import texels_of

_CURVES = ("linear", "ease-in", "ease-out", "ease-in-out", "stepped")
_PICTURE_SUFFIXES = (".gif", ".png", ".apng")
_MOST_FRAMES, _MOST_PICTURE_PIXELS = 10_000, 1 << 28


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="NAME|FILE", help=SOURCE_HELP)
    parser.add_argument(
        "--vary",
        type=parse_setting,
        action="append",
        required=True,
        metavar="KEY=FROM:TO",
        help="such as rust_level=0:1, color_metal=#999:#c63, or rust_level=0:1:0 to go there and back",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR|GIF|PNG",
        help="a folder for the maps, or an animated picture (default: NAME_frames, or here with --flipbook)",
    )
    parser.add_argument("--frames", type=int, default=16, metavar="N", help="default: 16")
    add_size_flags(parser, 512)
    parser.add_argument("--curve", type=str.lower, choices=_CURVES, default="linear", help="default: linear")
    parser.add_argument("--steps", type=int, metavar="N", help="values on a stepped curve (default: 4)")
    add_recipe_flags(parser)
    add_backend_flag(parser)
    add_json_flag(parser)

    maps = parser.add_argument_group("maps")
    maps.add_argument("--flipbook", action="store_true", help="one atlas for each map, not a file a frame")
    maps.add_argument("--columns", type=int, metavar="N", help="of the flipbook (default: about square)")
    maps.add_argument(
        "--format", type=str.lower, choices=MAP_FORMATS, help="default: png, or ktx2 with --codec"
    )
    add_encoding_arguments(maps)

    picture = parser.add_argument_group("an animated picture")
    picture.add_argument("--fps", type=float, metavar="N", help="frames a second (default: 12)")
    picture.add_argument(
        "--show",
        type=str.lower,
        choices=(*MAP_ROLES, "lit"),
        metavar="MAP",
        help="a map, or lit for what 'texelier preview' draws (default: albedo)",
    )


def _refuse(args: argparse.Namespace, subject: str, *flags: str) -> None:
    for flag in flags:
        if getattr(args, flag) is not None and getattr(args, flag) is not False:
            raise InputError(f"--{flag} is for {subject}")


def _stops(recipe: Recipe, key: str, text: str) -> list[Any]:
    """The values in `FROM:TO`, checked by the recipe."""
    kinds = {path: parameter.kind for path, parameter, _ in recipe.flat()}
    check_choice("parameter", key, kinds)
    if kinds[key] in ("choice", "switch", "tile"):
        raise InputError(f"--vary takes numbers and colours, and {key} is a {kinds[key]}; use --set")
    if ":" not in text:
        raise InputError(f"--vary {key} needs two values, as in {key}=FROM:TO, not {text!r}")
    recipes = [recipe.replace(**{key: stop.strip()}) for stop in text.split(":")]
    return [value for stop in recipes for path, _, value in stop.flat() if path == key]


def _along(legs: list[curves.Curve], time: float) -> Any:
    index = min(int(time * len(legs)), len(legs) - 1)
    return legs[index](time * len(legs) - index)


def _frame_recipes(recipe: Recipe, args: argparse.Namespace) -> list[Recipe]:
    if not 2 <= args.frames <= _MOST_FRAMES:
        raise InputError(f"--frames must be from 2 to {_MOST_FRAMES:,}, not {args.frames}")
    if args.curve != "stepped":
        _refuse(args, "--curve stepped", "steps")
    shape = getattr(curves, args.curve.replace("-", "_"))
    options = {} if args.steps is None else {"steps": args.steps}
    varied: dict[str, curves.Curve] = {}
    loops = True
    for key, text in args.vary:
        if key in varied:
            raise InputError(f"--vary {key} is given twice")
        stops = _stops(recipe, key, text)
        varied[key] = partial(_along, [shape(*ends, **options) for ends in pairwise(stops)])
        loops = loops and stops[0] == stops[-1]
    recipe_at = curves.animate(recipe, **varied)
    # A loop leaves out its last moment, which would show the first frame twice.
    return [recipe_at(index / (args.frames - (not loops))) for index in range(args.frames)]


def _write_maps(name: str, frames: Iterator[Maps], origin: str, args: argparse.Namespace) -> dict[str, Any]:
    _refuse(args, "an animated picture, as with -o rust.gif", "fps", "show")
    exporter = exporter_for(format=args.format, codec=args.codec, quality=args.quality, zstd=args.zstd)
    format, inputs = exporter.format, args.inputs
    folder = args.output or Path("." if args.flipbook else f"{name}_frames")

    def claim(stems: list[str]) -> None:
        claim_outputs((folder / file for stem in stems for file in exporter.file_names(stem)), inputs)
        make_folder(folder)

    def save(maps: Maps, stem: str, into: MaterialFiles) -> dict[str, Any]:
        exporter._write(maps, into, stem, None, args.threads)
        files = {kind: str(path) for kind, path in exporter._image_paths(maps, folder, stem).items()}
        return {**maps_report(maps), "files": files}

    if not args.flipbook:
        _refuse(args, "--flipbook", "columns")
        claim(stems := [f"{name}_{index:04}" for index in range(args.frames)])
        # The frames are one set, so a shorter run removes a longer one's extra frames.
        with MaterialFiles(folder, f"{name}_frames", origin, inputs) as into:
            sets = [save(maps, stem, into) for maps, stem in zip(frames, stems, strict=True)]
        return {"output": str(folder / f"{name}_{{0000..{args.frames - 1:04}}}_*.{format}"), "sets": sets}
    columns = math.ceil(math.sqrt(args.frames)) if args.columns is None else args.columns
    if not 1 <= columns <= args.frames:
        raise InputError(f"--columns must be from 1 to the {args.frames} frames, not {columns}")
    rows = -(-args.frames // columns)
    if max(sides := (columns * args.size[0], rows * args.size[1])) > LARGEST_SIDE:
        raise InputError(
            f"the flipbook would be {sides[0]}×{sides[1]}, and the limit is {LARGEST_SIDE} a side; "
            "lower --size or --frames"
        )
    claim([stem := f"{name}_{columns}x{rows}"])
    with MaterialFiles(folder, stem, origin, inputs) as into:
        saved = save(flipbook(list(frames), columns), stem, into)
    return {"output": str(folder / f"{stem}_*.{format}"), "columns": columns, "rows": rows, **saved}


def _shown(maps: Maps, show: str) -> NDArray[np.uint8]:
    size = maps.albedo.width, maps.albedo.height
    if show == "lit":
        from texelier.gpu import preview

        return np.asarray(preview(maps, size))
    return to_rgba(to_dtype(texels_of(maps, show), MAP_ROLES[show], np.uint8), MAP_ROLES[show])


def _write_picture(frames: Iterator[Maps], args: argparse.Namespace) -> dict[str, Any]:
    from texelier.formats.animated import write_apng, write_gif

    _refuse(
        args, "maps in a folder, not an animated picture", "flipbook", "columns", "format", "codec", "zstd"
    )
    fps = 12.0 if args.fps is None else args.fps
    if not 0.1 <= fps <= 120:
        raise InputError(f"--fps must be from 0.1 to 120, not {fps:g}")
    if args.frames * math.prod(args.size) > _MOST_PICTURE_PIXELS:
        raise InputError(
            f"an animated picture holds {_MOST_PICTURE_PIXELS:,} pixels in all; lower --size or --frames"
        )
    claim_outputs([args.output], args.inputs)
    make_folder(args.output.parent)
    encode = write_gif if args.output.suffix.lower() == ".gif" else write_apng
    write_file(args.output, encode((_shown(maps, args.show or "albedo") for maps in frames), fps))
    return {"output": str(args.output), "fps": fps}


def run(args: argparse.Namespace) -> None:
    name, recipe = recipe_from(args.source, args)
    recipes = _frame_recipes(recipe, args)
    args.inputs = files_read(args.source, recipes=recipes)
    # All frames have the first one's size, even where a varied parameter moves the classic tile's metres.
    size = args.size = size_for_codec(recipes[0], args.size, args.density, args.codec)
    frames = (
        bake(frame, size, threads=args.threads, backend=args.backend)
        for frame in with_progress(recipes, "Baking frames")
    )
    suffix = args.output.suffix.lower() if args.output and not args.output.is_dir() else ""
    if suffix in (*READ_SUFFIXES, ".avif", ".mp4", ".webm") and suffix not in _PICTURE_SUFFIXES:
        raise InputError(f"cannot write {args.output}: give a folder, or a picture that ends in .gif or .png")
    if suffix in _PICTURE_SUFFIXES:
        report = _write_picture(frames, args)
    else:
        origin = sha256("".join(frame.fingerprint() for frame in recipes).encode()).hexdigest()
        report = _write_maps(name, frames, origin, args)
    if args.json:
        print_json({"name": name, "frames": args.frames, "size": size, "tile": tile_of(recipes[0]), **report})
    else:
        print(f"{report['output']}  {args.frames} frames of {size[0]}×{size[1]}")
