"""Several models at once, whether they are glTF files, imported folders or already in memory."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from texelier.assets.model.importing import plan_import
from texelier.assets.model.model import Model, Pending
from texelier.assets.model.store import SUFFIX, manifests_in, plan_load
from texelier.errors import TexelierError
from texelier.files import PathLike
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.inspection import gpu_bytes
from texelier.formats.reading import Source


def _is_imported(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX) or path.is_dir()


def is_model(path: PathLike) -> bool:
    """Whether a path names a glTF, the manifest of an imported model, or a folder that has one."""
    path = Path(path)
    return (
        bool(manifests_in(path)) if path.is_dir() else path.name.lower().endswith((".glb", ".gltf", SUFFIX))
    )


def model_files(source: PathLike, limits: Limits | None = None, root: PathLike | None = None) -> list[Path]:
    """A glTF and then all its sidecars, or an imported model's manifest."""
    path = Path(source)
    if _is_imported(path):
        return manifests_in(path) if path.is_dir() else [path]
    if not path.is_file():  # A pipe can be read only once.
        return [path]
    return [path, *sidecars(Document(source, limits or Limits(), root)).values()]


def sidecars(document: Document) -> dict[str, Path]:
    """The files that a glTF refers to, by URI."""
    uris = [buffer.uri for buffer in document.gltf.buffers] + [image.uri for image in document.gltf.images]
    found = {}
    for uri in filter(None, uris):
        # A file that cannot be read is for the import to report, and only if the model needs it.
        with suppress(TexelierError):
            found[uri] = document.sidecar_path(uri)
    return found


def _plan(source: Source | Model, strict: bool, limits: Limits, root: PathLike | None) -> Pending:
    if isinstance(source, Model):
        model, sizes = source, {key: gpu_bytes(texture) for key, texture in source.textures.items()}
        check_limit(limits, "model_bytes", sum(sizes.values()), "bytes of mip levels")
        return Pending(sizes, lambda: model)
    if isinstance(source, str | os.PathLike) and _is_imported(Path(source)):
        return plan_load(source, limits)
    return plan_import(source, strict, limits, root)


def plan_models(
    sources: Iterable[Source | Model], limits: Limits, strict: bool = False, root: PathLike | None = None
) -> list[Pending]:
    """Check each model, and all of them together, before any is decoded."""
    plans = [_plan(source, strict, limits, root) for source in sources]
    sizes = {key: size for plan in plans for key, size in plan.texture_bytes.items()}
    check_limit(limits, "catalogue_bytes", sum(sizes.values()), "bytes of mip levels in the catalogue")
    return plans


def open_model(source: Source | Model, limits: Limits | None = None, root: PathLike | None = None) -> Model:
    return _plan(source, False, limits or Limits(), root).build()
