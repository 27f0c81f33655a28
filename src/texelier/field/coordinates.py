"""Where a texel is, and how much ground it covers."""

from dataclasses import dataclass

from texelier.field import node
from texelier.field.expression import Field, Value, maximum, to_float, variable
from texelier.field.maths import atan2, cos, hypot, sin

Size = tuple[Value, Value]

TEXEL_X, TEXEL_Y = Field(node.X), Field(node.Y)
PASS_SIZE = Field(node.WIDTH), Field(node.HEIGHT)
"""The size of whichever image is being filled."""
FULL_SIZE = variable("size.width", "int"), variable("size.height", "int")
"""The size that the program was asked for."""


@dataclass(frozen=True, eq=False)
class UV:
    """A position, u to the right and v down, with the texel's footprint `du` by `dv` in the same units.

    Patterns read the footprint to smooth edges and fade fine detail, so derive positions with these methods.
    """

    u: Field
    v: Field
    du: Field
    dv: Field

    @property
    def footprint(self) -> Field:
        return maximum(self.du, self.dv)

    @property
    def radius(self) -> Field:
        return hypot(self.u, self.v)

    @property
    def angle(self) -> Field:
        """Radians from +u toward +v, from −π to π."""
        return atan2(self.v, self.u)

    def at(self, u: Field, v: Field) -> "UV":
        """Another position with the same footprint."""
        return UV(u, v, self.du, self.dv)

    def shifted(self, u: Value, v: Value) -> "UV":
        return self.at(self.u + u, self.v + v)

    def scaled(self, u: Value, v: Value | None = None) -> "UV":
        v = u if v is None else v
        return UV(self.u * u, self.v * v, self.du * abs(to_float(u)), self.dv * abs(to_float(v)))

    def centered(self) -> "UV":
        """0 to 1 mapped to −1 to 1."""
        return self.shifted(-0.5, -0.5).scaled(2)

    def swapped(self) -> "UV":
        return UV(self.v, self.u, self.dv, self.du)

    def rotated(self, angle: Value) -> "UV":
        """The position in a frame whose u axis points along `angle` (radians from +u toward +v)."""
        return self.along(cos(angle), sin(angle))

    def along(self, u: Value, v: Value) -> "UV":
        """The position in a frame whose u axis is the unit vector (u, v)."""
        return UV(self.u * u + self.v * v, self.v * u - self.u * v, self.footprint, self.footprint)


def texel_uv() -> UV:
    """The centre of each texel, from 0 to 1 across the image."""
    width, height = PASS_SIZE
    return UV((TEXEL_X + 0.5) / width, (TEXEL_Y + 0.5) / height, 1 / width, 1 / height)
