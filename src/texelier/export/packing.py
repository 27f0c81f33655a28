"""The one packer: a list of sources, such as `metallic,occlusion,1,smoothness`, becomes an image."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError, unknown_name
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import CHANNELS, EXTRAS, MAP_ROLES, OPTIONAL_MAPS, place_of
from texelier.texture.channels import full_scale, to_dtype, to_rgba
from texelier.texture.maps import texels_of
from texelier.texture.roles import Role, is_opacity
from texelier.texture.slot_layout import direction_texels


class _Channel(NamedTuple):
    map: str | None
    """None is a channel of zeros."""
    place: int = 0
    inverted: bool = False


# Not a map of a material, but made from one: `anisotropy_rotation` as unit vectors, stored as normals are.
_DIRECTION = "anisotropy_direction"


def _sources(name: str, map: str, first: int, axes: str) -> dict[str, tuple[_Channel, ...]]:
    """A channel as a whole, and each of its `axes` alone."""
    channels = tuple(_Channel(map, first + place) for place in range(len(axes) or 1))
    each = {f"{name}.{axis}": (channels[place],) for place, axis in enumerate(axes)}
    return {name: channels, **({f"{name}.{axes}": channels} if axes else {}), **each}


_AXES = {"color": "rgb", "normal": "xyz", "data": ""}
SOURCES = {
    **{
        source: channels
        for row in CHANNELS.values()
        if row.has_map
        for source, channels in _sources(row.name, *place_of(row), _AXES[row.role]).items()
    },
    **_sources(_DIRECTION, _DIRECTION, 0, "xyz"),
    "normal_dx": (_Channel("normal", 0), _Channel("normal", 1, inverted=True), _Channel("normal", 2)),
    "smoothness": (_Channel("orm", 1, inverted=True),),
    "depth": (_Channel("height", inverted=True),),
    "0": (_Channel(None),),
    "1": (_Channel(None, inverted=True),),
}
_COLORS = [SOURCES[row.name] for row in CHANNELS.values() if row.has_map and row.role == "color"]


def _channels(source: str) -> list[_Channel]:
    name = source.removeprefix("1-")
    if name not in SOURCES:
        raise InputError(unknown_name("channel source", source, SOURCES))
    return [channel._replace(inverted=channel.inverted != (name != source)) for channel in SOURCES[name]]


@dataclass(frozen=True)
class Packing:
    """What an image's channels hold, from red on. `albedo` alone keeps its alpha."""

    channels: tuple[_Channel, ...]
    role: Role
    dtype: type[np.uint8 | np.uint16]

    @classmethod
    def parse(cls, text: str) -> "Packing":
        if not isinstance(text, str):
            raise InputError(f"a packing is text such as 'occlusion,roughness,metallic', not {text!r:.60}")
        sources = "".join(text.lower().split()).split(",")
        sources += ["alpha"] if sources == ["albedo"] else []
        channels = [channel for source in sources for channel in _channels(source)]
        if len(channels) > 4:
            raise InputError(f"{text!r} makes {len(channels)} channels, and an image holds 4")
        role: Role = "data"
        places = [(channel.map, channel.place) for channel in channels]
        if tuple(channels[:3]) in _COLORS:
            role = "color"
        elif len(places) > 1 and places == [("normal", place) for place in range(len(places))]:
            role = "normal"
        # Eight bits would show as banding in displacement. Parallax, which takes depth, does not show it.
        return cls(tuple(channels), role, np.uint16 if sources in (["height"], ["1-height"]) else np.uint8)

    @property
    def is_relief(self) -> bool:
        return all(channel.map == "height" for channel in self.channels)

    @property
    def is_extra(self) -> bool:
        return any(channel.map in (*EXTRAS, _DIRECTION) for channel in self.channels)

    def is_needed(self, maps: Maps) -> bool:
        """False for an alpha that is not opacity, and where optional channels are absent or only factors."""
        if self.channels == SOURCES["alpha"]:
            return is_opacity(maps.albedo.alpha)
        read = {channel.map for channel in self.channels}
        # The engines that take directions have no factor for them.
        if _DIRECTION in read and maps.anisotropy_rotation is not None:
            return True
        optional = read & {*OPTIONAL_MAPS, _DIRECTION}
        return not optional or bool(optional & maps.textures().keys())

    def pack(self, maps: Maps) -> Texture:
        """The image, from maps that are plain and of one size."""
        albedo, channels = maps.albedo, self.channels
        has_albedo_alpha = self.role == "color" and channels[3:] == SOURCES["alpha"]
        if has_albedo_alpha and albedo.alpha == "opaque":
            channels, has_albedo_alpha = channels[:3], False
        levels = {name: self._samples(maps, name) for name in {c.map for c in channels} if name}
        pixels = np.empty((albedo.height, albedo.width, len(channels)), self.dtype)
        for place, channel in enumerate(channels):
            plane = levels[channel.map][..., channel.place] if channel.map in levels else 0
            pixels[..., place] = full_scale(self.dtype) - plane if channel.inverted else plane
        if has_albedo_alpha:
            return albedo._with_levels([pixels])
        alpha_is_data = self.role != "color" or len(channels) == 4
        return Texture.from_levels(
            [pixels], self.role, albedo.wrap, alpha="straight" if alpha_is_data else "opaque", copy=False
        )

    def _samples(self, maps: Maps, name: str) -> NDArray[Any]:
        if name == _DIRECTION:
            return direction_texels(texels_of(maps, "anisotropy_rotation"))
        role = maps.textures()[name].role if name in maps.textures() else MAP_ROLES[name]
        level = to_dtype(texels_of(maps, name), role, self.dtype)
        return level if name == "height" else to_rgba(level, role)

    def with_mips(self, packed: Texture) -> Texture:
        """A full chain for what `pack` gave."""
        if self.role != "color" or self.channels[3:] in ((), SOURCES["alpha"]):
            return packed.with_mips()
        # Data in a colour's fourth channel must not weight the colour, as alpha would.
        pixels = packed.levels[0]
        color, data = Texture(pixels[..., :3]).with_mips(), Texture(pixels[..., 3], "data").with_mips()
        return packed._with_levels([np.dstack(pair) for pair in zip(color.levels, data.levels, strict=True)])


@dataclass(frozen=True)
class WholeMap:
    """One of the maps as it is, with any mips or compression that it has."""

    kind: str

    @property
    def is_relief(self) -> bool:
        return self.kind == "height"

    @property
    def is_extra(self) -> bool:
        return self.kind in EXTRAS

    def is_needed(self, maps: Maps) -> bool:
        return self.kind in maps.textures()

    def pack(self, maps: Maps) -> Texture:
        return maps.textures()[self.kind]

    def with_mips(self, packed: Texture) -> Texture:
        return packed if len(packed.levels) > 1 or packed.compressed else packed.with_mips()


Picture = Packing | WholeMap
"""What one image of a target shows."""
