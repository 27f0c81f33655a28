"""Baked maps on their way to the page: raw texels, as on loopback an encoding costs more than it saves."""

import json

from starlette.responses import Response

from texelier.texture import Maps
from texelier.texture.channel_table import BASE_MAPS


def frame_response(maps: Maps, bake_ms: float) -> Response:
    """The body is each base map's levels in turn: 4 bytes a texel, but 2 (little-endian) for height."""
    textures = {name: texture for name, texture in maps.textures().items() if name in BASE_MAPS}
    layout = {
        "size": max(maps.albedo.width, maps.albedo.height),
        "width": maps.albedo.width,
        "height": maps.albedo.height,
        "tile": maps.tile,
        "maps": list(textures),
        "levels": len(maps.albedo.levels),
        "alpha": maps.albedo.alpha,
        "wrap": maps.albedo.wrap,
        "heightScale": maps.height_scale,
        "emissiveStrength": maps.emissive_strength,
        "bakeMs": bake_ms,
    }
    body = b"".join(level.data for texture in textures.values() for level in texture.levels)
    return Response(body, media_type="application/octet-stream", headers={"Frame-Layout": json.dumps(layout)})
