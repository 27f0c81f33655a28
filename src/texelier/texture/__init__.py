"""The typed model of a texture, and the pixel operations on it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from texelier.texture import pixels
from texelier.texture.codecs import level_bytes
from texelier.texture.maps import Maps
from texelier.texture.texture import Texture

if TYPE_CHECKING:
    from texelier.texture.material import Material, TextureRef, UVTransform
    from texelier.texture.mesh import Mesh
    from texelier.texture.sampler import Sampler

# A bake needs none of these, so they load on first use.
_HOMES = {
    "Material": "material",
    "Mesh": "mesh",
    "Sampler": "sampler",
    "TextureRef": "material",
    "UVTransform": "material",
}

__all__ = [
    "Maps",
    "Material",
    "Mesh",
    "Sampler",
    "Texture",
    "TextureRef",
    "UVTransform",
    "level_bytes",
    "pixels",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
