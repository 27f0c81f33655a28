"""`Material`: glTF's metallic-roughness model as a hashable value that names its textures by id."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from types import MappingProxyType
from typing import Any, Literal, Self, get_args

from texelier.errors import InputError, check_choice
from texelier.texture.channel_table import CHANNELS, EXTRAS, Factor, place_of
from texelier.texture.checks import check_type, coerce_numbers
from texelier.texture.maps import Maps, factors_of
from texelier.texture.roles import Alpha, Role, Wrap, is_opacity
from texelier.texture.sampler import Sampler, map_sampler
from texelier.texture.slot_layout import texture_key

AlphaMode = Literal["opaque", "mask", "blend"]

UV_SETS = 2


@dataclass(frozen=True)
class Slot:
    """What a material reads from the texture in one of its slots."""

    role: Role
    channels: str
    neutral: tuple[int, int, int, int]
    """The texel that stands in when the slot is empty, and leaves the slot's factor as it is."""


def _slots(names: Iterable[str | None]) -> Mapping[str, Slot]:
    slots = {}
    for name in filter(None, names):
        rows = [row for row in CHANNELS.values() if row.slot == name]
        places = "".join(sorted((c for row in rows if row.gltf for c in row.gltf.places), key="rgba".index))
        slots[name] = Slot(rows[0].role, places, _NEUTRAL_VECTORS.get(name, (255, 255, 255, 255)))
    return MappingProxyType(slots)


_NEUTRAL_VECTORS = {"normal": (128, 128, 255, 255), "anisotropy": (255, 128, 255, 255)}

# Slot `name` is the material's field `name_texture`. These are in the order that the shaders bind them.
SLOTS = _slots(["base_color", "metallic_roughness", "normal", "occlusion", "emissive"])
ALL_SLOTS = _slots([*SLOTS, *(row.slot for row in EXTRAS.values())])
"""Those, and the slots of the extras."""
_SLOT_FIELDS = tuple((slot, f"{slot}_texture") for slot in ALL_SLOTS)


@dataclass(frozen=True, kw_only=True)
class UVTransform:
    """Scale, then rotate (in radians), then offset, as `KHR_texture_transform` defines them."""

    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)

    def __post_init__(self) -> None:
        coerce_numbers(self, "offset", 2)
        coerce_numbers(self, "rotation", 1)
        coerce_numbers(self, "scale", 2)

    def rows(self) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
        """The 2×3 matrix that takes (u, v, 1) to the place that is sampled."""
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return (
            (cos * self.scale[0], sin * self.scale[1], self.offset[0]),
            (-sin * self.scale[0], cos * self.scale[1], self.offset[1]),
        )


@dataclass(frozen=True)
class TextureRef:
    """A texture's id, and how one slot reads it."""

    texture: str
    sampler: Sampler = field(default_factory=Sampler)
    _: KW_ONLY
    uv_set: int = 0
    transform: UVTransform = field(default_factory=UVTransform)

    def __post_init__(self) -> None:
        if not isinstance(self.texture, str):
            raise InputError(f"a texture is named by its id, a string, not by {self.texture!r}")
        check_type("sampler", self.sampler, Sampler, "a Sampler")
        check_type("transform", self.transform, UVTransform, "a UVTransform")
        if self.uv_set not in range(UV_SETS):
            raise InputError(f"uv_set must be 0 or 1, not {self.uv_set!r}")


@dataclass(frozen=True, kw_only=True)
class Material:
    """Linear factors, each multiplied by its slot's texture if it has one. The defaults are glTF's.

    From `transmission` on, the factors and their units are those of a `Surface`. The anisotropy texture's
    directions are turned by `anisotropy_rotation`.
    """

    name: str = ""
    base_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 1.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    emissive_strength: float = 1.0
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    base_color_texture: TextureRef | None = None
    metallic_roughness_texture: TextureRef | None = None
    normal_texture: TextureRef | None = None
    occlusion_texture: TextureRef | None = None
    emissive_texture: TextureRef | None = None
    transmission: float = 0.0
    ior: float = 1.5
    volume_thickness: float = 0.0
    attenuation_color: tuple[float, float, float] = (1.0, 1.0, 1.0)
    attenuation_distance: float = 0.0
    clearcoat: float = 0.0
    clearcoat_roughness: float = 0.0
    sheen: tuple[float, float, float] = (0.0, 0.0, 0.0)
    sheen_roughness: float = 0.0
    anisotropy: float = 0.0
    anisotropy_rotation: float = 0.0
    diffuse_transmission: float = 0.0
    diffuse_transmission_color: tuple[float, float, float] = (1.0, 1.0, 1.0)
    iridescence: float = 0.0
    iridescence_thickness: float = 0.4
    iridescence_ior: float = 1.3
    iridescence_thickness_min: float = 0.1
    """What black stands for in the thickness texture. White is `iridescence_thickness`."""
    transmission_texture: TextureRef | None = None
    volume_thickness_texture: TextureRef | None = None
    clearcoat_texture: TextureRef | None = None
    clearcoat_roughness_texture: TextureRef | None = None
    sheen_texture: TextureRef | None = None
    sheen_roughness_texture: TextureRef | None = None
    anisotropy_texture: TextureRef | None = None
    diffuse_transmission_texture: TextureRef | None = None
    diffuse_transmission_color_texture: TextureRef | None = None
    iridescence_texture: TextureRef | None = None
    iridescence_thickness_texture: TextureRef | None = None

    def __post_init__(self) -> None:
        coerce_numbers(self, "base_color", 4, 0, 1)
        coerce_numbers(self, "emissive", 3, 0, 1)
        coerce_numbers(self, "normal_scale", 1)
        for name in ("metallic", "roughness", "occlusion_strength"):
            coerce_numbers(self, name, 1, 0, 1)
        for name in ("emissive_strength", "alpha_cutoff", "iridescence_thickness_min"):
            coerce_numbers(self, name, 1, 0)
        for name, row in EXTRAS.items():
            if getattr(self, name) is not getattr(Material, name):
                coerce_numbers(self, name, row.count, 0, row.high)
        check_choice("alpha mode", self.alpha_mode, get_args(AlphaMode))
        for slot, ref in self.textures().items():
            check_type(f"{slot}_texture", ref, TextureRef, "a TextureRef or None")

    def textures(self) -> dict[str, TextureRef]:
        """The slots that are filled, by their names in `ALL_SLOTS`."""
        return {slot: ref for slot, name in _SLOT_FIELDS if (ref := getattr(self, name)) is not None}

    @classmethod
    def from_maps(cls, maps: Maps, name: str, *, uv_scale: tuple[float, float] = (1.0, 1.0)) -> Self:
        """The material that draws `maps`, whose textures have the ids `name/albedo`, `name/orm` and so on.

        Maps that clamp are a card: double-sided, and masked or blended as the albedo's alpha says.
        """
        check_type("maps", maps, Maps, "Maps, as `bake` returns")
        wraps = {key: texture.wrap for key, texture in maps.textures().items()}
        return cls._for_maps(
            name,
            wraps,
            maps.albedo.alpha,
            maps.albedo.cutoff,
            maps.emissive_strength,
            factors_of(maps),
            uv_scale,
        )

    @classmethod
    def _for_maps(
        cls,
        name: str,
        wraps: Mapping[str, Wrap],
        alpha: Alpha,
        cutoff: float,
        emissive_strength: float,
        factors: Mapping[str, Factor],
        uv_scale: tuple[float, float] = (1.0, 1.0),
    ) -> Self:
        """`from_maps`, for maps whose pixels may exist only on a GPU."""
        members: dict[str, Any] = dict(factors)
        for row in CHANNELS.values():
            if row.slot and (key := place_of(row)[0]) in wraps:
                sampler, transform = map_sampler(wraps[key]), UVTransform(scale=uv_scale)
                ref = TextureRef(f"{name}/{texture_key(key)}", sampler, transform=transform)
                members[f"{row.slot}_texture"] = ref
                # A map's factor must leave it as it is, and an angle's is added.
                if row.name in (*EXTRAS, "emissive") and row.blend != "pick":
                    members[row.name] = 1 if row.count == 1 else (1, 1, 1)
        if "emissive" in members:
            members["emissive_strength"] = emissive_strength
        if "iridescence_thickness" in members:
            members["iridescence_thickness_min"] = 0
        is_card = wraps["albedo"] == "clamp"
        blends = is_card and is_opacity(alpha)
        return cls(
            name=name,
            alpha_mode="mask" if alpha == "mask" else "blend" if blends else "opaque",
            alpha_cutoff=cutoff,
            double_sided=is_card or alpha == "mask",
            **members,
        )
