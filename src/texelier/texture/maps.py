"""`Maps`: the textures of one PBR material."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture.channel_table import CHANNELS, EXTRAS, MAP_ROLES, OPTIONAL_MAPS, Factor
from texelier.texture.checks import check_type, coerce_numbers
from texelier.texture.texture import Texture

_Color = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Maps:
    """The textures of one material, all of one size.

    From `transmission` on, each member means what it does in a `Surface`. It is None where unused, a factor
    where it is the same everywhere, and otherwise a map: sRGB for a colour, or else one 8-bit channel.
    """

    albedo: Texture
    """sRGB RGBA8."""
    normal: Texture
    """Tangent-space RGBA8, +Y toward row 0."""
    orm: Texture
    """RGBA8: occlusion, roughness, metallic."""
    height: Texture
    """One 16-bit channel, white high."""
    emissive: Texture | None = None
    """sRGB RGBA8, where the material glows."""
    _: KW_ONLY
    height_scale: float = 0.0
    """How far white lies above black, in tile widths."""
    emissive_strength: float = 1.0
    """What to multiply `emissive` by, for a glow above 1."""
    tile: tuple[float, float] = cast(Any, None)
    """The width and height that the maps cover, in metres. By default they are 1 m wide."""
    masks: Mapping[str, Texture] = field(default_factory=dict)
    """Where each layer of a stack shows, by its name, as one 8-bit channel."""
    transmission: Texture | float | None = None
    ior: float | None = None
    volume_thickness: float | None = None
    attenuation_color: _Color | None = None
    attenuation_distance: float | None = None
    clearcoat: Texture | float | None = None
    clearcoat_roughness: Texture | float | None = None
    sheen: Texture | _Color | None = None
    sheen_roughness: Texture | float | None = None
    anisotropy: Texture | float | None = None
    anisotropy_rotation: Texture | float | None = None
    diffuse_transmission: Texture | float | None = None
    diffuse_transmission_color: Texture | _Color | None = None
    iridescence: Texture | float | None = None
    iridescence_thickness: Texture | float | None = None
    iridescence_ior: float | None = None

    def __post_init__(self) -> None:
        for name in MAP_ROLES:
            if name not in OPTIONAL_MAPS:
                check_type(name, getattr(self, name), Texture, "a Texture")
        check_type("emissive", self.emissive, Texture | None, "a Texture or None")
        for name, row in EXTRAS.items():
            value = getattr(self, name)
            if value is not None and not (row.has_map and isinstance(value, Texture)):
                coerce_numbers(self, name, row.count, 0, row.high)
        for name, texture in self.textures().items():
            texture._need_flat(f"the {name} map")
        check_type("masks", self.masks, Mapping, "a mapping from layers' names to Textures")
        object.__setattr__(self, "masks", dict(self.masks))
        for name, mask in self.masks.items():
            if not isinstance(mask, Texture) or mask.channels != 1:
                raise InputError(f"the mask {name!r} must be a Texture with one channel, not {mask!r:.60}")
        object.__setattr__(self, "tile", tuple(self.tile or (1.0, self.albedo.height / self.albedo.width)))

    def textures(self) -> dict[str, Texture]:
        """The maps that exist, by name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, Texture)}

    def with_mips(self) -> Self:
        """The same maps, each with a full mip chain."""
        chains: dict[str, Any] = {name: texture.with_mips() for name, texture in self.textures().items()}
        return replace(self, **chains)

    def _repr_png_(self) -> bytes:
        from texelier.texture.notebook import row_png

        return row_png(self.textures().values(), 256)

    def _repr_html_(self) -> str:
        from texelier.texture.notebook import captioned_html

        return captioned_html(self.textures(), 256)


def factors_of(maps: Maps) -> dict[str, Factor]:
    """The extra channels that are in use and have no map, by name."""
    values = {name: getattr(maps, name) for name in EXTRAS}
    return {name: value for name, value in values.items() if not isinstance(value, Texture | None)}


def texels_of(maps: Maps, name: str) -> NDArray[Any]:
    """The top level of a map. A factor, or an optional map that is absent, fills one."""
    if isinstance(value := getattr(maps, name), Texture):
        return np.asarray(value)
    texel = CHANNELS[name].texel(value)
    texel += (255,) if len(texel) == 3 else ()
    return np.broadcast_to(np.array(texel, np.uint8), (maps.albedo.height, maps.albedo.width, len(texel)))
