"""A flat sample of a material seen from the front, lit in NumPy so that no GPU is needed.

A picture here is linear light, as float32 planes: (red, green, blue) × rows × columns.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.baking.maps import bake, bake_on
from texelier.field.evaluation import array_backend
from texelier.recipes import Recipe
from texelier.recipes.sizing import chosen_tile
from texelier.texture import Maps
from texelier.texture.pixels import srgb_to_linear

Picture = NDArray[np.float32]

_LINEAR = srgb_to_linear(np.arange(256, dtype=np.uint8))
_DIELECTRIC = 0.04
# No lamp is a point, so no highlight is sharper than this roughness makes it.
_SHARPEST = 0.3


class Lamp(NamedTuple):
    """One lamp and an even sky, which together show a flat matte surface in its own colour."""

    right: float = -0.7
    up: float = 0.7
    """With `right`, where the lamp is, for each unit toward the viewer."""
    share: float = 0.6
    """How much of the light is the lamp's."""


def _planes(texture: ArrayLike) -> NDArray[Any]:
    return np.ascontiguousarray(np.asarray(texture).transpose(2, 0, 1))


def _unit(x: Any, y: Any, z: Any) -> list[Any]:
    length = (x * x + y * y + z * z) ** 0.5
    return [x / length, y / length, z / length]


def _squared(recipe: Recipe) -> Recipe:
    """Pictures here are square, so an oblong tile is shown by a square one as long as its shorter side."""
    tile = chosen_tile(recipe)
    return recipe.replace(tile=min(tile)) if tile and tile[0] != tile[1] else recipe


def bake_square(recipe: Recipe, size: int, threads: int | None = None) -> Maps:
    return bake(_squared(recipe), size, threads=threads)


def bake_trial(recipe: Recipe, size: int) -> Maps:
    """Without the warnings of a bake, since the user did not choose this recipe."""
    return bake_on(array_backend("cpu", 1), _squared(recipe), (size, size))


def _lit(color: Picture, maps: Maps, lamp: Lamp, close: bool) -> Picture:
    x, y, z = _planes(maps.normal)[:3] * np.float32(2 / 255) - 1
    occlusion, roughness, metallic = _planes(maps.orm)[:3] * np.float32(1 / 255)

    light, view = _unit(lamp.right, lamp.up, 1.0), [0.0, 0.0, 1.0]
    if close:
        across = np.linspace(1.1, -1.1, len(x), dtype=np.float32)
        view = _unit(across[None, :], -across[:, None], 1.0)
    half = _unit(*(a + b for a, b in zip(light, view, strict=True)))
    facing = np.maximum(x * light[0] + y * light[1] + z * light[2], 0)
    # Occlusion stands in for cast shadows too.
    direct = facing * (occlusion + 1) * (0.5 * lamp.share / light[2])
    sky = occlusion * (z + 1) * (0.5 - 0.5 * lamp.share)

    # GGX's normal distribution function, without its masking term.
    width = np.square(np.square(np.maximum(roughness, _SHARPEST)))
    aligned = np.minimum(np.square(x * half[0] + y * half[1] + z * half[2]), 1)
    highlight = direct * width / (4 * np.square(aligned * (width - 1) + 1))
    # Highlights are compressed, or they would hide a colour on a sheet and stand in for one in a search.
    gloss = highlight / (1 + highlight * (0.1 if close else 1.0)) * (1 - metallic) * _DIELECTRIC
    # Metal has no diffuse light, but it mirrors a room that the lamp has lit.
    tinted = sky + direct + metallic * (highlight / (1 + highlight) - 0.5 * direct)
    picture: Picture = color * tinted + gloss
    return picture


def shade(maps: Maps, lamp: Lamp | None, backdrop: ArrayLike, *, close: bool = False) -> Picture:
    """`maps` over `backdrop`. From `close` by, a highlight is a spot, whose width shows the roughness.

    With no lamp, it is the flat colour map.
    """
    albedo = _planes(maps.albedo)
    color = _LINEAR.take(albedo[:3])
    picture: Picture = color if lamp is None else _lit(color, maps, lamp, close)
    if maps.emissive is not None:
        picture += _LINEAR.take(_planes(maps.emissive)[:3]) * maps.emissive_strength
    np.minimum(picture, 1, out=picture)
    if maps.albedo.alpha != "opaque":
        behind = np.asarray(backdrop, np.float32)
        picture = behind + (picture - behind) * (albedo[3] * np.float32(1 / 255))
    return picture


def halved(planes: Picture) -> Picture:
    """The mean of each 2×2 block."""
    rows = planes[..., ::2, :] + planes[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]) * np.float32(0.25)
