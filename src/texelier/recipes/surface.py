"""`Surface`: what a generator says about one texel."""

from dataclasses import dataclass, field, fields, replace
from numbers import Real

from texelier.errors import InputError
from texelier.field import RGB, Field, Value, clamp, maximum, to_float
from texelier.field.bounds import largest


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

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            given = type(value).__name__
            if name == "bump":
                if value is not None and not (isinstance(value, tuple) and len(value) == 2):
                    raise InputError(f"bump must be a pair of slopes, not {given}")
            elif name not in ("albedo", "emissive"):
                if not isinstance(value, Field | Real) and (name, value) != ("piece", None):
                    raise InputError(f"{name} must be a field or a number, not {given}")
            elif not isinstance(value, RGB) and (name == "albedo" or value is not None):
                raise InputError(f"{name} must be a colour, as in RGB(red, green, blue), not {given}")


LAID_CHANNELS = tuple(
    member.name
    for member in fields(Surface)
    if member.name not in ("alpha", "piece", "bump", "height_scale", "emissive_intensity")
)
"""What a layer of a stack may change."""


def is_opaque(surface: Surface) -> bool:
    return to_float(surface.alpha).node is to_float(1).node


def with_uniform_scales(surface: Surface) -> Surface:
    """The same material with one height scale and one glow strength, where a mix gave it several."""
    if to_float(surface.height_scale).node.varies_with:
        deepest = largest(surface.height_scale, "height_scale")
        height = clamp(surface.height) * (surface.height_scale / maximum(deepest, 1e-12))
        surface = replace(surface, height=height, height_scale=deepest)
    if to_float(surface.emissive_intensity).node.varies_with:
        brightest = largest(surface.emissive_intensity, "emissive_intensity")
        share = surface.emissive_intensity / maximum(brightest, 1e-12)
        glow = surface.emissive and surface.emissive * share
        surface = replace(surface, emissive=glow, emissive_intensity=brightest)
    return surface
