"""Open a recipe file that was dropped in with its images. Its paths are looked up among those alone."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from texelier.errors import InputError
from texelier.files import read_file, write_file
from texelier.formats import material_file
from texelier.formats.names import READ_SUFFIXES
from texelier.recipes import Recipe
from texelier.recipes.paths import paths_through
from texelier.recipes.stack import blaming, files_of
from texelier.sources.recipe_files import LARGEST_FILE, SUFFIXES, parse_recipe
from texelier.studio.messages import MOST_IMPORTED
from texelier.studio.refusals import without_folder
from texelier.studio.tables import Table
from texelier.studio.uploads import LARGEST_UPLOAD, Reference, file_name
from texelier.studio.workspace import Workspace

_LARGEST_UNPACKED = 4 * LARGEST_UPLOAD
_NOT_RECIPES = (material_file.SUFFIX, "_atlas.json")
_RECIPE_KEY = re.compile(rb'"(generator|layers|\$type)"\s*:')


def _safe_path(name: str) -> Path:
    """A relative path that stays inside its folder."""
    return Path(*map(file_name, PurePosixPath(name.replace("\\", "/").lstrip("/")).parts or ["file"]))


def _unzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            if len(members) > MOST_IMPORTED or sum(each.file_size for each in members) > _LARGEST_UNPACKED:
                limits = f"{MOST_IMPORTED} files and {_LARGEST_UNPACKED:,} bytes"
                raise InputError(f"{name} holds more than the limit of {limits}")
            for member in members:
                # What macOS adds when it compresses a folder.
                if not member.filename.startswith("__MACOSX/"):
                    yield member.filename, archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{name} cannot be unpacked: {error}") from None


def _is_recipe(file: Path) -> bool:
    return file.suffix.lower() == ".toml" or bool(_RECIPE_KEY.search(file.read_bytes()))


class _Dropped:
    def __init__(self, root: Path) -> None:
        self._root, self._paths = root, sorted(root.rglob("*"), key=lambda path: (len(path.parts), path))

    def recipe_files(self) -> list[Path]:
        files = (path for path in self._paths if path.suffix.lower() in SUFFIXES and path.is_file())
        return [file for file in files if not file.name.lower().endswith(_NOT_RECIPES)]

    def scan_files(self) -> list[Path]:
        """The images and their notes, unless a recipe came too. Scans often ship with JSON of their own."""
        files = [path for path in self._paths if path.is_file() and not path.name.startswith(".")]
        images = [file for file in files if file.suffix.lower() in READ_SUFFIXES]
        if not images or any(map(_is_recipe, self.recipe_files())):
            return []
        return images + [file for file in files if file.name.lower().endswith(material_file.SUFFIX)]

    def find(self, path: Path) -> Path:
        """`path` if it was dropped in, or else the one file that has its name, as folders are often lost."""
        if path.is_relative_to(self._root) and path.exists():
            return path
        alike = [each for each in self._paths if each.name.casefold() == file_name(path.name).casefold()]
        if len(alike) == 1:
            return alike[0]
        # It may be the start of the names of a set of maps.
        if any(each.name.casefold().startswith(f"{path.name.casefold()}_") for each in self._paths):
            return (path.parent if self._root in path.parents else self._root) / file_name(path.name)
        raise InputError(f"it uses {path.name}, which did not come with it; drop them in together")


def _outermost(files: list[Path], customs: Iterable[type[Recipe]]) -> tuple[Path, Recipe]:
    """The recipe that no other one uses."""
    recipes, errors = {}, []
    for file in files:
        try:
            with blaming(file.name):
                content = read_file(file, LARGEST_FILE)
                recipes[file] = parse_recipe(content, file.suffix.lower(), customs, file.parent)
        except InputError as error:
            # A JSON file may be another program's.
            errors += [error] if file.suffix.lower() == ".toml" or len(files) == 1 else []
    used = {inner for recipe in recipes.values() for inner in files_of(recipe)}
    if errors or len(outer := [file for file in recipes if file not in used]) != 1:
        found = ", ".join(file.name for file in recipes if file not in used) or "none"
        raise errors[0] if errors else InputError(f"drop one recipe file with its images; found {found}")
    return outer[0], recipes[outer[0]]


def import_recipe(workspace: Workspace, files: Mapping[str, Reference]) -> Table:
    """The recipe among `files`, which are by relative path, or else the scan that they are."""
    with TemporaryDirectory() as folder, without_folder(root := Path(folder)):
        for name, reference in files.items():
            content = workspace.uploads.read(reference)
            for inner, each in (
                _unzipped(name, content) if name.lower().endswith(".zip") else [(name, content)]
            ):
                write_file(root / _safe_path(inner), each)
        dropped = _Dropped(root)
        if maps := dropped.scan_files():
            first = _safe_path(next(iter(files)))
            name = first.parts[0] if first.parent.name else first.stem
            folder_of_maps = workspace.uploads.keep_folder(name, map(workspace.uploads.keep_file, maps))
            scan = workspace.uploads.read_scan(folder_of_maps)
            return {"name": name, "recipe": workspace.table(scan), "isScan": True}
        with paths_through(dropped.find), workspace.blaming():
            file, recipe = _outermost(dropped.recipe_files(), workspace.customs)
        return {"name": file.name, "recipe": workspace.table(recipe)}
