"""File names: what their usual suffixes say about a texture, and which a material may have."""

import re
from pathlib import PurePath
from typing import NamedTuple

from texelier.errors import InputError
from texelier.texture.roles import Role

READ_SUFFIXES = (".png", ".jpg", ".jpeg", ".tga", ".webp", ".exr", ".hdr", ".ktx2", ".dds")
# Separators would leave the folder, and control characters would break a line of a material file.
_NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class MapKind(NamedTuple):
    suffixes: str
    gives: tuple[str, ...]
    """What each channel holds, or the whole image if there is one name. `~` marks an inverted one."""
    role: Role = "data"


# Where two kinds give the same thing, as sets often hold both normal conventions, the earlier is taken.
MAP_KINDS = (
    MapKind("albedo basecolor basecolour color colour col bc", ("albedo",), "color"),
    MapKind("diffuse diff", ("albedo",), "color"),
    MapKind("emissive emission emit emissivecolor e", ("emissive",), "color"),
    MapKind("normalgl normalogl normalopengl norgl nrmgl", ("normal",), "normal"),
    MapKind("normal normals nor norm nrm nrml nml n", ("normal",), "normal"),
    MapKind("normaldx normaldirectx nordx nrmdx", ("~normal",), "normal"),
    MapKind("ao occlusion ambientocclusion mixedao", ("occlusion",)),
    MapKind("rough roughness rgh", ("roughness",)),
    MapKind("metal metallic metalness mtl", ("metallic",)),
    MapKind("orm arm occlusionroughnessmetallic", ("occlusion", "roughness", "metallic")),
    MapKind("rma", ("roughness", "metallic", "occlusion")),
    MapKind("mra", ("metallic", "roughness", "occlusion")),
    MapKind("metallicroughness roughnessmetallic", ("", "roughness", "metallic")),
    MapKind("maskmap", ("metallic", "occlusion", "", "~roughness")),
    MapKind("metallicsmoothness", ("metallic", "", "", "~roughness")),
    MapKind("gloss glossiness smoothness", ("~roughness",)),
    MapKind("disp16", ("height",)),
    MapKind("height disp displacement h", ("height",)),
    MapKind("depth", ("~height",)),
    MapKind("bump", ("height",)),
    MapKind("opacity alpha", ("alpha",)),
)
# Away from a material's other maps, `_e`, `_h` and `_alpha` often mean east, horizontal and a cut-out.
_ROLES: dict[str, Role] = {
    **{
        word: kind.role
        for kind in MAP_KINDS
        for word in kind.suffixes.split()
        if word not in ("e", "h", "alpha")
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
