"""From a project's entries to its items: one for each source and seed."""

import errno
import glob
import hashlib
import json
import os
import posixpath
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from texelier import __version__
from texelier.errors import InputError, TexelierError
from texelier.project.entries import REPORT_NAME, Entry, Project, prefixing_errors
from texelier.project.schema import Options

MOST_ITEMS = 1_000_000

# These repeat `formats.names`, which loads NumPy.
_EXPORTED = ".png", ".jpg", ".jpeg", ".tga", ".webp", ".exr", ".hdr", ".ktx2", ".dds"
_WORKING = ".tif", ".tiff", ".psd", ".bmp"
_SUFFIXES = {
    "recipes": (".toml", ".json", ".py"),
    "images": (*_EXPORTED, *_WORKING),
    "models": (".glb", ".gltf"),
    **dict.fromkeys(("model texture", "model maps"), (".glb", ".gltf", ".obj", ".stl")),
}


class Item(NamedTuple):
    """One job. Its paths are relative, with forward slashes, so that it means the same on any machine."""

    kind: str
    source: str
    """A recipe's or a trim sheet's name, or a path from the project's folder."""
    folder: str
    """Where its files go in the output folder."""
    options: Options
    seed: int | None = None
    """One of an entry's `seeds`."""
    members: tuple[str, ...] = ()
    """The files of a set of maps."""

    def key(self) -> str:
        """A digest of all that decides its outputs, except the content of its input files."""
        return hashlib.sha256(
            json.dumps([__version__, *self], sort_keys=True, default=str).encode()
        ).hexdigest()

    def seed_suffix(self) -> str:
        return "" if self.seed is None else f"_{self.seed:04}"

    def label(self) -> str:
        return self.source if self.seed is None else f"{self.source} seed {self.seed}"


class ItemPlan(NamedTuple):
    """What an item will read and write, found before any item is built."""

    inputs: list[str]
    outputs: list[str]
    """Names in the item's folder. Files that are named by their hash are left out: they cannot clash."""
    material: str | None = None
    """The name of the material that it writes, if it does."""
    folders: tuple[str, ...] = ()
    """Those in which it looks for maps, so that a new file there may change it."""
    has_more_outputs: bool = False
    """Whether making it names other files, such as the maps of each material of a model."""


class BuiltItem(NamedTuple):
    hashes: dict[str, str]
    """The SHA-256 of each file, by its name in the item's folder."""
    recipe: dict[str, Any] | None
    warnings: list[str]


class Failure(NamedTuple):
    cause: str
    is_disk_full: bool = False


def failure_of(error: Exception) -> Failure:
    cause = str(error) if isinstance(error, TexelierError) else f"{type(error).__name__}: {error}"
    codes = {getattr(each, "errno", None) for each in (error, error.__cause__)}
    return Failure(cause, bool(codes & {errno.ENOSPC, errno.EDQUOT}))


def _glob_parts(source: str, kind: str, root: Path) -> tuple[str, str] | None:
    """The fixed folder and the pattern under it, or None if `source` names one thing."""
    if kind == "trims":
        return None
    if kind != "recipes" and os.path.isdir(root / source):  # noqa: PTH112
        return source, "*"
    wildcard = re.search(r"[*?[]", source)
    if not wildcard or os.path.lexists(root / source):
        return None
    cut = source.rfind("/", 0, wildcard.start()) + 1
    # `*.png` also finds `WALL.PNG`.
    pattern = re.sub(r"(?<=\.)[A-Za-z0-9]+$", lambda end: _in_any_case(end[0]), source[cut:])
    return posixpath.normpath(source[:cut]), pattern


def _in_any_case(text: str) -> str:
    return "".join(f"[{letter.lower()}{letter.upper()}]" for letter in text)


def _without_working_files(names: list[str]) -> list[str]:
    """Skip a Photoshop or TIFF file that has an exported image of the same name beside it."""
    parts = {name: posixpath.splitext(name.casefold()) for name in names}
    exported = {stem for stem, suffix in parts.values() if suffix in _EXPORTED}
    return [name for name, (stem, suffix) in parts.items() if suffix not in _WORKING or stem not in exported]


def _matches(project: Project, kind: str, base: str, pattern: str, written: Container[str]) -> Iterator[str]:
    """Paths from `base`. It skips the outputs of builds, so that one build never reads the last's."""
    folder, output = (project.root / base).resolve(), project.output.resolve()
    own_files, inside = (str(project.file.resolve()), str(output / REPORT_NAME)), f"{output}{os.sep}"
    matches = sorted(glob.iglob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    for match in _without_working_files(matches):
        path = f"{folder}{os.sep}{match}"
        if path in own_files or not path.lower().endswith(_SUFFIXES[kind]) or os.path.isdir(path):  # noqa: PTH112
            continue
        if not path.startswith(inside) or (
            folder.is_relative_to(output) and path.removeprefix(inside).replace(os.sep, "/") not in written
        ):
            yield match.replace(os.sep, "/")


def join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def high_mesh(source: str, options: Options) -> str | None:
    """A model's detailed mesh. In `high`, `{folder}` is the model's, and `{name}` its stem less `_low`."""
    if "high" not in options:
        return None
    folder, file = posixpath.split(source)
    parts = {"{folder}": folder or ".", "{name}": re.sub(r"(?i)_low$", "", posixpath.splitext(file)[0])}
    return join(re.sub(r"\{folder}|\{name}", lambda found: parts[found[0]], options["high"]))


def _sources(project: Project, entry: Entry, written: Container[str]) -> dict[str, str]:
    """Each source, and its folder in the output, which keeps the subfolders that a glob matched."""
    root, found = project.root, {}
    for source in entry.sources:
        if not (parts := _glob_parts(source, entry.kind, root)):
            found[source] = entry.output
            continue
        if not (matches := list(_matches(project, entry.kind, *parts, written))):
            what = "models" if entry.kind.startswith("model") else entry.kind
            raise InputError(f"source: {source!r} matches no {what}")
        matched = {join(parts[0], match): join(entry.output, posixpath.dirname(match)) for match in matches}
        high = {high_mesh(path, entry.options) for path in matched}
        found |= {path: folder for path, folder in matched.items() if path not in high}
    return found


def _map_sets(entry: Entry, sources: dict[str, str], root: Path) -> list[Item]:
    """A target packs several images into one material, so each set with an image in `sources` is one item."""
    from texelier.formats.map_grouping import images_in, sets_in, settings_in

    items = []
    for parent in dict.fromkeys(map(posixpath.dirname, sources)):
        settings, sets = settings_in(root / parent), sets_in(root / parent)
        # The images that are in no set go with the folder's first item, whose warning names them.
        grouped = {path for files in sets.values() for path in files}
        loose = (join(parent, path.name) for path in images_in(root / parent) if path not in grouped)
        strays = [source for source in loose if source in sources]
        for name, files in sets.items():
            members = tuple(join(parent, p.name) for p in (*files, settings.get(name.casefold())) if p)
            if folder := next((sources[member] for member in members if member in sources), None):
                members, strays = (*members, *strays), []
                items.append(Item("maps", join(parent, name), folder, entry.options, members=members))
    if not items:
        raise InputError("a target needs images named like NAME_albedo, NAME_normal or NAME_roughness")
    return items


def list_items(project: Project, written: Container[str]) -> list[tuple[Entry, Item]]:
    """Every item, with the entry that asks for it. `written` holds the outputs of earlier builds."""
    items: list[tuple[Entry, Item]] = []
    for entry in project.entries:
        with prefixing_errors(f"{project.file}: {entry.place}"):
            sources, seeds = _sources(project, entry, written), entry.seeds or [None]
            if (count := len(items) + len(sources) * len(seeds)) > MOST_ITEMS:
                raise InputError(f"this makes {count:,} items, and the limit is {MOST_ITEMS:,}")
            if entry.kind == "images" and entry.options.keys() & {"target", "pack"}:
                items += [(entry, item) for item in _map_sets(entry, sources, project.root)]
                continue
            items += [
                (entry, Item(entry.kind, source, folder, entry.options, seed))
                for source, folder in sources.items()
                for seed in seeds
            ]
    return items
