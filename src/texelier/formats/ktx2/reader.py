"""Reading KTX2."""

import warnings
import zlib
from collections.abc import Collection
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.block_decoding import decode_blocks, decode_grid, decode_signed_bc6h
from texelier.formats.ktx2 import basis
from texelier.formats.ktx2.container import BASIS_LZ, NONE, SCHEME_NAMES, ZLIB, Container, Level, parse
from texelier.formats.ktx2.descriptor import VK_FORMATS, parse_descriptor
from texelier.formats.ktx2.keys import orientation, own_notes, swizzle
from texelier.formats.stored import ContainerLayout, Grid, Meaning, RawTexture, Storage
from texelier.texture.channels import full_scale
from texelier.texture.codecs import CODECS
from texelier.texture.kinds import Arrangement

# By channel count, the swizzles that say no more than the channels do. One channel already stands for grey.
_PLAIN_SWIZZLES = {1: ("rgba", "r001", "rrr1"), 2: ("rgba", "rg01"), 3: ("rgba", "rgb1"), 4: ("rgba",)}
_ZLIB_BEST_RATIO, _ZSTD_BEST_RATIO = 1032, 32768


def _meaning(file: Container, storage: Storage | None) -> Meaning:
    descriptor = parse_descriptor(file.descriptor)
    if notes := own_notes(file.keys):
        return Meaning(notes["role"], wrap=notes["wrap"], alpha=notes["alpha"], cutoff=notes["cutoff"])
    # Where a format has an sRGB variant, GPUs go by its number and ignore the descriptor.
    srgb = storage.srgb if storage and storage.dtype == "uint8" and not storage.packing else descriptor.srgb
    return Meaning(
        role="color" if srgb else None,
        linear=not (storage and storage.floats),
        wrap="clamp" if file.faces == 6 else "repeat",
        alpha="premultiplied" if descriptor.premultiplied else "straight",
        y_in_alpha=basis.has_y_in_alpha(descriptor) and swizzle(file.keys) in ("rgba", "rrrg"),
    )


def _layout(file: Container) -> ContainerLayout:
    storage = VK_FORMATS.get(file.vk_format)
    name = str(storage) if storage else basis.codec_of(file) or f"Vulkan format {file.vk_format}"
    return ContainerLayout(
        *(file.width, file.height, file.depth, file.layers, file.faces, len(file.levels)),
        *(storage, name, _meaning(file, storage), SCHEME_NAMES[file.scheme]),
    )


def read_layout(content: memoryview) -> ContainerLayout:
    return _layout(parse(content))


def _check_length(level: Level, number: int, size: int, scheme: int) -> None:
    claimed = len(level.content) if scheme == NONE else level.inflated_bytes
    if claimed != size:
        raise InputError(f"level {number} must be {size:,} bytes, and the index says {claimed:,}")
    if size > len(level.content) * (_ZLIB_BEST_RATIO if scheme == ZLIB else _ZSTD_BEST_RATIO):
        raise InputError(f"level {number} must be {size:,} bytes, which {len(level.content):,} cannot hold")


def _inflate(level: Level, number: int, size: int, scheme: int) -> memoryview:
    """A level's `size` bytes. Never more than one byte beyond them is inflated."""
    if scheme == NONE:
        return level.content
    try:
        if scheme == ZLIB:
            stream = zlib.decompressobj()
            inflated = memoryview(stream.decompress(level.content, size + 1))
            exact = len(inflated) == size and stream.eof
        else:
            # Pages that a short stream never reaches cost nothing.
            inflated = np.empty(size + 1, np.uint8).data
            with zstandard.ZstdDecompressor().stream_reader(level.content, read_across_frames=True) as reader:
                exact = reader.readinto(inflated) == size
    except (zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"level {number} is damaged ({error})") from None
    if not exact:
        raise InputError(f"level {number} does not inflate to the {size:,} bytes that its size needs")
    return inflated[:size]


def _swizzled(pixels: NDArray[Any], order: str) -> NDArray[Any]:
    if order in _PLAIN_SWIZZLES[pixels.shape[2]]:
        return pixels
    one = full_scale(pixels.dtype)
    sources: dict[str, Any] = {"g": 0, "b": 0, "a": one, "0": 0, "1": one}
    sources.update(zip("rgba", np.moveaxis(pixels, 2, 0), strict=False))
    result = np.empty((*pixels.shape[:2], 4), pixels.dtype)
    for channel, name in enumerate(order):
        result[..., channel] = sources[name]
    return result


def _stored_levels(
    file: Container, layout: ContainerLayout, shape: Arrangement, formats: Collection[str]
) -> tuple[Grid, str | None]:
    """Each level's images as the file orders their texels, and their codec."""
    if basis.codec_of(file) == "etc1s":
        return basis.transcode(file, shape, formats)
    storage = basis.UASTC_STORAGE if basis.codec_of(file) else layout.storage
    if storage is None or file.scheme == BASIS_LZ:
        raise InputError(
            f"{layout.storage_name} with {layout.supercompression or 'no'} supercompression cannot be read"
        )
    steps = [storage.level_bytes(*layout.size, layout.image_level(n)) for n in range(layout.levels)]
    sizes = [step * shape.images_at(number) for number, step in enumerate(steps)]
    for number, level in enumerate(file.levels):
        _check_length(level, number, sizes[number], file.scheme)
    contents = [
        _inflate(level, number, sizes[number], file.scheme) for number, level in enumerate(file.levels)
    ]
    if basis.codec_of(file):
        return basis.transcode(file, shape, formats, contents)
    return [
        [
            storage.view(content[start : start + step], *layout.size, layout.image_level(number))
            for start in range(0, len(content), step)
        ]
        for number, (content, step) in enumerate(zip(contents, steps, strict=True))
    ], storage.codec


def read_ktx2(content: memoryview, formats: Collection[str] = ()) -> RawTexture:
    """Basis data becomes the best of the GPU `formats` that it can, or else pixels."""
    file = parse(content)
    layout = _layout(file)
    shape = layout.arrangement(layout.storage or Storage())
    order, (inward, down, along) = swizzle(file.keys), orientation(file.keys)
    upright = down == along == 1
    as_stored = upright and order == "rgba" and not layout.meaning.y_in_alpha
    grid, codec = _stored_levels(file, layout, shape, formats if as_stored else ())
    grid = [level[::inward] for level in grid] if shape.depth else grid

    if codec == "bc6h" and layout.storage and layout.storage.signed:
        grid, codec = decode_grid(grid, *layout.size, decode_signed_bc6h), None
    if codec and not (upright and order in _PLAIN_SWIZZLES[CODECS[codec].channels]):
        warnings.warn(
            f"{codec} blocks cannot be flipped or swizzled, so they were decompressed", stacklevel=2
        )
        name, srgb = codec, layout.meaning.role == "color"
        grid = decode_grid(grid, *layout.size, lambda blocks, w, h: decode_blocks(blocks, name, w, h, srgb))
        codec = None
    if not codec:
        # Undo the padding to four channels that GPUs need.
        channels = int(own_notes(file.keys).get("channels", 4))
        kept = channels if layout.storage and channels in (1, 3) else 4
        grid = [[_swizzled(image, order)[::down, ::along, :kept] for image in level] for level in grid]
    return RawTexture(grid, *layout.size, codec, layout.meaning, layout.storage is None, shape.kind)
