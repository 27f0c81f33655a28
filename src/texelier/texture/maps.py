"""`Maps`: the textures of one PBR material."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self, cast

from texelier.texture.checks import check_type
from texelier.texture.texture import Texture


@dataclass(frozen=True, eq=False)
class Maps:
    """The textures of one material, all of one size."""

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

    def __post_init__(self) -> None:
        for name in ("albedo", "normal", "orm", "height"):
            check_type(name, getattr(self, name), Texture, "a Texture")
        check_type("emissive", self.emissive, Texture | None, "a Texture or None")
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
