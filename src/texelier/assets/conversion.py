"""`Conversion`: the options of `texelier convert`, and what they do to one image."""

import warnings
from dataclasses import dataclass
from typing import get_args

from texelier.assets.variants import VARIANT_CODECS
from texelier.errors import InputError, check_choice
from texelier.files import PathLike
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import decompress, is_already
from texelier.formats.map_grouping import looks_like_normals
from texelier.formats.names import names_directx_normal
from texelier.formats.reading import read
from texelier.formats.writing import (
    CONTAINERS,
    blocks_of,
    check_holds_images,
    check_options,
    check_size_for,
    holds_blocks,
    warn_of_recoding,
)
from texelier.texture import Texture, pixels
from texelier.texture.pixels import MAX_SIDE
from texelier.texture.roles import Alpha, Role, Wrap


def _nearest_blocks(texture: Texture, codec: str) -> tuple[int, int]:
    width, height = (
        min(max(1, int(side / block + 0.5)), MAX_SIDE // block) * block
        for side, block in zip((texture.width, texture.height), blocks_of(codec).block, strict=True)
    )
    return width, height


def _green_inverted(image: Texture) -> Texture:
    return image._with_levels([pixels.invert_green(level) for level in image.levels])


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """The constructor checks that the options are compatible."""

    format: str = "ktx2"
    role: Role | None = None
    wrap: Wrap | None = None
    alpha: Alpha | None = None
    cutoff: float | None = None
    cube: bool = False
    resize: tuple[int, int] | str | None = None
    normal_from_height: bool = False
    height_scale: float | None = None
    flip_green: bool = False
    premultiply: bool = False
    mips: bool | None = None
    codec: str | None = None
    quality: Quality = "default"
    zstd: bool = False
    lossy: bool = False
    legacy_dds: bool = False
    variants: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("role", Role), ("wrap", Wrap), ("alpha", Alpha)):
            if value := getattr(self, name):
                check_choice(name, value, get_args(choices))
        check_options(self.format, self.codec, self.quality, self.zstd, self.legacy_dds)
        if self.height_scale is not None and not self.normal_from_height:
            raise InputError("--height-scale goes with --normal-from-height")
        if self.lossy and self.format not in ("webp", "jpeg"):
            raise InputError("--lossy is for WebP; to shrink KTX2 or DDS, choose a --codec")
        if self.mips and self.format not in CONTAINERS:
            raise InputError(f"{self.format.upper()} cannot hold mips; write ktx2 or dds")
        if self.resize == "blocks" and not (self.codec or self.variants):
            raise InputError("--resize blocks needs a --codec, whose blocks give the size")
        if self.cube and (self.format not in CONTAINERS or self.variants):
            raise InputError("--cube writes one KTX2 or DDS file")
        if self.cube and isinstance(self.resize, tuple) and self.resize[0] != self.resize[1]:
            raise InputError("with --cube, --resize gives the side of a square face")

    @property
    def _codec(self) -> str | None:
        return VARIANT_CODECS[0] if self.variants else self.codec

    def _size_for(self, texture: Texture) -> tuple[int, int]:
        if isinstance(self.resize, str):
            return _nearest_blocks(texture, str(self._codec))
        return self.resize or (texture.width, texture.height)

    def _keeps_blocks(self, texture: Texture) -> bool:
        """Whether the job can be done without decoding a compressed texture."""
        premultiplies = self.premultiply and texture.alpha != "premultiplied"
        changes = self.cube or self.normal_from_height or self.flip_green or premultiplies or self.mips
        return (
            not (changes or self.variants)
            and self._size_for(texture) == (texture.width, texture.height)
            and holds_blocks(self.format, str(texture.compressed), self.legacy_dds)
            and is_already(texture, self.codec or "auto")
        )

    def _read(self, path: PathLike) -> tuple[Texture, str]:
        loaded = read(path, self.role, self.wrap, alpha=self.alpha, cutoff=self.cutoff)
        texture = loaded.texture
        if texture.compressed and not self._keeps_blocks(texture):
            if self._codec:
                warn_of_recoding(texture)
            texture = decompress(texture)
        # These options say more about an image than the default does.
        if (
            loaded.role_source == "default"
            and not texture.compressed
            and texture.alpha not in ("premultiplied", "mask")
        ):
            narrow = self.codec and blocks_of(self.codec).channels < 3
            if narrow or self.normal_from_height or self.flip_green:
                role = "normal" if self.flip_green and not self.normal_from_height else "data"
                return texture._each(lambda image: image._with_levels(image.levels, role=role)), "options"
            if texture.role == "color" and not self.cube and looks_like_normals(texture):
                return texture._each(lambda image: image._with_levels(image.levels, role="normal")), "pixels"
        return texture, loaded.role_source

    def _change(self, texture: Texture) -> Texture:
        check_holds_images(self.format, texture)
        if texture.compressed:
            return texture.without_mips() if self.mips is False else texture
        if self.cube:
            from texelier.texture.panorama import cube_from_panorama

            texture = cube_from_panorama(texture, self.resize[0] if isinstance(self.resize, tuple) else None)
        if self.resize:
            from texelier.texture.resizing import resize

            texture = resize(texture, self._size_for(texture))
        if self.normal_from_height:
            from texelier.texture.relief import normal_from_height

            texture = normal_from_height(texture, *([] if self.height_scale is None else [self.height_scale]))
        if self.flip_green:
            texture = texture._each(_green_inverted)
        if self.premultiply:
            texture = texture.premultiplied()

        try:
            check_size_for(self._codec, texture.width, texture.height)
        except InputError as error:
            raise InputError(f"{error} (--resize blocks takes the nearest)") from None
        if self.mips or (self.mips is None and self.format in CONTAINERS and len(texture.levels) == 1):
            return texture.without_mips()._dilated().with_mips()
        texture = texture.without_mips() if self.mips is False else texture
        return texture._dilated() if texture.alpha == "mask" else texture

    def prepare(self, path: PathLike) -> tuple[Texture, str]:
        """The image, ready to encode, and where its role came from."""
        source, role_source = self._read(path)
        if source.role == "normal" and names_directx_normal(str(path)) and not self.flip_green:
            warnings.warn(
                f"{path} is named as a DirectX normal map and stays one; "
                "--flip-green makes it +Y, as glTF needs",
                stacklevel=1,
            )
        try:
            return self._change(source), "options" if self.normal_from_height else role_source
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
