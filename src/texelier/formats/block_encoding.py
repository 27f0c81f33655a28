"""The block encoders behind one interface, with workarounds for the native ones' faults."""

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
BC7_PROFILES = {"fast": "ultrafast", "best": "slow"}
BC7_ALPHA_PROFILES = {"fast": "alpha_ultrafast", "default": "alpha_fast", "best": "alpha_slow"}
BC6H_PROFILES = {"fast": "veryfast", "default": "fast", "best": "slow"}
ASTC_EFFORTS = {"fast": 10.0, "default": 60.0, "best": 98.0}
# The channels that each ETC2 codec stores as EAC. Any colour block follows them.
_EAC_CHANNELS = {"etc2": (), "etc2rgba": (3,), "r11": (0,), "rg11": (0, 1)}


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


def _ispc_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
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
        pixels = rgba
        if codec.channels < 3:
            # BC4 and BC5 read packed channels, whatever the surface is called. Whole words copy faster.
            pixels = np.ascontiguousarray(rgba[..., : codec.channels].view(f"u{codec.channels}"))
        height, width = pixels.shape[:2]
        blocks: bytes = compress(ispc.RGBASurface(pixels, width, height, pixels.strides[0]), *settings)
        return _keep_opaque(blocks) if codec.name == "bc7" and opaque and role == "color" else blocks

    return encode


def _nearest_bc7(rgba: NDArray[Any], candidates: list[bytes]) -> bytes:
    """For each block, the encoding among `candidates` whose colours decode nearest to `rgba`."""
    import texture2ddecoder

    height, width = rgba.shape[:2]
    errors = []
    for candidate in candidates:
        bgra = np.frombuffer(texture2ddecoder.decode_bc7(candidate, width, height), np.uint8).reshape(
            rgba.shape
        )
        misses = bgra[..., 2::-1].astype(np.int32) - rgba[..., :3]
        errors.append((misses**2).reshape(height // 4, 4, width // 4, -1).sum(axis=(1, 3)).ravel())
    blocks = np.stack([np.frombuffer(candidate, np.uint8).reshape(-1, 16) for candidate in candidates])
    return bytes(blocks[np.argmin(errors, axis=0), np.arange(blocks.shape[1])].data)


def _bc_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
    if codec.name != "bc7" or not opaque or quality == "fast":
        return _ispc_encoder(codec, quality, role, opaque)
    from texelier.formats.encoders.bc7 import bc7_encoder

    own = bc7_encoder(exact_alpha=role == "color")
    if quality == "default":
        return own
    # ispc tries every mode, yet loses on smooth colour, where `_keep_opaque` moves its endpoints.
    thorough = _ispc_encoder(codec, quality, role, opaque)
    return lambda rgba: _nearest_bc7(rgba, [own(rgba), thorough(rgba)])


def _etc2_encoder(codec: Codec, quality: Quality, role: Role, opaque: bool) -> Encoder:
    from texelier.formats.encoders.eac import eac_encoder
    from texelier.formats.encoders.etc2 import color_encoder

    parts = [*map(eac_encoder, _EAC_CHANNELS[codec.name]), *([color_encoder()] if codec.channels > 2 else [])]
    return lambda rgba: np.hstack([part(rgba) for part in parts], dtype=">i4").tobytes()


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
