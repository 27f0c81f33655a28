"""Colours as fields, and their stored forms."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from texelier.errors import InputError
from texelier.field.bundles import map_bundles
from texelier.field.expression import Field, Value, choose, polynomial, sqrt, to_float, to_int
from texelier.field.maths import clamp


@dataclass(frozen=True, eq=False, init=False)
class RGB:
    """A linear colour. Arithmetic works channel by channel, with another colour, a field or a number."""

    r: Field
    g: Field
    b: Field

    def __init__(self, r: Value, g: Value, b: Value) -> None:
        vars(self).update(r=to_float(r), g=to_float(g), b=to_float(b))

    @staticmethod
    def from_hex(text: str) -> RGB:
        """The colour that a picker gives as `#rrggbb` or `#rgb`, which is sRGB."""
        if not (match := re.fullmatch(r"#([0-9a-f]{6}|[0-9a-f]{3})", str(text).strip(), re.IGNORECASE)):
            raise InputError(f"a colour must be '#rrggbb' or '#rgb', not {text!r:.60}")
        digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
        encoded = (byte / 255 for byte in bytes.fromhex(digits))
        return RGB(*(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in encoded))

    def __iter__(self) -> Iterator[Field]:
        return iter((self.r, self.g, self.b))

    def _with(self, operation: Callable[[Any, Any], Any], other: RGB | Value) -> RGB:
        result: RGB = map_bundles(operation, self, other)
        return result

    def __add__(self, other: RGB | Value) -> RGB:
        return self._with(operator.add, other)

    def __sub__(self, other: RGB | Value) -> RGB:
        return self._with(operator.sub, other)

    def __mul__(self, other: RGB | Value) -> RGB:
        return self._with(operator.mul, other)

    def __truediv__(self, other: RGB | Value) -> RGB:
        return self._with(operator.truediv, other)

    __radd__, __rmul__ = __add__, __mul__

    @property
    def luminance(self) -> Field:
        return 0.2126 * self.r + 0.7152 * self.g + 0.0722 * self.b


def encode_srgb(linear: Value) -> Field:
    """Clamped to 0 to 1, and within 1e-5."""
    linear = clamp(linear)
    curve = (-0.0613403089, 0.162027194, 1.25540092, -0.577476563, 0.28952784, -0.0681456557)
    return choose(linear <= 0.0031308, linear * 12.92, polynomial(sqrt(sqrt(linear)), curve))


def decode_srgb(encoded: Field) -> Field:
    """For values from 0 to 1, within 4e-6."""
    base = encoded * (1 / 1.055) + 0.055 / 1.055
    curve = (0.0377139845, 1.31851884, -0.740482357, 0.657350419, -0.356206152, 0.0831082311)
    return choose(encoded <= 0.04045, encoded * (1 / 12.92), base * base * polynomial(sqrt(base), curve))


def quantize(value: Value, top: int) -> Field:
    """0 to 1 as the nearest int from 0 to `top`."""
    return to_int(clamp(value) * top + 0.5)


def pack_bytes(*channels: Value) -> Field:
    """Four values from 0 to 1 as the bytes of one int, the first lowest: an RGBA8 texel."""
    r, g, b, a = (quantize(channel, 255) for channel in channels)
    return r | g << 8 | b << 16 | a << 24


def unpack_bytes(texel: Field) -> list[Field]:
    return [
        to_float(byte) * (1 / 255) for byte in (texel & 255, texel >> 8 & 255, texel >> 16 & 255, texel >> 24)
    ]
