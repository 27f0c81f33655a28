"""The passes that turn a surface's fields into maps. They are the same for every back end."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from texelier.baking.dilation import dilate, only_visible
from texelier.baking.stored import pack, pack_color, store, unpack
from texelier.field import Field, Image, clamp, maximum, sqrt, to_float
from texelier.field.color import pack_bytes, quantize
from texelier.field.coordinates import PERIOD
from texelier.field.image import Border, materialize_together
from texelier.field.program import Program
from texelier.patterns.filters import occlusion, slope
from texelier.recipes import Surface
from texelier.recipes.surface import is_opaque
from texelier.texture.roles import Alpha, Role

ROLES: Mapping[str, Role] = {
    "albedo": "color",
    "normal": "normal",
    "orm": "data",
    "height": "data",
    "emissive": "color",
}

Weather = Callable[[Surface, Image], Surface]
"""Ages a surface, given its stored height."""


@dataclass(frozen=True)
class Finish:
    program: Program
    """Makes the images named in `ROLES`, and the numbers `height_scale` and `emissive_intensity`."""
    wrap: Border
    alpha: Alpha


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
    if weather:
        # On the packed maps, which it writes over, so that a large bake needs no more memory.
        aged = weather(unpack(stored.at()), stored.height)
        stored = replace(store(pack(aged)), emissive=stored.emissive)
    if not opaque:
        stored = dilate(stored, wrap)

    orm = stored.orm.near()
    shade = occlusion(stored.height, surface.height_scale, wrap) * ((orm & 255) * (1 / 255))
    normal, shaded = materialize_together(
        [(_normal(stored.height, surface, wrap), "int32"), (orm & ~255 | quantize(shade, 255), "int32")]
    )
    images = {"albedo": stored.albedo, "normal": normal, "orm": shaded, "height": stored.height}
    if stored.emissive is not None:
        images["emissive"] = stored.emissive
    numbers = {
        "height_scale": to_float(surface.height_scale) / PERIOD[0],
        "emissive_intensity": maximum(surface.emissive_intensity, 0),
    }
    return Finish(
        Program(images, numbers), wrap, "opaque" if opaque else "straight" if translucent else "mask"
    )
