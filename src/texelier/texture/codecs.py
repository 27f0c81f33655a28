"""The block codecs that GPUs sample directly: their sizes, their names and their ranking."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from texelier.errors import InputError, unknown_name
from texelier.texture.pixels import MAX_SIDE, mip_count, mip_size
from texelier.texture.roles import Role

Family = Literal["bc", "etc2", "astc"]


@dataclass(frozen=True)
class Codec:
    """One way to store a texture as blocks of a fixed size."""

    name: str
    family: Family
    block_bytes: int
    channels: int
    webgpu: str
    """WebGPU's name for the linear form."""
    block: tuple[int, int] = (4, 4)
    """Width and height in texels."""

    @property
    def hdr(self) -> bool:
        return self.name == "bc6h"

    @property
    def has_srgb(self) -> bool:
        return self.channels > 2 and not self.hdr

    @property
    def feature(self) -> str:
        """The WebGPU feature that a device needs."""
        return f"texture-compression-{self.family}"

    def webgpu_format(self, role: Role) -> str:
        return f"{self.webgpu}-srgb" if role == "color" and self.has_srgb else self.webgpu

    def blocks(self, width: int, height: int) -> tuple[int, int]:
        """How many blocks across and down cover an extent."""
        return -(-width // self.block[0]), -(-height // self.block[1])

    def fits(self, width: int, height: int) -> bool:
        """Whether an extent is whole blocks, as WebGPU needs of level 0."""
        return width % self.block[0] == 0 and height % self.block[1] == 0

    def nearest_sizes(self, width: int, height: int) -> list[tuple[int, int]]:
        """The whole-block sizes just below and just above an extent, none of them past `MAX_SIDE`."""
        (wide, high), (across, down) = self.block, self.blocks(width, height)
        below = max(1, width // wide) * wide, max(1, height // high) * high
        widest, highest = MAX_SIDE // wide * wide, MAX_SIDE // high * high
        return sorted({(min(w, widest), min(h, highest)) for w, h in (below, (across * wide, down * high))})

    def check_fits(self, width: int, height: int) -> None:
        if not self.fits(width, height):
            sizes = " or ".join(f"{w}×{h}" for w, h in self.nearest_sizes(width, height))
            raise InputError(
                f"{self.name} needs a size of whole {self.block[0]}×{self.block[1]} blocks, "
                f"not {width}×{height}; resize to {sizes}"
            )

    def check_role(self, role: Role) -> None:
        if role == "color" and self.channels < 3:
            raise InputError(f"{self.name} has no sRGB form to hold colour; use bc7, auto or the role 'data'")
        if role == "normal" and self.channels < 2:
            raise InputError(f"{self.name} has 1 channel, and a normal map needs 2; use bc5 or rg11")


ASTC_BLOCKS = (
    *((4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8)),
    *((10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)),
)

# The order is the format ranking, best first. Every back end and the variant loader share it.
CODECS = {
    codec.name: codec
    for codec in (
        Codec("bc7", "bc", 16, 4, "bc7-rgba-unorm"),
        Codec("bc6h", "bc", 16, 3, "bc6h-rgb-ufloat"),
        Codec("bc5", "bc", 16, 2, "bc5-rg-unorm"),
        Codec("bc4", "bc", 8, 1, "bc4-r-unorm"),
        *(Codec(f"astc{w}x{h}", "astc", 16, 4, f"astc-{w}x{h}-unorm", (w, h)) for w, h in ASTC_BLOCKS),
        Codec("etc2rgba", "etc2", 16, 4, "etc2-rgba8unorm"),
        Codec("etc2rgba1", "etc2", 8, 4, "etc2-rgb8a1unorm"),
        Codec("etc2", "etc2", 8, 3, "etc2-rgb8unorm"),
        Codec("rg11", "etc2", 16, 2, "eac-rg11unorm"),
        Codec("r11", "etc2", 8, 1, "eac-r11unorm"),
        Codec("bc3", "bc", 16, 4, "bc3-rgba-unorm"),
        Codec("bc2", "bc", 16, 4, "bc2-rgba-unorm"),
        Codec("bc1a", "bc", 8, 4, "bc1-rgba-unorm"),
        Codec("bc1", "bc", 8, 3, "bc1-rgba-unorm"),
    )
}

_OTHER_NAMES = {
    "astc": "astc4x4",
    "bc6": "bc6h",
    "dxt1": "bc1",
    "dxt5": "bc3",
    "eacr11": "r11",
    "eacrg11": "rg11",
    "etc2a": "etc2rgba",
    "etc2rgb": "etc2",
}


def find_codec(name: str) -> Codec:
    """The codec of a name, in any letter case and with or without dashes: `BC7`, `astc-6x6`, `eac_r11`."""
    plain = str(name).lower().replace("-", "").replace("_", "").replace("×", "x")
    try:
        return CODECS[_OTHER_NAMES.get(plain, plain)]
    except KeyError:
        raise InputError(unknown_name("codec", name, CODECS)) from None


def ranked_formats(features: Iterable[str]) -> tuple[str, ...]:
    """The codecs that a device with these WebGPU features can sample, best first."""
    present = set(features)
    return tuple(name for name, codec in CODECS.items() if codec.feature in present)


def level_bytes(codec: str, width: int, height: int, level: int = 0) -> int:
    """The byte length of mip `level` of a `width` × `height` texture in `codec`."""
    if not 0 <= level < mip_count(width, height):
        raise InputError(f"{width}×{height} has levels 0 to {mip_count(width, height) - 1}, not {level}")
    found = find_codec(codec)
    across, down = found.blocks(*mip_size(width, height, level))
    return across * down * found.block_bytes
