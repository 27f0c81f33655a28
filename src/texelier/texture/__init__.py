"""The typed model of a texture, and the pixel operations on it."""

from texelier.texture import pixels
from texelier.texture.codecs import level_bytes
from texelier.texture.maps import Maps
from texelier.texture.material import Material, TextureRef, UVTransform
from texelier.texture.mesh import Mesh
from texelier.texture.sampler import Sampler
from texelier.texture.texture import Texture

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
