"""The one table of a material's channels. Baking, files, exports and the GPU derive their lists from it.

The base channels are packed into the five maps that `Maps` has by position. Each of the others, the extras,
is an optional member of `Surface`, `Maps` and `Material`, with the meaning that its glTF extension gives it.
An extra that is the same everywhere is a factor. One that varies has an 8-bit map of its own.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from texelier.texture.pixels import from_unit, linear_to_srgb
from texelier.texture.roles import Role

Factor = float | tuple[float, float, float]
"""One number, or a linear colour."""

Blend = Literal["mix", "pick", "largest"]
"""How two surfaces meet: in proportion; one or the other, as angles must; or with one factor for both."""

T = TypeVar("T")


class Gltf(NamedTuple):
    """Where glTF keeps a channel. `owner` is the extension or the object in a material that has the keys."""

    owner: str
    factor: str = ""
    texture: str = ""
    places: str = ""
    """Which of the texture's channels hold it."""
    slot: str = ""
    """The name of the texture's slot in a `Material`, if not the channel's own."""
    scale: float = 1.0
    """What 1 here is in glTF's unit."""


@dataclass(frozen=True)
class Channel:
    name: str
    default: Factor
    """What a material without it has."""
    gltf: Gltf | None
    _: KW_ONLY
    role: Role = "data"
    blend: Blend = "mix"
    packed: tuple[str, int] | None = None
    """For a base channel, the map that holds it and its first place there."""
    suffixes: tuple[str, ...] = ()
    """The words that end its files' names, in groups from the best. An extra's is its own name."""
    part_of: str = ""
    """The extra that it describes, and without which it means nothing."""
    high: float = 1.0
    """The largest factor. The least is 0."""

    @property
    def count(self) -> int:
        return 1 if self.role == "data" else 3

    @property
    def has_map(self) -> bool:
        return self.blend != "largest"

    @property
    def is_lobe(self) -> bool:
        """Whether it is the weight of a BSDF lobe, which a layer on top hides."""
        return not self.packed and not self.part_of and self.has_map

    @property
    def slot(self) -> str | None:
        return (self.gltf.slot or self.name) if self.gltf and self.gltf.texture else None

    def texel(self, value: Factor | None = None) -> tuple[int, ...]:
        """The bytes that stand for a factor, or for the default."""
        unit = np.atleast_1d(np.array(self.default if value is None else value, np.float32))
        return tuple((linear_to_srgb if self.role == "color" else from_unit)(unit, np.uint8).tolist())


_BLACK, _WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
_PBR = "pbrMetallicRoughness"
_TRANSMISSION, _IOR, _VOLUME, _CLEARCOAT, _SHEEN, _ANISOTROPY, _DIFFUSE, _IRIDESCENCE = (
    f"KHR_materials_{name}"
    for name in "transmission ior volume clearcoat sheen anisotropy diffuse_transmission iridescence".split()  # noqa: SIM905
)

# fmt: off
_ROWS = (
    Channel("albedo", _WHITE, Gltf(_PBR, "", "baseColorTexture", "rgb", "base_color"),
            role="color", packed=("albedo", 0),
            suffixes=("albedo basecolor basecolour color colour col bc", "diffuse diff")),
    Channel("alpha", 1.0, Gltf(_PBR, "", "baseColorTexture", "a", "base_color"),
            packed=("albedo", 3), suffixes=("opacity alpha",)),
    Channel("normal", (0.5, 0.5, 1.0), Gltf("", "", "normalTexture", "rgb"),
            role="normal", packed=("normal", 0),
            suffixes=("normalgl normalogl normalopengl norgl nrmgl",
                      "normal normals nor norm nrm nrml nml n")),
    Channel("occlusion", 1.0, Gltf("", "", "occlusionTexture", "r"),
            packed=("orm", 0), suffixes=("ao occlusion ambientocclusion mixedao",)),
    Channel("roughness", 1.0, Gltf(_PBR, "", "metallicRoughnessTexture", "g", "metallic_roughness"),
            packed=("orm", 1), suffixes=("rough roughness rgh",)),
    Channel("metallic", 0.0, Gltf(_PBR, "", "metallicRoughnessTexture", "b", "metallic_roughness"),
            packed=("orm", 2), suffixes=("metal metallic metalness mtl",)),
    Channel("height", 0.5, None,
            packed=("height", 0), suffixes=("disp16", "height disp displacement h")),
    Channel("emissive", _BLACK, Gltf("", "", "emissiveTexture", "rgb"),
            role="color", packed=("emissive", 0), suffixes=("emissive emission emit emissivecolor e",)),

    Channel("transmission", 0.0, Gltf(_TRANSMISSION, "transmissionFactor", "transmissionTexture", "r")),
    Channel("ior", 1.5, Gltf(_IOR, "ior"),
            blend="largest", high=math.inf),
    Channel("volume_thickness", 0.0, Gltf(_VOLUME, "thicknessFactor", "thicknessTexture", "g"),
            blend="largest", high=math.inf, part_of="transmission"),
    Channel("attenuation_color", _WHITE, Gltf(_VOLUME, "attenuationColor"),
            blend="largest", role="color", part_of="transmission"),
    Channel("attenuation_distance", 0.0, Gltf(_VOLUME, "attenuationDistance"),
            blend="largest", high=math.inf, part_of="transmission"),
    Channel("clearcoat", 0.0, Gltf(_CLEARCOAT, "clearcoatFactor", "clearcoatTexture", "r")),
    Channel("clearcoat_roughness", 0.0,
            Gltf(_CLEARCOAT, "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", "g"),
            part_of="clearcoat"),
    Channel("sheen", _BLACK, Gltf(_SHEEN, "sheenColorFactor", "sheenColorTexture", "rgb"),
            role="color"),
    Channel("sheen_roughness", 0.0, Gltf(_SHEEN, "sheenRoughnessFactor", "sheenRoughnessTexture", "a"),
            part_of="sheen"),
    Channel("anisotropy", 0.0, Gltf(_ANISOTROPY, "anisotropyStrength", "anisotropyTexture", "b")),
    Channel("anisotropy_rotation", 0.0,
            Gltf(_ANISOTROPY, "anisotropyRotation", "anisotropyTexture", "rg", "anisotropy", math.tau),
            blend="pick", part_of="anisotropy"),
    Channel("diffuse_transmission", 0.0,
            Gltf(_DIFFUSE, "diffuseTransmissionFactor", "diffuseTransmissionTexture", "a")),
    Channel("diffuse_transmission_color", _WHITE,
            Gltf(_DIFFUSE, "diffuseTransmissionColorFactor", "diffuseTransmissionColorTexture", "rgb"),
            role="color", part_of="diffuse_transmission"),
    Channel("iridescence", 0.0, Gltf(_IRIDESCENCE, "iridescenceFactor", "iridescenceTexture", "r")),
    Channel("iridescence_thickness", 0.4,
            Gltf(_IRIDESCENCE, "iridescenceThicknessMaximum", "iridescenceThicknessTexture", "g", scale=1000),
            high=math.inf, part_of="iridescence"),
    Channel("iridescence_ior", 1.3, Gltf(_IRIDESCENCE, "iridescenceIor"),
            blend="largest", high=math.inf, part_of="iridescence"),
)
# fmt: on

CHANNELS: Mapping[str, Channel] = {row.name: row for row in _ROWS}
EXTRAS: Mapping[str, Channel] = {row.name: row for row in _ROWS if not row.packed}


def place_of(channel: Channel) -> tuple[str, int]:
    """The member of `Maps` that holds a channel, and its first component there."""
    return channel.packed or (channel.name, 0)


MAP_ROLES: Mapping[str, Role] = {
    place_of(row)[0]: row.role for row in _ROWS if row.has_map and place_of(row)[1] == 0
}
"""Every map that a material may have, in order."""
BASE_MAPS = tuple(name for name in MAP_ROLES if name not in EXTRAS)
OPTIONAL_MAPS = ("emissive", *(name for name in MAP_ROLES if name in EXTRAS))


def default_texel(name: str) -> tuple[int, ...]:
    """The bytes of a map in which every channel has its default, as a bake lays them out."""
    parts = tuple(byte for row in _ROWS if place_of(row)[0] == name for byte in row.texel())
    return (*parts, 255) if len(parts) == 3 else parts


def in_use(extras: Mapping[str, T]) -> dict[str, T]:
    """`extras`, which are factors or maps, less those that change nothing."""
    given = {name: value for name, value in extras.items() if value not in (None, EXTRAS[name].default)}
    return {name: value for name, value in given.items() if (EXTRAS[name].part_of or name) in given}
