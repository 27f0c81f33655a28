"""Choosing a glTF image's format, size and fidelity by its role."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, check_choice
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS, uses_alpha
from texelier.formats.gltf.image_files import joined_webp
from texelier.formats.gltf.images import EncodedImage, ImageFormat, measure
from texelier.formats.gltf.uses import SLOT_NAMES
from texelier.formats.writing import encode
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.resizing import resize
from texelier.texture.roles import Role

Format = Literal["auto", "keep", "png", "jpeg", "webp", "basis"]

_BLOCK = 4
# Normals and parameters show a codec's errors as bumps and blotches, so they get one quality step more.
_FINER: dict[Quality, Quality] = {"fast": "default", "default": "best", "best": "best"}


def is_lossy(format: ImageFormat, role: Role) -> bool:
    return format in ("jpeg", "basis") or (format == "webp" and role == "color")


def rgba8(texture: Texture) -> NDArray[np.uint8]:
    role = texture.role
    return to_rgba(to_dtype(texture.levels[0], role, np.uint8), role, opaque=texture.alpha == "opaque")


@dataclass(frozen=True)
class Recoding:
    """What to make of every image. `codec` picks one Basis codec for all roles."""

    format: Format = "auto"
    max_size: int | None = None
    quality: Quality = "default"
    codec: str | None = None
    threads: int | None = None
    slot_sizes: Mapping[str, int] = field(default_factory=dict)
    slot_qualities: Mapping[str, Quality] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("format", self.format, get_args(Format))
        for slot in (*self.slot_sizes, *self.slot_qualities):
            check_choice("slot", slot, SLOT_NAMES.values())
        for quality in (self.quality, *self.slot_qualities.values()):
            check_choice("quality", quality, get_args(Quality))
        if self.codec is not None:
            check_choice("glTF codec", self.codec, BASIS_CODECS)
            if self.format != "basis":
                raise InputError(f"the codec {self.codec} is for the format basis, not {self.format}")
        least = _BLOCK if self.format == "basis" else 1
        for size in (self.max_size, *self.slot_sizes.values()):
            if size is not None and not (isinstance(size, int) and size >= least):
                raise InputError(f"the largest size must be a whole number from {least} up, not {size!r}")

    def for_slots(self, slots: Collection[str]) -> Self:
        """For an image in these slots: the largest size and the best quality that any of them has."""
        sizes = [self.slot_sizes.get(slot, self.max_size) for slot in slots]
        qualities = [self.slot_qualities.get(slot, self.quality) for slot in slots]
        size = None if None in sizes else max(filter(None, sizes))
        return replace(self, max_size=size, quality=max(qualities, key=get_args(Quality).index))

    def format_for(self, texture: Texture, present: ImageFormat, shows_clear: bool) -> ImageFormat:
        if self.format == "keep" or (self.format == "auto" and present != "png"):
            format = present
        elif self.format == "auto":
            format = "jpeg" if texture.role == "color" else "png"
        else:
            format = self.format
        # JPEG has no alpha, and lossless WebP clears the other channels where it is 0.
        loses = format == "jpeg" or (format == "webp" and shows_clear)
        return "png" if loses and uses_alpha(texture) else format

    def size_for(self, width: int, height: int, format: ImageFormat) -> tuple[int, int]:
        step = _BLOCK if format == "basis" else 1
        cap = self.max_size or max(width, height) + step
        scale = min(1, cap / max(width, height))
        wide, high = (max(1, min(round(side * scale / step), cap // step)) * step for side in (width, height))
        return wide, high

    def file(
        self,
        texture: Texture,
        format: ImageFormat,
        present: ImageFormat = "png",
        lossless: bool = False,
        fidelity: int | None = None,
    ) -> EncodedImage:
        """At the texture's own size. `fidelity`, up to 100, replaces the quality of JPEG or WebP."""
        color = texture.role == "color"
        if format == "basis":
            codec, mips = self.codec or ("etc1s" if color else "uastc"), texture.with_mips()
            return measure(encode(mips, "ktx2", codec=codec, quality=self.quality, threads=self.threads))
        lossy = is_lossy(format, texture.role) and not lossless
        quality = self.quality if lossy and (color or present == "jpeg") else _FINER[self.quality]
        has_alpha, written = uses_alpha(texture), texture
        if (texture.channels == 4 and not has_alpha) or (has_alpha and lossy):
            colors = texture.levels[0][..., : 3 if texture.channels == 4 else 1]
            written = Texture.from_levels([colors], texture.role, copy=False)
        if fidelity is None:
            content = encode(written, format, quality=quality, lossy=lossy)
        else:
            from texelier.formats.images import write_image

            channels = 1 if written.channels == 1 and format == "jpeg" else 3
            content = write_image(rgba8(written)[..., :channels], format, f"{format}:{fidelity}")
        if has_alpha and lossy:
            mask = Texture.from_levels(
                [rgba8(texture) * np.array([0, 0, 0, 1], np.uint8)], "color", copy=False
            )
            content = joined_webp(content, encode(mask, "webp", lossy=True)) if uses_alpha(mask) else content
        return measure(content)

    def encode(
        self, texture: Texture, present: ImageFormat = "png", shows_clear: bool = False
    ) -> EncodedImage:
        """A file of `texture`, which came from one in the format `present`.

        `shows_clear` says that some use reads the other channels even where alpha is 0.
        """
        format = self.format_for(texture, present, shows_clear)
        return self.file(
            resize(texture, self.size_for(texture.width, texture.height, format)), format, present
        )
