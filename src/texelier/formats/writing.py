"""`save` and `encode`: a `Texture` to any format."""

import warnings
from dataclasses import replace
from pathlib import PurePath
from typing import get_args

import numpy as np

from texelier.errors import InputError, check_choice
from texelier.files import PathLike, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import (
    BASIS_CODECS,
    check_texture,
    choose_codec,
    decompress,
    encode_levels,
    is_already,
    uses_alpha,
    warn_if_clipped,
)
from texelier.formats.dds_writer import LEGACY_CODECS, write_dds
from texelier.formats.parallel import thread_count
from texelier.formats.stored import check_size
from texelier.texture import Maps, Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.codecs import CODECS, Codec, find_codec

CONTAINERS = ("ktx2", "dds")
FORMATS = ("png", "jpeg", "tga", "webp", "exr", *CONTAINERS)
MAP_FORMATS = ("png", *CONTAINERS)
_DEFLATE_EFFORTS = {"fast": 0, "default": 0, "best": 9}
_ZSTD_LEVELS = {"fast": 1, "default": 9, "best": 19}
_LOSSY_QUALITIES = {"fast": 80, "default": 90, "best": 98}
_LARGEST_WEBP = 16383


def format_of(path: PathLike) -> str:
    """The format that a file name asks for."""
    suffix = PurePath(path).suffix[1:].lower()
    if suffix not in (*FORMATS, "jpg"):
        suffixes = ", ".join(f".{name}" for name in FORMATS).replace(".jpeg", ".jpg")
        raise InputError(f"cannot tell what format to write {path} in; end its name with one of {suffixes}")
    return "jpeg" if suffix == "jpg" else suffix


def check_maps(maps: object) -> None:
    if not isinstance(maps, Maps):
        raise InputError(f"expected Maps, as a bake gives, not {type(maps).__name__}")


def check_options(
    format: str, codec: str | None, quality: str = "default", zstd: bool = False, legacy_dds: bool = False
) -> None:
    """Refuse what no texture could be written as, before any work is spent on one."""
    check_choice("format", format, FORMATS)
    check_choice("quality", quality, get_args(Quality))
    name = None if codec is None else str(codec).lower()
    if name is not None:
        for_dds = name == "auto" or (name not in BASIS_CODECS and find_codec(name).family == "bc")
        if format not in CONTAINERS or (format == "dds" and not for_dds):
            raise InputError(
                f"{format.upper()} cannot hold {name} blocks; write {'ktx2 or dds' if for_dds else 'ktx2'}"
            )
    if zstd and (format != "ktx2" or name == "etc1s"):
        raise InputError("zstd is for KTX2 files, in any codec but etc1s")
    if legacy_dds and format != "dds":
        raise InputError(f"the older DDS header is for DDS files, not {format.upper()}")
    if legacy_dds and name not in (None, "auto") and find_codec(str(name)).name not in LEGACY_CODECS:
        raise InputError(f"the older DDS header cannot name {name}; choose bc1, bc3, bc4 or bc5")


def holds_blocks(format: str, codec: str, legacy_dds: bool = False) -> bool:
    """Whether a format can take the blocks of a compressed texture as they are."""
    in_dds = codec in LEGACY_CODECS if legacy_dds else CODECS[codec].family == "bc"
    return format == "ktx2" or (format == "dds" and in_dds)


def check_holds_images(format: str, texture: Texture) -> None:
    if format not in CONTAINERS and texture.kind != "2-D":
        raise InputError(f"{format.upper()} cannot hold a {texture.kind} texture; write ktx2 or dds")


def _legacy_auto(texture: Texture) -> str:
    """What `auto` means under the older DDS header, which has no name for BC6H or BC7."""
    if texture.compressed in LEGACY_CODECS:
        return "auto"
    plain = decompress(texture.without_mips())
    chosen = choose_codec(plain, "auto").name
    return chosen if chosen in LEGACY_CODECS else "bc3" if uses_alpha(plain) else "bc1"


def blocks_of(codec: str) -> Codec:
    """The codec that a size must fit. Those that `auto` picks, and Basis, all have 4×4 blocks."""
    name = str(codec).lower()
    return replace(CODECS["bc7"], name=name) if name in ("auto", *BASIS_CODECS) else find_codec(name)


def side_multiple(codec: str | None) -> int:
    """What `check_size_for` wants each side to be a multiple of."""
    return 4 if codec and blocks_of(codec).family != "astc" else 1


def check_size_for(codec: str | None, width: int, height: int) -> None:
    """Refuse a size that is not whole blocks, but for ASTC: few sizes are whole blocks of 5, 6, 10 or 12."""
    if codec and blocks_of(codec).family != "astc":
        blocks_of(codec).check_fits(width, height)


def _encode_image(texture: Texture, format: str, quality: Quality, lossy: bool, threads: int | None) -> bytes:
    if texture.compressed:
        texture = decompress(texture.without_mips())
    pixels, role = texture.levels[0], texture.role
    if format == "exr":
        if pixels.dtype.kind != "f":
            pixels = to_dtype(pixels, role, np.float32)
    else:
        warn_if_clipped(texture, format.upper())
        pixels = to_dtype(pixels, role, np.uint16 if format == "png" and pixels.itemsize > 1 else np.uint8)

    if format == "jpeg" and uses_alpha(texture):
        warnings.warn("JPEG has no alpha, so this texture's alpha was dropped", stacklevel=3)
    if texture.channels in (2, 4) or (texture.channels == 1 and format == "webp"):
        has_alpha = format != "jpeg" and (
            texture.channels == 4 or (texture.channels == 2 and role == "color")
        )
        pixels = to_rgba(pixels, role, opaque=texture.alpha == "opaque")[..., : 4 if has_alpha else 3]

    if format == "png":
        from texelier.formats.png import write_png

        return write_png(pixels, _DEFLATE_EFFORTS[quality], thread_count(threads))
    if format == "webp" and max(texture.width, texture.height) > _LARGEST_WEBP:
        raise InputError(f"WebP holds at most {_LARGEST_WEBP} a side, not {texture.width}×{texture.height}")
    if (
        format == "webp"
        and "data" in (role, texture.alpha)
        and texture.channels == 4
        and not pixels[..., 3].all()
    ):
        warnings.warn("WebP drops the other channels where the fourth is 0; PNG keeps them", stacklevel=3)
    from texelier.formats.images import write_image

    fidelity = _LOSSY_QUALITIES[quality]
    webp = f"webp:{fidelity}" if lossy else "lossless:70"
    return write_image(
        pixels, format, {"jpeg": f"jpeg:{fidelity}", "webp": webp, "tga": "rle", "exr": "zip"}[format]
    )


def warn_of_recoding(texture: Texture) -> None:
    warnings.warn(f"recoding {texture.compressed} loses more than coding its source would", stacklevel=3)


def _in_codec(texture: Texture, name: str, quality: Quality, threads: int | None) -> Texture:
    codec = choose_codec(texture, name)
    try:
        codec.check_fits(texture.width, texture.height)
    except InputError as error:
        warnings.warn(f"WebGPU will refuse this file: {error}", stacklevel=3)
    return encode_levels(texture, codec, quality, threads)


def encode(
    texture: Texture,
    format: str = "png",
    *,
    codec: str | None = None,
    quality: Quality = "default",
    zstd: bool = False,
    lossy: bool = False,
    legacy_dds: bool = False,
    threads: int | None = None,
) -> bytes:
    """The bytes of a `png`, `jpeg`, `tga`, `webp`, `exr`, `ktx2` or `dds` file.

    KTX2 and DDS take every level that the texture has, as it is or in `codec`; KTX2 also takes `uastc`,
    `etc1s` and `zstd`. The other formats take level 0. WebP is lossless unless `lossy`.
    `legacy_dds` leaves out the DX10 header, for readers that refuse it.
    """
    check_texture(texture)
    format = "jpeg" if str(format).lower() == "jpg" else str(format).lower()
    check_options(format, codec, quality, zstd, legacy_dds)
    check_size(texture.width, texture.height)
    check_holds_images(format, texture)
    if format not in CONTAINERS:
        return _encode_image(texture, format, quality, lossy, threads)

    if legacy_dds and str(codec).lower() == "auto":
        codec = _legacy_auto(texture)
    if codec and texture.compressed and not is_already(texture, codec):
        warn_of_recoding(texture)
        texture = decompress(texture)
    if not texture.compressed:
        check_size_for(codec, texture.width, texture.height)
    if codec and codec.lower() in BASIS_CODECS:
        from texelier.formats.ktx2.basis import write_basis

        warn_if_clipped(texture, codec)
        return write_basis(texture, codec.lower(), quality, _ZSTD_LEVELS[quality], thread_count(threads))
    if codec and not texture.compressed:
        texture = _in_codec(texture, codec, quality, threads)
    if texture.role == "color" and texture.levels[0].dtype == np.uint16:
        warnings.warn("no GPU decodes sRGB from 16 bits, so a shader must; or choose a codec", stacklevel=2)

    if format == "ktx2":
        from texelier.formats.ktx2.writer import write_ktx2

        return write_ktx2(texture, _ZSTD_LEVELS[quality] if zstd else None)
    if texture.compressed and not holds_blocks(format, texture.compressed):
        raise InputError(f"DDS cannot hold {texture.compressed} blocks; write ktx2, or choose a BC codec")
    return write_dds(texture, legacy_dds)


def save(
    texture: Texture,
    path: PathLike,
    *,
    codec: str | None = None,
    quality: Quality = "default",
    zstd: bool = False,
    lossy: bool = False,
    legacy_dds: bool = False,
    threads: int | None = None,
) -> None:
    """Write a texture, whole or not at all, in the format that the suffix names. See `encode`."""
    check_texture(texture)
    format = format_of(path)
    write_file(
        path,
        encode(
            texture,
            format,
            codec=codec,
            quality=quality,
            zstd=zstd,
            lossy=lossy,
            legacy_dds=legacy_dds,
            threads=threads,
        ),
    )


def maps_format(format: str | None, codec: str | None) -> str:
    """The format of a material's maps. Only these hold both height's 16 bits and sRGB."""
    chosen = str(format or ("ktx2" if codec else "png")).lower()
    check_choice("format", chosen, MAP_FORMATS)
    return chosen
