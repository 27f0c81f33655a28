"""A surface in its stored form, between the passes of a bake."""

from dataclasses import dataclass
from typing import NamedTuple

from texelier.field import RGB, Field, Image, Value
from texelier.field.color import decode_srgb, encode_srgb, pack_bytes, quantize, unpack_bytes
from texelier.field.image import Border, Storage, materialize_together
from texelier.recipes import Surface


class Texels(NamedTuple):
    """Packed as in the final maps, so that later passes write over them and need little scratch memory."""

    albedo: Field
    orm: Field
    height: Field


@dataclass(frozen=True)
class Stored:
    albedo: Image
    orm: Image
    height: Image
    emissive: Image | None

    def at(self, right: Value = 0, down: Value = 0, wrap: Border = "repeat") -> Texels:
        """The texels at an offset from the one being computed."""
        return Texels(*(image.near(right, down, wrap) for image in (self.albedo, self.orm, self.height)))


def pack_color(color: RGB, alpha: Value = 1.0) -> Field:
    red, green, blue = map(encode_srgb, color)
    return pack_bytes(red, green, blue, alpha)


def pack(surface: Surface) -> Texels:
    return Texels(
        pack_color(surface.albedo, surface.alpha),
        pack_bytes(surface.occlusion, surface.roughness, surface.metallic, 1.0),
        quantize(surface.height, 65535),
    )


def unpack(texels: Texels) -> Surface:
    *color, alpha = unpack_bytes(texels.albedo)
    occlusion, roughness, metallic, _ = unpack_bytes(texels.orm)
    return Surface(
        height=texels.height * (1 / 65535),
        albedo=RGB(*map(decode_srgb, color)),
        roughness=roughness,
        metallic=metallic,
        alpha=alpha,
        occlusion=occlusion,
    )


def store(texels: Texels, emissive: Field | None = None) -> Stored:
    glow: list[tuple[Value, Storage]] = [] if emissive is None else [(emissive, "int32")]
    albedo, orm, height, *rest = materialize_together(
        [(texels.albedo, "int32"), (texels.orm, "int32"), (texels.height, "uint16"), *glow]
    )
    return Stored(albedo, orm, height, rest[0] if rest else None)
