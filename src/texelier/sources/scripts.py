"""Load a user's own generator from a Python file."""

import hashlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import ModuleType

from texelier.errors import InputError, TexelierError, unknown_name
from texelier.files import PathLike, read_file
from texelier.recipes import Recipe
from texelier.sources.local_imports import LocalImports, content_digest

_LARGEST_SCRIPT = 1 << 22


class ScriptError(InputError):
    """A mistake that names its line already."""


class _Script:
    """One version of a script, with the modules that it has imported."""

    def __init__(self, path: PathLike, source: bytes) -> None:
        self._path, self._source = path, source
        self.imports = LocalImports(Path(path).resolve().parent)
        self.generators: dict[str, type[Recipe]] | None = None
        """None until it has run to its end."""

    def is_current(self, source: bytes) -> bool:
        files = list(self.imports.files.items())
        same = source == self._source and all(content_digest(file) == digest for file, digest in files)
        return same and self.generators is not None

    def run(self) -> dict[str, type[Recipe]]:
        key = hashlib.sha256(bytes(Path(self._path).resolve()) + self._source).hexdigest()
        module = ModuleType(f"texelier_script_{key[:16]}")
        module.__file__, sys.modules[module.__name__] = str(self._path), module
        with locating_script_errors(self._path), self.imports.active():
            exec(compile(self._source, self._path, "exec"), vars(module))
        found = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and issubclass(value, Recipe) and value.__module__ == module.__name__
        }
        for kind in found.values():
            # It is traced later, and may import then. A plain method is a mistake for the tracer to report.
            if not inspect.isfunction(inspect.getattr_static(kind, "surface")):
                setattr(kind, "surface", staticmethod(self.imports.active()(kind.surface)))  # noqa: B010
        self.generators = found
        return found


_scripts: dict[Path, _Script] = {}


def imported_files(path: PathLike) -> list[Path]:
    """The local modules that a script has imported so far, or tried to."""
    script = _scripts.get(Path(path).resolve())
    return sorted(script.imports.files) if script else []


def own_imports(path: PathLike) -> AbstractContextManager[None]:
    """A block in which a script's local modules can be imported."""
    script_generators(path)
    return _scripts[Path(path).resolve()].imports.active()


@contextmanager
def locating_script_errors(path: PathLike, earlier: Iterable[Path] = ()) -> Iterator[None]:
    """Turn an exception that passed through a user's script or its modules into one line that says where.

    `earlier` are the modules of its earlier versions, whose generators may still be in use.
    """
    try:
        yield
    except ScriptError:
        raise
    except Exception as error:
        names = {file.resolve(): file for file in [*earlier, *imported_files(path), Path(path)]}
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        cause = error if isinstance(error, TexelierError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or str(path), error.lineno))
            cause = error.msg
        for file, line in reversed(places):
            if name := names.get(Path(os.path.realpath(file))):
                raise ScriptError(f"{name}, line {line}: {cause}") from error
        raise


def split_script_name(name: str) -> tuple[str, str] | None:
    """`file.py:MEMBER` or `file.py` as its path and member, or None for any other name."""
    match = re.fullmatch(r"(.*\.py)(?::(.*))?", name, re.IGNORECASE)
    return match and (match[1], match[2] or "")


def script_generators(path: PathLike) -> dict[str, type[Recipe]]:
    """The generators that a Python file defines, by class name. An edit to it or its modules reruns it."""
    source, place = read_file(path, _LARGEST_SCRIPT), Path(path).resolve()
    if (script := _scripts.get(place)) and script.is_current(source):
        found = script.generators
    else:
        script = _scripts[place] = _Script(path, source)
        found = script.run()
    if not found:
        raise InputError(f"{path} has no subclass of SurfaceRecipe, CardRecipe or SpriteRecipe")
    return found


def script_generator(path: PathLike, member: str = "") -> type[Recipe]:
    """The generator that is named, or the file's only one."""
    found = script_generators(path)
    if not member and len(found) > 1:
        raise InputError(f"{path} has several generators; add one of :{', :'.join(found)}")
    if member and member not in found:
        raise InputError(f"{path}: {unknown_name('generator', member, found)}")
    return found[member] if member else next(iter(found.values()))
