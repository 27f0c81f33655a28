"""The files that the editor downloads."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from texelier.baking.maps import bake_and_advise
from texelier.errors import FileError, InputError
from texelier.export import TARGETS, atlas_grid
from texelier.export.exporter import Exporter, exporter_for
from texelier.field.backends.cpu import CpuBackend
from texelier.formats.parallel import cancellable
from texelier.formats.writing import check_size_for
from texelier.recipes.paths import relative_to
from texelier.sources.stack_files import marks_as_letters
from texelier.studio.bundles import Bundle
from texelier.studio.messages import Choices
from texelier.studio.uploads import file_name

_CHUNK_BYTES = 1 << 20
_FORMATS = {"png": "PNG", "ktx2": "KTX2, with mips", "dds": "DDS, with mips"}
_DESKTOP = {"": "None", "auto": "Best BC for each map (desktop)", "bc7": "BC7", "bc3": "BC3", "bc1": "BC1"}
_MOBILE = {"astc4x4": "ASTC 4×4 (mobile)", "astc8x8": "ASTC 8×8", "etc2": "ETC2"}
_CODECS = {"png": {"": "Lossless"}, "ktx2": _DESKTOP | _MOBILE, "dds": _DESKTOP}
_GLB_CODECS = _CODECS | {"ktx2": {"uastc": "Basis UASTC", "etc1s": "Basis ETC1S (smaller)"}}


def _formats(formats: Iterable[str], codecs: Mapping[str, Mapping[str, str]]) -> dict[str, Any]:
    return {format: {"title": _FORMATS[format], "codecs": codecs[format]} for format in formats}


def choices() -> dict[str, Any]:
    """What the download form offers: targets, their formats, and those formats' codecs. No name is none."""
    offered = {"": {"title": "None: plain maps", "about": "", "formats": _formats(_FORMATS, _CODECS)}}
    for name, target in TARGETS.items():
        title, _, about = target.description.partition(": ")
        formats = _formats(target.formats, _GLB_CODECS if target.is_glb else _CODECS)
        offered[name] = {"title": title, "about": about, "formats": formats}
    return offered


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w -]{0,47}", marks_as_letters(name)):
        raise InputError("name: must be 1 to 48 letters, digits, spaces, hyphens or underscores")


def checked_exporter(choices: Choices) -> Exporter:
    _check_name(choices.name)
    check_size_for(choices.codec, choices.width, choices.height)
    return exporter_for(choices.target, format=choices.format, codec=choices.codec)


def _zipped(files: Iterable[tuple[str, bytes]], check_wanted: Callable[[], None] = lambda: None) -> IO[bytes]:
    """A nameless temporary file."""
    try:
        with ExitStack() as on_failure:
            with ZipFile(file := on_failure.enter_context(TemporaryFile()), "w") as archive:
                for name, content in files:
                    check_wanted()
                    archive.writestr(name, content)
            on_failure.pop_all()  # `chunks` closes it.
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"cannot write the archive to a temporary file: {error.strerror}") from error
    return file


def _recipe_files(bundle: Bundle, name: str) -> Iterator[tuple[str, bytes]]:
    yield name, bundle.text(Path(name).suffix).encode()
    for file, content in bundle.images().items():
        yield relative_to(file, bundle.folder), content()


def recipe_download(bundle: Bundle, name: str, suffix: str) -> tuple[str, IO[bytes]]:
    """The name and the content of a recipe file, or of a zip if it has images."""
    name = file_name(name + suffix)
    if bundle.images():
        return f"{Path(name).stem}.zip", _zipped(_recipe_files(bundle, name))
    return name, BytesIO(bundle.text(suffix).encode())


def make_archive(backend: CpuBackend, bundle: Bundle, choices: Choices) -> IO[bytes]:
    """The maps, and the recipe that made them with its images. Cancelling `backend` stops all the work."""
    exporter, recipe = checked_exporter(choices), bundle.recipe
    maps = bake_and_advise(backend, recipe, (choices.width, choices.height))
    with cancellable(backend._check_wanted):
        files = exporter.encode(maps, choices.name, grid=atlas_grid(recipe))
    encoded = ((name, files.pop(name)) for name in sorted(files))
    return _zipped(chain(encoded, _recipe_files(bundle, f"{choices.name}.toml")), backend._check_wanted)


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
