"""Choosing a glTF image's format, size and fidelity by its role."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from texelier.errors import InputError, check_choice
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS, uses_alpha
from texelier.formats.gltf.images import EncodedImage, ImageFormat, Preparation, measure
from texelier.formats.writing import encode
from texelier.texture import Texture
from texelier.texture.resizing import resize
from texelier.texture.roles import Wrap

Format = Literal["auto", "keep", "png", "jpeg", "webp", "basis"]

_BLOCK = 4
# Normals and parameters show a codec's errors as bumps and blotches, so they get its next better quality.
_FINER: dict[Quality, Quality] = {"fast": "default", "default": "best", "best": "best"}


@dataclass(frozen=True)
class Recoding:
    """What to make of every image. `codec` picks one Basis codec for all roles."""

    format: Format = "auto"
    max_size: int | None = None
    quality: Quality = "default"
    codec: str | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        check_choice("format", self.format, get_args(Format))
        check_choice("quality", self.quality, get_args(Quality))
        if self.codec is not None:
            check_choice("glTF codec", self.codec, BASIS_CODECS)
            if self.format != "basis":
                raise InputError(f"the codec {self.codec} is for the format basis, not {self.format}")
        least = _BLOCK if self.format == "basis" else 1
        if self.max_size is not None and not (isinstance(self.max_size, int) and self.max_size >= least):
            raise InputError(
                f"the largest size must be a whole number from {least} up, not {self.max_size!r}"
            )

    def _format(self, texture: Texture, present: ImageFormat, shows_clear: bool) -> ImageFormat:
        if self.format == "keep" or (self.format == "auto" and present != "png"):
            format = present
        elif self.format == "auto":
            format = "jpeg" if texture.role == "color" else "png"
        else:
            format = self.format
        # JPEG has no alpha, and WebP clears the other channels where it is 0.
        loses = format == "jpeg" or (format == "webp" and shows_clear)
        return "png" if loses and uses_alpha(texture) else format

    def _size(self, width: int, height: int, format: ImageFormat) -> tuple[int, int]:
        step = _BLOCK if format == "basis" else 1
        cap = self.max_size or max(width, height) + step
        scale = min(1, cap / max(width, height))
        wide, high = (max(1, min(round(side * scale / step), cap // step)) * step for side in (width, height))
        return wide, high

    def _file(self, texture: Texture, format: ImageFormat, present: ImageFormat) -> bytes:
        color = texture.role == "color"
        if format == "basis":
            codec = self.codec or ("etc1s" if color else "uastc")
            return encode(
                texture.with_mips(), "ktx2", codec=codec, quality=self.quality, threads=self.threads
            )
        if texture.channels == 4 and not uses_alpha(texture):
            texture = texture._with_levels([texture.levels[0][..., :3]])
        lossy = format == "jpeg" or (format == "webp" and color)
        quality = self.quality if lossy and (color or present == "jpeg") else _FINER[self.quality]
        return encode(texture, format, quality=quality, lossy=lossy)

    def encode(
        self, texture: Texture, present: ImageFormat = "png", shows_clear: bool = False
    ) -> EncodedImage:
        """A file of `texture`, which came from one in the format `present`.

        `shows_clear` says that some use reads the other channels even where alpha is 0.
        """
        format = self._format(texture, present, shows_clear)
        resized = resize(texture, self._size(texture.width, texture.height, format))
        return measure(self._file(resized, format, present))

    def recode(self, image: EncodedImage, uses: Sequence[Preparation], wrap: Wrap) -> EncodedImage:
        """A new file for uses that share a role, or `image` itself where that would gain nothing."""
        size = image.width, image.height
        fits = self._size(*size, image.format) == size
        stays = self.format in ("auto", "keep", image.format) and self.codec is None
        if fits and stays and (image.format != "png" or self.format == "keep"):
            return image
        color = uses[0].role == "color"
        shows_clear = not color or any(use.alpha == "opaque" for use in uses)
        result = self.encode(image.decode(_merged(uses), wrap), image.format, shows_clear)
        # Without loss, a JPEG's own noise takes more bytes than the JPEG did.
        inflated = (image.format, result.format) == ("jpeg", "webp") and not color
        optional = stays or inflated or result.format == image.format == "png"
        return image if fits and optional and len(result.content) >= len(image.content) else result


def _merged(uses: Sequence[Preparation]) -> Preparation:
    """One preparation that serves them all. Alpha stays if any of them reads it."""
    with_alpha = {use for use in uses if use.alpha != "opaque"}
    return Preparation(uses[0].role) if len(with_alpha) > 1 else next(iter(with_alpha), uses[0])
