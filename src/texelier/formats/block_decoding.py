"""One level of blocks to pixels. Callers have checked its length: the native decoders do not."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.formats.stored import Grid, Storage
from texelier.texture.channels import to_rgba
from texelier.texture.codecs import CODECS, Codec
from texelier.texture.pixels import mip_size

_ETC2_DECODERS = {"etc2": "etc2", "etc2rgba": "etc2a8", "etc2rgba1": "etc2a1", "r11": "eacr", "rg11": "eacrg"}


def _through_dds(blocks: NDArray[np.uint8], storage: Storage, width: int, height: int) -> NDArray[Any]:
    # Not texture2ddecoder, which cuts BC6H to 8 bits, drops BC1's alpha and misreads some BC3 blocks.
    from texelier.formats.dds_writer import dx10_header
    from texelier.formats.images import decode

    return decode(dx10_header(storage, width, height) + blocks.data, "dds")[0]


def _decode_bc(blocks: NDArray[np.uint8], codec: Codec, width: int, height: int, srgb: bool) -> NDArray[Any]:
    return _through_dds(blocks, Storage(codec.name), width, height)


def decode_signed_bc6h(blocks: NDArray[np.uint8], width: int, height: int) -> NDArray[Any]:
    across, down = CODECS["bc6h"].blocks(width, height)
    pixels = _through_dds(blocks, Storage("bc6h", signed=True), 4 * across, 4 * down)
    return to_rgba(pixels[:height, :width, :3], "data")


def _decode_etc2(
    blocks: NDArray[np.uint8], codec: Codec, width: int, height: int, srgb: bool
) -> NDArray[Any]:
    import texture2ddecoder

    bgra = getattr(texture2ddecoder, f"decode_{_ETC2_DECODERS[codec.name]}")(blocks.tobytes(), width, height)
    pixels = np.frombuffer(bgra, np.uint8).reshape(height, width, 4)[..., [2, 1, 0, 3]]
    if codec.name == "etc2rgba1":
        pixels[pixels[..., 3] == 0] = 0  # The specification makes clear texels black.
    return pixels


def _decode_astc(
    blocks: NDArray[np.uint8], codec: Codec, width: int, height: int, srgb: bool
) -> NDArray[Any]:
    import astc_encoder as astc

    profile = astc.ASTCProfile.LDR_SRGB if srgb else astc.ASTCProfile.LDR
    context = astc.ASTCContext(
        astc.ASTCConfig(profile, *codec.block, flags=astc.ASTCConfigFlags.DECOMPRESS_ONLY)
    )

    def decode(kind: Any, dtype: type) -> NDArray[Any]:
        image = astc.ASTCImage(kind, width, height)
        context.decompress(blocks.tobytes(), image, astc.ASTCSwizzle())
        return np.frombuffer(image.data or b"", dtype).reshape(height, width, 4)

    pixels = decode(astc.ASTCType.U8, np.uint8).copy()
    # GPUs show an illegal block as magenta. This decoder gives white as bytes, and NaN as halves.
    if (pixels.view(np.uint32) == 0xFFFFFFFF).any():
        pixels[np.isnan(decode(astc.ASTCType.F16, np.float16)[..., 0]), 1] = 0
    return pixels


def decode_grid(grid: Grid, width: int, height: int, decode: Callable[..., NDArray[Any]]) -> Grid:
    """Every image of every level, by `decode(blocks, width, height)`."""
    return [[decode(blocks, *mip_size(width, height, n)) for blocks in level] for n, level in enumerate(grid)]


def decode_blocks(blocks: NDArray[np.uint8], name: str, width: int, height: int, srgb: bool) -> NDArray[Any]:
    """Pixels with one channel, two or four: float16 for BC6H and uint8 for the rest."""
    codec = CODECS[name]
    across, down = codec.blocks(width, height)
    decoder = {"bc": _decode_bc, "etc2": _decode_etc2, "astc": _decode_astc}[codec.family]
    pixels = decoder(blocks, codec, across * codec.block[0], down * codec.block[1], srgb)
    pixels = pixels[:height, :width, : codec.channels]
    return to_rgba(pixels, "data") if codec.channels == 3 else pixels
