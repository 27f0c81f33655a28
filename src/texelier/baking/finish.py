"""The passes that turn a surface's fields into maps. They are the same for every back end."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.dilation import dilate, only_visible
from texelier.baking.stored import mapped_extras, pack, pack_color, store, unpack
from texelier.field import Field, Image, clamp, cos, materialize, maximum, sin, sqrt, to_float
from texelier.field.bundles import flatten
from texelier.field.color import pack_bytes, quantize, unpack_bytes
from texelier.field.coordinates import PERIOD
from texelier.field.image import Border, materialize_together
from texelier.field.program import Program
from texelier.patterns.filters import occlusion, slope
from texelier.recipes import Surface
from texelier.recipes.surface import extras_of, is_opaque, varies
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import EXTRAS, MAP_ROLES, Factor, in_use
from texelier.texture.pixels import srgb_to_linear, to_unit
from texelier.texture.roles import Alpha

Weather = Callable[[Surface, Image], Surface]
"""Ages a surface, given its stored height."""


def _factor(name: str, parts: list[float]) -> Factor:
    """In its range, and without the digits that float32 adds."""
    first, *others = (float(f"{part:.6g}") for part in np.clip(np.nan_to_num(parts), 0, EXTRAS[name].high))
    return (first, others[0], others[1]) if others else first


def _is_uniform(plane: NDArray[Any]) -> bool:
    """A few rows settle it for nearly every map that varies."""
    return all(part.min() == part.max() for part in (plane[::37], plane))


@dataclass(frozen=True)
class Finish:
    program: Program
    """Makes the maps, laid out as a material's slots read them, and the numbers that go with them."""
    wrap: Border
    alpha: Alpha

    def alpha_of(self, name: str) -> Alpha:
        return self.alpha if name == "albedo" else "opaque" if MAP_ROLES[name] == "color" else "straight"

    def contents(self, numbers: Mapping[str, float]) -> tuple[list[str], dict[str, Factor], float]:
        """Given the program's numbers: the maps that are in use, the factors, and the glow's strength."""
        factors = {
            name: _factor(name, [numbers[f"{name}.{place}"] for place in range(row.count)])
            for name, row in EXTRAS.items()
            if f"{name}.0" in numbers
        }
        made, glow = self.program.outputs, numbers["emissive_intensity"]
        used = in_use({name: factors.get(name, made.get(name)) for name in EXTRAS})
        unused = (EXTRAS.keys() - used.keys()) | (set() if glow else {"emissive"})
        kept = {name: factor for name, factor in factors.items() if name in used}
        return [name for name in made if name not in unused], kept, max(glow, 1.0)

    def _member(self, name: str, plane: Any) -> Texture | Factor:
        """A map, or the factor of an extra that has come out the same everywhere."""
        plane = np.asarray(plane)
        texels = plane if name == "height" else plane[..., None].view(np.uint8)
        if name in EXTRAS:
            texels = texels[..., 3:].copy() if EXTRAS[name].count == 1 else texels
            if _is_uniform(texels if EXTRAS[name].count == 1 else plane):
                decode = srgb_to_linear if EXTRAS[name].role == "color" else to_unit
                return _factor(name, decode(texels[0, 0, :3]).tolist())
        return Texture.from_levels(
            [texels], MAP_ROLES[name], self.wrap, alpha=self.alpha_of(name), copy=False
        )

    def maps(
        self, planes: Mapping[str, Any], numbers: Mapping[str, float], tile: tuple[float, float]
    ) -> Maps:
        """What the program gave, as `Maps`."""
        names, factors, strength = self.contents(numbers)
        members: dict[str, Any] = factors | {name: self._member(name, planes[name]) for name in names}
        extras = in_use({name: members.pop(name) for name in EXTRAS if name in members})
        return Maps(
            **members, **extras, height_scale=numbers["height_scale"], emissive_strength=strength, tile=tile
        )


def _with_directions(extras: dict[str, Image]) -> dict[str, Image]:
    """Anisotropy's slot wants a direction and a strength. Each of its two maps keeps its own fourth byte."""
    own = {
        name: unpack_bytes(extras[name].near())[3]
        for name in ("anisotropy", "anisotropy_rotation")
        if name in extras
    }
    angle = to_float(own.get("anisotropy_rotation", 0.0)) * math.tau
    slot = cos(angle) * 0.5 + 0.5, sin(angle) * 0.5 + 0.5, own.get("anisotropy", 1.0)
    return extras | {
        name: materialize(pack_bytes(*slot, value), storage="int32") for name, value in own.items()
    }


def _normal(height: Image, surface: Surface, wrap: Border) -> Field:
    """From the stored 16-bit height, so that it agrees with the map that is returned. +Y is toward row 0."""
    right, down = (rise * surface.height_scale for rise in slope(height, wrap))
    if surface.bump:
        bumps = materialize_together([(rise, "float32") for rise in surface.bump])
        right, down = right + bumps[0].near(), down + bumps[1].near()
    z = 1 / sqrt(right * right + down * down + 1)
    return pack_bytes(-right * z * 0.5 + 0.5, down * z * 0.5 + 0.5, z * 0.5 + 0.5, 1.0)


def finish(surface: Surface, wrap: Border, translucent: bool, weather: Weather | None = None) -> Finish:
    """`surface` has one height scale and one glow strength, as `with_uniform_scales` leaves it."""
    glow = (
        None if surface.emissive is None else pack_color(surface.emissive * clamp(surface.emissive_intensity))
    )
    opaque = is_opaque(surface)
    stored = store(pack(surface) if opaque else only_visible(surface), glow)
    aged = surface
    if weather:
        # On the packed maps, which it writes over, so that a large bake needs no more memory.
        aged = weather(unpack(stored.at(), surface), stored.height)
        stored = replace(store(pack(aged)), glow=stored.glow)
    if not opaque:
        stored = dilate(stored, wrap)

    orm = stored.orm.near()
    shade = occlusion(stored.height, surface.height_scale, wrap) * ((orm & 255) * (1 / 255))
    normal, shaded = materialize_together(
        [(_normal(stored.height, surface, wrap), "int32"), (orm & ~255 | quantize(shade, 255), "int32")]
    )
    images = {"albedo": stored.albedo, "normal": normal, "orm": shaded, "height": stored.height}
    if stored.glow is not None:
        images["emissive"] = stored.glow
    images |= _with_directions(dict(zip(mapped_extras(aged), stored.extras, strict=True)))
    numbers = {
        "height_scale": to_float(surface.height_scale) / PERIOD[0],
        "emissive_intensity": maximum(surface.emissive_intensity, 0),
    }
    for name, value in extras_of(aged).items():
        if not varies(value):
            numbers |= {f"{name}.{place}": to_float(part) for place, part in enumerate(flatten(value))}
    return Finish(
        Program(images, numbers), wrap, "opaque" if opaque else "straight" if translucent else "mask"
    )
