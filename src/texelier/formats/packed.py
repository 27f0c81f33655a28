"""Texels that no texture holds as they are: packed into bit fields, or signed.

A packing is named as in Vulkan, from the highest bit of its little-endian word down: `R5G6B5`.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

SMALL_FLOATS, SHARED_EXPONENT = "B10G11R11", "E5B9G9R9"


def field_masks(packing: str) -> dict[str, int]:
    """Which bits each channel has, by its letter in lower case."""
    masks, shift = {}, 0
    for channel, bits in reversed(re.findall(r"([A-Z])(\d+)", packing)):
        masks[channel.lower()] = (1 << int(bits)) - 1 << shift
        shift += int(bits)
    return masks


def sample_type(masks: Sequence[int]) -> str:
    return "uint16" if max(mask.bit_count() for mask in masks) > 8 else "uint8"


def _fields(texels: NDArray[np.uint8], masks: Sequence[int]) -> list[NDArray[Any]]:
    padded = np.zeros((*texels.shape[:2], 4), np.uint8)
    padded[..., : texels.shape[2]] = texels
    words = padded.view("<u4")[..., 0]
    return [(words & mask) // max(mask & -mask, 1) for mask in masks]


def to_unsigned(samples: NDArray[Any], bits: int, dtype: Any) -> NDArray[Any]:
    """Two's-complement samples for −1 to 1, as `v / 2 + 0.5` over the whole range of `dtype`."""
    one = (1 << bits - 1) - 1
    values = np.maximum(np.roll(np.arange(-one - 1, one + 1), one + 1), -one) / one
    table: NDArray[Any] = np.floor((values / 2 + 0.5) * np.iinfo(dtype).max + 0.5).astype(dtype)
    return np.take(table, samples)


def unpack_masks(texels: NDArray[np.uint8], masks: Sequence[int], signed: bool = False) -> NDArray[Any]:
    """Pixels from (height, width, bytes) of packed texels, with each channel stretched to 8 or 16 bits."""
    dtype = sample_type(masks)
    pixels = np.empty((*texels.shape[:2], len(masks)), dtype)
    for channel, (mask, field) in enumerate(zip(masks, _fields(texels, masks), strict=True)):
        top = max(mask // max(mask & -mask, 1), 1)
        if signed and 1 < top < 1 << 16:
            pixels[..., channel] = to_unsigned(field, top.bit_length(), dtype)
        else:
            pixels[..., channel] = np.rint(field * (np.iinfo(dtype).max / top))
    return pixels


def unpack(texels: NDArray[np.uint8], packing: str, signed: bool) -> NDArray[Any]:
    """Pixels in RGBA order. Both float packings fit halves exactly."""
    by_letter = field_masks(packing)
    masks = [by_letter[letter] for letter in "rgbae" if letter in by_letter]
    if packing == SMALL_FLOATS:  # Each is a half without its sign and its lowest bits.
        fields = zip(_fields(texels, masks), masks, strict=True)
        return np.dstack([(f << 15 - mask.bit_count()).astype(np.uint16) for f, mask in fields]).view(
            np.float16
        )
    if packing == SHARED_EXPONENT:
        *mantissas, exponent = _fields(texels, masks)
        scale = np.exp2(exponent.astype(np.float32) - 24)
        return np.dstack([(mantissa * scale).astype(np.float16) for mantissa in mantissas])
    return unpack_masks(texels, masks, signed)


def unsigned_blocks(blocks: NDArray[np.uint8], codec: str) -> NDArray[np.uint8]:
    """Signed BC4, BC5 or EAC as the unsigned blocks of `v / 2 + 0.5`. Only their base values differ."""
    halves = blocks.reshape(-1, 8).copy()
    bases = np.s_[:, : 2 if codec.startswith("bc") else 1]
    halves[bases] = to_unsigned(halves[bases], 8, np.uint8)
    return halves.ravel()
