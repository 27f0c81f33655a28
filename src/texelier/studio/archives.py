"""The zip that the editor downloads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from texelier.baking.maps import bake_on
from texelier.errors import FileError, InputError
from texelier.export import TARGETS, atlas_grid
from texelier.export.exporter import exporter_for
from texelier.field.backends.cpu import CpuBackend
from texelier.formats.writing import check_size_for
from texelier.recipes import Recipe
from texelier.sources.recipe_files import format_recipe
from texelier.studio.messages import Download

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


def make_archive(backend: CpuBackend, recipe: Recipe, order: Download) -> IO[bytes]:
    """A nameless temporary file that holds the maps and the recipe that made them."""
    if not re.fullmatch(r"\w[\w -]{0,47}", order.name):
        raise InputError("name: must be 1 to 48 letters, digits, spaces, hyphens or underscores")
    check_size_for(order.codec, order.width, order.height)
    exporter = exporter_for(order.target, format=order.format, codec=order.codec)
    maps = bake_on(backend, recipe, (order.width, order.height))
    files = exporter.encode(maps, order.name, grid=atlas_grid(recipe))
    files[f"{order.name}.toml"] = format_recipe(recipe).encode()
    try:
        file = TemporaryFile()  # noqa: SIM115 - `chunks` closes it
        with ZipFile(file, "w") as archive:
            for name in sorted(files):
                archive.writestr(name, files.pop(name))
    except OSError as error:
        raise FileError(f"cannot write the archive to a temporary file: {error.strerror}") from error
    return file


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
