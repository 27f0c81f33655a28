"""Reading and writing whole files, with errors that name them."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from texelier.errors import FileError, InputError

PathLike = str | os.PathLike[str]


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
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    raise InputError(f"{path} is larger than the limit of {limit:,} bytes")


def make_folder(path: PathLike) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise FileError(f"cannot make the folder {path}: {cause}") from error
    return Path(path)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary path to write, which becomes `path` only if the block succeeds."""
    target = Path(path)
    temporary = make_folder(target.parent) / f".{uuid.uuid4().hex[:12]}.partial"
    try:
        yield temporary
        temporary.replace(target)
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
