"""The frames of an animation as one atlas for each map, in rows from the top left."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.texture import Maps, Texture
from texelier.texture.channel_table import MAP_ROLES, default_texel
from texelier.texture.maps import factors_of, texels_of
from texelier.texture.pixels import linear_to_srgb, srgb_to_linear
from texelier.texture.roles import Alpha


def _with_common_scales(maps: Maps, name: str, height_scale: float, strength: float) -> NDArray[Any]:
    """A map's texels, rescaled to a height scale and emissive strength that are at least its own."""
    texels = texels_of(maps, name)
    if name == "height" and maps.height_scale < height_scale:
        return np.asarray(np.rint(texels * (maps.height_scale / height_scale)), np.uint16)
    if name == "emissive" and (share := maps.emissive_strength / strength) < 1:
        dimmed = linear_to_srgb(srgb_to_linear(np.arange(256, dtype=np.uint8)) * share, np.uint8)
        return np.dstack([dimmed[texels[..., :3]], texels[..., 3]])
    return texels


def _needs_a_map(frames: Sequence[Maps], name: str) -> bool:
    """Whether any frame has this map, or its factor changes from frame to frame."""
    values = [getattr(frame, name) for frame in frames]
    return any(isinstance(value, Texture) for value in values) or len(set(values)) > 1


def flipbook(frames: Sequence[Maps], columns: int) -> Maps:
    """One set of maps for all `frames`. Its `height_scale` is in widths of the whole atlas."""
    first, rows = frames[0], -(-len(frames) // columns)
    width, height = first.albedo.width, first.albedo.height
    height_scale = max(frame.height_scale for frame in frames)
    strength = max(frame.emissive_strength for frame in frames)

    def sheet(name: str) -> Texture:
        sample, role = texels_of(first, name), MAP_ROLES[name]
        texels = np.zeros((rows * height, columns * width, sample.shape[2]), sample.dtype)
        if name == "albedo":
            texels[..., 3] = 255 * (first.albedo.alpha == "opaque")
        elif name != "height":
            texels[:] = default_texel(name)
        for index, frame in enumerate(frames):
            top, left = index // columns * height, index % columns * width
            cell = _with_common_scales(frame, name, height_scale, strength)
            texels[top : top + height, left : left + width] = cell
        if name == "albedo":
            return first.albedo._with_levels([texels], wrap="clamp")
        alpha: Alpha = "opaque" if role == "color" else "straight"
        return Texture.from_levels([texels], role, "clamp", alpha=alpha, copy=False)

    # What can only be a factor, such as an index of refraction, is that of the first frame to have it.
    members: dict[str, Any] = {
        name: value for frame in frames[::-1] for name, value in factors_of(frame).items()
    }
    members |= {name: sheet(name) for name in MAP_ROLES if _needs_a_map(frames, name)}
    tile = first.tile[0] * columns, first.tile[1] * rows
    return Maps(**members, height_scale=height_scale / columns, emissive_strength=strength, tile=tile)
