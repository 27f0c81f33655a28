"""`texelier convert`: any image in, a GPU-ready file or a set of device variants out."""

import argparse
import sys
import warnings
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from texelier.assets.conversion import Conversion
from texelier.assets.variants import VARIANT_CODECS, save_variants, variant_paths
from texelier.cli._common import add_json_flag, parse_size, print_json
from texelier.cli._encoding import add_encoding_arguments, encoding_from, role_sentence
from texelier.errors import FileError, InputError
from texelier.formats.names import READ_SUFFIXES, WORKING_SUFFIXES
from texelier.formats.writing import CONTAINERS, FORMATS, format_of, save
from texelier.outputs import claim_outputs
from texelier.texture.roles import Alpha, Role, Wrap


def _size_or_blocks(text: str) -> tuple[int, int] | str:
    return "blocks" if text.lower() == "blocks" else parse_size(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        metavar="IN",
        help="a PNG, JPEG, TGA, TIFF, PSD, BMP, WebP, EXR, HDR, KTX2 or DDS file, or a folder of them",
    )
    parser.add_argument(
        "output",
        metavar="OUT",
        help="a .ktx2, .dds, .png, .jpg, .tga, .webp or .exr file; or, from a folder, a folder",
    )
    add_json_flag(parser)

    add = parser.add_argument_group("what the input means").add_argument
    add(
        "--role",
        type=str.lower,
        choices=get_args(Role),
        help="default: what the file or its name says, else color",
    )
    add("--wrap", type=str.lower, choices=get_args(Wrap), help="default: what the file says, else repeat")
    add(
        "--alpha",
        type=str.lower,
        choices=get_args(Alpha),
        help="data is a number such as height, beside colour (default: what the file says, else straight)",
    )
    add("--cutoff", type=float, help="the alpha below which a mask is cut (default: 0.5)")

    add = parser.add_argument_group("changes, in the order that they are made").add_argument
    add("--cube", action="store_true", help="read a panorama and write a cube map; --resize is a face's side")
    add(
        "--resize",
        "--size",
        type=_size_or_blocks,
        metavar="SIZE",
        help="1024, 1024x512, or 'blocks' for the nearest size that the codec takes",
    )
    add("--normal-from-height", action="store_true", help="read a height map and write its normal map")
    add(
        "--height-scale",
        type=float,
        metavar="S",
        help="white's height above black, in image widths (default: 0.02)",
    )
    add("--flip-green", action="store_true", help="turn a DirectX normal map into an OpenGL one, or back")
    add("--premultiply", action="store_true", help="multiply colour by alpha, in linear light")
    add(
        "--mips",
        action=argparse.BooleanOptionalAction,
        help="make a full mip chain (default: for KTX2 and DDS, if the input has none)",
    )

    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        type=str.lower,
        choices=sorted((*FORMATS, "jpg")),
        help="of the files in a folder OUT (default: ktx2)",
    )
    add_encoding_arguments(output)
    output.add_argument(
        "--legacy-dds", action="store_true", help="write the older DDS header, for readers that refuse DX10's"
    )
    output.add_argument("--lossy", action="store_true", help="write WebP with loss")
    output.add_argument(
        "--variants",
        action="store_true",
        help="write BC7, ASTC, ETC2 and PNG files and a manifest; OUT is a folder, or the name to load",
    )


def _variant_name(args: argparse.Namespace) -> Path:
    """The name under which a loader will ask for the set."""
    if args.codec or args.format:
        flag = "--codec" if args.codec else "--format"
        raise InputError(f"--variants writes {', '.join(VARIANT_CODECS)} and PNG, so it takes no {flag}")
    output = Path(args.output)
    if output.suffix.lower() in (*READ_SUFFIXES, ".json") and not output.is_dir():
        return output.with_name(f"{output.stem.removesuffix('.variants')}.png")
    return output / f"{Path(args.input).stem}.png"


def _conversion(args: argparse.Namespace) -> Conversion:
    options: dict[str, Any] = vars(args) | {"format": "ktx2" if args.variants else format_of(args.output)}
    return Conversion(**{field.name: options[field.name] for field in fields(Conversion)})


def _spinner(label: str) -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console
    from rich.text import Text

    return Console(stderr=True).status(Text(label))


def _convert(args: argparse.Namespace) -> dict[str, Any]:
    """Convert one file, and say what was done."""
    name = _variant_name(args) if args.variants else None
    conversion = _conversion(args)
    with _spinner(f"Converting {args.input}"):
        texture, role_source = conversion.prepare(args.input)
        if name:
            paths = save_variants(texture, name, quality=args.quality, zstd=args.zstd, threads=args.threads)
        else:
            paths = [Path(args.output)]
            save(texture, args.output, lossy=args.lossy, legacy_dds=args.legacy_dds, **encoding_from(args))

    files = [{"file": str(path), "file_bytes": path.stat().st_size} for path in paths]
    levels = len(texture.levels) if conversion.format in CONTAINERS else 1
    if not args.json:
        print(f"{args.input}: role {role_sentence(texture.role, role_source)}")
        kind = "" if texture.kind == "2-D" else f" {texture.kind}, {len(texture.images)} images"
        print(f"  {texture.width}×{texture.height}{kind}, {levels} level{'s' * (levels > 1)}")
        for file in files:
            print(f"  wrote {file['file']} ({file['file_bytes']:,} bytes)")
    facts = {
        "kind": texture.kind,
        "width": texture.width,
        "height": texture.height,
        "levels": levels,
        "files": files,
    }
    return {"source": args.input, "role": texture.role, "role_source": role_source, **facts}


def _into_folder(args: argparse.Namespace, source: Path) -> argparse.Namespace:
    output = Path(args.output) / f"{source.stem}.{(args.format or 'ktx2').replace('jpeg', 'jpg')}"
    return argparse.Namespace(**vars(args) | {"input": str(source), "output": str(output)})


def _file_job(args: argparse.Namespace) -> argparse.Namespace:
    if not args.format:
        return args
    if Path(args.output).suffix.lower() not in READ_SUFFIXES:
        return _into_folder(args, Path(args.input))
    if format_of(args.output) != args.format.replace("jpg", "jpeg"):
        raise InputError(f"--format is {args.format}, and {args.output} names another")
    return args


def _is_working_file(path: Path) -> bool:
    return path.suffix.lower() in WORKING_SUFFIXES


def _folder_jobs(args: argparse.Namespace) -> list[argparse.Namespace]:
    """The arguments for each image that lies directly in the input folder."""
    source, target = Path(args.input), Path(args.output)
    if target.suffix.lower() in READ_SUFFIXES or source.resolve() == target.resolve():
        raise InputError(f"{source} is a folder, so OUT must be another folder, not {target}")
    try:
        paths = sorted(path for path in source.iterdir() if path.is_file() and not path.name.startswith("."))
    except OSError as error:
        raise FileError(f"cannot read {source}: {error.strerror}") from error
    images: dict[str, Path] = {}
    for path in sorted(paths, key=_is_working_file):
        if (
            path.suffix.lower() not in READ_SUFFIXES
            or (twin := images.setdefault(path.stem.lower(), path)) == path
        ):
            continue
        if _is_working_file(path) == _is_working_file(twin):
            raise InputError(f"{twin} and {path} would write the same files; rename one")
        warnings.warn(f"{path} was skipped in favour of {twin.name}", stacklevel=1)
    if not images:
        raise InputError(f"{source} holds no images (its subfolders are not read)")
    return [_into_folder(args, path) for path in sorted(images.values())]


def _outputs(args: argparse.Namespace) -> list[Path]:
    return variant_paths(_variant_name(args)) if args.variants else [Path(args.output)]


def run(args: argparse.Namespace) -> None:
    is_folder = Path(args.input).is_dir()
    jobs = _folder_jobs(args) if is_folder else [_file_job(args)]
    claim_outputs([path for job in jobs for path in _outputs(job)], [job.input for job in jobs])
    reports = [_convert(job) for job in jobs]
    if args.json:
        print_json(reports if is_folder else reports[0])
