"""`save` and `encode`: a `Texture` to any format."""

from pathlib import PurePath

import numpy as np

from texelier.files import PathLike, write_file
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba


def encode(texture: Texture, format: str = "png") -> bytes:
    """The bytes of a file in `format`."""
    from texelier.formats.png import write_png

    pixels = np.asarray(texture)
    if pixels.dtype.kind == "f":
        pixels = to_dtype(pixels, texture.role, np.uint16)
    if texture.channels == 2 and texture.role != "color":
        pixels = to_rgba(pixels, texture.role)[..., :3]
    return write_png(pixels)


def save(texture: Texture, path: PathLike) -> None:
    """Write a texture in the format that the suffix of `path` names."""
    write_file(path, encode(texture, PurePath(path).suffix[1:].lower()))
