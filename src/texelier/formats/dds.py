"""Reading DDS, Direct3D's container, with the DX10 header or without it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats import dds_header as dds
from texelier.formats.block_decoding import decode_grid, decode_signed_bc6h
from texelier.formats.packed import unpack_masks
from texelier.formats.stored import ContainerLayout, Grid, Meaning, RawTexture, Storage, section
from texelier.texture.channels import to_rgba
from texelier.texture.roles import Alpha, Wrap


class _Header(NamedTuple):
    layout: ContainerLayout
    size: int
    masks: tuple[int, ...] = ()
    """In older uncompressed files, which bits of a texel hold red, green, blue and alpha."""
    face_flags: int = 0


def _meaning(storage: Storage | None, alpha: Alpha, wrap: Wrap, *, knows_srgb: bool) -> Meaning:
    if storage is None or storage.srgb:
        return Meaning("color" if storage else None, wrap=wrap, alpha=alpha)
    # Tools often store sRGB colour under a linear format, so a name may still say that it is colour.
    linear = storage.codec in ("bc4", "bc5") or (storage.signed and not storage.floats)
    # A format of 16 bits a texel has no sRGB variant, so being linear says nothing.
    is_color = storage.floats or not knows_srgb or (storage.packing and storage.dtype == "uint8")
    return Meaning(linear=linear, usual_role="color" if is_color else "data", wrap=wrap, alpha=alpha)


def _used_masks(flags: int, bits: int, masks: list[int]) -> tuple[int, ...]:
    if flags & dds.SIGNED:
        used = [mask for mask in masks if mask]
    else:
        color = masks[:3] if flags & dds.RGB else masks[:1] if flags & dds.LUMINANCE else []
        used = color + (masks[3:] if flags & (dds.HAS_ALPHA | dds.ALPHA_ONLY) and masks[3] else [])
    if any(mask >> bits for mask in used):  # Pillow's grey files have masks beyond the texel.
        return tuple(0xFF << shift for shift in range(0, bits, 8))
    return tuple(used)


def _parse(content: memoryview) -> _Header:
    fields = dds.HEADER.unpack(section(content, 0, dds.HEADER.size, "the header"))
    _, own_size, _, height, width, _, depth, levels, _, flags, four_cc, bits, *masks, _, caps = fields
    if own_size != dds.HEADER.size - 4 or height == 0:
        raise InputError("the DDS header is damaged")
    depth, faces = depth if caps & dds.VOLUME_CAPS else 0, 6 if caps & dds.CUBE_CAPS else 1
    size, layers, alpha_mode = dds.HEADER.size, 0, 0
    used_masks: tuple[int, ...] = ()

    if flags & dds.HAS_FOUR_CC and four_cc == b"DX10":
        extra = dds.DX10_HEADER.unpack(section(content, size, dds.DX10_HEADER.size, "the DX10 header"))
        number, dimension, extra_flags, array_size, alpha_mode = extra
        storage, name = dds.DXGI_FORMATS.get(number), f"DXGI format {number}"
        size, layers = size + dds.DX10_HEADER.size, array_size if array_size > 1 else 0
        height = 0 if dimension == dds.DX10_1D else height
        depth = max(1, fields[6]) if dimension == dds.DX10_3D else 0
        faces = 6 if extra_flags & dds.DX10_CUBE else faces
    elif flags & dds.HAS_FOUR_CC:
        storage = dds.DXGI_FORMATS.get(dds.FOUR_CC_TO_DXGI.get(four_cc, 0))
        name, alpha_mode = f"format {four_cc.decode('latin-1')!a}", 2 if four_cc in (b"DXT2", b"DXT4") else 0
    elif flags & (dds.RGB | dds.LUMINANCE | dds.ALPHA_ONLY | dds.SIGNED) and bits in (8, 16, 24, 32):
        storage = Storage(order="rgba"[: bits // 8], signed=bool(flags & dds.SIGNED))
        name, used_masks = f"{bits} bits a texel", _used_masks(flags, bits, masks)
    else:
        storage, name = None, "this pixel format"

    alpha, knows_srgb = dds.ALPHA_MODES.get(alpha_mode & 7, "straight"), four_cc == b"DX10"
    meaning = _meaning(storage, alpha, "clamp" if faces == 6 else "repeat", knows_srgb=knows_srgb)
    name = str(storage) if storage and not used_masks else name
    layout = ContainerLayout(width, height, depth, layers, faces, max(1, levels), storage, name, meaning)
    return _Header(layout, size, used_masks, caps & dds.ALL_FACES)


def read_layout(content: memoryview) -> ContainerLayout:
    return _parse(content).layout


def _image(content: memoryview, header: _Header, storage: Storage, level: int) -> NDArray[Any]:
    if not header.masks:
        return storage.view(content, *header.layout.size, level)
    texels = Storage(order=storage.order).view(content, *header.layout.size, level)
    pixels = unpack_masks(texels, header.masks, storage.signed)
    return to_rgba(pixels, "color") if len(header.masks) == 2 and not storage.signed else pixels


def _has_clear_texels(bc1: NDArray[np.uint8]) -> bool:
    """BC1 has one format with or without alpha. Index 3 is transparent unless the first colour is larger."""
    blocks = bc1.view([("first", "<u2"), ("second", "<u2"), ("indices", "<u4")])
    indices = blocks["indices"][blocks["first"] <= blocks["second"]]
    return bool((indices & (indices >> 1) & 0x55555555).any())


def read_dds(content: memoryview) -> RawTexture:
    header = _parse(content)
    layout, start, storage = header.layout, header.size, header.layout.storage
    if storage is None:
        raise InputError(f"{layout.storage_name} cannot be read")
    if layout.faces == 6 and header.face_flags not in (0, dds.ALL_FACES):
        raise InputError(f"this cube has {header.face_flags.bit_count()} of its 6 faces")
    shape = layout.arrangement(storage)
    section(content, start, layout.total_bytes(storage), "the last level")

    # A volume is stored level by level, and everything else image by image.
    numbers = range(layout.levels)
    order = (
        [n for n in numbers for _ in range(shape.images_at(n))] if shape.depth else [*numbers] * shape.images
    )
    grid: Grid = [[] for _ in numbers]
    for number in order:
        level = layout.image_level(number)
        end = start + storage.level_bytes(*layout.size, level)
        grid[number].append(_image(content[start:end], header, storage, level))
        start = end
    codec = storage.codec
    if codec == "bc1" and any(_has_clear_texels(image) for level in grid for image in level):
        codec = "bc1a"
    elif codec == "bc6h" and storage.signed:
        grid, codec = decode_grid(grid, *layout.size, decode_signed_bc6h), None
    return RawTexture(grid, *layout.size, codec, layout.meaning, kind=shape.kind)
