"""The manifest of an imported model: its schema, and its checksum."""

import json
from hashlib import sha256
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from texelier.assets.model.model import Node
from texelier.errors import InputError
from texelier.formats.gltf.json_paths import Json, parse_object
from texelier.texture import Material
from texelier.texture.pixels import MAX_SIDE
from texelier.texture.roles import Alpha, Role

VERSION = 1
Attribute = Literal["positions", "normals", "tangents", "uvs", "uvs2", "colors"]
WIDTHS: dict[Attribute, int] = {"positions": 3, "normals": 3, "tangents": 4, "uvs": 2, "uvs2": 2, "colors": 4}

_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
_Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]


class _Entry(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class TextureEntry(_Entry):
    """The blob is every level as RGBA8, largest first."""

    blob: _Hash
    width: _Side
    height: _Side
    role: Role
    alpha: Alpha
    cutoff: float
    image: str


class PrimitiveEntry(_Entry):
    """The blob is each attribute in turn as float32, then the indices as uint32, all little-endian."""

    blob: _Hash
    name: str
    vertices: int = Field(ge=1)
    triangles: int = Field(ge=1)
    attributes: list[Attribute]
    material: int = Field(ge=0)


class Manifest(_Entry):
    textures: dict[_Hash, TextureEntry]
    materials: list[Material]
    meshes: list[list[PrimitiveEntry]]
    nodes: list[Node]


def _canonical(body: Json) -> str:
    return json.dumps(body, sort_keys=True, separators=(",", ":"))


def manifest_bytes(manifest: Manifest) -> bytes:
    body = manifest.model_dump(mode="json")
    tree = {"version": VERSION, "sha256": sha256(_canonical(body).encode()).hexdigest(), **body}
    return f"{json.dumps(tree, indent=1)}\n".encode()


def parse_manifest(content: bytes) -> Manifest:
    body = parse_object(content)
    if (version := body.pop("version", None)) != VERSION:
        raise InputError(f"version: only manifests of version {VERSION} can be read, not {version!r:.40}")
    claimed = body.pop("sha256", None)
    text = _canonical(body)
    if sha256(text.encode()).hexdigest() != claimed:
        raise InputError("sha256: the manifest does not match its hash; import the model again")
    return Manifest.model_validate_json(text)
