"""What an image file holds, and how far it is from its source."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.compression import BASIS_CODECS, decompress, uses_alpha
from texelier.formats.reading import Source, choose_role, opened, read, sniff
from texelier.formats.stored import ContainerLayout, Storage, gpu_storage
from texelier.texture import Texture
from texelier.texture.channels import gpu_channels, to_dtype, to_rgba
from texelier.texture.codecs import CODECS
from texelier.texture.pixels import to_unit
from texelier.texture.roles import Role

_BAND_ROWS = 64


def gpu_bytes(texture: Texture) -> int:
    """GPU memory for all levels. No GPU has three channels, or sRGB with fewer than four."""
    storage = gpu_storage(texture)
    sizes = texture._by_level(
        lambda image: [storage.level_bytes(image.width, image.height, n) for n in range(len(image.levels))]
    )
    return sum(map(sum, sizes))


def _container_layout(content: memoryview, format: str) -> ContainerLayout | None:
    if format == "ktx2":
        from texelier.formats.ktx2.reader import read_layout

        return read_layout(content)
    if format == "dds":
        from texelier.formats import dds

        return dds.read_layout(content)
    return None


def _describe_header(layout: ContainerLayout, name: str, role: Role | None) -> dict[str, Any]:
    # Basis data is counted as BC7 or ASTC 4×4, which most devices make of it.
    storage = (
        Storage("bc7") if layout.storage_name in BASIS_CODECS else layout.storage and layout.storage.loaded
    )
    channels = (
        4 if storage is None else CODECS[storage.codec].channels if storage.codec else len(storage.order)
    )
    role, role_source = choose_role(role, layout.meaning, name, channels)
    if storage and not storage.codec:
        storage = replace(storage, order="rgba"[: gpu_channels(channels, role)])
    return {
        "kind": layout.kind,
        "width": layout.width,
        "height": layout.height or 1,
        "storage": layout.storage_name,
        "role": role,
        "role_source": role_source,
        "wrap": layout.meaning.wrap,
        "alpha": layout.meaning.alpha,
        "levels": layout.levels,
        "gpu_bytes": layout.total_bytes(storage) if storage else None,
    }


def _describe_texture(texture: Texture, role_source: str) -> dict[str, Any]:
    return {
        "kind": "2-D",
        "width": texture.width,
        "height": texture.height,
        "storage": texture.compressed or f"{texture.channels}×{texture.levels[0].dtype}",
        "role": texture.role,
        "role_source": role_source,
        "wrap": texture.wrap,
        "alpha": texture.alpha,
        "levels": len(texture.levels),
        "gpu_bytes": gpu_bytes(texture),
    }


def describe(source: Source, role: Role | None = None) -> dict[str, Any]:
    """The facts about a file. One of several images, or that cannot be loaded, is described by its header."""
    with opened(source) as (content, name):
        format = sniff(content)
        layout = _container_layout(content, format)
    if layout and (layout.kind != "2-D" or layout.storage is None):
        facts = _describe_header(layout, name, role)
    else:
        loaded = read(content, role, name=name)
        facts = _describe_texture(loaded.texture, loaded.role_source)
        if layout and layout.storage and layout.storage != layout.storage.loaded:
            facts["storage"] = layout.storage_name
    return {
        "format": format,
        **facts,
        "depth": max(1, layout.depth) if layout else 1,
        "layers": max(1, layout.layers) if layout else 1,
        "faces": layout.faces if layout else 1,
        "supercompression": layout.supercompression if layout else None,
        "file_bytes": len(content),
    }


def _angles(ours: NDArray[Any], theirs: NDArray[Any]) -> NDArray[Any]:
    first, second = (to_unit(to_rgba(pixels, "normal")[..., :3]) * 2 - 1 for pixels in (ours, theirs))
    sines, cosines = np.linalg.norm(np.cross(first, second), axis=-1), (first * second).sum(axis=-1)
    return np.asarray(np.degrees(np.arctan2(sines, cosines)))


def _as_one_image(texture: Texture) -> NDArray[Any]:
    return texture.levels[0] if texture.kind == "2-D" else np.concatenate(texture.images)


def compare(texture: Texture, source: Texture) -> dict[str, float | None]:
    """Level 0's error: degrees for normals, else PSNR in dB, which is None if nothing differs.

    PSNR covers the channels that `texture` stores, and alpha only where the source has some.
    """
    if (texture.width, texture.height) != (source.width, source.height):
        raise InputError(
            f"the source is {source.width}×{source.height}, not {texture.width}×{texture.height}"
        )
    if len(texture.images) != len(source.images):
        raise InputError(f"they have {len(texture.images)} and {len(source.images)} images")
    role, source = texture.role, decompress(source.without_mips())
    if texture.alpha == "premultiplied":
        source = source.premultiplied()
    ours, theirs = _as_one_image(decompress(texture.without_mips())), _as_one_image(source)
    bands = [np.s_[top : top + _BAND_ROWS] for top in range(0, len(ours), _BAND_ROWS)]
    if role == "normal":
        angles = np.concatenate([np.nan_to_num(_angles(ours[band], theirs[band])) for band in bands])
        return {"mean_angle": float(angles.mean()), "max_angle": float(angles.max())}

    channels = 4 if uses_alpha(source) and texture.alpha != "opaque" else 3
    if role == "data":
        channels = min(channels, texture.channels, source.channels)
    # Colour is compared as the source holds it: sRGB if as integers, and linear light if as floats.
    dtype = np.float32 if theirs.dtype.kind == "f" else np.uint16
    squares, peak = 0.0, 1.0
    for band in bands:
        first, second = (
            np.nan_to_num(to_unit(to_rgba(to_dtype(pixels[band], role, dtype), role)[..., :channels]))
            for pixels in (ours, theirs)
        )
        squares += float(np.square(first.astype(np.float64) - second).sum())
        peak = max(peak, float(second.max()))
    mean_square = squares / (texture.width * len(ours) * channels)
    return {"psnr": float(10 * np.log10(peak**2 / mean_square)) if squares else None}
