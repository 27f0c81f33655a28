"""`Surface`: what a generator says about one texel."""

from dataclasses import dataclass
from numbers import Real

from texelier.errors import InputError
from texelier.field import RGB, Field, Value


@dataclass(frozen=True, eq=False, kw_only=True)
class Surface:
    """Fields from 0 to 1, clamped when they are stored. `mix`, `select` and `when` take whole surfaces."""

    height: Value
    albedo: RGB
    roughness: Value
    metallic: Value = 0.0
    alpha: Value = 1.0
    occlusion: Value = 1.0
    """Shade that the height does not show. The occlusion that it does show is added for you."""
    emissive: RGB | None = None
    emissive_intensity: Value = 1.0
    """One number. Up to 1 it dims the map, above 1 it is `Maps.emissive_strength`, and 0 gives no map."""
    height_scale: Value = 0.02
    """One number: how far height 1 lies above height 0, in widths of the tile or the sprite's cell."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            given = type(value).__name__
            if name not in ("albedo", "emissive"):
                if not isinstance(value, Field | Real):
                    raise InputError(f"{name} must be a field or a number, not {given}")
            elif not isinstance(value, RGB) and (name == "albedo" or value is not None):
                raise InputError(f"{name} must be a colour, as in RGB(red, green, blue), not {given}")
