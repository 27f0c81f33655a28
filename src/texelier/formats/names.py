"""File names: what their usual suffixes say about a texture, and which a material may have."""

import re
from pathlib import PurePath
from typing import NamedTuple

from texelier.errors import InputError
from texelier.texture.channel_table import CHANNELS, EXTRAS
from texelier.texture.roles import Role

READ_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".tga", ".webp", ".exr", ".hdr", ".ktx2", ".dds"),
    *(".tif", ".tiff", ".psd", ".bmp"),
)
# Separators would leave the folder, and control characters would break a line of a material file.
_NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class MapKind(NamedTuple):
    suffixes: str
    gives: tuple[str, ...]
    """What each channel holds, or the whole image if there is one name. `~` marks an inverted one."""
    role: Role = "data"


# Where two kinds give the same thing, as sets often hold both normal conventions, the earlier is taken.
BASE_KINDS = (
    *(MapKind(words, (row.name,), row.role) for row in CHANNELS.values() for words in row.suffixes),
    MapKind("normaldx normaldirectx nordx nrmdx", ("~normal",), "normal"),
    MapKind("orm arm occlusionroughnessmetallic", ("occlusion", "roughness", "metallic")),
    MapKind("rma", ("roughness", "metallic", "occlusion")),
    MapKind("mra", ("metallic", "roughness", "occlusion")),
    MapKind("metallicroughness roughnessmetallic", ("", "roughness", "metallic")),
    MapKind("maskmap", ("metallic", "occlusion", "", "~roughness")),
    MapKind("metallicsmoothness", ("metallic", "", "", "~roughness")),
    MapKind("gloss glossiness smoothness", ("~roughness",)),
    MapKind("depth", ("~height",)),
    MapKind("bump", ("height",)),
)
MAP_KINDS = (
    *BASE_KINDS,
    *(MapKind(name.replace("_", ""), (name,), row.role) for name, row in EXTRAS.items() if row.has_map),
)
# Away from a material's other maps, `_e`, `_h`, `_alpha` and `_transmission` often mean east, horizontal, a
# cut-out and a gearbox.
_ROLES: dict[str, Role] = {
    **{
        word: kind.role
        for kind in MAP_KINDS
        for word in kind.suffixes.split()
        if word not in ("e", "h", "alpha", "transmission")
    },
    **dict.fromkeys(["heightmap", "mask", "cavity", "curvature"], "data"),
    "normalmap": "normal",
}
# These follow a suffix without changing the role: a resolution, a variant's number, a normal convention.
_TRAILING = re.compile(r"\d+(k|x|px|bit|x\d+)?|gl|ogl|opengl|dx|directx|map|png|jpg|exr|ktx2")


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", PurePath(name).stem.lower())


def role_from_name(name: str) -> Role | None:
    """The role that a name such as `brick_nor_gl_2k.png` or `Wall-Roughness.JPG` implies."""
    # The second reading also splits `wallNormal`.
    for words in _words(name), _words(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)):
        while words and _TRAILING.fullmatch(words[-1]):
            words.pop()
        if len(words) > 2 and "".join(words[-2:]) in _ROLES:
            return _ROLES["".join(words[-2:])]
        # Short words count only as suffixes: `n.png` may be a letter.
        if words and words[-1] in _ROLES and (len(words) > 1 or len(words[-1]) > 2 or words == ["ao"]):
            return _ROLES[words[-1]]
    return None


def names_directx_normal(name: str) -> bool:
    """Whether a name says that it is a normal map with green pointing down."""
    says_so = any(re.search(r"(^|nor|nrm|normal)(dx|directx)$", word) for word in _words(name))
    return says_so and role_from_name(name) == "normal"


def check_name(kind: str, name: object) -> None:
    """Refuse what cannot be part of a file's name."""
    if not isinstance(name, str) or not name.strip() or _NOT_IN_NAMES.search(name):
        raise InputError(
            f"{name!r:.80} cannot be a {kind}: it must be text with no slash or control character"
        )
