"""Write a set of device variants: a file for each kind of GPU, a PNG, and their manifest."""

import os
from contextlib import suppress
from pathlib import Path

from texelier.assets.manifest import manifest_text, read_manifest
from texelier.assets.selection import Variant
from texelier.errors import TexelierError
from texelier.files import PathLike, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import check_texture, compress
from texelier.formats.writing import encode
from texelier.texture import Texture

MANIFEST_SUFFIX = ".variants.json"
VARIANT_CODECS = ("bc7", "astc4x4", "etc2")


def plain_file(name: Path) -> Path:
    """Where a set's PNG goes. An existing PNG that no manifest lists is a source, and is not replaced."""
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
    check_texture(texture)
    texture._need_pixels("make variants")
    texture._need_flat("the source of variants")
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
