"""`compress` and `decompress`: between pixels and the blocks that GPUs sample."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, check_choice
from texelier.formats.block_decoding import decode_blocks
from texelier.formats.block_encoding import READ_ONLY, Quality, encoder_for
from texelier.formats.parallel import run_all, thread_count
from texelier.texture import Maps, Texture
from texelier.texture.channels import has_transparency, to_dtype, to_rgba
from texelier.texture.codecs import CODECS, Codec, find_codec
from texelier.texture.pixels import mip_size

BASIS_CODECS = ("uastc", "etc1s")
# Many bands balance the load between threads, and small ones stop soon after an interrupt.
_BANDS_PER_THREAD = 16
_LARGEST_BAND = 1 << 18
# The smallest band for each codec, in texels: encoding it must outweigh the cost of dispatching it.
_SLOW_CODECS_BAND = 1 << 12
_SMALLEST_BANDS = {
    **dict.fromkeys(("bc1", "bc3", "bc4", "bc5"), 1 << 19),
    **dict.fromkeys(("etc2", "etc2rgba", "r11", "rg11"), 1 << 16),
    "bc7": 1 << 15,
}
_HALF_INFINITY = 0x7C00


def uses_alpha(texture: Texture) -> bool:
    """Whether a plain texture has an alpha channel that a codec should keep."""
    return texture.alpha != "opaque" and any(
        has_transparency(level, texture.role) for image in texture.images for level in image.levels
    )


def choose_codec(texture: Texture, name: str) -> Codec:
    """The codec that `name` means for a texture: `auto` goes by its role, and `etc2` keeps its alpha."""
    name = str(name).lower()
    if name in BASIS_CODECS:
        raise InputError(f"{name} exists only in files: save the texture as KTX2 with codec={name!r}")
    if name == "auto":
        if texture.role == "color":
            name = "bc6h" if texture.levels[0].dtype.kind == "f" and not uses_alpha(texture) else "bc7"
        else:
            name = "bc5" if texture.role == "normal" else {1: "bc4", 2: "bc5"}.get(texture.channels, "bc7")
    codec = find_codec("etc2rgba" if name == "etc2" and uses_alpha(texture) else name)
    if codec.name in READ_ONLY:
        better = "bc3 or bc7" if codec.family == "bc" else "etc2rgba"
        raise InputError(f"{codec.name} can be read but not written; use {better}")
    codec.check_role(texture.role)
    return codec


def warn_if_clipped(texture: Texture, target: str) -> None:
    tops = [image.levels[0] for image in texture.images if image.levels[0].dtype.kind == "f"]
    if any(np.isnan(top.max()) for top in tops):
        warnings.warn(f"{target} cannot hold NaN, so it was stored as 0", stacklevel=3)
    if any(np.fmax.reduce(top, None) > 1 or np.fmin.reduce(top, None) < 0 for top in tops):
        warnings.warn(f"{target} holds 0 to 1, so the values beyond were clipped", stacklevel=3)


def _band_pixels(rows: NDArray[Any], texture: Texture, codec: Codec) -> NDArray[Any]:
    """Some rows of a level as encoders take them: RGBA, in whole blocks, as bytes or halves."""
    if codec.hdr:
        with np.errstate(over="ignore"):
            bits = to_dtype(rows, texture.role, np.float16).view(np.uint16)
        # As bits, NaN and all that is negative lie above infinity. Even −0 would be coded as huge.
        rows = (np.minimum(bits, _HALF_INFINITY - 1) * (bits <= _HALF_INFINITY)).view(np.float16)
    else:
        rows = to_dtype(rows, texture.role, np.uint8)
    if codec.channels < 3 and rows.shape[2] >= codec.channels and codec.family == "bc":
        pixels = rows
    else:
        pixels = to_rgba(rows, texture.role, opaque=texture.alpha == "opaque")
    extra = (0, -pixels.shape[0] % codec.block[1]), (0, -pixels.shape[1] % codec.block[0]), (0, 0)
    return np.ascontiguousarray(np.pad(pixels, extra, "edge") if extra[0][1] or extra[1][1] else pixels)


def _band_count(texels: int, codec: Codec, workers: int) -> int:
    """A multiple of `workers` where there are enough texels, so that none is left with the last band."""
    share = min(texels // (workers * _BANDS_PER_THREAD), _LARGEST_BAND)
    count = math.ceil(texels / max(share, _SMALLEST_BANDS.get(codec.name, _SLOW_CODECS_BAND)))
    return count if count < workers else math.ceil(count / workers) * workers


def encode_levels(texture: Texture, codec: Codec, quality: Quality, threads: int | None) -> Texture:
    """`compress`, whether or not the size is whole blocks."""
    check_choice("quality", quality, get_args(Quality))
    workers = thread_count(threads)
    if not codec.hdr:
        warn_if_clipped(texture, codec.name)
    encode = encoder_for(codec, quality, texture.role, opaque=codec.name == "bc7" and not uses_alpha(texture))
    keeps_alpha = codec.channels == 4 or texture.alpha == "opaque"
    may_drop_alpha = not keeps_alpha and (texture.role == "color" or codec.channels == 3)

    def encode_band(rows: NDArray[Any], blocks: NDArray[np.uint8]) -> bool:
        """Fill `blocks`, and say whether alpha was lost. Checking first would leave cores idle."""
        blocks[:] = np.frombuffer(encode(_band_pixels(rows, texture, codec)), np.uint8, len(blocks))
        return may_drop_alpha and has_transparency(rows, texture.role)

    bands: list[Callable[[], bool]] = []
    high = codec.block[1]

    def planned(level: NDArray[Any]) -> NDArray[np.uint8]:
        """Room for one image's blocks, which the bands will fill."""
        across, down = codec.blocks(level.shape[1], level.shape[0])
        blocks = np.empty((down, across * codec.block_bytes), np.uint8)
        count = min(_band_count(level.shape[0] * level.shape[1], codec, workers), down)
        for top, bottom in pairwise(down * band // count for band in range(count + 1)):
            bands.append(partial(encode_band, level[top * high : bottom * high], blocks[top:bottom].ravel()))
        return blocks

    grid = texture._by_level(lambda image: [planned(level) for level in image.levels])
    dropped_alpha = any(run_all(bands, workers))

    if dropped_alpha:
        warnings.warn(f"{codec.name} has no alpha, so this texture's alpha was dropped", stacklevel=3)
    alpha = "opaque" if dropped_alpha and texture.role == "color" else texture.alpha

    def chain(levels: list[NDArray[np.uint8]], width: int, height: int) -> Texture:
        meaning = texture.role, texture.wrap
        return Texture._from_any_blocks(
            levels, codec.name, width, height, *meaning, alpha=alpha, cutoff=texture.cutoff, copy=False
        )

    return Texture._from_grid(grid, texture.kind, (texture.width, texture.height), chain)


def check_texture(texture: object) -> None:
    if not isinstance(texture, Texture):
        hint = (
            "take one map, or use save_maps" if isinstance(texture, Maps) else "wrap pixels as Texture(array)"
        )
        raise InputError(f"expected a Texture, not {type(texture).__name__}; {hint}")


def compress(
    texture: Texture, codec: str = "auto", quality: Quality = "default", *, threads: int | None = None
) -> Texture:
    """Compress each level that `texture` has. Call `with_mips()` first for a full chain.

    The size must be whole blocks. Colour takes the codec's sRGB form, and data and normals its linear one.
    `threads` defaults to every core, and does not change the bytes.
    """
    check_texture(texture)
    if texture.compressed:
        if is_already(texture, codec):
            return texture
        raise InputError(
            f"this texture is already {texture.compressed}; compress its source, or decompress it first"
        )
    chosen = choose_codec(texture, codec)
    chosen.check_fits(texture.width, texture.height)
    return encode_levels(texture, chosen, quality, threads)


def is_already(texture: Texture, codec: str) -> bool:
    """Whether a compressed texture is what asking for `codec` would give."""
    name = str(codec).lower()
    if name in BASIS_CODECS:
        return False
    return name == "auto" or texture.compressed in (
        find_codec(name).name,
        "etc2rgba" if name == "etc2" else name,
    )


def decompress(texture: Texture) -> Texture:
    """The pixels that a GPU would sample from each level. A plain texture comes back as it is.

    They are RGBA, but for data in a codec of one or two channels. A two-channel normal gains its Z.
    """
    check_texture(texture)
    if not texture.compressed:
        return texture
    if texture.kind != "2-D":
        return texture._each(decompress)
    role, levels = texture.role, []
    for number, blocks in enumerate(texture.levels):
        size = mip_size(texture.width, texture.height, number)
        pixels = decode_blocks(blocks, texture.compressed, *size, srgb=role == "color")
        if role != "data" or CODECS[texture.compressed].channels > 2:
            pixels = to_rgba(pixels, role, opaque=texture.alpha == "opaque")
        levels.append(pixels)
    return texture._with_levels(levels)
