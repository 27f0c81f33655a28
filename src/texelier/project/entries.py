"""Reading `texelier.toml`: its keys, and the types of their values."""

import os
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from texelier.errors import InputError, check_choice
from texelier.files import read_file

FILE_NAME = "texelier.toml"
REPORT_NAME = "texelier-report.json"
FORMAT_VERSION = 1
_LARGEST_FILE = 1 << 22

Options = dict[str, Any]


class Entry(NamedTuple):
    """One `[[recipes]]`, `[[images]]` or `[[models]]` table."""

    kind: str
    place: str
    """How messages refer to it."""
    sources: list[str]
    output: str
    seeds: range | None
    options: Options


class Project(NamedTuple):
    file: Path
    root: Path
    """The real path of its folder."""
    output: Path
    entries: list[Entry]


@contextmanager
def blaming(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def relative(path: str | Path, root: Path) -> str:
    """The one spelling of a path, from `root` and with forward slashes. On another drive it stays whole."""
    try:
        return os.path.relpath(root / path, root).replace(os.sep, "/")
    except ValueError:
        return Path(os.path.normpath(root / path)).as_posix()


def _refusal(wanted: str, value: Any) -> InputError:
    shown = str(value).lower() if isinstance(value, bool) else f"{value!r:.60}"
    return InputError(f"must be {wanted}, not {shown}")


def _typed(wanted: str, *types: type) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if type(value) not in types:
            raise _refusal(wanted, value)
        return value

    return read


_switch = _typed("true or false", bool)
_whole = _typed("a whole number", int)
_number = _typed("a number", int, float)


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise _refusal("text in quotes", value)
    try:
        os.fsencode(value)
    except UnicodeEncodeError:
        raise InputError(f"file names here cannot hold {value!a:.60}; use a UTF-8 locale") from None
    return value.strip()


def _word(value: Any) -> str:
    return _text(value).lower()


def _targets(value: Any) -> str | list[str]:
    return list(dict.fromkeys(map(_word, value))) if isinstance(value, list) and value else _word(value)


def _path(value: Any) -> str:
    return posixpath.normpath(_text(value).replace("\\", "/"))


def _paths(value: Any) -> list[str]:
    return list(dict.fromkeys(map(_path, value if isinstance(value, list) and value else [value])))


def _subfolder(value: Any) -> str:
    path = PureWindowsPath(_path(value))
    if path.anchor or ".." in path.parts or str(path).lower().startswith(".texelier"):
        raise _refusal("a folder inside the project's output folder", value)
    return path.as_posix()


def _name(value: Any) -> str:
    if re.search(r'[\\/:*?"<>|\x00-\x1f]|^\.', _text(value)):
        raise _refusal("a plain file name", value)
    return _text(value)


def _size(value: Any) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:\s*[xX×]\s*(\d{1,9}))?", str(value).strip())
    if not match:
        raise _refusal('a size such as 1024 or "1024x512"', value)
    return int(match[1]), int(match[2] or match[1])


def _bake_size(value: Any) -> int | tuple[int, int]:
    """One number stays one: the longer side of a tile."""
    return _size(value)[0] if str(value).strip().isdecimal() else _size(value)


def _tile(value: Any) -> tuple[float, float] | None:
    from texelier.recipes.lengths import parse_tile

    try:
        return parse_tile(value)
    except ValueError as error:
        raise InputError(str(error)) from None


def _size_or_blocks(value: Any) -> tuple[int, int] | str:
    return "blocks" if str(value).lower() == "blocks" else _size(value)


def _seeds(value: Any) -> range:
    match = re.fullmatch(r"(\d{1,10})\s*\.\.\s*(\d{1,10})", str(value).strip())
    if not match or int(match[1]) > int(match[2]):
        raise _refusal('a first and a last seed, such as "1..100"', value)
    return range(int(match[1]), int(match[2]) + 1)


def _parameters(value: Any) -> Options:
    """Nested tables become dotted names, as `--set` takes them."""
    if not isinstance(value, dict):
        raise _refusal("a table, such as { scale = 8 }", value)
    flat: Options = {}
    for name, inner in value.items():
        if isinstance(inner, dict):
            flat |= {f"{name}.{key}": item for key, item in _parameters(inner).items()}
        else:
            flat[name] = inner
    return flat


def _packings(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not value:
        raise _refusal('a table, such as { rm = "roughness,metallic" }', value)
    return {_name(suffix): _text(sources) for suffix, sources in value.items()}


_Keys = Mapping[str, Callable[[Any], Any]]
_EVERY: _Keys = {"source": _paths, "output": _subfolder, "format": _word, "codec": _word, "quality": _word}
_TEXTURES: _Keys = {**_EVERY, "zstd": _switch, "variants": _switch, "target": _targets, "pack": _packings}
KEYS: Mapping[str, _Keys] = {
    "recipes": {
        **_TEXTURES,
        "name": _name,
        "size": _bake_size,
        "tile": _tile,
        "density": _number,
        "seed": _whole,
        "seeds": _seeds,
        "set": _parameters,
        "sample": _parameters,
    },
    "images": {
        **_TEXTURES,
        **dict.fromkeys(("role", "wrap", "alpha"), _word),
        **dict.fromkeys(("cutoff", "height-scale"), _number),
        **dict.fromkeys(("normal-from-height", "flip-green", "premultiply", "mips", "lossy"), _switch),
        "resize": _size_or_blocks,
        "grid": _size,
    },
    "models": {
        **_EVERY,
        "action": _word,
        "strict": _switch,
        "max-size": _whole,
        **dict.fromkeys(("slot-size", "slot-quality"), _parameters),
        "root": _path,
        "limit": _parameters,
    },
}
# Every kind of entry takes `size`, whatever its command calls that.
_SIZE_KEYS = {"recipes": "size", "images": "resize", "models": "max-size"}


def _read_keys(table: Mapping[str, Any], keys: _Keys, size_key: str = "size") -> Options:
    """The checked values, under the names that argparse gives the same flags."""
    options: Options = {}
    for written, value in table.items():
        key = written.lower().replace("_", "-")
        key = size_key if key == "size" else key
        check_choice("key", key, keys)
        if (name := key.replace("-", "_")) in options:
            raise InputError(f"{key} is given twice")
        with blaming(written):
            options[name] = keys[key](value)
    return options


def _tables(value: Any) -> list[Any]:
    tables = value if isinstance(value, list) else [value]
    if not all(isinstance(table, dict) for table in tables):
        raise _refusal("tables, each under a header such as [[recipes]]", value)
    return tables


def _entry(kind: str, place: str, table: Mapping[str, Any], root: Path) -> Entry:
    with blaming(place):
        if kind == "models" and table.keys() & {"variants", "target"}:
            raise InputError('a glTF has no variants or target; format = "basis" suits every GPU')
        options = _read_keys(table, KEYS[kind], _SIZE_KEYS[kind])
        if "source" not in options:
            raise InputError("it has no source")
        if "seed" in options and "seeds" in options:
            raise InputError("give seed or seeds, not both")
        if "size" in options and "density" in options:
            raise InputError("give size or density, not both")
        if "tile" in options and "tile" in options.get("set", {}):
            raise InputError("give tile or set.tile, not both")
        if "sample" in options and not options.keys() & {"seed", "seeds"}:
            raise InputError('sample draws once for each seed, so add some, as in seeds = "1..100"')
    if "root" in options:
        options["root"] = relative(options["root"], root)
    sources = [relative(source, root) for source in options.pop("source")]
    return Entry(kind, place, sources, options.pop("output", "."), options.pop("seeds", None), options)


def _for_each_target(entry: Entry) -> list[Entry]:
    """Targets' files have the same names, so each of a list gets a folder of its own."""
    if not isinstance(targets := entry.options.get("target"), list):
        return [entry]
    return [
        entry._replace(
            place=f"{entry.place} for {target}",
            output=posixpath.normpath(posixpath.join(entry.output, target)),
            options=entry.options | {"target": target},
        )
        for target in targets
    ]


def _parse(content: bytes) -> Options:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    version = next((value for key, value in table.items() if key.lower() == "version"), None)
    if version is None:
        raise InputError(f"it has no version; start it with the line: version = {FORMAT_VERSION}")
    if str(version) != str(FORMAT_VERSION):
        raise InputError(f"project version {version!r:.20} is unknown; this Texelier reads {FORMAT_VERSION}")
    return _read_keys(table, {"version": str, "output": _path, **dict.fromkeys(KEYS, _tables)})


def project_file(path: Path) -> Path:
    return path if path.suffix.lower() == ".toml" else path / FILE_NAME


def read_project(path: Path) -> Project:
    """Read a project, given its file or its folder."""
    file = project_file(path)
    root = file.parent.resolve()
    content = read_file(file, _LARGEST_FILE)
    with blaming(file):
        top = _parse(content)
        entries = [
            entry
            for kind in KEYS
            for number, table in enumerate(top.get(kind, ()), 1)
            for entry in _for_each_target(_entry(kind, f"[[{kind}]] {number}", table, root))
        ]
    return Project(file, root, file.parent / top.get("output", "out"), entries)
