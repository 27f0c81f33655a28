"""The targets, as rows of data: which images an engine takes, and which files go with them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from texelier.export import bevy, blender, godot, unity, usd
from texelier.export.asset import Asset
from texelier.export.storing import DeviceVariants, OneFile
from texelier.formats.writing import MAP_FORMATS
from texelier.texture import Maps
from texelier.texture.channel_table import EXTRAS


@dataclass(frozen=True)
class Target:
    description: str
    images: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Each image's file suffix and packing, by the slot that the material's writer knows it by."""
    formats: tuple[str, ...] = ("png",)
    """What its images can be stored as. The first is the default."""
    stem: Callable[[str], str] = str
    """How the images' names begin, given the material's."""
    materials: Mapping[str, Callable[[Asset], str]] = field(default_factory=dict)
    """The writer of each material file, by what follows the material's name in the file's."""
    has_settings: bool = False
    """Whether it gets `NAME.material.json`, which says what the images do not."""
    carries: Callable[[Maps], Collection[str]] = lambda _: EXTRAS
    """The extras that it has a place for, in a material with these maps."""
    has_metas: bool = False
    """Whether each file gets a Unity `.meta` beside it."""
    has_imports: bool = False
    """Whether each image gets a Godot `.import` beside it, unless it has one."""
    is_glb: bool = False
    whole_maps: bool = False
    """Whether its images are the maps as they are, in place of `images`. It then has no atlas file."""
    storage: OneFile = field(default_factory=OneFile)


# Only MaterialX needs the XML library, which is slow to import.
def _open_pbr_file(asset: Asset) -> str:
    from texelier.export.materialx import open_pbr_file

    return open_pbr_file(asset)


def _standard_surface_file(asset: Asset) -> str:
    from texelier.export.materialx import standard_surface_file

    return standard_surface_file(asset)


def _unreal_stem(name: str) -> str:
    """`old brick 2` becomes `T_OldBrick_2`, as asset names hold no spaces or punctuation."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name)) or ["Material"]
    joined = "".join("_" + word if word[0].isdigit() else word[0].upper() + word[1:] for word in words)
    return "T_" + joined.lstrip("_")


def _named(*sources: str) -> dict[str, tuple[str, str]]:
    return {source: (source, source) for source in sources}


def _only(*extras: str) -> Callable[[Maps], Collection[str]]:
    return lambda _: extras


def _all_but(*lacking: str) -> Callable[[Maps], Collection[str]]:
    return _only(*(name for name, row in EXTRAS.items() if not {name, row.part_of} & {*lacking}))


_EXTRA_MAPS = [name for name, row in EXTRAS.items() if row.has_map]
_COAT = "clearcoat", "clearcoat_roughness"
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
            | {"orm": ("orm", _ORM), "heightmap": ("height", "height"), "emission": ("emissive", "emissive")}
            | {
                "clearcoat": ("coatmap", "clearcoat,clearcoat_roughness,0"),
                "flow": ("flowmap", "anisotropy_direction,anisotropy"),
                "backlight": ("diffuse_transmission", "diffuse_transmission"),
            },
            materials={".tres": godot.material_file},
            has_imports=True,
            carries=_only(*_COAT, "anisotropy", "anisotropy_rotation", "diffuse_transmission"),
        ),
        "unity-urp": Target(
            "Unity URP: metallic, occlusion and smoothness in one map, .mat and .meta",
            # URP reads height from green, and Unity may import 16-bit grey as red alone.
            _UNITY
            | {"height": ("height", "height,height,height")}
            | {"coat": ("coatmap", "clearcoat,1-clearcoat_roughness,0")},
            materials={".mat": unity.urp_material},
            carries=_only(*_COAT),
            has_metas=True,
        ),
        "unity-hdrp": Target(
            "Unity HDRP: a mask map, .mat and .meta",
            _UNITY
            | _named("clearcoat", "anisotropy", "iridescence", "iridescence_thickness")
            | {
                "tangent": ("flowmap", "anisotropy_direction"),
                "glass": ("glassmap", "albedo.rgb,1-transmission"),
            },
            materials={".mat": unity.hdrp_material},
            carries=unity.hdrp_extras,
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
                **{name: (name.title().replace("_", ""), name) for name in _EXTRA_MAPS},
            },
            stem=_unreal_stem,
            has_settings=True,
        ),
        "blender": Target(
            "Blender: a map per channel, and a script that builds the material",
            _SEPARATE
            | _named(*_EXTRA_MAPS)
            # Node Wrangler would take a name with "diffuse" or "color" for the base colour.
            | {
                "diffuse_transmission": ("backlight", "diffuse_transmission"),
                "diffuse_transmission_color": ("backlight_tint", "diffuse_transmission_color"),
            },
            materials={"_blender.py": blender.material_script},
            has_settings=True,
        ),
        "bevy": Target(
            "Bevy: ORM and depth maps as KTX2 with mips, and Rust code for the material",
            _named("albedo", "normal")
            | {"orm": ("orm", _ORM)}
            | _named("depth", "emissive", "transmission", "clearcoat")
            # Bevy reads these from the channels that glTF does.
            | {
                "clearcoat_roughness": ("clearcoat_roughness", ",".join(["clearcoat_roughness"] * 3)),
                "diffuse_transmission": ("diffuse_transmission", ",".join(["diffuse_transmission"] * 4)),
                "flow": ("flowmap", "anisotropy_direction.x,anisotropy_direction.y,anisotropy"),
            },
            formats=("ktx2",),
            materials={"_bevy.rs": bevy.material_code},
            has_settings=True,
            carries=_all_but("sheen", "iridescence", "diffuse_transmission_color"),
        ),
        "materialx": Target(
            "MaterialX: a map per channel and .mtlx materials, as Standard Surface and OpenPBR",
            _SEPARATE | _named(*_EXTRA_MAPS),
            materials={"_openpbr.mtlx": _open_pbr_file, ".mtlx": _standard_surface_file},
        ),
        "usd": Target(
            "USD: a map per channel and a .usda preview surface",
            _SEPARATE | _named(*_COAT),
            materials={".usda": usd.material_file},
            carries=_only(*_COAT, "ior"),
        ),
        "gltf": Target(
            "glTF: one .glb with the material on a cube or card", formats=("png", "ktx2"), is_glb=True
        ),
    }
)

# These are chosen by other options than a target's name. See `exporter_for`.
OWN_PACKING = Target("Only the images that the user packs", formats=MAP_FORMATS)
PLAIN_MAPS = Target("A file for each map", formats=MAP_FORMATS, whole_maps=True, has_settings=True)
VARIANTS = Target(
    "Device variants of each map",
    formats=("ktx2",),
    whole_maps=True,
    has_settings=True,
    storage=DeviceVariants(),
)
