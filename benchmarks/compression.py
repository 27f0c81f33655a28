"""Size, PSNR and speed of each codec, beside one single-threaded call of the same encoder."""

import sys
from functools import partial

import astc_encoder as astc
import etcpak
import ispc_texcomp as ispc
import numpy as np

import texelier as tx
from benchmarks.timing import best_in_turn_ms
from texelier.formats import block_encoding as settings
from texelier.formats.compression import thread_count
from texelier.formats.inspection import compare, gpu_bytes
from texelier.texture.codecs import CODECS

SIDE = 1920  # Whole blocks for every codec.
NAMES = [
    "bc1",
    "bc3",
    "bc4",
    "bc5",
    "bc6h",
    "bc7",
    "etc2",
    "etc2rgba",
    "r11",
    "rg11",
    "astc4x4",
    "astc6x6",
    "astc8x8",
    "astc12x12",
]


def source_for(codec, albedo):
    """The brick albedo in the form that the encoder takes, so that neither side has to convert it."""
    if codec.hdr:
        return tx.Texture(tx.pixels.srgb_to_linear(albedo).astype(np.float16))
    if codec.channels < 3:
        return tx.Texture(albedo[..., : codec.channels], "data")
    return tx.Texture(albedo)


def direct_call(codec, pixels):
    """The encoder on the whole image at the default quality, with its input made ready beforehand."""
    if codec.family == "astc":
        effort = settings.ASTC_EFFORTS["default"]
        context = astc.ASTCContext(astc.ASTCConfig(astc.ASTCProfile.LDR_SRGB, *codec.block, quality=effort))
        image = astc.ASTCImage(astc.ASTCType.U8, SIDE, SIDE, 1, pixels.tobytes())
        return partial(context.compress, image, astc.ASTCSwizzle())
    if codec.family == "etc2":
        rgba = np.pad(pixels, ((0, 0), (0, 0), (0, 4 - pixels.shape[2])))
        compress = getattr(etcpak, f"compress_{settings.ETC2_ENCODERS[codec.name]}")
        return lambda: compress(rgba.tobytes(), SIDE, SIDE)  # It alters its input.
    profile = {
        "bc6h": [ispc.BC6HEncSettings.from_profile(settings.BC6H_PROFILES["default"])],
        "bc7": [ispc.BC7EncSettings.from_profile(settings.BC7_PROFILES["default"])],
    }.get(codec.name, [])
    surface = ispc.RGBASurface(pixels, SIDE, SIDE, pixels.strides[0])
    return partial(getattr(ispc, f"compress_blocks_{codec.name}"), surface, *profile)


def main(names):
    albedo = np.asarray(tx.bake(tx.recipe("brick"), SIDE).albedo)
    print(f"Brick albedo, {SIDE}², one level, default quality, {thread_count(None)} cores.")
    print(f"Uncompressed, it is {albedo.nbytes / 1e6:.2f} MB. The ETC2 and EAC encoder holds the GIL.\n")
    print("| Codec | MB | PSNR, dB | Encoder alone, ms | `compress`, ms | Speed-up |")
    print("|---|---|---|---|---|---|")
    for name in names:
        texture = source_for(CODECS[name], albedo)
        packed = tx.compress(texture, name)
        runs = 15 if name in ("bc1", "bc3", "bc4", "bc5") else 2
        direct = direct_call(CODECS[name], texture.levels[0])
        alone, ours = best_in_turn_ms([direct, partial(tx.compress, texture, name)], runs)
        quality = f"{gpu_bytes(packed) / 1e6:.2f} | {compare(packed, texture)['psnr']:.1f}"
        print(f"| {name} | {quality} | {alone:.1f} | {ours:.1f} | {alone / ours:.2f}× |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
