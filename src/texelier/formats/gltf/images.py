"""The images of a glTF: what their headers say, and how each is prepared for a use."""

import struct
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.compression import BASIS_CODECS
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.schema import BASISU, WEBP
from texelier.formats.jpeg import jpeg_size
from texelier.formats.reading import load, sniff
from texelier.formats.stored import Storage, check_size, section
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.pixels import mip_count
from texelier.texture.roles import Alpha, Role, Wrap

ImageFormat = Literal["png", "jpeg", "webp", "basis"]

MIME_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "webp": "image/webp", "basis": "image/ktx2"}
EXTENSIONS = {"png": "", "jpeg": "", "webp": WEBP, "basis": BASISU}
"""The texture extension under which each format goes."""


@dataclass(frozen=True)
class Preparation:
    """How an image is read and filtered for one use."""

    role: Role
    alpha: Alpha = "straight"
    cutoff: float = 0.5


def chain_bytes(width: int, height: int, codec: str | None = None) -> int:
    """The bytes of a full mip chain, as RGBA8 or in a block codec."""
    return sum(Storage(codec).level_bytes(width, height, level) for level in range(mip_count(width, height)))


def with_mips(stored: NDArray[Any], preparation: Preparation) -> Texture:
    role, alpha = preparation.role, preparation.alpha
    pixels = to_rgba(to_dtype(stored, role, np.uint8), role, opaque=alpha == "opaque")
    return Texture.from_levels([pixels], role, alpha=alpha, cutoff=preparation.cutoff, copy=False).with_mips()


@dataclass(frozen=True)
class EncodedImage:
    """An image file that has been measured but not decoded."""

    content: bytes | memoryview
    format: ImageFormat
    width: int
    height: int
    digest: str

    def decode(self, preparation: Preparation, wrap: Wrap = "repeat") -> Texture:
        """Level 0 as the file stores it. glTF ignores EXIF rotation and colour profiles."""
        meaning = preparation.role, wrap
        texture = load(
            self.content, *meaning, alpha=preparation.alpha, cutoff=preparation.cutoff, orient=False
        )
        if (texture.width, texture.height) != (self.width, self.height):
            raise InputError(f"the {self.format.upper()} data gives two different sizes")
        return texture.without_mips()

    def prepare(self, preparation: Preparation) -> Texture:
        """RGBA8 with a full mip chain, the same for every sampler."""
        # A grey image is a poor normal map, but a legal one, so it is widened as data first.
        stored = self.decode(Preparation("data") if preparation.role == "normal" else preparation)
        return with_mips(stored.levels[0], preparation)


def _webp_size(content: memoryview) -> tuple[int, int]:
    header = bytes(content[:30]).ljust(30, b"\0")
    start, bits, step, least = {b"VP8L": (21, 14, 14, 1), b"VP8X": (24, 24, 24, 1)}.get(
        header[12:16], (26, 14, 16, 0)
    )
    packed, mask = int.from_bytes(header[start:], "little"), (1 << bits) - 1
    return (packed & mask) + least, (packed >> step & mask) + least


def _header(content: memoryview) -> tuple[ImageFormat, int, int]:
    match sniff(content):
        case "png":
            width, height = struct.unpack(">II", section(content, 16, 8, "the header"))
            return "png", width, height
        case "jpeg":
            return "jpeg", *jpeg_size(content)
        case "webp":
            return "webp", *_webp_size(content)
        case "ktx2":
            from texelier.formats.ktx2.reader import read_layout

            layout = read_layout(content)
            layout.check_flat()
            if layout.storage_name in BASIS_CODECS:
                return "basis", layout.width, layout.height
            raise InputError(f"this KTX2 holds {layout.storage_name}, and glTF takes only Basis data in one")
        case other:
            raise InputError(f"this is {other.upper()}, and glTF takes PNG, JPEG, WebP or Basis")


def measure(content: bytes | memoryview) -> EncodedImage:
    format, width, height = _header(memoryview(content))
    check_size(width, height)
    return EncodedImage(content, format, width, height, sha256(content).hexdigest())


class Images:
    """A document's images, each measured once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._measured: dict[object, EncodedImage] = {}

    def __getitem__(self, index: int) -> EncodedImage:
        image = self._document.gltf.images[index]
        if (place := (image.buffer_view, image.uri)) not in self._measured:
            content = self._document.image(index)
            with located(f"images[{index}]"):
                self._measured[place] = measure(content)
        return self._measured[place]

    def sources(self, texture: int) -> dict[str, int]:
        """A texture's images by extension, best first."""
        sources = self._document.gltf.textures[texture].sources()
        if BASISU in sources and (format := self[sources[BASISU]].format) != "basis":
            raise InputError(
                f"textures[{texture}].extensions.{BASISU}: images[{sources[BASISU]}] is {format.upper()}, "
                "and only Basis data may go here"
            )
        return sources

    def label(self, index: int) -> str:
        image = self._document.gltf.images[index]
        file = image.uri if image.uri and image.uri[:5].lower() != "data:" else None
        return image.name or file or f"images[{index}]"
