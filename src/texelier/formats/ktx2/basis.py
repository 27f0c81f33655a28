"""Basis Universal: two codecs that exist only in files, and become a GPU's own format as they load."""

import struct
from collections.abc import Collection
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, TexelierError, needs_extra
from texelier.formats.ktx2.container import BASIS_LZ, NONE, Container, Level, assemble, parse, with_zstd
from texelier.formats.ktx2.descriptor import ETC1S, UASTC, Descriptor, pack_descriptor, parse_descriptor
from texelier.formats.ktx2.keys import keys_for
from texelier.formats.stored import Storage, section
from texelier.texture import Texture
from texelier.texture.channels import has_transparency, to_dtype, to_rgba
from texelier.texture.codecs import CODECS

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


def _check_etc1s(file: Container) -> None:
    """Check every length that the transcoder would trust."""
    if file.scheme != BASIS_LZ:
        raise InputError("ETC1S data must have BasisLZ supercompression")
    tables = memoryview(file.global_data)
    _, _, *lengths = _GLOBAL_HEADER.unpack(section(tables, 0, _GLOBAL_HEADER.size, "the ETC1S header"))
    slices = section(tables, _GLOBAL_HEADER.size, _SLICES.size * len(file.levels), "the ETC1S index")
    section(tables, _GLOBAL_HEADER.size + len(slices), sum(lengths), "the ETC1S codebook")
    for level, (_, *spans) in zip(file.levels, _SLICES.iter_unpack(slices), strict=True):
        section(level.content, spans[0], spans[1], "an ETC1S colour slice")
        section(level.content, spans[2], spans[3], "an ETC1S alpha slice")
    packed_bytes = len(file.levels[0].content)
    if file.width * file.height > max(_ETC1S_FREE_TEXELS, _ETC1S_TEXELS_PER_BYTE * packed_bytes):
        raise InputError(f"the header says {file.width}×{file.height}, too much for {packed_bytes:,} bytes")


def transcode(
    file: Container, formats: Collection[str], uastc_blocks: list[memoryview] | None = None
) -> tuple[list[NDArray[Any]], str | None]:
    """Each level in the best of `formats`, and that codec's name; or as RGBA pixels, and None."""
    if uastc_blocks is None:
        _check_etc1s(file)
    else:
        levels = [Level(blocks, len(blocks)) for blocks in uastc_blocks]
        # Older supercompressed files give the block's length as 0.
        descriptor = file.descriptor[:20] + b"\x10" + file.descriptor[21:]
        file = replace(file, scheme=NONE, descriptor=descriptor, levels=levels, global_data=b"")
    basisu = _optional("opengl_basisu", "reading")
    usable = (name for name in CODECS if name in formats and name in _TARGETS)
    codec = next((name for name in usable if CODECS[name].fits(file.width, file.height)), None)
    try:
        # The transcoder sees a file rebuilt from the parts that were checked.
        images = basisu.open(assemble(replace(file, keys={}))).transcode_levels(
            _TARGETS.get(codec or "", "rgba8")
        )
    except ValueError as error:
        raise InputError(f"the Basis data is damaged ({error})") from None
    return [image.data for image in images], codec


def write_basis(texture: Texture, codec: str, quality: str, zstd_level: int, threads: int) -> bytes:
    """A KTX2 file of the texture's own levels as `uastc` (with zstd) or `etc1s`."""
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

    # Its descriptor and keys are replaced: glTF wants no colour primaries on data, and the role must be kept.
    file = parse(memoryview(encoded))
    model, _, _, channels = parse_descriptor(file.descriptor)
    bits = 64 if codec == "etc1s" else 128
    samples = [(index * bits, bits, channel) for index, channel in enumerate(channels)]
    descriptor = pack_descriptor(texture, model, (4, 4), [bits // 8] * len(samples), samples)
    file = replace(file, descriptor=descriptor, keys=keys_for(texture))
    return assemble(with_zstd(file, zstd_level) if file.scheme == NONE else file)
