"""What the usual file name suffixes say about a texture."""

import re
from pathlib import PurePath

from texelier.texture.roles import Role

_WORDS: dict[Role, str] = {
    "normal": "normal normals normalmap normalgl normaldx normalogl nor norm nrm nrml nml n",
    "data": "orm arm rma mra rough roughness rgh gloss glossiness smoothness metal metallic metalness mtl "
    "metallicroughness roughnessmetallic metallicsmoothness occlusionroughnessmetallic ao occlusion "
    "ambientocclusion height heightmap disp displacement depth bump mask maskmap opacity cavity curvature",
    "color": "albedo basecolor basecolour color colour col diffuse diff bc emissive emission emit",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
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
    return role_from_name(name) == "normal" and not {"dx", "directx", "normaldx"}.isdisjoint(_words(name))
