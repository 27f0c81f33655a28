"""Reading and writing whole files, with errors that name them."""

import errno
import os
import re
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from texelier.errors import FileError, InputError

PathLike = str | os.PathLike[str]

_ON_WINDOWS = sys.platform == "win32"
_WINDOWS_NAME_FAULTS = {
    r'[<>:"|?*\x00-\x1f]': 'cannot hold any of < > : " | ? * or a control character',
    r"[^.][. ]+$": "cannot end with a dot or a space",
    r"(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)": "like that stands for a device",
}
_WINDOWS_TICKS_TO_1970 = 11_644_473_600 * 10**7
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


def cache_folder() -> Path:
    """Where results that can be made again are kept between runs."""
    return Path(os.environ.get("TEXELIER_CACHE_DIR") or user_cache_path("texelier", appauthor=False))


def read_file(path: PathLike, limit: int) -> bytes:
    """The bytes of a file, refused unread if there are more than `limit`."""
    try:
        size = Path(path).stat().st_size
        if size <= limit:
            with Path(path).open("rb") as file:
                # A pipe or device reports no size, so the read is bounded too.
                content = file.read(size or limit + 1)
            if len(content) <= limit:
                return content
    except OSError as error:
        # Windows words these in its own way, and says of a folder only that access is denied.
        code = errno.EISDIR if os.path.isdir(path) else error.errno  # noqa: PTH112
        raise FileError(f"cannot read {path}: {os.strerror(code) if code else error}") from error
    raise InputError(f"{path} is larger than the limit of {limit:,} bytes")


def change_time_ns(path: PathLike, facts: os.stat_result) -> int:
    """When a file last changed, even if its modification time was put back. `facts` is its `stat`."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # There `st_ctime` is when it was made. FILE_BASIC_INFO has the change time fourth.
        times = (ctypes.c_int64 * 5)()
        with Path(path).open("rb", buffering=0) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ctypes.windll.kernel32.GetFileInformationByHandleEx(handle, 0, times, ctypes.sizeof(times))
        # FAT keeps none, and gives 0.
        return (times[3] - _WINDOWS_TICKS_TO_1970) * 100 if times[3] else facts.st_mtime_ns
    return facts.st_ctime_ns


def _check_names(path: PathLike, action: str) -> None:
    """Windows would take such a name for a device, a hidden stream of another file, or another name."""
    if _ON_WINDOWS:
        for name in Path(path).parts[bool(Path(path).anchor) :]:
            for pattern, fault in _WINDOWS_NAME_FAULTS.items():
                if re.search(pattern, name):
                    raise FileError(f"cannot {action} {path}: on Windows a name {fault}")


def make_folder(path: PathLike) -> Path:
    _check_names(path, "make the folder")
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise FileError(f"cannot make the folder {path}: {cause}") from error
    return Path(path)


def move_into_place(finished: Path, target: Path) -> None:
    """Rename a file over `target`. Windows refuses while either is open, as virus scanners briefly do."""
    for pause in _RETRY_SECONDS if _ON_WINDOWS else ():
        with suppress(PermissionError):
            finished.replace(target)
            return
        time.sleep(pause)
    try:
        finished.replace(target)
    except OSError as error:
        held = _ON_WINDOWS and isinstance(error, PermissionError) and target.is_file()
        cause = "it is open in another program, or read-only" if held else error.strerror
        raise FileError(f"cannot write {target}: {cause}") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary path to write, which becomes `path` only if the block succeeds."""
    target = Path(path)
    _check_names(target, "write")
    temporary = make_folder(target.parent) / f".{uuid.uuid4().hex[:12]}.partial"
    try:
        yield temporary
        move_into_place(temporary, target)
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"cannot write {target}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_file(path: PathLike, content: bytes) -> None:
    """Write all of `content` or nothing."""
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def file_stamp(path: Path) -> tuple[int, int] | None:
    """What changes when a file is written. None if it cannot be seen."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
