"""The typed model of a texture, and the pixel operations on it."""

from texelier.texture import pixels
from texelier.texture.maps import Maps
from texelier.texture.texture import Texture

__all__ = ["Maps", "Texture", "pixels"]
