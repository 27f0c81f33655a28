"""File names: what their usual suffixes say about a texture, and which a material may have."""

import re
from pathlib import PurePath

from texelier.errors import InputError
from texelier.formats.suffixes import Reading, readings
from texelier.texture.channel_table import EXTRAS
from texelier.texture.roles import Role

READ_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".tga", ".webp", ".exr", ".hdr", ".ktx2", ".dds"),
    *(".tif", ".tiff", ".psd", ".bmp"),
)
# Separators would leave the folder, and control characters would break a line of a material file.
_NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Away from a material's other maps, these often mean east, horizontal, a cutout and a gearbox.
_SAY_NOTHING = ("e", "h", "alpha", "transmission", "coat", "backlight")
_DATA_WITH_NO_CHANNEL = ("mask", "cavity", "curvature")


def _is_unambiguous(reading: Reading) -> bool:
    """Whether a suffix can be believed with no other file's name to go by."""
    suffix, kind = reading.suffix, reading.kind
    # `n.png` may be a letter.
    if not suffix or suffix in _SAY_NOTHING or (not reading.name and len(suffix) < 3 and suffix != "ao"):
        return False
    is_unreal = reading.name.startswith("T_") and suffix in ("r", "m")
    return kind.is_sure or is_unreal or suffix in _DATA_WITH_NO_CHANNEL or bool({*kind.gives} & {*EXTRAS})


def role_from_name(name: str, channels: int = 4) -> Role | None:
    """The role that a name such as `brick_nor_gl_2k.png` or `Wall-Roughness.JPG` implies."""
    for reading in readings(PurePath(name).stem):
        # A grey `paint_color_height.png` is the height of a paint's colour, and no packed pair.
        if _is_unambiguous(reading) and not (reading.kind.is_pair and channels < 3):
            return reading.kind.role
    return None


def names_directx_normal(name: str) -> bool:
    """Whether a name says that it is a normal map with green pointing down."""
    says_so = re.search(r"(^|[\W_]|nor|nrm|normal)(dx|directx)([\W_]|$)", PurePath(name).stem.lower())
    return bool(says_so) and role_from_name(name) == "normal"


def check_name(kind: str, name: object) -> None:
    """Refuse what cannot be part of a file's name."""
    if not isinstance(name, str) or not name.strip() or _NOT_IN_NAMES.search(name):
        raise InputError(
            f"{name!r:.80} cannot be a {kind}: it must be text with no slash or control character"
        )


WORKING_SUFFIXES = (".psd", ".tif", ".tiff", ".bmp")
"""Artists keep these beside what they export from them."""
