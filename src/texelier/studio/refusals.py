"""A request's errors and warnings, in the form that the page receives."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from texelier.errors import InputError, TexelierError
from texelier.sources.recipe_files import MissingScript


class Refusal(InputError):
    """An error that the page acts on. `code` says which, and `details` go with it."""

    def __init__(self, message: str, code: str, status: int = 400, **details: Any) -> None:
        super().__init__(message)
        self.status, self.details = status, {"code": code, **details}


def error_table(error: Exception) -> dict[str, Any]:
    if isinstance(error, MissingScript):
        start = f"Start the studio with it: texelier studio {error.script or 'FILE.py'}"
        return {"error": f"{error}. {start}", "code": "needs-script", "script": error.script}
    return {"error": str(error), **(error.details if isinstance(error, Refusal) else {})}


@contextmanager
def without_folder(folder: Path) -> Iterator[None]:
    """Keep a temporary folder, which means nothing to the user, out of the errors in the block."""
    try:
        yield
    except TexelierError as error:
        error.args = (str(error).replace(f"{folder}{os.sep}", ""),)
        raise


class _Warnings:
    """Python has one handler of warnings for all threads, so blocks that overlap share one."""

    def __init__(self) -> None:
        self._lock, self._installed = threading.Lock(), ExitStack()
        self._lists: dict[int, list[str]] = {}

    def _show(self, message: Warning | str, *_: object, **__: object) -> None:
        with self._lock:
            own = self._lists.get(threading.get_ident())
            # A thread with no list of its own is a worker of one that has.
            for found in [own] if own is not None else self._lists.values():
                found += [] if str(message) in found else [str(message)]

    @contextmanager
    def collected(self) -> Iterator[list[str]]:
        found: list[str] = []
        with self._lock:
            if not self._lists:
                self._installed.enter_context(warnings.catch_warnings())
                warnings.simplefilter("always", UserWarning)
                warnings.showwarning = self._show
            self._lists[threading.get_ident()] = found
        try:
            yield found
        finally:
            with self._lock:
                del self._lists[threading.get_ident()]
                if not self._lists:
                    self._installed.close()


collected_warnings = _Warnings().collected
