"""Temporary files for OpenImageIO, which opens paths only and copes badly with a full disk."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from texelier.errors import FileError
from texelier.formats.image_threads import delaying_forks

_PROBE_BLOCK = 1 << 20


@contextmanager
def scratch_file(format: str) -> Iterator[Path]:
    """A path whose suffix picks the reader or writer. An `OSError` in the block is blamed on the folder."""
    place = ""
    try:
        with delaying_forks(), TemporaryDirectory(prefix="texelier-") as folder:
            place = f" in {Path(folder).parent}"
            yield Path(folder) / f"image.{format}"
    except FileError:
        raise
    except OSError as error:
        raise FileError(
            f"cannot write a temporary file{place}: {error.strerror}; free some space, or set TMPDIR"
        ) from error


def check_room(path: Path, nbytes: int) -> None:
    """Raise `OSError` unless a file of `nbytes` fits at `path`."""
    if shutil.disk_usage(path.parent).free < nbytes:
        raise OSError(errno.ENOSPC, f"it may need {nbytes:,} bytes, and fewer are free")
    # Only writing reveals a quota. Half is written, so that the test itself starves no other writer.
    block = os.urandom(min(nbytes // 2, _PROBE_BLOCK))
    with path.open("wb") as file:
        file.writelines([block] * (nbytes // 2 // len(block)))
        file.truncate(nbytes)
    path.unlink()


def truncated(format: str) -> OSError:
    """The error for a file that its writer left unfinished."""
    return OSError(errno.ENOSPC, f"the {format.upper()} data was cut off")
