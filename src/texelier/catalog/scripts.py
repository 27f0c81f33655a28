"""Load a user's own generator from a Python file."""

import hashlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from texelier.errors import InputError, TexelierError, unknown_name
from texelier.files import PathLike, read_file
from texelier.recipes import Recipe

_LARGEST_SCRIPT = 1 << 22


class ScriptError(InputError):
    """A mistake that names its line already."""


@contextmanager
def blaming_script(path: PathLike) -> Iterator[None]:
    """Turn an exception that passed through a user's script into one line that says where."""
    try:
        yield
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if Path(f.filename) == Path(path)
        ]
        if isinstance(error, SyntaxError):
            raise ScriptError(f"{path}, line {error.lineno}: {error.msg}") from error
        if not lines or isinstance(error, ScriptError):
            raise
        cause = error if isinstance(error, TexelierError) else f"{type(error).__name__}: {error}"
        raise ScriptError(f"{path}, line {lines[-1]}: {cause}") from error


def split_script_name(name: str) -> tuple[str, str] | None:
    """`file.py:MEMBER` or `file.py` as its path and member, or None for any other name."""
    match = re.fullmatch(r"(.*\.py)(?::(.*))?", name, re.IGNORECASE)
    return match and (match[1], match[2] or "")


def script_generators(path: PathLike) -> dict[str, type[Recipe]]:
    """Run a Python file and give the generators that it defines, by class name."""
    source = read_file(path, _LARGEST_SCRIPT)
    # Named by content, so an edited file is a new module and an unchanged one is run once.
    name = f"texelier_script_{hashlib.sha256(source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        # So that it can import the files beside it. Last, so that they hide no installed package.
        if (folder := str(Path(path).resolve().parent)) not in sys.path:
            sys.path.append(folder)
        try:
            with blaming_script(path):
                exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    found = {
        key: value
        for key, value in vars(sys.modules[name]).items()
        if isinstance(value, type) and issubclass(value, Recipe) and value.__module__ == name
    }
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
