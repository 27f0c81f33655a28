"""The zip that the editor downloads."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from texelier.baking.maps import bake_on
from texelier.catalog.recipe_files import save_recipe
from texelier.errors import InputError
from texelier.export import TARGETS, Exporter, atlas_grid
from texelier.field.backends.cpu import CpuBackend
from texelier.formats.writing import check_options, check_size_for, save_maps
from texelier.recipes import Recipe
from texelier.studio.messages import Download
from texelier.texture import Maps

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


def _writer(recipe: Recipe, order: Download) -> Callable[[Maps, Path], object]:
    """Checks the order, so that a bad one is refused before its bake."""
    if not re.fullmatch(r"\w[\w -]{0,47}", order.name):
        raise InputError("name: must be 1 to 48 letters, digits, spaces, hyphens or underscores")
    check_size_for(order.codec, order.width, order.height)
    if order.target is None:
        format = order.format or "png"
        check_options(format, order.codec)
        return lambda maps, folder: save_maps(maps, folder, order.name, format, codec=order.codec)
    exporter = Exporter(order.target, format=order.format, codec=order.codec)
    return lambda maps, folder: exporter.write(maps, folder, order.name, grid=atlas_grid(recipe))


def make_archive(backend: CpuBackend, recipe: Recipe, order: Download) -> IO[bytes]:
    """A nameless temporary file that holds the maps and the recipe that made them."""
    write = _writer(recipe, order)
    with TemporaryDirectory(prefix="texelier-") as temporary:
        folder = Path(temporary)
        write(bake_on(backend, recipe, (order.width, order.height)), folder)
        save_recipe(recipe, folder / f"{order.name}.toml")
        file = TemporaryFile()  # noqa: SIM115 - `chunks` closes it
        with ZipFile(file, "w") as archive:
            for path in sorted(folder.iterdir()):
                archive.write(path, path.name)
    return file


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
