"""`Surface`: what a generator says about one texel."""

from dataclasses import dataclass, field, fields, replace
from functools import partial
from numbers import Real
from typing import Any

from texelier.errors import InputError
from texelier.field import RGB, Field, Value, clamp, maximum, to_float
from texelier.field.bounds import largest
from texelier.field.bundles import flatten, map_bundles
from texelier.texture.channel_table import CHANNELS, EXTRAS


def _default(name: str) -> Any:
    default = CHANNELS[name].default
    return RGB(*default) if isinstance(default, tuple) else default


def _blending(name: str) -> dict[str, Any]:
    """An extra's row in the table of channels, as `mix` and the like read it."""
    row = EXTRAS[name]
    notes = {"absent": _default(name), "discrete": row.blend == "pick", "bounded": row.blend == "largest"}
    return notes if row.is_lobe else notes | {"follows": row.part_of or name}


@dataclass(frozen=True, eq=False, kw_only=True)
class Surface:
    """Fields from 0 to 1, clamped when they are stored. `mix`, `select` and `when` take any two surfaces."""

    height: Value
    albedo: RGB
    roughness: Value
    metallic: Value = 0.0
    alpha: Value = 1.0
    occlusion: Value = 1.0
    """Shade that the height does not show. The occlusion that it does show is added for you."""
    emissive: RGB | None = field(default=None, metadata={"absent": RGB(0, 0, 0)})
    emissive_intensity: Value = field(default=1.0, metadata={"bounded": True})
    """One number. Up to 1 it dims the map, above 1 it is `Maps.emissive_strength`, and 0 gives no map."""
    height_scale: Value = field(default=0.02, metadata={"bounded": True})
    """One number: how far height 1 lies above height 0, in classic tiles or sprite cells."""
    piece: Value | None = field(default=None, metadata={"absent": 0, "discrete": True})
    """The id of the brick or plank here, and 0 between them. A stack's `pieces` mask picks by it."""
    bump: tuple[Value, Value] | None = field(default=None, metadata={"absent": (0.0, 0.0)})
    """Slopes toward +u and +v that the normals show and the height does not, as a scan's normal map has."""
    transmission: Value | None = field(default=None, metadata=_blending("transmission"))
    """The share of light that passes through, as in glass. The albedo tints it."""
    ior: Value | None = field(default=None, metadata=_blending("ior"))
    """One number: the index of refraction. It is 1.5 if not given."""
    volume_thickness: Value | None = field(default=None, metadata=_blending("volume_thickness"))
    """One number: metres of solid behind the surface. Without it the surface is a thin wall."""
    attenuation_color: RGB | None = field(default=None, metadata=_blending("attenuation_color"))
    """One colour: what white light becomes after `attenuation_distance` metres of that solid."""
    attenuation_distance: Value | None = field(default=None, metadata=_blending("attenuation_distance"))
    clearcoat: Value | None = field(default=None, metadata=_blending("clearcoat"))
    """How much of a clear varnish lies on top."""
    clearcoat_roughness: Value | None = field(default=None, metadata=_blending("clearcoat_roughness"))
    sheen: RGB | None = field(default=None, metadata=_blending("sheen"))
    """The colour of the light that fibres catch at grazing angles."""
    sheen_roughness: Value | None = field(default=None, metadata=_blending("sheen_roughness"))
    anisotropy: Value | None = field(default=None, metadata=_blending("anisotropy"))
    """How far highlights are stretched."""
    anisotropy_rotation: Value | None = field(default=None, metadata=_blending("anisotropy_rotation"))
    """Which way they stretch, in turns counter-clockwise from +u. That is across a brush's marks."""
    diffuse_transmission: Value | None = field(default=None, metadata=_blending("diffuse_transmission"))
    """The share of diffuse light that comes out at the back, as in a leaf."""
    diffuse_transmission_color: RGB | None = field(
        default=None, metadata=_blending("diffuse_transmission_color")
    )
    """The colour of that light. It is white if not given, whatever the albedo is."""
    iridescence: Value | None = field(default=None, metadata=_blending("iridescence"))
    """How much of a thin film colours the reflections."""
    iridescence_thickness: Value | None = field(default=None, metadata=_blending("iridescence_thickness"))
    """In micrometres, up to 1. It is 0.4 if not given."""
    iridescence_ior: Value | None = field(default=None, metadata=_blending("iridescence_ior"))
    """One number: the film's index of refraction. It is 1.3 if not given."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            given = type(value).__name__
            if name == "bump":
                if value is not None and not (isinstance(value, tuple) and len(value) == 2):
                    raise InputError(f"bump must be a pair of slopes, not {given}")
            elif value is None and getattr(Surface, name, ...) is None:
                continue
            elif name in CHANNELS and CHANNELS[name].role == "color":
                if not isinstance(value, RGB):
                    raise InputError(f"{name} must be a colour, as in RGB(red, green, blue), not {given}")
            elif not isinstance(value, Field | Real):
                raise InputError(f"{name} must be a field or a number, not {given}")


def extras_of(surface: Surface) -> dict[str, Any]:
    """The optional channels that it has. One that describes another counts only with that."""
    given = {name: value for name in EXTRAS if (value := getattr(surface, name)) is not None}
    return {name: value for name, value in given.items() if (EXTRAS[name].part_of or name) in given}


def varies(value: Value | RGB) -> bool:
    return any(to_float(part).node.varies_with for part in flatten(value))


def dulled(surface: Surface) -> Surface:
    """The surface as a layer that hides it leaves it: with no coat, sheen, transmission or the like."""
    return replace(surface, **{name: _default(name) for name in extras_of(surface) if EXTRAS[name].is_lobe})


LAID_CHANNELS = tuple(
    member.name
    for member in fields(Surface)
    if member.name not in ("alpha", "piece", "bump", "height_scale", "emissive_intensity")
)
"""What a layer of a stack may change."""


def is_opaque(surface: Surface) -> bool:
    return to_float(surface.alpha).node is to_float(1).node


def with_uniform_scales(surface: Surface) -> Surface:
    """The same material with one height scale, glow strength and so on, where a mix gave it several."""
    if to_float(surface.height_scale).node.varies_with:
        deepest = largest(surface.height_scale, "height_scale")
        height = clamp(surface.height) * (surface.height_scale / maximum(deepest, 1e-12))
        surface = replace(surface, height=height, height_scale=deepest)
    if to_float(surface.emissive_intensity).node.varies_with:
        brightest = largest(surface.emissive_intensity, "emissive_intensity")
        share = surface.emissive_intensity / maximum(brightest, 1e-12)
        glow = surface.emissive and surface.emissive * share
        surface = replace(surface, emissive=glow, emissive_intensity=brightest)
    return with_uniform_factors(surface)


def with_uniform_factors(surface: Surface) -> Surface:
    """What can only be one number, such as an index of refraction, is the largest that a mix gave."""
    for name, value in extras_of(surface).items():
        if EXTRAS[name].blend == "largest" and varies(value):
            surface = replace(surface, **{name: map_bundles(partial(largest, name=name), value)})
    return surface
