"""`texelier cache`: show or clear the bakes and compiled kernels that are kept between runs."""

import argparse
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from texelier.baking.cache.file_store import FileStore, files_in, remove_files
from texelier.cli._common import add_json_flag, print_json
from texelier.errors import InputError
from texelier.files import cache_folder

_KERNEL = r"kernel_[0-9a-f]{32}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", type=str.lower, choices=("show", "clear"), default="show", help="default: show"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", type=str.lower, choices=("bakes", "kernels"), help="default: both")
    which.add_argument("--folder", type=Path, metavar="DIR", help="a program's own folder of bakes instead")
    add_json_flag(parser)


def _bakes(folder: Path | None, clear: bool) -> dict[str, Any]:
    store = FileStore(folder)
    if folder and not store.folder.is_dir():
        raise InputError(f"there is no folder {folder}")
    entries, size = store.usage()
    if clear:
        store.clear()
    # The cap of a program's own folder is known only to that program.
    cap = {} if folder else {"max_bytes": store._max_bytes}
    return {"folder": str(store.folder), "entries": entries, "bytes": size, **cap}


def _kernels(clear: bool) -> dict[str, Any]:
    folder = cache_folder() / "kernels"
    sizes = [stat.st_size for stat in files_in(folder, _KERNEL).values()]
    if clear:
        remove_files(folder, _KERNEL)
    return {"folder": str(folder), "entries": len(sizes), "bytes": sum(sizes)}


def run(args: argparse.Namespace) -> None:
    clear, report = args.action == "clear", {}
    if args.only != "kernels":
        report["bakes"] = _bakes(args.folder, clear)
    if args.only != "bakes" and not args.folder:
        report["kernels"] = _kernels(clear)
    if args.json:
        print_json({"cleared": clear, **report})
        return
    for kind, part in report.items():
        cap = f" of {decimal(part['max_bytes'])}" if "max_bytes" in part and not clear else ""
        count = f"{part['entries']} {kind if part['entries'] != 1 else kind[:-1]}"
        print(f"{'Removed ' * clear}{count}, {decimal(part['bytes'])}{cap}, in {part['folder']}")
