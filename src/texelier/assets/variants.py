"""Device variants: several files for one name, the rule that picks among them, and writing a set."""

import math
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from texelier.errors import InputError, TexelierError
from texelier.files import PathLike, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import check_texture, compress
from texelier.formats.writing import encode
from texelier.texture import Texture
from texelier.texture.codecs import CODECS, find_codec

MANIFEST_SUFFIX = ".variants.json"
VARIANT_CODECS = ("bc7", "astc4x4", "etc2")
_RANKS = {name: rank for rank, name in enumerate([*CODECS, None])}


def check_density(density: float) -> None:
    if not isinstance(density, int | float) or not 0 < density < math.inf:
        raise InputError(f"a display density must be a number above 0, not {density!r}")


@dataclass(frozen=True)
class Variant:
    """A file that can stand for a name, and what it demands of a device."""

    file: PathLike
    format: str | None = None
    """A codec that the GPU must sample."""
    density: float | None = None
    """The least display density, in device pixels for each logical one."""

    def __post_init__(self) -> None:
        if self.format is not None:
            object.__setattr__(self, "format", find_codec(self.format).name)
        if self.density is not None:
            check_density(self.density)


def choose_variant(variants: Iterable[Variant], formats: Collection[str], density: float) -> Variant | None:
    """Of those that a device can meet: the best format, then the highest density, then the first listed."""
    usable = [
        variant
        for variant in variants
        if (variant.format is None or variant.format in formats) and (variant.density or 0) <= density
    ]
    return min(usable, key=lambda variant: (_RANKS[variant.format], -(variant.density or 1)), default=None)


def plain_file(name: Path) -> Path:
    """Where a set's PNG goes. One that has the name and is in no manifest is someone's source, and stays."""
    from texelier.assets.manifest import read_manifest

    plain, listed = name.with_suffix(".png"), []
    with suppress(TexelierError):
        for variants, _ in read_manifest(name.with_suffix(MANIFEST_SUFFIX)).values():
            listed += [variant.file for variant in variants]
    return plain if plain in listed or not os.path.lexists(plain) else name.with_suffix(".plain.png")


def variant_names(stem: str) -> list[str]:
    """The files of a set, less its PNG."""
    return [*(f"{stem}.{codec}.ktx2" for codec in VARIANT_CODECS), stem + MANIFEST_SUFFIX]


def variant_paths(name: Path) -> list[Path]:
    """Every file that `save_variants` writes for a name."""
    return [plain_file(name), *map(name.with_name, variant_names(name.stem))]


def encode_variants(
    texture: Texture, name: str, plain: str, quality: Quality, zstd: bool, threads: int | None
) -> dict[str, bytes]:
    """The files of the set that a loader knows as `name`, with its PNG as `plain` and the manifest last."""
    from texelier.assets.manifest import manifest_text

    check_texture(texture)
    texture._need_pixels("make variants")
    *files, manifest = variant_names(Path(name).stem)
    contents = {}
    for codec, file in zip(VARIANT_CODECS, files, strict=True):
        packed = compress(texture, codec, quality, threads=threads)
        contents[Variant(file, packed.compressed)] = encode(packed, "ktx2", quality=quality, zstd=zstd)
    contents[Variant(plain)] = encode(texture, "png", quality=quality)
    by_name = {os.fspath(variant.file): content for variant, content in contents.items()}
    return by_name | {manifest: manifest_text(name, texture, contents).encode()}


def save_variants(
    texture: Texture,
    path: PathLike,
    *,
    quality: Quality = "default",
    zstd: bool = False,
    threads: int | None = None,
) -> list[Path]:
    """Write the BC7, ASTC, ETC2 and PNG files for a name such as `out/terrain.png`, and their manifest.

    The KTX2 files hold the levels that `texture` has. A `terrain.png` that is not from an earlier set
    stays, and the set's own is then `terrain.plain.png`. Returns the paths, with the manifest last.
    """
    path = Path(path)
    files = encode_variants(texture, path.name, plain_file(path).name, quality, zstd, threads)
    for file, content in files.items():
        write_file(path.with_name(file), content)
    return [path.with_name(file) for file in files]
