"""The zip that the editor downloads."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from texelier.baking.maps import bake_on
from texelier.catalog.recipe_files import save_recipe
from texelier.errors import InputError
from texelier.field.backends.cpu import CpuBackend
from texelier.formats.writing import check_options, check_size_for, save_maps
from texelier.recipes import Recipe
from texelier.studio.messages import Download

_CHUNK_BYTES = 1 << 20
_FORMATS = {"png": "PNG", "ktx2": "KTX2, with mips", "dds": "DDS, with mips"}
_DESKTOP = {"": "None", "auto": "Best BC for each map (desktop)", "bc7": "BC7", "bc3": "BC3", "bc1": "BC1"}
_MOBILE = {"astc4x4": "ASTC 4×4 (mobile)", "astc6x6": "ASTC 6×6", "astc8x8": "ASTC 8×8", "etc2": "ETC2"}
_CODECS = {"png": {"": "Lossless"}, "ktx2": _DESKTOP | _MOBILE, "dds": _DESKTOP}


def choices() -> dict[str, Any]:
    """What the download form offers: formats by target, and codecs by format. No name means none."""
    return {"targets": {"": {"title": "None: plain maps", "formats": _FORMATS}}, "codecs": _CODECS}


def make_archive(backend: CpuBackend, recipe: Recipe, order: Download) -> IO[bytes]:
    """A nameless temporary file that holds the maps and the recipe that made them."""
    if not re.fullmatch(r"\w[\w -]{0,63}", order.name):
        raise InputError("name: must be 1 to 64 letters, digits, spaces, hyphens or underscores")
    format = order.format or "png"
    check_options(format, order.codec)
    check_size_for(order.codec, order.width, order.height)
    maps = bake_on(backend, recipe, (order.width, order.height))
    with TemporaryDirectory(prefix="texelier-") as temporary:
        folder = Path(temporary)
        save_maps(maps, folder, order.name, format, codec=order.codec)
        save_recipe(recipe, folder / f"{order.name}.toml")
        file = TemporaryFile()  # noqa: SIM115 - `chunks` closes it
        with ZipFile(file, "w") as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
    return file


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
