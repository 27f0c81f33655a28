"""`load`: any image file to a `Texture`."""

import os
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.files import PathLike, read_file
from texelier.formats.names import role_from_name
from texelier.formats.stored import MAX_FILE_BYTES, Meaning, RawTexture
from texelier.texture import Texture
from texelier.texture.channels import to_rgba
from texelier.texture.codecs import CODECS
from texelier.texture.roles import Alpha, Role, Wrap

Source = PathLike | bytes | bytearray | memoryview
RoleSource = Literal["argument", "container", "name", "default"]

_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "png",
    b"\xff\xd8\xff": "jpeg",
    b"\xabKTX 20\xbb\r\n\x1a\n": "ktx2",
    b"DDS ": "dds",
    b"v/1\x01": "exr",
    b"#?RADIANCE": "hdr",
    b"#?RGBE": "hdr",
    b"8BPS": "psd",
    **dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "tiff"),
}
_BMP_HEADER_SIZES = (12, 16, 40, 52, 56, 64, 108, 124)


@dataclass(frozen=True)
class Loaded:
    """A texture, with its file's format and where its role came from."""

    texture: Texture
    format: str
    role_source: RoleSource
    transcoded: bool
    """Whether it came from Basis data, and so depends on the GPU formats that were offered."""


def _is_tga(start: bytes) -> bool:
    """TGA has no signature, only a header whose fields must make sense."""
    if len(start) < 18:
        return False
    has_palette, kind, width, height, bits = struct.unpack_from("<xBB9xHHB", start)
    return has_palette < 2 and kind & ~8 in (1, 2, 3) and bits in (8, 15, 16, 24, 32) and width * height > 0


def sniff(content: bytes | memoryview) -> str:
    """The format of a file, from its first bytes."""
    start = bytes(content[:18])
    for signature, format in _SIGNATURES.items():
        if start.startswith(signature):
            return format
    if start[:4] == b"RIFF" and start[8:12] == b"WEBP":
        return "webp"
    if start[:2] == b"BM" and int.from_bytes(start[14:], "little") in _BMP_HEADER_SIZES:
        return "bmp"
    if _is_tga(start):
        return "tga"
    if not start:
        raise InputError("the file is empty")
    if start.startswith(b"\xabKTX 11"):
        raise InputError("this is KTX version 1, and only KTX2 can be read")
    if start.startswith(b"version https://"):
        raise InputError("this is a Git LFS pointer, not the image; run 'git lfs pull'")
    raise InputError("not a PNG, JPEG, TGA, TIFF, PSD, BMP, WebP, EXR, HDR, KTX2 or DDS image")


@contextmanager
def opened(source: Source, name: str | None = None) -> Iterator[tuple[memoryview, str]]:
    """A source's bytes and its name, which goes in front of any error's message."""
    if isinstance(source, bytes | bytearray | memoryview):
        content = source if isinstance(source, bytes) else bytes(source)
    elif isinstance(source, str | os.PathLike):
        content, name = read_file(source, MAX_FILE_BYTES), os.fspath(source)
    else:
        raise InputError(f"an image comes from a path or bytes, not from {type(source).__name__}")
    try:
        yield memoryview(content), name or ""
    except InputError as error:
        if not name:
            raise
        raise InputError(f"{name}: {error}") from None


def choose_role(given: Role | None, meaning: Meaning, name: str, channels: int) -> tuple[Role, RoleSource]:
    if given:
        return given, "argument"
    if meaning.role:
        return meaning.role, "container"
    named = role_from_name(name, channels)
    if named == "normal" and channels == 1:
        named = "data"
    if meaning.linear and named in (None, "color"):
        return "data", "container"
    return (named, "name") if named else (meaning.usual_role, "default")


def _read(content: memoryview, format: str, orient: bool, formats: Collection[str]) -> RawTexture:
    if format == "ktx2":
        from texelier.formats.ktx2.reader import read_ktx2

        return read_ktx2(content, formats)
    if format == "dds":
        from texelier.formats.dds import read_dds

        return read_dds(content)
    from texelier.formats.images import read_image

    return read_image(content, format, orient=orient)


def read(
    source: Source,
    role: Role | None = None,
    wrap: Wrap | None = None,
    *,
    alpha: Alpha | None = None,
    cutoff: float | None = None,
    name: str | None = None,
    orient: bool = True,
    formats: Collection[str] = (),
) -> Loaded:
    """`load`, returning a `Loaded`. Basis data becomes the best of the GPU `formats`, if it can."""
    with opened(source, name) as (content, label):
        format = sniff(content)
        stored = _read(content, format, orient, formats)
        meaning = stored.meaning
        channels = CODECS[stored.codec].channels if stored.codec else stored.levels[0][0].shape[2]
        role, role_source = choose_role(role, meaning, name or label, channels)
        wrap = wrap or meaning.wrap
        alpha = alpha or (meaning.alpha if role == "color" or meaning.alpha == "opaque" else "straight")
        cutoff = meaning.cutoff if cutoff is None else cutoff

        def chain(levels: list[NDArray[Any]], width: int, height: int) -> Texture:
            if stored.codec:
                return Texture._from_any_blocks(
                    levels, stored.codec, width, height, role, wrap, alpha=alpha, cutoff=cutoff
                )
            if channels == 2 and role == "color":  # As colour, red and green would pass for grey and alpha.
                levels = [to_rgba(level, "data")[..., :3] for level in levels]
            if meaning.y_in_alpha and role == "normal":
                levels = [to_rgba(level[..., ::3], role) for level in levels]
            return Texture.from_levels(levels, role, wrap, alpha=alpha, cutoff=cutoff, copy=False)

        texture = Texture._from_grid(stored.levels, stored.kind, (stored.width, stored.height), chain)
        return Loaded(texture, format, role_source, stored.transcoded)


def load(
    source: Source,
    role: Role | None = None,
    wrap: Wrap | None = None,
    *,
    alpha: Alpha | None = None,
    cutoff: float | None = None,
    name: str | None = None,
    orient: bool = True,
) -> Texture:
    """Read a PNG, JPEG, TGA, TIFF, PSD, BMP, WebP, EXR, HDR, KTX2 or DDS image from a path or from bytes.

    The content decides the format. The role is `role`, else what the container says, else what the name's
    suffix implies, else colour. `name` stands in for the path's name, or gives bytes one.
    `orient=False` ignores EXIF rotation, as glTF asks. KTX2 and DDS may give any `Texture.kind`.
    """
    return read(source, role, wrap, alpha=alpha, cutoff=cutoff, name=name, orient=orient).texture
