"""`Lighting`: an environment, one light, exposure and tone mapping."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, get_args

from texelier.errors import InputError, check_choice
from texelier.gpu.camera import Vector, heading
from texelier.gpu.environment import KEY_HEADING, Environment
from texelier.texture.checks import check_type, coerce_numbers

ToneMapping = Literal["neutral", "none"]

_KEY_DIRECTION = heading(*KEY_HEADING)
_BRIGHTEST = 10**6


@dataclass(frozen=True)
class Light:
    """A directional light. At an `intensity` of π, a white matte surface that faces it is just white."""

    direction: Vector = _KEY_DIRECTION
    """Toward the light."""
    _: KW_ONLY
    color: Vector = (1.0, 0.97, 0.92)
    intensity: float = 2.6
    radius: float = 4.0
    """Half its angular width in degrees, which softens shadows and widens highlights."""
    shadow: bool = True

    def __post_init__(self) -> None:
        coerce_numbers(self, "direction", 3)
        coerce_numbers(self, "color", 3, 0, _BRIGHTEST)
        coerce_numbers(self, "intensity", 1, 0, _BRIGHTEST)
        coerce_numbers(self, "radius", 1, 0, 30)
        if not 0 < math.hypot(*self.direction) < math.inf:
            raise InputError(f"a light's direction must be finite and not zero, not {self.direction}")


@dataclass(frozen=True, kw_only=True)
class Lighting:
    environment: Environment = field(default_factory=Environment.studio)
    environment_strength: float = 1.0
    environment_rotation: float = 0.0
    """Degrees about +Y."""
    light: Light | None = field(default_factory=Light)
    exposure: float = 1.0
    """What lit surfaces are multiplied by before tone mapping."""
    tone_mapping: ToneMapping = "neutral"
    """`neutral` is Khronos PBR Neutral, which keeps base colours. `none` clips."""
    background: tuple[float, float, float, float] = (0.03, 0.032, 0.036, 1.0)
    """Linear RGB and straight alpha, shown as given."""

    def __post_init__(self) -> None:
        check_choice("tone mapping", self.tone_mapping, get_args(ToneMapping))
        check_type("environment", self.environment, Environment, "an Environment, as from Environment.load")
        check_type("light", self.light, Light | None, "a Light or None")
        coerce_numbers(self, "environment_strength", 1, 0, _BRIGHTEST)
        coerce_numbers(self, "environment_rotation", 1)
        coerce_numbers(self, "exposure", 1, 0, _BRIGHTEST)
        coerce_numbers(self, "background", 4, 0)
