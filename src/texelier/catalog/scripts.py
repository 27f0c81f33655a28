"""Load a user's own generator from a Python file."""

import hashlib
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
            raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
        if not lines:
            raise
        cause = error if isinstance(error, TexelierError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}, line {lines[-1]}: {cause}") from error


def split_script_name(name: str) -> tuple[str, str] | None:
    """`file.py:ClassName` or `file.py` as its path and class name, or None for any other name."""
    path, _, member = (name, "", "") if name.lower().endswith(".py") else name.rpartition(":")
    return (path, member) if path.lower().endswith(".py") else None


def script_generator(path: PathLike, member: str = "") -> type[Recipe]:
    """Run a Python file and take a generator from it: the one named, or its only one."""
    source = read_file(path, _LARGEST_SCRIPT)
    # Named by content, so an edited file is a new module and an unchanged one is run once.
    name = f"texelier_script_{hashlib.sha256(source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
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
    if not member and len(found) > 1:
        raise InputError(f"{path} has several generators; add one of :{', :'.join(found)}")
    if member and member not in found:
        raise InputError(f"{path}: {unknown_name('generator', member, found)}")
    return found[member] if member else next(iter(found.values()))
