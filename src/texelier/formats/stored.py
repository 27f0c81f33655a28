"""What every reader returns, and the limits that every reader keeps."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture import Texture
from texelier.texture.channels import gpu_channels, to_rgba
from texelier.texture.codecs import CODECS, level_bytes
from texelier.texture.pixels import MAX_SIDE, mip_count, mip_size
from texelier.texture.roles import Alpha, Role, Wrap

# The largest texture, four floats a texel with mips, is 5.3 GiB.
MAX_FILE_BYTES = 6 << 30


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

    levels: list[NDArray[Any]]
    width: int
    height: int
    codec: str | None = None
    meaning: Meaning = field(default_factory=Meaning)
    transcoded: bool = False


@dataclass(frozen=True)
class Storage:
    """How a GPU container holds texels: as the blocks of `codec`, or as samples in `order`."""

    codec: str | None = None
    dtype: str = "uint8"
    order: str = "rgba"
    srgb: bool = False

    def __str__(self) -> str:
        return self.codec or f"{len(self.order)}×{self.dtype}"

    def level_bytes(self, width: int, height: int, level: int) -> int:
        if self.codec:
            return level_bytes(self.codec, width, height, level)
        wide, high = mip_size(width, height, level)
        return wide * high * len(self.order) * np.dtype(self.dtype).itemsize

    def view(
        self, content: memoryview | NDArray[np.uint8], width: int, height: int, level: int
    ) -> NDArray[Any]:
        """A level's bytes as blocks, or as pixels in RGBA order."""
        if self.codec:
            return np.frombuffer(content, np.uint8)
        wide, high = mip_size(width, height, level)
        pixels = np.frombuffer(content, np.dtype(self.dtype).newbyteorder("<")).reshape(high, wide, -1)
        if "rgba".startswith(self.order):
            return pixels if pixels.flags.aligned else pixels.copy()
        return pixels[..., [self.order.index(name) for name in "rgba" if name in self.order]]


@dataclass(frozen=True)
class Layout:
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
            raise InputError(
                f"this is a {self.kind} texture, and only single 2-D ones can be loaded "
                "('texelier inspect' describes it)"
            )

    def total_bytes(self, storage: Storage) -> int:
        """The size of every level, slice, layer and face in `storage`."""
        width, height = self.width, self.height or 1
        last = mip_count(width, height) - 1
        chain = sum(
            storage.level_bytes(width, height, min(level, last)) * max(1, self.depth >> level)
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
    """The bytes of each level in `gpu_storage`."""
    levels = list(texture.levels)
    if not texture.compressed and gpu_channels(texture.channels, texture.role) == 4:
        levels = [to_rgba(level, texture.role, opaque=texture.alpha == "opaque") for level in levels]
    return [
        level.astype(level.dtype.newbyteorder("<"), copy=False).reshape(-1).view(np.uint8).data
        for level in levels
    ]
