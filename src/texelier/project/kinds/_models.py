"""The options and input files that every item with a model has."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from texelier.assets.model import Limits
from texelier.assets.model.importing import limits_for
from texelier.assets.model.opening import sidecars
from texelier.errors import check_choice
from texelier.formats.gltf.document import Document
from texelier.project.entries import relative
from texelier.project.schema import Options


def limits_of(options: Options) -> Limits:
    changes = {name.lower().replace("-", "_"): value for name, value in options.get("limit", {}).items()}
    for name in changes:
        check_choice("limit", name, (field.name for field in fields(Limits)))
    return replace(limits_for(options.get("strict", False), None), **changes)


def reading(options: Options, root: Path) -> dict[str, Any]:
    """The `limits` and `root` arguments of whatever opens the model."""
    return {"limits": limits_of(options), "root": root / options["root"] if "root" in options else None}


def _sidecar_name(uri: str, path: Path, source: str, root: Path) -> str:
    """The path as the model spells it, which also leads to the file where links were not copied."""
    names = [relative(Path(source).parent / name.replace("\\", "/"), root) for name in (unquote(uri), uri)]
    return next((name for name in names if (root / name).resolve() == path), relative(path, root))


def model_inputs(source: str, document: Document, root: Path) -> list[str]:
    names = [_sidecar_name(uri, path, source, root) for uri, path in sidecars(document).items()]
    return list(dict.fromkeys([source, *names]))
