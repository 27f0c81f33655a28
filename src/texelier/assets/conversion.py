"""`Conversion`: the options of `texelier convert`, and what they do to one image."""

import warnings
from dataclasses import dataclass
from typing import get_args

from texelier.assets.variants import VARIANT_CODECS
from texelier.errors import InputError, check_choice
from texelier.files import PathLike
from texelier.formats.block_encoding import Quality
from texelier.formats.names import names_directx_normal
from texelier.formats.reading import read
from texelier.formats.writing import CONTAINERS, blocks_of, check_options, check_size_for
from texelier.texture import Texture, pixels
from texelier.texture.pixels import MAX_SIDE
from texelier.texture.roles import Alpha, Role, Wrap


def _nearest_blocks(texture: Texture, codec: str) -> tuple[int, int]:
    width, height = (
        min(max(1, int(side / block + 0.5)), MAX_SIDE // block) * block
        for side, block in zip((texture.width, texture.height), blocks_of(codec).block, strict=True)
    )
    return width, height


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """Making one checks that the options go together."""

    format: str = "ktx2"
    role: Role | None = None
    wrap: Wrap | None = None
    alpha: Alpha | None = None
    cutoff: float | None = None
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
    variants: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("role", Role), ("wrap", Wrap), ("alpha", Alpha)):
            if value := getattr(self, name):
                check_choice(name, value, get_args(choices))
        check_options(self.format, self.codec, self.quality, self.zstd)
        if self.height_scale is not None and not self.normal_from_height:
            raise InputError("--height-scale goes with --normal-from-height")
        if self.lossy and self.format not in ("webp", "jpeg"):
            raise InputError("--lossy is for WebP; to shrink KTX2 or DDS, choose a --codec")
        if self.mips and self.format not in CONTAINERS:
            raise InputError(f"{self.format.upper()} cannot hold mips; write ktx2 or dds")
        if self.resize == "blocks" and not (self.codec or self.variants):
            raise InputError("--resize blocks needs a --codec, whose blocks give the size")

    def _read(self, path: PathLike) -> tuple[Texture, str]:
        loaded = read(path, self.role, self.wrap, alpha=self.alpha, cutoff=self.cutoff)
        texture = loaded.texture
        # These options say more about an image than the default does.
        if (
            loaded.role_source == "default"
            and not texture.compressed
            and texture.alpha in ("straight", "opaque")
        ):
            narrow = self.codec and blocks_of(self.codec).channels < 3
            if narrow or self.normal_from_height or self.flip_green:
                role = "normal" if self.flip_green and not self.normal_from_height else "data"
                return texture._with_levels(texture.levels, role=role), "options"
        return texture, loaded.role_source

    def _change(self, texture: Texture) -> Texture:
        codec = VARIANT_CODECS[0] if self.variants else self.codec
        if self.resize:
            from texelier.texture.resizing import resize

            size = _nearest_blocks(texture, str(codec)) if isinstance(self.resize, str) else self.resize
            texture = resize(texture, size)
        if self.normal_from_height:
            from texelier.texture.relief import normal_from_height

            texture = normal_from_height(texture, *([] if self.height_scale is None else [self.height_scale]))
        if self.flip_green:
            texture._need_pixels("flip green")
            texture = texture._with_levels([pixels.invert_green(level) for level in texture.levels])
        if self.premultiply:
            texture = texture.premultiplied()

        if not texture.compressed:
            try:
                check_size_for(codec, texture.width, texture.height)
            except InputError as error:
                raise InputError(f"{error} (--resize blocks takes the nearest)") from None
        if self.mips is False:
            return texture.without_mips()
        lacks_mips = self.format in CONTAINERS and len(texture.levels) == 1 and not texture.compressed
        return texture.with_mips() if self.mips or lacks_mips else texture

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
