"""Sorting the images of a folder into sets. An ambiguous name is resolved by the names around it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np

from texelier.errors import FileError, TexelierError
from texelier.formats import material_file
from texelier.formats.compression import decompress
from texelier.formats.names import READ_SUFFIXES
from texelier.formats.reading import load
from texelier.formats.suffixes import KINDS, Reading, readings
from texelier.texture import Texture
from texelier.texture.pixels import to_unit

MapFiles = dict[Path, Reading]

# A Radiance file is a panorama, such as `sky_n.hdr`.
_MAP_IMAGES = set(READ_SUFFIXES) - {".hdr"}
_ALL_IMAGES = {*READ_SUFFIXES, ".avif", ".basis", ".gif", ".heic", ".jp2", ".jxl", ".ktx", ".psb", ".tx"}
# Games have used these for normal maps too.
_MAY_BE_NORMALS = ("", "b", "bump", "bumpmap", "bmp")
_MOST_OPENED = 8


def _listing(folder: Path) -> list[Path]:
    try:
        return [path for path in sorted(folder.iterdir()) if path.name[0] != "."]
    except OSError as error:
        raise FileError(f"cannot read the folder {folder}: {error.strerror}") from error


def settings_in(folder: Path) -> dict[str, Path]:
    """Each `NAME.material.json`, by the name of its set in lower case."""
    names, end = {path.name.casefold(): path for path in _listing(folder)}, material_file.SUFFIX
    return {name.removesuffix(end): path for name, path in names.items() if name.endswith(end)}


def images_in(folder: Path) -> list[Path]:
    """The files that a user would take for maps, whether or not they can be read."""
    saved = settings_in(folder)

    def is_mask(path: Path) -> bool:
        """`wall_mask_metal.png` is where a layer of the wall shows, not a metallic map."""
        owner, mark, _ = path.stem.casefold().partition("_mask_")
        if not mark or owner not in saved:
            return False
        return not any(_key(each) in saved and each.kind.gives for each in readings(path.stem))

    return [path for path in _listing(folder) if path.suffix.lower() in _ALL_IMAGES and not is_mask(path)]


def _key(reading: Reading) -> str:
    return reading.name.casefold()


def _set_names(files: Collection[tuple[Reading, ...]]) -> set[str]:
    """First those that a file can only belong to, and then the commonest that the other files allow."""
    suffixed = [[reading for reading in file if reading.suffix] for file in files]
    names = {_key(file[0]) for file in suffixed if len(file) == 1 and file[0].kind.is_sure}
    counts = Counter(_key(reading) for file in suffixed for reading in file)
    sure = [([_key(reading) for reading in file if reading.kind.is_sure], file) for file in suffixed]
    likeliest = [(max(keys, key=counts.__getitem__), file) for keys, file in sure if keys]
    for name, file in sorted(likeliest, key=lambda pair: -counts[pair[0]]):
        if not any(_key(reading) in names for reading in file):
            names.add(name)
    if names:
        return names
    # `x_d` with `x_s` is a set, and `x_a` with `x_b` is two pictures.
    kinds = Counter(name for name, _ in {(_key(each), each.kind.gives) for file in suffixed for each in file})
    return {name for name, count in kinds.items() if count > 1}


def looks_like_normals(texture: Texture) -> bool:
    """Whether the texels, as stored, are unit vectors that face outward and have little mean tilt."""
    level = decompress(texture.without_mips()).levels[0]
    if level.shape[2] < 3:
        return False
    steps = [max(1, side // 64) for side in level.shape[:2]]
    vectors = to_unit(level[:: steps[0], :: steps[1], :3]).reshape(-1, 3) * 2 - 1
    is_unit = (np.abs(np.linalg.norm(vectors, axis=1) - 1) < 0.1) & (vectors[:, 2] > 0)
    x, y, z = vectors.mean(axis=0)
    return bool(is_unit.mean() > 0.9 and np.hypot(x, y) < 0.5 and z > 0.6)


def _first_normal_map(paths: Iterable[Path]) -> Path | None:
    for path in list(paths)[:_MOST_OPENED]:
        try:
            if looks_like_normals(load(path, "normal")):
                return path
        except TexelierError:  # It stays a skipped file.
            continue
    return None


def _starts(path: Path, name: str) -> bool:
    return path.stem.casefold().startswith(name.casefold())


def _add_unnamed_normals(sets: dict[str, MapFiles], strays: list[Path]) -> None:
    """A set with no normal map may have one under a name that says nothing."""
    for name, files in sorted(sets.items(), key=lambda item: -len(item[0])):
        if any("normal" in reading.kind.channels for reading in files.values()):
            continue
        doubtful = [path for path, reading in files.items() if reading.suffix in _MAY_BE_NORMALS]
        near = [path for path in strays if _starts(path, name)]
        if found := _first_normal_map(dict.fromkeys([*near, *doubtful, *strays * (len(sets) == 1)])):
            files[found] = Reading(name, KINDS["normal"])
            strays = [path for path in strays if path != found]


def _sets_by_pixels(paths: list[Path]) -> dict[str, MapFiles]:
    """Where no name says anything: a normal map, with the picture whose name its own begins with."""
    normal = _first_normal_map(paths) if len(paths) <= _MOST_OPENED else None
    if normal is None:
        return {}
    pictures = [path for path in paths if path != normal and _starts(normal, path.stem)]
    name = pictures[-1].stem if pictures else normal.stem
    kinds = {normal: KINDS["normal"]} | dict.fromkeys(pictures[-1:], KINDS[""])
    return {name: {path: Reading(name, kind) for path, kind in kinds.items()}}


def sets_in(folder: Path) -> Mapping[str, MapFiles]:
    """Each set's files, among which are versions of one map and maps that have no channel here."""
    files = {path: readings(path.stem) for path in images_in(folder) if path.suffix.lower() in _MAP_IMAGES}
    names = _set_names(files.values())
    # The longest name wins: beside `rusty_metal_color`, `rusty_metal` is a picture and not a metallic map.
    chosen = {
        path: max(known, key=lambda reading: len(reading.name))
        for path, file in files.items()
        if (known := [reading for reading in file if _key(reading) in names])
    }
    spellings = {_key(reading): reading.name for reading in chosen.values()}
    sets: dict[str, MapFiles] = {}
    for path, reading in chosen.items():
        sets.setdefault(spellings[_key(reading)], {})[path] = reading
    if not sets:
        return _sets_by_pixels(list(files))
    _add_unnamed_normals(sets, [path for path in files if path not in chosen])
    return sets
