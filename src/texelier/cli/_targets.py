"""Arguments of the commands that export to an engine."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from texelier.errors import InputError
from texelier.export import TARGETS
from texelier.export.record import SIDECARS
from texelier.formats.writing import FORMATS


def check_output_folder(output: Path, what: str) -> None:
    if output.suffix[1:].lower() in FORMATS and not output.is_dir():
        raise InputError(f"-o takes a folder, since a {what} is several maps, and {output} names a file")


def _packing(text: str) -> tuple[str, str]:
    suffix, equals, sources = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not SUFFIX=SOURCES, as in rm=roughness,metallic")
    return suffix.strip(), sources


def add_target_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target",
        type=str.lower,
        metavar="ENGINE",
        help=f"write what one of these takes: {', '.join(TARGETS)}",
    )
    parser.add_argument(
        "--pack",
        type=_packing,
        action="append",
        default=[],
        metavar="SUFFIX=SOURCES",
        help="an image of your own packing, such as mask=metallic,occlusion,0,smoothness; may be repeated",
    )


def target_options(args: argparse.Namespace) -> dict[str, Any]:
    if len(dict(args.pack)) < len(args.pack):
        raise InputError("two of the --pack images have one suffix")
    options = {key: getattr(args, key) for key in ("target", "format", "codec", "quality", "zstd")}
    return options | {"pack": dict(args.pack)}


def listing(folder: Path, paths: Sequence[Path]) -> str:
    names = ", ".join(path.name for path in paths if path.suffix not in SIDECARS)
    sidecar = next((path.suffix for path in paths if path.suffix in SIDECARS), None)
    return f"{folder}: {names}" + (f" and their {sidecar} files" if sidecar else "")
