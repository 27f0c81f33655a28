"""`texelier cache`: show or clear the bakes, compiled kernels and studio uploads kept between runs."""

import argparse
import shutil
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from texelier.baking.cache.file_store import FileStore, files_in, remove_files
from texelier.cli._common import add_json_flag, print_json
from texelier.errors import FileError, InputError
from texelier.files import cache_folder

_KERNEL = r"kernel_[0-9a-f]{32}"
_ONLY_COPY = (
    "Uploads may be the only copy of an image in unsaved studio work, or of a recipe that Save replaced. "
    "Only `texelier cache clear --only uploads` removes them."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", type=str.lower, choices=("show", "clear"), default="show", help="default: show"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--only",
        type=str.lower,
        choices=("bakes", "kernels", "uploads"),
        help=f"default: all. {_ONLY_COPY}",
    )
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


def _uploads(clear: bool) -> dict[str, Any]:
    folder = cache_folder() / "uploads"
    sizes = [stat.st_size for inner in folder.glob("**") for stat in files_in(inner, ".+").values()]
    if clear and sizes:
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise FileError(f"cannot remove {error.filename or folder}: {error.strerror or error}") from error
    return {"folder": str(folder), "entries": len(sizes), "bytes": sum(sizes)}


def _line(kind: str, part: dict[str, Any], verb: str = "") -> str:
    cap = f" of {decimal(part['max_bytes'])}" if "max_bytes" in part and not verb else ""
    count = f"{part['entries']} {kind if part['entries'] != 1 else kind[:-1]}"
    return f"{verb} {count}, {decimal(part['bytes'])}{cap}, in {part['folder']}".lstrip()


def run(args: argparse.Namespace) -> None:
    clear, only, report = args.action == "clear", "bakes" if args.folder else args.only, {}
    if only in (None, "bakes"):
        report["bakes"] = _bakes(args.folder, clear)
    if only in (None, "kernels"):
        report["kernels"] = _kernels(clear)
    # Bakes and kernels can be made again. Uploads cannot, so they are cleared only by name.
    if only == "uploads" or not (only or clear):
        report["uploads"] = _uploads(clear)
    if args.json:
        print_json({"cleared": clear, **report})
        return
    for kind, part in report.items():
        print(_line(kind, part, "Removed" * clear))
    if clear and only == "uploads":
        print("Studio work that was not saved to a file needs its images dropped in again.")
    elif only in (None, "uploads") and (kept := report.get("uploads") or _uploads(False))["entries"]:
        print(f"{_line('uploads', kept, 'Kept')}\n" * clear + _ONLY_COPY)
