"""What to do before writing: keep inputs safe, and clear away what a killed run left."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from texelier.errors import InputError
from texelier.files import PathLike, file_stamp

# The temporary names of `files.replacing`.
_PARTIAL = re.compile(r"\.[0-9a-f]{12}\.partial")
_WATCH_SECONDS, _POLL_SECONDS = 2.0, 0.02


def identities(paths: Iterable[PathLike]) -> set[tuple[int, int]]:
    """What tells the files that exist apart, whatever link or letter case leads to them."""
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            status = Path(path).stat()
            found.add((status.st_dev, status.st_ino))
    return found


def sweep(folders: Iterable[Path]) -> None:
    """Remove abandoned half-written files. Those of a live writer grow or vanish while they are watched."""
    idle: dict[Path, tuple[int, int] | None] = {}
    for folder in set(folders):
        with suppress(OSError):
            idle |= {path: file_stamp(path) for path in folder.iterdir() if _PARTIAL.fullmatch(path.name)}
    deadline = time.monotonic() + _WATCH_SECONDS
    while idle and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        idle = {path: stamp for path, stamp in idle.items() if stamp and stamp == file_stamp(path)}
    for path in idle:
        with suppress(OSError):
            path.unlink()


def claim_outputs(outputs: Iterable[Path], inputs: Iterable[PathLike]) -> None:
    """Every command's step before it writes. It refuses to replace a file that the command reads."""
    read, folders = identities(inputs), set()
    for path in outputs:
        if read and identities([path]) & read:
            raise InputError(f"{path} is an input and would be overwritten; choose another output")
        folders.add(path.parent)
    sweep(folders)
