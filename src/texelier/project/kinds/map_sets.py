"""Sets of maps as items, each packed for a target."""

from dataclasses import replace
from os.path import normpath
from pathlib import Path

from texelier.errors import InputError
from texelier.export.green import load_green_up
from texelier.formats.map_set import MapSet, find_maps, resized
from texelier.project.entries import relative
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._options import EXPORTER_KEYS, check_variants, export, exporter, refuse
from texelier.project.schema import KEYS, Options
from texelier.texture import Maps


def check(options: Options) -> None:
    check_variants(options)
    others = {key.replace("-", "_") for key in KEYS["images"]} - {
        *EXPORTER_KEYS,
        "resize",
        "flip_green",
        "grid",
    }
    refuse(options, sorted(others), "a target decides how each map is prepared")
    if options.get("resize") == "blocks":
        raise InputError('with a target, resize takes a size such as 1024, not "blocks"')
    exporter(options)


def _find(item: Item, root: Path) -> MapSet:
    path = Path(normpath(root / item.source))
    found = find_maps(path)
    if not {relative(file, root) for file in found.files.values()} <= set(item.members):
        raise InputError(f"{path} is both a folder and the name of a set of maps; rename one")
    # Maps with bare names, such as `albedo.png`, are called after their folder and not after a link's target.
    unread = tuple(file for file in found.skipped if relative(file, root) in item.members)
    return replace(found, name=path.name, skipped=unread)


def plan(item: Item, root: Path) -> ItemPlan:
    name = _find(item, root).name
    return ItemPlan(list(item.members), exporter(item.options).file_names(name), name)


def _load(found: MapSet, options: Options) -> Maps:
    maps = load_green_up(found, options.get("flip_green", False))
    return resized(maps, options["resize"]) if "resize" in options else maps


def make(item: Item, root: Path, into: Path, threads: int) -> None:
    found, options = _find(item, root), item.options
    found.warn_of_skipped()
    export(item, _load(found, options), found.name, options.get("grid"), into, threads)
