"""The native block encoders behind one interface, with each one's traps dealt with."""

import threading
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from texelier.texture.codecs import Codec
from texelier.texture.roles import Role

Quality = Literal["fast", "default", "best"]
Encoder = Callable[[NDArray[Any]], bytes]
"""Contiguous RGBA pixels of whole blocks in, their blocks out, perhaps followed by stray bytes."""

READ_ONLY = ("bc1a", "bc2", "etc2rgba1")
BC7_PROFILES = {"fast": "ultrafast", "default": "veryfast", "best": "slow"}
BC7_ALPHA_PROFILES = {"fast": "alpha_ultrafast", "default": "alpha_fast", "best": "alpha_slow"}
BC6H_PROFILES = {"fast": "veryfast", "default": "fast", "best": "slow"}
ASTC_EFFORTS = {"fast": 10.0, "default": 60.0, "best": 98.0}
ETC2_ENCODERS = {"etc2": "etc2_rgb", "etc2rgba": "etc2_rgba", "r11": "eac_r", "rg11": "eac_rg"}
# ETC's eight tables, each with the offsets that a texel's index picks from.
_ETC_STEPS = np.array([(2, 8), (5, 17), (9, 29), (13, 42), (18, 60), (24, 80), (33, 106), (47, 183)])
_ETC_OFFSETS = np.hstack([_ETC_STEPS, -_ETC_STEPS]).ravel()


def _keep_opaque(bc7: bytes) -> bytes:
    """Raise alpha from 254 to 255 in mode 6, where an endpoint's four channels share their lowest bit."""
    words = np.frombuffer(bc7, "<u8").reshape(-1, 2).copy()
    mode_6 = words[:, 0] & 0x7F == 0x40
    # That makes both endpoints odd. Taking the second one down, not up, keeps the block's mean.
    lowered = mode_6 & (words[:, 1] & 1 == 0)
    for first_bit in 14, 28, 42:
        words[lowered & (words[:, 0] >> first_bit & 0x7F > 0), 0] -= np.uint64(1 << first_bit)
    words[mode_6] |= np.array([1 << 63, 1], np.uint64)
    return words.tobytes()


def _bc_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
    import ispc_texcomp

    ispc: Any = ispc_texcomp
    settings = []
    if codec.name == "bc7":
        settings = [
            ispc.BC7EncSettings.from_profile((BC7_PROFILES if opaque else BC7_ALPHA_PROFILES)[quality])
        ]
    elif codec.hdr:
        settings = [ispc.BC6HEncSettings.from_profile(BC6H_PROFILES[quality])]
    compress = getattr(ispc, f"compress_blocks_{codec.name}")

    def encode(rgba: NDArray[Any]) -> bytes:
        # BC4 and BC5 read packed channels, whatever the surface is called.
        pixels = np.ascontiguousarray(rgba[..., : codec.channels]) if codec.channels < 3 else rgba
        height, width = pixels.shape[:2]
        blocks: bytes = compress(ispc.RGBASurface(pixels, width, height, pixels.strides[0]), *settings)
        return _keep_opaque(blocks) if codec.name == "bc7" and opaque and role == "color" else blocks

    return encode


def _flat_etc_blocks(colors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each colour, the nearest block that is one 5-bit base plus the same offset in every texel."""
    base = np.arange(32)
    shades = np.clip((base << 3 | base >> 2) + _ETC_OFFSETS[:, None], 0, 255)
    errors = (shades - np.arange(256)[:, None, None]) ** 2  # By byte, offset and base.
    offset = errors.min(axis=2)[colors].sum(axis=1).argmin(axis=1)
    table, index = np.divmod(offset, 4)
    blocks = np.empty((len(colors), 8), np.uint8)
    blocks[:, :3] = errors.argmin(axis=2)[colors, offset[:, None]] << 3
    blocks[:, 3] = table << 5 | table << 2 | 2  # The same table for both halves, in differential mode.
    blocks[:, 4:] = 255 * (index[:, None] >> [1, 1, 0, 0] & 1)
    return blocks


def _mend_flat_blocks(etc2: bytes, rgba: NDArray[np.uint8]) -> bytes:
    """etcpak is off by up to 9 in a block of one colour, which tilts a flat normal by 4°."""
    texels = (rgba.view("<u4") & 0xFFFFFF).reshape(len(rgba) // 4, 4, -1, 4).swapaxes(1, 2).reshape(-1, 16)
    flat = (texels == texels[:, :1]).all(axis=1)
    if not flat.any():
        return etc2
    colors, which = np.unique(texels[flat, 0], return_inverse=True)
    blocks = np.frombuffer(etc2, np.uint8).reshape(len(texels), -1).copy()
    blocks[flat, -8:] = _flat_etc_blocks(colors[:, None].view(np.uint8)[:, :3])[which]
    return blocks.tobytes()


def _etc2_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
    import etcpak

    compress = getattr(etcpak, f"compress_{ETC2_ENCODERS[codec.name]}")

    def encode(rgba: NDArray[Any]) -> bytes:
        # It needs a copy, as it swaps red and blue in the bytes that it is given.
        blocks: bytes = compress(rgba.tobytes(), rgba.shape[1], rgba.shape[0])
        return _mend_flat_blocks(blocks, rgba) if codec.channels > 2 else blocks

    return encode


def _astc_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
    import astc_encoder as astc

    profile = astc.ASTCProfile.LDR_SRGB if role == "color" else astc.ASTCProfile.LDR
    config = astc.ASTCConfig(profile, *codec.block, quality=ASTC_EFFORTS[quality])
    own = threading.local()  # A context that threads share corrupts its output, silently.

    def encode(rgba: NDArray[Any]) -> bytes:
        if not hasattr(own, "context"):
            own.context = astc.ASTCContext(config)
        image = astc.ASTCImage(astc.ASTCType.U8, rgba.shape[1], rgba.shape[0], 1, rgba.tobytes())
        return bytes(own.context.compress(image, astc.ASTCSwizzle()))

    return encode


def encoder_for(codec: Codec, quality: Quality, role: Role, *, opaque: bool) -> Encoder:
    """An encoder that any number of threads may call at once."""
    make = {"bc": _bc_encoder, "etc2": _etc2_encoder, "astc": _astc_encoder}[codec.family]
    return make(codec, quality, role, opaque)
