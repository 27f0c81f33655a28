"""What every reader returns, and the limits that every reader enforces."""

from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats import packed
from texelier.texture import Texture
from texelier.texture.channels import gpu_channels, to_rgba
from texelier.texture.codecs import CODECS, level_bytes
from texelier.texture.kinds import Arrangement, Kind
from texelier.texture.pixels import MAX_SIDE, mip_count, mip_size
from texelier.texture.roles import Alpha, Role, Wrap

# The largest texture, four floats a texel with mips, is 5.3 GiB.
MAX_FILE_BYTES = 6 << 30

Grid = list[list[NDArray[Any]]]
"""For each level, its images: by layer, then face, or by slice."""


@dataclass(frozen=True)
class Meaning:
    """What a file itself says about its texels."""

    role: Role | None = None
    linear: bool = False
    """The file says that its integers are not sRGB, so they are data or normals."""
    usual_role: Role = "color"
    """The role to take when nothing else gives one."""
    wrap: Wrap = "repeat"
    alpha: Alpha = "straight"
    cutoff: float = 0.5
    y_in_alpha: bool = False
    """Two channels are stored as grey and alpha, which is how Basis holds a normal's X and Y."""


@dataclass(frozen=True)
class RawTexture:
    """A file's levels, before its role is settled. Two channels are always red and green."""

    levels: Grid
    width: int
    height: int
    codec: str | None = None
    meaning: Meaning = field(default_factory=Meaning)
    transcoded: bool = False
    kind: Kind = "2-D"


@dataclass(frozen=True)
class Storage:
    """How a GPU container holds texels: as the blocks of `codec`, or as samples in `order`."""

    codec: str | None = None
    dtype: str = "uint8"
    order: str = "rgba"
    srgb: bool = False
    signed: bool = False
    packing: str | None = None
    """The bit fields that the samples come from."""

    @classmethod
    def packed(cls, packing: str, signed: bool = False) -> "Storage":
        masks = packed.field_masks(packing)
        floats = packing in (packed.SMALL_FLOATS, packed.SHARED_EXPONENT)
        dtype = "float16" if floats else packed.sample_type(list(masks.values()))
        return cls(None, dtype, "".join(c for c in "rgba" if c in masks), signed=signed, packing=packing)

    def __str__(self) -> str:
        return "signed " * self.signed + (self.codec or self.packing or f"{len(self.order)}×{self.dtype}")

    @property
    def floats(self) -> bool:
        return self.codec == "bc6h" or self.dtype.startswith("float")

    @property
    def loaded(self) -> "Storage":
        """What it loads as. No unsigned blocks can stand for signed BC6H, so that becomes pixels."""
        if self.signed and self.codec == "bc6h":
            return Storage(dtype="float16")
        return replace(self, signed=False, packing=None)

    def level_bytes(self, width: int, height: int, level: int) -> int:
        if self.codec:
            return level_bytes(self.codec, width, height, level)
        wide, high = mip_size(width, height, level)
        if self.packing:
            return wide * high * sum(packed.field_masks(self.packing).values()).bit_length() // 8
        return wide * high * len(self.order) * np.dtype(self.dtype).itemsize

    def view(
        self, content: memoryview | NDArray[np.uint8], width: int, height: int, level: int
    ) -> NDArray[Any]:
        """One image's bytes as blocks, or as pixels in RGBA order. Signed integers become `v / 2 + 0.5`."""
        stored, (wide, high) = np.frombuffer(content, np.uint8), mip_size(width, height, level)
        if self.codec:
            return packed.unsigned_blocks(stored, self.codec) if self.signed and not self.floats else stored
        if self.packing:
            return packed.unpack(stored.reshape(high, wide, -1), self.packing, self.signed)
        pixels = stored.view(np.dtype(self.dtype).newbyteorder("<")).reshape(high, wide, -1)
        if self.signed:
            pixels = packed.to_unsigned(pixels, 8 * pixels.itemsize, self.dtype)
        if "rgba".startswith(self.order):
            return pixels if pixels.flags.aligned else pixels.copy()
        return pixels[..., [self.order.index(name) for name in "rgba" if name in self.order]]


@dataclass(frozen=True)
class ContainerLayout:
    """What the header of a GPU container says, whether or not its texture can be loaded."""

    width: int
    height: int
    """0 for a 1-D texture."""
    depth: int
    """0 unless the texture is 3-D."""
    layers: int
    """0 unless the texture is an array."""
    faces: int
    levels: int
    storage: Storage | None
    """None where it is not one that Texelier reads directly."""
    storage_name: str
    meaning: Meaning
    supercompression: str | None = None

    def __post_init__(self) -> None:
        check_size(self.width, self.height or 1)
        most = mip_count(self.width, max(1, self.height, self.depth))
        if self.levels > most:
            raise InputError(f"the header says {self.levels} levels, and this size has at most {most}")
        if self.faces not in (1, 6):
            raise InputError(f"the header says {self.faces} faces, and a texture has 1 or 6")

    @property
    def kind(self) -> str:
        shape = "cube" if self.faces == 6 else "3-D" if self.depth else "2-D" if self.height else "1-D"
        return f"{shape} array" if self.layers else shape

    def check_flat(self) -> None:
        if self.kind != "2-D":
            raise InputError(f"this is a {self.kind} texture, where one 2-D image is needed")

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height or 1

    def arrangement(self, storage: Storage) -> Arrangement:
        """How it loads, as `storage`. A 1-D texture is one row high. What is past a limit is refused here."""
        if self.depth and (self.layers or self.faces > 1):
            raise InputError("the header gives depth to an array or a cube, and no GPU has such a texture")
        kind = cast(Kind, self.kind.replace("1-D", "2-D"))
        arrangement = Arrangement(kind, self.depth or max(1, self.layers) * self.faces)
        arrangement.check(*self.size)
        if (total := self.total_bytes(storage.loaded)) > MAX_FILE_BYTES:
            raise InputError(f"this {self.kind} texture takes {total:,} bytes, over the limit of 6 GiB")
        return arrangement

    def image_level(self, level: int) -> int:
        """The 2-D level that has this level's size: a volume may halve on in depth after 1×1."""
        return min(level, mip_count(*self.size) - 1)

    def total_bytes(self, storage: Storage) -> int:
        """The size of every level, slice, layer and face in `storage`."""
        chain = sum(
            storage.level_bytes(*self.size, self.image_level(level)) * max(1, self.depth >> level)
            for level in range(self.levels)
        )
        return chain * max(1, self.layers) * self.faces


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise InputError(f"the size {width}×{height} is empty")
    if max(width, height) > MAX_SIDE:
        raise InputError(f"the size {width}×{height} is over the limit of {MAX_SIDE} a side")


def section(content: memoryview, start: int, length: int, name: str) -> memoryview:
    """A part of a file that its header points to."""
    if start + length > len(content):
        raise InputError(
            f"the file is cut off or its header is wrong: {name} ends at byte {start + length:,} "
            f"of {len(content):,}"
        )
    return content[start : start + length]


def gpu_storage(texture: Texture) -> Storage:
    """The format in which a GPU holds a texture."""
    color = texture.role == "color"
    if texture.compressed:
        return Storage(texture.compressed, srgb=color and CODECS[texture.compressed].has_srgb)
    dtype, channels = texture.levels[0].dtype.name, gpu_channels(texture.channels, texture.role)
    return Storage(dtype=dtype, order="rgba"[:channels], srgb=color and dtype == "uint8")


def gpu_levels(texture: Texture) -> list[memoryview]:
    """The bytes of each level of a 2-D texture in `gpu_storage`."""
    levels = list(texture.levels)
    if not texture.compressed and gpu_channels(texture.channels, texture.role) == 4:
        levels = [to_rgba(level, texture.role, opaque=texture.alpha == "opaque") for level in levels]
    return [
        level.astype(level.dtype.newbyteorder("<"), copy=False).reshape(-1).view(np.uint8).data
        for level in levels
    ]
