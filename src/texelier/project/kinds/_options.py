"""Options that several kinds of item share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from texelier.assets.variants import VARIANT_CODECS
from texelier.errors import InputError
from texelier.export.atlas import Grid
from texelier.export.exporter import Exporter, exporter_for
from texelier.files import write_file
from texelier.project.items import Item
from texelier.project.schema import Options
from texelier.texture import Maps

EXPORTER_KEYS = ("target", "pack", "format", "codec", "quality", "zstd")


def picked(options: Options, *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}


def refuse(options: Options, names: Iterable[str], reason: str) -> None:
    for name in names:
        if options.get(name):
            raise InputError(f"{reason}, so it takes no {name.replace('_', '-')}")


def check_variants(options: Options) -> None:
    if options.get("variants"):
        refuse(
            options,
            ("codec", "format", "target", "pack"),
            f"variants writes {', '.join(VARIANT_CODECS)} and PNG",
        )


def exporter(options: Options) -> Exporter:
    return exporter_for(**picked(options, *EXPORTER_KEYS, "variants"))


def export(item: Item, maps: Maps, name: str, grid: Grid | None, into: Path, threads: int) -> None:
    """`into` is a staging folder, so Unity's GUIDs go by the item's own."""
    files = exporter(item.options).encode(maps, name, grid=grid, place=item.folder, threads=threads)
    for file, content in files.items():
        write_file(into / file, content)
