"""The JSON file that lists the variants of one or more names."""

import json
import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from texelier.assets.selection import Variant
from texelier.files import read_file
from texelier.formats.gltf.json_paths import located, parse_object
from texelier.texture import Texture
from texelier.texture.codecs import find_codec
from texelier.texture.roles import Alpha, Role, Wrap

_MAX_BYTES = 16 << 20


def _inside_folder(name: str) -> str:
    path = PureWindowsPath(name)  # It splits on both kinds of slash.
    if path.anchor or ".." in path.parts or not path.parts or "\0" in name:
        raise ValueError(f"{name!r} is not a path inside the manifest's folder")
    return path.as_posix()


_Relative = Annotated[str, AfterValidator(_inside_folder)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _File(_Strict):
    file: _Relative
    format: Annotated[str, AfterValidator(lambda name: find_codec(name).name)] | None = None
    density: float | None = Field(None, gt=0, allow_inf_nan=False)


class _Entry(_Strict):
    role: Role | None = None
    wrap: Wrap | None = None
    alpha: Alpha | None = None
    cutoff: float | None = Field(None, ge=0, le=1)
    variants: list[_File]


class _Manifest(_Strict):
    version: Literal[1]
    textures: dict[_Relative, _Entry]


def read_manifest(path: Path) -> dict[Path, tuple[list[Variant], dict[str, Any]]]:
    """For each name, its variants and what their texels mean. Paths are joined to the manifest's folder."""
    content = read_file(path, _MAX_BYTES)
    with located(str(path)):
        manifest = _Manifest.model_validate(parse_object(content))
    return {
        path.parent / name: (
            [Variant(path.parent / item.file, item.format, item.density) for item in entry.variants],
            entry.model_dump(exclude={"variants"}, exclude_none=True),
        )
        for name, entry in manifest.textures.items()
    }


def manifest_text(name: str, texture: Texture, variants: Iterable[Variant]) -> str:
    files = [_File(file=os.fspath(item.file), format=item.format, density=item.density) for item in variants]
    # A PNG cannot say what its texels mean, so the manifest does.
    entry = _Entry(
        role=texture.role, wrap=texture.wrap, alpha=texture.alpha, cutoff=texture.cutoff, variants=files
    )
    return (
        json.dumps(_Manifest(version=1, textures={name: entry}).model_dump(exclude_none=True), indent=2)
        + "\n"
    )
