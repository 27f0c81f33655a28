"""The preview's lighting. The page is sent what `texelier preview` shades with, so the two agree."""

import json
import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from starlette.requests import Request
from starlette.responses import Response

from texelier.errors import check_choice
from texelier.gpu import prefilter
from texelier.gpu.camera import Vector, heading
from texelier.gpu.environment import KEY_HEADING, Environment
from texelier.gpu.lighting import Light, Lighting
from texelier.texture.channel_table import EXTRAS


class _Setting(NamedTuple):
    environment: Callable[[], Environment]
    lamp: Light


def _lamp(elevation: float, color: Vector, intensity: float, radius: float) -> Light:
    return Light(heading(KEY_HEADING[0], elevation), color=color, intensity=intensity, radius=radius)


def _outdoors(sun: Light, zenith: Vector, horizon: Vector, ground: Vector, halo: Vector) -> Environment:
    """A sky that pales toward rolling hills and glows about the sun. The lamp is the sun's own disc."""
    rays = prefilter.directions(prefilter.HEIGHT // 2)
    rise, around = rays[..., 1:2], np.arctan2(rays[..., 0:1], rays[..., 2:3])
    haze = (1 - np.clip(rise, 0, 1)) ** 4
    to_sun = rays @ np.array(sun.direction, np.float32)[:, None]
    sky = (1 - haze) * zenith + haze * horizon + np.exp(7 * (to_sun - 1)) * halo
    land = (0.6 + 0.8 * np.sqrt(np.clip(-rise, 0, 1))) * ground
    skyline = 0.05 + 0.035 * np.sin(3 * around + 1) + 0.02 * np.sin(7 * around) + 0.008 * np.sin(17 * around)
    return Environment(land + (sky - land) * np.clip(0.5 + 60 * (rise - skyline), 0, 1))


def _open_air(sun: Light, **sky: Vector) -> _Setting:
    return _Setting(partial(_outdoors, sun, **sky), sun)


_SETTINGS = {
    "studio": _Setting(Environment.studio, Light()),
    "daylight": _open_air(
        _lamp(50, (1.0, 0.96, 0.88), 3.4, 1),
        zenith=(0.2, 0.36, 0.72),
        horizon=(0.72, 0.8, 0.9),
        ground=(0.2, 0.18, 0.12),
        halo=(0.9, 0.8, 0.6),
    ),
    "overcast": _open_air(
        _lamp(55, (1.0, 1.0, 1.0), 0.5, 25),
        zenith=(1.1, 1.14, 1.2),
        horizon=(0.66, 0.69, 0.74),
        ground=(0.2, 0.2, 0.18),
        halo=(0.6, 0.58, 0.55),
    ),
    "sunset": _open_air(
        _lamp(12, (1.0, 0.6, 0.3), 3.2, 2),
        zenith=(0.13, 0.19, 0.38),
        horizon=(0.5, 0.33, 0.3),
        ground=(0.07, 0.055, 0.05),
        halo=(2.2, 0.95, 0.25),
    ),
    "night": _open_air(
        _lamp(35, (0.62, 0.74, 1.0), 0.55, 1.5),
        zenith=(0.012, 0.02, 0.05),
        horizon=(0.05, 0.06, 0.1),
        ground=(0.008, 0.009, 0.012),
        halo=(0.1, 0.13, 0.2),
    ),
}


@cache
def lighting_called(name: str) -> Lighting:
    check_choice("lighting", name, tuple(_SETTINGS))
    return Lighting(environment=_SETTINGS[name].environment(), light=_SETTINGS[name].lamp)


def _irradiance(roughest: prefilter.Floats) -> list[float]:
    """A least-squares quadratic in x, y and z, as in spherical harmonics. It is cheaper than a texture."""
    x, y, z = prefilter.directions(len(roughest)).reshape(-1, 3).T
    terms = np.stack([np.ones_like(x), x, y, z, x * y, y * z, z * x, x * x, z * z], axis=1)
    areas = (1 - y[:, None] ** 2) ** 0.25
    weights, *_ = np.linalg.lstsq(terms * areas, roughest[..., :3].reshape(-1, 3) * areas)
    return [float(weight) for weight in weights.ravel()]


@cache
def _packed(name: str) -> tuple[str, bytes]:
    """The environment's levels and then the reflectance table, as RGB half floats."""
    levels, lamp = lighting_called(name).environment._texture.levels, _SETTINGS[name].lamp
    table = np.dstack([prefilter.brdf_table(), prefilter.sheen_table()])
    x, y, z = lamp.direction
    layout = {
        "names": list(_SETTINGS),
        "width": levels[0].shape[1],
        "height": levels[0].shape[0],
        "levels": len(levels),
        "roughnessCurve": prefilter.ROUGHNESS_CURVE,
        "irradiance": _irradiance(levels[-1]),
        "tableSide": len(table),
        "smoothestSheen": prefilter.SMOOTHEST_SHEEN,
        "lamp": {"yaw": math.atan2(x, z), "pitch": math.asin(y)},
        "lampColor": [part * lamp.intensity for part in lamp.color],
        "lampSpread": math.tan(math.radians(lamp.radius)),
        "defaults": {name: channel.default for name, channel in EXTRAS.items()},
    }
    body = b"".join(image[..., :3].astype("<f2").tobytes() for image in (*levels, table))
    return json.dumps(layout), body


def lighting(request: Request) -> Response:
    layout, body = _packed(request.query_params.get("name", "studio"))
    return Response(body, media_type="application/octet-stream", headers={"Lighting-Layout": layout})
