"""The words that vendors and engines end a map's name with, and the ways in which one name can be read."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from texelier.texture.channel_table import CHANNELS, EXTRAS
from texelier.texture.roles import Role


class MapKind(NamedTuple):
    gives: tuple[str, ...]
    """What each channel holds. Colour and normals take the first three. `~` marks an inverted one."""
    role: Role = "data"
    rank: int = 0
    """Where two kinds give the same thing, as sets often hold both normal conventions, the lower is taken."""
    is_sure: bool = True
    """Whether the word alone shows that the file is a map. Others count only in a set that is known."""

    @property
    def channels(self) -> list[str]:
        return [given.lstrip("~") for given in self.gives if given]

    @property
    def is_pair(self) -> bool:
        """Whether it is a colour or a normal with something else in alpha."""
        return self.role != "data" and len(self.gives) == 4


_MORE_WORDS = {
    "albedo": "alb albd basemap basecol maintex clr dif dff diffusecolor albedotransparency alphamasked bca",
    "normal": "nm nmap nrml normaltangent ddn",
    "occlusion": "occ occl",
    "roughness": "rgh rghn roug specularroughness",
    "metallic": "met metalic metallness basemetalness",
    "height": "ht hgt hght displace displ dsp parallax",
    "emissive": "emis emiss emissioncolor selfillum illum luma",
    "alpha": "opac opc",
}
# The letters of a packed map. D is displacement, and T and F are translucency and fuzz, which are not read.
_LETTERS = {"o": "occlusion", "r": "roughness", "m": "metallic", "h": "height", "t": "", "f": ""}
_LETTERS |= {"d": "height", "a": "occlusion"}


def _packed(letters: str, *other_words: str) -> tuple[str, str]:
    return " ".join([letters, *other_words]), ",".join(_LETTERS[letter] for letter in letters)


_SURE = (
    *((words, row.name) for row in CHANNELS.values() for words in row.suffixes),
    *((words, name) for name, words in _MORE_WORDS.items()),
    ("glnormal openglnormal", "normal"),
    ("normaldx normaldirectx nordx nrmdx dxnormal directxnormal", "~normal"),
    _packed("orm", "arm aorm occlusionroughnessmetallic"),
    _packed("rma", "rmao rmo"),
    _packed("mra", "mrao mro"),
    _packed("ormh", "armh ormd"),
    _packed("rmah"),
    _packed("mrah"),
    _packed("ort", "orf"),
    _packed("orh", "ordp ord ard"),
    ("dpr dprf", "height,roughness"),
    ("dpra", "height,roughness,occlusion"),
    ("metallicroughness roughnessmetallic", ",roughness,metallic"),
    ("maskmap mads", "metallic,occlusion,,~roughness"),
    ("metallicsmoothness", "metallic,,,~roughness"),
    ("ddna", "normal,,,~roughness"),
    ("gloss glossy glossiness gls smoothness", "~roughness"),
    ("specularsmoothness specularglossiness specgloss", ",,,~roughness"),
    ("depth", "~height"),
    ("bump bmp", "height"),
)
_UNSURE = (
    ("base d", "albedo"),
    ("c", "albedo"),
    ("", "albedo"),  # No suffix at all.
    ("b", "albedo"),
    ("a", "albedo"),
    ("local", "normal"),
    ("nh", "normal,,,height"),
    ("nr", "normal,,,roughness"),
    ("r", "roughness"),
    ("smooth", "~roughness"),
    ("m", "metallic"),
    ("o ambient", "occlusion"),
    ("dp", "height"),
    ("glow em", "emissive"),
    ("op transparency", "alpha"),
    ("mr", ",roughness,metallic"),
    ("ms", "metallic,,,~roughness"),
    *((name.replace("_", ""), name) for name, row in EXTRAS.items() if row.has_map),
    ("coat coatweight", "clearcoat"),
    ("coatroughness", "clearcoat_roughness"),
    ("sheencolor", "sheen"),
    ("anisotropylevel", "anisotropy"),
    ("anisotropyangle", "anisotropy_rotation"),
    ("backlight", "diffuse_transmission"),
    ("backlighttint", "diffuse_transmission_color"),
    # These have no channel here. Knowing them keeps `x_Specular_Color` from being the colour of a second set.
    ("s spec spc specular specularity specularcolor specularlevel refl reflection mask cavity curvature", ""),
    ("sss subsurface subsurfacecolor scatteringcolor ssscolor translucency translucencycolor fuzz id", ""),
    ("detailalbedo detailnormal bentnormal coatnormal clearcoatnormal coatcolor normalbump", ""),
    ("normalobject objectnormal worldspacenormal worldspacenormals preview thumb thumbnail", ""),
)


def _kinds() -> Iterator[tuple[str, MapKind]]:
    for rank, (words, text) in enumerate((*_SURE, *_UNSURE)):
        gives = tuple(text.split(",")) if text else ()
        first = CHANNELS.get(text.partition(",")[0].lstrip("~"))
        for word in words.split(" "):
            yield word, MapKind(gives, first.role if first else "data", rank, rank < len(_SURE))


KINDS = dict(reversed([*_kinds()]))
"""By suffix, in lower case and without separators."""
_UNREAD = KINDS["specular"]
_LAST_SURE = len(_SURE) - 1


class Reading(NamedTuple):
    name: str
    """The set's."""
    kind: MapKind
    suffix: str = ""
    tags: tuple[str, ...] = ()


_WORD = re.compile(r"[^\W_]+")
_INSIDE_WORD = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z])|(?<=[A-Za-z]{3})(?=\d)|(?<=\d[Kk])(?=[A-Z]{2})"
)
_SIZE = re.compile(r"(\d{1,5})(k|px|x\d+)?|hires")
_DIRECTX, _OPENGL = ("dx", "directx"), ("gl", "ogl", "opengl")
_TAG = re.compile(
    r"(v|var|lod)?\d+(k|x|px|bit|x\d+)?|var|variant|lod|hires|bit|map|tex|texture|seamless|tiled|packed"
    r"|high|low|hq|lq|srgb|raw|linear|acescg|png|jpe?g|exr|tiff?|tga|dds|ktx|"
    + "|".join((*_DIRECTX, *_OPENGL))
)
_WORKFLOWS = ("metalness", "specular")


def _words(stem: str) -> tuple[list[int], list[str]]:
    """Where each word starts, and its letters in lower case. `wallBaseColor16` has four."""
    spans = [
        span
        for word in _WORD.finditer(stem)
        for span in pairwise(
            [
                word.start(),
                *(word.start() + cut.start() for cut in _INSIDE_WORD.finditer(word[0])),
                word.end(),
            ]
        )
    ]
    return [start for start, _ in spans], [stem[start:end].lower() for start, end in spans]


def _one_kind(words: Sequence[str]) -> MapKind | None:
    word = "".join(words)
    return KINDS.get(word) or (KINDS.get(word.removesuffix("map")) if len(word) > 5 else None)


def _parts(words: Sequence[str], most: int) -> Iterator[list[MapKind]]:
    """Each way to read `words` as up to `most` suffixes of one channel each."""
    if not words:
        yield []
    for count in range(len(words), 0, -1) if most else ():
        kind = _one_kind(words[:count])
        if kind and kind.is_sure and len(kind.gives) == 1 and len("".join(words[:count])) > 1:
            yield from ([kind, *rest] for rest in _parts(words[count:], most - 1))


def _packed_kind(words: Sequence[str]) -> MapKind | None:
    """The kind of `alb_ht`, `Normal_Roughness` or `AO_Rough_Metal`, which name their channels in order."""
    for first, *others in _parts(words, 4):
        gives = [kind.gives[0] for kind in (first, *others)]
        if not others or len({*gives}) < len(gives) or any(kind.role != "data" for kind in others):
            continue
        if first.role != "data":
            if len(others) == 1:
                in_alpha = () if gives == ["albedo", "alpha"] else ("", "", gives[1])
                return MapKind((gives[0], *in_alpha), first.role, _LAST_SURE)
        elif sorted(gives) == ["metallic", "roughness"]:
            return KINDS["metallicroughness"]
        elif gives == ["metallic", "~roughness"]:
            return KINDS["metallicsmoothness"]
        else:
            return MapKind(tuple(gives), "data", _LAST_SURE)
    return None


def _with_convention(kind: MapKind, tags: Sequence[str]) -> MapKind:
    if kind.gives[:1] == ("normal",) and {*tags} & {*_DIRECTX}:
        return kind._replace(gives=("~normal", *kind.gives[1:]), rank=max(kind.rank, KINDS["normaldx"].rank))
    return KINDS["normalgl"] if kind.gives == ("normal",) and {*tags} & {*_OPENGL} else kind


def _untagged(words: list[str], tags: tuple[str, ...] = ()) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    """The words, and then what is left as each tag comes off their end."""
    while words:
        yield words, tags
        count = next((n for n in (2, 1) if _is_tag(words[-n:])), 0)
        if not count:
            return
        words, tags = words[:-count], ("".join(words[-count:]), *tags)


def _is_tag(words: Sequence[str]) -> bool:
    # `2` and `4k` are two tags, and `Direct` and `X` are one.
    return bool(_TAG.fullmatch("".join(words))) and not (len(words) > 1 and words[0].isdecimal())


@lru_cache(maxsize=1 << 14)  # A build reads a folder's names once for each set in it.
def readings(stem: str) -> tuple[Reading, ...]:
    """What a name could mean, from the likeliest, with one reading for each name of a set.

    `x_metal_rough` is a packed map of `x`, the roughness of `x_metal`, or the colour of `x_metal_rough`.
    """
    starts, words = _words(stem)
    found: dict[str, Reading] = {}

    def add(count: int, kind: MapKind, suffix: str, tags: tuple[str, ...]) -> None:
        name = (stem[: starts[count]] if count < len(words) else stem).rstrip("_-. (")
        found.setdefault(name, Reading(name, _with_convention(kind, tags), suffix, tags))

    def add_suffixes(left: list[str], tags: tuple[str, ...]) -> None:
        for start in range(max(0, len(left) - 6), len(left)):
            if kind := _one_kind(left[start:]) or _packed_kind(left[start:]):
                add(start, kind, "".join(left[start:]), tags)

    # Poliigon ends each name with its workflow, as in `Wall_COL_2K_METALNESS`.
    if len(words) > 3 and words[-1] in _WORKFLOWS and _SIZE.fullmatch(words[-2]):
        for left, tags in _untagged(words[:-1], (words[-1],)):
            add_suffixes(left, tags)
        if not found and len(left) > 1:
            add(len(left) - 1, _UNREAD, left[-1], tags)
    for left, tags in _untagged(words):
        add_suffixes(left, tags)
    # A variant may have any name, as in `wall_albedo_red`. Data's words are too common to be read so.
    if len(words) > 2 and not any(len(reading.suffix) > 1 for reading in found.values()):
        kind = KINDS.get(words[-2], _UNREAD)
        if kind.is_sure and kind.role != "data" and len(words[-2]) > 2:
            add(len(words) - 2, kind._replace(rank=len(KINDS), is_sure=False), words[-2], (words[-1],))
    for left, tags in _untagged(words):
        add(len(left), KINDS[""], "", tags)
    return tuple(found.values())


def without_size(name: str) -> str:
    """Megascans puts the size before the suffix, so that it ends the set's name."""
    return re.sub(r"[-_ ]\d{1,2}[kK]$", "", name)


def preference(tags: Sequence[str]) -> tuple[object, ...]:
    """Sorts one map's versions: the metalness workflow, the first variant or LOD, the largest, 16 bits."""
    side, numbers = 0, []
    for tag in tags:
        number = int(digits[0][:9]) if (digits := re.search(r"\d+", tag)) else None
        if number is None or tag in ("16", "16bit"):
            continue
        if (size := _SIZE.fullmatch(tag)) and (size[2] or (number >= 128 and number.bit_count() == 1)):
            side = number * (1024 if size[2] == "k" else 1)
        elif not tag.endswith("bit"):
            numbers.append(number)
    return "specular" in tags, numbers, -side, not {"16", "16bit"} & {*tags}
