"""Basis Universal: two codecs that exist only in files, and become a GPU's own format as they load."""

import struct
from collections.abc import Collection
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np
import zstandard

from texelier.errors import InputError, TexelierError, needs_extra
from texelier.formats.ktx2.container import (
    BASIS_LZ,
    NONE,
    Container,
    Level,
    assemble,
    joined_level,
    parse,
    with_zstd,
)
from texelier.formats.ktx2.descriptor import ETC1S, UASTC, Descriptor, pack_descriptor, parse_descriptor
from texelier.formats.ktx2.keys import keys_for
from texelier.formats.stored import Grid, Storage, section
from texelier.texture import Texture
from texelier.texture.channels import has_transparency, to_dtype, to_rgba
from texelier.texture.codecs import CODECS
from texelier.texture.kinds import Arrangement
from texelier.texture.pixels import mip_size

UASTC_STORAGE = Storage("astc4x4")
"""Its blocks are as large as UASTC's."""

# Our codec names and the transcoder's.
_TARGETS = {"bc7": "bc7", "astc4x4": "astc_4x4", "etc2rgba": "etc2", "bc3": "bc3"}
_GLOBAL_HEADER = struct.Struct("<2H4I")
_SLICES = struct.Struct("<5I")
# ETC1S has no bound on its ratio, so above 4096² a level must hold a byte for each 4096 texels.
_ETC1S_FREE_TEXELS, _ETC1S_TEXELS_PER_BYTE = 1 << 24, 4096
_SETTINGS = {
    "etc1s": {"fast": (50, 1), "default": (75, 3), "best": (100, 6)},
    "uastc": {"fast": (100, 0), "default": (100, 3), "best": (100, 7)},
}


class BasisMissing(TexelierError, ImportError):
    """The optional packages for Basis Universal are not installed."""


def _optional(module: str, action: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        note = " (its encoder has no macOS build)" if module == "alktx2" else ""
        raise BasisMissing(f"{action} Basis Universal {needs_extra('basis')}{note}") from None


def codec_of(file: Container) -> str | None:
    if file.vk_format:
        return None
    return {ETC1S: "etc1s", UASTC: "uastc"}.get(parse_descriptor(file.descriptor).model)


def has_y_in_alpha(descriptor: Descriptor) -> bool:
    return (descriptor.model, descriptor.channels) in ((ETC1S, (3, 4)), (UASTC, (5,)))


def _etc1s_tables(file: Container, shape: Arrangement) -> list[bytes]:
    """The global data of each level alone, once every length that the transcoder would trust is checked."""
    if file.scheme != BASIS_LZ:
        raise InputError("ETC1S data must have BasisLZ supercompression")
    tables = memoryview(file.global_data)
    header = section(tables, 0, _GLOBAL_HEADER.size, "the ETC1S header")
    start, indices = len(header), []
    for number, level in enumerate(file.levels):
        indices.append(section(tables, start, _SLICES.size * shape.images_at(number), "the ETC1S index"))
        start += len(indices[-1])
        for _, *spans in _SLICES.iter_unpack(indices[-1]):
            section(level.content, spans[0], spans[1], "an ETC1S colour slice")
            section(level.content, spans[2], spans[3], "an ETC1S alpha slice")
    codebook = section(tables, start, sum(_GLOBAL_HEADER.unpack(header)[2:]), "the ETC1S codebook")
    packed_bytes = len(file.levels[0].content)
    if file.width * file.height * shape.images > max(
        _ETC1S_FREE_TEXELS, _ETC1S_TEXELS_PER_BYTE * packed_bytes
    ):
        raise InputError(f"the header says {file.width}×{file.height}, too much for {packed_bytes:,} bytes")
    return [b"".join([header, index, codebook]) for index in indices]


def transcode(
    file: Container,
    shape: Arrangement,
    formats: Collection[str],
    uastc_blocks: list[memoryview] | None = None,
) -> tuple[Grid, str | None]:
    """Each level's images in the best of `formats`, and that codec's name; or as RGBA pixels, and None."""
    if uastc_blocks is None:
        tables = _etc1s_tables(file, shape)
    else:
        levels, tables = [Level(blocks, len(blocks)) for blocks in uastc_blocks], [b""] * len(uastc_blocks)
        # Older supercompressed files give the block's length as 0.
        descriptor = file.descriptor[:20] + b"\x10" + file.descriptor[21:]
        file = replace(file, scheme=NONE, descriptor=descriptor, levels=levels)
    basisu = _optional("opengl_basisu", "reading")
    usable = (name for name in CODECS if name in formats and name in _TARGETS)
    codec = next((name for name in usable if CODECS[name].fits(file.width, file.height or 1)), None)
    target, plain, grid = _TARGETS.get(codec or "", "rgba8"), replace(file, keys={}, depth=0, faces=1), []
    for number, (level, table) in enumerate(zip(file.levels, tables, strict=True)):
        # The transcoder knows no depth. It sees each level as an array, rebuilt from parts that were checked.
        (width, height), count = mip_size(file.width, file.height, number), shape.images_at(number)
        array = replace(plain, width=width, height=height, layers=count, levels=[level], global_data=table)
        try:
            opened = basisu.open(assemble(array))
            grid.append([opened.transcode(target, layer=layer).data for layer in range(count)])
        except ValueError as error:
            raise InputError(f"the Basis data is damaged ({error})") from None
    return grid, codec


def _encode_chain(texture: Texture, codec: str, quality: str, threads: int) -> Container:
    encoder = _optional("alktx2", "writing")
    role, opaque = texture.role, texture.alpha == "opaque"
    rgba = [to_rgba(to_dtype(level, role, np.uint8), role, opaque=opaque) for level in texture.levels]
    fidelity, effort = _SETTINGS[codec][quality]
    try:
        encoded = encoder.encode_raw_mips_to_ktx2(
            [(level.tobytes(), level.shape[1], level.shape[0]) for level in rgba],
            has_alpha=any(has_transparency(level, role) for level in rgba),
            codec=codec,
            quality=fidelity,
            effort=effort,
            srgb=role == "color",
            linear=role != "color",
            threads=threads,
        )
    except RuntimeError as error:
        raise InputError(
            f"the Basis encoder refused this {texture.width}×{texture.height} image: {error}"
        ) from None
    return parse(memoryview(encoded))


def _uastc_of_images(texture: Texture, quality: str, threads: int) -> Container:
    """The encoder takes one 2-D chain, but UASTC's blocks are independent, so several can be joined."""
    files = []

    def blocks_of(image: Texture) -> list[memoryview]:
        files.append(file := _encode_chain(image, "uastc", quality, threads))
        if file.scheme == NONE:
            return [level.content for level in file.levels]
        return [
            memoryview(zstandard.decompress(level.content, level.inflated_bytes)) for level in file.levels
        ]

    levels, shape = [joined_level(images) for images in texture._by_level(blocks_of)], texture._arrangement
    # The descriptor says that there is alpha if any image has it.
    fullest = max(files, key=lambda file: parse_descriptor(file.descriptor).channels)
    return replace(
        files[0],
        scheme=NONE,
        descriptor=fullest.descriptor,
        levels=levels,
        depth=shape.depth,
        layers=shape.layers,
        faces=shape.faces,
    )


def write_basis(texture: Texture, codec: str, quality: str, zstd_level: int, threads: int) -> bytes:
    """A KTX2 file of the texture's own levels as `uastc` (with zstd) or `etc1s`."""
    if texture.kind == "2-D":
        file = _encode_chain(texture, codec, quality, threads)
    elif codec == "uastc":
        file = _uastc_of_images(texture, quality, threads)
    else:
        raise InputError(f"the etc1s encoder takes one 2-D image; for a {texture.kind} texture choose uastc")

    # The descriptor and keys are replaced: glTF wants no colour primaries on data, and the role must be kept.
    model, _, _, channels = parse_descriptor(file.descriptor)
    bits = 64 if codec == "etc1s" else 128
    samples = [(index * bits, bits, channel) for index, channel in enumerate(channels)]
    descriptor = pack_descriptor(texture, model, (4, 4), [bits // 8] * len(samples), samples)
    file = replace(file, descriptor=descriptor, keys=keys_for(texture))
    return assemble(with_zstd(file, zstd_level) if file.scheme == NONE else file)
