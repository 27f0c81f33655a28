"""The ways in which one image of a target becomes files."""

from typing import NamedTuple

from texelier.export.packing import Picture
from texelier.formats.block_encoding import Quality
from texelier.formats.writing import CONTAINERS, encode
from texelier.texture import Maps


class Encoding(NamedTuple):
    format: str
    codec: str | None
    quality: Quality
    zstd: bool


class OneFile:
    @property
    def codec(self) -> str | None:
        """One that it uses whatever the options are."""
        return None

    def names(self, stem: str, picture: Picture, format: str) -> list[str]:
        """The first is the one that a material file refers to."""
        return [f"{stem}.{format}"]

    def encode(
        self, stem: str, picture: Picture, maps: Maps, encoding: Encoding, threads: int | None
    ) -> dict[str, bytes]:
        format, codec, quality, zstd = encoding
        texture = picture.pack(maps)
        if format in CONTAINERS:
            texture = picture.with_mips(texture)
        # A codec's 8 bits would show as banding in a height map.
        codec = None if picture.is_relief else codec
        content = encode(texture, format, codec=codec, quality=quality, zstd=zstd, threads=threads)
        return {f"{stem}.{format}": content}


class DeviceVariants(OneFile):
    """A PNG, a KTX2 for each kind of GPU, and their manifest. Height stays one 16-bit PNG."""

    @property
    def codec(self) -> str:
        from texelier.assets.variants import VARIANT_CODECS

        return VARIANT_CODECS[0]

    def names(self, stem: str, picture: Picture, format: str) -> list[str]:
        from texelier.assets.variants import variant_names

        return [f"{stem}.png", *([] if picture.is_relief else variant_names(stem))]

    def encode(
        self, stem: str, picture: Picture, maps: Maps, encoding: Encoding, threads: int | None
    ) -> dict[str, bytes]:
        from texelier.assets.variants import encode_variants

        quality = encoding.quality
        if picture.is_relief:
            return super().encode(stem, picture, maps, Encoding("png", None, quality, False), threads)
        texture, name = picture.with_mips(picture.pack(maps)), f"{stem}.png"
        return encode_variants(texture, name, name, quality, encoding.zstd, threads)
