"""Recoding a model's image safely: palettes and pixel art stay exact, and files do not grow needlessly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from texelier.formats.compression import uses_alpha
from texelier.formats.gltf.image_files import palette_png
from texelier.formats.gltf.images import EncodedImage, ImageFormat, Preparation, measure
from texelier.formats.gltf.recoding import Recoding, is_lossy, rgba8
from texelier.formats.gltf.single_texels import palette_of
from texelier.texture import Texture
from texelier.texture.resizing import resize
from texelier.texture.roles import Wrap

_TINY_TEXELS, _SMALL_TEXELS, _FEWEST_SWATCHES = 32 * 32, 128 * 128, 8
_VISIBLE_ERROR = 24
_LOWER_FIDELITIES = (80, 70, 60, 50, 40, 30, 20, 10, 5)
# So few bytes are the difference between two writers' headers, and are not worth a worse filter.
_HEADER_BYTES = 128


@dataclass(frozen=True)
class Recoded:
    image: EncodedImage
    note: str = ""
    """Why it is not simply what the options ask for, or what they have cost."""
    harmed: bool = False


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


def _merged(uses: Sequence[Preparation]) -> Preparation:
    """One preparation that serves them all. Alpha stays if any of them reads it."""
    with_alpha = {use for use in uses if use.alpha != "opaque"}
    if len(with_alpha) < 2:
        return next(iter(with_alpha), uses[0])
    return Preparation(uses[0].role, "data" if any(use.alpha == "data" for use in uses) else "straight")


class _Job:
    def __init__(
        self, recoding: Recoding, image: EncodedImage, uses: Sequence[Preparation], wrap: Wrap
    ) -> None:
        self.recoding, self.source = recoding, image
        self.texture = image.decode(_merged(uses), wrap)
        self.shows_clear = any(use.role != "color" or use.alpha in ("opaque", "data") for use in uses)
        self.size = recoding.size_for(image.width, image.height, "png")
        self.resized = self.size != (image.width, image.height)
        self.was_lossy = image.format in ("jpeg", "basis")
        self.palette = None if self.was_lossy else palette_of(rgba8(self.texture))

    def _nearest_resized(self) -> Texture:
        """Resized by taking the nearest texel, so that no new colour appears."""
        pixels = self.texture.levels[0]
        rows, columns = (
            (2 * np.arange(new) + 1) * old // (2 * new)
            for new, old in zip(reversed(self.size), pixels.shape, strict=False)
        )
        return self.texture._with_levels([pixels[rows[:, None], columns]])

    def _spoils_palette(self, result: EncodedImage) -> bool:
        """Whether this is a small chart of colours, and some of them have visibly changed."""
        texels = self.source.width * self.source.height
        if self.palette is None or len(self.palette) < _FEWEST_SWATCHES or texels > _SMALL_TEXELS:
            return False
        decoded = result.decode(Preparation(self.texture.role, self.texture.alpha), self.texture.wrap)
        before, after = (rgba8(resize(texture, self.size)).astype(int) for texture in (self.texture, decoded))
        return bool(np.abs(after - before).max() > _VISIBLE_ERROR)

    def _lossless(self, texture: Texture, wanted: ImageFormat) -> EncodedImage:
        # Lossless WebP clears the other channels where alpha is 0.
        clear = uses_alpha(texture) and not texture.levels[0][..., -1].all()
        return self.recoding.file(texture, "webp" if wanted == "webp" and not clear else "png", lossless=True)

    def _first_choice(self, format: ImageFormat, reason: str) -> Recoded:
        recoding, source = self.recoding, self.source
        if reason and self.resized:
            note = f"it is resized as asked, though its single texels matter: {reason}"
            if self.was_lossy:
                return Recoded(recoding.encode(self.texture, source.format, self.shows_clear), note, True)
            texture = resize(self.texture, self.size) if self.palette is None else self._nearest_resized()
            return Recoded(self._lossless(texture, format), note, True)
        if not is_lossy(format, self.texture.role):
            return Recoded(recoding.encode(self.texture, source.format, self.shows_clear))

        is_tiny = not self.was_lossy and source.width * source.height <= _TINY_TEXELS
        if not reason and recoding.format not in ("jpeg", "basis"):
            reason = "it has few colours" if self.palette is not None else "it is tiny" * is_tiny
        if not reason:
            result = recoding.encode(self.texture, source.format, self.shows_clear)
            if not self._spoils_palette(result):
                return Recoded(result)
            reason = f"it is a palette, whose colours {format} would change"
        return Recoded(
            self._lossless(resize(self.texture, self.size), format), f"it is coded without loss, as {reason}"
        )

    def _is_demanded(self, result: EncodedImage) -> bool:
        """Whether the format that was asked for rules out the source's file."""
        asked, present = self.recoding.format, self.source.format
        if asked in ("auto", "keep", present) and not self.recoding.codec:
            return False
        # WebP is asked for only to save bytes, and any reader of it also reads PNG and JPEG.
        return result.format == asked != "webp" or (present in ("webp", "basis") and asked != "basis")

    def _other_choices(self, first: EncodedImage, reason: str) -> Iterator[Recoded]:
        """What to try when the first choice is larger than the source, best first."""
        texture, recoding = resize(self.texture, self.size), self.recoding
        if first.format != "png" and not self.was_lossy and (self.resized or first.format == "webp"):
            yield Recoded(self._lossless(texture, first.format))
        if not self.resized:
            return
        may_lose = self.was_lossy or not (reason or self.palette is not None)
        format = "jpeg" if self.source.format == "jpeg" and texture.role != "color" else first.format
        if format in ("jpeg", "webp") and may_lose and is_lossy(format, texture.role):
            for fidelity in _LOWER_FIDELITIES:
                note = f"its quality is {fidelity}, to save bytes"
                yield Recoded(recoding.file(texture, format, fidelity=fidelity), note)
        if self.palette is not None and len(first.content) > len(self.source.content) + _HEADER_BYTES:
            file = measure(palette_png(rgba8(self._nearest_resized()), self.palette))
            yield Recoded(file, "it keeps its palette and is resized unfiltered, to save bytes")

    def run(self, reason: str) -> Recoded:
        source, asked = self.source, self.recoding.format
        first = self._first_choice(
            self.recoding.format_for(self.texture, source.format, self.shows_clear), reason
        )
        if (growth := len(first.image.content) - len(source.content)) < 0:
            return first
        if self._is_demanded(first.image):
            return replace(first, note=first.note or f"it grows, as {asked} was asked for")
        best = first
        for other in self._other_choices(first.image, reason):
            if len(other.image.content) < len(best.image.content):
                best = replace(first, image=other.image, note=_joined(first.note, other.note))
            if (growth := len(best.image.content) - len(source.content)) < 0:
                return best
        if not self.resized:
            would_differ = first.image.format != source.format
            return Recoded(source, first.note or f"{first.image.format} would be larger" * would_differ)
        note = _joined(best.note, f"at its new size it takes {growth:,} more bytes")
        return Recoded(best.image, note, best.harmed or growth > _HEADER_BYTES)


def recode(
    recoding: Recoding, image: EncodedImage, uses: Sequence[Preparation], wrap: Wrap, reason: str = ""
) -> Recoded:
    """A new file for uses that share a role, or `image` itself where that would gain nothing.

    A `reason` is the evidence in the model that the image's exact texels matter.
    """
    fits = recoding.size_for(image.width, image.height, image.format) == (image.width, image.height)
    stays = recoding.format in ("auto", "keep", image.format) and recoding.codec is None
    if fits and stays and (image.format != "png" or recoding.format == "keep"):
        return Recoded(image)
    return _Job(recoding, image, uses, wrap).run(reason)
