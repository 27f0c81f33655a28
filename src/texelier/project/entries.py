"""Reading `texelier.toml` into entries."""

import os
import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from texelier.errors import InputError, check_choice
from texelier.files import read_file
from texelier.project.schema import BAKING_ACTIONS, KEYS, KINDS, Options, validated

FILE_NAME = "texelier.toml"
REPORT_NAME = "texelier-report.json"
FORMAT_VERSION = 1
_LARGEST_FILE = 1 << 22


class Entry(NamedTuple):
    """One table of the file, such as a `[[recipes]]`."""

    kind: str
    """Its header, or `model texture` or `model maps`."""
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
def prefixing_errors(place: object) -> Iterator[None]:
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


def _form(kind: str, table: Mapping[str, Any]) -> str:
    """Which keys an entry takes, and what kind of item it makes."""
    if kind != "models":
        return kind
    given = {key.lower(): str(value).strip().lower() for key, value in table.items()}
    action = given.get("action", "texture" if "material" in given else "maps" if "high" in given else "")
    check_choice("action", action or "import", ("import", "optimize", *BAKING_ACTIONS))
    return f"model {action}" if action in BAKING_ACTIONS else kind


def _entry(kind: str, place: str, table: Mapping[str, Any], root: Path) -> Entry:
    with prefixing_errors(place):
        kind = _form(kind, table)
        if kind == "models" and table.keys() & {"variants", "target"}:
            raise InputError('a glTF has no variants or target; format = "basis" suits every GPU')
        options = validated(table, kind)
        for needed in ("strips", "source", "material"):
            if needed in KEYS[kind] and needed not in options:
                raise InputError(f"it has no {needed}")
        given = {*options, *(f"set.{name}" for name in options.get("set", ()))}
        for one, other in ("seed", "seeds"), ("size", "density"), ("tile", "set.tile"):
            if kind != "trims" and {one, other} <= given:
                raise InputError(f"give {one} or {other}, not both")
        if "sample" in options and not options.keys() & {"seed", "seeds"}:
            raise InputError('sample draws once for each seed, so add some, as in seeds = "1..100"')
    if "root" in options:
        options["root"] = relative(options["root"], root)
    if "high" in options and os.path.isabs(options["high"]):  # noqa: PTH117
        options["high"] = relative(options["high"], root)
    if kind == "trims":
        sources = [options.pop("name", "trim")]
    else:
        sources = [relative(source, root) for source in dict.fromkeys(options.pop("source"))]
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
        for target in dict.fromkeys(targets)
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
    return validated(table, "project")


def project_file(path: Path) -> Path:
    return path if path.suffix.lower() == ".toml" else path / FILE_NAME


def read_project(path: Path) -> Project:
    """Read a project, given its file or its folder."""
    file = project_file(path)
    root = file.parent.resolve()
    content = read_file(file, _LARGEST_FILE)
    with prefixing_errors(file):
        top = _parse(content)
        entries = [
            entry
            for kind in KINDS
            for number, table in enumerate(top.get(kind, ()), 1)
            for entry in _for_each_target(_entry(kind, f"[[{kind}]] {number}", table, root))
        ]
    return Project(file, root, file.parent / top.get("output", "out"), entries)
