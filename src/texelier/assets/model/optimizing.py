"""`optimize_model`: a glTF file with smaller textures."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic.alias_generators import to_snake

from texelier.errors import InputError
from texelier.files import PathLike, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.gltf.container import json_bytes, pack
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.limits import Limits
from texelier.formats.gltf.recoding import Format, Recoding
from texelier.formats.gltf.shrinking import Progress, shrink
from texelier.formats.gltf.writer import Writer
from texelier.formats.reading import Source

GLTF_SUFFIXES = ".glb", ".gltf"


def check_gltf_name(target: Path) -> None:
    if target.suffix.lower() not in GLTF_SUFFIXES:
        raise InputError(f"cannot tell what to write {target} as; end its name with .glb or .gltf")


def gltf_files(writer: Writer, target: Path, other_chunks: bytes) -> dict[Path, bytes]:
    if target.suffix.lower() == ".glb":
        return {target: pack(writer.tree, writer.binary, other_chunks)}
    sidecars = {}
    if writer.binary:
        # Named by its hash, it cannot replace a file that the source or another model still needs.
        name = f"{target.stem}.{sha256(writer.binary).hexdigest()[:8]}.bin"
        writer.tree["buffers"][0]["uri"] = quote(name)
        sidecars[target.with_name(name)] = bytes(writer.binary)
    return sidecars | {target: json_bytes(writer.tree)}


def _by_slot(table: Mapping[str, Any] | None) -> dict[str, Any]:
    """Slots may be spelled as glTF does, or with hyphens."""
    if not isinstance(table, Mapping | None):
        raise InputError(f"settings by slot are a table such as {{'normal': ...}}, not {table!r:.40}")
    return {to_snake(str(slot)).removesuffix("_texture"): value for slot, value in (table or {}).items()}


def recoding_for(
    format: Format | None = None,
    max_size: int | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    threads: int | None = None,
    slot_size: Mapping[str, int] | None = None,
    slot_quality: Mapping[str, Quality] | None = None,
) -> Recoding:
    format = format or ("basis" if codec else "auto")
    return Recoding(format, max_size, quality, codec, threads, _by_slot(slot_size), _by_slot(slot_quality))


def optimize(
    source: Source,
    target: Path,
    recoding: Recoding,
    limits: Limits,
    root: PathLike | None,
    progress: Progress = iter,
) -> dict[str, Any]:
    check_gltf_name(target)
    document = Document(source, limits, root)
    writer, report = shrink(document, recoding, progress)
    files = gltf_files(writer, target, document.other_chunks)
    for path, content in files.items():
        write_file(path, content)
    report["before"]["file_bytes"] = document.file_bytes
    report["after"]["file_bytes"] = sum(map(len, files.values()))
    return report


def optimize_model(
    source: Source,
    path: PathLike,
    *,
    format: Format | None = None,
    max_size: int | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    limits: Limits | None = None,
    root: PathLike | None = None,
    threads: int | None = None,
    slot_size: Mapping[str, int] | None = None,
    slot_quality: Mapping[str, Quality] | None = None,
) -> dict[str, Any]:
    """Write a `.glb` or `.gltf` whose images are distinct, at most `max_size` a side, and coded by role.

    `format` is `auto`, `keep`, `png`, `jpeg`, `webp` or `basis`; a `codec`, `uastc` or `etc1s`, implies the
    last. `slot_size` and `slot_quality` set the size and quality of slots such as `normal` or `base_color`.
    The result gives file and GPU bytes before and after.
    """
    recoding = recoding_for(format, max_size, quality, codec, threads, slot_size, slot_quality)
    return optimize(source, Path(path), recoding, limits or Limits(), root)
