"""A surface in its stored form, between the passes of a bake."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from texelier.field import RGB, Field, Image, Value
from texelier.field.color import decode_srgb, encode_srgb, pack_bytes, quantize, unpack_bytes
from texelier.field.image import Border, Storage, materialize_together
from texelier.recipes import Surface
from texelier.recipes.surface import extras_of, varies


class Texels(NamedTuple):
    """Packed as in the final maps, so that later passes write over them and need little scratch memory."""

    albedo: Field
    orm: Field
    height: Field
    extras: tuple[Field, ...] = ()
    """Those that `mapped_extras` names. One that is a single number fills all four bytes."""


@dataclass(frozen=True)
class Stored:
    albedo: Image
    orm: Image
    height: Image
    extras: tuple[Image, ...]
    glow: Image | None

    def at(self, right: Value = 0, down: Value = 0, wrap: Border = "repeat") -> Texels:
        """The texels at an offset from the one being computed."""
        albedo, orm, height, *extras = (
            image.near(right, down, wrap) for image in (self.albedo, self.orm, self.height, *self.extras)
        )
        return Texels(albedo, orm, height, tuple(extras))


def mapped_extras(surface: Surface) -> dict[str, Any]:
    return {name: value for name, value in extras_of(surface).items() if varies(value)}


def pack_color(color: RGB, alpha: Value = 1.0) -> Field:
    red, green, blue = map(encode_srgb, color)
    return pack_bytes(red, green, blue, alpha)


def _unpack_color(texel: Field) -> RGB:
    return RGB(*map(decode_srgb, unpack_bytes(texel)[:3]))


def pack(surface: Surface) -> Texels:
    return Texels(
        pack_color(surface.albedo, surface.alpha),
        pack_bytes(surface.occlusion, surface.roughness, surface.metallic, 1.0),
        quantize(surface.height, 65535),
        tuple(
            pack_color(value) if isinstance(value, RGB) else pack_bytes(value, value, value, value)
            for value in mapped_extras(surface).values()
        ),
    )


def unpack(texels: Texels, packed: Surface) -> Surface:
    """`packed` is the surface that the texels were made from, whose factors they lack."""
    occlusion, roughness, metallic, _ = unpack_bytes(texels.orm)
    extras: dict[str, Any] = extras_of(packed) | {
        name: _unpack_color(texel) if isinstance(value, RGB) else unpack_bytes(texel)[0]
        for (name, value), texel in zip(mapped_extras(packed).items(), texels.extras, strict=True)
    }
    return Surface(
        height=texels.height * (1 / 65535),
        albedo=_unpack_color(texels.albedo),
        roughness=roughness,
        metallic=metallic,
        alpha=unpack_bytes(texels.albedo)[3],
        occlusion=occlusion,
        **extras,
    )


def store(texels: Texels, glow: Field | None = None) -> Stored:
    others: list[tuple[Value, Storage]] = [(t, "int32") for t in (*texels.extras, glow) if t is not None]
    albedo, orm, height, *rest = materialize_together(
        [(texels.albedo, "int32"), (texels.orm, "int32"), (texels.height, "uint16"), *others]
    )
    return Stored(albedo, orm, height, tuple(rest[: len(texels.extras)]), None if glow is None else rest[-1])
