"""`NAME.material.json`: what a material's images cannot say about it."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from texelier.errors import InputError, check_choice
from texelier.files import read_file
from texelier.formats.gltf.json_paths import located, parse_object
from texelier.texture import Maps
from texelier.texture.channel_table import EXTRAS
from texelier.texture.maps import factors_of
from texelier.texture.roles import Alpha, Wrap

SUFFIX = ".material.json"
VERSION = 1
_LARGEST_FILE = 1 << 20

_Side = Annotated[float, Field(gt=0)]


class Settings(BaseModel):
    """A value that is None is inferred from the images."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    tile: tuple[_Side, _Side] | None = None
    depth: float | None = None
    """Metres from black to white in the height map."""
    emissive_strength: float = Field(default=1.0, ge=0)
    wrap: Wrap | None = None
    alpha: Alpha | None = None
    cutoff: float | None = Field(default=None, ge=0, le=1)
    factors: dict[str, Any] = {}


def material_json(maps: Maps) -> str:
    settings = {
        "version": VERSION,
        "tile": list(map(float, maps.tile)),
        "depth": float(f"{maps.height_scale * maps.tile[0]:.7g}"),
        "emissive_strength": float(maps.emissive_strength),
        "wrap": maps.albedo.wrap,
        "alpha": maps.albedo.alpha,
        "cutoff": float(maps.albedo.cutoff),
        "factors": factors_of(maps),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in settings.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_settings(path: Path) -> Settings:
    content = read_file(path, _LARGEST_FILE)
    with located(str(path)):
        tree = parse_object(content)
        if (version := tree.pop("version", None)) != VERSION:
            raise InputError(f"version: this Texelier reads version {VERSION}, not {version!r:.40}")
        settings = Settings.model_validate(tree)
        for name in settings.factors:
            check_choice("factor", name, EXTRAS)
        return settings
