"""`Asset`: the maps, file names and numbers that each engine's material writer reads."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from texelier import texture
from texelier.texture import Maps
from texelier.texture.roles import is_opacity


@dataclass(frozen=True)
class Asset:
    name: str
    maps: Maps
    images: Mapping[str, str]
    """The file name of each image that is written, by its slot in the target."""
    color_slots: Collection[str]
    """The slots whose images are sRGB."""
    guids: Mapping[str, str]
    """Unity's ids by file name, where the folder decides them."""
    codec: str | None = None

    @property
    def material(self) -> "texture.Material":
        return texture.Material.from_maps(self.maps, self.name)

    def factor(self, channel: str, slot: str = "") -> Any:
        """An extra's factor, or 1 where an image holds it: the one in `slot`, or else its own."""
        return 1.0 if (slot or channel) in self.images else getattr(self.material, channel)

    def uses(self, channel: str) -> bool:
        return getattr(self.maps, channel) is not None

    @property
    def repeats(self) -> bool:
        return self.maps.albedo.wrap == "repeat"

    @property
    def is_cutout(self) -> bool:
        """Whether the albedo's alpha masks or blends. It may also be absent, or data."""
        return is_opacity(self.maps.albedo.alpha)

    @property
    def has_relief(self) -> bool:
        """Whether to use the height map. On a cutout, parallax would drag the outline about."""
        return self.repeats and not self.is_cutout and self.maps.height_scale > 0

    @property
    def depth(self) -> float:
        """How far white lies above black in the height map, in metres."""
        return self.maps.height_scale * self.maps.tile[0]

    @property
    def parallax(self) -> float:
        """The depth in UV units. Parallax takes one for both axes, so it is true along the longer side."""
        return self.depth / max(self.maps.tile)

    @property
    def identifier(self) -> str:
        """The name in ASCII letters, digits and underscores, as MaterialX and USD want them."""
        plain = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode()
        words = "_".join(re.findall(r"[A-Za-z0-9]+", plain))
        return words if words[:1].isalpha() else f"material_{words}".rstrip("_")


def number(value: float) -> str:
    """A decimal with a point and no exponent, which every format here reads as a float."""
    return re.sub(r"(?<=\d)0+$", "", f"{value:.6f}")


def quoted(text: str) -> str:
    """A string literal for Godot, USD or YAML. Names hold no backslash and no control character."""
    return '"' + text.replace('"', '\\"') + '"'
