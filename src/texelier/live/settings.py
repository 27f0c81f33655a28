"""The settings of a live material, and the glTF material that they give with or without maps."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np

from texelier.errors import InputError, check_choice
from texelier.recipes.param import parse_color
from texelier.texture import Maps, Material, UVTransform

ColorLike = str | Sequence[float]


class LiveSettings(TypedDict, total=False):
    """Each multiplies the recipe's map, or stands alone without one. Colours are linear, or `#rrggbb`."""

    base_color: ColorLike
    """A fourth number is opacity."""
    roughness: float
    metallic: float
    emissive: ColorLike
    emissive_strength: float
    uv_scale: float | tuple[float, float]


def _color(name: str, value: Any) -> tuple[float, float, float]:
    try:
        return parse_color(value)
    except ValueError as error:
        raise InputError(f"{name} {error}") from None


@dataclass(frozen=True)
class Factors:
    """Checked settings, as the factors of a glTF material."""

    plain: Material
    """What they give with no recipe."""
    given: frozenset[str]
    uv_scale: tuple[float, float]

    def over(self, maps: Maps) -> Material:
        material = Material.from_maps(maps, self.plain.name, uv_scale=self.uv_scale)
        factors = {name: getattr(self.plain, name) for name in self.given - {"uv_scale"}}
        factors["emissive_strength"] = self.plain.emissive_strength * material.emissive_strength
        if self.plain.alpha_mode == "blend":
            factors["alpha_mode"] = "blend"
        return replace(material, **factors)


def check_settings(name: str, settings: LiveSettings) -> Factors:
    given: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    for key in given:
        check_choice("material setting", key, LiveSettings.__annotations__)
    factors: dict[str, Any] = {
        "roughness": 0.5,
        "metallic": 0.0,
        "base_color": (1, 1, 1),
        "emissive": (0, 0, 0),
    } | given
    scale: Any = factors.pop("uv_scale", 1.0)
    color: Any = factors["base_color"]
    has_alpha = isinstance(color, Sized) and not isinstance(color, str) and len(color) == 4
    factors["base_color"] = color if has_alpha else (*_color("base_color", color), 1.0)
    factors["emissive"] = _color("emissive", factors["emissive"])
    plain = Material(name=name, **factors)
    return Factors(
        replace(plain, alpha_mode="blend" if plain.base_color[3] < 1 else "opaque"),
        frozenset(given),
        UVTransform(scale=scale if np.ndim(scale) else (scale, scale)).scale,
    )
