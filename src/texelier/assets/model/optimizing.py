"""`optimize_model`: a glTF file with smaller textures."""

from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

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


def _files(writer: Writer, target: Path, other_chunks: bytes) -> dict[Path, bytes]:
    if target.suffix.lower() == ".glb":
        return {target: pack(writer.tree, writer.binary, other_chunks)}
    sidecars = {}
    if writer.binary:
        # Named by its hash, it cannot replace a file that the source or another model still needs.
        name = f"{target.stem}.{sha256(writer.binary).hexdigest()[:8]}.bin"
        writer.tree["buffers"][0]["uri"] = quote(name)
        sidecars[target.with_name(name)] = bytes(writer.binary)
    return sidecars | {target: json_bytes(writer.tree)}


def recoding_for(
    format: Format | None = None,
    max_size: int | None = None,
    quality: Quality = "default",
    codec: str | None = None,
    threads: int | None = None,
) -> Recoding:
    return Recoding(format or ("basis" if codec else "auto"), max_size, quality, codec, threads)


def optimize(
    source: Source,
    target: Path,
    recoding: Recoding,
    limits: Limits,
    root: PathLike | None,
    progress: Progress = iter,
) -> dict[str, Any]:
    if target.suffix.lower() not in (".glb", ".gltf"):
        raise InputError(f"cannot tell what to write {target} as; end its name with .glb or .gltf")
    document = Document(source, limits, root)
    writer, report = shrink(document, recoding, progress)
    files = _files(writer, target, document.other_chunks)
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
) -> dict[str, Any]:
    """Write a `.glb` or `.gltf` whose images are distinct, at most `max_size` a side, and coded by role.

    `format` is `auto`, `keep`, `png`, `jpeg`, `webp` or `basis`; a `codec`, `uastc` or `etc1s`, implies the
    last. The result gives file and GPU bytes before and after.
    """
    recoding = recoding_for(format, max_size, quality, codec, threads)
    return optimize(source, Path(path), recoding, limits or Limits(), root)
