"""Baked maps on their way to the page: raw texels, as on loopback an encoding costs more than it saves."""

import json
from collections.abc import Collection
from typing import Any

from starlette.responses import Response

from texelier.texture import Maps
from texelier.texture.channel_table import BASE_MAPS
from texelier.texture.maps import factors_of


def frame_response(
    maps: Maps, bake_ms: float, extras: bool = False, masks: Collection[str] | None = None
) -> Response:
    """The body is each map's levels in turn, the base maps first, and then each mask's top level.

    A base map has 4 bytes a texel, but height has 2 (little-endian). A mask has 1.
    """
    base = {name: texture for name, texture in maps.textures().items() if name in BASE_MAPS}
    layout: dict[str, Any] = {
        "size": max(maps.albedo.width, maps.albedo.height),
        "width": maps.albedo.width,
        "height": maps.albedo.height,
        "tile": maps.tile,
        "maps": list(base),
        "levels": len(maps.albedo.levels),
        "alpha": maps.albedo.alpha,
        "cutoff": maps.albedo.cutoff,
        "wrap": maps.albedo.wrap,
        "heightScale": maps.height_scale,
        "emissiveStrength": maps.emissive_strength,
        "bakeMs": bake_ms,
    }
    textures = list(base.values())
    if extras:
        others = {name: texture for name, texture in maps.textures().items() if name not in base}
        layout["factors"] = factors_of(maps)
        layout["extras"] = [{"name": name, "bytes": texture.channels} for name, texture in others.items()]
        textures += others.values()
    if masks is not None:
        layout["masks"] = [name for name in maps.masks if name in masks]
        textures += [maps.masks[name] for name in layout["masks"]]
    body = b"".join(level.data for texture in textures for level in texture.levels)
    return Response(body, media_type="application/octet-stream", headers={"Frame-Layout": json.dumps(layout)})
