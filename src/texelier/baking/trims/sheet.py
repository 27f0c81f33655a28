"""Strips joined into one material, which has one relief depth, one glow strength and one set of factors."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.sizes import Size, check_density
from texelier.baking.trims.fitting import bake_strip
from texelier.baking.trims.layout import DENSITY, PADDING, SheetLayout, describe, lay_out, warn_of_waste
from texelier.baking.trims.strips import Request, Strip, read_strips
from texelier.recipes.stack import blaming
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import EXTRAS, MAP_ROLES, Channel, Factor
from texelier.texture.maps import texels_of
from texelier.texture.pixels import linear_to_srgb, srgb_to_linear


def _band(strip: Strip, rows: range, layout: SheetLayout, threads: int | None) -> Maps:
    """The strip with its padding, which is more of the same material."""
    with blaming(strip.name):
        maps, top = bake_strip(strip, layout.width, layout.density, threads)
    taken = (np.arange(len(rows)) + top - layout.padding) % maps.albedo.height
    cropped: dict[str, Any] = {k: t._with_levels([t.levels[0][taken]]) for k, t in maps.textures().items()}
    return replace(maps, **cropped)


def _height_at(band: Maps, depth: float) -> NDArray[Any]:
    """The strips' tops stay level, since parallax shifts whatever lies below white."""
    below_top = (65535 - band.height.levels[0]) * np.float32(band.height_scale / depth if depth else 0)
    return np.asarray(65535.5 - below_top, np.uint16)


def _glow_at(band: Maps, strength: float) -> NDArray[np.uint8]:
    levels = srgb_to_linear(np.arange(256, dtype=np.uint8)) * min(band.emissive_strength / strength, 1)
    glow: NDArray[np.uint8] = linear_to_srgb(levels, np.uint8)[texels_of(band, "emissive")]
    glow[..., 3] = 255
    return glow


def _shared_factor(channel: Channel, bands: Sequence[Maps]) -> Factor | None:
    """One value for all the strips that the channel matters to, or None if it takes a map."""
    users = [band for band in bands if not channel.part_of or getattr(band, channel.part_of) is not None]
    if channel.name == "ior":
        users = [band for band in bands if band.ior is not None]
    values = [getattr(band, channel.name) for band in users]
    if any(isinstance(value, Texture) for value in values):
        return None
    factors: set[Any] = {channel.default if value is None else value for value in values}
    if len(factors) > 1 and channel.has_map:
        return None
    largest: Factor = max(factors)
    if len(factors) > 1:
        warnings.warn(f"a sheet has one {channel.name}, so every strip gets {largest}", stacklevel=2)
    return largest


def _joined(bands: Sequence[Maps], tile: tuple[float, float]) -> Maps:
    depth = max(band.height_scale for band in bands)
    strength = max((band.emissive_strength for band in bands if band.emissive), default=1.0)
    alphas = {band.albedo.alpha for band in bands}
    alpha = next(mode for mode in ("straight", "mask", "opaque") if mode in alphas)

    def texture(name: str) -> Texture:
        if name == "height":
            parts: list[Any] = [_height_at(band, depth) for band in bands]
        else:
            parts = [_glow_at(b, strength) if name == "emissive" else texels_of(b, name) for b in bands]
        mode: Any = alpha if name == "albedo" else "opaque" if MAP_ROLES[name] == "color" else "straight"
        return Texture.from_levels([np.concatenate(parts)], MAP_ROLES[name], alpha=mode, copy=False)

    members: dict[str, Any] = {}
    for name in dict.fromkeys((*MAP_ROLES, *EXTRAS)):
        if any(getattr(band, name) is not None for band in bands):
            factor = _shared_factor(EXTRAS[name], bands) if name in EXTRAS else None
            members[name] = texture(name) if factor is None else factor
    return Maps(**members, height_scale=depth, emissive_strength=strength, tile=tile)


def bake_sheet(strips: Sequence[Strip], layout: SheetLayout, threads: int | None = None) -> Maps:
    warn_of_waste(layout, strips)
    bands = [_band(strip, rows, layout, threads) for strip, rows in zip(strips, layout.bands, strict=True)]
    return _joined(bands, layout.tile)


def trim_sheet(
    strips: Sequence[Request],
    size: Size | None = None,
    *,
    density: float = DENSITY,
    padding: int = PADDING,
    threads: int | None = None,
) -> tuple[Maps, dict[str, Any]]:
    """Bake a trim sheet, and return its maps and what `texelier trim` writes as `NAME.strips.json`.

    A strip is `"brick:256"`, `"brick:45cm"` or `"bark:128:turn"`, or those parts as a tuple, whose source
    may also be a recipe, a `Texture` or `Maps`. `size` is the width or (width, height), and `density` is in
    texels a metre. `padding` is the rows above and below each strip.
    """
    found = read_strips(strips, check_density(density))
    layout = lay_out([strip.height for strip in found], size, density, padding)
    return bake_sheet(found, layout, threads), describe(layout, found)
