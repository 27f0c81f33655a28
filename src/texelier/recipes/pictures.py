"""`Picture`: an image as the value of a parameter, known by the digest of its content."""

import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic_core import core_schema

from texelier.errors import InputError
from texelier.files import read_file
from texelier.recipes.paths import located
from texelier.recipes.sampling import Form, mip_atlas
from texelier.texture import Texture
from texelier.texture.channels import has_transparency, to_dtype, to_rgba
from texelier.texture.pixels import from_unit, to_unit

PictureRole = Literal["color", "data"]

LARGEST_PICTURE = 8192

_decoded: WeakValueDictionary[str, "_Texels"] = WeakValueDictionary()


def _grey(texture: Texture) -> NDArray[np.uint16]:
    """The stored values, times alpha. A black shape on a clear ground is its alpha."""
    level = texture.levels[0]
    if level.shape[2] == 1:
        return from_unit(to_unit(level), np.uint16)
    rgba = to_rgba(level, texture.role)
    grey, alpha = to_unit(rgba[..., :3]).mean(axis=2, keepdims=True), to_unit(rgba[..., 3:])
    shown = grey * alpha
    return from_unit(shown if shown.any() or alpha.min() == 1 else alpha, np.uint16)


class _Texels:
    """sRGB RGBA8 for a colour, and 16-bit grey for data."""

    def __init__(self, texture: Texture, role: PictureRole) -> None:
        if max(texture.width, texture.height) > LARGEST_PICTURE:
            size = f"{texture.width}×{texture.height}"
            raise InputError(f"an image in a recipe may be {LARGEST_PICTURE} texels a side, not {size}")
        texture._need_flat("an image in a recipe")
        plain = texture
        if texture.compressed:
            from texelier.formats import decompress

            plain = decompress(texture)
        if role == "color":
            self.texture = Texture(to_dtype(to_rgba(plain.levels[0], "color"), "color", np.uint8))
        else:
            self.texture = Texture(_grey(plain), "data")
        self.is_cutout = role == "color" and has_transparency(self.texture.levels[0], role)

    @cached_property
    def atlas(self) -> NDArray[Any]:
        return mip_atlas(self.texture.with_mips().levels)


class Picture:
    """The value of a `param.image`. Give the parameter a path or a `Texture`."""

    def __init__(self, digest: str, path: Path | None, texels: _Texels) -> None:
        self._digest, self._path, self._texels = digest, path, texels

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"Picture({str(self)!r})"

    def __str__(self) -> str:
        return str(self._path or "none" * (self._digest == _BLANK) or f"a texture ({self._digest[:8]})")

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.any_schema(serialization=core_schema.to_string_ser_schema(when_used="json"))


_BLANK = "blank"


def blank(role: PictureRole) -> Picture:
    """What stands in for no image: plain white."""
    return Picture(_BLANK, None, _Texels(Texture(np.full((1, 1), 255, np.uint8)), role))


def is_blank(picture: Picture) -> bool:
    return picture._digest == _BLANK


def as_picture(value: object, role: PictureRole) -> Picture:
    if isinstance(value, Picture):
        return value
    if value is None or (isinstance(value, str) and value.strip().lower() in ("", "none")):
        return blank(role)
    if isinstance(value, Texture):
        shape = repr((role, value.role, value.compressed, value.levels[0].shape, value.levels[0].dtype.name))
        digest = hashlib.sha256(shape.encode() + value.levels[0].tobytes()).hexdigest()
        return Picture(digest, None, _Texels(value, role))
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"must be the path of an image, or a Texture, not {value!r:.60}")
    from texelier.formats.stored import MAX_FILE_BYTES

    path = located(value)
    return decoded_picture(read_file(path, MAX_FILE_BYTES), role, path)


def decoded_picture(content: bytes, role: PictureRole, path: Path) -> Picture:
    """The picture in a file that has been read."""
    from texelier.formats.reading import load

    digest = hashlib.sha256(role.encode() + content).hexdigest()
    if (texels := _decoded.get(digest)) is None:
        # Only a container may say that its channels are not a colour's.
        is_container = path.suffix.lower() in (".ktx2", ".dds")
        texture = load(content, None if is_container else "color", name=str(path))
        texels = _decoded[digest] = _Texels(texture, role)
    return Picture(digest, path, texels)


def picture_form(picture: Picture) -> Form:
    return "blank" if is_blank(picture) else "cutout" if picture._texels.is_cutout else "opaque"


def picture_size(picture: Picture) -> tuple[int, int]:
    return picture._texels.texture.width, picture._texels.texture.height


def picture_variables(picture: Picture, name: str) -> dict[str, Any]:
    """What the `Sampler` of that name reads."""
    width, height = picture_size(picture)
    return {name: picture._texels.atlas, f"{name}.columns": width, f"{name}.rows": height}
