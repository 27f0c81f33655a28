"""`Environment`: an environment map for image-based lighting."""

from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from texelier.errors import InputError
from texelier.files import PathLike
from texelier.gpu.camera import axes, heading
from texelier.gpu.prefilter import HEIGHT, Floats, directions, prefiltered, resized
from texelier.texture import Texture, pixels

KEY_HEADING = (-48.0, 42.0)
"""Where the studio's main softbox hangs, and so where the default light comes from."""

# Azimuth, elevation, half width and half height in degrees, then radiance.
_SOFTBOXES = (
    (*KEY_HEADING, 17, 13, (4.6, 4.45, 4.2)),
    (62, 14, 13, 24, (1.15, 1.25, 1.45)),
    (138, 24, 7, 30, (5.0, 5.3, 5.9)),
    (-128, 16, 5, 26, (2.6, 2.5, 2.35)),
    (20, 78, 26, 9, (1.7, 1.7, 1.7)),
)
# Radiance of the room by the height of the direction, from the floor up to the ceiling.
_ROOM = ((-1, 0.12), (-0.35, 0.17), (-0.03, 0.07), (0.05, 0.2), (0.35, 0.34), (1, 0.24))


class Environment:
    """Light from an equirectangular picture in linear RGB, whose middle looks along −Z."""

    def __init__(self, radiance: ArrayLike) -> None:
        array = np.asarray(radiance, np.float32)
        if array.ndim != 3 or array.shape[2] != 3 or array.size == 0:
            raise InputError(f"an environment must be (height, width, 3), not {array.shape}")
        # HDR files hold the odd negative, NaN or infinite texel, and one would spread through every blur.
        cleaned = np.nan_to_num(array, posinf=float(np.finfo(np.float16).max))
        self._radiance = resized(np.maximum(cleaned, 0, out=cleaned), HEIGHT)

    @classmethod
    def uniform(cls, radiance: float | tuple[float, float, float] = 1.0) -> Self:
        """The same light from every direction."""
        return cls(np.broadcast_to(radiance, (1, 2, 3)))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a panorama that is twice as wide as it is high, best a Radiance `.hdr` or OpenEXR file."""
        import texelier

        texture = texelier.decompress(texelier.load(path, role="color"))
        texture._need_flat(f"the environment {path}")
        if abs(texture.width - 2 * texture.height) > 1:
            raise InputError(
                f"{path} is {texture.width}×{texture.height}, and an environment must be an "
                "equirectangular panorama, twice as wide as it is high"
            )
        color = texture.levels[0][..., [0, 1, 2] if texture.channels > 2 else [0, 0, 0]]
        return cls(color if color.dtype.kind == "f" else pixels.srgb_to_linear(color))

    @staticmethod
    @cache
    def studio() -> "Environment":
        """A photographer's grey room with five softboxes."""
        rays = directions(HEIGHT)
        heights, levels = zip(*_ROOM, strict=True)
        room = np.interp(rays[..., 1], heights, levels) * (1 + 0.25 * rays[..., 2])
        radiance: Floats = np.repeat(room[..., None], 3, axis=2).astype(np.float32)
        for azimuth, elevation, half_width, half_height, color in _SOFTBOXES:
            local = rays @ axes(heading(azimuth, elevation)).T.astype(np.float32)
            facing = local[..., 2] > 0.7
            x, y = (local[facing, :2] / local[facing, 2:] / np.tan(np.radians([half_width, half_height]))).T
            edge = np.clip((1.08 - (x**8 + y**8) ** (1 / 8)) / 0.16, 0, 1)
            radiance[facing] += np.outer(edge * (1.15 - 0.22 * (x**2 + y**2)), color)
        return Environment(radiance)

    @cached_property
    def _texture(self) -> Texture:
        """The prefiltered levels, from mirror to fully rough."""
        return Texture.from_levels(prefiltered(self._radiance), copy=False)
