"""Stop a user's script that does not come to an end, as Ctrl+C would if it ran on the main thread."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from texelier.errors import InputError

LONGEST_RUN = 10.0
"""Seconds, for the script's top level or for one call of a function in it. Bakes are not part of those."""
_LOOK_EVERY = 0.1


class Endless(InputError):
    """A script that had to be stopped."""


class _Stop(BaseException):
    """Not an `Exception`, so that the script's own handlers let it through."""


def _script_frame(thread: int, files: Iterable[Path]) -> tuple[FrameType | None, bool]:
    """A thread's outermost frame in one of `files`, and whether the innermost is waiting for an import."""
    names, outermost, importing = {os.path.realpath(file) for file in files}, None, False
    frame = sys._current_frames().get(thread)
    while frame:
        if os.path.realpath(name := frame.f_code.co_filename) in names:
            outermost = frame
        importing |= outermost is None and name.startswith("<frozen importlib")
        frame = frame.f_back
    return outermost, importing


@contextmanager
def watching(files: Callable[[], Iterable[Path]], closing: threading.Event) -> Iterator[None]:
    """Raise `Endless` from code in `files` that runs too long within the block, or at once on `closing`."""
    thread, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        seen, since = None, 0.0
        while not done.wait(_LOOK_EVERY):
            frame, importing = _script_frame(thread, files())
            # A large library may take any time to import.
            if frame is not seen or importing:
                seen, since = frame, time.monotonic()
            if frame and (closing.is_set() or time.monotonic() - since > LONGEST_RUN):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stop))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Stop as stop:
        cause = f"still running after {LONGEST_RUN:g} seconds, so it was stopped; is there an endless loop?"
        raise Endless(cause).with_traceback(stop.__traceback__) from None
    except SystemExit as exit:
        raise InputError(f"SystemExit: {exit}").with_traceback(exit.__traceback__) from None
    finally:
        done.set()
