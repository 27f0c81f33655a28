"""The targets, as rows of data: which images an engine takes, and which files go with them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from texelier.export import godot, materialx, unity, usd
from texelier.export.asset import Asset
from texelier.export.storing import DeviceVariants, OneFile
from texelier.formats.writing import MAP_FORMATS


@dataclass(frozen=True)
class Target:
    description: str
    images: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Each image's file suffix and packing, by the slot that the material's writer knows it by."""
    formats: tuple[str, ...] = ("png",)
    """What its images can be stored as. The first is the default."""
    stem: Callable[[str], str] = str
    """How the images' names begin, given the material's."""
    material: tuple[str, Callable[[Asset], str]] | None = None
    """The extension and the writer of its material file."""
    has_metas: bool = False
    """Whether each file gets a Unity `.meta` beside it."""
    is_glb: bool = False
    whole_maps: bool = False
    """Whether its images are the maps as they are, in place of `images`. It then has no atlas file."""
    storage: OneFile = field(default_factory=OneFile)


def _unreal_stem(name: str) -> str:
    """`old brick 2` becomes `T_OldBrick_2`, as asset names hold no spaces or punctuation."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name)) or ["Material"]
    joined = "".join("_" + word if word[0].isdigit() else word[0].upper() + word[1:] for word in words)
    return "T_" + joined.lstrip("_")


def _named(*sources: str) -> dict[str, tuple[str, str]]:
    return {source: (source, source) for source in sources}


_ORM = "occlusion,roughness,metallic"
# Alpha has a file of its own. Cycles darkens a colour by an alpha that it holds and is not asked for.
_SEPARATE = {"albedo": ("albedo", "albedo.rgb")} | _named(
    "normal", "roughness", "metallic", "occlusion", "height", "emissive", "alpha"
)
# Blue is HDRP's detail mask, and URP does not read it.
_UNITY = _named("albedo", "normal", "height", "emissive") | {
    "mask": ("maskmap", "metallic,occlusion,1,smoothness")
}

TARGETS: Mapping[str, Target] = MappingProxyType(
    {
        "godot": Target(
            "Godot 4: ORM maps and a .tres material",
            _named("albedo", "normal")
            | {"orm": ("orm", _ORM), "heightmap": ("height", "height"), "emission": ("emissive", "emissive")},
            material=("tres", godot.material_file),
        ),
        "unity-urp": Target(
            "Unity URP: metallic, occlusion and smoothness in one map, .mat and .meta",
            _UNITY,
            material=("mat", unity.urp_material),
            has_metas=True,
        ),
        "unity-hdrp": Target(
            "Unity HDRP: a mask map, .mat and .meta",
            _UNITY,
            material=("mat", unity.hdrp_material),
            has_metas=True,
        ),
        "unreal": Target(
            "Unreal: T_Name_BC, _N with green down, and _ORM",
            {
                "albedo": ("BC", "albedo"),
                "normal": ("N", "normal_dx"),
                "orm": ("ORM", _ORM),
                "height": ("H", "height"),
                "emissive": ("E", "emissive"),
            },
            stem=_unreal_stem,
        ),
        "blender": Target("Blender: a map per channel, named for Node Wrangler", _SEPARATE),
        "bevy": Target(
            "Bevy: ORM and depth maps as KTX2 with mips",
            _named("albedo", "normal") | {"orm": ("orm", _ORM)} | _named("depth", "emissive"),
            formats=("ktx2",),
        ),
        "materialx": Target(
            "MaterialX: a map per channel and a .mtlx material",
            _SEPARATE,
            material=("mtlx", materialx.material_file),
        ),
        "usd": Target(
            "USD: a map per channel and a .usda preview surface",
            _SEPARATE,
            material=("usda", usd.material_file),
        ),
        "gltf": Target(
            "glTF: one .glb with the material on a cube or card", formats=("png", "ktx2"), is_glb=True
        ),
    }
)

# These are chosen by other options than a target's name. See `exporter_for`.
OWN_PACKING = Target("Only the images that the user packs", formats=MAP_FORMATS)
PLAIN_MAPS = Target("A file for each map", formats=MAP_FORMATS, whole_maps=True)
VARIANTS = Target("Device variants of each map", formats=("ktx2",), whole_maps=True, storage=DeviceVariants())
