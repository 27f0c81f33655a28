"""Writing DDS, with the DX10 header or with the older one alone."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from texelier.errors import InputError
from texelier.formats import dds_header as dds
from texelier.formats.stored import Storage, gpu_levels, gpu_storage
from texelier.texture import Texture
from texelier.texture.channels import to_rgba
from texelier.texture.kinds import Arrangement
from texelier.texture.pixels import swap_red_blue
from texelier.texture.roles import Alpha

LEGACY_CODECS = ("bc1", "bc1a", "bc2", "bc3", "bc4", "bc5")

_REQUIRED_FLAGS, _HAS_PITCH, _HAS_LINEAR_SIZE, _HAS_DEPTH = 0x21007, 0x8, 0x80000, 0x800000
_TEXTURE_CAPS, _COMPLEX_CAPS, _MIPMAP_CAPS = 0x1000, 0x8, 0x400000
_ONE_IMAGE = Arrangement()
_BGRA = Storage(order="bgra")
# Flags, FourCC, bits a texel, and the masks of red, green, blue and alpha.
_MASKED_FORMATS = {
    _BGRA: (dds.RGB | dds.HAS_ALPHA, b"", 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    Storage(None, "uint16", "r"): (dds.LUMINANCE, b"", 16, 0xFFFF, 0, 0, 0),
    Storage(None, "uint16", "rg"): (dds.RGB, b"", 32, 0xFFFF, 0xFFFF0000, 0, 0),
}


def _number(storage: Storage) -> int:
    return dds.DXGI_NUMBERS[replace(storage, codec="bc1") if storage.codec == "bc1a" else storage]


def _named(four_cc: bytes) -> tuple[Any, ...]:
    return dds.HAS_FOUR_CC, four_cc, 0, 0, 0, 0, 0


def _header(
    storage: Storage, width: int, height: int, levels: int, shape: Arrangement, format: tuple[Any, ...]
) -> bytes:
    flags = (
        _REQUIRED_FLAGS | (_HAS_LINEAR_SIZE if storage.codec else _HAS_PITCH) | _HAS_DEPTH * bool(shape.depth)
    )
    pitch = storage.level_bytes(width, height if storage.codec else 1, 0)
    shape_caps = dds.CUBE_CAPS | dds.ALL_FACES if shape.faces == 6 else dds.VOLUME_CAPS * bool(shape.depth)
    caps = _TEXTURE_CAPS | _MIPMAP_CAPS * (levels > 1) | _COMPLEX_CAPS * bool(levels > 1 or shape_caps)
    return dds.HEADER.pack(
        *(b"DDS ", dds.HEADER.size - 4, flags, height, width, pitch, shape.depth, levels),
        *(32, *format, caps, shape_caps),
    )


def dx10_header(
    storage: Storage,
    width: int,
    height: int,
    levels: int = 1,
    shape: Arrangement = _ONE_IMAGE,
    alpha: Alpha = "straight",
) -> bytes:
    # Straight alpha is written as "unknown", which means the same and is all that older readers accept.
    alpha_mode = next((mode for mode, name in dds.ALPHA_MODES.items() if name == alpha), 0)
    dimension, flags = dds.DX10_3D if shape.depth else dds.DX10_2D, dds.DX10_CUBE * (shape.faces == 6)
    extension = dds.DX10_HEADER.pack(_number(storage), dimension, flags, max(1, shape.layers), alpha_mode)
    return _header(storage, width, height, levels, shape, _named(b"DX10")) + extension


def _legacy_format(storage: Storage) -> tuple[Any, ...]:
    if storage in _MASKED_FORMATS:
        return _MASKED_FORMATS[storage]
    if storage.codec not in (None, *LEGACY_CODECS):
        raise InputError(f"the older DDS header cannot name {storage.codec}; choose bc1, bc3, bc4 or bc5")
    number = _number(replace(storage, srgb=False))
    return _named(next(four_cc for four_cc, dxgi in dds.FOUR_CC_TO_DXGI.items() if dxgi == number))


def _bgra_levels(image: Texture) -> list[memoryview]:
    rgba = (to_rgba(level, image.role, opaque=image.alpha == "opaque") for level in image.levels)
    return [swap_red_blue(level).reshape(-1).data for level in rgba]


def write_dds(texture: Texture, legacy: bool = False) -> bytes:
    storage, shape = gpu_storage(texture), texture._arrangement
    levels_of: Callable[[Texture], list[memoryview]] = gpu_levels
    size = texture.width, texture.height, len(texture.levels)
    if legacy and shape.layers:
        raise InputError("the older DDS header cannot describe an array")
    if legacy and not storage.codec and storage.dtype == "uint8":
        storage, levels_of = _BGRA, _bgra_levels  # The one plain format that every old reader takes.
    if legacy:
        header = _header(storage, *size, shape, _legacy_format(storage))
    else:
        header = dx10_header(storage, *size, shape, texture.alpha)
    # A volume is stored level by level, and everything else image by image.
    groups = texture._by_level(levels_of) if shape.depth else map(levels_of, texture.images)
    return b"".join([header, *(content for group in groups for content in group)])
