"""Stop a user's script that hangs, as Ctrl+C would if it ran on the main thread."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from texelier.errors import InputError

_LOOK_EVERY = 0.1


class ScriptCall(NamedTuple):
    """A script's top level, or one call into it. Bakes run compiled code, and are no part of either."""

    file: str
    line: int
    seconds: float


class ScriptHung(InputError):
    """A script that had to be stopped."""


class _Stop(BaseException):
    """Not an `Exception`, so that the script's own handlers let it through."""


def _script_frames(thread: int, files: Iterable[Path]) -> tuple[list[FrameType], bool]:
    """A thread's frames in `files`, the innermost first, and whether that one is waiting for an import."""
    names, importing = {os.path.realpath(file) for file in files}, False
    frames: list[FrameType] = []
    frame = sys._current_frames().get(thread)
    while frame:
        if os.path.realpath(name := frame.f_code.co_filename) in names:
            frames.append(frame)
        importing |= not frames and name.startswith("<frozen importlib")
        frame = frame.f_back
    return frames, importing


@contextmanager
def watching(files: Callable[[], Iterable[Path]], must_stop: Callable[[ScriptCall], bool]) -> Iterator[None]:
    """Raise `ScriptHung` from code in `files` that runs within the block, as soon as `must_stop` says so."""
    thread, done, start = threading.get_ident(), threading.Event(), time.monotonic()

    def watch() -> None:
        outermost, since = None, 0.0
        while not done.wait(_LOOK_EVERY):
            frames, importing = _script_frames(thread, files())
            if not frames:
                continue
            # A large library may take any time to import.
            if frames[-1] is not outermost or importing:
                outermost, since = frames[-1], time.monotonic()
            running = ScriptCall(frames[0].f_code.co_filename, frames[0].f_lineno, time.monotonic() - since)
            if must_stop(running) and not done.is_set():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stop))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except _Stop as stop:
        done.set()
        cause = f"stopped after {time.monotonic() - start:.0f} seconds; is there an endless loop?"
        raise ScriptHung(cause).with_traceback(stop.__traceback__) from None
    except SystemExit as exit:
        raise InputError(f"SystemExit: {exit}").with_traceback(exit.__traceback__) from None
    finally:
        done.set()
        watcher.join()
