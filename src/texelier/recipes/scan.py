"""`Scan`: an image, or a set of maps, as a recipe. It then takes a size, weathering and other layers."""

import warnings
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.field import UV, materialize, variable
from texelier.field.evaluation import array_backend
from texelier.field.image import source_image
from texelier.field.program import Program
from texelier.patterns import occlusion
from texelier.recipes import param
from texelier.recipes.inputs import Inputs
from texelier.recipes.param import Color
from texelier.recipes.pictures import Picture, picture_size
from texelier.recipes.recipe import SurfaceRecipe
from texelier.recipes.surface import Surface
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import EXTRAS
from texelier.texture.pixels import from_unit, to_unit

_STEEPEST = 8


class Scan(SurfaceRecipe):
    """A picture of a material, repeated a whole number of times over the tile."""

    albedo_map: Picture = param.image("Its colour.")
    height_map: Picture = param.image("White is high.", "data")
    roughness_map: Picture = param.image("Multiplies `roughness`.", "data")
    metallic_map: Picture = param.image("Multiplies `metallic`.", "data")
    occlusion_map: Picture = param.image("Shade that the height does not show.", "data")
    emissive_map: Picture = param.image("Where it glows.")
    bump_u_map: Picture = param.image("Slope toward +u that the height does not show.", "data")
    bump_v_map: Picture = param.image("Slope toward +v that the height does not show.", "data")
    color: Color = param.color(1, 1, 1, "Multiplies its colour.")
    roughness: float = param.number(0.6, 0, 1, "Its roughness, or what multiplies its map.", limit=10)
    metallic: float = param.number(0.0, 0, 1, "Its metalness, or what multiplies its map.")
    relief: float = param.number(0.0, 0, 0.1, "Depth of the height map, as a share of its width.", limit=10)
    glow: float = param.number(1.0, 0, 8, "Strength of the emissive map.", limit=1e6)
    feature_size: float = param.feature_size("1m", "Width of the picture.")

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.rescaled(1, p.albedo_map.aspect)
        right, down = ((2 * image.value(at) - 1) * _STEEPEST for image in (p.bump_u_map, p.bump_v_map))
        return Surface(
            height=p.height_map.value(at) if p.height_map.given else 0.5,
            albedo=p.albedo_map.color(at) * p.color,
            alpha=p.albedo_map.alpha(at),
            roughness=p.roughness_map.value(at) * p.roughness,
            metallic=p.metallic_map.value(at) * p.metallic,
            occlusion=p.occlusion_map.value(at),
            emissive=p.emissive_map.color(at) if p.emissive_map.given else None,
            emissive_intensity=p.glow,
            bump=(right, down) if p.bump_u_map.given else None,
            height_scale=p.relief,
        )

    def _aspect(self) -> float:
        width, height = picture_size(self.albedo_map)
        return width / height


@cache
def _shading() -> Program:
    return Program({"shade": materialize(occlusion(source_image("height"), variable("relief")))})


def _grey(values: NDArray[Any]) -> Texture:
    return Texture(from_unit(values, np.uint16), "data")


def _extra_slopes(normal: NDArray[Any], height: NDArray[Any], relief: float) -> dict[str, Texture]:
    """What the normal map shows beyond the height, which in a scan is most of the fine detail."""
    x, y, z = (to_unit(normal[..., axis]) * 2 - 1 for axis in range(3))
    slopes = {"bump_u_map": (-x, 1), "bump_v_map": (y, 0)}
    extra = {}
    for name, (lean, axis) in slopes.items():
        rise = (np.roll(height, -1, axis) - np.roll(height, 1, axis)) * (0.5 * height.shape[1] * relief)
        extra[name] = _grey(0.5 + (lean / np.maximum(z, 0.05) - rise) * (0.5 / _STEEPEST))
    return extra


def scan_of(maps: Maps) -> Scan:
    """The recipe that bakes back to `maps`."""
    if extras := [name for name in EXTRAS if getattr(maps, name) is not None]:
        warnings.warn(f"maps that are used as a layer lose their {', '.join(extras)}", stacklevel=2)
    height, normal, orm = to_unit(maps.height.levels[0][..., 0]), maps.normal.levels[0], maps.orm.levels[0]
    values: dict[str, Any] = {"albedo_map": maps.albedo, "emissive_map": maps.emissive}
    if np.ptp(height):
        values |= {"height_map": _grey(height), "relief": maps.height_scale}
    if np.ptp(normal[..., :2], axis=(0, 1)).any():
        values |= _extra_slopes(normal, height, maps.height_scale)
    for name, channel in (("roughness", to_unit(orm[..., 1])), ("metallic", to_unit(orm[..., 2]))):
        varies = np.ptp(channel)
        values |= {f"{name}_map": _grey(channel), name: 1} if varies else {name: float(channel[0, 0])}
    if orm[..., 0].min() < 255:
        # A bake adds the occlusion of the height, which the scan's own map has already.
        rows, columns = height.shape
        variables = {"relief": maps.height_scale, "period.v": rows / columns}
        shade = _shading().run(array_backend("cpu"), (columns, rows), variables, {"height": height})["shade"]
        values["occlusion_map"] = _grey(np.minimum(to_unit(orm[..., 0]) / shade, 1))
    return Scan(**values, glow=maps.emissive_strength, feature_size=maps.tile[0])
