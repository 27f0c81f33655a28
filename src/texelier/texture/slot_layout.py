"""Maps laid out as a material's slots read them, which is as glTF does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture.channel_table import CHANNELS, EXTRAS
from texelier.texture.channels import to_dtype
from texelier.texture.maps import Maps
from texelier.texture.pixels import from_unit, to_unit
from texelier.texture.texture import Texture


def direction_texels(turns: NDArray[Any]) -> NDArray[np.uint8]:
    """One channel of angles as unit vectors in the surface's plane, stored as normals are."""
    angle = to_unit(turns[..., 0]) * np.float32(2 * np.pi)
    return from_unit(np.dstack([np.cos(angle), np.sin(angle), 0 * angle]) / 2 + 0.5, np.uint8)


def _anisotropy(strength: Texture | None, rotation: Texture | None) -> Texture:
    """Directions in red and green, and strength in blue. Angles do not average, so mips come after."""
    given = [texture for texture in (strength, rotation) if texture is not None]
    for texture in given:
        texture._need_pixels("combine anisotropy with its rotation")
    texels = np.full((given[0].height, given[0].width, 4), (255, 128, 255, 255), np.uint8)
    if rotation is not None:
        texels[..., :2] = direction_texels(rotation.levels[0])[..., :2]
    if strength is not None:
        texels[..., 2] = to_dtype(strength.levels[0], "data", np.uint8)[..., 0]
    combined = given[0]._with_levels([texels])
    return combined.with_mips() if len(given[0].levels) > 1 else combined


def _moved(texture: Texture, place: str) -> Texture:
    """One channel where a slot looks for it: in alpha under white, or as opaque grey."""
    if place != "r":
        texture._need_pixels("move a map to the channel that its slot reads")
    if texture.compressed:
        return texture
    levels = [np.full((*level.shape[:2], 4), 255, np.uint8) for level in texture.levels]
    for moved, level in zip(levels, texture.levels, strict=True):
        moved[np.s_[..., 3:] if place == "a" else np.s_[..., :3]] = to_dtype(level[..., :1], "data", np.uint8)
    return texture._with_levels(levels, alpha="straight")


def texture_key(map_name: str) -> str:
    """What ends the id of the texture that holds a map."""
    return (EXTRAS[map_name].slot or map_name) if map_name in EXTRAS else map_name


def slot_textures(maps: Maps) -> dict[str, Texture]:
    """The textures that `Material.from_maps` names, by `texture_key`. Base maps are as they were."""
    given = maps.textures()
    laid: dict[str, Texture] = {}
    for name, texture in given.items():
        key = texture_key(name)
        if key == "anisotropy":
            laid[key] = laid.get(key) or _anisotropy(given.get(key), given.get("anisotropy_rotation"))
        elif name in EXTRAS and CHANNELS[name].count == 1 and (gltf := CHANNELS[name].gltf):
            laid[key] = _moved(texture, gltf.places)
        else:
            laid[key] = texture
    return laid
