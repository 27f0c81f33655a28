"""Size, PSNR and speed of each codec, beside one single-threaded call of a native encoder."""

import sys
import tempfile
from functools import partial

import astc_encoder as astc
import etcpak
import ispc_texcomp as ispc
import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType, NoiseType

import texelier as tx
from benchmarks.timing import best_in_turn_ms
from texelier.formats import block_encoding as settings
from texelier.formats.inspection import compare, gpu_bytes
from texelier.formats.parallel import thread_count
from texelier.formats.png import write_png
from texelier.texture.codecs import CODECS

SIDE = 1920  # Whole blocks for every codec.
MAPS_SIDE = 2048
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
ETCPAK = {"etc2": "etc2_rgb", "etc2rgba": "etc2_rgba", "r11": "eac_r", "rg11": "eac_rg"}


def source_for(codec, albedo):
    """The brick albedo in the form that the encoder takes, so that neither side has to convert it."""
    if codec.hdr:
        return tx.Texture(tx.pixels.srgb_to_linear(albedo).astype(np.float16))
    if codec.channels < 3:
        return tx.Texture(albedo[..., : codec.channels], "data")
    return tx.Texture(albedo)


def direct_call(codec, pixels):
    """A native encoder on the whole image, with its input made ready beforehand.

    It is the one that `compress` calls, except for BC7 (ispc's `veryfast`) and for ETC2 and EAC (etcpak).
    """
    if codec.family == "astc":
        effort = settings.ASTC_EFFORTS["default"]
        context = astc.ASTCContext(astc.ASTCConfig(astc.ASTCProfile.LDR_SRGB, *codec.block, quality=effort))
        image = astc.ASTCImage(astc.ASTCType.U8, SIDE, SIDE, 1, pixels.tobytes())
        return partial(context.compress, image, astc.ASTCSwizzle())
    if codec.family == "etc2":
        rgba = np.pad(pixels, ((0, 0), (0, 0), (0, 4 - pixels.shape[2])))
        compress = getattr(etcpak, f"compress_{ETCPAK[codec.name]}")
        return lambda: compress(rgba.tobytes(), SIDE, SIDE)  # It alters its input.
    profile = {
        "bc6h": [ispc.BC6HEncSettings.from_profile(settings.BC6H_PROFILES["default"])],
        "bc7": [ispc.BC7EncSettings.from_profile("veryfast")],
    }.get(codec.name, [])
    surface = ispc.RGBASurface(pixels, *pixels.shape[1::-1], pixels.strides[0])
    return partial(getattr(ispc, f"compress_blocks_{codec.name}"), surface, *profile)


def direct_psnr(direct, packed, source):
    blocks = np.frombuffer(direct(), np.uint8, len(packed.levels[0]))
    theirs = tx.Texture.from_blocks(
        [blocks], packed.compressed, packed.width, packed.height, packed.role, alpha=packed.alpha
    )
    return compare(theirs, source)["psnr"]


def codecs(names):
    albedo = np.asarray(tx.bake(tx.recipe("brick"), SIDE).albedo)
    print(f"Brick albedo, {SIDE}², one level, default quality, {thread_count(None)} cores.")
    print(f"Uncompressed, it is {albedo.nbytes / 1e6:.2f} MB.\n")
    print("| Codec | MB | PSNR, dB | `compress`, ms | Over 1 thread | Native, dB | Over one native call |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        texture = source_for(CODECS[name], albedo)
        packed = tx.compress(texture, name)
        runs = 15 if name in ("bc1", "bc3", "bc4", "bc5") else 2
        direct = direct_call(CODECS[name], texture.levels[0])
        works = [direct, *(partial(tx.compress, texture, name, threads=threads) for threads in (1, None))]
        native, alone, ours = best_in_turn_ms(works, runs)
        print(
            f"| {name} | {gpu_bytes(packed) / 1e6:.2f} | {compare(packed, texture)['psnr']:.1f} | {ours:.0f} "
            f"| {alone / ours:.2f}× | {direct_psnr(direct, packed, texture):.1f} | {native / ours:.2f}× |",
            flush=True,
        )


def maps():
    brick = tx.bake("brick", MAPS_SIDE)
    noise = six_octaves()
    with tempfile.TemporaryDirectory() as folder:
        save = partial(tx.save_maps, brick, folder, "brick")
        yardstick, spent = best_in_turn_ms([noise, save])
        size = sum(path.stat().st_size for path in save().values())
    one_piece = sum(len(write_png(texture.levels[0], 1)) for texture in brick.textures().values())
    print(
        f"\n`save_maps` of brick at {MAPS_SIDE}² as PNG: {spent:.0f} ms, or {spent / yardstick:.2f} times "
        f"pyfastnoiselite's 6 octaves at 1024² ({yardstick:.0f} ms). The files are {size / 1e6:.1f} MB, "
        f"{size / one_piece - 1:+.1%} beside libdeflate's level 1.\n"
    )
    print("| BC7 map | PSNR, dB | ispc's `veryfast`, whose alpha may be 254, dB |\n|---|---|---|")
    for kind in ("albedo", "orm"):
        texture = brick.textures()[kind]
        packed, direct = tx.compress(texture, "bc7"), direct_call(CODECS["bc7"], texture.levels[0])
        ours, theirs = compare(packed, texture)["psnr"], direct_psnr(direct, packed, texture)
        print(f"| {kind} | {ours:.2f} | {theirs:.2f} |")


def six_octaves():
    noise = FastNoiseLite(1)
    noise.noise_type, noise.fractal_type = NoiseType.NoiseType_Perlin, FractalType.FractalType_FBm
    noise.fractal_octaves = 6
    return partial(noise.gen_from_coords, np.mgrid[:1024, :1024].reshape(2, -1).astype(np.float32))


if __name__ == "__main__":
    wanted = sys.argv[1:] or [*NAMES, "maps"]
    if names := [name for name in wanted if name != "maps"]:
        codecs(names)
    if "maps" in wanted:
        maps()
